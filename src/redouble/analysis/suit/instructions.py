"""Turns a line's result into instructions that reach it, with as few exceptions as can be found.

The instructions leave four things to the player. Where they end, he plays from the top. When a
defender has shown out, or nothing is left to guess, he sees what to do. When second hand beats the
card that he meant to play, he covers as cheaply as he can. After that he takes the cards that are
left on their merits.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from math import fsum, sqrt
from operator import itemgetter, or_
from typing import NamedTuple, TypeVar

from redouble._native import SuitPosition, SuitTarget
from redouble.analysis.suit.combination import TEN, each_card, highest, lowest
from redouble.analysis.suit.cues import Cue, CueFinder, Fall
from redouble.analysis.suit.lines import LineFinder, Tricks

# A course with no guess left is worth a mention only if it has this share of its round.
_LIKELY = 0.1
# A likely course must be played well if the defenders have given away this many tricks on average.
_GIFT = 0.15
# How many plays are followed up, by the rounds gone, in search of fewer exceptions. Later it is one.
_ATTEMPTS = {0: 3, 1: 2}
_MARGIN = 0.04

_T = TypeVar("_T")


class RoundPlay(NamedTuple):
    """A lead, and the card meant for third hand, from `hands` with the cards `missing`.

    Third hand's card is 0 for a void. Unless it `covers`, it is played whatever second hand does.
    """

    hands: tuple[int, int]
    missing: int
    lead: int
    third: int
    covers: bool
    # Whether the same cards may as well be led from the other hand.
    is_two_way: bool = False

    @property
    def hand(self) -> int:
        return int(self.hands[1] & self.lead != 0)

    @property
    def opposite(self) -> int:
        return self.hands[1 - self.hand]

    @property
    def high(self) -> int:
        return max(self.lead, self.third)

    @property
    def is_finesse(self) -> bool:
        """Whether third hand keeps a card that beats one that this play loses to."""
        return highest(self.opposite) > lowest(self.missing & -self.high) > 0

    @property
    def is_wasteful(self) -> bool:
        """Whether both hands part with a card that could have beaten something."""
        are_chosen = self.lead != lowest(self.hands[self.hand]), self.third != lowest(self.opposite)
        return are_chosen[self.lead > self.third] and min(self.lead, self.third) > lowest(
            self.missing
        )

    def usual_third(self, second: int) -> int:
        if second < self.high or not self.covers:
            return self.third
        return lowest(self.opposite & -second) or lowest(self.opposite)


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


class _Course:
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

    def raised(self) -> "_Course":
        """The result asks only for what best defence allows, but a player wants any gift too."""
        denied = [reduce(or_, (fall.ducked[seat] for fall in self.falls)) for seat in (0, 1)]
        target = self.target.raised(self.position, denied, _GIFT)
        return _Course(target, self.position, self.falls, self.habit)

    def may_duck(self, lead: int, third: int) -> bool:
        """Whether the result is kept, with no cost in entries, if `third` follows on any card."""
        thirds = self.thirds(lead) if self.position.has_free_entries() else {}
        return bool(thirds) and all(cards & third for second, cards in thirds.items() if second)

    def thirds(self, lead: int) -> dict[int, int]:
        if lead not in self._thirds:
            self._thirds[lead] = dict(self.target.thirds(self.position, lead))
        return self._thirds[lead]


class _Option(NamedTuple):
    """A play, its exceptions by second hand's card, and the set of courses that it suits."""

    play: RoundPlay | None
    exceptions: dict[int, int]
    suits: int


# Cues, an option, and the courses that take it.
_Decision = tuple[list[Cue], _Option, int]


def simplest(
    finder: LineFinder, lines: Sequence[Tricks], goal: int
) -> tuple[Tricks, list[Instruction]]:
    """The line that is easiest to follow, and its instructions: none, to play from the top."""
    instructor = _Instructor(finder)
    attempts = ((line, instructor.first_round(line, goal)) for line in lines)
    return _easiest(attempts, itemgetter(1))


