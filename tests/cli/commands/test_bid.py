"""`redouble bid`, and GIB's -b and -X."""

import json
from dataclasses import replace

import pytest

from redouble import Board, Seat, Vulnerability, deals, read_boards, write_boards
from tests.support.common import ROOT
from tests.support.small_system import WEAK_NOTRUMP, opening, saved

NOTRUMP, FLAT_TWELVE = "AKQ2.KJ3.Q84.J76", "AKQ2.J93.T84.Q76"
RECORD = """\
[Event "Club night"]
[Board "2"]
[East "Ann"]
[Dealer "E"]
[Vulnerable "NS"]
[Deal "E:AKQ2.KJ3.Q84.J76 T987.T98.T97.T98 J3.AQ2.AJ32.Q432 654.7654.K65.AK5"]
{A flat board.}
[Declarer "E"]
[Contract "1C"]
[Result "9"]
[Score "NS -110"]
[OptimumScore "EW 400"]
[Auction "E"]
1C =1= Pass Pass Pass
[Note "1:Could be short"]
[Play "S"]
ST S3 S4 SA
*
"""
# It passes every hand that it could raise, which a simulation should see through.
TIMID = """\
system 1
opening
  1NT "15-17" hcp >= 15 and hcp <= 17 and shape(any 4333 + any 4432)
after 1NT
  3NT "game" hcp >= 14
  P "too little"
"""


@pytest.fixture
def rules(tmp_path):
    return saved(tmp_path)


@pytest.fixture
def bid(redouble, rules):
    return lambda *arguments, **more: redouble("bid", "--system", rules, *arguments, **more)


