"""Many deals at once, as an array."""

from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import groupby
from typing import Any, NoReturn, cast, overload

import numpy as np
from numpy.typing import NDArray

from redouble.api.arguments import reporting, thread_count
from redouble.api.conditions.labels import Lengths, SuitTexts, TrueSuits, objects
from redouble.api.conditions.seats import SeatVariable, east, north, south, west
from redouble.api.conditions.values import Value, columns_of
from redouble.bridge.boards import Board
from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.wording import counted
from redouble.formats.holding_text import HAND, filled, from_north
from redouble.generator.double_dummy.pending import ResultBounds
from redouble.generator.stream import deals_in
from redouble.parallel.progress import OnProgress, no_progress

_ROWS_SHOWN = 5


class Batch:
    """A fixed sequence of deals or endings, which values and the solver take whole.

    It keeps the double-dummy results that it has found, and so do its parts and its copies.
    """

    __slots__ = ("_hands", "_results")
    _hands: NDArray[np.uint64]
    _results: ResultBounds | None

    def __new__(cls, deals: "Iterable[Deal | Board | str] | Iterable[Batch]") -> "Batch":
        """From deals, their texts or boards; or from other batches, which it joins."""
        if isinstance(deals, Batch):
            return deals
        if isinstance(deals, str) or not isinstance(deals, Iterable):
            raise TypeError("a Batch takes a list or other iterable; put a single deal in brackets")
        parts: list[Batch] = []
        for are_batches, items in groupby(deals, lambda item: isinstance(item, Batch)):
            if are_batches:
                parts += cast("Iterable[Batch]", items)
            else:
                parts.append(_of_deals(items))
        return _joined(parts or [_of_deals([])])

    @property
    def hands(self) -> NDArray[np.uint64]:
        """By deal and seat from North, and read-only. Each number is a Hand's `bits`."""
        # A view of a read-only array cannot be made writeable.
        return self._hands.view()

    @overload
    def __getitem__(self, key: Value | SeatVariable | Seat | str) -> NDArray[Any]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: slice | NDArray[Any] | list[int] | list[bool]) -> "Batch": ...
    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Deal: ...
    def __getitem__(self, key: Any) -> "NDArray[Any] | Batch | Deal":
        """A value on every deal, one deal, or the deals that a slice, a mask or places pick."""
        if isinstance(key, Value | SeatVariable | Enum | str):
            return self._arrays([_column_key(key)])[0]
        if isinstance(key, slice):
            return self._part(key)
        if isinstance(key, int | np.integer) and not isinstance(key, bool):
            return Deal(tuple(self._hands[key].tolist()))
        which = np.asarray(None if isinstance(key, tuple) else key)
        if which.ndim != 1 or (len(which) and which.dtype.kind not in "biu"):
            raise TypeError(
                "a batch takes a value, a place, a slice, or a list or array of places or of "
                f"truths, not {key!r:.80}. For several values, use columns"
            )
        return self._part(which if len(which) else slice(0))

    def _part(self, which: slice | NDArray[Any]) -> "Batch":
        found = self._results
        results = found and ResultBounds(found.low[which].copy(), found.high[which].copy())
        return batch_of(self._hands[which], results)

    def __add__(self, other: "Batch") -> "Batch":
        return _joined([self, other]) if isinstance(other, Batch) else NotImplemented

    def columns(
        self,
        /,
        *,
        threads: int | None = None,
        progress: bool | OnProgress = False,
        **values: Value | SeatVariable | Seat | str,
    ) -> dict[str, Any]:
        """For `pandas.DataFrame` or `polars.DataFrame`. Each deal is solved once for them all.

        With no values, the columns are the texts of the deal and of its four hands.
        """
        if isinstance(progress, Value | str):
            raise TypeError("progress is True or a function, so no column can have that name")
        threads = thread_count(threads)
        if not values:
            hands = self.columns(north=north, east=east, south=south, west=west)
            return {"deal": objects(from_north(self._hands)), **hands}
        keys = [_column_key(value) for value in values.values()]
        with reporting(progress) as report:
            arrays = self._arrays(keys, threads, report)
        # Polars takes lists and tuples for what they are only from a list.
        return {
            name: array.tolist() if isinstance(key, Lengths | TrueSuits | SuitTexts) else array
            for name, key, array in zip(values, keys, arrays, strict=True)
        }

    def _known(self) -> ResultBounds:
        results = self._results or ResultBounds.unknown(len(self))
        object.__setattr__(self, "_results", results)
        return results

    def _arrays(
        self,
        keys: list[Value | SeatVariable],
        threads: int | None = None,
        progress: OnProgress = no_progress,
    ) -> list[NDArray[Any]]:
        values = [key for key in keys if isinstance(key, Value)]
        arrays = iter(columns_of(values, self._hands, self._known, threads, progress))
        return [
            next(arrays)
            if isinstance(key, Value)
            else objects(filled(HAND, self._hands, [key._seat]))
            for key in keys
        ]

    def __len__(self) -> int:
        return len(self._hands)

    def __iter__(self) -> Iterator[Deal]:
        return deals_in(self._hands)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Batch) and np.array_equal(self._hands, other._hands)

    def __hash__(self) -> int:
        return hash(self._hands.tobytes())

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a batch cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[object, ...]:
        return batch_of, (self._hands, self._results)

    def __repr__(self) -> str:
        return f"<Batch of {self._size}>"

    def _repr_html_(self) -> str:
        shown = self._hands[:_ROWS_SHOWN]
        hands = zip(*(filled(HAND, shown, [seat]) for seat in SEATS), strict=True)
        rows = [_row("th", "", *(seat.label for seat in SEATS))]
        rows += [_row("td", str(place), *texts) for place, texts in enumerate(hands)]
        rows += [_row("td", *"…" * 5)] if len(self) > len(shown) else []
        return f"<table><caption>{self._size}</caption>{''.join(rows)}</table>"

    @property
    def _size(self) -> str:
        return counted(len(self), "deal")


