import enum
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

_U8: TypeAlias = NDArray[np.uint8]
_U32: TypeAlias = NDArray[np.uint32]
_U64: TypeAlias = NDArray[np.uint64]
_I32: TypeAlias = NDArray[np.int32]

class CodePath(enum.Enum):
    PORTABLE = ...
    BMI2 = ...

def fastest_code_path() -> CodePath: ...

class Opcode(enum.Enum):
    """Also has a member named after each conditions.expressions.Op."""

    _value_: int
    CONSTANT = ...
    HOLDING = ...
    ADD_HOLDING = ...
    HAND_TOTAL = ...
    SHAPE_CODE = ...
    LOOKUP = ...
    RANDOM = ...
    NETWORK = ...

class Program:
    def __init__(
        self, code: _I32, tables: _I32, outputs: Sequence[int], register_count: int
    ) -> None: ...
    def evaluate(self, hands: _U64, serials: _U64, key: int, path: CodePath, /) -> _I32: ...
    def tally(
        self, hands: _U64, serials: _U64, key: int, cells: Sequence[int], path: CodePath, /
    ) -> NDArray[np.int64]: ...

class SuitTable:
    def __init__(
        self, spot_cards: int, key_count: int, counts: _U32, first_rows: _U32, rows: _U32
    ) -> None: ...

class HalfTable:
    def __init__(
        self,
        first: SuitTable,
        second: SuitTable,
        keys: _U32,
        columns: _U32,
        counts: _U64,
        first_pairs: _U32,
        pairs: NDArray[np.uint16],
    ) -> None: ...

class StackedHands:
    def __init__(
        self,
        seats: Sequence[int],
        weights: _U64,
        patterns: _U32,
        pattern_counts: _U64,
        majors: HalfTable,
        minors: HalfTable,
        endings: _U32,
        ending_counts: _U64,
        masks: _U8,
    ) -> None: ...

class AnyCards:
    def __init__(self, seat: int, undealt: int, wanted: int) -> None: ...

class ShapedCards:
    def __init__(self, seat: int, codes: _U32, splits: _U8, weights: _U64) -> None: ...

class Recipe:
    def __init__(
        self,
        fixed_cards: Sequence[int],
        steps: Sequence[StackedHands | ShapedCards | AnyCards | Program],
        /,
    ) -> None: ...

class Sampler:
    def __init__(self, recipes: Sequence[Recipe], weights: _U64, /) -> None: ...
    def draw(
        self, state: Sequence[int], first_serial: int, tries: int, key: int, path: CodePath, /
    ) -> tuple[_U64, _U64]: ...

class Solver:
    """A double-dummy search and its cache, for one thread at a time. It releases the GIL.

    `hands` are the cards still held by North, East, South and West, without those in `trick`:
    the 0 to 3 cards, as bit numbers, played since `leader` led. `trump` is a suit, or 4 for
    notrump. Tricks are those of the side to play, from the current trick on. A `guess` at them
    only saves time. The cache is kept while the trump suit and the deal stay the same. An
    impossible position raises ValueError.
    """

    def __init__(self, memory_bytes: int, path: CodePath, check: Callable[[], None]) -> None:
        """`check` is called every tenth of a second of a search; what it raises ends the search."""
    @property
    def nodes(self) -> int: ...
    @property
    def cache_bytes(self) -> int: ...
    def tricks(
        self,
        hands: Sequence[int],
        trump: int,
        leader: int,
        trick: Sequence[int],
        low: int = 0,
        high: int = 13,
        guess: int = -1,
    ) -> int:
        """Clamped to `low` and `high`. When those are one apart, it is a single search."""
    def card_values(
        self, hands: Sequence[int], trump: int, leader: int, trick: Sequence[int], guess: int = -1
    ) -> list[tuple[int, int]]:
        """Every legal card with its tricks, from the top spade down."""
    def declarer_tricks(self, hands: Sequence[int], trump: int) -> list[int]:
        """One strain's row of the table: for North, East, South and West as declarer."""

def plain_game(
    game: str, names: Mapping[str, str], /
) -> tuple[dict[str, str], dict[str, str], list[tuple[str, str, str]]] | None:
    """A PBN game's values, trailers and notes, if it is plain and repeats no tag."""

