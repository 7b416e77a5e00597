"""A lesson for the eye: the boards that its scripts print, its statistics, and how it went."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TextIO

from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.bridge.wording import counted, plural
from redouble.formats.diagrams import diagrams
from redouble.generator.statistics import Frequency
from redouble.languages.dealer.printing import Printer, event_name
from redouble.languages.dealer.script import AllContracts, OneContract, Print, PrintLayout
from redouble.lessons.lesson import DealtLesson, LessonBoards, LessonSpec
from redouble.lessons.rotation import Rotation
from redouble.reports import charts
from redouble.reports.dealer import contract_report

_MOST_BOARDS_LISTED = 64


class LessonPrinter(ExitStack):
    """Carries out the print actions of a lesson's scripts, inside its `with` block.

    `printall` draws diagrams, unless the set `needs_boards`: then they are shown in another way.
    """

    def __init__(self, lesson: LessonSpec, out: TextIO, *, records_seed: bool = False) -> None:
        super().__init__()
        replaced = PrintLayout.ALL if lesson.options.needs_boards else None
        actions = [kind.script.print_actions(without=replaced) for kind in lesson.kinds]
        self.prints = any(actions)
        if self.prints and not replaced:
            # Or a script of statistics would leave gaps in a mix.
            actions = [own or [Print(PrintLayout.ALL)] for own in actions]
        marks = SUIT_SYMBOLS if charts.is_fancy(out) else "SHDC"
        self._printers = [
            Printer(
                kind.script,
                [action for action in own if action.layout is not PrintLayout.BY_SEAT],
                out,
                event_name(kind.path, lesson.seed if records_seed else None),
                renderers={PrintLayout.ALL: partial(diagrams, suit_marks=marks)},
            )
            for kind, own in zip(lesson.kinds, actions, strict=True)
        ]
        self._page_actions = _page_actions(actions)
        self._pages = Printer(lesson.kinds[0].script, self._page_actions, out, "")
        self.push(self._pages)
        self._has_pages = False
        # A printer that numbers the boards by itself is much faster.
        self._is_plain = lesson.options.rotation is Rotation.NONE and not lesson.is_mix

    def add(self, boards: LessonBoards) -> None:
        if self.prints:
            seated = None if self._is_plain else boards.seated
            self._printers[boards.place].print_deals(boards.dealt, seated)
        if self._page_actions:
            self._pages.print_deals(boards.seated)
            self._has_pages = True

    def print_pages(self) -> None:
        """Those of `print(seat)`, which come after the last board."""
        for action in self._page_actions if self._has_pages else ():
            self._pages.print_by_seat(action)


def _page_actions(by_kind: list[list[Print]]) -> list[Print]:
    """The pages of `print(seat)` have the whole set, so later kinds add only other seats."""
    chosen = [action for action in by_kind[0] if action.layout is PrintLayout.BY_SEAT]
    for action in (each for actions in by_kind[1:] for each in actions):
        if action.layout is PrintLayout.BY_SEAT:
            seats = tuple(s for s in action.seats if all(s not in each.seats for each in chosen))
            chosen.append(Print(PrintLayout.BY_SEAT, seats=seats))
    return chosen


def statistics(dealt: DealtLesson, block: str) -> Iterator[str]:
    """Paragraphs of averages and charts, kind by kind. `block` is what bars are drawn with."""
    for kind, run in dealt.measured:
        if kind.name:
            yield f"{kind.name}\n"
        script = kind.script
        if averages := script.averages:
            rows = [(script.label_of(each), run.statistics.moments(each)) for each in averages]
            yield charts.averages(rows, run.produced)
        for table in script.actions:
            if isinstance(table, AllContracts | OneContract):
                yield contract_report(table, run.statistics, run.produced).strip("\n") + "\n"
            elif isinstance(table, Frequency):
                counts = run.statistics.counts(table)
                yield charts.frequency(script.label_of(table), table, counts, block)


def contract_reports(dealt: DealtLesson) -> Iterator[str]:
    """What `evalcontract` prints, under each kind's name."""
    for kind, run in dealt.measured:
        for action in kind.script.actions:
            if isinstance(action, AllContracts | OneContract):
                report = contract_report(action, run.statistics, run.produced)
                yield f"{kind.name}\n{report}".lstrip("\n")


def summary(dealt: DealtLesson, files: Sequence[str]) -> str:
    """How many deals there are, where they went, and the seed. `files` got every deal."""
    lesson, (kind, run) = dealt.lesson, dealt.kinds[0]
    names = ", ".join(name for name in files if name != "-")
    written = f", {'not ' if dealt.has_failed else ''}written to {names}" if names else ""
    deals, seed = counted(dealt.count, "deal"), f"Seed: {lesson.seed}"
    if lesson.is_mix:
        lines = [f"{deals}{written}:", *_kinds_in_mix(dealt), seed]
    elif lesson.options.input:
        read = f"{run.tries:,}" if dealt.has_read_all else f"first {run.tries:,}"
        lines = [f"{deals} of the {read} in the input{written}."]
        if any(value.is_random for value in [kind.script.condition, *kind.script.action_values()]):
            lines.append(seed)
    else:
        lines = [f"{deals}, as from {counted(run.generated, 'shuffle')}{written}.", seed]
    return "\n".join(lines)


def _kinds_in_mix(dealt: DealtLesson) -> Iterator[str]:
    counts = Counter(dealt.order or {place: run.produced for place, run in dealt.runs.items()})
    listed = dealt.order if len(dealt.order) <= _MOST_BOARDS_LISTED else []
    first, width = dealt.lesson.first_board, len(f"{max(counts.values()):,}")
    for place in dealt.runs:
        kind, count = dealt.lesson.kinds[place], counts[place]
        short = "" if count == kind.count else f" (of {kind.count:,} wanted)"
        numbers = [str(number) for number, each in enumerate(listed, first) if each == place]
        boards = f": {plural(count, 'board')} {', '.join(numbers)}" if numbers else ""
        yield f"  {count:{width},} {kind.name}{short}{boards}"
