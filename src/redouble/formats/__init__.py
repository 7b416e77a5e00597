"""Reads and writes boards as files, with a module or a folder for each format.

To add a format, give it a module here, and then:

- to write it, subclass `writing.Writer`, and add a line to `registry.OUTPUT_FORMATS`;
- to read it, write a predicate that recognises its first line and a function that yields
  `reading.Items`, and add the pair to `read._BY_LINES`. A binary format goes in
  `read._binary_items`. Name it in the error that `read` gives for an unknown file;
- if it cannot be read back, add it to `ONLY_WRITTEN` in tests/cli/commands/test_convert.py;
- to offer it in the web app, add it to web/schemas/boards.py and web/static/parts/downloads.js.

`jsonl` is an example. Another package can add a format with `plugins.Format`, from outside.
"""
