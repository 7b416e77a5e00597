"""What leaves the web app has no seed and no unchecked number, and a machine's file is right."""

import base64
import csv
import io
import json
from typing import get_args

import pypdfium2
import pytest

from redouble import read_boards
from redouble.web.schemas.boards import Conversion
from tests.support.common import ROOT
from tests.support.web_crowd import DEAL

pytestmark = pytest.mark.timeout(300)
STAYMAN = (ROOT / "examples/stayman.dl").read_text()
# As some clubs write it, with 6 for every count below 7. North takes one trick in diamonds.
FLOORED = (
    f'[Deal "{DEAL}"]\n[OptimumResultTable "Declarer;Denomination\\2R;Result\\2R"]\n'
    + "".join(
        f"{seat} {strain} {6 if seat in 'NS' else tricks}\n"
        for seat in "NESW"
        for strain, tricks in {"S": 8, "H": 9, "D": 11, "C": 10, "NT": 9}.items()
    )
)
TWO_HANDS = '[Board "1"]\n[Deal "W:- K43.AQJ54.63.T95 - A5.KT83.K752.843"]\n'


def download(server, text, format, **options):
    saved = server.answer("convert", file={"text": text}, format=format, **options)
    return saved["name"], base64.b64decode(saved["base64"])


def all_text(name, content):
    if not name.endswith(".pdf"):
        return name + content.decode("latin-1")
    with pypdfium2.PdfDocument(content) as pdf:
        pages = [page.get_textpage().get_text_range() for page in pdf]
        return " ".join([name, *pages, *pdf.get_metadata_dict().values()])


@pytest.mark.slow
@pytest.mark.parametrize("given", [None, "918273645546372819"])
def test_the_seed_is_in_the_reply_once_and_in_no_file(server, given):
    dealt = server.answer("deal", script="produce 4 action printpbn", seed=given)
    seed = dealt.pop("seed")
    assert dealt["printed"].count("[Event ") == 4
    assert seed not in json.dumps(dealt)
    for format in get_args(Conversion.model_fields["format"].annotation):
        saved = download(server, dealt["pbn"], format, sheets=["records", "S"])
        assert seed not in all_text(*saved), format
    assert server.answer("deal", script="produce 4", seed=seed)["boards"] == dealt["boards"]


@pytest.mark.slow
def test_a_seed_in_an_older_file_is_not_copied(server):
    older = f'% PBN 2.1\n% Dealt by Redouble 0.1.0 with seed 918273645\n[Deal "{DEAL}"]\n'
    for format in ("pbn", "jsonl"):
        assert "918273645" not in all_text(*download(server, older, format))


def test_a_drawn_seed_has_128_bits(server):
    seeds = [int(server.answer("deal", script="produce 1")["seed"]) for _ in range(12)]
    assert 124 < max(seeds).bit_length() <= 128


@pytest.mark.parametrize("format", ["dup", "bri"])
def test_a_machines_file_is_right_or_is_refused_with_the_way_to_get_it(server, tmp_path, format):
    fixed = server.answer("deal", script=STAYMAN, seed=1)
    refusal = server.refusal("convert", file={"text": fixed["pbn"]}, format=format)
    assert "South deals board 1" in refusal
    assert "'Turn the hands' set to 'Round the table'" in refusal

    vulnerable = server.answer("deal", setup={"vulnerability": "All"}, seed=1)
    refusal = server.refusal("convert", file={"text": vulnerable["pbn"]}, format=format)
    assert "'Vulnerable' set to 'By board number'" in refusal

    turned = server.answer("deal", script=STAYMAN, seed=1, rotation="rotate")
    name, content = download(server, turned["pbn"], format)
    (tmp_path / name).write_bytes(content)
    assert [
        (board.number, board.dealer.letter, board.vulnerability.value, str(board.deal))
        for board in read_boards(tmp_path / name)
    ] == [(b["number"], b["dealer"], b["vulnerability"], b["deal"]) for b in turned["boards"]]


def test_a_download_states_the_solved_tricks_and_not_the_files(server):
    solved = server.answer("table", deal=DEAL)["tricks"]
    assert solved["N"]["D"] == 1
    [row] = csv.DictReader(io.StringIO(download(server, FLOORED, "csv")[1].decode("utf-8-sig")))
    assert row["dd_north_diamonds"] == "1"
    assert "N  D  1" in download(server, FLOORED, "pbn", double_dummy=True)[1].decode()


@pytest.mark.slow
def test_a_game_is_scored_against_the_solved_par_and_not_the_files(server):
    # This table would give North-South a grand slam.
    wrong = FLOORED.replace("N NT 6", "N NT 13") + '[OptimumScore "NS 1520"]\n'
    route = f"games/{server.answer('games', file={'text': wrong}, seat='N')['id']}"
    view = server.answer(f"{route}/moves", action="resume")
    while view["phase"] == "bidding":
        view = server.answer(f"{route}/moves", action="call", call="P")
    view = server.answer(f"{route}/moves", action="claim", tricks=0)
    assert view["results"][0]["par"]["score"] == -400
    record = base64.b64decode(server.client.get(f"/api/{route}/record").json()["base64"])
    assert b"Optimum" not in record


def test_a_board_with_a_faulty_part_is_kept_and_the_user_is_told(server):
    text = f'[Deal "{DEAL}"]\n[OptimumResultTable "Declarer Suit Tricks"]\nE S eight\n'
    file = {"name": "club.pbn", "text": text}
    found = server.answer("read", file=file)
    assert [board["deal"] for board in found["boards"]] == [DEAL]
    [warning] = found["warnings"]
    assert warning["message"].startswith("club.pbn, line ")
    assert warning in server.answer("convert", file=file, format="pbn")["warnings"]
    assert "the file has faults" in server.answer("games", file=file)["warnings"][0]["message"]


def test_a_board_of_two_hands_is_read_and_converted_but_not_played(server):
    file = {"text": TWO_HANDS}
    assert "K43.AQJ54.63.T95" in server.answer("read", file=file)["boards"][0]["deal"]
    assert b"K43.AQJ54.63.T95" in download(server, TWO_HANDS, "pbn")[1]
    assert "DUP cannot hold" in server.refusal("convert", file=file, format="dup")
    assert "a game needs all four hands" in server.refusal("games", file=file)
    view = server.answer("games", file={"text": f'{TWO_HANDS}\n[Deal "{DEAL}"]\n'})
    assert view["size"] == 1
    assert "boards of one or two hands are left out" in view["warnings"][0]["message"]
