"""A file's line that is a deal in any spelling, sound or damaged, is never passed over."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redouble import Deal, InputError
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.formats.read import read_boards
from tests.support.solver_deals import DEAL, SPELLINGS

ENDINGS = {
    "N:♠AQ♥2♦♣ ♠54♥3♦♣ ♠32♥A♦♣ ♠KJ♥4♦♣": "N:AQ.2.. 54.3.. 32.A.. KJ.4..",
    "sa hk dq cj": "N:A... .K.. ..Q. ...J",
    "e SA, s SK, w SQ, n SJ": "N:J... A... K... Q...",
}
DAMAGED = [
    "♠Q73♥AQ52♦762♣Q83 ♠AT54♥K6♦KQT43♣K9 ♠K9862♥873♦98♣J74",
    "SQ73HAQ52D762CQ83 SAT54HK6DKQT43CK9",
    "♠Q7x ♥AQxx ♦xxx ♣Q83",
    "N:♠Q73♥A",
    "♠AQ ♠54 ♠32",
    "♠AQ ♠54 ♠32 ♠K6 is the finesse from last week",
    "SAQ S54 S32 SAJ",
    "AQ... 54... 32...",
]


@pytest.fixture
def read(tmp_path):
    def deals(*lines):
        (path := tmp_path / "deals").write_text("\n".join(lines), encoding="utf-8")
        return [str(board.deal) for board in read_boards(path)]

    return deals


@pytest.mark.parametrize(("line", "deal"), (dict.fromkeys(SPELLINGS, DEAL) | ENDINGS).items())
def test_every_spelling_is_read(read, line, deal):
    other = "N:2... 3... 4... 5..."
    assert read(line, other, line) == [deal, other, deal]


@pytest.mark.parametrize("line", DAMAGED)
def test_a_damaged_line_is_refused(read, line):
    with pytest.raises(InputError, match="line 2"):
        read(DEAL, line, DEAL)


@pytest.mark.parametrize("line", [*SPELLINGS, *DAMAGED])
def test_hands_after_a_pbn_files_play_are_refused(read, line):
    with pytest.raises(InputError, match=r"line 4: .* outside a Deal tag"):
        read(f'[Deal "{DEAL}"]', '[Play "S"]', "S6 SJ SQ SA", line)


@pytest.mark.parametrize(
    "title",
    ["♠ ♥ ♦ ♣", "S H D C NT", "- - - -", "Stack data", "4♠ by South, on the ♥K lead", "1 2 3 4"],
)
def test_titles_are_passed_over(read, title):
    assert read(title, DEAL, title) == [DEAL]


@given(
    st.sampled_from(["", "w:", "South : "]),
    st.lists(
        st.sampled_from(["{}...", ".-.{}.", "♠{}", "c{}", "S H {} D - C"]), min_size=4, max_size=4
    ),
    st.sampled_from([" ", "\t", ",", " , "]),
)
def test_the_smallest_endings_are_seen_in_any_mix_of_spellings(start, forms, between):
    text = start + between.join(map(str.format, forms, ["A", "k", "10", "2"]))
    assert Deal.parse(text).size == 1
    assert holds_a_hand(text)
