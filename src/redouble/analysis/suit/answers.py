"""The answer for a suit combination: its best chances, and the lines that have them."""

from collections.abc import Callable
from typing import NamedTuple

from redouble.analysis.suit.combination import Combination, holding_with_x
from redouble.analysis.suit.instructions import Instruction, simplest
from redouble.analysis.suit.lines import LineFinder, Tricks
from redouble.analysis.suit.splits import SuitSplit, split_table
from redouble.analysis.suit.wording import sentences, shortened


class SuitLine(NamedTuple):
    """One way to play a suit.

    `goals` are the numbers of tricks for which it is best. `steps` are its sentences, and
    `all_steps` add the rarer cases. `chances` and `expected` are this line's own.
    """

    goals: tuple[int, ...]
    most_tricks: bool
    matchpoints: bool
    steps: tuple[str, ...]
    all_steps: tuple[str, ...]
    chances: dict[int, float]
    expected: float


class SuitAnalysis(NamedTuple):
    """A suit combination, solved.

    `chances` has the best chance of at least each number of tricks, and `expected` is the most
    tricks on average. `unbeaten` says that no line at all beats the matchpoint line head to head.
    `equals` are the named cards that the `splits` do not tell apart.
    """

    north: str
    south: str
    missing: str
    chances: dict[int, float]
    expected: float
    lines: tuple[SuitLine, ...]
    unbeaten: bool
    splits: tuple[SuitSplit, ...]
    equals: tuple[str, ...]


def analyse(combination: Combination, poll: Callable[[], None]) -> SuitAnalysis:
    finder = LineFinder(combination, poll)
    # 1. The best chances.
    for_average = finder.most_tricks()
    ties = {
        goal: finder.better_for(goal, for_average[0]) or for_average[:1]
        for goal in range(max(finder.ceiling), 0, -1)
    }
    best = {goal: deals for goal in ties if (deals := finder.making(ties[goal][0], goal))}

    # 2. As few lines as will have them all, and one for matchpoints.
    chosen: dict[Tricks, list[Instruction]] = {}
    unmet = dict(best)
    while not chosen or unmet:
        goal = max(unmet) if chosen else 0
        met = {
            line: [k for k in unmet if finder.making(line, k) == unmet[k]]
            for line in ties.get(goal, for_average)
        }
        most = max(map(len, met.values()))
        line, chosen[line] = simplest(
            finder, [line for line in met if len(met[line]) == most], goal
        )
        unmet = {k: deals for k, deals in unmet.items() if k not in met[line]}
    for_matchpoints, unbeaten = finder.matchpoint_line(list(chosen))
    if for_matchpoints not in chosen:
        _, chosen[for_matchpoints] = simplest(finder, [for_matchpoints], 0)
    lines = list(chosen)

    # 3. A goal is worth naming unless every line is sure of it, or a higher one is sure too.
    sure = max((goal for goal in best if best[goal] == finder.all_deals), default=0)
    is_safety_play = any(finder.making(line, sure) < finder.all_deals for line in lines)
    goals = [goal for goal in best if goal > sure or (goal == sure and is_safety_play)] or [sure]
    short = {line: tuple(sentences(shortened(chosen[line]))) for line in lines}

    def described(line: Tricks) -> SuitLine:
        own = tuple(goal for goal in goals if finder.making(line, goal) == best.get(goal))
        all_steps = tuple(sentences(chosen[line]))
        # Two lines may differ only in their rarer cases.
        is_distinct = list(short.values()).count(short[line]) == 1
        return SuitLine(
            own,
            finder.total_tricks(line) == finder.total_tricks(lines[0]),
            line == for_matchpoints,
            short[line] if is_distinct else all_steps,
            all_steps,
            {goal: finder.making(line, goal) / finder.all_deals for goal in best},
            finder.total_tricks(line) / finder.all_deals,
        )

    splits, equals = split_table(finder, lines)
    north, south = (holding_with_x(hand, combination.small) for hand in combination.hands)
    return SuitAnalysis(
        north,
        south,
        holding_with_x(combination.missing, 0),
        {goal: deals / finder.all_deals for goal, deals in best.items()},
        finder.total_tricks(lines[0]) / finder.all_deals,
        tuple(map(described, lines)),
        unbeaten,
        tuple(splits),
        tuple(equals),
    )
