"""What alerts and explanations promise, and what they must not be taken to promise."""

import random

import pytest

from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import CALLS, Call
from redouble.bridge.cards import Suit
from redouble.robot.reading.notes import Promise, promise_of


def read(call: str, note: str = "") -> Promise:
    """A call that ends in ! is alerted."""
    return promise_of(Remark(note, call.endswith("!")), Call(call.rstrip("!")))


def summary(promise: Promise) -> str:
    parts = ["{}-{}".format(*promise.points)] if promise.points else []
    parts += [f"{suit.letter}{low}-{high}" for suit, (low, high) in promise.lengths.items()]
    return " ".join(parts + ["balanced"] * promise.is_balanced)


@pytest.mark.parametrize(
    ("call", "note", "expected"),
    [
        ("1NT", "15-17", "15-17"),
        ("1NT", "15–17 HCP", "15-17"),
        ("1NT", "15 to 17 points, balanced", "15-17 balanced"),
        ("1NT", "12-14 bal, may have 5M", "12-14 balanced"),
        ("1NT", "15-17 may have 5 card major", "15-17"),
        ("1NT", "15-17 (could be 14)", "14-17"),
        ("1NT", "15-17, balanced or nearly", ""),
        ("2C", "12+", "12-37"),
        ("2C", "Strong two club -- 19+ HCP; 23+ total points", "19-37"),
        ("1C!", "16+hcp any shape", "16-37"),
        ("2H", "6-9 points", "4-9"),
        ("3H", "limit raise, 10-12", "8-12"),
        ("1D!", "at most 7 HCP", "0-7"),
        ("1H", "5+ hearts", "H5-13"),
        ("1H", "5+!H", "H5-13"),
        ("1H", "4+♠", "S4-13"),
        ("1NT", "5+S", "S5-13"),
        ("2C", "5+!c 10-13 not 5332", "C5-13"),
        ("2H", "5 hearts and 4 spades", "S4-13 H5-13"),
        ("X", "Support double: exactly three hearts", "H3-3"),
        ("2S", "6 card suit", "S6-13"),
        ("2S", "weak two, 6-card suit, 5-10", "5-10 S6-13"),
        ("2D!", "5-5 majors", "S5-13 H5-13"),
        ("2C!", "5/4 in the majors", "S4-13 H4-13"),
        ("2NT!", "minors", "D4-13 C4-13"),
        ("2NT!", "5-5 hearts and clubs", "H5-13 C5-13"),
        ("2H!", "5-5 spades and a minor", "S5-13"),
        ("2H!", "4-5 hearts and a minor", "H4-13"),
        ("2D!", "11-15 hcp, threesuiter with short clubs", "11-15 C0-2"),
        ("3C!", "singleton or void", "C0-1"),
        ("4D!", "splinter", "D0-1"),
        ("3NT!", "A singleton or void in spades", "S0-1"),
        ("2H!", "transfer to spades", "S5-13"),
        ("1D!", "transfer to hearts", "H4-13"),
        ("2D!", "Transfer", "H5-13"),
        ("2D!", "transfer, 4+ hearts", "H4-13"),
        ("2D", "denies 4 spades", "S0-3"),
        ("2D!", "no 4-card major", "S0-3 H0-3"),
        ("2D", "balanced without fourcard majors", "S0-3 H0-3 balanced"),
        ("2H", "Four hearts, but not four spades", "S0-3 H4-13"),
        ("2S", "5+ spades, rarely 4", "S4-13"),
        ("2S", "Four spades, or three and a singleton; a minimum", "S3-13"),
        ("1H", "Five or more hearts, and 12 points or more, or fewer with good shape", "H5-13"),
        ("1NT", "11-13 balanced or 17-19 balanced", "11-19 balanced"),
        ("2C", "Major two-suiter -- 5+ !H; 11- HCP; 12-16 total points", "8-11 H5-13"),
        ("X", "Support double - 3 H -- 3+ !C; 3 !H; 11-21 HCP", "11-21 H3-3 C3-13"),
        ("3D", "twice rebiddable !D; 21- HCP; stop in !S; forcing to 3N", "0-21 D6-13"),
        ("2S", r"Nat. -- 3-\h; 4=\s; 12-14 HCP; GF", "12-14 S4-4 H0-3"),
    ],
)
def test_what_a_note_promises(call, note, expected):
    assert summary(read(call, note)) == expected


@pytest.mark.parametrize(
    "note",
    [
        *("", "4-4", "4-6", "5-4-3-1", "4333", "6+", "2/1", "1430", "14-30", "03-14", "0 or 3"),
        *("0-3", "A=1/5 or 4/5", "2 key cards", "8-9 tricks", "5-7 losers", "3+ controls"),
        *("may have 4 hearts", "may have 4 hearts and 4 spades", "4 hearts possible"),
        *("5+ hearts, usually", "5+ hearts?", "could be short", "not balanced", "semi-balanced"),
        *("does not deny 4 spades", "doesn't promise 4 hearts", "denies 4 hearts and 4 spades"),
        *("6 hearts or 6 spades", "6 hearts / 6 spades", "6 hearts, 6 spades, 6 clubs"),
        *("weak, or 20-22 balanced", "weak; or 20-22 balanced", "weak major, 20-22 balanced"),
        *("a) 6 hearts b) 22+", "multi: 6 hearts; 4441", "clubs or 15-19 balanced"),
        *("asks for 4 hearts", "asks partner, 4 hearts", "17+ HCP if fit", "if weak, 6 hearts"),
        *("to play 4♠", "forces 3!C", "2♥", "4S", "2 spade stoppers", "no spade stopper"),
        *("Inverted minors", "transfer completed", "not a splinter", "a major and a singleton"),
        *("6 card suit", "a 6-card major", "15-17 " * 100_000),
    ],
    ids=lambda note: note[:40],
)
def test_a_doubtful_note_promises_nothing(note):
    assert summary(read("2D!", note)) == ""


def test_a_short_club_may_be_long():
    assert read("1C!", "short club").lengths == {}
    assert read("3C!", "short clubs").lengths == {Suit.CLUBS: (0, 2)}


@pytest.mark.parametrize(
    ("call", "note", "is_artificial"),
    [
        ("2C!", "", True),
        ("2C", "", False),
        ("2C", "Stayman", True),
        ("1C!", "16+", True),
        ("2C", "majors", True),
        ("2H", "Jacoby transfer -- 5+ !S", True),
        ("4C", "splinter", True),
        ("2NT!", "minors", True),
        ("2H!", "5+ hearts and a minor", False),
        ("3H!", "natural, not forcing", False),
        ("2D", "not artificial", False),
        ("1NT!", "10-12", False),
        ("X!", "artificial", False),
    ],
)
def test_which_bids_are_artificial(call, note, is_artificial):
    assert read(call, note).is_artificial == is_artificial


def test_any_jumble_of_terms_promises_a_possible_range():
    words = "0 4 5 9 15 40 99 - + = , ; : / ( ) or no and !H ♠ hcp points card major minors"
    words += " balanced short transfer usually total suit max"
    rng = random.Random(1)
    for _ in range(3000):
        note = "".join(w + rng.choice(("", " ")) for w in rng.choices(words.split(), k=5))
        promise = promise_of(Remark(note), rng.choice(CALLS))
        assert all(0 <= low <= high <= 13 for low, high in promise.lengths.values()), note
        assert not promise.points or 0 <= promise.points[0] <= promise.points[1] <= 37, note
