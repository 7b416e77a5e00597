"""Ranks the book's decisions by what they lose against the other legal calls.

One deal says little, since some call always wins by luck. So the trials are grouped by the rule
that was used, the kind of call that was tried, and the tricks by which that call seems right. A
group counts only for the gain that is beyond doubt.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from redouble.bridge.auctions import BIDS, PASS, Call
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import imps
from redouble.robot.bidding.book import NO_RULE, AuctionState
from redouble.robot.bidding.facts import GAME_BIDS
from redouble.stats.intervals import standard_error
from tools.bidding_training.examples import Turn
from tools.bidding_training.tables import DEALS_A_FILE, tables

# Margins are in hundredths of a trick. A call that seems worse than the least is not tried.
_MARGINS = range(-130, 200, 20)
_TRIALS_A_DEAL, _FEWEST_TRIALS, _DOUBT, _GROUPS_SHOWN, _EXAMPLES_SHOWN = 6, 8, 1.5, 40, 4
_STRAINS = ("S", "H", "D", "C", "NT")
_TRICKS = ("playing(S)", "playing(H)", "playing(D)", "playing(C)", "in_notrump")


class Group(NamedTuple):
    """Decisions by one rule, and the kind of call that was tried in their place."""

    rule: str
    other: str


class Trial(NamedTuple):
    """One other call: the `margin` by which it seemed right, and the IMPs that it won."""

    margin: int
    gain: int
    example: str


Trials = dict[Group, list[Trial]]


def trials_in(cards: tuple[str, ...], path: Path) -> Trials:
    chance, found = Random(path.stem), defaultdict(list)
    for table in tables(path, chance, cards):
        *turns, end = table.turns()
        own = table.score(end)
        others = [
            (views, *other)
            for views in turns
            if (state := views.state).seat.side in table.pupils
            for other in _other_calls(state, table.hands[state.seat])
        ]
        for views, call, kind, margin in chance.sample(others, min(_TRIALS_A_DEAL, len(others))):
            state = views.state
            hand = Hand(table.hands[state.seat])
            made, bound = state.choose(hand.bits)
            rule = f"{bound.rule.place} {bound.rule.meaning}" if bound else NO_RULE
            gain = imps(table.score(views, call) - own) * (-1 if state.seat.side else 1)
            example = f"{hand} after {' '.join(state.calls)}: {call}, not {made}"
            found[Group(rule, kind)].append(Trial(margin, gain, example))
    return dict(found)


def _other_calls(state: AuctionState, hand: int) -> Iterator[tuple[Call, str, int]]:
    made = state.choose(hand).call
    if state.facts.bid:
        for call, kind, margin in _likely_calls(state, Turn(state, hand)):
            if call is not made and margin >= _MARGINS.start:
                yield call, kind, margin


def _likely_calls(state: AuctionState, turn: Turn) -> Iterator[tuple[Call, str, int]]:
    """The pass, the double, and in the two best strains the cheapest bid, the game and slams."""
    facts = state.facts
    *estimates, ours, theirs = turn.named([*_TRICKS, "our_spare", "their_spare"])
    if not facts.is_forced and facts.is_ours:
        yield PASS, "a pass", -ours - 100
    if facts.doubling and not facts.is_ours:
        yield facts.doubling, "a double", -theirs - 200
    for tricks, strain in sorted(zip(estimates, _STRAINS, strict=True), reverse=True)[:2]:
        legal = [bid for bid in BIDS if bid[1:] == strain and facts.allows(bid)]
        what = "notrump" if strain == "NT" else "a major" if strain in "SH" else "a minor"
        games = [bid for bid in legal if bid in GAME_BIDS]
        for bid in legal:
            if bid in (legal[0], games[0]) or bid.level >= 6:
                yield bid, f"{what} at level {bid.level}", tricks - 100 * (bid.level + 6)


def _sure_gain(trials: list[Trial]) -> float:
    if (count := len(trials)) < _FEWEST_TRIALS:
        return 0
    total, squares = (sum(each.gain**power for each in trials) for power in (1, 2))
    return float(total - _DOUBT * count * standard_error(count, total, squares))


def report(parts: list[Trials]) -> None:
    groups = defaultdict(list)
    for part in parts:
        for group, trials in part.items():
            groups[group] += trials
    best = {group: max(_above_margins(trials), key=_sure_gain) for group, trials in groups.items()}
    gaining = [group for group, trials in best.items() if _sure_gain(trials) > 0]
    for group in sorted(gaining, key=lambda each: -_sure_gain(best[each]))[:_GROUPS_SHOWN]:
        trials = best[group]
        total, least = sum(each.gain for each in trials), min(each.margin for each in trials)
        print(f"{total / len(parts) / DEALS_A_FILE:+.4f} IMPs a board in place of {group.rule}")
        print(f"  {group.other}, from a margin of {least}: {total:+} IMPs in {len(trials)} trials")
        for each in trials[:_EXAMPLES_SHOWN]:
            print(f"    {each.gain:+3} {each.example}")


def _above_margins(trials: list[Trial]) -> Iterable[list[Trial]]:
    return ([each for each in trials if each.margin >= least] for least in _MARGINS)
