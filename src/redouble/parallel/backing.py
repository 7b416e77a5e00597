"""What a long run may lean on: a cluster to do its jobs, and a record to resume from."""

from typing import TYPE_CHECKING, NamedTuple

from redouble.parallel.checkpoint import CheckpointMismatchError, deal_mark

__all__ = ["NO_BACKING", "Backing", "CheckpointMismatchError", "deal_mark"]

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint, Log
    from redouble.parallel.executor import Executor


class Backing(NamedTuple):
    cluster: "Executor | None" = None
    record: "Checkpoint | None" = None

    def log(self, kind: str) -> "Log | None":
        return self.record.log(kind) if self.record else None


NO_BACKING: Backing = Backing()
