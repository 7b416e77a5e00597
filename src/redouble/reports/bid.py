"""Calls, auctions, explanations and the faults of systems, as text and as JSON."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from redouble.bridge.auctions import PASS, Auction
from redouble.bridge.boards import WHO_IS_VULNERABLE, Board
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.scoring import Scoring
from redouble.bridge.wording import counted
from redouble.reports.columns import aligned
from redouble.robot.bidding.book import NO_RULE
from redouble.robot.bidding.inference.explanation import Explanation
from redouble.robot.bidding.simulation.borel import Verdict

if TYPE_CHECKING:
    from redouble.robot.bidding.check.checker import Finding

_MOST_POINTS = 37
_UNITS = {Scoring.IMPS: "IMPs", Scoring.MATCHPOINTS: "Matchpoint %", Scoring.TOTAL: "Points"}


def verdict_text(verdict: Verdict, scoring: Scoring) -> str:
    lines = [f"{verdict.choice.call}  {verdict.choice.meaning}"]
    if verdict.candidates:
        rows = [("Call", _UNITS[scoring], "95 % margin", "Meaning")]
        for each in verdict.candidates:
            is_book = each.call == verdict.book.call
            score = ("book", "") if is_book else (f"{each.gain:+.2f}", f"{each.margin:.2f}")
            rows.append((each.call, *score, each.meaning))
        deals = counted(verdict.samples, "deal")
        lines += ["", f"Gains over the book's call, on up to {deals}:", *aligned(rows, "<>><")]
    return "\n".join(lines)


def verdict_json(verdict: Verdict) -> str:
    # One deal gives no margin, and JSON has no infinity.
    candidates = [
        {**asdict(each), "margin": each.margin if math.isfinite(each.margin) else None}
        for each in verdict.candidates
    ]
    choice = verdict.choice
    keys = {"call": choice.call, "meaning": choice.meaning, "book": verdict.book.call}
    return json.dumps({**keys, "samples": verdict.samples, "candidates": candidates})


def board_text(board: Board) -> str:
    who = WHO_IS_VULNERABLE[board.vulnerability]
    meanings = _meanings(board, "")
    rows = [
        (board.dealer.after(place).letter, call, "(unknown hand)" if meaning is None else meaning)
        for place, (call, meaning) in enumerate(zip(board.auction, meanings, strict=True))
    ]
    ending = "Passed out"
    if board.contract and board.declarer is not None:
        ending = f"{board.contract} by {board.declarer.label}"
    if not Auction(board.dealer, board.auction).has_ended:
        ending = "No contract: the auction cannot go on without partner's hand"
    elif board.deal.is_partial:
        ending += ", if the unknown hands call as shown"
    heading = f"Board {board.number}: {board.dealer.label} deals, {who} vulnerable"
    calls = [f"  {line}" for line in aligned(rows, "<<<")]
    return "\n".join([heading, str(board.deal), *calls, ending, *_later_calls(board)])


def board_json(board: Board) -> str:
    known = [seat.letter for seat in board.deal.known_seats]
    more = {"known": known, "later": _later_calls(board)} if board.deal.is_partial else {}
    return json.dumps(
        {
            "board": board.number,
            "deal": str(board.deal),
            "dealer": board.dealer.letter,
            "vulnerability": board.vulnerability.value,
            "auction": board.auction,
            "meanings": _meanings(board, NO_RULE),
            "contract": board.contract and str(board.contract),
            "declarer": None if board.declarer is None else board.declarer.letter,
            **more,
        }
    )


def _meanings(board: Board, without_rule: str) -> list[str | None]:
    """None for the call of an unknown hand."""
    notes, hands = board.notes, board.deal.hands
    return [
        notes.get(place, without_rule) if hands[board.dealer.after(place)] else None
        for place in range(len(board.auction))
    ]


def _later_calls(board: Board) -> list[str]:
    return [text for remark in board.annotations.calls.values() for text in remark.comments]


def explanation_text(calls: Sequence[Explanation]) -> str:
    rows: list[tuple[str, ...]] = [("Seat", "Call", "HCP", "S", "H", "D", "C", "Meaning")]
    for each in calls:
        suits = (each.spades, each.hearts, each.diamonds, each.clubs)
        ranges = [_range(*each.hcp, _MOST_POINTS), *(_range(*ends, HAND_SIZE) for ends in suits)]
        call = f"{each.call}?" if each.caution else each.call
        rows.append((each.seat.label, call, *ranges, _flagged_meaning(each)))
    cautions = [
        f"? The book never makes {each.seat.label}'s {'pass' if each.call == PASS else each.call} "
        f"there: {each.caution}."
        for each in calls
        if each.caution
    ]
    table = aligned(rows, "<<<<<<<<")
    return "\n".join([*table, "", *cautions] if cautions else table)


def _flagged_meaning(call: Explanation) -> str:
    flags = ["game forcing" if call.game_forcing else "forcing"] if call.forcing else []
    if call.artificial:
        flags.append("artificial")
    return f"{call.meaning} [{', '.join(flags)}]" if flags else call.meaning


def explanation_json(calls: Sequence[Explanation]) -> str:
    return "\n".join(json.dumps({**asdict(call), "seat": call.seat.letter}) for call in calls)


def findings_text(name: str, findings: Sequence["Finding"]) -> str:
    errors = sum(finding.is_error for finding in findings)
    counts = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    return "\n".join([*(finding.report for finding in findings), f"{name}: {counts}"])


def _range(low: int, high: int, most: int) -> str:
    if low == high:
        return str(low)
    return f"{low}-{high}" if high < most else f"{low}+"
