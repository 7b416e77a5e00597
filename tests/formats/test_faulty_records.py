"""A fault in an optional part of a record never costs its board, or gives a false value."""

import re

import pytest

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.formats.reading import Detail
from tests.support.files import losses, read_bytes, written

NORTH, EAST, SOUTH, WEST = HANDS = (
    "Q73.AQ52.762.Q83", "AT54.K6.KQT43.K9", "K9862.873.98.J74", "J.JT94.AJ5.AT652",
)  # fmt: skip
DEAL = "N:" + " ".join(HANDS)
TAG = f'[Deal "{DEAL}"]\n'
PLAYED = TAG + '[Declarer "E"]\n[Contract "3NT"]\n'
# East wins both.
TWO_TRICKS = '[Play "S"]\nS6 SJ SQ SA\nD8 D5 D2 DK\n'
EIGHT_CARDS = "S6 SJ SQ SA DK D8 D5 D2"
ARCHIVE = "% PBN (c) rpbridge.net\n"
LIN_SOUTH, LIN_WEST, LIN_NORTH = "SK9862H873D98CJ74", "SJHJT94DAJ5CAT652", "SQ73HAQ52D762CQ83"
MD = f"md|3{LIN_SOUTH},{LIN_WEST},{LIN_NORTH},|"
VIEWER = "https://www.bridgebase.com/tools/handviewer.html?"
LINK = f"{VIEWER}s={LIN_SOUTH}&w={LIN_WEST}&n={LIN_NORTH}"
DDLINE = "|".join(HANDS) + "|7 5 3 4 4|6 8 10 9 9|7 5 3 4 4|6 8 10 9 9"


def cards(board):
    return " ".join(map(str, board.play))


def copied(board, **options):
    [again] = read_bytes(written([board], "pbn"), **options)
    return again


def errors_in(text, **options):
    errors = []
    read_bytes(text, on_damage=errors.append, **options)
    return list(map(str, errors))


@pytest.mark.parametrize(
    ("result", "play", "final"),
    [
        ("2", TWO_TRICKS, None),
        ("EW 2", TWO_TRICKS, None),
        ("NS 0", TWO_TRICKS, None),
        ("NS 0 EW 2", TWO_TRICKS, None),
        ("2", TWO_TRICKS + "- - - D3\n", None),
        ("2", TWO_TRICKS + "D9 DA D6 S4\nH3 HJ H2 H6\n", None),
        ("0", '[Play "S"]\nS6\n', None),
        ("0", '[Play "S"]\n', None),
        ("2", TWO_TRICKS + "*\n", 2),
        ("9", TWO_TRICKS, 9),
        ("NS 4", TWO_TRICKS, 9),
        ("NS 11 EW 2", TWO_TRICKS, 2),
        ("9", '[Play "S"]\nS6\n', 9),
        ("2", TWO_TRICKS + "- - - -\n" * 11, None),
        ("2", '[Score "NS 350"]\n' + TWO_TRICKS, 2),
        ("0", "", 0),
    ],
)
def test_a_running_result_is_not_final(result, play, final):
    [board] = read_bytes(f'{PLAYED}[Result "{result}"]\n{play}')
    assert board.result == final
    assert copied(board) == board


def test_a_running_result_is_explained(caplog):
    read_bytes(f'{PLAYED}[Result "2"]\n{TWO_TRICKS}')
    assert "line 4: the play stops with no *" in caplog.text


@pytest.mark.parametrize("text", [f"{MD}ah|Board 4|", f"qx|o4|{MD}", f"{LINK}&b=4"])
def test_bbo_takes_no_vulnerability_from_the_number(text):
    [board] = read_bytes(text)
    assert (board.number, board.dealer) == (4, Seat.NORTH)
    assert board.vulnerability is Vulnerability.NONE


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('[OptimumResultTable "Declarer Suit Tricks"]\nE S 8', "line 2: .* no Denomination"),
        ('[OptimumResultTable "Declarer;Denomination;Result"]\nN S 3\nN H 14', "line 4: '14'"),
        ('[OptimumResultTable "Declarer;Denomination;Result"]\nN S', "line 3: .* cut short"),
        ('[DoubleDummyTricks "123"]', "line 2: DoubleDummyTricks must be 20 digits"),
    ],
)
def test_a_faulty_table_is_not_used_but_is_copied(caplog, table, cause):
    [board] = read_bytes(TAG + table)
    assert board.tricks is None
    assert re.search(f"{cause}.*; board 1 is read without this table", caplog.text)
    assert table in written([board], "pbn").decode().replace("\r", "")


