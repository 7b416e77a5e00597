"""Turns a line's result into instructions that reach it, with as few exceptions as can be found.

The instructions leave four things to the player. Where they end, he plays from the top. When a
defender has shown out, or nothing is left to guess, he sees what to do. When second hand beats the
card that he meant to play, he covers as cheaply as he can. After that he takes the cards that are
left on their merits.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import fsum, sqrt
from operator import itemgetter
from typing import NamedTuple, TypeVar

from redouble.analysis.suit.combination import each_card, lowest
from redouble.analysis.suit.courses import Course, CoursePool, PlayOption, missing_in
from redouble.analysis.suit.cues import Cue, Fall
from redouble.analysis.suit.lines import LineFinder, Tricks
from redouble.analysis.suit.plays import RoundPlay

# A course with no guess left is worth a mention only if it has this share of its round.
_LIKELY = 0.1
# How many plays are followed up, by the rounds gone, in search of fewer exceptions.
_ATTEMPTS = {0: 3, 1: 2}
# How much less difficult a less natural play must be, to be preferred.
_MARGIN = 0.04

_T = TypeVar("_T")


class ThirdHand(NamedTuple):
    """Third hand's `card` when second hand plays one of `seconds`, where that needs saying.

    The line goes on with `then`. None leaves the cards to their merits.
    """

    seconds: int
    card: int
    then: "list[Instruction] | None"
    importance: float


class Instruction(NamedTuple):
    """One round, to be played if all its `cues` fit and no earlier instruction's do.

    A `play` of None is to play from the top. `importance` is a rough share of the deals.
    """

    cues: Sequence[Cue]
    play: RoundPlay | None
    third_hands: Sequence[ThirdHand] = ()
    then: "Sequence[Instruction]" = ()
    importance: float = 0


def simplest(
    finder: LineFinder, lines: Sequence[Tricks], goal: int
) -> tuple[Tricks, list[Instruction]]:
    """The line that is easiest to follow, and its instructions: none, to play from the top."""
    instructor = _Instructor(finder)
    attempts = ((line, instructor.first_round(line, goal)) for line in lines)
    return _easiest(attempts, itemgetter(1))


def _easiest(attempts: Iterable[_T], instructions_of: Callable[[_T], list[Instruction]]) -> _T:
    """The attempts come with the most natural first, and are made only while they may gain."""
    scored = []
    for place, attempt in enumerate(attempts):
        scored.append((_difficulty(instructions_of(attempt)) + _MARGIN * bool(place), attempt))
        if min(score for score, _ in scored) <= _MARGIN:
            break
    return min(scored, key=itemgetter(0))[1]


def _difficulty(instructions: Sequence[Instruction]) -> float:
    """Each exception counts, the more so if it is important. So do plays that look strange."""
    parts = []
    for each in instructions:
        parts += [len(each.cues) * sqrt(each.importance), _difficulty(each.then)]
        parts += [sqrt(hand.importance) + _difficulty(hand.then or ()) for hand in each.third_hands]
        if each.play:
            parts.append(each.importance * (each.play.is_wasteful + (not each.play.covers) / 8))
    return fsum(parts)


class _Instructor:
    """Works out the instructions a round at a time, over all the courses that the play may take."""

    def __init__(self, finder: LineFinder) -> None:
        self._finder = finder
        self._group_of = {card: group for group in finder.groups for card in each_card(group)}

    def first_round(self, line: Tricks, goal: int) -> list[Instruction]:
        start = Course(self._finder.target(line, goal), self._finder.start, (), 1)
        start.at_stake = int(line != self._finder.ceiling)
        return self._round([start])

    def _round(self, courses: list[Course]) -> list[Instruction]:
        """The exceptions come first. A last instruction to play from the top is left out."""
        likely = _LIKELY * fsum(course.weight for course in courses)
        courses = [
            each.raised() if each.falls and each.weight >= likely else each for each in courses
        ]
        courses = [each for each in courses if each.at_stake or each.weight >= likely] or courses
        if all(course.is_easy and not course.at_stake for course in courses):
            return []
        pool = CoursePool(courses, self._group_of)
        attempts = (
            [self._instruction(cues, option, pool.members(taken)) for cues, option, taken in each]
            for each in pool.decision_lists(self._finder.groups)
        )
        found = _easiest(islice(attempts, _ATTEMPTS.get(len(courses[0].falls), 1)), list)
        return found if found[-1].play else found[:-1]

    def _instruction(
        self, cues: list[Cue], option: PlayOption, courses: list[Course]
    ) -> Instruction:
        importance = self._importance(courses)
        if option.play is None:
            return Instruction(cues, None, importance=importance)
        # Either of two equals may be the one that has gone, so the words must allow for both.
        out = {self._group_of[card] for card in each_card(missing_in(courses))}
        play = option.play._replace(missing=sum(out))
        if not (play.covers or option.exceptions) and play.third:
            play = play._replace(
                is_two_way=all(each.may_duck(play.third, play.lead) for each in courses)
            )
        by_second: dict[int, list[Course]] = defaultdict(list)
        for course in courses:
            for second in filter(None, course.thirds(play.lead)):
                group = self._group_of[second]
                third = option.exceptions.get(group, play.usual_third(second))
                by_second[group] += self._after(course, play, second, third)
        main: list[Course] = []
        by_third: dict[int, list[int]] = defaultdict(list)
        for group, following in by_second.items():
            third = option.exceptions.get(group, play.usual_third(lowest(group)))
            if third == play.third and group not in option.exceptions:
                main += following
            elif group in option.exceptions or not self._is_plain(following):
                by_third[third].append(group)
        third_hands = []
        for third, groups in by_third.items():
            following = [course for group in groups for course in by_second[group]]
            then = None if self._is_plain(following) else self._round(following)
            # Where third hand's card is the usual one, the merits are seldom far wrong.
            share = 1 if option.exceptions.keys() & groups else 0.1
            third_hands.append(
                ThirdHand(sum(groups), third, then, share * self._importance(following))
            )
        return Instruction(cues, play, third_hands, self._round(main), importance)

    def _after(self, course: Course, play: RoundPlay, second: int, third: int) -> Iterator[Course]:
        """The courses in which fourth hand follows suit too."""
        missing, ours = course.position.missing, max(play.lead, third)
        for fourth in filter(None, self._finder.solver.plays(missing ^ second)):
            position = course.position.after(play.lead, second, third, fourth)
            if not course.target.deals(position):
                continue
            # Second hand usually plays low, and fourth hand wins as cheaply as he can.
            rest = missing ^ second
            winners = rest & -ours if ours > second else 0
            habit = self._habit(second, missing)
            habit *= self._habit(fourth, winners if fourth & winners else rest)
            habit /= 1 if fourth & winners else 1 << winners.bit_count()
            is_won = ours > max(second, fourth)
            groups, ducked = (self._group_of[second], self._group_of[fourth]), (0, winners * is_won)
            if play.hand:
                groups, ducked = groups[::-1], ducked[::-1]
            fall = Fall(groups, is_won, ducked)
            yield Course(course.target, position, (*course.falls, fall), course.habit * habit)

    def _habit(self, card: int, among: int) -> float:
        """About how often a defender who has the card has no lower one `among` those."""
        equals, lower = (among & self._group_of[card]).bit_count(), (among & card - 1).bit_count()
        return (2 - 2 / (1 << equals)) / (1 << lower)

    def _is_plain(self, courses: list[Course]) -> bool:
        return all(each.target.is_kept_on_the_merits(each.position) for each in courses)

    def _importance(self, courses: list[Course]) -> float:
        deals = fsum(course.weight + course.at_stake * course.habit for course in courses)
        return deals / self._finder.all_deals
