"""A reader who has only a line's sentences must take the tricks that its table shows."""

import random
import re
from collections import defaultdict
from itertools import accumulate
from math import comb, prod
from typing import NamedTuple

import pytest

from redouble import suit
from tests.support.suits import PLENTY, SEATS, random_hands, result_in_table, results_of, start

NAMES = "two three four five six seven eight nine ten jack queen king ace"
NAMED = dict(zip(NAMES.split(), range(2, 15), strict=True))
ROUNDS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5}
THIRD_HAND = r"(play low|(?:play|win with|cover with) the \w+)"
SECOND_HAND = r"if \w+ (covers|plays [\w ,]+?)"
TOP = "play from the top"


class Words(NamedTuple):
    """What a line says of one round."""

    exceptions: list
    usual: list
    third_hands: list


def split(text, separator):
    """Outside brackets."""
    parts = []
    for piece in text.split(separator):
        is_open = parts and parts[-1].count("(") > parts[-1].count(")")
        parts.append(parts.pop() + separator + piece if is_open else piece)
    return parts


def unbracketed(text):
    """The parts of an exception, all but the first of which stand in its last brackets."""
    depths = list(accumulate((letter == "(") - (letter == ")") for letter in text))
    opening = max(place for place, depth in enumerate(depths[:-1]) if not depth) + 2
    if text[-1] != ")" or re.match(rf"{SECOND_HAND}, {THIRD_HAND}[;)]", text[opening:]):
        return [text]
    return [text[: opening - 2], *split(text[opening:-1], "; ")]


def clauses(run):
    for clause in split(run.removeprefix("otherwise "), ", then "):
        words, _, asides = clause.partition(" (")
        words = re.sub("^low to", "lead low to", words)
        if match := re.fullmatch(r"cash the ([\w, ]+ and \w+)", words):
            yield from ((f"cash the {card}", []) for card in re.split(", | and ", match[1]))
        elif match := re.fullmatch(r"duck (\w+) rounds(.*)", words):
            yield from [(f"duck a round{match[2]}", [])] * NAMED[match[1]]
        else:
            match = re.fullmatch(r"(.*?)( twice| (\w+) times)?", words)
            times = NAMED.get(match[3], 2) if match[2] else 1
            yield from [(match[1], re.findall(f"{SECOND_HAND}, {THIRD_HAND}[;)]", asides))] * times


def parse(parts, round):
    rounds = defaultdict(lambda: Words([], [], []))
    for part in parts:
        if match := re.fullmatch(rf"{SECOND_HAND} on the (\w+) round, {THIRD_HAND}(.*)", part):
            when, rest = ROUNDS[match[2]], match[4]
            then = unbracketed(rest[7:]) if rest.startswith(", then ") else split(rest[2:-1], "; ")
            rounds[when].third_hands.append((match[1], match[3], parse(then, when + 1)))
        elif match := re.fullmatch(
            r"if (.*?), ((?:cash|lead|run|finesse|duck|play|overtake) .*)", part
        ):
            rounds[round].exceptions.append((match[1], parse(unbracketed(match[2]), round)))
        else:
            for words, asides in clauses(part):
                rounds[round].usual.append(words)
                rounds[round].third_hands.extend((*aside, None) for aside in asides)
                round += 1
    return rounds


def is_among(card, words):
    ranks = [NAMED[word] for word in re.findall(r"\w+", words) if word in NAMED]
    if not ranks:
        return card >= 10 if "an honour" in words else card < 10
    return (
        card in ranks
        or ("higher" in words and card > ranks[0])
        or ("lower" in words and card < ranks[0])
    )


