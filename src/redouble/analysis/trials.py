"""The solving that a race of leads or of contracts hands to an executor."""

from collections.abc import Sequence
from typing import NamedTuple

from redouble.bridge.cards import Card, Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.positions import Position
from redouble.bridge.scoring import Strain
from redouble.parallel.executor import own_solver
from redouble.solver.solver import values_of_leads


class LeadTrial(NamedTuple):
    deals: Sequence[Sequence[int]]
    strain: Strain
    leader: Seat
    cards: Sequence[Card]


def defenders_tricks(trial: LeadTrial) -> list[list[int]]:
    """By deal and card."""
    deals = (unchecked_deal(tuple(hands)) for hands in trial.deals)
    openings = (Position(deal, trial.strain, trial.leader) for deal in deals)
    return [values_of_leads(own_solver(), opening, trial.cards) for opening in openings]


class ContractTrial(NamedTuple):
    """`plays` is by deal and option: the strain and declarer, or None if it is passed out."""

    deals: Sequence[Sequence[int]]
    plays: Sequence[Sequence[tuple[Strain, Seat] | None]]


def declarers_tricks(trial: ContractTrial) -> list[list[int]]:
    """By deal and option. Options that differ only in level or doubling share one search."""
    rows = []
    for hands, plays in zip(trial.deals, trial.plays, strict=True):
        deal = unchecked_deal(tuple(hands))
        # The cache lasts while the strain stays the same.
        wanted = sorted({play for play in plays if play}, key=lambda play: play[0].trump)
        tricks = {
            (strain, declarer): own_solver().tricks(deal, declarer=declarer, strain=strain)
            for strain, declarer in wanted
        }
        rows.append([tricks[play] if play else 0 for play in plays])
    return rows
