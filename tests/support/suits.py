"""A brute force for suit combinations, which tries every card.

Ranks are numbers from 2 to 14. A defender's card goes by the lowest of its equals. A result maps
each layout, which is East's cards and West's, to tricks.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple

RANKS = dict(zip("23456789TJQKA", range(2, 15), strict=True))
# Each defender has the number of the hand that he plays after.
SEATS = {"North": 0, "South": 1, "East": 0, "West": 1}
PLENTY = 99


def without(cards, card):
    return cards[: cards.index(card)] + cards[cards.index(card) + 1 :] if card else cards


def random_hands(chance, count):
    cards = chance.sample(list(RANKS), count)
    cut = chance.randint(count // 2 - 1, count // 2 + 1)
    return "".join(cards[:cut]), "".join(cards[cut:])


class Spot(NamedTuple):
    """What declarer knows between rounds. `on_lead` has the hands that need no entry."""

    hands: tuple
    layouts: frozenset
    entries: tuple
    on_lead: tuple

    def leads(self):
        able = [hand for hand in (0, 1) if hand in self.on_lead or self.entries[hand]]
        return [(hand, card) for hand in able for card in self.hands[hand]]

    def plays(self, defender, layouts):
        return sorted({card for layout in layouts for card in layout[defender] or (0,)})

    def rounds(self, hand, lead, second, third):
        """Each card of fourth hand's, with the trick, the new spot and the new layouts."""
        fitting = [each for each in self.layouts if second in (each[hand] or (0,))]
        for fourth in self.plays(1 - hand, fitting):
            order = -1 if hand else 1
            ours, theirs = (lead, third)[::order], (second, fourth)[::order]
            renamed = {
                each: tuple(map(without, each, theirs))
                for each in fitting
                if fourth in (each[1 - hand] or (0,))
            }
            won = max(ours) > max(theirs)
            entries = list(self.entries)
            entries[hand] -= hand not in self.on_lead and entries[hand] != PLENTY
            on_lead = (ours.index(max(ours)),) if won and min(entries) != PLENTY else ()
            hands = tuple(map(without, self.hands, ours))
            yield (
                fourth,
                won,
                Spot(hands, frozenset(renamed.values()), tuple(entries), on_lead),
                renamed,
            )


def start(north, south, north_entries=PLENTY, south_entries=PLENTY, leader=None, vacant=(13, 13)):
    """The first spot, and each layout's chance."""
    hands = tuple(tuple(sorted(RANKS[rank] for rank in hand)) for hand in (north, south))
    label = {}
    for rank in sorted(set(RANKS.values()) - {*hands[0], *hands[1]}):
        label[rank] = label.get(rank - 1, rank)
    chances = {}
    for length in range(min(len(label), vacant[0]) + 1):
        ways = comb(sum(vacant) - len(label), vacant[0] - length)
        for west in combinations(label, length):
            east = [rank for rank in label if rank not in west]
            layout = (tuple(map(label.get, east)), tuple(map(label.get, west)))
            chances[layout] = chances.get(layout, 0) + Fraction(ways, comb(sum(vacant), vacant[0]))
    on_lead = (0, 1) if leader is None else (SEATS[leader],)
    return Spot(hands, frozenset(chances), (north_entries, south_entries), on_lead), chances


def undominated(results):
    kept = []
    for result in sorted(results, key=lambda each: -sum(each.values())):
        if not any(all(old[key] >= result[key] for key in result) for old in kept):
            kept.append(result)
    return kept


def worst(branches):
    """The defenders choose the branch, and declarer a result in each."""
    results = [{}]
    for branch in branches:
        results = undominated(
            one | {key: min(tricks, one.get(key, tricks)) for key, tricks in other.items()}
            for one, other in product(results, branch)
        )
    return results


@cache
def results_of(spot):
    """Those of every line that no other dominates."""
    results = [dict.fromkeys(spot.layouts, 0)]
    for hand, lead in spot.leads():
        results += worst(
            undominated(
                result
                for third in spot.hands[1 - hand] or (0,)
                for result in worst(
                    [
                        {old: won + each[new] for old, new in renamed.items()}
                        for each in results_of(after)
                    ]
                    for _, won, after, renamed in spot.rounds(hand, lead, second, third)
                )
            )
            for second in spot.plays(hand, spot.layouts)
        )
    return undominated(results)


def result_in_table(answer, line, layouts):
    """What the table of splits gives for the line in each layout."""
    missing = [RANKS[rank] for rank in answer.missing.strip("-")]
    shown = dict.fromkeys(missing, "x")
    for split in answer.splits:
        shown |= {RANKS[rank]: rank for rank in (split.west + split.east) if rank in RANKS}
    for equals in answer.equals:
        shown |= {RANKS[rank]: equals for rank in equals}

    def kinds(holding):
        return sorted(shown.get(RANKS.get(rank), "x") for rank in holding.strip("-"))

    rows = {tuple(kinds(split.west)): split.tricks[line] for split in answer.splits}
    return {layout: rows[tuple(sorted(map(shown.get, layout[1])))] for layout in layouts}
