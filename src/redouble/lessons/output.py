"""Takes the deals of `redouble deal`, in their final order, to its files and its print actions."""

from argparse import Namespace
from contextlib import ExitStack
from functools import partial
from typing import TextIO

from redouble import __version__
from redouble.bridge.boards import tag_text, unchecked_replace
from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.cli.messages import tell
from redouble.cli.options.output import export_to, finish_files, tell_written
from redouble.formats.diagrams import diagrams
from redouble.formats.writing import Dealt
from redouble.generator.deal_arrays import DealArray
from redouble.languages.dealer.printing import Printer, event_name
from redouble.languages.dealer.script import Print, PrintLayout
from redouble.lessons.lesson import Lesson
from redouble.lessons.rotation import Rotation, Seating
from redouble.parallel.backing import Backing
from redouble.reports import charts
from redouble.solver.export import Export


class Delivery(ExitStack):
    """Inside its `with` block, `add` deals. The files are written only if `write_files` follows."""

    def __init__(self, lesson: Lesson, options: Namespace, out: TextIO, backing: Backing) -> None:
        super().__init__()
        self._lesson, self._options, self._record = lesson, options, backing.record
        self._has_replaced_title = self._lacks_deals = False
        first = lesson.kinds[0].script
        self._next_board = first.numbering.first_board
        self._seatings = [Seating(k.script.numbering, options.rotation) for k in lesson.kinds]
        # A file takes the place of the diagrams.
        replaced = PrintLayout.ALL if options.outputs else None
        actions = [kind.script.print_actions(without=replaced) for kind in lesson.kinds]
        self.prints = any(actions)
        if self.prints and not options.outputs:
            # Or a script of statistics would leave gaps in a mix.
            actions = [own or [Print(PrintLayout.ALL)] for own in actions]
        marks = SUIT_SYMBOLS if charts.is_fancy(out) else "SHDC"
        renderers = {PrintLayout.ALL: partial(diagrams, suit_marks=marks)}
        with ExitStack() as opened:
            self._export = None
            if options.files:
                export = export_to(options.files, options, self._origin(), backing)
                self._export = opened.enter_context(export)
            self._printers = [
                opened.enter_context(
                    Printer(
                        kind.script,
                        [action for action in own if action.layout is not PrintLayout.BY_SEAT],
                        out,
                        event_name(kind.path, lesson.seed if options.record_seed else None),
                        renderers=renderers,
                    )
                )
                for kind, own in zip(lesson.kinds, actions, strict=True)
            ]
            self._page_actions = _page_actions(actions)
            self._pages = opened.enter_context(Printer(first, self._page_actions, out, ""))
            self.push(opened.pop_all())

    @property
    def wants_deals(self) -> bool:
        return self.prints or self._export is not None

    def add(self, kind: int, batch: DealArray) -> None:
        seated = self._seatings[kind].seated(batch, self._next_board)
        if self._export:
            self._write(self._export, seated, self._lesson.kinds[kind].name)
        if self.prints:
            # A printer that numbers the boards by itself is much faster.
            is_plain = self._options.rotation is Rotation.NONE and not self._lesson.is_mix
            self._printers[kind].print_deals(batch, None if is_plain else seated)
            if self._page_actions:
                self._pages.print_deals(seated)
        self._next_board += len(batch)

    def print_pages(self) -> None:
        for action in self._page_actions:
            self._pages.print_by_seat(action)

    def write_files(self, *, in_haste: bool) -> bool:
        """Whether Ctrl-C, or haste after an earlier one, left the files short of something."""
        if not self._export:
            return False
        if in_haste and self._record:
            # These may not be the boards of the whole run, or not in its order.
            self._record.freeze()
        is_cut_short = finish_files(self._export, in_haste=in_haste)
        outputs = self._export.outputs
        self._lacks_deals = outputs.is_cut_short or (is_cut_short and outputs.needs_tricks)
        return is_cut_short

    def told_files(self) -> list[str]:
        """Those that got every deal, for the closing message. Tells of any that did not."""
        if self._export and self._lacks_deals:
            tell_written(self._export)
            return []
        return list(self._options.outputs)

    def _write(self, export: Export, batch: DealArray, kind_name: str) -> None:
        title = self._lesson.title
        if batch.records is None:
            assert batch.boards is not None
            tags = {"Event": title, "Description": kind_name}
            export.add_dealt(Dealt(batch.hands, batch.boards, {n: t for n, t in tags.items() if t}))
            return
        is_explicit = self._options.title is not None
        for board in batch.records:
            own = tag_text(board, "Event")
            if own == title or not (title or is_explicit):
                export.add(board)
                continue
            if own and not is_explicit and not self._has_replaced_title:
                self._has_replaced_title = True
                tell(f"warning: the script's title replaces the input's, such as '{own[:80]}'")
            export.add(unchecked_replace(board, tags={**board.tags, "Event": title}))

    def _origin(self) -> str:
        if self._options.input:
            return f"Selected by Redouble {__version__}"
        seed = f" with seed {self._lesson.seed}" if self._options.record_seed else ""
        return f"Dealt by Redouble {__version__}{seed}"


def _page_actions(by_kind: list[list[Print]]) -> list[Print]:
    """The pages of `print(seat)` have the whole set, so later kinds add only other seats."""
    chosen = [action for action in by_kind[0] if action.layout is PrintLayout.BY_SEAT]
    for action in (each for actions in by_kind[1:] for each in actions):
        if action.layout is PrintLayout.BY_SEAT:
            seats = tuple(s for s in action.seats if all(s not in each.seats for each in chosen))
            chosen.append(Print(PrintLayout.BY_SEAT, seats=seats))
    return chosen
