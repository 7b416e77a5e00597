"""`lead` and `compare`: a player's questions, answered by dealing and solving."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from redouble.analysis.answers import Comparison, LeadRanking
from redouble.analysis.contract import ContractQuestion, seat_to_choose
from redouble.analysis.lead import LeadQuestion, defence_of
from redouble.analysis.questions import DEFAULT_SAMPLES, Question, QuestionSettings
from redouble.analysis.situations import Situation
from redouble.api.arguments import run_settings, whole
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.values import ConditionLike
from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import Contract
from redouble.parallel.executor import open_executor
from redouble.solver.batch import Tally, TallyBar

if TYPE_CHECKING:
    from redouble.api.bidding import Bidder
    from redouble.robot.bidding.turns import SystemPair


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
    progress: bool = False,
) -> LeadRanking:
    """Ranks the hand's opening leads, double dummy, after the auction or against the contract.

    `scoring` is imps, matchpoints, defeats or tricks. The `bidder`'s systems read the auction.
    """
    dealer = Seat.parse(dealer)
    defence = defence_of(
        parse_calls(auction),
        dealer,
        None if contract is None else str(contract),
        None if declarer is None else Seat.parse(declarer),
    )
    situation = Situation(
        hand=Hand.parse(hand),
        seat=defence.declarer.after(),
        dealer=dealer,
        vulnerability=Vulnerability.parse(vulnerability),
        calls=defence.calls,
        where=where,
        table=partial(table_of, bidder),
    )
    settings = _settings(scoring, samples, stop_early, seed, threads)
    question = LeadQuestion(situation, settings, defence)
    return question.answer(_run(question, cluster, progress))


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
    progress: bool = False,
) -> Comparison:
    """Ranks contracts, or strategies such as "invite: 4S if hcp(partner) >= 16 else 3S".

    The hand is that of the seat whose turn it is, or with no auction South's. `scoring` is imps,
    matchpoints or total.
    """
    if isinstance(options, str | dict):
        raise TypeError("options is a list, such as ['3NT', 'game: 4S by North']")
    calls, dealer = parse_calls(auction), Seat.parse(dealer)
    situation = Situation(
        hand=Hand.parse(hand),
        seat=seat_to_choose(calls, dealer, None if seat is None else Seat.parse(seat)),
        dealer=dealer,
        vulnerability=Vulnerability.parse(vulnerability),
        calls=calls,
        where=where,
        table=partial(table_of, bidder),
    )
    settings = _settings(scoring, samples, stop_early, seed, threads)
    question = ContractQuestion(situation, settings, [str(option) for option in options])
    return question.answer(_run(question, cluster, progress))


def table_of(bidder: "Bidder | None") -> "SystemPair":
    from redouble.api.bidding import Bidder

    if not isinstance(bidder, Bidder | None):
        raise TypeError(f"bidder is a Bidder, such as Bidder('my.rules'), not {bidder!r:.80}")
    return (bidder or Bidder(samples=0))._table


def _settings(
    scoring: str, samples: int, stop_early: bool, seed: int | None, threads: int | None
) -> QuestionSettings:
    seed, threads, _ = run_settings(seed, threads, 1)
    return QuestionSettings(
        str(scoring).lower(), whole("samples", samples, 1), stop_early, seed, threads
    )


def _run(question: Question, cluster: str | None, progress: bool) -> tuple[Board, ...]:
    """Gives the deals on which the options differ."""
    warn(question.knowledge.warnings)
    with open_executor(
        question.settings.threads, cluster, tell=lambda text: warn([text])
    ) as executor:
        question.run(executor, TallyBar(lambda: question.race.most) if progress else Tally())
    return tuple(question.differences())
