"""The benchmarks. `python dev.py bench NAME` runs one."""
