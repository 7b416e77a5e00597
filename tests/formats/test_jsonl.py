import contextlib
import json
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble.bridge.annotations import Annotations, Passage, Remark
from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError
from redouble.bridge.tables import TrickTable
from tests.support.board_strategies import annotated_boards
from tests.support.files import losses, read_bytes, written
from tests.support.lin_samples import CALLS, DEAL, damaged

BARE = json.dumps({"deal": str(DEAL)})
PASSAGE = Passage({"Event": "Cup"}, {"": ("News",)}, {"TotalScoreTable": ("1 2",)})
FULL = Board(
    DEAL,
    number=10**18 - 1,
    dealer="N",
    vulnerability="EW",
    tricks=TrickTable((None, *range(14), 0, 1, 2, 3, 4)),
    auction=CALLS,
    play="S6 SJ",
    result=0,
    tags={"Event": ' "é"\xa0\ufeff\x1a\r\n\u2028😀 ', "Site": "", "Date": "?"},
    annotations=Annotations(
        {1: Remark("15-17", True, (1, 25), ("Why", ""))},
        {0: Remark("Fourth")},
        {"": ("First",)},
        {"ScoreTable": ("1 2", "3 4")},
        (PASSAGE,),
        (PASSAGE, Passage({}, {}, {})),
        ("Margins 1",),
    ),
)


def with_keys(more):
    return f"{BARE[:-1]}, {more}}}"


@pytest.mark.slow
@settings(max_examples=25)
@given(st.lists(annotated_boards(), min_size=1, max_size=3))
def test_round_trip(boards):
    assert read_bytes(written(boards, "jsonl")) == boards
    assert not losses(boards, "jsonl")


def test_every_field_survives():
    for whole in (FULL, FULL.annotations):
        # A new field must be given a value here, and a place in the format.
        assert all(getattr(whole, each.name) not in (None, (), {}) for each in fields(whole))
    data = written([FULL], "jsonl")
    [board] = read_bytes(data)
    assert (board, board.annotations.escapes) == (FULL, ("Margins 1",))
    assert len(data.decode().splitlines()) == 1


def test_endings_and_half_known_contracts_survive():
    table = TrickTable((1, 0) * 10, 1)
    boards = [
        Board("N:A... K... .2.. ...3", tricks=table, contract="1S", declarer="N", play="SK"),
        Board(DEAL, contract="4SX"),
        Board(DEAL, declarer="N", result=3),
        Board(DEAL, auction=CALLS, contract="4H", declarer="W"),
    ]
    assert read_bytes(written(boards, "jsonl")) == boards


def test_the_keys():
    bare = {"version": 1, "board": 1, "dealer": "N", "vulnerability": "None", "deal": str(DEAL)}
    assert json.loads(written([Board(DEAL)], "jsonl")) == bare
    assert json.loads(written([Board(DEAL, auction=CALLS, play="S6", result=9)], "jsonl")) == {
        **bare,
        "auction": list(CALLS),
        "contract": "3NT",
        "declarer": "E",
        "cards": ["S6"],
        "result": 9,
    }


def test_lines_made_by_hand():
    more = with_keys(
        '"dealer": "north", "auction": "pass 1n p 3n p p p", "result": 9.0, "tags": null'
    )
    assert read_bytes(f"{BARE}\n\n# more\n {more}") == [
        Board(DEAL),
        Board(DEAL, number=2, dealer="N", auction=CALLS, result=9),
    ]


def test_the_table_of_solve(redouble, caplog):
    out = redouble("solve", "--deal", DEAL, "--json").out
    [board] = read_bytes(out)
    assert board.tricks["E", "NT"] == 9
    assert json.loads(written([board], "jsonl"))["tricks"] == json.loads(out)["tricks"]
    assert not caplog.text


@pytest.mark.parametrize("question", ["--declarer E", "--leader S --played SK"])
def test_other_answers_of_solve_are_no_part_of_the_board(redouble, caplog, question):
    out = redouble("solve", "--deal", DEAL, "--json", "--strain", "NT", *question.split()).out
    assert read_bytes(out) == [Board(DEAL)]
    assert "not read" in caplog.text


def test_unknown_keys_get_one_warning(caplog):
    assert len(read_bytes((with_keys('"vul": "NS", "x": [1]') + "\n") * 3)) == 3
    [warning] = caplog.messages
    assert warning.endswith("line 1: not read, here or later: the keys 'vul', 'x'")


def test_an_illegal_record_keeps_its_legal_part(caplog):
    notes = '"annotations": {"calls": {"0": {"note": "a"}, "1": {"note": "b"}}}'
    [board] = read_bytes(with_keys(f'"auction": ["1S", "1H"], {notes}'))
    assert (board.auction, board.notes) == (("1S",), {0: "a"})
    [board] = read_bytes(with_keys('"contract": "3NT", "declarer": "E", "cards": ["S6", "H4"]'))
    assert list(map(str, board.play)) == ["S6"]
    assert "is insufficient" in caplog.messages[0]
    assert "is a revoke" in caplog.messages[1]


