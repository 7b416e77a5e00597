"""`redouble gib`: stands in for GIB's command line."""

from redouble.cli.messages import BAD_INPUT
from redouble.gib.session import run
from redouble.gib.switches import USAGE


def main(arguments: list[str]) -> int:
    if "--help" in arguments:
        print(USAGE)
        return 0
    return 0 if run(arguments) else BAD_INPUT
