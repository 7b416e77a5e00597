"""Says why a line works: where its tricks come from, and which lies of the cards it needs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import Suit
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import NUMBERS, listed, plural
from redouble.robot.play.holdings import Numbers
from redouble.robot.play.results import DeclarerPlan
from redouble.robot.single_dummy.playouts import Trials
from redouble.robot.single_dummy.searches import Verdicts
from redouble.robot.single_dummy.words.courses import LineCourse
from redouble.robot.single_dummy.words.facts import LayoutFact, facts_of
from redouble.robot.single_dummy.words.steps import usual

# Below the first chance, it tells when the line makes. Above the second, when it fails.
_EVEN, _USUAL = 0.6, 0.8
# Above this, too few layouts fail to show a pattern.
_ALL_BUT_SURE = 0.99
_MOST_CASES, _STARTS = 3, 12
# A case holds this share of the layouts to be explained, and unless all are known, so many of
# them to the power of its facts.
_LEAST_SHARE, _FEWEST_LAYOUTS = 0.08, 6
# On fewer layouts, some pair of facts would fit by chance.
_LAYOUTS_FOR_PAIRS = 400
# The share of a case's layouts on which the line makes, or on which it fails.
_SURE_TO_MAKE, _LIKELY_TO_FAIL = 0.9, 0.7
# An account is given if its cases hold this share of the wins, or of the losses.
_MOST_WINS, _MOST_LOSSES = 0.8, 0.6
# A fact that holds less often than this is told as a danger.
_RARE = 0.3
# The main danger accounts for this share of the failures.
_MAIN_DANGER = 0.5
# The least squared correlation times the layouts. Among some hundred facts, chance reaches 9.
_CLEAR_LINK = 12
_SHARE_IF_NOT_PLAIN = 0.75
# What each fact costs an account, as a share of what it explains.
_COST_OF_A_FACT = 0.04


class _Account(NamedTuple):
    """Cases, each a list of facts. They hold a `share` of the layouts to be explained, and on
    `surety` of their own layouts the outcome is the one explained."""

    cases: list[list[LayoutFact]]
    share: float
    surety: float

    @property
    def merit(self) -> float:
        return self.share * self.surety - _COST_OF_A_FACT * sum(map(len, self.cases))

    def __str__(self) -> str:
        cases = (
            " and ".join(sorted((fact.words for fact in case), key=str.islower))
            for case in self.cases
        )
        return ", or when ".join(re.sub(r"^(\w+ has )(.+ and )\1", r"\1\2", case) for case in cases)


def why_it_works(
    view: PlayerView,
    courses: Sequence[LineCourse],
    trials: Trials,
    tricks: Numbers,
    plan: DeclarerPlan,
) -> str:
    """`tricks` are the line's from its start, on the `trials`. At matchpoints, it explains the
    trick that is most in doubt."""
    if not any(each.is_made for each in courses):
        return "It makes on hardly any layout." if plan.chance else "It made on no layout tried."
    if plan.mean_tricks is not None:
        counts = range(int(tricks.max()), -1, -1)
        needed = min(counts, key=lambda count: abs(trials.mean(tricks >= count) - 0.5))
        total = view.declarer_tricks + needed
        aim = f"{NUMBERS[total]} {plural(total, 'trick')}"
        needs = _needs(view, trials, tricks >= needed, f"takes {aim}", f"falls short of {aim}")
    elif plan.proven and plan.interval == (1, 1):
        needs = "No lie of the cards can beat it."
    elif _ALL_BUT_SURE < plan.chance < 1:
        needs = "It fails only on rare layouts."
    else:
        needs = _needs(view, trials, tricks >= view.tricks_needed, "makes", "fails")
    return f"{_sources(courses)} {needs}".strip()


def _sources(courses: Sequence[LineCourse]) -> str:
    made = [
        (tuple(each.sources[suit] for suit in (*Suit, None)), each.weight)
        for each in courses
        if each.is_made
    ]
    counts = usual(made)[0]
    nouns = [*(suit.label[:-1] for suit in Suit), "ruff"]
    parts = [f"{NUMBERS[n]} {plural(n, noun)}" for n, noun in zip(counts, nouns, strict=True) if n]
    return f"It plays for {listed(parts)}." if parts else ""


def _needs(view: PlayerView, trials: Trials, made: Verdicts, aim: str, fails: str) -> str:
    if made.all():
        return f"It {aim} on every layout{'' if trials.is_complete else ' tried'}."
    facts = [fact for fact in facts_of(view, trials.wests) if 0 < fact.holds.sum() < trials.size]
    if not (facts and made.any()):
        return ""
    chance = trials.mean(made)
    making = _account(facts, trials, made, _SURE_TO_MAKE)
    failing = _account(facts, trials, ~made, _LIKELY_TO_FAIL)
    is_better = chance < _EVEN or (chance < _USUAL and making.merit >= failing.merit)
    if making.share >= _MOST_WINS and is_better:
        rest = "" if making.share > _SURE_TO_MAKE else " It has some smaller chances too."
        return f"It {'' if making.surety == 1 else 'nearly always '}{aim} when {making}.{rest}"
    if failing.share >= _MOST_LOSSES and chance >= _EVEN:
        return f"It {fails} {'only' if failing.share == 1 else 'mainly'} when {failing}."
    return _strongest_fact(facts, trials, made, aim)


def _strongest_fact(facts: Sequence[LayoutFact], trials: Trials, made: Verdicts, aim: str) -> str:
    """The one that goes most closely with the outcome, if that is closer than chance allows."""
    chance, found = trials.mean(made), []
    for fact in facts:
        often, both = trials.mean(fact.holds), trials.mean(fact.holds & made)
        link = both - often * chance
        closeness = link * link / (often * (1 - often) * chance * (1 - chance))
        is_clear = trials.is_complete or closeness * trials.size > _CLEAR_LINK
        # A common fact is told if it helps, and a rare one either way.
        is_danger = often < _RARE and both < _SURE_TO_MAKE * often
        if is_clear and often < 1 - _RARE and (link > 0 or is_danger):
            shares = round(100 * both / often), round(100 * (chance - both) / (1 - often))
            is_main = often - both >= _MAIN_DANGER * (1 - chance)
            merit = closeness * (1 if fact.is_plain else _SHARE_IF_NOT_PLAIN)
            found.append((merit, fact.words, shares, "The main" if is_main else "One"))
    if not found:
        return "No one lie of the cards decides it."
    _, words, (if_so, if_not), which = max(found, key=lambda each: each[0])
    if if_so < if_not:
        return f"{which} danger is that {words}: it then {aim} {if_so} % of the time."
    return f"It {aim} {if_so} % of the time when {words}, and {if_not} % otherwise."


def _account(
    facts: Sequence[LayoutFact], trials: Trials, outcome: Verdicts, surety: float
) -> _Account:
    """Adds the case that explains most of what is left, while one is sure enough."""
    weights, table = trials.whole_weights, np.array([fact.holds for fact in facts])
    whole, fewest = int(weights[outcome].sum()), 1 if trials.is_complete else _FEWEST_LAYOUTS
    cases, covered = list[list[LayoutFact]](), np.zeros(trials.size, np.bool_)
    is_ample = trials.is_complete or trials.size >= _LAYOUTS_FOR_PAIRS
    penalty = round(surety / (1 - surety))

    def scores(holds: Verdicts, count: int) -> tuple[Numbers, Verdicts]:
        gains, errors = (holds @ (weights * (each & ~covered)) for each in (outcome, ~outcome))
        is_fit = (gains >= penalty * errors) & (gains >= _LEAST_SHARE * whole)
        is_seen = (holds & outcome & ~covered).sum(axis=1) >= fewest**count
        return gains - errors * penalty // 2, is_fit & is_seen

    while len(cases) < _MOST_CASES:
        singles, are_fit = scores(table, 1)
        options = [(int(singles[n]), [n]) for n in np.flatnonzero(are_fit)]
        left = weights * ~covered
        lift = table @ (left * outcome) * int(left.sum()) - table @ left * int(left[outcome].sum())
        for first in np.argsort(-lift, kind="stable")[: _STARTS * is_ample]:
            pairs, are_fit = scores(table & table[first], 2)
            cost = int(_COST_OF_A_FACT * whole)
            options += [(int(pairs[n]) - cost, [first, n]) for n in np.flatnonzero(are_fit)]
        if not options:
            break
        numbers = max(options, key=lambda option: option[0])[1]
        cases.append([facts[int(n)] for n in numbers])
        covered |= table[numbers].all(axis=0)
    explained = int(weights[covered & outcome].sum())
    return _Account(cases, explained / whole, explained / max(int(weights[covered].sum()), 1))