def test_a_heading_may_have_spaces_for_semicolons():
    [board] = read_bytes(TAG + '[OptimumResultTable "Declarer Denomination Result"]\nE S 8')
    assert board.tricks.entries[Seat.EAST] == 8


@pytest.mark.parametrize(
    "line",
    [
        DDLINE[:-2],
        DDLINE[:-11],
        DDLINE.replace("|7", "|14", 1),
        " ".join([WEST, NORTH, EAST, SOUTH]) + ":12345",
        " ".join([WEST, NORTH, EAST, SOUTH]) + ":123-5 67",
    ],
)
def test_faulty_tricks_on_a_line_are_left_out(caplog, line):
    [board] = read_bytes(line)
    assert (str(board.deal), board.tricks) == (DEAL, None)
    assert "board 1 is read without its tricks" in caplog.text


@pytest.mark.parametrize(
    "form",
    [
        "[{} {}]", '[{} "{}]', '[{} {}"]', '[{} "{}"', '[{} "{}', "[{} '{}']", "[{} “{}”]",
        '[{}="{}"]', '[{}: "{}"]', '[{} "{}" x]', '{} "{}"]',
    ],
)  # fmt: skip
@pytest.mark.parametrize("between", ["\n", " "])
def test_a_tag_that_lacks_a_quote_or_a_bracket(caplog, form, between):
    tags = [form.format(*tag) for tag in (("Event", "Practice deal"), ("Vulnerable", "EW"))]
    [board] = read_bytes(f'[Board "1"]\n{tags[0]}\n{tags[1]}{between}{TAG}')
    assert (board.tags, board.vulnerability.value) == ({"Event": "Practice deal"}, "EW")
    assert re.search("line 2: .*, on board 1", caplog.text)


def test_a_file_may_have_no_quotes_at_all():
    [board] = read_bytes(f"[Board 9]\n[Vulnerable All]\n[Deal {DEAL}]\n")
    assert (board.number, board.vulnerability.value, str(board.deal)) == (9, "All", DEAL)


def test_a_tag_that_the_end_of_the_file_cuts_is_not_believed(caplog):
    [board] = read_bytes(PLAYED + '[Result "1')
    assert board.result is None
    assert "the file ends inside the tag" in caplog.text


def test_other_brackets_are_remarks(caplog):
    [board] = read_bytes(TAG + '[Auction "N"]\nP 1NT [15 to 17] P 3NT\n[\nAP\n')
    assert (str(board.contract), board.declarer) == ("3NT", Seat.EAST)
    assert board.annotations.calls[1].comments == ("[15 to 17]",)
    assert "line 4: '[' is not a tag" in caplog.text


@pytest.mark.parametrize("later", ["{second remark}\n", ""])
def test_a_comment_without_its_brace_ends_before_the_next_tag(caplog, later):
    [board] = read_bytes(f'{TAG}{{first\n\nremark\n[Vulnerable "EW"]\n[South "Ann"]\n{later}')
    assert (board.vulnerability.value, board.tags) == ("EW", {"South": "Ann"})
    assert board.annotations.comments["Deal"] == ("first\n\nremark",)
    assert "line 2: the comment that starts here has no closing }" in caplog.text


@pytest.mark.parametrize("later", ["{two\nlines}\n", "{one line}\n", ""])
def test_such_a_comment_swallows_no_board(later):
    boards = read_bytes(f'{TAG}{{oops\n\n[Board "5"]\n{TAG}\n[Board "6"]\n{TAG}{later}')
    assert [board.number for board in boards] == [1, 5, 6]


@pytest.mark.parametrize("comment", ['{was\n[Result "8"]\n}', '{one [Result "8"] {two}'])
def test_a_closed_comment_that_hides_a_tag(caplog, comment):
    [board] = read_bytes(PLAYED + comment)
    assert board.result is None
    assert "line 4: this comment hides a Result tag" in caplog.text
    caplog.clear()
    assert copied(board).annotations.comments["Contract"] == (comment[1:-1],)
    assert not caplog.text


def test_a_faulty_dealer_is_whoever_calls_first(caplog):
    [board] = read_bytes(f'{TAG}[Dealer "Ost"]\n[Auction "E"]\n1NT AP')
    assert (board.dealer, board.declarer, board.tags) == (Seat.EAST, Seat.EAST, {})
    assert "the dealer is East, who calls first" in caplog.text


