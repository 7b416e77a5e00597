"""What a lesson is: the kinds of deal in a set, and the boards that are dealt for it.

`services.lesson` makes one and deals it. A plain script is a lesson with one kind.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import NamedTuple

from redouble.bridge.boards import Board
from redouble.formats.writing import BulkBoards
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import DEFAULT_EFFORT, Run, StopReason
from redouble.generator.stream import Predicate
from redouble.languages.dealer.running import BoardsFile
from redouble.languages.dealer.script import Script
from redouble.lessons.rotation import Rotation


@dataclass(frozen=True)
class Kind:
    """The deals that fit one script. Only a kind in a mix has a name.

    `count` is how many are wanted, if there is a limit. `path` is the script's file, if any, and
    `predicates` are a Python program's further tests.
    """

    script: Script
    name: str = ""
    count: int | None = None
    path: str | None = None
    predicates: tuple[Predicate, ...] = ()


@dataclass(frozen=True)
class LessonOptions:
    """What a user may choose beside the scripts. None leaves the choice to them.

    With a `count`, the counts of a mix's kinds are only proportions. Unless the set
    `needs_boards`, or a script prints them, only statistics are kept.
    """

    count: int | None = None
    seed: int | None = None
    title: str | None = None
    rotation: Rotation = Rotation.NONE
    needs_boards: bool = True
    effort: int = DEFAULT_EFFORT
    input: BoardsFile | None = None


@dataclass(frozen=True)
class LessonSpec:
    """A set that is ready to deal. `generate` is the limit on its shuffles, if there is one."""

    kinds: list[Kind]
    title: str
    seed: int
    generate: int | None
    options: LessonOptions

    @property
    def is_mix(self) -> bool:
        return bool(self.kinds[0].name)

    @property
    def count(self) -> int:
        """The deals wanted, or 0 if there is no limit."""
        return sum(kind.count or 0 for kind in self.kinds)

    @property
    def first_board(self) -> int:
        return self.kinds[0].script.numbering.first_board

    def tags(self, place: int) -> dict[str, str]:
        """What is written on each board of the kind in that place."""
        tags = {"Event": self.title, "Description": self.kinds[place].name}
        return {name: text for name, text in tags.items() if text}


class LessonBoards(NamedTuple):
    """The next boards of a set, which are all of the kind in one `place`.

    `dealt` has the hands in the script's seats, and `seated` as they lie on the boards.
    """

    place: int
    dealt: DealArray
    seated: DealArray
    tags: dict[str, str]

    def in_bulk(self) -> BulkBoards | None:
        """The form that is fast to write, unless they are a file's boards with more to them."""
        if self.seated.records is not None:
            return None
        assert self.seated.boards is not None
        return BulkBoards(self.seated.hands, self.seated.boards, self.tags)

    def one_by_one(self) -> list[Board]:
        if dealt := self.in_bulk():
            return dealt.boards()
        assert self.seated.records is not None
        return list(self.seated.records)


@dataclass
class DealtLesson:
    """A lesson being dealt. Taking its `boards` does the work, and the rest keeps up with that.

    `runs` has each kind's counts and statistics, by its place; a kind with no room in the set has
    none. In a mix, `order` has the place of each board that has been taken.
    """

    lesson: LessonSpec
    runs: dict[int, Run]
    order: list[int] = field(default_factory=list)
    boards: Generator[LessonBoards, None, None] = field(init=False)

    @property
    def kinds(self) -> list[tuple[Kind, Run]]:
        return [(self.lesson.kinds[place], run) for place, run in self.runs.items()]

    @property
    def measured(self) -> list[tuple[Kind, Run]]:
        """The kinds that have statistics to show."""
        return [(kind, run) for kind, run in self.kinds if run.produced and kind.script.measures]

    @property
    def count(self) -> int:
        """The deals so far."""
        return len(self.order) or sum(run.produced for run in self.runs.values())

    @property
    def is_cut_short(self) -> bool:
        """Whether it was cancelled, or a mix's boards were not all taken."""
        if self.lesson.is_mix:
            return self.count < self.lesson.count
        return self.runs[0].stop_reason is StopReason.CANCELLED

    @property
    def has_read_all(self) -> bool:
        """Whether a lesson from a file has come to the end of it."""
        run = self.runs[0]
        return run.stop_reason is StopReason.EXHAUSTED and run.tries != self.lesson.generate

    @property
    def has_failed(self) -> bool:
        gave_up = any(run.stop_reason is StopReason.GAVE_UP for run in self.runs.values())
        return gave_up or not self.count
