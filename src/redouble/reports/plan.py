"""Declarer's line, as text and as JSON."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from redouble.bridge.cards import Card, Seat
from redouble.bridge.game import Game
from redouble.bridge.wording import counted, percent
from redouble.reports.play import board_keys, opening_lines
from redouble.robot.play.results import Alternative, Line

_WIDTH = 100
# With more lines than this, only the best is told.
_MOST_TOLD = 3


def line_text(line: Line, with_layouts: bool) -> str:
    lines = opening_lines(line.board)
    if not line.played:
        return "\n".join([*lines, f"No plan: {line.reason}."])
    played = tuple(each.card for each in line.played)
    view = Game.from_board(replace(line.board, play=played, result=None)).view()
    lines.append(f"{view.contract} by {view.declarer.label}. {_cards_so_far(line)}")
    if line.reason:
        start = f"{line.card} from {'hand' if view.turn == view.declarer else 'dummy'}"
        fallback = f" Monte Carlo play chooses {start}." if line.card else ""
        return "\n".join([*lines, f"No plan: {line.reason}.{fallback}"])
    lines += [
        "",
        *_numbered(line.steps),
        "",
        *textwrap.wrap(line.why, _WIDTH),
        *_chance_lines(line),
    ]
    if len(line.alternatives) > 1:
        lines += ["", *_comparison(line.alternatives)]
    if with_layouts and line.layouts:
        lines += ["", *_layout_lines(line, view.declarer.after())]
    return "\n".join(lines)


def _cards_so_far(line: Line) -> str:
    lead, *later = line.played
    chooser = ", the robot's choice" if lead.source == "robot" else ""
    text = f"{lead.seat.label} leads {lead.card}{chooser}."
    if recorded := [str(each.card) for each in later if each.source != "robot"]:
        text += f" Then {' '.join(recorded)}."
    if supplied := [f"{e.seat.label}'s {e.card}" for e in later if e.source == "robot"]:
        text += f" The robot adds {' and '.join(supplied)}."
    return text


def _numbered(steps: Sequence[str]) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        yield textwrap.fill(step, _WIDTH, initial_indent=f"{number:2}. ", subsequent_indent="    ")


def _chance_lines(line: Line) -> Iterator[str]:
    chance, ceiling = line.chance or 0, line.ceiling or 0
    low, high = line.interval or (0, 1)
    if line.mean_tricks is not None:
        yield f"Tricks: {line.mean_tricks:.2f} on average. Double dummy: {line.ceiling_tricks:.2f}."
    # At matchpoints the line does not play for this chance, so a better one is no news.
    is_open = not line.exhaustive and chance < ceiling and line.mean_tricks is None
    yield f"Chance: {'at least ' * is_open}{percent(chance)}. Double dummy: {percent(ceiling)}."
    defence = "any defence" if line.proven else "double-dummy defence"
    if line.exact:
        yield f"That is against {defence}, counted over every possible layout."
    else:
        fresh = counted(line.fresh_samples, "fresh layout")
        interval = f"95 % interval {percent(low)} to {percent(high)}"
        yield f"That is against {defence} on {fresh}; {interval}."


def _comparison(alternatives: Sequence[Alternative]) -> Iterator[str]:
    best, is_matchpoints = alternatives[0], alternatives[0].mean_tricks is not None
    width = max(len("Start"), *(len(_names(each.start)) for each in alternatives))
    figures = (
        "Tricks   Chance  Matchpoints against the best" if is_matchpoints else " Chance  Loses"
    )
    yield f"{'Start':{width}}  {figures}"
    for each in alternatives:
        tricks = f"{each.mean_tricks:6.2f}  " if is_matchpoints else ""
        loss = 100 * (0.5 - each.loss if is_matchpoints else each.loss)
        margin = f" ± {100 * each.margin:.1f}" if each.margin else ""
        verdict = "" if each is best else f"  {loss:4.1f}{margin}{' %' * is_matchpoints}"
        yield f"{_names(each.start):{width}}  {tricks}{percent(each.chance):>7}{verdict}"
    close = [_names(each.start) for each in alternatives[1:] if 0 < each.margin >= each.loss]
    if close:
        yield f"Too close to {_names(best.start)} to call: {'; '.join(close)}."
    for each in alternatives[1:] if len(alternatives) <= _MOST_TOLD else ():
        yield from ("", f"The best line from {_names(each.start)}:", *_numbered(each.steps))


def _names(cards: Sequence[Card]) -> str:
    return " ".join(map(str, cards))


def _layout_lines(line: Line, defender: Seat) -> Iterator[str]:
    kinds = "works on these layouts" if line.proven else "made on every layout tried of these kinds"
    yield f"It {kinds}, by {defender.label}'s hand as dealt:"
    for each in line.layouts:
        yield f"  {each.notation}"
        yield f"    {each.words}"
    if line.coverage is not None and line.coverage < 1:
        yield f"These make up {percent(line.coverage)} of the chance."


def line_json(line: Line) -> str:
    alternatives = [
        each._asdict() | {"start": list(map(str, each.start))} for each in line.alternatives
    ]
    return json.dumps(
        board_keys(line.board)
        | {
            "played": [str(each.card) for each in line.played],
            "sources": [each.source for each in line.played],
            "card": line.card and str(line.card),
            "tricks": line.tricks,
            "steps": line.steps,
            "why": line.why or None,
            "chance": line.chance,
            "ceiling": line.ceiling,
            "interval": line.interval,
            "exact": line.exact,
            "proven": line.proven,
            "exhaustive": line.exhaustive,
            "mean_tricks": line.mean_tricks,
            "ceiling_tricks": line.ceiling_tricks,
            "samples": line.samples,
            "fresh_samples": line.fresh_samples,
            "alternatives": alternatives,
            "layouts": [each._asdict() for each in line.layouts],
            "coverage": line.coverage,
            "reason": line.reason or None,
        }
    )
