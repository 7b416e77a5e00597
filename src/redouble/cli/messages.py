"""What a command says besides its results: remarks on standard error, and its exit status."""

import sys

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def tell(message: str) -> None:
    """After any results so far, so that a terminal shows them in order."""
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