@pytest.mark.parametrize("tag", ['[Dealer "Ost"]', '[Vulnerable "some"]', '[Vulnerable "N'])
def test_the_dealer_and_the_vulnerability_are_never_guessed(tag):
    with pytest.raises(InputError, match=r"line 3: .* \(board 7\)"):
        read_bytes(f'[Board "7"]\n{TAG}{tag}')


@pytest.mark.parametrize(
    "more", [f"North holds\n{NORTH}\n", '\n[Play "S"]\nS6\n', '\n[DoubleDummyTricks "1"]\n']
)
def test_loose_parts_after_a_board(caplog, more):
    assert [board.number for board in read_bytes(f"{TAG}{more}\n{TAG}")] == [1, 2]
    assert re.search("outside a Deal tag|has no deal", caplog.text)


def test_a_loose_deal_is_damage_but_the_board_above_it_is_kept():
    errors = []
    assert len(read_bytes(TAG + DEAL, on_damage=errors.append)) == len(errors) == 1


@pytest.mark.parametrize(("dealer", "passes"), [("N", 1), ("W", 2), ("S", 3)])
@pytest.mark.parametrize(("head", "column"), [(ARCHIVE, ""), ("", ""), ("", "E")])
@pytest.mark.parametrize("detail", [Detail.PLAY, Detail.ALL])
def test_opening_passes_that_are_left_out(dealer, passes, head, column, detail):
    auction = f'[Dealer "{dealer}"]\n[Auction "{column or dealer}"]\n1NT Pass 3NT AP\n'
    play = '[Play "S"]\nS6 SJ SQ SA\nDK D8 D5 D2\n*\n'
    [board] = read_bytes(head + PLAYED + auction + play, detail=detail)
    assert board.auction == (*"P" * passes, "1NT", "P", "3NT", *"PPP")
    assert (board.declarer, cards(board)) == (Seat.EAST, EIGHT_CARDS)
    assert copied(board).auction == board.auction


def test_notes_move_with_their_calls():
    auction = '[Dealer "N"]\n[Auction "N"]\n1NT =1= P 3NT all pass\n[Note "1:15-17"]\n'
    [board] = read_bytes(ARCHIVE + PLAYED + auction)
    assert (board.notes, len(board.auction)) == ({1: "15-17"}, 7)


@pytest.mark.parametrize(
    "tags",
    [
        '[Dealer "N"]\n[Declarer "E"]\n[Auction "N"]\n1NT AP\n',
        # East has the opening hand, and would not have passed.
        '[Dealer "E"]\n[Declarer "W"]\n[Auction "E"]\n1NT AP\n[Play "N"]\nS3\n*\n',
    ],
)
def test_passes_are_not_guessed(caplog, tags):
    [board] = read_bytes(f'{TAG}[Contract "1NT"]\n{tags}')
    assert board.auction == ("1NT", *"PPP")
    assert "but the auction gives 1NT by" in caplog.text


@pytest.mark.parametrize(
    ("row", "more"),
    [("D2 DK D8 D5", ""), ("DK D8 D5 D2\nD3", " D3"), ("D5 D2 DK D8\n- D3 - -", " D3")],
)
def test_a_trick_may_start_in_any_column(row, more):
    [board] = read_bytes(f'{PLAYED}[Play "S"]\nS6 SJ SQ SA\n{row}\n*')
    assert cards(board) == EIGHT_CARDS + more


def test_an_archives_contract_has_the_double_that_was_called():
    [board] = read_bytes(ARCHIVE + PLAYED + '[Dealer "N"]\n[Auction "N"]\n3NT X AP\n')
    assert (str(board.contract), board.auction[:3]) == ("3NTX", ("P", "3NT", "X"))


def test_r_is_redoubled():
    assert str(read_bytes(TAG + '[Contract "3NR"]')[0].contract) == "3NTXX"


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        (f"{MD}sv|b|ah|Board 7|what?|mb|p|mb|1N|", ("P", "1NT")),
        (f"{MD}sv|b|sk|ah|Board 7|mb|p|mb|1N|", ("P", "1NT")),
        (f"{MD}sv|b|ah|Board 7|mb|p|1N|mb|p|mb|3N|", ("P",)),
    ],
)
def test_stray_text_in_lin(caplog, text, calls):
    [board] = read_bytes(text)
    assert (board.number, board.vulnerability.value, board.auction) == (7, "All", calls)
    assert "stands where a command such as mb| should, on board 7" in caplog.text