def is_so(words, falls):
    """`falls` has for each round whether it was won, and East's and West's cards."""
    if match := re.search(r"the (\w+) round", words):
        falls = [falls[ROUNDS[match[1]]]]
    elif " has " not in words:
        falls = falls[-1:]
    if words.endswith(("holds", "loses")) or words.startswith("you"):
        return falls[0][0] == (words.endswith("holds") or "won" in words)
    if "loses to" in words:
        return is_among(falls[0][2], words.partition("loses to")[2])
    seats = [SEATS[words[:4]]] if words[:4] in SEATS else [0, 1]
    is_seen = any(is_among(fall[1][seat], words) for fall in falls for seat in seats)
    return is_seen != bool(re.search("nobody|has not", words))


def meanings(words, hands):
    """Each way to take the words: the hand, its card, third hand's, and whether that covers."""
    low = [hand[0] if hand else 0 for hand in hands]
    named = [NAMED[word] for word in re.findall(r"the (\w+)", words)]
    covers = not re.search("duck|whatever", words)
    if seat := re.search("from (North|South)", words):
        return [(hand := SEATS[seat[1]], low[hand], low[1 - hand], covers)]
    if not named:
        return [(hand, low[hand], low[1 - hand], covers) for hand in (0, 1) if low[hand]]
    holder = int(named[0] in hands[1])
    if re.match("finesse|lead low", words):
        return [(1 - holder, low[1 - holder], named[0], covers)]
    return [(holder, named[0], [*named, low[1 - holder]][1], covers)]


class Reader:
    """`need` has the tricks still to be taken in each layout."""

    def __init__(self, spot):
        self.is_free = min(spot.entries) == PLENTY

    def succeeds(self, rounds, spot, need, falls):
        if falls and all(meets(result, need) for result in results_of(spot)):
            return True  # Nothing is left to guess, or a defender has shown out.
        words = rounds[len(falls)]
        for condition, instead in words.exceptions:
            if all(is_so(each, falls) for each in condition.split(" and ")):
                return self.succeeds(instead, spot, need, falls)
        if words.usual in ([], [TOP]):
            ways, rounds, words = self.top_play(spot), parse([], 0), Words([], [], [])
        else:
            ways = meanings(*words.usual, spot.hands)
        return bool(ways) and all(
            way[:2] in spot.leads() and self.answers(second, way, words, rounds, spot, need, falls)
            for way in ways
            for second in spot.plays(way[0], spot.layouts)
        )

    def top_play(self, spot):
        """The short hand's top cards come first."""
        highest = max(spot.hands[0] + spot.hands[1], default=0)
        bar = max((card for card in sum(min(spot.layouts), ()) if card < highest), default=0)
        for hand in sorted((0, 1), key=lambda hand: len(spot.hands[hand])):
            own, opposite = spot.hands[hand], spot.hands[1 - hand]
            if own and own[-1] > bar:
                if opposite and spot.on_lead == (1 - hand,) and not self.is_free:
                    return [(1 - hand, opposite[0], own[-1], False)]
                if (hand, own[-1]) in spot.leads():
                    return [(hand, own[-1], [*opposite, 0][0], False)]
        return []

    def answers(self, second, way, words, rounds, spot, need, falls):
        hand, lead, planned, covers = way
        opposite = spot.hands[1 - hand] or (0,)
        thirds = [planned] if second else opposite
        if covers and second > max(lead, planned):
            thirds = [min((card for card in opposite if card > second), default=opposite[0])]
            rounds = rounds if thirds == [planned] else None
        for when, reply, then in words.third_hands if second else ():
            if second > lead if when == "covers" else is_among(second, when):
                thirds, rounds = [NAMED.get(reply.split()[-1], opposite[0])], then
                break
        return any(
            third in opposite
            and all(
                self.goes_on(
                    rounds,
                    after,
                    renamed,
                    need,
                    [*falls, (won, (second, fourth)[:: 1 - 2 * hand], fourth)],
                )
                for fourth, won, after, renamed in spot.rounds(hand, lead, second, third)
            )
            for third in thirds
        )

    def goes_on(self, rounds, spot, renamed, need, falls):
        need = {new: need[old] - falls[-1][0] for old, new in renamed.items()}
        if 0 in falls[-1][1]:
            return meets(*results_of(spot), need)
        if rounds is not None:
            return self.succeeds(rounds, spot, need, falls)
        return meets(max(results_of(spot), key=lambda result: average(result, falls)), need)


