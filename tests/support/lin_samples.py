"""One deal as BBO spells it, for the tests of LIN and of links."""

from dataclasses import replace

from hypothesis import strategies as st

from redouble.bridge.annotations import NO_ANNOTATIONS
from redouble.bridge.deals import Deal
from tests.support.files import read_bytes

DEAL = Deal.parse("N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652")
SOUTH, WEST = "SK9862H873D98CJ74", "SJHJT94DAJ5CAT652"
NORTH, EAST = "SQ73HAQ52D762CQ83", "SAT54HK6DKQT43CK9"
HANDS = f"{SOUTH},{WEST},{NORTH},"
# North deals, and East plays 3NT and wins the first trick.
AUCTION = "mb|p|mb|1N|mb|p|mb|3N|mb|p|mb|p|mb|p|"
CALLS = ("P", "1NT", "P", "3NT", "P", "P", "P")
TRICK = "pc|S6|pc|SJ|pc|SQ|pc|SA|"


def bridge_of(board):
    return replace(board, tricks=None, tags={}, annotations=NO_ANNOTATIONS)


def damaged(text, pieces):
    """A strategy for the text with a few spans replaced."""

    def edited(edits):
        result = text
        for start, length, piece in edits:
            result = result[:start] + piece + result[start + length :]
        return result.encode()

    edit = st.tuples(
        st.integers(0, len(text)), st.integers(0, 8), st.sampled_from(pieces) | st.text(max_size=2)
    )
    return st.lists(edit, min_size=1, max_size=4).map(edited)


def skipping(text):
    errors = []
    return read_bytes(text, on_damage=errors.append), list(map(str, errors))
