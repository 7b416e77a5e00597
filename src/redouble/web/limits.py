"""How much a request may ask. docs/reference/web-api.md states the same numbers."""

MAX_BODY_BYTES = 8_000_000
MAX_FILE_BYTES = 5_000_000
MAX_SCRIPT_CHARACTERS = 200_000
# A condition, a strategy, a quota, a title, a label, a tag or a note.
MAX_TEXT_CHARACTERS = 10_000
MAX_COMMENT_CHARACTERS = 100_000
# All the texts of a set's boards. Only repeating a text, as by inheritance, can pass it.
MAX_SET_CHARACTERS = 2 * MAX_FILE_BYTES
MAX_REPLY_BYTES = 32_000_000
MAX_MESSAGE_CHARACTERS = 2_000
MAX_WARNINGS = 50
MAX_BOARDS = 2_000
MAX_MEASURED_DEALS = 100_000_000
MAX_SHUFFLES = 1_000_000_000
MAX_QUOTAS = 20
MAX_PRINTED_CHARACTERS = 1_000_000
MAX_CHART_CELLS = 10_000
MAX_SAMPLES = 20_000
MAX_GAMES = 500
MAX_GAME_BOARDS = 500
MAX_GAMES_BYTES = 50_000_000

MAX_LONG_JOBS, LONG_JOB_SECONDS = 12, 600
MAX_SHORT_JOBS, SHORT_JOB_SECONDS = 24, 120
# A hard count takes about a gigabyte, and each core may fill a solver's cache.
JOB_MEGABYTES, JOB_MEGABYTES_A_CORE = 1_500, 300
