"""Ranks calls, contracts or strategies, double dummy, on deals that fit what a player knows."""

from collections import Counter
from collections.abc import Callable, Sequence

from redouble.analysis.contract import ContractQuestion
from redouble.analysis.questions import Question, QuestionSettings
from redouble.analysis.situations import Constraints, Situation, hand_or_class
from redouble.bridge.auctions import Auction
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.languages.strategies import Strategy, TriedCall, Viewpoint, parse_call, parse_strategy
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, no_progress

__all__ = ["ContractQuestion", "hand_or_class"]

_MAX_OPTIONS, _MAX_ENDINGS = 40, 100


def compare(
    situation: Situation,
    settings: QuestionSettings,
    options: Sequence[str],
    seat: Seat | None = None,
    *,
    opening: bool = False,
    executor: Executor,
    progress: OnProgress = no_progress,
    on_start: Callable[[Question], None] = lambda _: None,
) -> ContractQuestion:
    """The question, ready to give its `answer`. Each option is a call, a contract or a strategy.

    By default the hand is that of the seat whose turn it is. With no calls there is no auction
    and the hand is South's, unless the question is of the dealer's `opening` call. `on_start` is
    shown the question before any deal is solved, for its warnings or to follow it.
    """
    auction = Auction(situation.dealer, situation.calls)
    has_auction = opening or bool(auction.calls)
    if seat is None:
        if auction.has_ended:
            raise InputError("the auction is over, so give the seat that holds the hand")
        seat = auction.turn if has_auction else Seat.SOUTH
    known, is_to_call = Constraints(situation, seat), has_auction and seat == auction.turn
    parsed = [
        (parse_call(text, auction) if is_to_call else None)
        or parse_strategy(text, Viewpoint(seat, auction), known.script)
        for text in options
    ]
    _check(parsed)
    question = ContractQuestion(known, settings, parsed)
    on_start(question)
    question.run(executor, progress)
    return question


def _check(options: Sequence[Strategy | TriedCall]) -> None:
    if not 2 <= len(options) <= _MAX_OPTIONS:
        raise InputError(f"give 2 to {_MAX_OPTIONS} options to compare, such as 3NT and 4S")
    name, times = Counter(each.name for each in options).most_common(1)[0]
    if times > 1:
        raise InputError(f"two options are named '{name:.80}'")
    calls = [each.call for each in options if isinstance(each, TriedCall)]
    if repeated := [call for call in calls if calls.count(call) > 1]:
        raise InputError(f"two options are the same call, {repeated[0]}")
    if any(isinstance(each, Strategy) and len(each.endings) > _MAX_ENDINGS for each in options):
        raise InputError(f"a strategy has at most {_MAX_ENDINGS} contracts")