def meets(result, need):
    return all(result[layout] >= need[layout] for layout in need)


def average(result, falls):
    """But for a constant factor."""
    total = 0
    for (east, west), tricks in result.items():
        cases = prod(comb((east + west).count(card), west.count(card)) for card in set(west))
        others = 26 - 2 * len(falls) - len(east + west)
        total += tricks * cases * comb(others, 13 - len(falls) - len(west))
    return total


def follows(answer, words, table, **limits):
    """Whether one line's words take the tricks of a line's table."""
    spot, _ = start(answer.north.strip("-"), answer.south.strip("-"), **limits)
    parts = [step[0].lower() + step[1:-1] for step in answer.lines[words].all_steps]
    need = result_in_table(answer, table, spot.layouts)
    return not answer.chances or Reader(spot).succeeds(parse(parts, 0), spot, need, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "hands", ["AQ432 8765", "KJ92 A43", "AJ32 K954", "AQT32 654", "J92 A8543", "KQT2 543"]
)
def test_the_words_are_those_of_their_own_table_and_of_no_other(hands):
    answer = suit(*hands.split())
    lines = range(len(answer.lines))
    assert len(lines) > 1
    for words in lines:
        assert [table for table in lines if follows(answer, words, table)] == [words]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_the_words_take_the_tables_tricks(seed):
    chance = random.Random(seed)
    hands = random_hands(chance, chance.randint(6, 8))
    limits = {"south_entries": seed % 2, "north_entries": chance.randint(0, 2)} if seed < 6 else {}
    answer = suit(*hands, **limits)
    assert all(follows(answer, line, line, **limits) for line in range(len(answer.lines)))


@pytest.mark.parametrize(
    ("hands", "words"),
    [
        ("AJ9xx Kxx", "Cash the king, then finesse the jack."),
        ("AJ9 xxx", "Finesse the nine, then finesse the jack."),
        ("KQx xxx", "Lead low to the king, then low to the queen."),
        ("Axx Qxx", "Cash the ace, then lead low to the queen."),
        ("Kxxx Qxxx", "Lead low to the queen, then duck a round."),
        ("AKQx xxx", "Play from the top."),
        # Eight ever, nine never.
        ("AKJxx xxx", "Cash the ace, then finesse the jack."),
        ("AKJxx xxxx", "Cash the ace and king."),
        # Restricted choice.
        (
            "AKTxx xxxx",
            "Cash the ace. If East drops an honour, finesse the ten. Otherwise play from the top.",
        ),
        # Only one order of the top cards picks up J10xx.
        ("KQ9xx Axxx", "Cash the ace, then play from the top."),
        ("AKT9x xx", "Finesse the nine, then finesse the ten."),
    ],
)
def test_the_classics_read_as_in_a_textbook(hands, words):
    assert " ".join(suit(*hands.split()).lines[0].steps) == words


def test_a_hand_with_no_entry_overtakes():
    [line] = suit("AKQxx", "J", north_entries=0).lines
    assert line.steps[0].startswith("Overtake the jack with the ace")


def test_a_play_that_is_all_exceptions_is_still_described():
    limits = {"north_entries": 1, "south_entries": 0, "leader": "North"}
    answer = suit("K98765", "J32", **limits)
    assert all(follows(answer, line, line, **limits) for line in range(len(answer.lines)))


def test_a_lines_rarer_cases_are_kept_apart():
    [line] = suit("AJ9", "xxx").lines
    assert line.all_steps[:-1] == line.steps
    assert line.all_steps[-1].startswith("If West plays the king or queen on the first round, win")
