"""Tells a line as sentences: what declarer does on most layouts, and where the line forks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from redouble.bridge.cards import HAND_SIZE, Card, Suit, cards_in
from redouble.bridge.positions import SUITS
from redouble.bridge.views import PlayerView
from redouble.robot.single_dummy.words import phrases
from redouble.robot.single_dummy.words.courses import LineCourse, Manoeuvre, Technique

_Value = TypeVar("_Value", bound=Hashable)
# What declarer sets out to do: to play a suit, or to hold up in it. None is to take his winners.
_Aim = tuple[Suit, bool] | None

_MOST_SENTENCES, _MOST_FORKS, _MOST_LATER = 7, 2, 3
# A manoeuvre is told if it is made on this share of the courses that have come so far.
_USUAL = 0.4
# Each side of a fork has this share of them, and one goal on this share of its own. Telling the
# sides apart must put so many more of the courses right.
_WORTH_A_FORK, _CLEAR_SIDE, _GAIN_OF_A_FORK = 0.12, 0.55, 0.1
# And so many courses, if there are ten times as many in all.
_FEWEST_A_SIDE = 8
# The telling stops when less than this share of the courses have gone as told, or taken a fork.
_LEAST_SHARE = 0.25
_NEARLY_ALWAYS = 0.85
_TEN = 10


def usual(weighted: Iterable[tuple[_Value, float]]) -> tuple[_Value, float]:
    """The value with most weight, and its share."""
    weights: dict[_Value, float] = defaultdict(float)
    for value, weight in weighted:
        weights[value] += weight
    best = max(weights, key=weights.__getitem__)
    return best, weights[best] / sum(weights.values())


class _Place(NamedTuple):
    """A course, after so many of its manoeuvres are told. The telling of it stops at `end`."""

    course: LineCourse
    told: int
    end: int

    @property
    def next(self) -> Manoeuvre:
        return self.course.manoeuvres[self.told]

    @property
    def is_down(self) -> bool:
        return self.told >= self.end and not self.course.is_made

    @property
    def aim(self) -> _Aim:
        """It is the same whatever second hand then plays."""
        return (
            (self.next.suit, self.next.kind is Technique.HOLD_UP) if self.told < self.end else None
        )

    @property
    def last(self) -> Manoeuvre:
        return self.course.manoeuvres[self.told - 1]

    @property
    def way(self) -> tuple[Technique, int]:
        """With the hand that leads. Winners may start from either, but must not be ruffed."""
        kind, tricks = self.next.kind, self.next.tricks
        if self.next.is_from_the_top:
            return kind, any(trick.winner in (1, 3) for trick in tricks)
        return kind, tricks[0].leader

    def after(self, tricks: int = HAND_SIZE) -> "_Place":
        """So many tricks of the next manoeuvre. Any more become one of their own."""
        course, told, parts = self.course, self.told, self.next.split(tricks)
        manoeuvres = (*course.manoeuvres[:told], *parts, *course.manoeuvres[told + 1 :])
        return _Place(course._replace(manoeuvres=manoeuvres), told + 1, self.end + len(parts) - 1)

    def at_goal(self) -> "_Place":
        """Past any winners that are only cashed."""
        is_cashing = self.told < self.end and self.next.is_from_the_top
        return self._replace(told=self.told + 1).at_goal() if is_cashing else self


def _weight(places: Iterable[_Place]) -> float:
    return sum(place.course.weight for place in places)


def _usual_aim(places: Sequence[_Place]) -> tuple[_Aim, float]:
    return usual((place.aim, place.course.weight) for place in places) if places else (None, 0)


def _goals(places: Iterable[_Place]) -> list[_Place]:
    return [goal for place in places if not (goal := place.at_goal()).is_down]


class _Telling:
    """The sentences so far. Winners that are cashed one after another share a sentence."""

    def __init__(self) -> None:
        self.sentences: list[str] = []
        self.condition = ""
        self._cashed: list[Manoeuvre] = []

    @property
    def has_begun(self) -> bool:
        return bool(self.sentences or self._cashed)

    def add(self, manoeuvre: Manoeuvre) -> None:
        if manoeuvre.kind is Technique.CASH:
            self._cashed.append(manoeuvre)
            return
        text, cashed = phrases.phrase(manoeuvre), self._cashed
        if len(cashed) == 1 and cashed[0].cards == cashed[0].tricks[0].cards[2:3]:
            self._cashed, text = [], f"cross to {phrases.winners(cashed[0])}, then {text}"
        self.say(text)

    def say(self, text: str) -> None:
        cashed, self._cashed = self._cashed, []
        if cashed:
            self.say(phrases.cashing(cashed))
        if text:
            text = f"if {self.condition}, {text}" if self.condition else text
            self.sentences.append(f"{text[0].upper()}{text[1:]}.")
            self.condition = ""


def steps_of(view: PlayerView, courses: Sequence[LineCourse], first: Card) -> tuple[str, ...]:
    """`first` is the line's first card."""
    telling = _Telling()
    last, places = _open(view, courses, first, telling)
    fewest, forks, as_told = min(_FEWEST_A_SIDE, len(places) // 10), 0, 1.0
    while places := [place for place in places if not place.is_down]:
        may_fork = forks < _MOST_FORKS and not telling.condition
        if may_fork and last and (fork := _fork(places, last, fewest)):
            forks += 1
            telling.say("")
            telling.say(fork.aside)
            places, telling.condition = fork.places, fork.condition
            continue
        aim, share = _usual_aim(places)
        if share < _USUAL:
            # The winners are cashed in no one order, but they may lead to one thing.
            aim, share = _usual_aim(places := _goals(places))
        if share < _USUAL:
            break
        if aim is None:
            telling.say("")
            if telling.condition or any(p.end < len(p.course.manoeuvres) for p in places):
                telling.say(f"{'' if telling.condition else 'then '}{_home(places)}")
            return tuple(telling.sentences)
        last, after = _usual_manoeuvre([place for place in places if place.aim == aim])
        as_told *= _weight(after) / _weight(places)
        if len(telling.sentences) >= _MOST_SENTENCES or (
            as_told < _LEAST_SHARE and telling.has_begun
        ):
            break
        telling.add(last)
        places = after
    _close(places, telling)
    return tuple(telling.sentences)


def _close(places: Sequence[_Place], telling: _Telling) -> None:
    """The last sentence, for courses that have gone their own ways."""
    telling.say("")
    start, goals = "" if telling.condition else "later, ", _goals(places)
    if later := _later(places):
        telling.say(f"{start}as the play allows, {', then '.join(later)}")
    elif aim := _usual_aim(goals)[0]:
        goal = _usual_manoeuvre([place for place in goals if place.aim == aim])[0]
        telling.say(f"{start}if you still need a trick, {phrases.phrase(goal)}")
    elif goals:
        telling.say(f"{start}{_home(places)}")


def _later(places: Sequence[_Place]) -> list[str]:
    """What is done on most of these courses, though not always at the same point."""
    places = [place for place in places if place.course.is_made]
    firsts: dict[tuple[Suit, bool], dict[int, _Place]] = defaultdict(dict)
    for number, place in enumerate(places):
        for told in range(place.told, place.end):
            step = place._replace(told=told)
            if (
                step.next.kind not in (Technique.CASH, Technique.HOLD_UP)
                and not step.next.is_forced
            ):
                firsts[step.next.suit, step.next.kind is Technique.RUFF].setdefault(number, step)
    steps = [list(each.values()) for each in firsts.values()]
    common = [each for each in steps if _weight(each) >= _USUAL * _weight(places)]
    common = sorted(common, key=_weight, reverse=True)[:_MOST_LATER]
    common.sort(key=lambda each: sum(step.told for step in each) / len(each))
    return [phrases.phrase(_usual_manoeuvre(each)[0]) for each in common]


def _open(
    view: PlayerView, courses: Sequence[LineCourse], first: Card, telling: _Telling
) -> tuple[Manoeuvre | None, list[_Place]]:
    """Tells the trick on the table. Gives its manoeuvre, if declarer's side led, and the courses in
    which it goes the usual way."""
    seat = (view.turn - view.declarer) % 4
    # If he can claim at once, the order of the winners is the whole line.
    is_claim = usual((not each.settled, each.weight) for each in courses)[0] if courses else False
    places = [
        _Place(each, 0, each.settled if each.is_made and not is_claim else len(each.manoeuvres))
        for each in courses
    ]
    tricks = [(each.opening, each.weight) for each in courses if each.opening]
    if tricks := [(trick, weight) for trick, weight in tricks if trick.winner is not None]:
        winner = usual((trick.is_won and (trick.winner,), weight) for trick, weight in tricks)[0]
        alike = [(t, weight) for t, weight in tricks if (t.is_won and (t.winner,)) == winner]
        card, share = usual((trick.card_of(2 - seat), weight) for trick, weight in alike)
        sample = next(trick for trick, _ in alike if trick.card_of(2 - seat) == card)
        share *= sum(weight for _, weight in alike) / sum(weight for _, weight in tricks)
        telling.say(phrases.reply(sample, seat, is_sure=share > _NEARLY_ALWAYS))
        return None, [
            p for p in places if p.course.opening and p.course.opening.is_won == sample.is_won
        ]
    places = [place for place in places if place.course.manoeuvres and not place.course.opening]
    if not places:
        telling.say(f"play the {phrases.card_name(first)} from {phrases.PLACES[seat]}")
    elif view.trick:
        places = [place.after(1) for place in places]
        telling.say(phrases.third_hand(last := places[0].last, first))
        return last, places
    return None, places


def _usual_manoeuvre(places: Sequence[_Place]) -> tuple[Manoeuvre, list[_Place]]:
    """Of places with one aim. Also, after it, those that made just that manoeuvre."""
    # A course that fails stops short, and so would misstate the manoeuvre.
    voters = [place for place in places if place.course.is_made] or places
    voters = [place for place in voters if not place.next.is_forced] or voters
    way = usual((place.way, place.course.weight) for place in voters)[0]
    voters = [place for place in voters if place.way == way]
    places, sample = [place for place in places if place.way == way], voters[0].next
    finished = [place for place in voters if place.next.is_finished]
    if sample.kind is Technique.DRAW and _weight(finished) > _NEARLY_ALWAYS * _weight(voters):
        return _commonest(finished), [place.after() for place in places if place.next.is_finished]
    if sample.kind in (Technique.RUFF, Technique.DRIVE_OUT, Technique.DUCK, Technique.HOLD_UP):
        return _commonest(voters), [place.after() for place in places]
    # These name their cards, so that a later step must not use them again.
    cards = _usual_start([(place.next.cards, place.course.weight) for place in voters])
    later = [p.after(len(cards)) for p in places if p.next.cards[: len(cards)] == cards]
    told = next(p.after(len(cards)).last for p in voters if p.next.cards[: len(cards)] == cards)
    return told._replace(is_finished=False), later


def _commonest(places: Sequence[_Place]) -> Manoeuvre:
    cards = usual((place.next.cards, place.course.weight) for place in places)[0]
    return next(place.next for place in places if place.next.cards == cards)


def _usual_start(series: Sequence[tuple[tuple[Card, ...], float]]) -> tuple[Card, ...]:
    """The usual first card, and as many more as most of the series go on with."""
    start = usual((cards[:1], weight) for cards, weight in series)[0]
    while True:
        count = len(start)
        longer, share = usual(
            (cards[: count + 1], w) for cards, w in series if cards[:count] == start
        )
        if longer == start or share < _CLEAR_SIDE:
            return start
        start = longer


class _Fork(NamedTuple):
    """The words for the side that is soon told, and the other's places and condition."""

    aside: str
    places: list[_Place]
    condition: str


def _fork(places: Sequence[_Place], last: Manoeuvre, fewest: int) -> _Fork | None:
    """If something that declarer saw in the last manoeuvre decides his next goal."""
    lasts = [place.last for place in places]
    whole, best = _weight(_goals(places)), None
    most = _usual_aim(_goals(places))[1] + _GAIN_OF_A_FORK
    for sign, words in _signs(last):
        signs = list(map(sign, lasts))
        sides = [
            [p for p, s in zip(places, signs, strict=True) if s == is_so] for is_so in (True, False)
        ]
        goals = list(map(_goals, sides))
        if min(map(_weight, goals)) <= _WORTH_A_FORK * whole or min(map(len, goals)) < fewest:
            continue
        aims, shares = zip(*map(_usual_aim, goals), strict=True)
        right = (
            sum(share * _weight(side) for share, side in zip(shares, goals, strict=True)) / whole
        )
        if aims[0] == aims[1] or min(shares) < _CLEAR_SIDE or right <= most:
            continue
        short = min((0, 1), key=lambda side: (aims[side] is not None, _weight(goals[side])))
        doing = [place for place in goals[short] if place.aim == aims[short]]
        text = phrases.phrase(_usual_manoeuvre(doing)[0]) if aims[short] else _home(sides[short])
        best, most = _Fork(f"if {words[short]}, {text}", sides[1 - short], words[1 - short]), right
    return best


def _home(places: Sequence[_Place]) -> str:
    """For courses in which nothing is left to set up."""
    drawing = (
        p for p in places if any(m.kind is Technique.DRAW for m in p.course.manoeuvres[p.told :])
    )
    return f"{'draw trumps and ' * (2 * _weight(drawing) > _weight(places))}take your winners"


def _signs(last: Manoeuvre) -> Iterator[tuple[Callable[[Manoeuvre], bool], tuple[str, str]]]:
    """What may have happened in such a manoeuvre, with the words for yes and for no."""
    hand, theirs, dummy = last.tricks[0].hands
    suit = SUITS[last.suit]
    if last.is_a_try:
        yield (lambda each: each.tricks[-1].is_won), ("it wins", "it loses")
    for card in cards_in(theirs & suit)[: 1 if last.kind is not Technique.DRIVE_OUT else 0]:
        if card.rank >= _TEN and (hand | dummy) & suit & (1 << card.bit) - 1:
            name = f"the {phrases.card_name(card)}"
            yield partial(_has_appeared, card), (f"{name} appears", f"{name} does not appear")
    if last.kind is Technique.DRAW and last.is_finished:
        out = (theirs & suit).bit_count()
        most = (out + 1) // 2
        split = f"{most}-{out - most}"
        yield (
            (lambda each: each.is_finished and len(each.cards) <= most),
            (f"trumps break {split}", f"trumps are not {split}"),
        )
        return
    if last.is_from_the_top or last.kind is Technique.RUFF:
        name = "trumps" if last.kind is Technique.DRAW else f"the {last.suit.label}"
        yield (lambda each: each.is_finished), (f"{name} break", f"{name} do not break")
    if last.is_from_the_top or last.is_a_try:
        yield _has_shown_out, ("a defender shows out", "both follow")


def _has_appeared(card: Card, manoeuvre: Manoeuvre) -> bool:
    return any(card in trick.cards for trick in manoeuvre.tricks)


def _has_shown_out(manoeuvre: Manoeuvre) -> bool:
    cards = (trick.card_of(seat) for trick in manoeuvre.tricks for seat in (1, 3))
    return any(card and card.suit != manoeuvre.suit for card in cards)
