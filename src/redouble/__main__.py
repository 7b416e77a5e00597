"""`python -m redouble`."""

import sys

from redouble.cli.main import start

sys.exit(start())
