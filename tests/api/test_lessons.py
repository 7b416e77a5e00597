"""`lesson`, which must give the boards that the command and the web app give."""

import pickle
from collections import Counter

import pytest

from redouble import (
    CancelledError,
    InputError,
    RedoubleError,
    Seat,
    Vulnerability,
    deals,
    lesson,
    north,
    read_boards,
    south,
    write_boards,
)
from redouble.web.handlers.deals import dealt_set
from redouble.web.schemas.dealing import Order
from redouble.web.worker import Reporter
from tests.support.files import read_bytes

SCRIPT = """
title "Openings" dealer south vulnerable NS startboard 3 produce 7
strong = hcp(south) >= 20
condition hcp(south) >= 15
"""
QUOTAS = [(3, "strong"), (2, '"Spades" spades(south) >= 5'), (1, "predeal north SAK")]
NEVER = "hcp(north) % 2 + hcp(east) % 2 + hcp(south) % 2 + hcp(west) % 2 == 1"


def facts(boards):
    names = ("Event", "Description")
    return [
        (b.number, b.dealer, b.vulnerability, b.deal, [b.tags.get(name) for name in names])
        for b in boards
    ]


@pytest.mark.parametrize("rotation", ["none", "rotate", "alternate"])
@pytest.mark.parametrize("quotas", [[], QUOTAS], ids=["one kind", "mix"])
@pytest.mark.parametrize("count", [None, 20])
def test_all_three_front_ends_give_the_same_boards(redouble, rotation, quotas, count):
    boards = lesson(SCRIPT, count, quotas=quotas, seed=5, rotation=rotation)
    assert len(boards) == (count or (6 if quotas else 7))

    flags = [f"--quota={share}:{text}" for share, text in quotas]
    flags += [] if rotation == "none" else [f"--{rotation}"]
    flags += ["-n", count] if count else []
    written = redouble("deal", "-e", SCRIPT, *flags, "--seed", 5, "-o", "-").out
    assert facts(read_bytes(written)) == facts(boards)

    order = {"script": SCRIPT, "count": count, "seed": "5", "rotation": rotation}
    order["quotas"] = [{"share": share, "condition": text} for share, text in quotas]
    reply = dealt_set(Order.model_validate(order), Reporter(lambda _: None))
    assert facts(read_bytes(reply.pbn)) == facts(boards)


@pytest.mark.parametrize(
    "condition",
    [None, south.hcp >= 15, "hcp(south) >= 15", (south.hcp >= 15).where(lambda d: d.north.hcp % 2)],
    ids=repr,
)
def test_one_kind_has_the_deals_that_deals_gives(condition):
    boards = lesson(condition, 30, seed=2)
    assert [board.deal for board in boards] == list(deals(condition, 30, seed=2))


def test_a_mix_of_expressions_texts_and_functions():
    def even_north(deal):
        return deal.north.hcp % 2 == 0

    quotas = [(3, south.spades >= 6), (2, "hearts(south) >= 6"), (4, even_north)]
    boards = lesson(south.hcp >= 15, quotas=[*quotas, (1, north.clubs == 0, "A void")], seed=1)
    tests = {
        "south.spades >= 6": lambda deal: len(deal.south.spades) >= 6,
        "hearts(south) >= 6": lambda deal: len(deal.south.hearts) >= 6,
        "even_north": even_north,
        "A void": lambda deal: not len(deal.north.clubs),
    }
    kinds = Counter(board.tags["Description"] for board in boards)
    assert kinds == dict(zip(tests, (3, 2, 4, 1), strict=True))
    assert all(b.deal.south.hcp >= 15 and tests[b.tags["Description"]](b.deal) for b in boards)


def test_numbering_title_and_rotation(tmp_path):
    boards = lesson(south.hcp >= 20, 4, dealer="S", rotation="rotate", first_board=17, title="Big")
    assert [(board.number, board.dealer) for board in boards] == list(enumerate(Seat, 17))
    assert all(getattr(board.deal, board.dealer.name.lower()).hcp >= 20 for board in boards)
    write_boards(boards, tmp_path / "set.pbn")
    assert facts(read_boards(tmp_path / "set.pbn")) == facts(boards)
    assert boards[0].tags["Event"] == "Big"


