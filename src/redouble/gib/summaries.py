"""What `gib -s` and `gib -t` say about a card."""

from collections.abc import Iterator

from redouble.bridge.cards import Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.positions import Position
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import counted
from redouble.reports.plan import percent
from redouble.reports.play import decision_lines
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.decisions import CardDecision
from redouble.robot.play.results import PlayedCard
from redouble.robot.play.settings import Scoring
from redouble.robot.single_dummy.results import DeclarerPlan
from redouble.solver.per_thread import own_solver


def summary(view: PlayerView, decision: CardDecision, scoring: Scoring) -> list[str]:
    lines = list(decision_lines(PlayedCard.by_robot(view.turn, decision), scoring.value))
    if decision.plan:
        lines += plan_lines(decision.plan, view.declarer.after())
    return lines or ["There is nothing to choose."]


def plan_lines(plan: DeclarerPlan, defender: Seat) -> Iterator[str]:
    low, high = plan.interval
    fresh = counted(plan.fresh_samples, "fresh layout")
    basis = f"on {fresh}; 95 % interval {percent(low)} to {percent(high)}"
    yield f"The line starts with {plan.card}, for {counted(plan.tricks, 'trick')}."
    yield f"Chance: {percent(plan.chance)}, {'exactly' if low == high else basis}."
    if not plan.is_exhaustive:
        yield "The search was cut short, so a better line may exist."
    yield f"{len(plan.targets)} current target(s), by {defender.label}'s hand as dealt:"
    for target in plan.targets:
        yield f"  {target.notation} -> {plan.tricks}"
        yield f"    {target.words}"
    if plan.coverage < 1:
        yield f"These make up {percent(plan.coverage)} of the chance."


def sampled_layouts(beliefs: Beliefs, count: int, solved: int) -> list[str]:
    """Those of its draw that Monte Carlo play `solved`, with the side's tricks by card."""
    view, layouts = beliefs.view, beliefs.draw(count)
    weights, lines = layouts.weights[:solved].tolist(), []
    for hands, weight in zip(layouts.hands.tolist(), weights, strict=False):
        deal = unchecked_deal(tuple(hands))
        position = Position(deal, view.contract.strain, view.declarer.after(), view.played)
        won, values = position.tricks_won(view.seat), own_solver().card_values(position)
        tricks = " ".join(f"{card}={won + more}" for card, more in values.items())
        lines.append(f"{100 * weight / sum(weights):5.1f} %  {deal}  {tricks}")
    return lines
