"""Bidding: load and check systems, make a call, bid whole boards, and explain an auction.

With a `judge`, a simulation may overrule the book. Without one, every call is the book's.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from redouble.bridge.auctions import Auction
from redouble.bridge.boards import Board, Vulnerability, unchecked_replace
from redouble.bridge.cards import Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.hands import Hand
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.robot.bidding import decisions
from redouble.robot.bidding.book import Bidders, SystemPair
from redouble.robot.bidding.convention_card import ConventionCard, convention_card, conventions
from redouble.robot.bidding.inference.explanation import Explanation, explain
from redouble.robot.bidding.rule_files.cards import NOTRUMP_RANGES
from redouble.robot.bidding.rule_files.names import (
    BUNDLED_SYSTEMS,
    STANDARD,
    NamedCard,
    SystemName,
    named_card,
)
from redouble.robot.bidding.simulation.borel import (
    DEFAULT_SAMPLES,
    MAX_SAMPLES,
    SCORINGS,
    Judge,
    Verdict,
)
from redouble.robot.bidding.system import load_system
from redouble.services.boards import map_boards

if TYPE_CHECKING:
    from redouble.robot.bidding.check.checker import Finding

__all__ = [
    "BUNDLED_SYSTEMS", "DEFAULT_SAMPLES", "MAX_SAMPLES", "NOTRUMP_RANGES", "SCORINGS", "STANDARD",
    "Judge", "NamedCard", "SystemPair", "conventions", "named_card",
]  # fmt: skip

# Par depends on the dealer and the vulnerability.
_PAR_TAGS = ("OptimumScore", "ParContract")


def load_systems(
    north_south: SystemName = None,
    east_west: SystemName = None,
    *,
    warn: Callable[[str], None] = lambda _: None,
) -> SystemPair:
    """The systems that a user has named for the two sides. `warn` gets the warnings about the
    user's own files. Raises InputError at a fault in them."""
    systems = {name: load_system(name) for name in dict.fromkeys((north_south, east_west))}
    for warning in dict.fromkeys(text for each in systems.values() for text in each.warnings):
        warn(warning)
    one, other = (Bidders.NAMED if name else Bidders.UNKNOWN for name in (north_south, east_west))
    return SystemPair(systems[north_south], systems[east_west], (one, other))


def convention_cards(systems: SystemPair) -> list[ConventionCard]:
    """North-South's, and East-West's if they have a system of their own."""
    return list(map(convention_card, dict.fromkeys(systems.by_side)))


def check_systems(names: Iterable[SystemName]) -> Iterator[tuple[str, list["Finding"]]]:
    """Each system's name, and the errors and warnings that a search of its rules finds."""
    from redouble.robot.bidding.check.checker import check_system

    for name in dict.fromkeys(names):
        yield str(name or STANDARD), check_system(name)


def explain_auction(
    systems: SystemPair, auction: Auction, vulnerability: Vulnerability
) -> list[Explanation]:
    """What each call means, and what its seat has shown so far."""
    return explain(systems.state(auction.dealer, vulnerability, auction.calls))


def bid_hand(
    systems: SystemPair,
    hand: Hand,
    auction: Auction,
    vulnerability: Vulnerability,
    judge: Judge | None,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Verdict:
    """The call for the hand whose turn it is. `progress` counts the simulated deals."""
    state = systems.state(auction.dealer, vulnerability, auction.calls)
    return decisions.decide(
        state, hand, judge and replace(judge, executor=executor, progress=progress)
    )


def bid_board(
    systems: SystemPair,
    board: Board,
    judge: Judge | None,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Board:
    """The board with a new auction. `progress` starts afresh for each call that is simulated."""
    judge = judge and replace(judge, executor=executor, progress=progress)
    return decisions.bid_board(systems, board, judge)


def bid_boards(
    systems: SystemPair,
    boards: Iterable[Board],
    judge: Judge | None,
    *,
    dealer: Seat | None = None,
    vulnerability: Vulnerability | None = None,
    reject: Callable[[IllegalError], None] | None = None,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Generator[Board, None, None]:
    """As `bid_board` for each, with any `dealer` and `vulnerability` in place of its own.

    `progress` counts the boards. `reject` gets the fault of one that cannot be bid.
    """
    latest = Progress(0)

    def report(state: Progress) -> None:
        nonlocal latest
        progress(latest := state)

    if is_watched := progress is not no_progress:
        # So that a long simulation in this process can be cancelled.
        judge = judge and replace(judge, progress=lambda _: progress(latest))
    bids = map_boards(
        partial(_bid_as_told, systems, judge, dealer, vulnerability),
        boards,
        # The book alone is quicker than starting processes.
        executor=executor if judge else INLINE,
        progress=report if is_watched else no_progress,
        holds_gil=True,
        reject=reject,
    )
    with closing(bids):
        yield from (board for _, board in bids)


def _bid_as_told(
    systems: SystemPair,
    judge: Judge | None,
    dealer: Seat | None,
    vulnerability: Vulnerability | None,
    board: Board,
) -> Board:
    return decisions.bid_board(systems, _with_conditions(board, dealer, vulnerability), judge)


def _with_conditions(
    board: Board, dealer: Seat | None, vulnerability: Vulnerability | None
) -> Board:
    dealer = board.dealer if dealer is None else dealer
    vulnerability = vulnerability or board.vulnerability
    if (dealer, vulnerability) == (board.dealer, board.vulnerability):
        return board
    tags = {name: text for name, text in board.tags.items() if name not in _PAR_TAGS}
    if dealer != board.dealer:
        # The file's calls would fall to other seats.
        board = unchecked_replace(board, auction=())
    return replace(board, dealer=dealer, vulnerability=vulnerability, tags=tags)