FAULTS = {
    "version 3 of Redouble's JSON Lines, and needs a newer": '{"version": 3, "hands": []}',
    "'version' must be a whole number, not text": with_keys('"version": "1"'),
    "has no 'deal'": "{}",
    "a board is an object": "[1]",
    "this is not JSON": BARE[:30],
    "'deal' must be text, not a list": '{"deal": []}',
    "'deal': the card SA is dealt twice": BARE.replace("Q73", "A73"),
    "the key 'deal' is there twice": with_keys('"deal": ""'),
    "not true or false": with_keys('"board": true'),
    "not a decimal number": with_keys('"board": 1e999'),
    "'board' must be from 1 to": with_keys('"board": 0'),
    "is too large": with_keys(f'"board": {"9" * 5000}'),
    "nested too deeply": with_keys(f'"x": {"[" * 200_000}{"]" * 200_000}'),
    "half of a character": with_keys(r'"tags": {"Event": "\ud800"}'),
}
LESSER_FAULTS = {
    "'tags.Event' must be text": with_keys('"tags": {"Event": 1}'),
    "a tag's name is letters": with_keys('"tags": {"a b": ""}'),
    "'result' must be from 0 to 13": with_keys('"result": 14'),
    "'tricks.N.NT' must be from 0 to 13": with_keys('"tricks": {"N": {"NT": 14}}'),
    "'tricks.North' is not one of N, E, S, W": with_keys('"tricks": {"North": {}}'),
    "each of 'auction' must be text": with_keys('"auction": [1]'),
    "'8S' is not a call": with_keys('"auction": ["8S"]'),
    "is not a place among 0": with_keys('"annotations": {"calls": {"0": {}}}'),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_line_is_named_and_skipped(cause):
    errors = []
    boards = read_bytes(f"{BARE}\n{FAULTS[cause]}\n{BARE}", on_damage=errors.append)
    [error] = map(str, errors)
    assert [board.number for board in boards] == [1, 3]
    assert "boards, line 2: " in error
    assert cause in error
    assert error.endswith("(board 0)" if "'board' must be from" in cause else "(board 2)")


@pytest.mark.parametrize("cause", LESSER_FAULTS)
def test_a_fault_in_an_optional_key_costs_only_that_key(cause, caplog):
    line = LESSER_FAULTS[cause].replace("{", '{"contract": "3NT", ', 1)
    assert read_bytes(line) == [Board(DEAL, contract="3NT")]
    [warning] = caplog.messages
    assert cause in warning


def test_a_newer_version_is_known_whatever_its_keys():
    with pytest.raises(InputError, match="line 1: this is version 3"):
        read_bytes('{"version": 3, "hands": []}')


@pytest.mark.parametrize("comment", ["{}", '{"quoted"}', "{a}", '{"deal": a fine one}', '{"a": 1}'])
def test_a_pbn_file_may_open_with_a_comment(comment):
    assert read_bytes(f'{comment}\n[Deal "{DEAL}"]')[0].deal == DEAL


def _places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        yield from _places(inner) if isinstance(inner, dict | list) else ()


def test_any_value_anywhere_gives_a_sound_board_or_an_input_error():
    keys, lines = json.loads(written([FULL], "jsonl")), [BARE]
    for holder, key in list(_places(keys)):
        old = holder[key]
        for holder[key] in (None, True, -1, 10**30, 0.5, "", "x", [], [[]], {}, {"x": {}}, old):
            lines.append(json.dumps(keys))
    errors = []
    boards = read_bytes("\n".join(lines), on_damage=errors.append)
    assert len(boards) + len(errors) == len(lines)
    assert all(Board(**vars(board)) == board for board in boards)


@given(
    damaged(written([FULL], "jsonl").decode(), ["", '"', "\n", "{", "\\", "9"])
    | st.binary().map(b'{"deal": "'.__add__)
)
def test_any_bytes_give_boards_or_an_input_error(data):
    with contextlib.suppress(InputError):
        assert all(isinstance(board, Board) for board in read_bytes(data))


SOUND_DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
SOUND_LINE = f'{{"deal": "{SOUND_DEAL}"}}\n'


def test_titles_between_objects():
    assert [b.number for b in read_bytes(f"One\n{SOUND_LINE}Set two\n{SOUND_LINE}")] == [1, 2]


@pytest.mark.parametrize(("old", "new"), [("deal", "dael"), ('"deal":', '"board": 1, "deal"')])
def test_a_damaged_first_object(old, new):
    errors = []
    boards = read_bytes(SOUND_LINE.replace(old, new) + SOUND_LINE, on_damage=errors.append)
    assert [board.number for board in boards] == [2]
    assert ["line 1: " in str(error) for error in errors] == [True]


def test_a_contract_that_the_auction_does_not_give(caplog):
    read_bytes(SOUND_LINE.replace("}", ', "auction": "1S P P P", "contract": "4S"}'))
    assert "not the one its auction gives" in caplog.text
