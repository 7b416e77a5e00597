"""Finding a player's boards by seat or name."""

import pytest

from redouble import Board, InputError, Seat
from redouble.analysis.review.players import find_player

DEAL = "N:75.K83.KQJT4.762 962.J975.A83.QT8 A83.AQ4.962.AK53 KQJT4.T62.75.J94"
BOARDS = [
    Board(DEAL, tags={"Room": "Open", "North": "Erik Sælensminde", "South": "Ann Lee"}),
    Board(DEAL, tags={"Room": "Closed", "North": "Ann Leeds", "East": "José García"}),
    Board(DEAL, number=2, tags={"Room": "Closed", "West": "ANN  LEE", "North": "?"}),
]


@pytest.mark.parametrize(
    ("who", "name", "seats"),
    [
        ("lee", "Ann Lee", "SW"),
        ("Lee, Ann", "Ann Lee", "SW"),
        ("leed", "Ann Leeds", "N"),
        ("garcia", "José García", "E"),
        ("j. garc", "José García", "E"),
        ("saelens", "Erik Sælensminde", "N"),
        ("minde", "Erik Sælensminde", "N"),
        ("north", "North (Ann Leeds and Erik Sælensminde)", "NNN"),
        (Seat.EAST, "East (José García)", "EEE"),
    ],
)
def test_a_player_is_found_as_people_type_the_name(who, name, seats):
    found, sittings = find_player(BOARDS, who)
    assert (found, "".join(each.seat.letter for each in sittings)) == (name, seats)


def test_a_room_tells_the_two_norths_apart():
    name, sittings = find_player(BOARDS, "N", "open room")
    assert (name, [each.board for each in sittings]) == ("North (Erik Sælensminde)", BOARDS[:1])


@pytest.mark.parametrize(
    ("boards", "who", "room", "message"),
    [
        (BOARDS, "ann", None, "may be Ann Lee or Ann Leeds"),
        (BOARDS, "bob", None, "Ann Lee, Ann Leeds, Erik Sælensminde and José García"),
        (BOARDS, "", None, "no player is called"),
        (BOARDS, "N", "3", "the rooms are Closed and Open"),
        ([Board(DEAL)], "bob", None, "the boards name no players"),
        ([Board(DEAL, tags={"North": "GIB", "West": "GIB"})], "gib", None, "sits North and West"),
        ([], "N", None, "no board"),
    ],
)
def test_a_doubtful_player_is_refused_with_the_choices(boards, who, room, message):
    with pytest.raises(InputError, match=message):
        find_player(boards, who, room)
