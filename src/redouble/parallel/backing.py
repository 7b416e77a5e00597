"""What a long run may lean on: a cluster to do its jobs, and a record to resume from."""

import struct
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from redouble.bridge.errors import InputError

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint, Log
    from redouble.parallel.executor import Executor


class Backing(NamedTuple):
    cluster: "Executor | None" = None
    record: "Checkpoint | None" = None

    def log(self, kind: str) -> "Log | None":
        return self.record.log(kind) if self.record else None


NO_BACKING = Backing()


def deal_mark(hands: Iterable[int]) -> int:
    return zlib.crc32(struct.pack("<4Q", *hands))


class CheckpointMismatchError(InputError):
    """Each recorded result has its `deal_mark`, in case a change escaped the record's heading."""

    def __str__(self) -> str:
        return "cannot resume: the record of the unfinished run has results for other deals"
