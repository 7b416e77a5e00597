"""How large a script may be. docs/reference/language.md states the same numbers."""

MAX_SCRIPT_BYTES = 1_000_000
# Words, numbers and symbols. Each use of a definition with `rnd` in it counts afresh.
MAX_TERMS = 100_000
MAX_NESTING = 200
MAX_ACTIONS = 2_000
# Over all of a script's frequency tables.
MAX_FREQUENCY_CELLS = 1_000_000
MAX_FREQUENCY_BOUND = 1_000_000_000
MAX_BUCKET_WIDTH = 10_000_000
# Python refuses to convert numbers much longer than this.
MAX_DIGITS = 4_000
