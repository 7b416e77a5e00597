"""Ranks a hand's opening leads, double dummy, on deals that fit what the leader knows."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from redouble.analysis.lead import LeadQuestion
from redouble.analysis.questions import DEFAULT_SAMPLES, MAX_SAMPLES, Question, QuestionSettings
from redouble.analysis.recorded_leads import (
    BoardLead,
    LeadSummary,
    leaders_situation,
    objection_to,
)
from redouble.analysis.situations import Constraints, NoDealsError, Situation, notes_on
from redouble.bridge.auctions import Auction
from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat
from redouble.bridge.errors import CancelledError, IllegalError, InputError
from redouble.bridge.scoring import Contract
from redouble.generator.seeds import short_seed
from redouble.generator.stream import DealSpec
from redouble.languages.strategies import parse_declared
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.services.boards import follow
from redouble.solver.solver import own_solver

if TYPE_CHECKING:
    from redouble.robot.bidding.book import SystemPair

__all__ = [
    "DEFAULT_SAMPLES",
    "MAX_SAMPLES",
    "BoardLead",
    "LeadQuestion",
    "LeadSummary",
    "Question",
    "QuestionSettings",
    "Situation",
]

# For each of many boards.
DEFAULT_BOARD_SAMPLES = 200
# With fewer boards than this for each thread, the threads share one board's deals.
_BOARDS_A_THREAD = 4


def lead(
    situation: Situation,
    settings: QuestionSettings,
    contract: str | None = None,
    declarer: Seat | None = None,
    *,
    played: Card | None = None,
    executor: Executor | None,
    progress: OnProgress = no_progress,
    on_start: Callable[[Question], None] = lambda _: None,
) -> LeadQuestion:
    """The question, ready to give its `answer`. Without calls it needs a `contract`, such as 4S-N.

    `played` is any card that was led at the table. `on_start` is shown the question before any deal
    is solved, for its warnings or to follow it.
    """
    if not situation.calls:
        bid, bidder, warnings = _named_contract(contract, declarer)
    elif contract is not None or declarer is not None:
        raise InputError("the auction settles the contract and declarer: give it or them, not both")
    else:
        auction = Auction(situation.dealer, situation.calls)
        bid, bidder, warnings = _final_contract(auction)
        situation = situation._replace(calls=auction.calls)
    question = LeadQuestion(Constraints(situation, bidder.after()), settings, bid, played)
    question.warnings[:0] = warnings
    where = situation.where
    if not situation.calls and not (where.strip() if isinstance(where, str) else where):
        question.warnings.append(
            "with no auction and no condition, the other three hands are dealt at random"
        )
    on_start(question)
    question.run(executor, progress)
    return question


def explained(situation: Situation, explanations: Mapping[str, str]) -> Situation:
    """With what a user says of some calls. Each is named, or numbered from 1."""
    return situation._replace(notes=notes_on(situation.calls, explanations), has_typed_notes=True)


class BoardTerms(NamedTuple):
    """What holds on every board, beside what it records. See Situation."""

    systems: "SystemPair"
    where: DealSpec | str | None = None
    is_exact: bool = False


def board_situation(board: Board, terms: BoardTerms) -> tuple[Situation, Card | None]:
    """What the leader knew, and any card that was led. Raises IllegalError if there is no lead."""
    if objection := objection_to(board):
        raise IllegalError(f"board {board.number} has no lead to rank: {objection}")
    situation = leaders_situation(board)._replace(
        systems=terms.systems, where=terms.where, is_exact=terms.is_exact
    )
    return situation, board.play[0] if board.play else None


def lead_boards(
    boards: Iterable[Board],
    terms: BoardTerms,
    settings: QuestionSettings,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Generator[BoardLead, None, None]:
    """Each board's leads, in order. Add them to a LeadSummary for the totals.

    All have one seed, so a board's answer is that of its hand and auction asked alone.
    """
    if settings.seed is None:
        settings = settings._replace(seed=short_seed())
    ranked = partial(_board_lead, terms=terms, settings=settings)

    def answers(
        boards: Iterator[Board], while_waiting: Callable[[], None]
    ) -> Generator[BoardLead, None, None]:
        enough = _BOARDS_A_THREAD * executor.threads
        first = [] if executor.is_cluster or executor.threads == 1 else list(islice(boards, enough))
        if len(first) < enough:
            for board in chain(first, boards):
                yield ranked(board, executor, lambda _: while_waiting())
        else:
            work = partial(ranked, executor=None, progress=_stop_with_the_map)
            yield from executor.map(work, chain(first, boards), while_waiting=while_waiting)

    with closing(follow(answers, boards, progress=progress)) as results:
        yield from (result for _, result in results)


def _stop_with_the_map(_: Progress) -> None:
    """Asking for a job's solver raises CancelledError once its map is closed."""
    own_solver()


def _board_lead(
    board: Board,
    executor: Executor | None,
    progress: OnProgress,
    *,
    terms: BoardTerms,
    settings: QuestionSettings,
) -> BoardLead:
    if objection := objection_to(board):
        return BoardLead(board=board, reason=objection)
    situation, played = board_situation(board, terms)
    try:
        question = lead(situation, settings, played=played, executor=executor, progress=progress)
    except (IllegalError, NoDealsError) as error:
        # The condition, or the exact reading, fits no deal beside this board's hand.
        return BoardLead(board=board, reason=str(error))
    if question.cancelled:
        raise CancelledError("the ranking was cancelled")
    return BoardLead(board=board, ranking=question.answer())


def _final_contract(auction: Auction) -> tuple[Contract, Seat, list[str]]:
    """Passes the auction to its end. Gives the contract, the declarer and any warning."""
    had_ended = auction.has_ended
    auction.all_pass()
    contract, declarer = auction.outcome
    if contract is None or declarer is None:
        raise IllegalError("the auction is passed out, so there is no lead")
    unfinished = f"the auction is unfinished: it is passed to its end, in {contract}"
    return contract, declarer, [] if had_ended else [unfinished]


def _named_contract(text: str | None, declarer: Seat | None) -> tuple[Contract, Seat, list[str]]:
    if text is None:
        raise InputError("a lead needs an auction, or a contract such as '3NT by South'")
    contract, named = parse_declared(text)
    seats = {seat for seat in (named, declarer) if seat is not None}
    if len(seats) > 1:
        raise InputError(f"'{text}' names another declarer than the one given beside it")
    if not seats:
        return contract, Seat.SOUTH, ["no declarer is named, so South declares"]
    return contract, seats.pop(), []
