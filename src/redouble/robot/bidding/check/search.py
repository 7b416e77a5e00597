"""Chooses the auctions of a survey: widely at first, and then for each rule that has not fired."""

from collections import Counter
from collections.abc import Collection
from random import Random

import numpy as np

from redouble.bridge.auctions import DOUBLE, PASS
from redouble.robot.bidding.check.auctions import AuctionFinder
from redouble.robot.bidding.check.coverage import RuleCoverage
from redouble.robot.bidding.check.hands import wild_deal
from redouble.robot.bidding.rules import Rule, RuleBlock
from redouble.robot.bidding.system import BoundRule, System
from redouble.robot.bidding.turns import AuctionState

# For each round: the deals that are bid, and the auctions drawn for each pattern and the climbs
# for each rule that still need them. Effort is counted and not timed, so that the findings repeat.
_ROUNDS = ((150, 3, 1), (150, 12, 3), (300, 48, 8))
# A gap may open in one suit or position only, so a rule that forces is drawn and followed more.
_FOLLOW_UPS, _FOLLOW_UPS_IF_FORCING, _DRAWS_IF_FORCING = 3, 16, 12
# With fewer rules than this left, each gets more climbs.
_FEW_RULES = 30


def surveyed(
    system: System, blocks: list[RuleBlock], watched: Collection[Rule], changed: Collection[Rule]
) -> RuleCoverage:
    """`blocks` hold the changed rules."""
    search = _Search(system, RuleCoverage(system, watched, changed), changed)
    for number, (deals, draws, climbs) in enumerate(_ROUNDS):
        for is_tail in (False, True):
            if is_tail and any(each.is_tail for block in blocks for each in block.patterns):
                search.bid_deals(deals)
            for block in blocks:
                search.draw_auctions(block, draws, is_tail=is_tail, is_first=number == 0)
        search.climb(climbs)
        blocks = [block for block in blocks if search.has_unfired(block)]
    return search.survey


class _Search:
    def __init__(self, system: System, survey: RuleCoverage, changed: Collection[Rule]) -> None:
        self.survey, self._changed = survey, changed
        self._finder = AuctionFinder(system)
        self._dealer, self._random = np.random.default_rng(1), Random(1)
        self._follow_ups = Counter[Rule]()

    def has_unfired(self, block: RuleBlock) -> bool:
        return any(rule in self.survey.unfired for rule in block.rules)

    def bid_deals(self, count: int) -> None:
        for number in range(count):
            turn, hands = self._finder.first_turn(number), wild_deal(self._dealer)
            while not turn.is_over:
                self._explore([turn])
                turn = turn.after(turn.choose(hands[turn.seat]).call)

    def draw_auctions(self, block: RuleBlock, count: int, *, is_tail: bool, is_first: bool) -> None:
        if is_first and any(rule.force for rule in block.rules):
            count = _DRAWS_IF_FORCING
        for number in range(count):
            for pattern in block.patterns:
                if pattern.is_tail == is_tail and (is_first or self.has_unfired(block)):
                    turn = self._finder.draw(pattern, is_plain=is_first and number == 0)
                    self._explore([turn] if turn else [])

    def climb(self, count: int) -> None:
        unfired = self.survey.unfired
        count *= max(_FEW_RULES // max(len(unfired), 5), 1)
        for rule, record in list(unfired.items()):
            for turn, option in self._random.sample(record.usable, min(count, len(record.usable))):
                if rule in unfired:
                    self._explore(self._sequels(turn, self.survey.climb(turn, option)))

    def _explore(self, turns: list[AuctionState]) -> None:
        for turn in turns:
            if self.survey.is_new(turn):
                self._finder.remember(turn)
                turns += self._sequels(turn, self.survey.visit(turn))

    def _sequels(self, turn: AuctionState, chosen: list[BoundRule]) -> list[AuctionState]:
        """The side's next turns, the first few times that a rule is chosen."""
        sequels = []
        is_followed = turn.state.is_forced and self.survey.is_changed(turn)
        for option in chosen:
            rule = option.rule
            count = self._follow_ups[rule]
            is_due = count < (_FOLLOW_UPS_IF_FORCING if rule.force else _FOLLOW_UPS)
            if option.call != PASS and is_due and (is_followed or rule in self._changed):
                self._follow_ups[rule] += 1
                after = turn.after(option.call)
                sequels.append(after.after(PASS))
                if rule.artificial and count < _FOLLOW_UPS and after.state.allows(DOUBLE):
                    doubled = after.after(DOUBLE)
                    sequels += [doubled, doubled.after(PASS).after(PASS)]
        return sequels