def plain_hands(deal: str, /) -> tuple[int, int, int, int] | None:
    """From North, if this is a sound, full deal as programs write it."""

def follow_play(
    table: str, hands: Sequence[int], column: int, trump: int, declarer: int, /
) -> tuple[bytes, bytes, int, int, bool]:
    """The fields of `PlayedCards` in native/pbn/played_cards.hpp."""

class PlayView:
    """Declarer's view, for one way of grouping the cards. See native/single_dummy/play_view.hpp.

    Seats count from declarer, and cards are bit numbers. What is impossible raises ValueError."""

    def __init__(
        self,
        own: Sequence[int],
        theirs: int,
        demoted: int,
        is_exact: bool,
        trump: int,
        leader: int,
        needed: int,
        /,
    ) -> None: ...
    def after(self, bit: int, /) -> PlayView: ...

class PlayLine:
    """A line from one view on. `wests` are hands on declarer's left, as dealt."""

    @property
    def card(self) -> int | None: ...
    def after(self, bit: int, /) -> PlayLine | None: ...
    def wins(self, wests: _U64, /) -> NDArray[np.bool_]: ...

class Directions:
    """Declarer's cards where they are not left to Monte Carlo play."""

    def __init__(
        self, start: Sequence[int], cards: dict[int, int], proven: PlayLine | None
    ) -> None: ...

class Playouts:
    """For one position and one thread. See native/single_dummy/playouts.hpp."""

    def __init__(
        self,
        view: PlayView,
        spent: Sequence[int],
        voids: Sequence[int],
        by_holding: NDArray[np.float64],
        by_points: NDArray[np.float64],
        wants_overtricks: bool,
        seed: int,
        memory_bytes: int,
        path: CodePath,
        check: Callable[[], None],
        /,
    ) -> None: ...
    @property
    def work(self) -> int: ...
    def play(
        self, wests: _U64, are_deceptive: NDArray[np.bool_], directions: Directions, traffic: int, /
    ) -> bytes: ...
    def makes(self, wests: _U64, /) -> NDArray[np.bool_]: ...
    def card(self, played: Sequence[int], directions: Directions, /) -> int: ...
    def options(self, played: Sequence[int], /) -> list[int]: ...

