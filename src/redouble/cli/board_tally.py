"""The progress bar for a file of boards."""

import sys
import time
from pathlib import Path

from redouble.bridge.errors import InputError
from redouble.formats.read import read_boards
from redouble.formats.reading import Detail
from redouble.solver.batch import Tally, TallyBar

_COUNTING_SECONDS = 0.02


def tally_for(file: str | None) -> Tally:
    return TallyBar(_BoardCounter(file).total) if sys.stderr.isatty() else Tally()


class _BoardCounter:
    """Counts a file's boards for the progress bar, a little at a time beside the solving."""

    def __init__(self, file: str | None) -> None:
        # A pipe can be read only once.
        countable = file and file != "-" and Path(file).is_file()
        self._boards = None
        if file and countable:
            self._boards = read_boards(file, detail=Detail.DEAL, on_damage=lambda _: None)
        self._count = 0

    def total(self) -> int | None:
        if self._boards is None:
            return None
        deadline = time.monotonic() + _COUNTING_SECONDS
        try:
            for _ in self._boards:
                self._count += 1
                if time.monotonic() > deadline:
                    return None
        except InputError:
            # The run ends at the same place, and says why.
            pass
        return self._count
