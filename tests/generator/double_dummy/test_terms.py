"""The meaning of the double-dummy terms, with the real solver."""

import re

import pytest

from redouble.bridge.scoring import Contract
from tests.support.common import statistic
from tests.support.solved_scripts import bit_sets, numbers_after_deals, pbn_board, shuffled_deals

# Most cards are in sequence, so that it solves at once.
EASY = (
    "predeal north AKQJT9.2.432.AK2 east 32.AKQJT9.AK5.43 "
    "south 87654.43.876.QJT west .8765.QJT9.98765 "
)


@pytest.mark.slow
def test_values_agree_with_libdds(redouble, debian_libdds):
    script = (
        "dealer east vulnerable ew tricks(south, notrump) >= 9 and hcp(north) + hcp(south) > 23 "
        "action printrpt(deal, trix(deal), par(NS), par(west, all), dds(west, 2), trix(south))"
    )
    outputs = {redouble("dealer", "-vs1", "-p3", f"-R{n}", script=script).out for n in (1, 2)}
    rows = numbers_after_deals(outputs.pop())
    assert (len(rows), outputs) == (3, set())
    for deal, printed in rows:
        table = debian_libdds.table(bit_sets(deal))
        trix = [table[trump][seat] for seat in range(4) for trump in (3, 2, 1, 0, 4)]
        pars = [debian_libdds.dealer_par(table, 1, vulnerable)[0] for vulnerable in (3, 1)]
        assert printed == [*trix, pars[0], -pars[1], table[1][3], *trix[10:15]]
        assert table[4][2] >= 9


def test_a_condition_keeps_just_the_deals_that_libdds_would(redouble, debian_libdds):
    cheap = "hcp(north) + hcp(south) == 24"
    flags = ("dealer", "-vs2", "-p12")
    plain = numbers_after_deals(redouble(*flags, script=f"{cheap} action printrpt(deal)").out)
    expected = [row for row in plain if debian_libdds.tricks(bit_sets(row[0]), 4, 3) <= 4]
    script = f"tricks(south, notrump) >= 9 and {cheap} action printrpt(deal)"
    assert 0 < len(expected) < 12
    assert (
        numbers_after_deals(redouble(*flags, f"-p{len(expected)}", script=script).out) == expected
    )


@pytest.mark.parametrize(
    ("settings", "flags", "term", "vulnerable"),
    [
        ("", (), "par(NS)", 0),
        ("vulnerable ew", (), "par(south)", 3),
        ("vulnerable ew", ("-P1", "-M2"), "-par(EW)", 2),
        ("vulnerable ew", ("-P0",), "par(NS)", 0),
        ("vulnerable ew", ("-P1",), "par(NS, both)", 1),
        ("par = par(NS, ew)", (), "par", 3),
    ],
)
def test_whose_vulnerability_par_takes(redouble, debian_libdds, settings, flags, term, vulnerable):
    script = f"{EASY} action printrpt(deal) {settings} action printrpt(deal, {term})"
    ((deal, printed),) = numbers_after_deals(redouble("dealer", "-p1", *flags, script=script).out)
    table = debian_libdds.table(bit_sets(deal))
    scores = [debian_libdds.dealer_par(table, 0, each)[0] for each in range(4)]
    assert printed == [scores[vulnerable]]
    assert len(set(scores)) > 1


@pytest.fixture
def solved_file(tmp_path):
    """South takes 7, 9, 12 and 13 tricks in every strain, and North one fewer."""
    tables = [[[tricks - 1, 2, tricks, 13 - tricks]] * 5 for tricks in (7, 9, 12, 13)]
    path = tmp_path / "solved.pbn"
    path.write_text("".join(map(pbn_board, shuffled_deals(4), tables)))
    return path


def test_evalcontract_of_one_contract(redouble, solved_file):
    script = "action evalcontract(NS, x2Nx, vul), evalcontract(EW, z1C, nv)"
    # 2NT doubled: -200, 890, 1490 and 1690. Game gains 10 IMPs thrice; the slams 15 and 18.
    assert redouble("deal", "-e", script, "--input", solved_file, "--trust-tables").out == (
        "Contract  2Nx V by NS Avg Result =  967.50, Made pct=  75.00, Fail pct=  25.00\n"
        "Missed Game_pct=  75.00, Missed Slam_pct=  50.00, "
        "Missed Game Imps/board=   7.50, Missed Slam Imps/board=   8.25\n\n"
        "Contract  1C    by EW Avg Result = -212.50, Made pct=   0.00, Fail pct= 100.00\n"
        "Missed Game_pct=   0.00, Missed Slam_pct=   0.00, "
        "Missed Game Imps/board=   0.00, Missed Slam Imps/board=   0.00\n\n"
    )