def _easiest(attempts: Iterable[_T], instructions_of: Callable[[_T], list[Instruction]]) -> _T:
    """Earlier attempts are more natural, so a later one must be easier by a margin."""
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
        start = _Course(self._finder.target(line, goal), self._finder.start, (), 1)
        start.at_stake = int(line != self._finder.ceiling)
        return self._round([start])

    def _round(self, courses: list[_Course]) -> list[Instruction]:
        """The exceptions come first. The last instruction has no cues, or is to end and left out."""
        likely = _LIKELY * fsum(course.weight for course in courses)
        courses = [
            each.raised() if each.falls and each.weight >= likely else each for each in courses
        ]
        courses = [each for each in courses if each.at_stake or each.weight >= likely] or courses
        if all(course.is_easy and not course.at_stake for course in courses):
            return []
        pool = _Pool(courses, self._group_of)
        attempts = (
            [self._instruction(cues, option, pool.members(taken)) for cues, option, taken in each]
            for each in pool.decision_lists(self._finder.groups)
        )
        found = _easiest(islice(attempts, _ATTEMPTS.get(len(courses[0].falls), 1)), list)
        return found if found[-1].play else found[:-1]

    def _instruction(self, cues: list[Cue], option: _Option, courses: list[_Course]) -> Instruction:
        importance = self._importance(courses)
        if option.play is None:
            return Instruction(cues, None, importance=importance)
        play = option.play._replace(missing=_missing_in(courses))
        if not (play.covers or option.exceptions) and play.third:
            play = play._replace(
                is_two_way=all(each.may_duck(play.third, play.lead) for each in courses)
            )
        by_second: dict[int, list[_Course]] = defaultdict(list)
        for course in courses:
            for second in filter(None, course.thirds(play.lead)):
                group = self._group_of[second]
                third = option.exceptions.get(group, play.usual_third(second))
                by_second[group] += self._after(course, play, second, third)
        main: list[_Course] = []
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

    def _after(
        self, course: _Course, play: RoundPlay, second: int, third: int
    ) -> Iterator[_Course]:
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
            order, is_won = -1 if play.hand else 1, ours > max(second, fourth)
            groups, ducked = (self._group_of[second], self._group_of[fourth]), (0, winners * is_won)
            fall = Fall(groups[::order], is_won, ducked[::order])
            yield _Course(course.target, position, (*course.falls, fall), course.habit * habit)

    def _habit(self, card: int, among: int) -> float:
        """About how often a defender who has the card has no lower one `among` those."""
        equals, lower = (among & self._group_of[card]).bit_count(), (among & card - 1).bit_count()
        return (2 - 2 / (1 << equals)) / (1 << lower)

    def _is_plain(self, courses: list[_Course]) -> bool:
        return all(each.target.is_kept_on_the_merits(each.position) for each in courses)

    def _importance(self, courses: list[_Course]) -> float:
        deals = fsum(course.weight + course.at_stake * course.habit for course in courses)
        return deals / self._finder.all_deals


def _missing_in(courses: list[_Course]) -> int:
    return reduce(or_, (course.position.missing for course in courses))


