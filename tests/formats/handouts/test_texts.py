"""Users' text in a handout: suit symbols, and how long it may be."""

import tracemalloc

import pytest

from redouble import Board, InputError, write_boards
from redouble.bridge.annotations import Annotations, Remark
from tests.support.files import written
from tests.support.handouts import sheets

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
pytestmark = pytest.mark.parametrize("kind", ["pdf", "html"])


def with_text(place, text):
    if place == "note":
        return Board(DEAL, auction="1NT", annotations=Annotations(calls={0: Remark(text)}))
    if place == "comment":
        return Board(DEAL, annotations=Annotations(comments={"Deal": (text,)}))
    return Board(DEAL, tags={place: text})


@pytest.mark.parametrize("place", ["Event", "Description", "North", "Room", "note", "comment"])
def test_suit_codes_become_symbols(kind, place):
    [page] = sheets([with_text(place, r"1!S 2!h \D !CAK Go!Slam")], kind)
    assert "1♠2♥♦♣AKGo!Slam" in page.text.replace(" ", "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "what", "limit"),
    [
        ("Event", "tag Event", 10_000),
        ("Description", "tag Description", 10_000),
        ("West", "tag West", 10_000),
        ("note", "commentary", 100_000),
        ("comment", "commentary", 100_000),
    ],
)
def test_a_text_is_printed_whole_up_to_its_limit(kind, place, what, limit, tmp_path):
    pages = sheets([with_text(place, "z" * limit)], kind)
    assert sum(page.text.count("z") for page in pages) == limit
    cause = (
        f"board 1's {what} has {limit + 1:,} characters, and the limit in a handout is {limit:,}"
    )
    with pytest.raises(InputError, match=cause):
        write_boards([with_text(place, "z" * (limit + 1))], tmp_path / f"set.{kind}")
    assert not list(tmp_path.iterdir())


def test_short_comments_count_together(kind, tmp_path):
    board = Board(DEAL, annotations=Annotations(comments={"Deal": ("ab",) * 50_001}))
    with pytest.raises(InputError, match="commentary has 100,002 characters"):
        write_boards([board], tmp_path / f"set.{kind}")


@pytest.mark.slow
def test_the_longest_comment_takes_little_memory(kind):
    board = with_text("comment", "z" * 100_000)
    tracemalloc.start()
    written([board], kind)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000