def test_arguments_overrule_the_script():
    first, *_ = lesson(SCRIPT, dealer=Seat.NORTH, vulnerability="both", first_board=9, title="")
    assert (first.number, first.dealer, first.vulnerability) == (9, Seat.NORTH, Vulnerability.ALL)
    assert "Event" not in first.tags


def test_its_seed_deals_it_again():
    boards = lesson(south.hcp >= 15)
    assert len(boards) == 40
    assert lesson(south.hcp >= 15, seed=boards.seed, threads=1) == boards
    assert pickle.loads(pickle.dumps(boards)).seed == boards.seed
    assert (lesson("seed 7").seed, lesson("seed 7", seed=0).seed) == (7, 0)


def test_progress_counts_the_whole_mix():
    seen = []
    lesson(
        quotas=[(3, south.hcp >= 20), (5, lambda deal: deal.north.hcp > 15)], progress=seen.append
    )
    assert [state.done for state in seen] == sorted(state.done for state in seen)
    assert (seen[0].done, seen[-1].done, seen[-1].share) == (0, 8, 1)


@pytest.mark.parametrize("quotas", [[], [(1, "1"), (1, NEVER)]], ids=["one kind", "mix"])
def test_a_callback_cancels_a_search_that_finds_nothing(quotas):
    def progress(state):
        if state.tries > 100_000:
            raise CancelledError("enough")

    with pytest.raises(CancelledError, match="enough"):
        lesson(None if quotas else NEVER, quotas=quotas, progress=progress)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rotation": "rotate"}, "no dealer is named"),
        ({"count": 1, "quotas": [(9, "1"), (1, "1", "Rare")]}, "no room for Rare"),
        ({"condition": "generate 5"}, "fewer boards than the 40 wanted"),
        ({"quotas": [(1, "hcp(north) == 3 or 4")]}, "a number alone"),
    ],
)
def test_warnings_point_at_the_caller(arguments, message):
    with pytest.warns(UserWarning, match=message) as caught:
        lesson(**arguments)
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"count": 0}, InputError, "count is at least 1"),
        ({"count": 2.5}, TypeError, "count is a whole number"),
        ({"condition": 16}, TypeError, "a condition is"),
        ({"rotation": True}, InputError, 'rotation is "none", "rotate" or "alternate"'),
        ({"dealer": "X"}, InputError, "not a seat"),
        ({"vulnerability": "some"}, InputError, "not a vulnerability"),
        ({"first_board": 0}, InputError, "first_board is at least 1"),
        ({"first_board": 10**30}, InputError, "first_board is at most"),
        ({"title": 3}, TypeError, "title is text"),
        ({"threads": 0}, InputError, "threads is at least 1"),
        ({"quotas": "4:void"}, TypeError, "quotas is a list"),
        ({"quotas": {"void": 4}}, TypeError, "quotas is a list"),
        ({"quotas": [south.hcp > 3]}, TypeError, "a quota is"),
        ({"quotas": [(1, "1", 2)]}, TypeError, "a quota is"),
        ({"quotas": [("1", 4)]}, TypeError, "share is a whole number"),
        ({"quotas": [(0, "1")]}, InputError, "share is at least 1"),
        ({"quotas": [(1, "1"), (1, "vod")]}, InputError, "<quota 2>:1:1: error: unknown name"),
        ({"condition": "hcp(south) > 37"}, InputError, "This is never true"),
        ({"condition": south.hcp > 37}, InputError, "no deal can match south.hcp > 37$"),
        (
            {"condition": south.hcp > 20, "quotas": [(1, "hcp(south) < 9")]},
            InputError,
            r"match south.hcp > 20 and hcp\(south\) < 9$",
        ),
        ({"condition": 1 // (south.hcp - 10) > 0}, InputError, "division by zero"),
        ({"condition": NEVER, "effort": 1000}, RedoubleError, "gave up after finding 0 deals"),
        ({"condition": "generate 5 hcp(south) > 30"}, RedoubleError, "no deal matched"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        lesson(**arguments, seed=1)
