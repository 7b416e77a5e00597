"""Declarer's line, as text and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import replace

from redouble.bridge.cards import Seat
from redouble.bridge.game import Game
from redouble.bridge.wording import counted
from redouble.reports.play import board_keys, opening_lines
from redouble.robot.play.results import Line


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