def batch_of(hands: NDArray[np.uint64], results: ResultBounds | None = None) -> Batch:
    """For hands that are known to make deals, and that nobody else will change."""
    hands = np.require(hands, np.uint64, ["C_CONTIGUOUS", "OWNDATA"])
    hands.flags.writeable = False
    batch = object.__new__(Batch)
    object.__setattr__(batch, "_hands", hands)
    object.__setattr__(batch, "_results", results)
    return batch


def _of_deals(deals: Iterable[Any]) -> Batch:
    """A board's own table is left behind, since a file's tables are often wrong."""
    rows = (Deal.parse(each.deal if isinstance(each, Board) else each).hands for each in deals)
    return batch_of(np.fromiter(rows, dtype=np.dtype((np.uint64, 4))))


def _joined(parts: list[Batch]) -> Batch:
    if len(parts) == 1:
        return parts[0]
    hands = np.concatenate([part._hands for part in parts])
    if not any(part._results for part in parts):
        return batch_of(hands)
    ends = zip(*(part._known() for part in parts), strict=True)
    return batch_of(hands, ResultBounds(*map(np.concatenate, ends)))


def _column_key(key: object) -> Value | SeatVariable:
    if isinstance(key, Seat):
        return SeatVariable(key)
    if not isinstance(key, Value | SeatVariable | str):
        raise TypeError(
            f"a column is a value such as north.hcp, a seat, or Dealer's text, not {key!r:.80}"
        )
    return Value.parse(key) if isinstance(key, str) else key


def _row(tag: str, *cells: str) -> str:
    style = "font-family:monospace;text-align:left;padding:0 .6em"
    return "<tr>" + "".join(f'<{tag} style="{style}">{cell}</{tag}>' for cell in cells) + "</tr>"
