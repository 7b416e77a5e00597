"""How large a system may be. docs/reference/systems.md states the same numbers."""

MAX_FILES = 100
# These two are over all its files, each counted as often as it is included.
MAX_SYSTEM_BYTES = 2_000_000
MAX_STATEMENTS = 20_000
# A rule counts once for each choice of suits, and in the system for each of its patterns too.
MAX_RULES, MAX_RULES_A_TURN = 50_000, 2_000
MAX_PARAMETERS = 100
MAX_NESTED_DEFINITIONS = 30
# Words, numbers and symbols, once definitions and suit variables are filled in.
MAX_TERMS_A_CONDITION, MAX_TERMS = 50_000, 500_000
# A table of the 8,192 holdings counts as about 100 terms.
TABLE_ENTRIES_A_TERM = 80
# Tests joined by `and`, which the core makes one by one even if they repeat.
MAX_JOINED_TESTS = 2_000
# The auctions tried in search of a legal one that fits a pattern.
MAX_AUCTIONS_A_PATTERN = 5_000
