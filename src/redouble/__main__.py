import sys

from redouble.cli.main import main

sys.exit(main())
