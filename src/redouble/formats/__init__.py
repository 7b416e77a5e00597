"""Reads and writes boards as files, with a module or a folder for each format.

To add a format, give it a module here, and then:

- to write it, subclass `writing.Writer`, and add a line to `registry.OWN_TARGETS`;
- to read it, write a test of a line and a function that yields `reading.Items`, and add the pair
  to `read._BY_LINES`. A binary format goes in `read._binary_items`.

`jsonl` does both. Another package adds a format with `plugins.Format`, and changes nothing here.
"""
