"""The answers of `lead` and `compare`, as text, as JSON and as a chart."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from textwrap import fill

from redouble.analysis.answers import Answer, Choice, Comparison, Lead, LeadRanking, Ranked
from redouble.analysis.questions import Question
from redouble.bridge.boards import WHO_IS_VULNERABLE
from redouble.bridge.cards import Seat, Suit
from redouble.bridge.wording import counted
from redouble.conditions.evaluators import HIGH_CARD_POINTS, card_points, length, total
from redouble.generator.evaluation import evaluate
from redouble.reports.columns import indented_table

_WIDTH = 100
# Each measure's name, what its figures are multiplied by, and their decimal places.
_UNITS = {
    "imps": ("IMPs", 1, 2),
    "matchpoints": ("matchpoint %", 100, 1),
    "total": ("points", 1, 0),
    "defeats": ("% beaten", 100, 1),
    "tricks": ("tricks", 1, 2),
}
_DOUBLE_DUMMY = "The results are double dummy: all four players see every card."


def as_text(question: Question, answer: Answer) -> str:
    parts = [_heading(question, answer) + "\n"]
    if clues := question.known.clues:
        rows = []
        for clue, (seat, call, meaning) in zip(clues, answer.meanings, strict=True):
            first, *others = meaning.split("; or ")
            rows.append([seat.label, f"{call}?" if clue.warning else call, first])
            rows += [["", "", f"or {other}"] for other in others]
        loosely = ", or more loosely where marked ?" if any(c.warning for c in clues) else ""
        parts.append(f"The calls are read by the book{loosely}:\n" + indented_table(rows, "<<<"))
    parts.append("The other hands, with their averages:\n" + _hands_table(question))
    if isinstance(answer, LeadRanking):
        parts.append(_lead_table(answer))
    elif isinstance(answer, Comparison):
        parts += [_choice_table(answer), *_cross_tables(answer.choices)]
    run = f"{counted(answer.samples, 'deal')}, seed {answer.seed}. {_DOUBLE_DUMMY}"
    closing = [*_notes(answer), run, "", answer.verdict]
    return "\n".join([*parts, *(fill(line, _WIDTH) for line in closing)])


def as_json(question: Question, answer: Answer) -> str:
    known = question.known.situation
    keys = {
        "hand": str(known.hand),
        "seat": question.known.seat.letter,
        "dealer": known.dealer.letter,
        "vulnerability": known.vulnerability.value,
        "auction": known.calls,
        "double_dummy": True,
        **_fields(answer),
        "meanings": [{"seat": s.letter, "call": c, "meaning": m} for s, c, m in answer.meanings],
    }
    del keys["differences"]
    if isinstance(answer, LeadRanking):
        keys["declarer"] = answer.declarer.letter
    return json.dumps(keys, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, Ranked):
        return _fields(value)
    return dict(value) if isinstance(value, Mapping) else str(value)


def as_chart(question: Question, answer: Answer, suffix: str) -> bytes:
    """The contents of a .svg or .pdf file."""
    from redouble.reports.interval_charts import Chart, Row, drawn

    unit, factor, _ = _UNITS[answer.scoring]
    entries = _entries(answer)
    rows = [
        Row(
            each.name,
            factor * each.gain,
            factor * each.interval[0],
            factor * each.interval[1],
            note=counted(each.samples, "deal") + (", out" if each.out else ""),
            is_faint=each.out,
        )
        for each in entries
    ]
    axis = f"Gain over {entries[0].name} in {unit}, with paired 95 % intervals"
    chart = Chart(_heading(question, answer), answer.verdict, rows, axis, _DOUBLE_DUMMY)
    return drawn(chart, suffix)


def _fields(result: Answer | Ranked) -> dict[str, object]:
    return {each.name: getattr(result, each.name) for each in fields(result)}


def _entries(answer: Answer) -> Sequence[Ranked]:
    assert isinstance(answer, LeadRanking | Comparison)
    return answer.leads if isinstance(answer, LeadRanking) else answer.choices


def _heading(question: Question, answer: Answer) -> str:
    known, seat = question.known.situation, question.known.seat
    task = f"holds {known.hand}"
    if isinstance(answer, LeadRanking):
        task = f"leads from {known.hand} against {answer.contract} by {answer.declarer.label}"
    return f"{seat.label} {task}. {WHO_IS_VULNERABLE[known.vulnerability]} vulnerable."


def _hands_table(question: Question) -> str:
    rows = [["", "HCP", *(suit.letter for suit in Suit)]]
    for seat in Seat:
        if seat != question.known.seat:
            points = total(card_points(HIGH_CARD_POINTS), seat)
            counts = evaluate([points, *(length(seat, suit) for suit in Suit)], question.hands)
            rows.append([seat.label, *(f"{n.min()}-{n.max()} ({n.mean():.1f})" for n in counts)])
    return indented_table(rows, "<>>>>>")


def _lead_table(answer: LeadRanking) -> str:
    def own(lead: Lead) -> list[str]:
        return [lead.name, _percent(lead.defeats), f"{lead.tricks:.2f}"]

    rows = [["Lead", "Beats it", "Tricks", *_paired_headings(answer)]]
    rows += [[*own(lead), *_paired(lead, answer)] for lead in answer.leads]
    return indented_table(rows, "<>>>>>><")


def _choice_table(answer: Comparison) -> str:
    def own(choice: Choice) -> list[str]:
        makes = "" if set(choice.contracts) == {"passed out"} else _percent(choice.makes)
        return [choice.name, makes, _signed(choice.score, 0)]

    def contracts(choice: Choice) -> str:
        shares = choice.contracts.items()
        return ", ".join(f"{text} {100 * n:.0f} %" if n < 1 else text for text, n in shares)

    rows = [["Option", "Makes", "Score", *_paired_headings(answer), "Contract"]]
    rows += [[*own(each), *_paired(each, answer), contracts(each)] for each in answer.choices]
    return indented_table(rows, "<>>>>>><<")


def _paired_headings(answer: Answer) -> list[str]:
    return ["IMPs", "MPs", f"Gain in {_UNITS[answer.scoring][0]}", "Deals", ""]


def _paired(entry: Ranked, answer: Answer) -> list[str]:
    _, factor, places = _UNITS[answer.scoring]
    low, high = (_signed(factor * end, places) for end in entry.interval)
    return [
        _signed(entry.imps, 2),
        _percent(entry.matchpoints),
        "" if entry is _entries(answer)[0] else f"{low} to {high}",
        f"{entry.samples:,}",
        "out" if entry.out else "",
    ]


def _cross_tables(choices: Sequence[Choice]) -> list[str]:
    def table(title: str, cell: Callable[[Choice, str], str]) -> str:
        rows = [["", *(rival.name for rival in choices)]]
        for each in choices:
            cells = ("-" if rival is each else cell(each, rival.name) for rival in choices)
            rows.append([each.name, *cells])
        return f"{title}, row against column:\n" + indented_table(rows, "<" + ">" * len(choices))

    return [
        table("IMPs a deal", lambda each, rival: _signed(each.imps_against[rival], 2)),
        table("Matchpoints", lambda each, rival: _percent(each.matchpoints_against[rival])),
    ]


def _notes(answer: Answer) -> list[str]:
    best, *others = _entries(answer)
    notes = [f"IMPs, MPs and the gain's 95 % interval are against {best.name}, on the same deals."]
    if any(each.samples < answer.samples for each in others):
        notes.append("A row with fewer deals was dropped early, so all its figures are rougher.")
    if any(each.out and each.interval[1] >= 0 for each in others):
        notes.append("An option is also out if it clearly loses to another that is still in.")
    if any(not each.out and each.interval[1] < 0 for each in others):
        notes.append("To allow for the many options, ruling one out takes more than its interval.")
    return notes


def _percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def _signed(number: float, places: int) -> str:
    return f"{number:+.{places}f}" if round(number, places) else f"{0:.{places}f}"
