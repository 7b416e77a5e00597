"""A duplicate match: of two bidders, of robots that play the cards, or of other programs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from redouble.bridge.boards import DUPLICATE_CYCLE, Board, unchecked_replace
from redouble.bridge.cards import SEATS
from redouble.bridge.errors import CancelledError, InputError, RedoubleError
from redouble.bridge.scoring import Scoring
from redouble.conditions.logic import TRUE
from redouble.generator.seeds import fresh_seed
from redouble.generator.stream import DealSpec, deals_in, matching_batches
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.reports.match import recorded
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.simulation.borel import DEFAULT_SAMPLES, SCORINGS, Judge
from redouble.robot.bluechip.connection import Link
from redouble.robot.match import (
    Entrant,
    Match,
    MatchResult,
    MatchScore,
    PlayedMatch,
    RobotTeam,
    Swing,
    check_whole,
)
from redouble.robot.play.settings import PlaySettings
from redouble.services.boards import map_boards
from redouble.services.export import Export
from redouble.solver.stored_tables import with_believed_tables

__all__ = ["Entrant", "Link", "MatchResult"]

DEFAULT_BOARDS = 100


@dataclass(frozen=True, kw_only=True)
class MatchSettings:
    """Who plays, on how many boards, and what is kept.

    `samples` are the deals for one simulated call. The `worst` boards are kept: of those blamed on
    the rule at `worst_rule` (FILE:LINE), if that is given. A remote entrant needs a `table`.
    The robots bid and play for the `scoring`, which at matchpoints is board-a-match.
    """

    entrants: tuple[Entrant, Entrant]
    plays_cards: bool = False
    scoring: Scoring = Scoring.IMPS
    count: int | None = None
    seed: int | None = None
    samples: int = DEFAULT_SAMPLES
    trusts_tables: bool = False
    worst: int = 0
    worst_rule: str | None = None
    table: Link | None = None

    def __post_init__(self) -> None:
        if self.scoring not in SCORINGS:
            raise InputError(f"a match cannot be scored at {self.scoring.value}")


def match(
    systems: SystemPair,
    settings: MatchSettings,
    boards: Iterable[Board] | None = None,
    *,
    export: Export | None = None,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> MatchResult:
    """Plays the boards, or else fresh deals. `systems` are the first side's and the second's.

    Each board goes to `export` as it ends. Once one has, cancelling gives the result so far, and
    so does an error if the cards are played or other programs take part, since such boards take
    too long to throw away.
    """
    seed = fresh_seed() if settings.seed is None else settings.seed
    score = MatchScore(settings.scoring)
    result = MatchResult(list(settings.entrants), seed, settings.plays_cards, score)
    total = settings.count or (DEFAULT_BOARDS if boards is None else None)
    boards = islice(fresh_boards(seed) if boards is None else _believed(boards, settings), total)
    if settings.table:
        boards = _with_first_checked(boards)

    def report(_: Progress | None = None) -> None:
        done = result.score.boards
        progress(Progress(done, done / total if total else None))

    def badness(swing: Swing) -> tuple[int, int]:
        # At matchpoints all losses are equal, so the IMPs put them in order.
        return swing.gain(settings.scoring), swing.imps

    # Other programs play one board at a time, so the cores go to each decision.
    for_boards, for_players = (INLINE, executor) if settings.table else (executor, INLINE)
    try:
        with _seated(systems, settings, result, for_players, report) as play:
            swings = map_boards(play, boards, executor=for_boards, progress=report, holds_gil=True)
            with closing(swings):
                for _, swing in swings:
                    if export:
                        save_swing(export, swing, result)
                    result.score.add(swing)
                    if badness(swing)[0] < 0 and _is_blamed_on(swing, settings.worst_rule):
                        result.worst = sorted([*result.worst, swing], key=badness)[: settings.worst]
    except (KeyboardInterrupt, RedoubleError) as error:
        cause = error if isinstance(error, RedoubleError) else CancelledError("interrupted")
        is_slow = settings.plays_cards or settings.table
        if not result.score.boards or not (is_slow or isinstance(cause, CancelledError)):
            raise
        result.stopped_by = cause
    return result


def save_swing(export: Export, swing: Swing, result: MatchResult) -> None:
    """Writes a board for each table."""
    for board in recorded(swing, result):
        if refusal := export.outputs.refusal(board):
            raise InputError(refusal)
        export.add(board)


@contextmanager
def _seated(
    systems: SystemPair,
    settings: MatchSettings,
    result: MatchResult,
    executor: Executor,
    while_waiting: Callable[[], None],
) -> Iterator[Callable[[Board], Swing]]:
    """Yields what plays a board. The result gets the names of any other programs' teams."""
    judge = Judge(settings.samples, settings.scoring, result.seed, executor)
    bidders = [
        RuleBidder(system, judge if entrant.simulates else None)
        for system, entrant in zip(systems.by_side, settings.entrants, strict=True)
    ]
    kind = PlayedMatch if settings.plays_cards else Match
    robots = [
        RobotTeam(bidder, _play_settings(entrant, settings.scoring, result.seed, executor.threads))
        for bidder, entrant in zip(bidders, settings.entrants, strict=True)
    ]
    if not (table := settings.table):
        yield kind(robots[0], robots[1]).swing
        return

    from redouble.robot.bluechip.table import open_table

    is_remote = [entrant.is_remote for entrant in settings.entrants]
    seats = [seat for seat in SEATS if is_remote[seat.side]]
    with open_table(
        seats, table._replace(while_waiting=while_waiting), settings.scoring
    ) as manager:
        for side, name in enumerate(manager.teams):
            if is_remote[side]:
                result.entrants[side] = result.entrants[side]._replace(name=name)
        first, second = (manager if is_remote[side] else robots[side] for side in (0, 1))
        yield kind(first, second, manager).swing


def _play_settings(entrant: Entrant, scoring: Scoring, seed: int, threads: int) -> PlaySettings:
    return PlaySettings(
        scoring=scoring,
        declaring_samples=entrant.card_samples,
        defending_samples=entrant.card_samples,
        seconds=entrant.seconds,
        plans=entrant.plans,
        seed=seed,
        threads=threads,
    )


def fresh_boards(seed: int) -> Iterator[Board]:
    batches = matching_batches(DealSpec(TRUE), seed=seed, threads=1)
    deals = chain.from_iterable(deals_in(batch.hands) for batch in batches)
    for place, deal in enumerate(deals):
        yield DUPLICATE_CYCLE.board(deal, place)


def _believed(boards: Iterable[Board], settings: MatchSettings) -> Iterator[Board]:
    """With only the double-dummy tables that may be used."""
    for board, table in with_believed_tables(boards, trusts_all=settings.trusts_tables):
        yield unchecked_replace(board, tricks=table)


def _with_first_checked(boards: Iterator[Board]) -> Iterator[Board]:
    """So that nobody is seated for a file that cannot be played."""
    first = list(islice(boards, 1))
    for board in first:
        check_whole(board)
    return chain(first, boards)


def _is_blamed_on(swing: Swing, rule: str | None) -> bool:
    call = swing.parting_call(0)
    place = call.reason.place if call and call.reason else ""
    return rule is None or f"/{place}".replace("\\", "/").endswith(f"/{rule}".replace("\\", "/"))
