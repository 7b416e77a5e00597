"""Lesson sets: turned hands, and mixes by quota."""

import os
import re
import signal
import subprocess
import time
from collections import Counter
from itertools import permutations
from math import comb

import numpy as np
import pytest
from endplay.parsers import pbn
from scipy import stats

from redouble.generator.deal_arrays import DealArray
from redouble.lessons.quotas import apportioned, shuffled
from tests.support.common import COMMAND, ROOT, SEATS, SIGNIFICANCE
from tests.support.files import read_bytes

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

SPLINTER = ROOT / "examples" / "splinter.dl"
KINDS = ["short_clubs", "short_diamonds", "short_major", "void"]
# Law 2.
DEALERS = "NESW" * 4
VULNERABLE = "None NS EW All NS EW All None EW All None NS All None NS EW"


@pytest.fixture
def deal(redouble):
    def boards(*arguments, seed=1, script=""):
        result = redouble("deal", *arguments, "--seed", seed, "-o", "-", script=script)
        assert result.status == 0, result.err
        return read_bytes(result.out)

    return boards


@pytest.fixture
def scripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(**texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.dl").write_text(text)

    return write


def from_dealer(board):
    return [board.deal.hands[(board.dealer + step) % 4] for step in range(4)]


def lengths(board, seat):
    return [len(suit) for suit in str(board.deal)[2:].split()[seat].split(".")]


def kind_of(board):
    name = board.tags["Description"]
    return name.replace(" ", "_") if re.fullmatch("[a-z ]+", name) else name


def kinds_of(boards):
    return Counter(map(kind_of, boards))


@pytest.mark.parametrize("seat", SEATS)
def test_rotation_gives_standard_boards_with_the_same_hands_from_the_dealer(deal, seat):
    arguments = ["-e", f"dealer {seat} hcp({seat}) >= 20", "-n", 16]
    turned = deal(*arguments, "--rotate")
    assert list(map(from_dealer, turned)) == list(map(from_dealer, deal(*arguments)))
    assert [board.number for board in turned] == list(range(1, 17))
    assert "".join(board.dealer.letter for board in turned) == DEALERS
    assert " ".join(board.vulnerability.value for board in turned) == VULNERABLE


@pytest.mark.parametrize("flags", [["--alternate"], ["--rotate", "--alternate"]])
def test_partners_deal_in_turn(deal, flags):
    arguments = ["-e", "dealer west hcp(west) >= 20", "-n", 16]
    turned = deal(*arguments, *flags)
    assert list(map(from_dealer, turned)) == list(map(from_dealer, deal(*arguments)))
    assert "".join(board.dealer.letter for board in turned) == "WE" * 8
    assert " ".join(board.vulnerability.value for board in turned) == VULNERABLE


def test_rotation_follows_the_board_number_through_many_batches(deal):
    arguments = ["-e", "startboard 7 dealer south", "-n", 2500]
    turned = deal(*arguments, "--rotate")
    assert list(map(from_dealer, turned)) == list(map(from_dealer, deal(*arguments)))
    assert [(b.number, b.dealer) for b in turned] == [(n, (n - 1) % 4) for n in range(7, 2507)]


@pytest.mark.parametrize(
    ("fixed", "expected"),
    [("NS", "NS EW NS EW"), ("EW", "EW NS EW NS"), ("all", "All All All All")],
)
def test_a_fixed_vulnerability_turns_with_the_hands(deal, fixed, expected):
    boards = deal("-e", f"dealer south vulnerable {fixed}", "-n", 4, "--rotate")
    assert " ".join(board.vulnerability.value for board in boards) == expected


@pytest.mark.parametrize(
    ("statement", "seat"),
    [("", "north"), ("opener west", "west"), ("opener west dealer east", "east")],
)
def test_the_hand_that_speaks_first(redouble, statement, seat):
    text = f"{statement} predeal {seat} SAKQJT98765432"
    result = redouble("deal", "-e", text, "-n", 4, "--rotate", "-o", "-")
    assert [lengths(board, board.dealer)[0] for board in read_bytes(result.out)] == [13] * 4
    assert ("names no dealer" in result.err) == (not statement)


def test_printed_hands_turn_and_values_stay_in_the_scripts_seats(redouble):
    text = "dealer south predeal south SAKQJT98765432 action printoneline(spades(south))"
    lines = redouble("deal", "-e", text, "-n", 4, "--rotate").out.splitlines()
    assert [re.search(r"(\w) AKQJT98765432\.\.\.", line)[1] for line in lines] == list("nesw")
    assert [line.split()[-1] for line in lines] == ["13"] * 4
    text = "dealer south predeal south SAKQJT98765432 action printrpt(south, spades(south))"
    lines = redouble("deal", "-e", text, "-n", 4, "--rotate").out.splitlines()
    assert len(set(lines)) == 1
    assert "s AKQJT98765432..." in lines[0]


def test_every_output_shows_the_same_turned_boards(redouble, deal, tmp_path):
    arguments = [SPLINTER, "-n", 8, "--rotate"]
    expected = deal(*arguments)
    outputs = [word for name in ("a.pbn", "a.lin", "a.pdf") for word in ("-o", tmp_path / name)]
    assert redouble("deal", *arguments, "--seed", 1, *outputs).status == 0
    diagrams = redouble("deal", *arguments, "--seed", 1).out.removeprefix("Splinter raises\n")
    assert re.findall(r"(\w)\w+ deals", diagrams) == list(DEALERS[:8])
    for name in ("a.pbn", "a.lin"):
        boards = read_bytes((tmp_path / name).read_bytes())
        assert [(b.deal, b.dealer) for b in boards] == [(b.deal, b.dealer) for b in expected]
    norths = re.findall(r"^Board \d+ +♠ (.*)", diagrams, re.MULTILINE)
    assert [s.replace(" ", "").strip("-") for s in norths] == [
        str(board.deal)[2:].split(".")[0] for board in expected
    ]


def test_tables_are_of_the_turned_hands(deal):
    arguments = ["-e", "dealer south predeal south SAKQJT98765432", "-n", 4]
    for board in deal(*arguments, "--rotate", "--double-dummy"):
        side = "NS" if board.dealer % 2 == 0 else "EW"
        assert board.tags["OptimumScore"].startswith(side)


def test_turning_a_files_boards_keeps_only_their_hands(redouble, deal, tmp_path):
    path = tmp_path / "in.pbn"
    text = "startboard 20 dealer west vulnerable all"
    redouble("deal", "-e", text, "-n", 4, "--double-dummy", "-o", path)
    result = redouble("deal", "-e", "dealer west", "--input", path, "--rotate", "-o", "-")
    boards = read_bytes(result.out)
    assert list(map(from_dealer, boards)) == list(map(from_dealer, read_bytes(path.read_bytes())))
    assert [(b.number, b.dealer, b.tricks) for b in boards] == [(n + 1, n, None) for n in range(4)]
    assert result.err.count("warning") == 1
    assert "nothing else of the input" in result.err


def test_par_on_a_files_turned_boards_is_the_scripts(redouble, tmp_path):
    path = tmp_path / "in.pbn"
    hands = "predeal south SAKQJT98765432 west HAKQJT98765432 north DAKQJT98765432"
    redouble("deal", "-e", f"vulnerable all {hands}", "-n", 1, "-o", path)
    text = 'dealer south vulnerable none action printes(par(NS), "|")'
    assert redouble("deal", "-e", text, "--input", path).out == "2210|"
    assert redouble("deal", "-e", text, "--input", path, "--rotate").out == "1510|"


def test_four_each_of_four_kinds(redouble):
    quotas = [word for kind in KINDS for word in ("--quota", f"4:{kind}")]
    result = redouble("deal", SPLINTER, *quotas, "--rotate", "--seed", 3, "-o", "-")
    boards = read_bytes(result.out)
    assert kinds_of(boards) == dict.fromkeys(KINDS, 4)
    assert [board.number for board in boards] == list(range(1, 17))
    assert {board.tags["Event"] for board in boards} == {"Splinter raises"}
    for board in boards:
        opener, responder = (lengths(board, (board.dealer + step) % 4) for step in (0, 2))
        assert any(opener[major] >= 5 and responder[major] >= 4 for major in (0, 1))
        short = {"short_clubs": [3], "short_diamonds": [2], "short_major": [0, 1], "void": []}
        suits = short[kind_of(board)]
        assert min(responder) == bool(suits)
        assert not suits or any(responder[suit] == 1 for suit in suits)
    for kind in KINDS:
        numbers = ", ".join(str(b.number) for b in boards if kind_of(b) == kind)
        assert f"4 {kind.replace('_', ' ')}: boards {numbers}\n" in result.err
    assert [each.board_num for each in pbn.loads(result.out)] == list(range(1, 17))


def test_a_mix_depends_on_the_seed_alone(deal):
    arguments = ["--quota", "30:hcp(north) > 20", "--quota", "20:spades(east) == 0"]
    boards = deal(*arguments, "--threads", 1)
    assert boards == deal(*arguments, "--threads", 3)
    assert not {b.deal for b in boards} & {b.deal for b in deal(*arguments, seed=2)}


def test_kinds_that_are_alike_share_no_deals(deal):
    boards = deal("--quota", "50:hcp(north) > 9", "--quota", "50:hcp(north) > 9")
    assert len({board.deal for board in boards}) == 100


def test_each_kind_is_uniform(deal):
    """Even where the kinds overlap."""
    boards = deal("--quota", "1500:spades(north) >= 3", "--quota", "1500:spades(north) <= 4")
    for name, counts in [("spades(north) >= 3", range(3, 14)), ("spades(north) <= 4", range(5))]:
        seen, ways = Counter(), Counter()
        seen.update(min(lengths(b, 0)[0], 6) for b in boards if b.tags["Description"] == name)
        for count in counts:
            ways[min(count, 6)] += comb(13, count) * comb(39, 13 - count)
        expected = [1500 * ways[count] / ways.total() for count in ways]
        assert stats.chisquare([seen[count] for count in ways], expected).pvalue > SIGNIFICANCE


def test_every_order_of_the_kinds_is_equally_likely():
    kinds = [[DealArray(np.zeros((n, 4), np.uint64), np.zeros(n, np.uint64))] for n in (2, 1, 1)]
    seen = Counter(tuple(kind for kind, _ in shuffled(kinds, seed)) for seed in range(2400))
    assert set(seen) == set(permutations([0, 0, 1, 2]))
    assert stats.chisquare(list(seen.values())).pvalue > SIGNIFICANCE


@pytest.mark.parametrize(
    ("total", "shares", "counts"),
    [(16, [1, 1, 1], [6, 5, 5]), (10, [47, 16, 37], [5, 1, 4]), (1, [1, 3], [0, 1])],
)
def test_largest_remainders(total, shares, counts):
    assert apportioned(total, shares) == counts


@pytest.mark.parametrize(
    ("arguments", "counts"),
    [
        (["3:a.dl", "5:b.dl"], {"Ace": 3, "b": 5}),
        (["1:a.dl", "-n", 12, "3:b.dl"], {"Ace": 3, "b": 9}),
        (["a.dl", "b.dl"], {"Ace": 2, "b": 7}),
        (["a.dl", "b.dl", "-n", 5], {"Ace": 3, "b": 2}),
        (["a.dl", "twin.dl"], {"a": 2, "twin": 20}),
        (["3:a.dl"], {"Ace": 3}),
        (["b.dl", "--quota", '"Any" 1', "--quota", "$1>0", "--param", "1=2"], {"Any": 4, "2>0": 3}),
    ],
)
def test_shares_and_names(deal, scripts, arguments, counts):
    scripts(
        a='title "Ace" produce 2 aces(north) == 4', b="produce 7 generate 1", twin='title "Ace"'
    )
    assert kinds_of(deal(*arguments)) == counts


def test_each_script_keeps_its_own_dealer_and_vulnerability(deal, scripts):
    scripts(a="startboard 5 dealer west vulnerable all predeal west SAKQJT98765432", b="")
    boards = deal("8:a.dl", "8:b.dl", "--title", "Both")
    assert [board.number for board in boards] == list(range(5, 21))
    for board in boards:
        standard = DEALERS[(board.number - 1) % 16], VULNERABLE.split()[(board.number - 1) % 16]
        expected = ("W", "All") if lengths(board, 3)[0] == 13 else standard
        assert (board.dealer.letter, board.vulnerability.value) == expected
        assert board.tags["Event"] == "Both"


def test_a_file_named_like_a_share_is_a_file(deal, scripts):
    scripts(**{"4:a": "produce 2"})
    assert len(deal("4:a.dl")) == 2


def test_a_quota_may_predeal_and_take_parameters(redouble):
    quotas = ["--quota", "3:predeal $1 SAKQJT98765432", "--quota", "3:predeal east HAKQJT98765432"]
    result = redouble("deal", "-e", "predeal north CA", *quotas, "--param", "1=west", "-o", "-")
    boards = read_bytes(result.out)
    assert sorted((lengths(b, 3)[0] == 13) - (lengths(b, 1)[1] == 13) for b in boards) == [
        *[-1] * 3,
        *[1] * 3,
    ]
    assert all(str(b.deal).split()[0].split(".")[3].startswith("A") for b in boards)
    assert "warning" not in result.err


def test_statistics_and_print_actions_are_by_kind(redouble, scripts):
    scripts(
        a='hcp(north) == 3 action printes("a", hcp(north), " "), average hcp(north), print(north)',
        b='hcp(north) == 19 action printes("b", hcp(north), " "), average hcp(north), print(north)',
    )
    out = redouble("deal", "3:a.dl", "5:b.dl").out
    assert sorted(out.splitlines()[0].split()) == ["a3"] * 3 + ["b19"] * 5
    assert re.findall(r"hcp\(north\) +(\d+)", out) == ["3", "19"]
    assert out.count("North hands") == 1
    assert re.findall(r"(\d)\. ", out) == list("12345678")


def test_a_kind_that_rounds_to_nothing_is_named(redouble):
    result = redouble("deal", "--quota", "1:hcp(north) > 20", "--quota", "99:1", "-n", 4)
    assert result.status == 0
    assert "no room for hcp(north) > 20" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2:a.dl", "b.dl"], "'b.dl' has no share"),
        (["0:a.dl", "1:b.dl"], "share of 0"),
        (["a.dl", "missing.dl"], "cannot read missing.dl"),
        (["a.dl", "--quota", "4:"], "nothing after the colon"),
        (["a.dl", "--quota", " "], "needs a condition"),
        (["a.dl", "--quota", "4:stong"], "Did you mean 'strong'?"),
        (["a.dl", "--quota", "4:produce 3"], "belongs in the script"),
        (["a.dl", "--quota", "4:predeal east SA"], "SA"),
        (["a.dl", "--quota", "4", "strong"], "'strong' would be a second"),
        *(
            (["a.dl", "--quota", word], "such as 4:void")
            for word in (
                "4",
                "4-strong",
                "4*strong",
                "4 strong",
                "strong:4",
                "strong=4",
                "25%:strong",
            )
        ),
        (["a.dl", "--quota", "2:weak=1"], "has neither"),
        (["a.dl", "other.pdf"], "Put -o before each file"),
        (["2:a.dl", "--quota", "strong"], "shares go before the conditions"),
        (["a.dl", "b.dl", "--input", "x.pbn"], "dealt afresh"),
        (["-", "-"], "only one script"),
        (["a.dl", "--quota", "strong", "--quota", "hcp(north) < 5"], "<--quota>: hcp(north) < 5"),
        (["a.dl", "--quota", "spades(west) == 13"], "line 1: the predeal"),
    ],
)
def test_bad_mixes(redouble, scripts, tmp_path, arguments, message):
    scripts(a="predeal south SA\nstrong = hcp(north) > 20\ncondition strong", b="")
    result = redouble("deal", *arguments, "-o", "set.pbn")
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert not (tmp_path / "set.pbn").exists()