@pytest.mark.parametrize("unknown", ["-", "...", "-.-.-.-", "?", ""])
def test_a_teachers_board_of_two_hands(unknown):
    text = (
        f'[Deal "S:{unknown} {WEST} {unknown} {EAST}"]\n{{Plan the play.}}\n[Dealer "E"]\n'
        f'[Auction "E"]\n1NT =1= P 3NT AP\n[Note "1:15-17"]\n{TWO_TRICKS}*\n'
    )
    [board] = read_bytes(text, partial=True)
    assert str(board.deal) == f"N:- {EAST} - {WEST}"
    assert (board.notes, board.declarer, cards(board)) == ({0: "15-17"}, Seat.EAST, EIGHT_CARDS)
    assert copied(board, partial=True) == board
    with pytest.raises(InputError, match="line 1: the deal has only East's and West's cards"):
        read_bytes(text)


@pytest.mark.parametrize(
    ("trick", "kept", "cause"),
    [("S6 SJ SA S4", 2, "SA is East's card"), ("S6 SJ S6 SA", 2, "S6 was already played")],
)
def test_the_play_of_unknown_hands_is_checked(caplog, trick, kept, cause):
    text = PLAYED.replace(NORTH, "-").replace(SOUTH, "-") + f'[Play "S"]\n{trick}\n*'
    assert len(read_bytes(text, partial=True)[0].play) == kept
    assert cause in caplog.text


@pytest.mark.parametrize(
    "text",
    [f"md|3,{LIN_WEST},,|mb|p1np3nppp|pc|S6|pc|SJ|", f"{VIEWER}w={LIN_WEST}&a=p1np3nppp&p=s6sj"],
)
def test_one_hand_from_bbo(text):
    [board] = read_bytes(text, partial=True)
    assert (str(board.deal), board.declarer, cards(board)) == (
        f"N:- - - {WEST}",
        Seat.EAST,
        "S6 SJ",
    )
    with pytest.raises(InputError, match="line 1: the deal has only West's cards"):
        read_bytes(text)


@pytest.mark.parametrize(
    ("sound", "damaged", "number"),
    [
        (TAG + "\n", '[Board "17"]\n' + TAG, 17),
        (TAG + "\n", TAG, 2),
        (MD + "\n", MD + "ah|Board 17|", 17),
        (MD + "\n", MD, 2),
        (LINK + "\n", LINK + "&b=17", 17),
        (LINK + "\n", LINK + "&b=17&d=q", 17),
        (DEAL + "\n", DEAL, 2),
        (DDLINE + "\n", DDLINE, 2),
        (DEAL + "\n", "  17.\nQ 7 3", 17),
    ],
)
def test_a_damaged_board_is_named_by_its_number(sound, damaged, number):
    [error] = errors_in(sound + damaged.replace("Q73", "A73").replace("SJ", "SK"))
    assert re.search(rf"line \d: .* \(board {number}\)$", error)


RBN_DEAL = "W:J.JT94.AJ5.AT652:Q73.AQ52.762.Q83:AT54.K6.KQT43.K9:"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (f"% RBN 3.2\nB 1\nH {RBN_DEAL}\n", "Richard's Bridge Notation"),
        (f"T Club night\nB 1\nH {RBN_DEAL}\n", "Richard's Bridge Notation"),
        (f"B{{1}}H{{{RBN_DEAL}}}\n", "Richard's Bridge Notation"),
        (b"\0\1\0\0Standard Jet DB\0" + bytes(4000), "Bridgemate's BWS"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(4000), "Word or Excel"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a picture"),
        (b"SQLite format 3\0" + bytes(4000), "of an unknown kind"),
        (bytes(range(200, 0, -1)) * 9, "of an unknown kind"),
    ],
    ids=range(8),
)
def test_a_format_that_is_not_read_is_named(content, kind):
    with pytest.raises(InputError, match=f"{kind}.*, which Redouble does not read"):
        read_bytes(content)


@pytest.mark.slow
@pytest.mark.parametrize("text", [TAG, DEAL, MD], ids=["pbn", "line", "lin"])
def test_millions_of_leading_spaces(text):
    assert [str(board.deal) for board in read_bytes(" " * 3_000_000 + text)] == [DEAL]


