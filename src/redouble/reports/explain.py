"""`--explain`: the plan and the odds, in words."""

import numpy as np

from redouble.bridge.cards import Seat, card_names
from redouble.bridge.wording import listed
from redouble.conditions.evaluators import HIGH_CARD_POINTS, card_points
from redouble.conditions.expressions import Term, Total
from redouble.generator.plan.cases import Case
from redouble.generator.plan.plans import DealPlan
from redouble.generator.sources import DealSource, PlannedSource
from redouble.languages.dealer.script import Script
from redouble.stats.intervals import proportion_interval

_TRIAL_MATCHES = 100_000
_TRIAL_NS = 3e8
_POINTS = card_points(HIGH_CARD_POINTS)


def explanation(script: Script, source: DealSource) -> str:
    solving = "  Solve only the deals that pass every other test.\n" if script.needs_solver else ""
    if not isinstance(source, PlannedSource):
        count = "the" if source.try_limit is None else f"{source.try_limit:,}"
        return f"Plan\n  Test each of {count} given deals in turn.\n{solving}"
    plan = source.plan
    lines = ["Plan"]
    if len(plan.cases) == 1:
        lines += [f"  {step}" for step in _steps(script, plan.cases[0])]
    else:
        lines.append(
            f"  Split into {len(plan.cases)} cases. A deal counts only in the first it fits."
        )
        for number, case in enumerate(plan.cases, start=1):
            lines.append(
                f"  Case {number}, {_percent(case.superset.size / plan.size)} of the tries:"
            )
            lines += [f"    {step}" for step in _steps(script, case)]
    lines += [
        "  Test the whole condition on every try; a failure discards the whole deal.",
        f"  Tries come from {plan.size:,} deals: exactly counted, 1 in "
        f"{_ratio(plan.space / plan.size)} of all.",
        *solving.splitlines(),
        "Odds"
        + (" of passing the tests that need no solving" if script.condition.needs_solver else "")
        + (", given the predeal" if script.predeal else ""),
        *_odds(plan),
    ]
    return "\n".join(lines) + "\n"


def _steps(script: Script, case: Case) -> list[str]:
    cards, stack = case.superset.cards, case.superset.stack
    steps = [
        f"Give {seat.label} {' '.join(card_names(cards.hands[seat]))}."
        for seat in Seat
        if cards.hands[seat]
    ]
    if stack is None:
        return [*steps, "Shuffle, and deal each seat when a test needs it."]
    shapes = "shapes" if len(stack.seats) == 1 else "pairs of shapes"
    step = f"Stack {listed([Seat(seat).label for seat in stack.seats])}"
    step += f" from {stack.pattern_count:,} {shapes}"
    counted = [_name(script, total) for total in stack.totals]
    if stack.suit_test_count:
        counted.append("the tests on single suits")
    others = listed([seat.label for seat in Seat if seat not in stack.seats])
    return [
        *steps,
        f"{step}, counting by {listed(counted)}." if counted else f"{step}.",
        f"Deal {others} " + ("to shapes that fit." if stack.other_shapes else "at random."),
    ]


def _name(script: Script, total: Total) -> str:
    """By the script's own functions, where the total is a plain sum of them."""
    written = {span: node.terms for node, span in script.spans.items() if isinstance(node, Total)}
    names = []
    for seat in sorted(total.seats):
        own = [term for term in total.terms if term.seat == seat]
        span = next((span for span, terms in written.items() if _same_tables(terms, own)), None)
        function = script.source.quote(span).partition("(")[0] if span else ""
        # An auction's points are written nowhere in the script.
        if not function and all(np.array_equal(term.table, _POINTS) for term in own):
            function = "hcp"
        if not function or len(own) < 4:
            return f"a sum over {listed([Seat(each).label for each in sorted(total.seats)])}"
        names.append(f"{function}({Seat(seat).name.lower()})")
    return " + ".join(names)


def _same_tables(first: tuple[Term, ...], second: list[Term]) -> bool:
    return len(first) == len(second) and all(
        np.array_equal(one.table, other.table) for one, other in zip(first, second, strict=True)
    )


def _odds(plan: DealPlan) -> list[str]:
    matches = tries = 0
    for block in plan.blocks():
        matches, tries = matches + len(plan.draw(0, block)), tries + block.tries
        if matches >= _TRIAL_MATCHES or tries * plan.try_ns >= _TRIAL_NS:
            break
    share = plan.size / plan.space
    low, high = (share * bound for bound in proportion_interval(tries, matches))
    trial = f"  {matches:,} of {tries:,} trial tries matched."
    if not matches:
        return [
            trial,
            f"  Rarer than 1 in {_ratio(1 / high)} (95 % confidence), if possible at all.",
        ]
    chance = share * matches / tries
    return [
        trial,
        f"  About 1 in {_ratio(1 / chance)}, or {_percent(chance)} "
        f"(95 % interval: {_percent(low, 5)} to {_percent(high, 5)}).",
    ]


def _ratio(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e15 else f"{value:.4g}"


def _percent(share: float, precision: int = 4) -> str:
    digits = np.format_float_positional(
        100 * share, precision=precision, fractional=False, trim="-"
    )
    return f"{digits} %"
