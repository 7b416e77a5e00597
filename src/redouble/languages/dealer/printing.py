"""Carries out a script's print actions, as Dealer prints them."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import TextIO

import numpy as np

from redouble.bridge.boards import VULNERABILITIES, Numbering
from redouble.bridge.cards import SEATS, Seat
from redouble.conditions.folding import Folder
from redouble.formats.holding_text import Hands
from redouble.formats.lines import dealer_layouts
from redouble.formats.pbn.spelling import fitted_title, tag_value
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import compiled
from redouble.languages.dealer.script import Print, PrintLayout, Script

# Gives one text for each deal, from the hands, the first one's board number, and the numbering.
Renderer = Callable[[Hands, int, Numbering], list[str]]

_CHARACTERS_A_WRITE = 2_000_000


def event_name(file_name: str | None, seed: int | None = None) -> str:
    """Dealer names a script from standard input as C prints a null pointer."""
    name = f"Hand simulated by dealer with file {file_name or '(null)'}"
    return name if seed is None else f"{name}, seed {seed}"


def rendered(
    renderer: Renderer, batch: DealArray, first_board: int, numbering: Numbering
) -> list[str]:
    """Boards from a file keep their own number, dealer and vulnerability."""
    if batch.boards is None:
        return renderer(batch.hands, first_board, numbering)
    return [
        renderer(hands[None], number, Numbering(number, SEATS[dealer], VULNERABILITIES[place]))[0]
        for hands, (number, dealer, place) in zip(batch.hands, batch.boards.tolist(), strict=True)
    ]


class Printer(ExitStack):
    """Prints deals as some of a script's actions ask. `renderers` replace Dealer's own for the
    layouts that they name."""

    def __init__(
        self,
        script: Script,
        actions: list[Print],
        out: TextIO,
        event: str,
        *,
        renderers: Mapping[PrintLayout, Renderer] | None = None,
        csv_out: TextIO | None = None,
    ) -> None:
        super().__init__()
        self._out, self._csv_out = out, csv_out
        self._numbering = script.numbering
        self._next_board = script.numbering.first_board
        self._actions = [action for action in actions if action.layout is not PrintLayout.BY_SEAT]
        folder = Folder()
        values = [value for action in self._actions for value in action.values]
        self._values = compiled([folder.fold(value) for value in values])
        title = f'[Description "{tag_value(fitted_title(script.title))}"]\n' if script.title else ""
        tags = f'[Event "{event}"]\n[Site "-"]\n{title}[Date "{time.strftime("%Y.%m.%d")}"]\n'
        self._renderers: dict[PrintLayout, Renderer] = {
            PrintLayout.ALL: lambda hands, board, _: dealer_layouts.four_hands(hands, board),
            PrintLayout.EAST_WEST: lambda hands, *_: dealer_layouts.side_by_side(
                hands[:, [Seat.WEST, Seat.EAST]]
            ),
            PrintLayout.PBN: partial(dealer_layouts.pbn, opening_tags=tags),
            **(renderers or {}),
        }
        text_size = sum(len(i) for each in self._actions for i in each.items if isinstance(i, str))
        self._deals_a_write = _CHARACTERS_A_WRITE // (text_size + 300 * len(actions) + 1) + 1
        self._pages = None
        if seats := {
            s for each in actions if each.layout is PrintLayout.BY_SEAT for s in each.seats
        }:
            self._pages = _SeatPages(seats, self._next_board, self)

    def print_deals(self, batch: DealArray, seated: DealArray | None = None) -> None:
        """`seated` has the same deals as they lie on the boards, if their hands were turned.
        Values, and the hands that a report names, are still those of the script's seats."""
        seated = batch if seated is None else seated
        if self._pages:
            self._pages.add(seated.hands)
        for start in range(0, len(batch) if self._actions else 0, self._deals_a_write):
            piece = slice(start, start + self._deals_a_write)
            self._write(batch[piece], seated[piece])

    def print_by_seat(self, action: Print) -> None:
        assert self._pages is not None
        for seat in action.seats:
            self._pages.write(seat, self._out)

    def _write(self, batch: DealArray, seated: DealArray) -> None:
        values = (list(map(str, row.tolist())) for row in self._values.values(batch))
        columns: list[list[str]] = []
        csv_columns: list[list[str]] = []
        for action in self._actions:
            to_file = action.layout is PrintLayout.CSV_ROW and self._csv_out
            shown = batch if action.layout in (PrintLayout.ROW, PrintLayout.CSV_ROW) else seated
            (csv_columns if to_file else columns).extend(self._columns(action, shown, values))
        for out, texts in ((self._out, columns), (self._csv_out, csv_columns)):
            if out and texts:
                out.write("".join(chain.from_iterable(zip(*texts, strict=True))))
        self._next_board += len(batch)

    def _columns(
        self, action: Print, batch: DealArray, values: Iterator[list[str]]
    ) -> list[list[str]]:
        """Pieces of text to be joined deal by deal."""
        hands = batch.hands

        def drawn(renderer: Renderer) -> list[list[str]]:
            return [rendered(renderer, batch, self._next_board, self._numbering)]

        def repeated(text: str) -> list[str]:
            return [text] * len(hands)

        layout = action.layout
        if layout in self._renderers:
            return drawn(self._renderers[layout])
        if layout is PrintLayout.SIDE:
            return drawn(
                lambda some, board, _: dealer_layouts.partnership(some, board, *action.seats)
            )
        quote = "" if layout is PrintLayout.TEXT else "'"
        items = [
            repeated(quote + item + quote) if isinstance(item, str)
            else dealer_layouts.labelled(hands, item, " ") if isinstance(item, tuple)
            else next(values)
            for item in action.items
        ]  # fmt: skip
        if layout is PrintLayout.TEXT:
            return items
        if layout is PrintLayout.ONE_LINE:
            return [dealer_layouts.labelled(hands, list(Seat), " "), *items, repeated("\n")]
        if layout is PrintLayout.COMPACT:
            deal = dealer_layouts.labelled(hands, list(Seat), "\n")
            return [deal, *items, repeated("\n" if items else "")]
        return [[f" {','.join(row)}\n" for row in zip(*items, strict=True)]]


class _SeatPages:
    """The pages of `print(north)`, which wait on disk for the end of the run. They are laid out
    as the deals come, so that ending the run takes only a copy."""

    def __init__(self, seats: set[Seat], first_board: int, files: ExitStack) -> None:
        from tempfile import TemporaryFile

        self._pages = {
            seat: files.enter_context(TemporaryFile("w+", encoding="ascii"))  # noqa: SIM115
            for seat in seats
        }
        self._next_board = first_board
        self._waiting: Hands = np.zeros((0, 4), dtype=np.uint64)

    def add(self, hands: Hands) -> None:
        hands = np.concatenate([self._waiting, hands])
        in_full_rows = len(hands) - len(hands) % dealer_layouts.ABREAST
        for seat, page in self._pages.items():
            rows = hands[:in_full_rows, seat].reshape(-1, dealer_layouts.ABREAST)
            page.write(dealer_layouts.one_seat(rows, self._next_board))
        self._waiting = hands[in_full_rows:]
        self._next_board += in_full_rows

    def write(self, seat: Seat, out: TextIO) -> None:
        out.write(f"\n\n{seat.label} hands:\n\n\n\n")
        self._pages[seat].seek(0)
        out.writelines(iter(partial(self._pages[seat].read, _CHARACTERS_A_WRITE), ""))
        out.write(dealer_layouts.one_seat(self._waiting[None, :, seat], self._next_board) + "\f")
