"""Played boards, as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from redouble.bridge.boards import Board, is_passed_out
from redouble.bridge.cards import HAND_SIZE, SEATS
from redouble.bridge.wording import counted
from redouble.reports.review import wording
from redouble.robot.play.results import PASSED_OUT, CardCandidate, Play, PlayedCard

_UNITS = {"imps": "IMPs", "matchpoints": "Matchpoint %", "total": "Points", "par": "Par %"}
_SOURCES = {"record": "As recorded", "double-dummy": "Double dummy", "human": "Yours"}


def opening_lines(board: Board) -> list[str]:
    lines = [f"{wording.heading(board)}: {board.deal}", wording.terms(board)]
    if board.auction:
        lines[-1] += f". Auction: {' '.join(board.auction)}"
    return lines


def board_keys(board: Board) -> dict[str, object]:
    return {
        "board": board.number,
        "deal": str(board.deal),
        "dealer": board.dealer.letter,
        "vulnerability": board.vulnerability.value,
        "auction": board.auction,
        "contract": board.contract and str(board.contract),
        "declarer": None if board.declarer is None else board.declarer.letter,
    }


def was_passed_out(play: Play) -> bool:
    return play.reason == PASSED_OUT


def play_text(play: Play, before: Board, scoring: str | None) -> str:
    """With a `scoring`, the candidates follow each trick."""
    lines = opening_lines(play.board)
    for start in range(0, len(play.cards), 4):
        trick = play.cards[start : start + 4]
        names = " ".join(str(each.card) for each in trick)
        lines.append(f"{start // 4 + 1:4}  {trick[0].seat.letter}: {names}")
        for each in trick if scoring else ():
            lines += (f"{'':8}{line}" for line in decision_lines(each, str(scoring)))
    return "\n".join([*lines, *_source_lines(play.cards), result_line(play, before)])


def result_line(play: Play, before: Board) -> str:
    board = play.board
    if play.reason:
        return "Passed out." if is_passed_out(board) else f"Not played: {play.reason}."
    # Who played is told by the lines before.
    text = f"{wording.outcome(replace(board, tags={}))}."
    if play.claimer is not None:
        left = counted(HAND_SIZE - len(play.cards) // 4, "trick")
        text = f"{play.claimer.label} claims with {left} left. {text}"
    if before.result is not None:
        text += f" Recorded: {counted(before.result, 'trick')}."
    return text


def decision_lines(played: PlayedCard, scoring: str) -> Iterator[str]:
    heading = f"{played.seat.label}'s {played.card}{', by the plan' if played.planned else ''}"
    if not played.candidates:
        if played.planned:
            yield heading
        return
    yield f"{heading}, on {counted(played.samples, 'layout')}"
    width = max(len("Cards"), *(len(_run(each)) for each in played.candidates))
    yield f"  {'Cards':{width}}  {_UNITS[scoring]:>12}  Tricks  Success"
    for each in played.candidates:
        figures = f"{each.score:z12.2f}  {each.tricks:6.2f}  {100 * each.success:5.1f} %"
        yield f"  {_run(each):{width}}  {figures}"


def _run(candidate: CardCandidate) -> str:
    return candidate.cards[0].suit.letter + "".join(str(card)[1] for card in candidate.cards)


def _source_lines(cards: Sequence[PlayedCard]) -> Iterator[str]:
    for source, label in _SOURCES.items():
        seats = [each.seat for each in cards if each.source == source]
        if seats:
            names = ", ".join(seat.label for seat in SEATS if seat in seats)
            yield f"{label}: {counted(len(seats), 'card')} ({names})"


def play_json(play: Play, with_candidates: bool) -> str:
    board = play.board
    keys = board_keys(board) | {
        "cards": [str(each.card) for each in play.cards],
        "tricks": play.tricks,
        "score": None if play.reason and not is_passed_out(board) else wording.score(board),
        "sources": [each.source for each in play.cards],
        "claimer": None if play.claimer is None else play.claimer.letter,
        "reason": play.reason or None,
    }
    if with_candidates:
        keys["decisions"] = list(map(_decision_keys, play.cards))
    return json.dumps(keys)


def _decision_keys(played: PlayedCard) -> dict[str, object]:
    return {
        "seat": played.seat.letter,
        "card": str(played.card),
        "planned": played.planned,
        "samples": played.samples,
        "candidates": [
            each._asdict() | {"cards": list(map(str, each.cards))} for each in played.candidates
        ],
    }
