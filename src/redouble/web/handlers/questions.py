"""What calls mean, which lead, and which contract."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from redouble import Choice, Explanation, Hand, Lead, LeadRanking, Seat
from redouble.bridge.auctions import Auction, parse_calls
from redouble.bridge.boards import Vulnerability
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import Progress
from redouble.services import compare as compare_service
from redouble.services import lead as lead_service
from redouble.services.bid import explain_auction, load_systems
from redouble.services.lead import Question, QuestionSettings, Situation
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
    return _ask(partial(lead_service.lead, contract=asked.contract), asked, reporter)


def compare(asked: questions.ContractQuestion, reporter: Reporter) -> questions.Ranking:
    seat = None if asked.seat is None else Seat.parse(asked.seat)
    return _ask(partial(compare_service.compare, options=asked.options, seat=seat), asked, reporter)


def _ask(
    service: Callable[..., Question],
    asked: questions.LeadQuestion | questions.ContractQuestion,
    reporter: Reporter,
) -> questions.Ranking:
    systems = load_systems(*cards_of(asked))
    situation = Situation(
        Hand.parse(asked.hand),
        parse_calls(asked.auction),
        systems if asked.auction else None,
        Seat.parse(asked.dealer),
        Vulnerability.parse(asked.vulnerability),
        asked.where,
    )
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
    return questions.Ranking.model_validate(
        {
            "seat": question.known.seat.letter,
            "verdict": answer.verdict,
            "clear": answer.clear,
            "scoring": answer.scoring,
            "samples": answer.samples,
            "seed": str(answer.seed),
            "options": list(map(_option, entries)),
            "warnings": [{"message": reworded(warning)} for warning in answer.warnings],
        }
    )


def _option(entry: Lead | Choice) -> questions.Option:
    return questions.Option(
        name=entry.name,
        samples=entry.samples,
        out=entry.out,
        gain=entry.gain,
        interval=entry.interval,
        success=entry.defeats if isinstance(entry, Lead) else entry.makes,
        mean=entry.tricks if isinstance(entry, Lead) else entry.score,
    )
