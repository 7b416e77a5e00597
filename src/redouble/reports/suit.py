"""A solved suit combination, as text and as JSON."""

import json
from string import ascii_uppercase
from textwrap import fill

from redouble.analysis.suit.answers import SuitAnalysis, SuitLine
from redouble.analysis.suit.combination import HANDS, Combination
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.wording import counted, listed, percent, plural
from redouble.reports.columns import indented_table

_WIDTH = 88
_MOST_SPLITS = 32
_UNSAID = (
    "The defenders duck and false-card perfectly. If second hand plays high, cover as cheaply as "
    "you can. Take any marked finesse, and finish from the top."
)


def as_json(answer: SuitAnalysis) -> str:
    lines = [line._asdict() for line in answer.lines]
    splits = [split._asdict() for split in answer.splits]
    return json.dumps(answer._asdict() | {"lines": lines, "splits": splits})


def as_text(combination: Combination, answer: SuitAnalysis, is_full: bool) -> str:
    """`is_full` adds the rarer cases of each line, and the rarer splits."""
    heading = f"North {answer.north} opposite South {answer.south}".replace(" -", " void")
    heading += "" if answer.missing == "-" else f", missing {answer.missing}"
    parts = [fill(" ".join([f"{heading}.", *_limits(combination)]), _WIDTH) + "\n"]
    if not answer.chances:
        return f"{parts[0]}\nNo line takes a trick against the best defence.\n"
    parts.append(_chances(answer))
    parts += [_line(*each, is_full) for each in zip(_names(answer), answer.lines, strict=True)]
    splits_matter = len({split.tricks for split in answer.splits}) > 1
    notes = [_UNSAID] if splits_matter else []
    if not answer.unbeaten:
        notes.append(
            "At matchpoints, each line tried loses to some other. The one named loses least."
        )
    if not is_full and any(line.steps != line.all_steps for line in answer.lines):
        notes.append("--full adds the rarer cases, which the figures count.")
    if notes:
        parts.append(fill(" ".join(notes), _WIDTH, break_on_hyphens=False) + "\n")
    if splits_matter:
        parts.append(_splits(answer, is_full))
    return "\n".join(parts)


def _limits(combination: Combination) -> list[str]:
    limits = []
    for seat, entries in zip(HANDS, combination.entries, strict=True):
        if entries is not None:
            kind = "entry" if entries < 2 else "entries"
            limits.append(f"{seat.label} has {entries or 'no'} side {kind}.")
    if combination.leader is not None:
        limits.append(f"{combination.leader.label} is on lead.")
    elif limits:
        limits.append("Either hand may start.")
    if combination.vacant != (HAND_SIZE, HAND_SIZE):
        west, east = combination.vacant
        limits.append(f"West has {counted(west, 'vacant place')}, and East {east}.")
    return limits


def _percent(chance: float) -> str:
    return percent(chance, 0 if chance in (0, 1) else 2)


def _names(answer: SuitAnalysis) -> str:
    return ascii_uppercase[: len(answer.lines)]


def _chances(answer: SuitAnalysis) -> str:
    rows = [["At least", *(f"Line {name}" for name in _names(answer))]]
    for goal in answer.chances:
        chances = [line.chances[goal] for line in answer.lines]
        rows.append([counted(goal, "trick"), *map(_percent, chances)])
        if min(chances) == 1:
            break
    rows.append(["Average", *(f"{line.expected:.3f}" for line in answer.lines)])
    return indented_table(rows, "<" + ">" * len(answer.lines))


def _line(name: str, line: SuitLine, is_full: bool) -> str:
    purposes = []
    if line.goals:
        purposes.append(f"for {listed(line.goals, 'or')} {plural(max(line.goals), 'trick')}")
    purposes += ["on average"] if line.most_tricks else []
    purposes += ["at matchpoints"] if line.matchpoints else []
    steps = " ".join(line.all_steps if is_full else line.steps)
    words = fill(steps, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    return f"Line {name} is best {listed(purposes)}:\n{words}\n"


def _splits(answer: SuitAnalysis, is_full: bool) -> str:
    likeliest = sorted(answer.splits, key=lambda split: -split.chance)
    hidden = [] if is_full else likeliest[_MOST_SPLITS:]
    rows = [["West", "East", "Cases", "Chance", *_names(answer)]]
    for split in answer.splits:
        if split not in hidden:
            figures = [str(split.cases), _percent(split.chance), *map(str, split.tricks)]
            rows.append([split.west, split.east, *figures])
    notes = [f"{listed(cards)} count as equals." for cards in answer.equals]
    named = {rank for split in answer.splits for rank in split.west}
    if len(small := "".join(rank for rank in answer.missing if rank not in named)) > 1:
        notes.append(f"An x is any of {small}.")
    if hidden:
        share = _percent(sum(split.chance for split in hidden))
        notes.append(f"--full adds {counted(len(hidden), 'rarer split')}, with {share} in all.")
    table = indented_table(rows, "<<>>" + ">" * len(answer.lines))
    return f"Tricks on each split:\n{table}" + (
        fill(" ".join(notes), _WIDTH) + "\n" if notes else ""
    )
