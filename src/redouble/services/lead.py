"""Ranks a hand's opening leads, double dummy, on deals that fit what the leader knows."""

from collections.abc import Callable

from redouble.analysis.lead import LeadQuestion
from redouble.analysis.questions import DEFAULT_SAMPLES, MAX_SAMPLES, Question, QuestionSettings
from redouble.analysis.situations import Constraints, Situation
from redouble.bridge.auctions import Auction
from redouble.bridge.cards import Seat
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.scoring import Contract
from redouble.languages.strategies import parse_declared
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, no_progress

__all__ = [
    "DEFAULT_SAMPLES",
    "MAX_SAMPLES",
    "LeadQuestion",
    "Question",
    "QuestionSettings",
    "Situation",
]


def lead(
    situation: Situation,
    settings: QuestionSettings,
    contract: str | None = None,
    declarer: Seat | None = None,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
    on_start: Callable[[Question], None] = lambda _: None,
) -> LeadQuestion:
    """The question, ready to give its `answer`. Without calls it needs a `contract`, such as 4S-N.

    `on_start` is shown the question before any deal is solved, for its warnings or to follow it.
    """
    if not situation.calls:
        bid, bidder, warnings = _named_contract(contract, declarer)
    elif contract is not None or declarer is not None:
        raise InputError("the auction settles the contract and declarer: give it or them, not both")
    else:
        auction = Auction(situation.dealer, situation.calls)
        bid, bidder, warnings = _final_contract(auction)
        situation = situation._replace(calls=auction.calls)
    question = LeadQuestion(Constraints(situation, bidder.after()), settings, bid)
    question.warnings[:0] = warnings
    where = situation.where
    if not situation.calls and not (where.strip() if isinstance(where, str) else where):
        question.warnings.append(
            "with no auction and no condition, the other three hands are dealt at random"
        )
    on_start(question)
    question.run(executor, progress)
    return question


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
