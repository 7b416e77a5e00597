"""Many deals at once, as an array."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, NoReturn, overload

import numpy as np
from numpy.typing import NDArray

from redouble.api.conditions.labels import Lengths, SuitTexts, TrueSuits, objects
from redouble.api.conditions.seats import SeatVariable, east, north, south, west
from redouble.api.conditions.values import Value, columns_of
from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.deals import Deal
from redouble.formats.holding_text import HAND, filled, from_north
from redouble.generator.stream import deals_in

_ROWS_SHOWN = 5


class Batch:
    """A fixed sequence of deals or endings, which values and the solver take whole."""

    __slots__ = ("_hands",)
    _hands: NDArray[np.uint64]

    def __new__(cls, deals: Iterable[Deal | str]) -> "Batch":
        if isinstance(deals, Batch):
            return deals
        if isinstance(deals, str) or not isinstance(deals, Iterable):
            raise TypeError("a Batch takes a list or other iterable; put a single deal in brackets")
        rows = (Deal.parse(deal).hands for deal in deals)
        return batch_of(np.fromiter(rows, dtype=np.dtype((np.uint64, 4))))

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
            return batch_of(self._hands[key])
        if isinstance(key, int | np.integer) and not isinstance(key, bool):
            return Deal(tuple(self._hands[key].tolist()))
        which = np.asarray(None if isinstance(key, tuple) else key)
        if which.ndim != 1 or (len(which) and which.dtype.kind not in "biu"):
            raise TypeError(
                "a batch takes a value, a place, a slice, or a list or array of places or of "
                f"truths, not {key!r:.80}. For several values, use columns"
            )
        return batch_of(self._hands[which if len(which) else []])

    def columns(self, /, **values: Value | SeatVariable | Seat | str) -> dict[str, Any]:
        """For `pandas.DataFrame` or `polars.DataFrame`. Each deal is solved once for them all.

        With no values, the columns are the texts of the deal and of its four hands.
        """
        if not values:
            hands = self.columns(north=north, east=east, south=south, west=west)
            return {"deal": objects(from_north(self._hands)), **hands}
        keys = [_column_key(value) for value in values.values()]
        # Polars takes lists and tuples for what they are only from a list.
        return {
            name: array.tolist() if isinstance(key, Lengths | TrueSuits | SuitTexts) else array
            for name, key, array in zip(values, keys, self._arrays(keys), strict=True)
        }

    def _arrays(self, keys: list[Value | SeatVariable]) -> list[NDArray[Any]]:
        arrays = iter(columns_of([key for key in keys if isinstance(key, Value)], self._hands))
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
        return batch_of, (self._hands,)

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
        return f"{len(self):,} deal{'s' * (len(self) != 1)}"


def batch_of(hands: NDArray[np.uint64]) -> Batch:
    """For hands that are known to make deals, and that nobody else will change."""
    hands = np.require(hands, np.uint64, ["C_CONTIGUOUS", "OWNDATA"])
    hands.flags.writeable = False
    batch = object.__new__(Batch)
    object.__setattr__(batch, "_hands", hands)
    return batch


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
