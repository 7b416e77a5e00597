"""Warnings and remarks, on standard error."""

import sys


def tell(message: str) -> None:
    """After any results so far, so that a terminal shows them in order."""
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
