"""What calls mean, which lead, and which contract."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from redouble import Card, Choice, Explanation, Hand, Lead, LeadRanking, Seat
from redouble.bridge.auctions import Auction, parse_calls
from redouble.bridge.boards import Vulnerability
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import Progress
from redouble.services import compare as compare_service
from redouble.services import lead as lead_service
from redouble.services.bid import explain_auction, load_systems
from redouble.services.lead import Question, QuestionSettings, Situation, explained
from redouble.web.handlers.errors import reworded
from redouble.web.handlers.systems import cards_of
from redouble.web.schemas import questions
from redouble.web.worker import Reporter


def explain(bidding: questions.Bidding, _: Reporter) -> questions.Meanings:
    auction = Auction(Seat.parse(bidding.dealer), parse_calls(bidding.auction))
    systems = load_systems(*cards_of(bidding))
    calls = explain_auction(systems, auction, Vulnerability.parse(bidding.vulnerability))
    return questions.Meanings(calls=list(map(shown_meaning, calls)))


def shown_meaning(call: Explanation) -> questions.Meaning:
    return questions.Meaning.model_validate(asdict(call) | {"seat": call.seat.letter})


def lead(asked: questions.LeadQuestion, reporter: Reporter) -> questions.Ranking:
    played = None if asked.played is None else Card.parse(asked.played)
    service = partial(lead_service.lead, contract=asked.contract, played=played)
    return _ask(service, Situation(Hand.parse(asked.hand)), asked, reporter)


def compare(asked: questions.ContractQuestion, reporter: Reporter) -> questions.Ranking:
    seat = None if asked.seat is None else Seat.parse(asked.seat)
    service = partial(
        compare_service.compare, options=asked.options, seat=seat, opening=asked.opening
    )
    return _ask(service, Situation(compare_service.hand_or_class(asked.hand)), asked, reporter)


def _ask(
    service: Callable[..., Question],
    holding: Situation,
    asked: questions.LeadQuestion | questions.ContractQuestion,
    reporter: Reporter,
) -> questions.Ranking:
    north_south, east_west = cards_of(asked)
    is_named = "system" in asked.model_fields_set
    systems = load_systems(
        north_south if is_named else None, east_west if is_named or asked.east_west else None
    )
    situation = holding._replace(
        calls=parse_calls(asked.auction),
        systems=systems,
        dealer=Seat.parse(asked.dealer),
        vulnerability=Vulnerability.parse(asked.vulnerability),
        where=asked.where,
        is_exact=asked.exact,
    )
    situation = explained(situation, asked.explain)
    seed = None if asked.seed is None else int(asked.seed)
    settings = QuestionSettings(asked.scoring, asked.samples, seed=seed)
    started: list[Question] = []
    sent = 0

    def send(progress: Progress) -> None:
        nonlocal sent
        if progress.done > sent and reporter.is_due:
            sent = progress.done
            # A verdict holds only at the counts where the race looks.
            so_far = _ranking(started[0]).model_copy(update={"verdict": "", "clear": False})
            reporter.progress(progress.done, progress.share, so_far)

    with open_executor() as executor:
        service(situation, settings, executor=executor, progress=send, on_start=started.append)
    return _ranking(started[0])


def _ranking(question: Question) -> questions.Ranking:
    answer = question.answer()
    entries = answer.leads if isinstance(answer, LeadRanking) else answer.choices
    played = answer.played if isinstance(answer, LeadRanking) else None
    return questions.Ranking.model_validate(
        {
            "seat": question.known.seat.letter,
            "verdict": answer.verdict,
            "clear": answer.clear,
            "scoring": answer.scoring,
            "samples": answer.samples,
            "seed": str(answer.seed),
            "options": list(map(_option, entries)),
            "played": played and asdict(played) | {"card": str(played.card)},
            "reading": answer.reading,
            "hands": answer.hands,
            "meanings": [
                {"seat": s.letter, "call": c, "meaning": m} for s, c, m in answer.meanings
            ],
            "warnings": [{"message": reworded(warning)} for warning in answer.warnings],
        }
    )


def _option(entry: Lead | Choice) -> questions.Option:
    shared = {name: getattr(entry, name) for name in ("name", "samples", "out", "gain", "interval")}
    if isinstance(entry, Lead):
        own = {"success": entry.defeats, "mean": entry.tricks, "kind": "lead"}
    else:
        own = {"success": entry.makes, "mean": entry.score, "kind": entry.kind}
        own |= {"meaning": entry.meaning, "contracts": entry.contracts, "cautions": entry.cautions}
    return questions.Option.model_validate(shared | own)