def test_a_call_with_a_huge_number_of_marks():
    marks = " ".join(f"${n} =1=" for n in range(50_000))
    [board] = read_bytes(f'{TAG}[Auction "N"]\n1C {marks} AP\n[Note "1:{"x" * 1500}"]')
    assert (board.auction, board.notes) == (("1C", *"PPP"), {0: "x" * 1500})
    assert board.annotations.sections["Auction"] == (f"1C {marks} AP",)


def test_a_warning_does_not_quote_a_huge_text(caplog):
    read_bytes(f'{TAG}[Contract "{"8" * 100_000}"]')
    assert "is not a contract" in caplog.text
    assert len(caplog.text) < 1000


@pytest.mark.parametrize(
    "text",
    [
        f'[Event "{"x" * 10_001}"]\n{TAG}\n[Event "#"]\n{TAG}',
        f'[Event "##{"x" * 10_001}"]\n{TAG}\n{TAG}',
        f"mn|{'x' * 11_000}|{MD}\n{MD}",
    ],
    ids=["#", "##", "mn"],
)
def test_what_boards_inherit_has_a_limit(text):
    with pytest.raises(InputError, match="the limit is 10,000 characters"):
        errors_in(text)


SOUND = (
    '[Board "2"]\n[North "Ann"]\n[Dealer "W"]\n[Vulnerable "All"]\n'
    f'{PLAYED}[Result "9"]\n{TWO_TRICKS}*\n'
)


def facts(board):
    return (
        board.number, board.dealer, board.vulnerability, board.deal, board.contract, board.play,
        board.result, board.tags["North"],
    )  # fmt: skip


@pytest.mark.parametrize(
    "title",
    [
        "Deal 1", "Deal of the week", "Dealer has a hard choice", "Vulnerable games, lesson 3",
        "Contract bridge for beginners", "Play of the hand", "North London Bridge Club",
        "Board one is easy", "Board 7",
    ],
)  # fmt: skip
@pytest.mark.parametrize("before", ["[Board", "[Deal "])
def test_a_title_in_brackets_changes_no_tag(title, before):
    [board] = read_bytes(SOUND.replace(before, f"[{title}]\n{before}"))
    assert facts(board) == facts(*read_bytes(SOUND))


@pytest.mark.parametrize("tag", ['[Vulnerable"All"]', '[Vulnerable  "All"]', "[Vulnerable All]"])
@pytest.mark.parametrize("ending", ["", "{a later remark}\n"])
def test_an_open_comment_swallows_no_spelling_of_a_tag(tag, ending, caplog):
    [board] = read_bytes(SOUND.replace('[Vulnerable "All"]', "{open\n" + tag) + ending)
    assert facts(board) == facts(*read_bytes(SOUND))
    assert "no closing }" in caplog.text


def test_a_vulnerability_without_brackets_is_not_guessed():
    [board] = read_bytes(SOUND.replace('[Vulnerable "All"]', 'Vulnerable "All"'))
    assert board.vulnerability is Vulnerability.ALL


def test_a_remark_on_its_own_line_takes_no_calls():
    [board] = read_bytes(TAG + '[Auction "N"]\nPass 1NT Pass 3NT\n[see note below]\nAP\n')
    assert (str(board.contract), len(board.auction)) == ("3NT", 7)


def test_a_play_that_is_padded_with_dashes_is_unfinished_and_loses_no_card():
    [board] = read_bytes(PLAYED + '[Result "2"]\n' + TWO_TRICKS + "- - - -\n" * 11)
    assert (board.result, cards(board)) == (None, EIGHT_CARDS)
    assert "irregular" not in str(losses([board], "csv"))


def test_the_second_room_of_a_match_has_the_firsts_vulnerability():
    boards = read_bytes(f"qx|o2|{MD}sv|b|pg||\nqx|c2|{MD}pg||\n")
    assert [board.vulnerability for board in boards] == [Vulnerability.ALL] * 2


def test_a_lone_hand_needs_nothing_after_it():
    [board] = read_bytes(f'[Deal "S:{SOUTH}"]', partial=True)
    assert str(board.deal) == f"N:- - {SOUTH} -"
    assert "since none is known" in str(losses([board], "html", sheets=("E",)))


def test_a_teachers_board_that_lacks_a_card_blames_that_hand():
    with pytest.raises(InputError, match="South has 12 cards, and a hand needs 13"):
        read_bytes(f'[Deal "N:{NORTH} - {SOUTH[:-1]} -"]', partial=True)
