"""Puts a line's instructions into a player's words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from redouble.analysis.suit.combination import DEFENDERS, HANDS, TEN, each_card, highest, lowest
from redouble.analysis.suit.cues import Cue
from redouble.analysis.suit.instructions import Instruction, ThirdHand
from redouble.analysis.suit.plays import RoundPlay
from redouble.bridge.wording import NUMBERS, RANK_NAMES, listed

_ORDINALS = "first second third fourth fifth sixth".split()  # noqa: SIM905
_EIGHT, _NINE, _QUEEN = TEN >> 2, TEN >> 1, TEN << 2
_FROM_THE_TOP = "play from the top"
# The short form of a line has this many exceptions at most, and none that matters less than this.
_MOST_EXCEPTIONS = 3
_LEAST_IMPORTANCE = 0.004
# An exception to an exception is harder to read, so it counts for less.
_NESTED = 0.25
_END = Instruction((), None)


def shortened(instructions: Sequence[Instruction]) -> Sequence[Instruction]:
    """Without the exceptions that matter least."""
    ranked = sorted(_importances(instructions, 1), reverse=True)
    return _pruned(instructions, 1, max([_LEAST_IMPORTANCE, *ranked[_MOST_EXCEPTIONS:]]))


def _importances(instructions: Sequence[Instruction], scale: float) -> Iterator[float]:
    for each in instructions:
        if each.cues:
            yield scale * each.importance
        inner = scale * _NESTED if each.cues else scale
        for hand in each.third_hands:
            yield inner * hand.importance
            yield from _importances(hand.then or (), inner * _NESTED * _NESTED)
        yield from _importances(each.then, inner)


def _pruned(instructions: Sequence[Instruction], scale: float, bar: float) -> list[Instruction]:
    kept = []
    for each in instructions:
        if each.cues and scale * each.importance <= bar:
            continue
        inner = scale * _NESTED if each.cues else scale
        third_hands = [
            hand._replace(then=hand.then and _pruned(hand.then, inner * _NESTED * _NESTED, bar))
            for hand in each.third_hands
            if inner * hand.importance > bar
        ]
        kept.append(each._replace(third_hands=third_hands, then=_pruned(each.then, inner, bar)))
    return kept


def sentences(instructions: Sequence[Instruction]) -> list[str]:
    """The main path, with each exception where it arises."""
    parts = _parts(instructions, ())
    if len(parts) == 1 and re.fullmatch(r"(cash|lead) the \w+|duck a round", parts[0]):
        parts[0] += f", then {_FROM_THE_TOP}"
    return [f"{part[0].upper()}{part[1:]}." for part in parts]


def _parts(instructions: Sequence[Instruction], before: tuple[RoundPlay, ...]) -> list[str]:
    """Each is a run of plays, or one exception. `before` has the rounds so far."""
    *exceptions, usual = (
        instructions if instructions and not instructions[-1].cues else [*instructions, _END]
    )
    parts = [
        f"if {_condition(each.cues, before)}, {_as_one(_parts([each._replace(cues=())], before))}"
        for each in exceptions
    ]
    run = [usual]
    while len(run[-1].then) == 1 and not run[-1].then[0].cues:
        run += run[-1].then
    plays = tuple(each.play for each in run if each.play)
    parts.append(("otherwise " if exceptions else "") + _run(run))
    if run[-1].then:
        parts += _parts(run[-1].then, (*before, *plays))
    for round, (each, play) in enumerate(zip(run, plays, strict=False), len(before)):
        so_far = (*before, *plays)[:round]
        parts += [
            _side_line(hand, play, so_far) for hand in each.third_hands if hand.then is not None
        ]
    return parts


def _as_one(parts: list[str]) -> str:
    """With all but the first in brackets, to show how far an exception reaches."""
    return f"{parts[0]} ({'; '.join(parts[1:])})" if parts[1:] else parts[0]


def _run(run: list[Instruction]) -> str:
    clauses = []
    for each in run:
        if each.play is None:
            return _FROM_THE_TOP
        asides = [
            f"{_second_plays(hand, each.play)}, {_third_plays(hand, each.play)}"
            for hand in each.third_hands
            if hand.then is None
        ]
        clauses.append(_as_one([_play(each.play), *asides]))
    # A player would not repeat himself.
    joined = []
    for words, alike in groupby(clauses, lambda words: re.sub(r"^(cash the) \w+$", r"\1", words)):
        cards = [each.split()[-1] for each in alike]
        if words == "cash the":
            joined.append(f"{words} {listed(cards)}")
        elif len(cards) > 1 and "a round" in words:
            joined.append(words.replace("a round", f"{NUMBERS[len(cards)]} rounds"))
        else:
            joined.append(
                words + ["", " twice", *(f" {n} times" for n in NUMBERS[3:])][len(cards) - 1]
            )
    return re.sub(r"(?<=low to the )(\w+, then) lead (?=low to)", r"\1 ", ", then ".join(joined))


def _name(card: int) -> str:
    return RANK_NAMES[card.bit_length() + 1]


def _is_low(card: int, hand: int) -> bool:
    return card == lowest(hand) and card < TEN


def _play(play: RoundPlay) -> str:
    lead, third, hand = _name(play.lead), _name(play.third), HANDS[play.hand].label
    leads_low = _is_low(play.lead, play.hands[play.hand])
    follows_low = play.third == lowest(play.opposite)
    if play.lead > play.missing and play.lead > play.third:
        return f"cash the {lead}" + ("" if follows_low else f", unblocking the {third}")
    if leads_low and follows_low and play.high < TEN and (words := _low_play(play)):
        return words
    if play.lead > play.third:
        verb = "run" if play.is_finesse else "lead"
        if not play.covers and play.is_finesse:
            return f"run the {lead}, and duck even if it is covered"
        return f"{verb} the {lead}" + ("" if follows_low else f", unblocking the {third}")
    if not play.covers and play.is_finesse:
        return f"lead low from {hand}, and play the {third} whatever {_second(play)} does"
    if play.lead > play.missing and not leads_low:
        return f"overtake the {lead} with the {third}"
    if not leads_low:
        return f"lead the {lead} to the {third}"
    is_tenace = play.is_finesse and play.third >= _EIGHT and play.opposite >= _QUEEN
    return f"finesse the {third}" if is_tenace else f"lead low to the {third}"


def _low_play(play: RoundPlay) -> str:
    """For the lowest card from both hands. Empty if one of them is high enough to be named."""
    hand = HANDS[play.hand].label
    if not play.third:
        return "lead low" if play.lead < _EIGHT or play.lead < lowest(play.missing) else ""
    if not play.covers:
        return "duck a round" if play.is_two_way else f"duck a round, leading from {hand}"
    if play.high < lowest(play.missing):
        return f"lead low from {hand} and cover {_second(play)}'s card"
    return ""


def _second(play: RoundPlay) -> str:
    return DEFENDERS[play.hand].label


def _second_plays(hand: ThirdHand, play: RoundPlay) -> str:
    if (
        play.lead > max(play.third, _EIGHT)
        and hand.seconds & play.missing == play.missing & -play.lead
    ):
        return f"if {_second(play)} covers"
    return f"if {_second(play)} plays {_cards(hand.seconds, play.missing)}"


def _third_plays(hand: ThirdHand, play: RoundPlay) -> str:
    if hand.card == lowest(play.opposite) and hand.card < max(lowest(hand.seconds), play.lead):
        return "play low"
    if hand.card > play.missing:
        return f"win with the {_name(hand.card)}"
    is_cover = hand.card > hand.seconds > play.high
    return f"{'cover with' if is_cover else 'play'} the {_name(hand.card)}"


def _side_line(hand: ThirdHand, play: RoundPlay, before: tuple[RoundPlay, ...]) -> str:
    parts = _parts(hand.then or (), (*before, play._replace(third=hand.card)))
    when = f"{_second_plays(hand, play)} on the {_ORDINALS[len(before)]} round"
    if parts[0].startswith("if "):
        return f"{when}, {_as_one([_third_plays(hand, play), *parts])}"
    return f"{when}, {_third_plays(hand, play)}, then {_as_one(parts)}"


def _cards(cards: int, missing: int) -> str:
    """`the queen or ten`, `an honour` or `a small card`, among those that may be `missing`."""
    cards = cards & missing or cards
    count = cards.bit_count()
    if count > 1 and cards == missing & -TEN:
        return "an honour"
    if count > 1 and cards == missing & TEN - 1:
        return "a small card"
    if count > 2 and cards == missing & -lowest(cards):
        return f"the {_name(lowest(cards))} or higher"
    if count > 2 and cards == missing & 2 * highest(cards) - 1:
        return f"the {_name(highest(cards))} or lower"
    return "the " + listed(map(_name, reversed(each_card(cards))), "or")


def _condition(cues: Sequence[Cue], before: tuple[RoundPlay, ...]) -> str:
    last = len(before) - 1
    in_order = sorted(cues, key=lambda cue: (-1 if cue.round is None else cue.round, -cue.cards))
    if any(cue.round == last and _is_loss(cue, before[-1]) for cue in cues):
        in_order = [cue for cue in in_order if cue.cards or cue.round != last]
    return " and ".join(_cue(cue, before) for cue in in_order)


def _is_loss(cue: Cue, play: RoundPlay) -> bool:
    """Whether fourth hand beats a card that had been named."""
    is_named = play.high >= TEN or (play.covers and play.high > lowest(play.missing))
    is_fourth = cue.defender == 1 - play.hand and play.high < lowest(cue.cards)
    return is_named and is_fourth


def _cue(cue: Cue, before: tuple[RoundPlay, ...]) -> str:
    who = "" if cue.defender is None else DEFENDERS[cue.defender].label
    if cue.round is None:
        cards = _cards(cue.cards, before[0].missing)
        if not cue.holds:
            return (
                f"{cards} has not appeared"
                if cue.cards.bit_count() == 1
                else f"nobody has played {cards}"
            )
        return f"{who} has played {cards}" if who else f"{cards} has appeared"
    play = before[cue.round]
    cards, ours = _cards(cue.cards, play.missing), _name(play.high)
    if cue.round < len(before) - 1:
        round = f"the {_ORDINALS[cue.round]} round"
        if not cue.cards:
            return f"you {'won' if cue.holds else 'lost'} {round}"
        return f"{who} played {cards} on {round}" if who else f"{cards} fell on {round}"
    if not cue.cards:
        return f"the {ours} {'holds' if cue.holds else 'loses'}"
    if _is_loss(cue, play):
        return f"the {ours} loses to {cards}"
    drops = play.high > play.missing and lowest(cue.cards) >= _NINE
    return (
        f"{who} {'drops' if drops else 'plays'} {cards}"
        if who
        else f"{cards} {'drops' if drops else 'appears'}"
    )
