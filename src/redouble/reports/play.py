"""Played boards and declarer's line, as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from redouble.bridge.boards import Board, is_passed_out
from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.bridge.game import Game
from redouble.bridge.wording import counted
from redouble.reports.review import wording
from redouble.robot.play.results import PASSED_OUT, CardCandidate, Line, Play, PlayedCard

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


def line_text(line: Line) -> str:
    lines = opening_lines(line.board)
    if not line.played:
        return "\n".join([*lines, f"No plan: {line.reason}."])
    played = tuple(each.card for each in line.played)
    view = Game.from_board(replace(line.board, play=played, result=None)).view()
    lines.append(f"{view.contract} by {view.declarer.label}. {_cards_so_far(line)}")
    start = f"{line.card} from {'hand' if view.turn == view.declarer else 'dummy'}"
    if line.reason:
        fallback = f" Monte Carlo play chooses {start}." if line.card else ""
        return "\n".join([*lines, f"No plan: {line.reason}.{fallback}"])
    lines.append(f"Play {start}, for {counted(line.tricks or 0, 'trick')}.")
    return "\n".join([*lines, *_chance_lines(line), *_layout_lines(line, view.declarer.after())])


def _cards_so_far(line: Line) -> str:
    lead, *later = line.played
    chooser = ", the robot's choice" if lead.source == "robot" else ""
    text = f"{lead.seat.label} leads {lead.card}{chooser}."
    if recorded := [str(each.card) for each in later if each.source != "robot"]:
        text += f" Then {' '.join(recorded)}."
    if supplied := [f"{e.seat.label}'s {e.card}" for e in later if e.source == "robot"]:
        text += f" The robot adds {' and '.join(supplied)}."
    return text


def _chance_lines(line: Line) -> Iterator[str]:
    chance, (low, high) = percent(line.chance or 0), line.interval or (0, 1)
    if line.exact:
        yield f"Chance: {chance}, counted over every possible layout."
    else:
        fresh = counted(line.fresh_samples, "fresh layout")
        yield f"Chance: {chance} on {fresh}; 95 % interval {percent(low)} to {percent(high)}."
    if not line.exhaustive:
        yield "The search was cut short, so a better line may exist."


def _layout_lines(line: Line, defender: Seat) -> Iterator[str]:
    if not line.layouts:
        return
    yield f"It works on these layouts, by {defender.label}'s hand as dealt:"
    for each in line.layouts:
        yield f"  {each.notation}"
        yield f"    {each.words}"
    if line.coverage is not None and line.coverage < 1:
        yield f"These make up {percent(line.coverage)} of the chance."


def percent(share: float) -> str:
    """Only a certainty shows as 100 or 0."""
    shown = min(max(100 * share, 0.1), 99.9) if 0 < share < 1 else 100 * share
    return f"{shown:.1f} %"


def line_json(line: Line) -> str:
    return json.dumps(
        board_keys(line.board)
        | {
            "played": [str(each.card) for each in line.played],
            "sources": [each.source for each in line.played],
            "card": line.card and str(line.card),
            "tricks": line.tricks,
            "chance": line.chance,
            "interval": line.interval,
            "exact": line.exact,
            "samples": line.samples,
            "fresh_samples": line.fresh_samples,
            "layouts": [each._asdict() for each in line.layouts],
            "coverage": line.coverage,
            "exhaustive": line.exhaustive,
            "reason": line.reason or None,
        }
    )
