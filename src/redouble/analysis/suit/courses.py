"""The courses that the play of a line may have taken, and which play next suits which of them."""

from collections.abc import Sequence
from functools import reduce
from math import fsum
from operator import or_
from typing import NamedTuple

from redouble._native import SuitPosition, SuitTarget
from redouble.analysis.suit.combination import each_card, lowest
from redouble.analysis.suit.cues import Cue, CueFinder, Fall
from redouble.analysis.suit.plays import RoundPlay, oddness, plays_in

# A likely course must be played well if the defenders have given away this many tricks on average.
_GIFT = 0.15


class Course:
    """One way that the play may have gone. `habit` is how usual the defenders' cards were."""

    def __init__(
        self, target: SuitTarget, position: SuitPosition, falls: tuple[Fall, ...], habit: float
    ) -> None:
        self.target = target
        self.position, self.falls, self.habit = position, falls, habit
        self.weight = habit * target.deals(position)
        self.at_stake = target.at_stake(position) if falls else 0
        self.is_easy = target.is_kept_from_the_top(position)
        self._thirds: dict[int, dict[int, int]] = {}

    def raised(self) -> "Course":
        """The result asks only for what best defence allows, but a player wants any gift too."""
        denied = [reduce(or_, (fall.ducked[seat] for fall in self.falls)) for seat in (0, 1)]
        target = self.target.raised(self.position, denied, _GIFT)
        return Course(target, self.position, self.falls, self.habit)

    def may_duck(self, lead: int, third: int) -> bool:
        """Whether the result is kept, with no cost in entries, if `third` follows on any card."""
        thirds = self.thirds(lead) if self.position.has_free_entries() else {}
        return bool(thirds) and all(cards & third for second, cards in thirds.items() if second)

    def thirds(self, lead: int) -> dict[int, int]:
        if lead not in self._thirds:
            self._thirds[lead] = dict(self.target.thirds(self.position, lead))
        return self._thirds[lead]


class PlayOption(NamedTuple):
    """A play, its exceptions by second hand's card, and the set of courses that it suits."""

    play: RoundPlay | None
    exceptions: dict[int, int]
    suits: int


# Cues, an option, and the courses that take it.
CuedOption = tuple[list[Cue], PlayOption, int]


def missing_in(courses: list[Course]) -> int:
    return reduce(or_, (course.position.missing for course in courses))


class CoursePool:
    """The courses that have reached one round with the same cards left, the likeliest first.

    A set of them is a bit for each.
    """

    def __init__(self, courses: list[Course], group_of: dict[int, int]) -> None:
        self._courses = sorted(courses, key=lambda course: -course.weight)
        self._group_of = group_of
        self._all = (1 << len(courses)) - 1
        self._options: dict[int, list[PlayOption]] = {}
        easy = sum(course.is_easy << place for place, course in enumerate(self._courses))
        self._end = PlayOption(None, {}, easy)

    def members(self, courses: int) -> list[Course]:
        return [self._courses[bit.bit_length() - 1] for bit in each_card(courses)]

    def _weight(self, courses: int) -> float:
        # Not sum(), whose rounding depends on the version of Python.
        return fsum(course.weight for course in self.members(courses))

    def decision_lists(self, groups: Sequence[int]) -> list[list[CuedOption]]:
        """Ways to deal with all the courses, the most promising first. Each ends with no cues."""
        options = self._ranked_options(self._all)
        usual = options[0]
        if usual.suits == self._all:
            return [[([], option, self._all)] for option in options if option.suits == self._all]
        finder = CueFinder([course.falls for course in self._courses], groups)
        # It may be shorter to say when the likeliest play is right than when it is wrong.
        defaults = (usual, self._ranked_options(self._all & ~usual.suits)[0])
        lists = [self._exceptions_to(default, finder) for default in defaults]
        return [min(lists, key=lambda found: sum(len(cues) + bool(o.play) for cues, o, _ in found))]

    def _exceptions_to(self, default: PlayOption, finder: CueFinder) -> list[CuedOption]:
        found, left = [], self._all
        while unsuited := left & ~default.suits:
            option = self._ranked_options(unsuited)[0]
            cues = finder.separating(lowest(unsuited), unsuited, left & ~option.suits, self._weight)
            found.append((cues, option, left & finder.matching(cues)))
            left &= ~finder.matching(cues)
        return [*found, ([], default, left)] if left else [*found[:-1], ([], *found[-1][1:])]

    def _ranked_options(self, courses: int) -> list[PlayOption]:
        """Those that suit the first of the courses, by how many of the rest they suit."""
        first = lowest(courses)
        if not courses & ~self._end.suits and not any(c.at_stake for c in self.members(courses)):
            return [self._end]
        if first not in self._options:
            self._options[first] = self._options_for(*self.members(first))
        options = self._options[first]
        if first & self._end.suits and not self.members(first)[0].at_stake:
            options = [*options, self._end]
        return sorted(options, key=lambda option: self._drawbacks(option, courses))

    def _drawbacks(self, option: PlayOption, courses: int) -> tuple[float, ...]:
        unsuited = self._weight(courses & ~option.suits)
        if option.play is None:
            return (unsuited, -1)
        return (unsuited, len(set(option.exceptions.values())), *oddness(option.play))

    def _options_for(self, first: Course) -> list[PlayOption]:
        plays = plays_in(first.position, missing_in(self._courses))
        sound = [play for play in plays if first.thirds(play.lead)]

        def is_well_named(play: RoundPlay) -> bool:
            """Whether it is named for what happens when second hand plays his lowest card."""
            (low, allowed), *_ = first.thirds(play.lead).items()
            return play.usual_third(low) == play.third and bool(
                allowed & (play.third or SuitTarget.NO_CARD)
            )

        return [self._option(play, first) for play in list(filter(is_well_named, sound)) or sound]

    def _option(self, play: RoundPlay, first: Course) -> PlayOption:
        exceptions, suits = {}, 0
        for second, allowed in first.thirds(play.lead).items():
            if second and play.third and not allowed & play.usual_third(second):
                exceptions[self._group_of[second]] = lowest(allowed & -second) or lowest(allowed)
        for place, course in enumerate(self._courses):
            thirds = course.thirds(play.lead)
            is_sound = bool(thirds) and all(
                allowed & exceptions.get(self._group_of[second], play.usual_third(second))
                for second, allowed in thirds.items()
                if second and play.third
            )
            suits |= is_sound << place
        return PlayOption(play, exceptions, suits)
