"""GIB's command line: its switches, its dialogue and its output."""