def test_a_kind_that_is_never_found_leaves_the_old_file(redouble, tmp_path):
    path = tmp_path / "set.pbn"
    path.write_text("old")
    quotas = ["--quota", "2:1", "--quota", "2:rnd(1000000000) == 7", "--quota", "2:2"]
    result = redouble("deal", *quotas, "--effort", 1000, "--seed", 1, "-o", path)
    assert (result.status, path.read_text()) == (1, "old")
    assert "of the kind 'rnd(1000000000) == 7'" in result.err
    assert "not written" in result.err


@pytest.mark.slow
@posix_only
def test_an_interrupted_mix_says_that_it_is_short(tmp_path):
    path = tmp_path / "set.pbn"
    quotas = ["--quota", "3:1", "--quota", "3:rnd(2000000000) + rnd(2000000000) == 7"]
    command = [*COMMAND, "deal", *quotas, "--effort", "1e15", "-o", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "Still looking" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "(of 3 wanted)" in process.stderr.read()
    assert process.returncode == 130
    assert kinds_of(read_bytes(path.read_bytes())) == {"1": 3}


@pytest.mark.parametrize(
    ("arguments", "event", "warns"),
    [
        (["-e", "1"], "Tuesday", False),
        (["-e", 'title "Script"'], "Script", True),
        (["-e", 'title "Script"', "--title", 'A "set" \\ <b> ♠'], 'A "set" \\ <b> ♠', False),
        (["-e", "1", "--title", ""], "", False),
    ],
)
def test_the_title_of_a_files_boards(redouble, arguments, event, warns):
    text = '[Event "Tuesday"]\n[Deal "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. -"]\n\n'
    result = redouble("deal", *arguments, "--input", "-", "-o", "-", script=text * 2)
    assert [board.tags.get("Event", "") for board in read_bytes(result.out)] == [event] * 2
    assert result.err.count("replaces the input's") == warns


def test_a_files_boards_turn_by_their_own_dealers(redouble, deal):
    rotated = redouble("deal", SPLINTER, "--rotate", "-o", "-").out
    boards = deal("-e", "1", "--input", "-", "--alternate", script=rotated)
    assert list(map(from_dealer, boards)) == list(map(from_dealer, read_bytes(rotated)))
    assert "".join(board.dealer.letter for board in boards) == "NS" * 4


def test_a_script_of_statistics_leaves_no_gaps_in_a_mix(redouble, scripts):
    scripts(a="1", b="action average hcp(north)")
    assert re.findall(r"Board (\d)", redouble("deal", "3:a.dl", "3:b.dl").out) == list("123456")


def test_a_scripts_name_may_start_with_a_dash(redouble, scripts):
    scripts(**{"-a": "produce 1"})
    assert "Board 1" in redouble("deal", "--seed", 1, "--", "-a.dl").out


def test_only_files_have_crlf(redouble, tmp_path):
    result = redouble("deal", "-e", "1", "-n", 20, "-o", "-", "-o", tmp_path / "set.pbn")
    assert "\r" not in result.out
    assert (tmp_path / "set.pbn").read_bytes() == result.out.replace("\n", "\r\n").encode()


def interrupted_once_writing(folder, *arguments):
    command = [*COMMAND, "deal", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=folder) as process:
        while process.poll() is None and not any(p.stat().st_size for p in folder.iterdir()):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        message = process.stderr.read()
    assert process.returncode == 130
    assert "Seed: " in message
    return message


@pytest.mark.slow
@posix_only
def test_an_interrupt_while_solving_keeps_every_deal(tmp_path):
    message = interrupted_once_writing(
        tmp_path, "-e", "1", "-n", "3000", "--double-dummy", "-o", "set.pbn"
    )
    boards = read_bytes((tmp_path / "set.pbn").read_bytes())
    assert [board.number for board in boards] == list(range(1, 3001))
    assert f"{sum(board.tricks is None for board in boards):,} boards still to solve" in message


@posix_only
def test_an_interrupt_while_a_mix_is_written_keeps_what_it_reports(tmp_path):
    message = interrupted_once_writing(tmp_path, "--quota", "1000000:1", "-o", "set.pbn")
    boards = read_bytes((tmp_path / "set.pbn").read_bytes())
    assert f"{len(boards):,} 1 (of 1,000,000 wanted)" in message


def listed_examples():
    for row in re.findall(r"^\| (`\w+\.dl`.*)", (ROOT / "docs/guide/lessons.md").read_text(), re.M):
        names, _, kinds, _ = row.split("|")
        for name in re.findall(r"`(.*?)`", names):
            yield name, re.findall(r"`(.*?)`", kinds)


def test_the_manual_lists_every_example():
    assert set(dict(listed_examples())) == {path.name for path in ROOT.glob("examples/*.dl")}


@pytest.mark.parametrize(("name", "kinds"), [each for each in listed_examples() if each[1]])
def test_the_examples_kinds_can_be_dealt(deal, name, kinds):
    quotas = [word for kind in kinds for word in ("--quota", f"2:{kind}")]
    assert kinds_of(deal(ROOT / "examples" / name, *quotas)) == dict.fromkeys(kinds, 2)
