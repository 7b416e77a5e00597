"""Finds the calls whose meaning a layer has changed, so that the old answers are not used."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from redouble._native import ShownHands, Situation
from redouble.bridge.auctions import PASS
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.patterns import Blindness
from redouble.robot.bidding.rule_files.rules import RuleBlock, RuleFile

_SAMPLE = 64
# A call keeps its answers if the layers beneath would make it with this share of its hands. Four-
# card majors have about half in common with five-card ones, and a strong club a fifth with clubs.
_LEAST_SHARE = 0.35


class Appearance(NamedTuple):
    """How a call looks to the patterns of its own side."""

    name: str = ""
    blindness: Blindness[RuleBlock] | None = None


class MeaningChanges:
    """Compares each of a system's calls with what it means in the layers beneath."""

    def __init__(self, files: list[RuleFile]) -> None:
        self._files = files
        self._file_of = {source: file for file in self._files for source in file.sources}
        self._blind_blocks = cache(self._find_blind_blocks)

    def appearance(
        self,
        new: BoundRule,
        live: Callable[[], list[BoundRule]],
        situation: Situation,
        shown: ShownHands,
    ) -> Appearance:
        """`new` is the highest rule for the call, and `shown` are the hands that make it."""
        rule, file = new.rule, self._file_of[new.rule.source]
        if not rule.artificial and (file.base is None or new.call is PASS):
            return Appearance(rule.name)
        beneath = self._beneath(file, live()) if file.base else []
        old = [each for each in beneath if each.call is new.call and not each.is_general]
        if not old:
            if not rule.artificial:
                return Appearance(rule.name)
            # A bundled file that writes out another's artificial call knows what it answers.
            blocks = self._blind_blocks(file, file)
            return Appearance(
                rule.name, Blindness(blocks, frozenset() if file.is_bundled else blocks)
            )
        was = old[0].rule
        if rule.artificial != was.artificial:
            is_same = False
        elif rule.name and rule.name == was.name:
            is_same = True
        elif file.is_bundled and not file.convention:
            # A bundled system adapts the natural calls, and replaces the answers that do not suit.
            is_same = not rule.artificial
        else:
            ranked = beneath[: beneath.index(old[-1]) + 1]
            is_same = _share_making(ranked, situation, shown) >= _LEAST_SHARE
        if is_same:
            # Without the old name, partner would have no answer to the convention.
            return Appearance(rule.name or (was.name if rule.artificial else ""))
        blocks = self._blind_blocks(file, self._file_of[was.source])
        return Appearance(rule.name, Blindness(blocks, blocks))

    def _beneath(self, file: RuleFile, live: list[BoundRule]) -> list[BoundRule]:
        """The rules that would be in force without that file's layer and those above it."""
        later = [
            each
            for each in live
            if self._file_of[each.rule.source].layer > file.layer and not each.rule.assumed
        ]
        layers = {each.call: each.layer for each in sorted(later, key=lambda each: -each.layer)}
        return [each for each in later if each.layer == layers[each.call]]

    def _find_blind_blocks(self, new: RuleFile, old: RuleFile) -> frozenset[RuleBlock]:
        """The headings that were not written for the call as `new` gives it."""
        return frozenset(
            block
            for file in self._files
            if (file.is_bundled or file is old) and file is not new and not _needs(file, new)
            for block in file.blocks
        )


def _needs(file: RuleFile, other: RuleFile) -> bool:
    if not (file.convention and other.convention):
        return False
    return any(other.convention.name in group for group in file.convention.needs)


def _share_making(ranked: list[BoundRule], situation: Situation, shown: ShownHands) -> float:
    """Of the hands shown, those to which these rules give the last rule's call."""
    places = situation.first_true_of_each([each.node for each in ranked], shown.first(_SAMPLE))
    gives_call = np.array([*(each.call is ranked[-1].call for each in ranked), False])
    return float(gives_call[places].mean())