def test_evalcontract_of_all_contracts(redouble, solved_file):
    out = redouble(
        "deal", "-e", "action evalcontract", "--input", solved_file, "--trust-tables"
    ).out
    expected = [
        int(sum(Contract(level, strain).score(n, vulnerable=vulnerable) for n in tricks) / 4)
        for vulnerable in (False, True)
        for strain in "CDHSN"
        for level in range(1, 8)
        for tricks in ((6, 8, 11, 12), (7, 9, 12, 13))
    ]
    cells = re.findall(r"(-?\d+)/ *(-?\d+)", out)
    assert [int(score) for cell in cells for score in cell] == expected
    assert re.findall(r"^\S[^:\n]*", out, re.MULTILINE) == [
        "Not Vulnerable", *"cdhsn", "Vulnerable", *"cdhsn"
    ]  # fmt: skip


def test_a_bare_evalcontract_produces_forty_as_a_print_action_does(redouble):
    out = redouble("dealer", script=EASY + "action evalcontract\n(hcp(north) > 3)").out
    assert out.startswith("Not Vulnerable\n")
    assert statistic(out, "Produced") == 40


def test_evalcontract_of_no_deals_prints_nothing(redouble):
    script = "hcp(north) > 35 action evalcontract, evalcontract(NS, x1C, nv)"
    assert redouble("dealer", "-vs1", "-g5", script=script)[:2] == (0, "")


def test_seats_and_strains_may_be_letters(redouble):
    terms = "tricks(S, C), tricks(S, d), tricks(S, ♥), tricks(S, S), tricks(S, N), trix(S)"
    script = f"{EASY} action printrpt(deal, {terms}, hcp(N, S))"
    ((_, printed),) = numbers_after_deals(redouble("dealer", "-p1", script=script).out)
    assert printed == [*printed[5:10], *printed[5:10], 10]
    assert len(set(printed[:5])) > 2


def test_every_layout_is_solved(redouble):
    script = EASY.replace("32.AKQJT9.AK5.43", "S32, HAKQJT9, DK, C43")
    script = script.replace(".8765.QJT9.98765", "H8765, DQJT, C98765")
    out = redouble("dealer", "-e", script=script + "action printrpt(deal, dds(north, spades))").out
    assert len(numbers_after_deals(out)) == statistic(out, "Generated") == 3


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("tricks(north, spades) > 13", "never true"),
        ("t = tricks(north, spades) t > 9 and t < 8", "impossible"),
        ("par(NS) > 0 and hcp(north) > 37", "line 1: hcp(north) > 37"),
        ("tricks(north, spades) + hcp(north) > 50", "impossible"),
    ],
)
def test_bounds_prove_a_condition_impossible(redouble, script, words):
    result = redouble("dealer", script=script)
    assert result.status == 2
    assert words in result.err


@pytest.mark.parametrize(
    ("script", "flags", "words"),
    [
        ("par(EW) < 3000", ["-n1"], "nobody vulnerable"),
        ("par(EW) < 3000 vulnerable all", ["-n1"], None),
        ("par(EW, ns) < 3000", ["-n1"], None),
        ("action average par(NS)", ["-n1"], None),
        ("not rnd(2000000000) action average par(NS)", ["--seed=1"], "may take hours"),
        ("generate 1 action average par(NS)", [], None),
        ("tricks(north, spades) < 9.5", ["-n1"], "hundredths"),
    ],
)
def test_warnings(redouble, script, flags, words):
    err = redouble("deal", "-e", EASY + script, *flags).err
    assert words in err if words else "warning" not in err


def test_explain_says_what_its_odds_leave_out(redouble):
    out = redouble("deal", "-e", EASY + "dds(north, spades) > 1", "-n1", "--explain").out
    assert "Odds of passing the tests that need no solving, given the predeal" in out