class Planner:
    """For one trump suit and one thread. See native/single_dummy/search.hpp."""

    def __init__(self, memory_bytes: int, path: CodePath, check: Callable[[], None], /) -> None: ...
    @property
    def work(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def was_stopped(self) -> bool: ...
    @property
    def was_narrow(self) -> bool: ...
    def makes(self, view: PlayView, wests: _U64, /) -> NDArray[np.bool_]: ...
    def search(
        self,
        view: PlayView,
        wests: _U64,
        weights: _U64,
        slack: int,
        guide: PlayLine | None,
        detours: int,
        margin: int,
        work_limit: int,
        seconds: float,
    ) -> PlayLine | None: ...

class TclInput(enum.Enum):
    SHUFFLES = 0
    SAMPLER = 1
    LIST = 2

class TclDeck:
    """See native/tcl/deck.hpp. Deals are given as four native 64-bit words each."""

    input: TclInput
    patience: int
    @property
    def stacked(self) -> list[int]: ...
    @property
    def hands(self) -> list[int]: ...
    def take_seed(self) -> str: ...
    def drop_survivors(self) -> None: ...
    def give(self, hands: bytes, /) -> None: ...
    def give_survivors(self, hands: bytes, tries: Sequence[float], /) -> None: ...

class TclSession:
    @property
    def deck(self) -> TclDeck: ...
    def cancel(self) -> None: ...
    def role_of(self, name: str, /) -> str: ...
    def function_address(self, slot: int, /) -> int: ...

def start_tcl_session(interpreter_address: int, /) -> TclSession: ...

class Statistic(enum.Enum):
    LEAST = ...
    MOST = ...
    MEAN = ...
    VARIANCE = ...

class RuleGraph:
    """See native/bidding/rule_graph.hpp. Too deep a node raises ValueError."""

    def __init__(self, path: CodePath, /) -> None: ...
    def add_table(self, entries: _I32, /) -> int: ...
    def add_operation(self, opcode: Opcode, a: int, b: int, c: int, /) -> int: ...
    def add_network(self, inputs: Sequence[int], weights: int, /) -> int: ...
    def add_judged(self, condition: int, worth: int, /) -> int: ...
    def add_fact(self, place: int, /) -> int: ...
    def add_statistic(self, statistic: Statistic, value: int, seat: int, /) -> int: ...

class Situation:
    """See native/bidding/situation.hpp."""

    def __init__(
        self, graph: RuleGraph, facts: Sequence[int], shown: Sequence[ShownHands], /
    ) -> None: ...
    def value(self, node: int, /) -> int: ...
    def true_places(self, nodes: Sequence[int], /) -> list[int]:
        """Which of these nodes, none of which reads the hand, are not 0."""
    def values_for(self, hand: int, nodes: Sequence[int], /) -> list[int]: ...
    def first_true(self, conditions: Sequence[int], hand: int, /) -> int: ...
    def first_true_of_each(self, conditions: Sequence[int], hands: _U64, /) -> _I32: ...
    def values(self, node: int, hands: _U64, /) -> _I32: ...

class ScoreScale:
    """See native/reading/hand_scores.hpp."""

    def __init__(
        self, parts: NDArray[np.uint8], odds: NDArray[np.uint32], sums: NDArray[np.int32], /
    ) -> None: ...

class HandScores:
    """See native/reading/hand_scores.hpp. `walked` gives its deals as one row."""

    def __init__(
        self,
        scale: ScoreScale,
        terms: NDArray[np.int32],
        joint: Sequence[tuple[int, NDArray[np.uint16], NDArray[np.int32]]],
        /,
    ) -> None: ...
    def scores(self, deals: NDArray[np.uint64], /) -> NDArray[np.int32]: ...
    def walked(
        self,
        deals: NDArray[np.uint64],
        known: int,
        steps: int,
        first_share: int,
        last_share: int,
        seed: int,
        /,
    ) -> NDArray[np.uint64]: ...

class ShownHands:
    """See native/bidding/shown_hands.hpp. A reading is its wanted and its ranked conditions."""

    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(
        self,
        before: ShownHands,
        situation: Situation,
        readings: Sequence[tuple[Sequence[int], Sequence[int]]],
        fewest: int,
        /,
    ) -> None: ...
    @property
    def reading(self) -> int: ...
    def first(self, count: int, /) -> _U64: ...
    def fitting(self, hands: _U64, earlier_too: bool, /) -> _U64:
        """In their order."""

class SuitPosition:
    """See native/suit/position.hpp. North's part comes first in each pair."""

    def __init__(
        self, hands: Sequence[int], entries: Sequence[int], leader: int | None, /
    ) -> None: ...
    @property
    def hands(self) -> list[int]: ...
    @property
    def missing(self) -> int: ...
    def has_free_entries(self) -> bool: ...
    def after(self, lead: int, second: int, third: int, fourth: int, /) -> SuitPosition: ...

class SuitSolver:
    """See native/suit/solver.hpp."""

    def __init__(self, start: SuitPosition, poll: Callable[[], None], /) -> None: ...
    def groups(self) -> list[int]: ...
    def layouts(self) -> list[list[int]]: ...
    def plays(self, missing: int, /) -> list[int]: ...
    def ceiling(self) -> list[int]: ...
    def best(self, gains: Sequence[int], to_beat: int, most: int, /) -> list[list[int]]: ...

class SuitTarget:
    """See native/suit/target.hpp."""

    NO_CARD: int

    def __init__(
        self, solver: SuitSolver, tricks: Sequence[int], deals: Sequence[int], goal: int, /
    ) -> None: ...
    def thirds(self, position: SuitPosition, lead: int, /) -> list[tuple[int, int]]: ...
    def deals(self, position: SuitPosition, /) -> int: ...
    def raised(
        self, position: SuitPosition, denied: Sequence[int], tricks: float, /
    ) -> SuitTarget: ...
    def at_stake(self, position: SuitPosition, /) -> int: ...
    def is_kept_from_the_top(self, position: SuitPosition, /) -> bool: ...
    def is_kept_on_the_merits(self, position: SuitPosition, /) -> bool: ...
