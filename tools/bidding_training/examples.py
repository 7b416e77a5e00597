"""What the networks learn from: the tricks that were there, and the IMPs that each call won."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import compress, pairwise
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.auctions import PASS, Call
from redouble.bridge.cards import Seat
from redouble.bridge.scoring import STRAINS, Strain, imps
from redouble.conditions.expressions import Expression, Network
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.rule_files.rules import bundled_expression
from redouble.robot.bidding.system import System
from tools.bidding_training.tables import Table, tables

TRICK_NETWORKS = ("our_suit", "their_suit", "our_notrump", "their_notrump")
WORTH_NETWORKS = ("bids", "doubles")
_TURNS_A_DEAL, _LIKELY_STRAIN, _SHARE_OF_UNLIKELY = 4, 650, 0.2
# A call that seems this many hundredths of an IMP worse than the best is seldom tried.
_FAR_BEHIND, _SHARE_OF_FAR, _MOST_CALLS = 300, 0.3, 5
# How far a target moves from the present estimate, so that what earlier runs learnt is kept.
_STEP = 1 / 3

# By network, a row for each example: the deal's number, the choice's number, how many calls it
# had, the target, and then the inputs. A choice's pass has no row, and its target is 0.
Examples = dict[str, NDArray[np.int32]]
DEAL, CHOICE, SIZE, TARGET, INPUTS = range(5)


class Turn:
    """Evaluates expressions for the hand whose turn it is."""

    def __init__(self, state: AuctionState, hand: int) -> None:
        self.seat, self.system = state.seat, state.systems.by_side[state.seat.side]
        self.values = partial(state.rules.situation.values_for, hand)

    def of(self, expressions: Iterable[Expression]) -> list[int]:
        return self.values([_node(self.system, each) for each in expressions])

    def named(self, texts: Iterable[str]) -> list[int]:
        return self.of(_parsed(self.system, text) for text in texts)

    def inputs(self, network: Expression) -> list[int]:
        return self.values(_input_nodes(self.system, network))


_node = cache(System.node)


@cache
def _input_nodes(system: System, network: Expression) -> list[int]:
    assert isinstance(network, Network)
    return [system.node(each) for each in network.operands]


@cache
def _parsed(system: System, text: str) -> Expression:
    return system.glossary.parse(bundled_expression(text), {})


def tricks_in(path: Path, seed: int) -> Examples:
    chance, rows = Random(seed), defaultdict(list)
    for table in tables(path, chance):
        states = (each.state for each in table.turns()[:-1])
        turns = [each for each in states if each.seat.side in table.pupils]
        # Slams are rare and turn on fine margins, so every turn near one is taken.
        share = _TURNS_A_DEAL / max(len(turns), 1)
        for state in (each for each in turns if _is_near_slam(each) or chance.random() < share):
            turn = Turn(state, table.hands[state.seat])
            for name, strain, side, text in _estimates(turn, chance):
                tricks = table.tricks[4 * strain.trump + _declarer(state, strain, side)]
                inputs = turn.inputs(_parsed(turn.system, text))
                rows[name].append([table.number, len(rows[name]), 2, 100 * tricks, *inputs])
    return {name: np.array(each, np.int32) for name, each in rows.items()}


def _is_near_slam(state: AuctionState) -> bool:
    facts = state.facts
    return facts.is_ours and (facts.level >= 5 or (facts.level >= 3 and facts.is_forced))


def _estimates(turn: Turn, chance: Random) -> Iterator[tuple[str, Strain, Seat, str]]:
    seat = turn.seat
    yield "our_notrump", Strain.NOTRUMP, seat, "in_notrump"
    yield "their_notrump", Strain.NOTRUMP, seat.after(), "against_notrump"
    for strain in STRAINS[:4]:
        suits = ", ".join(sorted("SHDC", key=strain.value.__ne__))
        for side, first, length in (("our", seat, "fit"), ("their", seat.after(), "their_length")):
            (cards,) = turn.named([f"{length}({strain.value})"])
            if cards >= _LIKELY_STRAIN or chance.random() < _SHARE_OF_UNLIKELY:
                yield f"{side}_suit", strain, first, f"{side}_tricks({suits})"


def _declarer(state: AuctionState, strain: Strain, next_to_bid: Seat) -> Seat:
    named = (
        step.seat
        for step in state.steps
        if step.seat.side == next_to_bid.side and step.call.is_bid and step.call[1] == strain.value
    )
    return next(named, next_to_bid)


def worths_in(path: Path, seed: int) -> Examples:
    """Each call of a judged choice is tried, and the book finishes the auction. Its IMPs are
    against a field of all the results that were reached on the deal."""
    chance, rows, choice = Random(seed), defaultdict(list), 0
    for table in tables(path, chance):
        trials = list(_trials(table, chance))
        field = np.array([score for _, scores in trials for score in scores.values()])
        for turn, scores in trials:
            choice += 1
            sign = -1 if turn.seat.side else 1
            won = {each: round(sign * 100 * imps(scores[each] - field).mean()) for each in scores}
            by_passing = next((won[bound] for bound in won if bound.call is PASS), 0)
            for bound, gain in won.items():
                if bound.worth and bound.call is not PASS:
                    (estimate,) = turn.of([bound.worth])
                    target = estimate + round(_STEP * (gain - by_passing - estimate))
                    row = [table.number, choice, len(won), target]
                    name = WORTH_NETWORKS[not bound.call.is_bid]
                    rows[name].append(row + turn.inputs(bound.worth))
    return {name: np.array(each, np.int32) for name, each in rows.items()}


def _trials(table: Table, chance: Random) -> Iterator[tuple[Turn, dict[BoundRule, int]]]:
    """Each judged choice of the book's auction, with North-South's score after each rule."""
    turns = table.turns()
    own = table.score(turns[-1])
    for views, following in pairwise(turns):
        if (state := views.state).seat.side in table.pupils:
            turn = Turn(state, table.hands[state.seat])
            tried = _worth_trying(turn, state.rules.ranked, chance)
            if len(calls := dict.fromkeys(tried.values())) > 1:
                made = following.state.steps[-1].call
                scores = {call: own if call is made else table.score(views, call) for call in calls}
                yield turn, {bound: scores[call] for bound, call in tried.items()}


def _worth_trying(turn: Turn, ranked: Sequence[BoundRule], chance: Random) -> dict[BoundRule, Call]:
    """Judged rules that the hand meets, each with the call that is made if it is worth most."""
    met: dict[Call, BoundRule] = {}
    made: dict[BoundRule, Call] = {}
    firm = None
    for bound in compress(ranked, turn.values([each.node for each in ranked])):
        if not bound.worth and not met:
            return {}
        if not bound.worth:
            firm = firm or bound.call
        elif met.setdefault(bound.call, bound) is bound:
            made[bound] = (firm or PASS) if bound.call is PASS else bound.call
    if len(made) < 2:
        return {}
    worths = dict(zip(made, turn.of(bound.worth for bound in made if bound.worth), strict=True))
    best_first = sorted(worths, key=worths.__getitem__, reverse=True)
    kept = [
        bound
        for bound in best_first
        if worths[bound] >= worths[best_first[0]] - _FAR_BEHIND or chance.random() < _SHARE_OF_FAR
    ]
    return {bound: made[bound] for bound in kept[:_MOST_CALLS]}