class _Pool:
    """The courses that have reached one round with the same cards left, the likeliest first.

    A set of them is a bit for each.
    """

    def __init__(self, courses: list[_Course], group_of: dict[int, int]) -> None:
        self._courses = sorted(courses, key=lambda course: -course.weight)
        self._group_of = group_of
        self._all = (1 << len(courses)) - 1
        self._options: dict[int, list[_Option]] = {}
        easy = sum(course.is_easy << place for place, course in enumerate(self._courses))
        self._end = _Option(None, {}, easy)

    def members(self, courses: int) -> list[_Course]:
        return [self._courses[bit.bit_length() - 1] for bit in each_card(courses)]

    def _weight(self, courses: int) -> float:
        # Not sum(), whose rounding depends on the version of Python.
        return fsum(course.weight for course in self.members(courses))

    def decision_lists(self, groups: Sequence[int]) -> list[list[_Decision]]:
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

    def _exceptions_to(self, default: _Option, finder: CueFinder) -> list[_Decision]:
        found, left = [], self._all
        while unsuited := left & ~default.suits:
            option = self._ranked_options(unsuited)[0]
            cues = finder.separating(lowest(unsuited), unsuited, left & ~option.suits, self._weight)
            found.append((cues, option, left & finder.matching(cues)))
            left &= ~finder.matching(cues)
        return [*found, ([], default, left)] if left else [*found[:-1], ([], *found[-1][1:])]

    def _ranked_options(self, courses: int) -> list[_Option]:
        """Those that suit the first of the courses, by how many of the rest they suit."""
        first = lowest(courses)
        if not courses & ~self._end.suits and not any(c.at_stake for c in self.members(courses)):
            return [self._end]
        if first not in self._options:
            self._options[first] = list(self._options_for(*self.members(first)))
        options = self._options[first]
        if first & self._end.suits and not self.members(first)[0].at_stake:
            options = [*options, self._end]
        return sorted(options, key=lambda option: self._drawbacks(option, courses))

    def _drawbacks(self, option: _Option, courses: int) -> tuple[float, ...]:
        unsuited = self._weight(courses & ~option.suits)
        if option.play is None:
            return (unsuited, -1)
        return (unsuited, len(set(option.exceptions.values())), *_oddness(option.play))

    def _options_for(self, first: _Course) -> Iterator[_Option]:
        for play in _plays(first.position, _missing_in(self._courses)):
            if not (thirds := first.thirds(play.lead)):
                continue
            # The play is named for what it does when second hand plays his lowest card.
            (low, allowed), *_ = thirds.items()
            if play.usual_third(low) == play.third and allowed & (play.third or SuitTarget.NO_CARD):
                yield self._option(play, first)

    def _option(self, play: RoundPlay, first: _Course) -> _Option:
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
        return _Option(play, exceptions, suits)


def _plays(position: SuitPosition, missing: int) -> Iterator[RoundPlay]:
    """Every play, with the card that a player would name from each run of equals."""
    north, south = position.hands
    for own, opposite in ((north, south), (south, north)):
        is_free = position.has_free_entries()
        leads = _runs(own, missing | (0 if is_free else opposite))
        for thirds in _runs(opposite, missing | (0 if is_free else own)) or [0]:
            for run in leads:
                low = RoundPlay((north, south), missing, lowest(run), lowest(thirds), True)
                is_winner = low.lead > missing
                may_duck = (low.lead, low.third) == (
                    lowest(own),
                    lowest(opposite),
                ) and low.high < missing
                if may_duck:
                    yield low._replace(covers=False)
                if may_duck and max(opposite, low.lead) < lowest(missing) and opposite:
                    continue
                if low.lead > low.third or (is_winner and is_free and highest(run) > low.third):
                    is_spot = run & lowest(own) and highest(run) < TEN and not is_winner
                    yield low if is_spot else low._replace(lead=highest(run))
                elif low.is_finesse or (low.third == lowest(opposite) and highest(thirds) < TEN):
                    yield low
                else:
                    yield low._replace(third=highest(thirds))


def _runs(hand: int, dividers: int) -> list[int]:
    runs: dict[int, int] = defaultdict(int)
    for card in each_card(hand):
        runs[dividers & card - 1] |= card
    return list(runs.values())


def _oddness(play: RoundPlay) -> tuple[int, ...]:
    """Orders plays that are equally good as a player would think of them."""
    own = play.hands[play.hand]
    if play.high > play.missing:
        is_led = play.lead >= play.third
        length = (own if is_led else play.opposite).bit_count()
        return (play.is_wasteful, 0, not is_led, length, -play.high, play.lead)
    is_duck = not play.covers and play.high < TEN
    is_towards = play.third > play.lead
    beaten = (play.missing & play.high - 1).bit_count()
    return (
        play.is_wasteful,
        1,
        -beaten,
        play.covers == is_duck,
        -min(play.high, TEN),
        is_towards == (play.lead >= TEN),
        play.lead,
    )
