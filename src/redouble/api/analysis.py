"""`lead` and `compare`: a player's questions, answered double dummy."""

from collections.abc import Generator, Iterable, Mapping
from typing import TYPE_CHECKING

from redouble.analysis.answers import Comparison, LeadRanking
from redouble.analysis.questions import DEFAULT_SAMPLES, Question, QuestionSettings
from redouble.analysis.recorded_leads import BoardLead
from redouble.analysis.situations import HandClass, Situation, hand_or_class
from redouble.api.arguments import chosen_seed, reporting, thread_count, whole
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.values import Condition, ConditionLike, as_condition
from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Card, Seat
from redouble.bridge.errors import InputError
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import Contract
from redouble.generator.stream import DealSpec
from redouble.parallel.executor import Executor, open_executor
from redouble.parallel.progress import OnProgress
from redouble.services import compare as compare_service
from redouble.services import lead as lead_service

if TYPE_CHECKING:
    from redouble.api.bidding import Bidder
    from redouble.robot.bidding.book import SystemPair


def lead(
    hand: Hand | Board | str,
    auction: str | Iterable[str] = (),
    *,
    contract: Contract | str | None = None,
    declarer: Seat | str | None = None,
    played: Card | str | None = None,
    where: ConditionLike | None = None,
    explain: Mapping[str, str] | None = None,
    exact: bool = False,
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

    A Board gives the leader's hand, the auction with its notes, and the lead that was `played`.
    `scoring` is imps, matchpoints, defeats or tricks. Any system that the `bidder` names sharpens
    the reading of the auction, and so does `explain`, as in {"1NT": "12-14"}.
    """
    card = None if played is None else Card.parse(played)
    if isinstance(hand, Board):
        board = Seat.parse(dealer), Vulnerability.parse(vulnerability)
        if auction or explain or board != (Seat.NORTH, Vulnerability.NONE):
            raise InputError("a board has its own auction, notes, dealer and vulnerability")
        situation, recorded = lead_service.board_situation(hand, _terms(bidder, where, exact))
        card = recorded if card is None else card
    else:
        situation = _situation(Hand.parse(hand), auction or None, bidder, dealer, vulnerability)
        situation = _with_more(situation, where, explain, exact)
    settings = _settings(scoring, samples, stop_early, seed)
    contract = None if contract is None else str(contract)
    declarer = None if declarer is None else Seat.parse(declarer)
    with _executor(threads, cluster) as executor, reporting(progress) as report:
        question = lead_service.lead(
            situation,
            settings,
            contract,
            declarer,
            played=card,
            executor=executor,
            progress=report,
            on_start=_warn,
        )
    return question.answer(tuple(question.differences()))


def lead_each(
    boards: Iterable[Board],
    *,
    where: ConditionLike | None = None,
    exact: bool = False,
    bidder: "Bidder | None" = None,
    scoring: str = "imps",
    samples: int = lead_service.DEFAULT_BOARD_SAMPLES,
    stop_early: bool = True,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> Generator[BoardLead, None, None]:
    """Ranks each board's opening leads, in order and as it is ready, or says why it has none."""
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise TypeError("lead_each takes Boards, such as read_boards gives")
    terms, settings = _terms(bidder, where, exact), _settings(scoring, samples, stop_early, seed)
    executor = _executor(threads, None)

    def results() -> Generator[BoardLead, None, None]:
        with executor, reporting(progress) as report:
            yield from lead_service.lead_boards(
                map(_checked, boards), terms, settings, executor=executor, progress=report
            )

    return results()


def _checked(board: Board) -> Board:
    if not isinstance(board, Board):
        kind = type(board).__name__
        raise TypeError(f"lead_each takes Boards, such as read_boards gives, not {kind}")
    return board


def compare(
    hand: Hand | Condition | str,
    options: Iterable[Contract | str],
    auction: str | Iterable[str] | None = None,
    *,
    seat: Seat | str | None = None,
    where: ConditionLike | None = None,
    explain: Mapping[str, str] | None = None,
    exact: bool = False,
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
    """Ranks calls such as "2NT", final contracts such as "play 3NT", and strategies such as
    "invite: 4S if hcp(partner) >= 16 else 3S".

    The hand may be a class, such as "any flat 9". It is that of the seat whose turn it is, or with
    no auction South's. An auction of "" asks for the dealer's opening call. `scoring` is imps,
    matchpoints or total.
    """
    if isinstance(options, str | dict):
        raise TypeError("options is a list, such as ['3NT', 'game: 4S by North']")
    held = (
        HandClass(repr(hand), hand._search) if isinstance(hand, Condition) else hand_or_class(hand)
    )
    situation = _situation(held, auction, bidder, dealer, vulnerability)
    situation = _with_more(situation, where, explain, exact)
    settings = _settings(scoring, samples, stop_early, seed)
    texts = [
        f"{each}: play {each}" if isinstance(each, Contract) else str(each) for each in options
    ]
    told: list[str] = []

    def start(question: Question) -> None:
        told.extend(question.warnings)
        _warn(question)

    with _executor(threads, cluster) as executor, reporting(progress) as report:
        question = compare_service.compare(
            situation,
            settings,
            texts,
            None if seat is None else Seat.parse(seat),
            opening=isinstance(auction, str) and not situation.calls,
            executor=executor,
            progress=report,
            on_start=start,
        )
    answer = question.answer(tuple(question.differences()))
    warn(*(each for each in answer.warnings if each not in told))
    return answer


def systems_of(bidder: "Bidder | None") -> "SystemPair":
    from redouble.api.bidding import Bidder

    if not isinstance(bidder, Bidder | None):
        raise TypeError(f"bidder is a Bidder, such as Bidder('my.rules'), not {bidder!r:.80}")
    return (bidder or Bidder(samples=0))._systems


def _situation(
    hand: Hand | HandClass,
    auction: str | Iterable[str] | None,
    bidder: "Bidder | None",
    dealer: Seat | str,
    vulnerability: Vulnerability | str,
) -> Situation:
    calls, systems = ((), None) if auction is None else (parse_calls(auction), systems_of(bidder))
    return Situation(hand, calls, systems, Seat.parse(dealer), Vulnerability.parse(vulnerability))


def _with_more(
    situation: Situation,
    where: ConditionLike | None,
    explain: Mapping[str, str] | None,
    exact: bool,
) -> Situation:
    if not isinstance(explain, Mapping | None):
        raise TypeError("explain is a dict, such as {'1NT': '12-14'}")
    situation = situation._replace(where=_where(where), is_exact=exact)
    return lead_service.explained(situation, explain or {})


def _terms(
    bidder: "Bidder | None", where: ConditionLike | None, exact: bool
) -> lead_service.BoardTerms:
    return lead_service.BoardTerms(systems_of(bidder), _where(where), exact)


def _where(where: ConditionLike | None) -> DealSpec | str | None:
    return where if where is None or isinstance(where, str) else as_condition(where)._search


def _settings(scoring: str, samples: int, stop_early: bool, seed: int | None) -> QuestionSettings:
    seed = chosen_seed(seed)
    return QuestionSettings(str(scoring).lower(), whole("samples", samples, 1), stop_early, seed)


def _executor(threads: int | None, cluster: str | None) -> Executor:
    return open_executor(thread_count(threads), cluster, tell=warn)


def _warn(question: Question) -> None:
    warn(*question.warnings)
