"""Being removed: see services.export."""

from typing import Any

from redouble.parallel.backing import NO_BACKING, Backing
from redouble.parallel.executor import Executor
from redouble.services import export


class Export(export.Export):
    def __init__(
        self, outputs: Any, style: Any, threads: int, *, backing: Backing = NO_BACKING, **more: Any
    ) -> None:
        executor = backing.cluster or Executor(threads)
        super().__init__(outputs, style, executor=executor, checkpoint=backing.record, **more)

    def finish_unless(self, is_stopped: Any) -> int:
        return self.finish(in_haste=is_stopped())