def objects(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_hand_gets_its_call_and_meaning(bid):
    assert bid("--hand", NOTRUMP, "--book") == (0, "1NT  15-17, balanced\n", "")
    (answer,) = objects(bid("--hand", FLAT_TWELVE, "--auction", "1n-pass", "--book", "--json"))
    assert (answer["call"], answer["meaning"], answer["candidates"]) == ("2C", "Stayman", [])
    assert bid("--hand", "5432.432.432.432", "--book").out == "P  no rule applies\n"


def test_the_dealer_decides_the_side_and_its_vulnerability(bid, tmp_path):
    def call(hand, *flags):
        return bid("--hand", hand, "--book", *flags).out.split()[0]

    weak = ["--ew-system", saved(tmp_path, WEAK_NOTRUMP, "weak.rules")]
    assert [call(FLAT_TWELVE, *weak, "--dealer", s) for s in "NESW"] == ["1C", "1NT"] * 2
    assert [call("KQJ432.32.432.32", "--vul", "NS", "--dealer", s) for s in "NE"] == ["P", "2S"]


def test_a_simulation_shows_its_candidates(redouble, tmp_path):
    arguments = ["bid", "--system", saved(tmp_path, TIMID), "--auction", "1NT P", "--samples", 12]
    arguments += ["--hand", "AT9.KT9.KQJT9.T9", "--seed", 1]
    (answer,) = objects(redouble(*arguments, "--json", "--threads", 1))
    best = answer["candidates"][0]
    assert (answer["call"], answer["book"], best["call"]) == ("3NT", "P", "3NT")
    assert best["gain"] > 3
    lines = redouble(*arguments, "--threads", 2).out.splitlines()
    assert lines[0] == "3NT  game"
    assert lines[4].split() == ["3NT", f"{best['gain']:+.2f}", f"{best['margin']:.2f}", "game"]
    assert redouble(*arguments[:5], *arguments[7:], "--book").out == "P  too little\n"


def test_a_files_boards_are_bid_and_printed(bid, tmp_path):
    write_boards(deals(None, 32, seed=1), tmp_path / "in.pbn")
    boards = list(read_boards(tmp_path / "in.pbn"))
    answers = objects(bid(tmp_path / "in.pbn", "--book", "--json", "-o", tmp_path / "out.lin"))
    for board, answer, written in zip(
        boards, answers, read_boards(tmp_path / "out.lin"), strict=True
    ):
        vulnerable = board.vulnerability.includes(board.dealer)
        assert answer["auction"][0] == opening(board.deal[board.dealer], vulnerable=vulnerable)
        assert answer["auction"][-3:] == ["P"] * 3
        assert (answer["deal"], answer["auction"]) == (str(board.deal), list(written.auction))
    assert bid("-", "--book", script=RECORD).out.splitlines()[2:] == [
        "  E  1NT  15-17, balanced",
        "  S  P",
        "  W  3NT  enough for game",
        *(f"  {seat}  P" for seat in "NES"),
        "3NT by East",
    ]


def test_only_what_the_old_auction_led_to_is_dropped(bid, tmp_path):
    result = bid("-", "--book", "-o", tmp_path / "out.pbn", script=RECORD)
    assert result == (0, "", f"1 board written to {tmp_path / 'out.pbn'}.\n")
    (board,) = read_boards(tmp_path / "out.pbn")
    assert (str(board.contract), board.play, board.result) == ("3NT", (), None)
    assert board.notes == {0: "15-17, balanced", 2: "enough for game"}
    assert {name: text for name, text in board.tags.items() if text not in ("", "?")} == {
        "Event": "Club night",
        "East": "Ann",
        "OptimumScore": "EW 400",
    }
    assert "A flat board." in (tmp_path / "out.pbn").read_text()


def test_the_flags_overrule_a_files_dealer(bid, tmp_path):
    bid("-", "--book", "--dealer", "N", "--vul", "both", "-o", tmp_path / "o.pbn", script=RECORD)
    (board,) = read_boards(tmp_path / "o.pbn")
    assert (board.dealer, board.vulnerability) == (Seat.NORTH, Vulnerability.ALL)
    assert board.auction[:2] == ("P", "1NT")
    assert "OptimumScore" not in board.tags


def test_an_ending_is_refused_or_skipped(bid, tmp_path):
    whole = Board(next(deals(None, 1, seed=1)))
    ending = replace(whole, deal=next(deals(None, 1, seed=1, cards=3)), number=2)
    write_boards([whole, ending], tmp_path / "in.pbn")
    arguments = [tmp_path / "in.pbn", "--book", "-o", tmp_path / "out.pbn"]
    result = bid(*arguments)
    assert (result.status, (tmp_path / "out.pbn").exists()) == (2, False)
    assert "in.pbn: board 2 is an ending" in result.err
    assert "1 bad board skipped" in bid(*arguments, "--skip-bad").err
    assert [board.deal for board in read_boards(tmp_path / "out.pbn")] == [whole.deal]


def test_an_auction_is_explained_with_what_was_not_bid(bid):
    assert bid("--auction", "1NT P 2C P 2S 4D").out.splitlines() == [
        "Seat   Call  HCP    S    H    D    C    Meaning",
        "North  1NT   15-17  2-5  2-5  2-5  2-5  15-17, balanced",
        "East   P     0-13   0+   0+   0+   0+   no rule applies",
        "South  2C    8+     0-9  0-9  0-9  0-9  Stayman [forcing, artificial]",
        "West   P     0+     0+   0+   0+   0+   no rule applies",
        "North  2S    15-17  4-5  2-3  2-4  2-4  four spades",
        "East   4D?   0-13   0+   0+   0+   0+   not in the system",
        "",
        "? The book never makes East's 4D there: it is taken to show nothing.",
    ]


def test_an_explanation_as_json(bid):
    (strong,) = objects(bid("--auction", "2C", "--dealer", "W", "--json"))
    assert strong == {
        "seat": "W",
        "call": "2C",
        "meaning": "strong",
        "forcing": True,
        "game_forcing": True,
        "artificial": True,
        "hcp": [22, 36],
        **{suit: [0, 10] for suit in ("spades", "hearts", "diamonds", "clubs")},
        "caution": "",
    }


def test_the_check_fails_only_on_an_error(redouble, tmp_path):
    text = 'system 1\nopening\n  P "weak" hcp < 30\n  1C "never" hcp < 20\n'
    arguments = ["bid", "--check", "--system", saved(tmp_path, text)]
    warned = redouble(*arguments)
    assert (warned.status, "small.rules:4" in warned.out) == (0, True)
    broken = saved(tmp_path, text.replace("hcp", "hpc", 1), "broken.rules")
    failed = redouble(*arguments, "--ew-system", broken)
    assert (failed.status, "broken.rules:3" in failed.out) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a FILE"),
        (["--auction", ""], "give a FILE"),
        (["--hand", "AKQ.J93.T84.Q76"], "has 12 cards"),
        (["--hand", "AKQ2.J93.T84.Q7Z"], "--hand"),
        (["--hand", NOTRUMP, "--hand", NOTRUMP], "give --hand once"),
        (["--hand", NOTRUMP, "--auction", "1S P P P"], "the auction is over"),
        (["--hand", NOTRUMP, "--auction", "1S P X"], "South's X needs an opponent's bid"),
        (["--hand", NOTRUMP, "-o", "a.pbn"], "are for the boards of a FILE"),
        (["--hand", NOTRUMP, "--book", "--samples", "9"], "--book turns off"),
        (["--hand", NOTRUMP, "--samples", "0"], "at least 1"),
        (["--hand", NOTRUMP, "--scoring", "rubber"], "--scoring"),
        (["--hand", NOTRUMP, "--dealer", "X"], "'X' is not a seat"),
        (["--hand", NOTRUMP, "--ns-system", ""], "needs a file's name"),
        ([NOTRUMP], "give a hand as --hand"),
        (["absent.pbn"], "absent.pbn"),
        (["a.pbn", "--auction", "1S"], "bid from the start"),
        (["a.pbn", "--json", "-o", "-"], "both write to standard output"),
        (["--check", "--hand", NOTRUMP], "--check goes with"),
    ],
)
def test_bad_input_gets_its_cause(bid, arguments, message):
    result = bid(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_gib_describes_auctions_as_bid_does(redouble, bid, rules):
    table = bid("--auction", "1NT P").out + "\n"
    result = redouble("gib", "-bG", rules, rules, script="1N P ?\n1np=\n1NT:\nPass\n?\n")
    assert (result.status, result.out.partition("\n\n")[2]) == (0, table * 3)
    session = redouble("gib", script=f'-bG "{rules}" "{rules}"\n1N P ?\n-x\n')
    assert session.out.endswith(f"line: {table}Enter argument line: ")


def test_gib_reads_and_checks_each_sides_rules(redouble, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, 'system 1\nopening\n  P "always"\n', "sys.ns")
    saved(tmp_path, 'system 1\nopening\n  1NT "12-14, balanced" hcp >= 12\n', "sys.ew")
    assert "12-14, balanced" in redouble("gib", "-bF", script="P 1N ?").out
    assert redouble("gib", "-XF").status == 0
    saved(tmp_path, "opening\n", "sys.ew")
    result = redouble("gib", "-XF")
    assert (result.status, "sys.ew:1" in result.out) == (2, True)


@pytest.mark.parametrize(
    ("switches", "text", "message"),
    [
        ("-b", "", "has no auction"),
        ("-b", "1N P\n", "line 1: the auction must end with ? or ="),
        ("-b", "\n1N 1C ?", "line 2: call 2: East's 1C is insufficient"),
        ("-b", "1NQ ?", "'1NQ' is not a call"),
        ("-b", "?", "no calls"),
        ("-bd", "", "give one of them"),
    ],
)
def test_gib_names_the_fault_in_an_auction(redouble, rules, switches, text, message):
    result = redouble("gib", switches, "-G", rules, rules, script=text)
    assert result.status == 2
    assert message in result.err


def test_the_card_in_force_is_printed_for_each_side(redouble, tmp_path):
    text = redouble("bid", "--card", "--system", "ACOL, Landy, notrump 15-17").out
    assert "Card:      acol, notrump 15-17" in text
    assert "1NT  15-17" in text
    assert "\n  landy  " in text
    sides = ["--ns-system", ROOT / "examples/club_card.rules", "--ew-system", saved(tmp_path)]
    ours, theirs = map(json.loads, redouble("bid", "--card", "--json", *sides).out.splitlines())
    assert (ours["system"], ours["notrump"]) == ("sayc", [14, 16])
    assert (theirs["system"], theirs["conventions"]) == (None, [])
    assert "1NT" in theirs["openings"]
    assert "East-West\n---------\nOwn rules: " in redouble("bid", "--card", *sides).out


def test_the_conventions_are_listed(redouble):
    lines = redouble("bid", "--conventions", "--json").out.splitlines()
    listed = {each["name"]: each for each in map(json.loads, lines)}
    assert "dont" in listed["landy"]["replaces"]
    assert "sayc" in listed["stayman"]["systems"]
    text = redouble("bid", "--conventions").out
    assert all(f"\n  {name}  " in text for name in [*listed, "acol"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--card", "--conventions"], "only one of"),
        (["--card", "--auction", "1NT"], "--card goes with"),
        (["--conventions", "--system", "acol"], "give --card"),
        (["--card", "--system", "sayc, landy, dont"], "cannot be played with"),
        (["--check", "--system", "sayc, lanyd"], "Did you mean 'landy'"),
    ],
)
def test_a_bad_question_about_a_card(redouble, arguments, message):
    result = redouble("bid", *arguments)
    assert result.status == 2
    assert message in result.err
