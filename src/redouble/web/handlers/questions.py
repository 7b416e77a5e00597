"""What calls mean, which lead, and which contract."""

from dataclasses import asdict
from functools import partial

from redouble import Bidder, Choice, Comparison, Explanation, Hand, Lead, LeadRanking, Seat
from redouble.analysis.contract import ContractQuestion, seat_to_choose
from redouble.analysis.lead import LeadQuestion, defence_of
from redouble.analysis.questions import Question, QuestionSettings
from redouble.analysis.situations import Situation
from redouble.api.analysis import table_of
from redouble.bridge.boards import Vulnerability
from redouble.parallel.executor import open_executor
from redouble.parallel.threads import available_cores
from redouble.solver.batch import Tally
from redouble.web.handlers.analysis import sampling_seed
from redouble.web.handlers.errors import reworded
from redouble.web.schemas import questions
from redouble.web.worker import Reporter


def explain(bidding: questions.Bidding, _: Reporter) -> questions.Meanings:
    calls = Bidder(samples=0).explain(
        bidding.auction, dealer=bidding.dealer, vulnerability=bidding.vulnerability
    )
    return questions.Meanings(calls=list(map(shown_meaning, calls)))


def shown_meaning(call: Explanation) -> questions.Meaning:
    return questions.Meaning.model_validate(asdict(call) | {"seat": call.seat.letter})


def lead(asked: questions.LeadQuestion, reporter: Reporter) -> questions.Ranking:
    defence = defence_of(tuple(asked.auction), Seat.parse(asked.dealer), asked.contract, None)
    situation = _situation(asked, defence.declarer.after(), defence.calls)
    return _raced(LeadQuestion(situation, _settings(asked, asked.scoring), defence), reporter)


def compare(asked: questions.ContractQuestion, reporter: Reporter) -> questions.Ranking:
    holder = None if asked.seat is None else Seat.parse(asked.seat)
    seat = seat_to_choose(asked.auction, Seat.parse(asked.dealer), holder)
    situation = _situation(asked, seat, tuple(asked.auction))
    settings = _settings(asked, asked.scoring)
    return _raced(ContractQuestion(situation, settings, asked.options), reporter)


def _situation(asked: questions.Question, seat: Seat, calls: tuple[str, ...]) -> Situation:
    return Situation(
        hand=Hand.parse(asked.hand),
        seat=seat,
        dealer=Seat.parse(asked.dealer),
        vulnerability=Vulnerability.parse(asked.vulnerability),
        calls=calls,
        where=asked.where,
        table=partial(table_of, None),
    )


def _settings(asked: questions.Question, scoring: str) -> QuestionSettings:
    return QuestionSettings(
        scoring, asked.samples, True, sampling_seed(asked.seed), available_cores()
    )


class _Commentator(Tally):
    def __init__(self, question: Question, reporter: Reporter) -> None:
        self._question, self._reporter, self._told = question, reporter, 0

    def show(self, done: int) -> None:
        if done > self._told and self._reporter.is_due:
            self._told, share = done, done / self._question.settings.samples
            # A verdict holds only at the counts where the race looks.
            unfinished = _ranking(self._question).model_copy(update={"verdict": "", "clear": False})
            self._reporter.progress(done, share, unfinished)


def _raced(question: Question, reporter: Reporter) -> questions.Ranking:
    with open_executor(question.settings.threads) as executor:
        question.run(executor, _Commentator(question, reporter))
    return _ranking(question)


def _ranking(question: Question) -> questions.Ranking:
    answer = question.answer()
    assert isinstance(answer, LeadRanking | Comparison)
    entries = answer.leads if isinstance(answer, LeadRanking) else answer.choices
    return questions.Ranking.model_validate(
        {
            "seat": question.situation.seat.letter,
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
