"""Keeps what the solver finds for a run's dockets, so that a resumed run need not ask again."""

from collections import deque
from typing import TYPE_CHECKING

from redouble.generator.double_dummy.pending import PendingDeals
from redouble.parallel.checkpoint import CheckpointMismatchError, deal_mark

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Log


class FindingsLog:
    """With no `log` it keeps nothing."""

    def __init__(self, log: "Log | None") -> None:
        self._log = log
        self._unlogged: deque[tuple[PendingDeals, int]] = deque()

    def unsolved(self, docket: PendingDeals) -> list[int]:
        """For each docket in turn. Notes the earlier findings, and gives the places left."""
        if not self._log:
            return docket.waiting
        known = 0
        for place, (mark, finding) in zip(docket.waiting, self._log.earlier, strict=False):
            if mark != deal_mark(docket.hands(place)):
                raise CheckpointMismatchError
            docket.note(place, finding)
            known += 1
        places = docket.waiting[known:]
        self._unlogged.extend((docket, place) for place in places)
        return places

    def catch_up(self) -> None:
        """Logs the new findings before the first deal that still waits."""
        while self._log and self._unlogged:
            docket, place = self._unlogged[0]
            if not docket.is_settled(place):
                return
            self._log.add([deal_mark(docket.hands(place)), docket.finding(place)])
            self._unlogged.popleft()
