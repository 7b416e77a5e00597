"""DUP and BRI. The expected bytes are spelled out from the layouts, not by our writers."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble import Board, InputError
from redouble.bridge.boards import Numbering
from redouble.formats.dup_bri import machine_items, starts_machine_records
from redouble.formats.reading import ReadContext
from tests.support.board_strategies import bare_boards, deals, random_board
from tests.support.files import losses, read_bytes, written

DEAL = "N:AKQJT98765432... .AKQJT9.AKQJT98. .8765432..AKQJT9 ..765432.8765432"
NUMBERS = b"010203040506070809101112131415161718192728293031323320212223242526404142434445"
SUITS = (
    b"\x06AKQJT98765432\x03\x04\x05\x06\x03AKQJT9\x04AKQJT98\x05"
    b"\x06\x038765432\x04\x05AKQJT9\x06\x03\x04765432\x058765432"
)
PADDING = b" " * 32 + b"\0" * 18
PACK = [suit + rank for suit in "0123" for rank in "AKQJT98765432"]
BOARDS = [random_board(random.Random(number), number) for number in range(1, 6)]
SIZES = {"dup": 156, "bri": 128}
both_formats = pytest.mark.parametrize("name", SIZES)


def hands_of(board):
    return [hand.split(".") for hand in str(board.deal)[2:].split()]


def numbers_of(board):
    return b"".join(
        b"%02d" % (PACK.index(f"{suit}{rank}") + 1)
        for hand in hands_of(board)[:3]
        for suit, holding in enumerate(hand)
        for rank in holding
    )


def dup_record(board, tail):
    suits = "".join("\x06{}\x03{}\x04{}\x05{}".format(*hand) for hand in hands_of(board))
    return numbers_of(board) + suits.encode() + tail


def dup_file(boards, first, others=None):
    return b"".join(
        dup_record(board, others if place and others else first)
        for place, board in enumerate(boards)
    )


def sample(name):
    if name == "dup":
        return dup_file(BOARDS, b"YN1  0 05 ")
    return b"".join(numbers_of(board) + PADDING for board in BOARDS)


def numbered(boards, numbers):
    return [Board(board.deal, number=n) for board, n in zip(boards, numbers, strict=True)]


def boards_and_damage(data):
    errors = []
    return read_bytes(data, on_damage=errors.append), [str(error) for error in errors]


def test_one_board_is_written_byte_for_byte():
    assert written([Board(DEAL)], "bri") == NUMBERS + PADDING
    assert written([Board(DEAL)], "dup") == NUMBERS + SUITS + b"YN1  0 01 "
    assert written([Board(DEAL, number=123)], "dup") == NUMBERS + SUITS + b"YN1230 123"


@both_formats
def test_a_set_is_read_and_written_without_a_warning(name, caplog):
    assert written(BOARDS, name) == sample(name)
    assert read_bytes(sample(name)) == BOARDS
    assert (losses(BOARDS, name), caplog.text, written([], name)) == ({}, "", b"")


@given(st.lists(deals, min_size=1, max_size=4), st.integers(1, 996))
def test_dup_keeps_any_run_of_numbers(dealt, first):
    boards = [Board(deal, number=number) for number, deal in enumerate(dealt, first)]
    assert read_bytes(written(boards, "dup")) == boards
    assert losses(boards, "dup") == {}


@both_formats
@given(boards=st.lists(bare_boards, min_size=1, max_size=4))
def test_a_file_reads_back_as_its_boards_or_is_refused(name, boards):
    try:
        data = written(boards, name)
    except InputError as error:
        refusal = str(error)
    else:
        assert read_bytes(data) == list(dict.fromkeys(boards))
        return
    assert "--rotate" in refusal


@both_formats
def test_a_board_that_was_played_at_two_tables_is_dealt_once(name):
    assert written([BOARDS[0], *BOARDS, *BOARDS], name) == sample(name)


def test_a_set_past_board_999_keeps_every_deal_and_says_so(caplog):
    boards = numbered(BOARDS, range(997, 1002))
    data = written(boards, "dup")
    assert data == dup_file(BOARDS[:3], b"YN9970 999") + dup_file(BOARDS[3:], bytes(10))
    assert (read_bytes(data), caplog.text) == (boards, "")
    [(what, count)] = losses(boards, "dup").items()
    assert ("past board 999" in what, count) == (True, 2)


@pytest.mark.parametrize(("name", "first"), [("dup", 1601), ("bri", 17)])
def test_a_first_number_that_does_not_fit_is_refused(name, first):
    with pytest.raises(InputError, match=f"cannot start at board {first}"):
        written(numbered(BOARDS, range(first, first + 5)), name)


@pytest.mark.parametrize(
    ("first", "others", "lowest", "warning"),
    [
        (b"YN1  1 5  ", None, 1, ""),
        (b"NN17 2 21 ", bytes(10), 17, ""),
        (b"YN17 0 21 ", b" " * 10, 17, ""),
        (b"YN17 0 05 ", bytes(10), 17, ""),
        (b"YN1  0 32 ", None, 1, "boards 1 to 32, but has 5 records"),
        (b"YN1  0 02 ", bytes(10), 1, "boards 1 to 2, but has 5 records"),
        (b"YY1  0 05 ", None, 1, "count backwards"),
        (b"YN1  0 05 ", b"YN7  0 11 ", 1, "disagree about the board numbers"),
        (b"YN11  0 05", bytes(10), 1, "number cannot be read"),
        (bytes(10), None, 1, "number cannot be read"),
    ],
)
def test_the_settings_give_the_numbers_or_a_warning(caplog, first, others, lowest, warning):
    assert read_bytes(dup_file(BOARDS, first, others)) == numbered(
        BOARDS, range(lowest, lowest + 5)
    )
    assert (len(caplog.records), warning in caplog.text) == (bool(warning), True)


def test_joined_files_keep_their_own_numbers(caplog):
    data = dup_file(BOARDS[:2], b"YN1  0 02 ") * 2 + dup_file(BOARDS[2:], b"YN9  0 11 ", bytes(10))
    assert read_bytes(data) == numbered(BOARDS[:2] + BOARDS, [1, 2, 1, 2, 9, 10, 11])
    assert not caplog.text


def test_only_bri_takes_its_numbers_from_the_caller():
    options = {"numbering": Numbering(first_board=7)}
    assert read_bytes(sample("bri"), **options) == numbered(BOARDS, range(7, 12))
    assert read_bytes(sample("dup"), **options) == BOARDS


def test_cards_may_be_in_any_order_and_the_copy_may_be_blind():
    unsorted = NUMBERS[2:26] + NUMBERS[:2] + NUMBERS[26:]
    for rest in (SUITS, SUITS.replace(b"AKQ", b"qka"), b" " * 68):
        assert read_bytes(unsorted + rest + b"YN1  0 01 ") == [Board(DEAL)]


@both_formats
def test_what_an_editor_adds_is_passed_over(name):
    data, size = sample(name), SIZES[name]
    lines = b"".join(data[start : start + size] + b"\r\n" for start in range(0, len(data), size))
    for saved in (lines, b"\xef\xbb\xbf" + data, data + b"\x1a", data.replace(b"\0", b" ")):
        assert read_bytes(saved) == BOARDS


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_the_oldest_form_has_a_deal_to_a_line(encoding):
    lines = [numbers_of(board).decode() for board in BOARDS]
    assert read_bytes(lines[0].encode(encoding)) == BOARDS[:1]
    lines[2] = lines[2][1:]
    boards, [error] = boards_and_damage("\r\n".join(["Pairs 2024", "", *lines]).encode(encoding))
    assert boards == BOARDS[:2] + BOARDS[3:]
    assert error.endswith("boards, line 5: a deal is 78 digits, not 77 (board 3)")


@pytest.mark.parametrize(
    ("name", "record", "cause"),
    [
        ("bri", b"53" + NUMBERS[2:] + PADDING, "'53' is not a card's number"),
        ("bri", b"00" + NUMBERS[2:] + PADDING, "'00' is not a card's number"),
        ("bri", b"14" + NUMBERS[2:] + PADDING, "the card HA is dealt twice"),
        ("bri", b"x" + NUMBERS[1:] + PADDING, "does not start with the 78 digits"),
        ("bri", b"52" + NUMBERS + PADDING, "has 128 bytes, but this has 130"),
        ("bri", bytes(128), "it is blank"),
        ("dup", b"52" + NUMBERS[2:] + SUITS + bytes(10), "differ in North's hand"),
        ("dup", NUMBERS + SUITS[:-1] + b"3" + bytes(10), "differ in West's hand"),
        ("dup", NUMBERS + SUITS[:-1] + b"?" + bytes(10), "second copy of the deal is garbled"),
        ("dup", NUMBERS + SUITS[1:] + bytes(10), "has 156 bytes, but this has 155"),
    ],
)
@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_damaged_record_is_named_and_keeps_its_place(name, record, cause, place):
    data, size = sample(name), SIZES[name]
    data = data[: place * size] + record + data[(place + 1) * size :]
    boards, [error] = boards_and_damage(data)
    assert boards == BOARDS[:place] + BOARDS[place + 1 :]
    assert f"boards, record {place + 1}: " in error
    assert cause in error or (place == 4 and len(record) > size)


@both_formats
def test_a_file_cut_inside_a_record_is_damaged(name):
    for kept in range(1, SIZES[name]):
        boards, [error] = boards_and_damage(sample(name)[: SIZES[name] + kept])
        assert (boards, f"but this has {kept}" in error) == (BOARDS[:1], True)


@both_formats
def test_a_lost_or_added_byte_never_gives_a_wrong_board(name):
    data = sample(name)
    for at in range(2 * SIZES[name]):
        for spoilt in (data[:at] + data[at + 1 :], data[:at] + b"1" + data[at:]):
            items = list(machine_items(iter([spoilt]), ReadContext("boards")))
            boards = [item for item in items if isinstance(item, Board)]
            assert len(boards) >= 4
            assert len(boards) == 5 or len(items) > 4
            assert all(board.deal == BOARDS[board.number - 1].deal for board in boards), at


@both_formats
@settings(max_examples=200)
@given(
    at=st.integers(0, 800), lost=st.integers(0, 200), added=st.binary(), step=st.integers(1, 200)
)
def test_any_bytes_read_the_same_in_any_chunks(name, at, lost, added, step):
    def outcome(chunks):
        return list(map(repr, machine_items(iter(chunks), ReadContext("boards"))))

    data = sample(name)
    head, rest = data[: SIZES[name]], data[:at] + added + data[at + lost :]
    chunks = [rest[start : start + step] for start in range(0, len(rest), step)]
    assert outcome([head, *chunks]) == outcome([head, rest])


@settings(max_examples=200)
@given(st.sampled_from([NUMBERS + b"\n", NUMBERS + b"\x06", NUMBERS + PADDING]), st.binary())
def test_arbitrary_bytes_give_no_other_board_and_no_traceback(start, rest):
    try:
        boards, _ = boards_and_damage(start + rest)
    except InputError as error:
        boards = []
        assert "boards" in str(error)  # noqa: PT017
    assert boards in ([], [Board(DEAL)])


def test_digits_in_another_format_are_not_taken_for_a_record():
    assert not starts_machine_records(f"{('1234567890' * 8)[:78]}\n{DEAL}\n".encode())
    board = replace(BOARDS[0], tags={"Event": NUMBERS.decode()})
    for name in ("pbn", "lin", "jsonl"):
        assert read_bytes(written([board], name)) == [board]


@both_formats
def test_a_board_is_read_before_the_next_arrives(name):
    chunks = iter([sample(name)[: SIZES[name]], b"later"])
    assert next(machine_items(chunks, ReadContext("boards"))) == BOARDS[0]
    assert list(chunks) == [b"later"]


@both_formats
def test_skip_bad_goes_on_in_standard_input(redouble, name):
    stopped = redouble("convert", "-", "-", script=sample(name)[1:])
    assert (stopped.status, "standard input, record 1: " in stopped.err) == (2, True)
    result = redouble("convert", "-", "-", "--skip-bad", script=sample(name)[1:])
    assert (result.status, read_bytes(result.out)) == (0, BOARDS[1:])
    assert "1 bad board skipped" in result.err


@both_formats
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("dealer south", "South deals board 1, but a duplicate board of that number shows North"),
        ("vulnerable none", "board 2 has None vulnerable"),
        ("hcp(north) != 10", "would be dealt as board"),
    ],
)
def test_a_set_that_a_machine_would_deal_wrongly_is_refused_with_advice_that_works(
    redouble, tmp_path, monkeypatch, name, script, cause
):
    monkeypatch.chdir(tmp_path)
    redouble("deal", "-e", "1", "-n", 99, "--seed", 1, "-o", "all.pbn")
    source = ["--input", "all.pbn"] if "hcp" in script else []
    result = redouble("deal", "-e", script, *source, "-o", "set.pbn", "-o", f"set.{name}")
    assert (result.status, cause in result.err) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["all.pbn"]

    redouble("deal", "-e", script, *source, "-o", "FILE", "--to", "pbn")
    advice = result.err.partition(": redouble ")[2].replace(".dup", f".{name}")
    assert redouble(*advice.replace(".pdf", ".pbn").split()).status == 0
    machine, record, before = (
        read_bytes((tmp_path / file).read_bytes()) for file in (f"set.{name}", "set.pbn", "FILE")
    )
    assert machine == [replace(board, tags={}) for board in record]
    assert [b.deal[b.dealer] for b in machine] == [b.deal[b.dealer] for b in before]


def test_rotating_a_scored_file_deals_each_board_once(redouble, tmp_path):
    scored = written([board for board in BOARDS[::2] for _ in range(3)], "pbn")
    file = tmp_path / "set.dup"
    redouble("deal", "-e", "1", "--input", "-", "--rotate", "-o", file, script=scored)
    dealt = [board.deal[board.dealer] for board in read_bytes(file.read_bytes())]
    assert dealt == [board.deal[board.dealer] for board in BOARDS[::2]]
