"""`lead` and `compare`: a player's questions, answered double dummy."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from redouble.analysis.answers import Comparison, LeadRanking
from redouble.analysis.questions import DEFAULT_SAMPLES, Question, QuestionSettings
from redouble.analysis.situations import Situation
from redouble.api.arguments import chosen_seed, reporting, thread_count, whole
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.values import ConditionLike, as_condition
from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import Contract
from redouble.parallel.executor import Executor, open_executor
from redouble.parallel.progress import OnProgress
from redouble.services import compare as compare_service
from redouble.services import lead as lead_service

if TYPE_CHECKING:
    from redouble.api.bidding import Bidder
    from redouble.robot.bidding.book import SystemPair


def lead(
    hand: Hand | str,
    auction: str | Iterable[str] = (),
    *,
    contract: Contract | str | None = None,
    declarer: Seat | str | None = None,
    where: ConditionLike | None = None,
    dealer: Seat | str = Seat.NORTH,
    vulnerability: Vulnerability | str = Vulnerability.NONE,
    bidder: "Bidder | None" = None,
    scoring: str = "imps",
    samples: int = DEFAULT_SAMPLES,
    stop_early: bool = True,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    progress: bool | OnProgress = False,
) -> LeadRanking:
    """Ranks the hand's opening leads, double dummy, after the auction or against the contract.

    `scoring` is imps, matchpoints, defeats or tricks. The `bidder`'s systems read the auction.
    """
    situation = _situation(hand, auction, bidder, dealer, vulnerability, where)
    settings = _settings(scoring, samples, stop_early, seed)
    contract = None if contract is None else str(contract)
    declarer = None if declarer is None else Seat.parse(declarer)
    with _executor(threads, cluster) as executor, reporting(progress) as report:
        question = lead_service.lead(
            situation,
            settings,
            contract,
            declarer,
            executor=executor,
            progress=report,
            on_start=_warn,
        )
    return question.answer(tuple(question.differences()))


def compare(
    hand: Hand | str,
    options: Iterable[Contract | str],
    auction: str | Iterable[str] = (),
    *,
    seat: Seat | str | None = None,
    where: ConditionLike | None = None,
    dealer: Seat | str = Seat.NORTH,
    vulnerability: Vulnerability | str = Vulnerability.NONE,
    bidder: "Bidder | None" = None,
    scoring: str = "imps",
    samples: int = DEFAULT_SAMPLES,
    stop_early: bool = True,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    progress: bool | OnProgress = False,
) -> Comparison:
    """Ranks contracts, or strategies such as "invite: 4S if hcp(partner) >= 16 else 3S".

    The hand is that of the seat whose turn it is, or with no auction South's. `scoring` is imps,
    matchpoints or total.
    """
    if isinstance(options, str | dict):
        raise TypeError("options is a list, such as ['3NT', 'game: 4S by North']")
    situation = _situation(hand, auction, bidder, dealer, vulnerability, where)
    settings = _settings(scoring, samples, stop_early, seed)
    texts, seat = list(map(str, options)), None if seat is None else Seat.parse(seat)
    with _executor(threads, cluster) as executor, reporting(progress) as report:
        question = compare_service.compare(
            situation, settings, texts, seat, executor=executor, progress=report, on_start=_warn
        )
    return question.answer(tuple(question.differences()))


def systems_of(bidder: "Bidder | None") -> "SystemPair":
    from redouble.api.bidding import Bidder

    if not isinstance(bidder, Bidder | None):
        raise TypeError(f"bidder is a Bidder, such as Bidder('my.rules'), not {bidder!r:.80}")
    return (bidder or Bidder(samples=0))._systems


def _situation(
    hand: Hand | str,
    auction: str | Iterable[str],
    bidder: "Bidder | None",
    dealer: Seat | str,
    vulnerability: Vulnerability | str,
    where: ConditionLike | None,
) -> Situation:
    calls = parse_calls(auction)
    return Situation(
        Hand.parse(hand),
        calls,
        systems_of(bidder) if calls else None,
        Seat.parse(dealer),
        Vulnerability.parse(vulnerability),
        where if where is None or isinstance(where, str) else as_condition(where)._search,
    )


def _settings(scoring: str, samples: int, stop_early: bool, seed: int | None) -> QuestionSettings:
    seed = chosen_seed(seed)
    return QuestionSettings(str(scoring).lower(), whole("samples", samples, 1), stop_early, seed)


def _executor(threads: int | None, cluster: str | None) -> Executor:
    return open_executor(thread_count(threads), cluster, tell=warn)


def _warn(question: Question) -> None:
    warn(*question.warnings)
