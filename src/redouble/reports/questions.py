"""The answers of `lead` and `compare`, as text, as JSON and as a chart."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from textwrap import fill

from redouble.analysis.answers import (
    TAKEN_TO_HAVE,
    Answer,
    Choice,
    Comparison,
    Lead,
    LeadRanking,
    PlayedLead,
    Ranked,
)
from redouble.analysis.layouts import LAYOUTS, mean_of, range_text
from redouble.analysis.recorded_leads import BoardLead, LeadSummary
from redouble.bridge.boards import WHO_IS_VULNERABLE, Board, tag_text
from redouble.bridge.cards import Seat, Suit
from redouble.bridge.wording import counted, listed
from redouble.reports.columns import indented_table
from redouble.reports.review import wording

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
_SHARPENING = "explain a call with --explain, or say more with --where"
_KINDS = {
    "call": "a call",
    "contract": "a final contract",
    "strategy": "a strategy, with final contracts",
}
# So many leads are shown for each of many boards, and so many contracts for a call.
_LEADS_SHOWN, _CONTRACTS_SHOWN = 3, 4


def as_text(answer: Answer) -> str:
    parts = [_heading(answer) + "\n"]
    if answer.reading:
        parts.append(fill(_reading_text(answer.reading), _WIDTH) + "\n" + _meanings_table(answer))
    parts.append(_hands_table(answer))
    verdict = [answer.verdict]
    if isinstance(answer, LeadRanking):
        parts.append(_lead_table(answer, answer.leads))
        verdict[:0] = [_played_text(answer, answer.played)] if answer.played else []
    elif isinstance(answer, Comparison):
        parts += [_options_text(answer), _choice_table(answer), *_cross_tables(answer.choices)]
        verdict[:0] = [
            f"Beware of {each.name}: {c}." for each in answer.choices for c in each.cautions
        ]
    run = f"{counted(answer.samples, 'deal')}, seed {answer.seed}. {_DOUBLE_DUMMY}"
    closing = [*_notes(answer), run, "", *verdict]
    return "\n".join([*parts, *(fill(line, _WIDTH) for line in closing)])


def board_text(board: Board, answer: LeadRanking, *, in_full: bool) -> str:
    """Unless it is `in_full`, it has only the first few leads and the one that was made."""
    title = f"{wording.heading(board)}. {board.dealer.label} deals: {' '.join(answer.auction)}"
    if in_full:
        return f"{fill(title, _WIDTH)}\n{as_text(answer)}"
    played = answer.played
    leads = [
        lead
        for place, lead in enumerate(answer.leads)
        if place < _LEADS_SHOWN or (played and played.card in lead.cards)
    ]
    closing = [answer.verdict, *([_played_text(answer, played)] if played else [])]
    return "\n".join(
        [fill(title, _WIDTH), _heading(answer), _lead_table(answer, leads).rstrip()]
        + [fill(line, _WIDTH) for line in closing]
    )


def skipped_text(result: BoardLead) -> str:
    return f"{wording.heading(result.board).lower()} is skipped: {result.reason}"


def summary_text(summary: LeadSummary, last: LeadRanking) -> str:
    """Of a file, of which `last` is any one ranking."""
    skipped = f", and {summary.skipped:,} skipped" if summary.skipped else ""
    lines = [
        f"{counted(summary.boards, 'board')} ranked{skipped}, seed {last.seed}. {_DOUBLE_DUMMY}"
    ]
    if summary.played:
        unit, factor, places = _UNITS[last.scoring]
        lines += [
            f"Of {counted(summary.played, 'lead')} made at the table, {summary.first:,} ranked "
            f"first, {summary.close:,} could not be ruled out, and {summary.out:,} clearly lost.",
            f"On average they cost {factor * summary.cost:.{places}f} {unit}. That errs on the "
            "high side, since the first lead is picked on the deals that it is scored on.",
        ]
    lines.append("Add --board N for a board's whole report, with the hands that were dealt.")
    return "\n".join(fill(line, _WIDTH) for line in lines)


def as_json(answer: Answer, board: Board | None = None) -> str:
    keys = {
        **({"board": board.number, "room": tag_text(board, "Room")} if board else {}),
        **_fields(answer),
        "seat": answer.seat.letter,
        "dealer": answer.dealer.letter,
        "vulnerability": answer.vulnerability.value,
        "double_dummy": True,
        "meanings": [{"seat": s.letter, "call": c, "meaning": m} for s, c, m in answer.meanings],
    }
    del keys["differences"]
    if isinstance(answer, LeadRanking):
        keys["declarer"] = answer.declarer.letter
    return json.dumps(keys, default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, Ranked | PlayedLead):
        return _fields(value)
    return dict(value) if isinstance(value, Mapping) else str(value)


def as_chart(answer: Answer, suffix: str) -> bytes:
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
    chart = Chart(_heading(answer), answer.verdict, rows, axis, _DOUBLE_DUMMY)
    return drawn(chart, suffix)


def _fields(result: Answer | Ranked | PlayedLead) -> dict[str, object]:
    return {each.name: getattr(result, each.name) for each in fields(result)}


def _entries(answer: Answer) -> Sequence[Ranked]:
    assert isinstance(answer, LeadRanking | Comparison)
    return answer.leads if isinstance(answer, LeadRanking) else answer.choices


def _heading(answer: Answer) -> str:
    task = f"holds {answer.hand}"
    if isinstance(answer, LeadRanking):
        task = f"leads from {answer.hand} against {answer.contract} by {answer.declarer.label}"
    return f"{answer.seat.label} {task}. {WHO_IS_VULNERABLE[answer.vulnerability]} vulnerable."


def _reading_text(reading: Mapping[str, str]) -> str:
    unknown = [side for side, way in reading.items() if way == "unknown"]
    if "exact" in reading.values():
        return "The calls are read exactly by the book, with no room for judgement or style."
    if not unknown:
        return (
            "The calls are read by the system named, with room for judgement. "
            f"To sharpen that, {_SHARPENING}."
        )
    if len(unknown) == 1:
        [side] = unknown
        return (
            f"One side's calls are read by the system named, and {'-'.join(side)}'s with room for "
            f"any system. To sharpen that, add --{side.lower()}-system, {_SHARPENING}."
        )
    return (
        "No system is named, so the calls are read with room for any system and for judgement. "
        f"To sharpen that, name one with --system, {_SHARPENING}."
    )


def _meanings_table(answer: Answer) -> str:
    rows, unexplained = [], []
    for seat, call, meaning in answer.meanings:
        first, *others = meaning.split("; or ")
        if first.startswith(TAKEN_TO_HAVE):
            unexplained.append(f"{seat.label}'s {call}")
        elif first:
            rows += [[seat.label, call, first], *(["", "", f"or {other}"] for other in others)]
    shares = ", and the share of them" * any(row[-1].endswith(" %)") for row in rows)
    title = f"The book's meanings, where they fit the hands dealt{shares}:"
    table = f"{title}\n{indented_table(rows, '<<<')}" if rows else ""
    if unexplained:
        table += (
            fill(f"The book's meaning is not relied on for {listed(unexplained, 'or')}.", _WIDTH)
            + "\n"
        )
    return table and f"\n{table}"


def _hands_table(answer: Answer) -> str:
    rows = [["", "HCP", *(suit.letter for suit in Suit)]]
    for letter, hand in answer.hands.items():
        cells = (f"{range_text(shares)} ({mean_of(shares):.1f})" for shares in hand.values())
        rows.append([Seat.parse(letter).label, *cells])
    whose = "The hands" if answer.seat.letter in answer.hands else "The other hands"
    title = f"{whose}, as the middle 90 % of {LAYOUTS:,} deals and the average:"
    return f"{title}\n" + indented_table(rows, "<>>>>>")


def _played_text(answer: LeadRanking, played: PlayedLead) -> str:
    start = f"At the table the lead was {played.card}"
    if played.place == 1:
        return f"{start}, which ranks first."
    unit, factor, places = _UNITS[answer.scoring]
    low, high = (_signed(factor * end, places).lstrip("+") for end in played.interval)
    return (
        f"{start}: place {played.place} of {len(answer.leads)}, at a cost of "
        f"{factor * played.cost:.{places}f} {unit} ({low} to {high}). "
        + ("It clearly loses." if played.out else "It is not ruled out.")
    )


def _options_text(answer: Comparison) -> str:
    rows = []
    for choice in answer.choices:
        first, *others = choice.meaning.split("; or ")
        meaning = f", which partner takes as: {first}" if first else ""
        rows.append([choice.name, _KINDS[choice.kind] + meaning])
        rows += [["", f"  or {other}"] for other in others]
    has_calls = any(choice.kind == "call" for choice in answer.choices)
    rule = " After a call the book bids on for all four hands, and 'play 3NT' is a final contract."
    return f"The options.{rule * has_calls}\n" + indented_table(rows, "<<")


def _lead_table(answer: LeadRanking, leads: Sequence[Lead]) -> str:
    def own(lead: Lead) -> list[str]:
        return [lead.name, _percent(lead.defeats), f"{lead.tricks:.2f}"]

    rows = [["Lead", "Beats it", "Tricks", *_paired_headings(answer)]]
    rows += [[*own(lead), *_paired(lead, answer)] for lead in leads]
    return indented_table(rows, "<>>>>>><")


def _choice_table(answer: Comparison) -> str:
    def own(choice: Choice) -> list[str]:
        makes = "" if set(choice.contracts) == {"passed out"} else _percent(choice.makes)
        return [choice.name, makes, _signed(choice.score, 0)]

    def contracts(choice: Choice) -> str:
        shares = list(choice.contracts.items())
        if choice.kind == "call" and len(shares) > _CONTRACTS_SHOWN:
            rest = sum(share for _, share in shares[_CONTRACTS_SHOWN - 1 :])
            shares[_CONTRACTS_SHOWN - 1 :] = [("others", rest)]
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
