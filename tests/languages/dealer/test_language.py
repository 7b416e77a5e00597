"""Where Redouble accepts more than Dealer, or differs from it on purpose."""

import codecs
from collections import Counter

import pytest
from scipy import stats

from tests.support.common import SIGNIFICANCE, one_line_deals, statistic

DEAL = """
predeal north SAK32, HQ32, DA32, C432
predeal east SQJT98, HAK, DK, CAQJT9
predeal south S7654, HJT9, DQJT, CK87
"""
ONE_LINE = "n AK32.Q32.A32.432 e QJT98.AK.K.AQJT9 s 7654.JT9.QJT.K87 w .87654.987654.65 "


@pytest.fixture
def printed(redouble):
    def run(script, *flags):
        result = redouble("dealer", "-v", "-s1", "-p1", *flags, script=DEAL + script)
        assert result.status == 0, result.err
        return result.out

    return run


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("loser(north)", 8),
        ("-hcp(north)", -13),
        ("- -hcp(north) * -(2)", -26),
        ("hascard(north, SA) + hascard(east, 10S) + hascard(east, c10) + hascard(west, ♦9)", 4),
        ("HCP(North, SPADES) > 6 AND NOT Shape(NORTH, ANY 5XXX)", 1),
        ("imps(11)", 0),
        ("imps(-1290)", -15),
        ("imps(99999)", 24),
        ("score(nv, x7N, 13)", 1520),
        ("score(vul, x4Sx, 10)", 790),
        ("score(nv, z3Nxx, 5)", -1600),
        ("score(nv, x1Cx, -2)", -1700 - 2 * 300),
        ("score(vul, x7Nxx, 15)", 2980 + 2 * 400),
        ("score(nv, x3NT, hcp(north) - 3)", 430),
        ("6.25 + .5 + 3. + 0.29", 1004),
        ("ltc(north)", 850),
        ("ltc(east)", 300),
        ("ltc(south, diamonds)", 200),
        ("shape{west, 6m5M(2x):s + 1 < c}", 1),
        ("shape{east, 5+xx5+ - 5x1x}", 0),
        ("2147483647 * 2", -2),
        ("-2147483648 / -1", -2147483648),
        ("hcp(north) ≥ 13", 1),
    ],
)
def test_values(printed, expression, value):
    assert printed(f"action printes({expression})") == str(value)


@pytest.mark.parametrize(
    ("holding", "hundredths"),
    [
        ("", 0),
        ("A", 0),
        ("K", 50),
        ("Q", 100),
        ("AK", 0),
        ("AQ", 50),
        ("KQ", 100),
        ("A2", 100),
        ("QJ", 200),
        ("AKQ2", 0),
        ("AKJ", 50),
        ("AQJT", 50),
        ("KQJ", 100),
        ("AKT", 100),
        ("AJT", 150),
        ("KJT2", 150),
        ("QJ2", 200),
        ("KJ2", 200),
        ("AT2", 200),
        ("QT2", 250),
        ("JT9", 300),
    ],
)
def test_ltc_has_dealer_v2s_values(redouble, holding, hundredths):
    script = (
        f"predeal north S{holding} spades(north)=={len(holding)} action printes(ltc(north, spades))"
    )
    assert redouble("dealer", "-v", "-p1", script=script).out == str(hundredths)


def test_a_solid_hand_has_no_losers(redouble):
    script = "predeal north AKQJT.AKQJ.AKQJ. action printes(loser(north))"
    assert redouble("dealer", "-v", "-p1", script=script).out == "0"


@pytest.mark.parametrize("shape", ["shape(north, any xx11)", "shape{north, (6+3-3-3-)}"])
def test_a_one_suiter_class_takes_in_ten_card_suits(redouble, shape):
    script = f"predeal north SAKQJT98765, H2, D2, C2 action printes({shape})"
    assert redouble("dealer", "-v", "-p1", script=script).out == "1"


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ('action printes "a", hcp(north), \\n', "a13\n"),
        ('action printes (1 + 1) * 2, "b", printes "c",', "4bc"),
        ("action printes(“curly”)", "curly"),
        ("action printoneline hcp(north) + 1", ONE_LINE + "14\n"),
        ("action printoneline\n(hcp(north) > 1) and 1", ONE_LINE + "\n"),
        ("action printoneline produce 1", ONE_LINE + "\n"),
        (
            "action printcompact 5",
            ONE_LINE.replace(" e", "\ne").replace(" s", "\ns").replace(" w", "\nw")[:-1] + "\n5\n",
        ),
        ("  # indented\naction printes(1) // no newline", "1"),
        ("ACTION PrintES(1)", "1"),
        ("action printes(hcp(north)) pointcount 6 4 2 1", "18"),
        ("pointcount 4.5 3 action printes(hcp(north))", "903"),
        ("altcount 0 1 1 action printes(pt0(north), tens(north), hcp(north))", "3313"),
        ("altcount 11 1 action printes(c13(north))", "2"),
        ("altcount 6 9 action printes(top3(north), loser(north))", "188"),
        ("ltc = ltc(north) opener = 2 opener west action printes(ltc + opener)", "852"),
        (
            'action printrpt("a", 1, EW), csvrpt(north)',
            " 'a',1,e QJT98.AK.K.AQJT9 w .87654.987654.65 \n n AK32.Q32.A32.432 \n",
        ),
        (
            'action bktfreq "b" (cccc(east), 5.0, 10.0, 5.0), bktfreq (hcp(north), 0, 10, 5)',
            "\nFrequency b:\n  500\t       0\n 1000\t       0\nHigh\t       1\n"
            "\nFrequency :\n    0\t       0\n    5\t       0\n   10\t       1\n",
        ),
        (
            "startboard 7 action printns",
            "   7. South              North\n"
            "     7 6 5 4             A K 3 2 \n"
            "     J T 9               Q 3 2 \n"
            "     Q J T               A 3 2 \n     K 8 7               4 3 2 \n\n",
        ),
        ("action average 2000000000 * 1, average hcp(north)", "2e+09\n13\n"),
    ],
)
def test_statements_and_actions(printed, script, output):
    assert printed(script) == output


def test_printside_is_printns_for_either_side(printed):
    assert printed("action printside(NS)") == printed("action printns")
    assert printed("action printside(EW)").startswith("   1. West               East \n     - ")


def test_bktfreq_in_two_dimensions(printed):
    rows = printed("action bktfreq (hcp(north), 5, 10, 5, hcp(east), 0, 10, 10)").splitlines()
    assert rows[2].split() == ["Low", "0", "10", "High", "Sum"]
    assert rows[5].split() == ["10", "0", "0", "0", "1", "1"]


def test_sums_do_not_overflow(redouble):
    out = redouble(
        "dealer", "-p", 100_000, script='action average "big" 2000000000 + hcp(north)'
    ).out
    assert statistic(out, "big") == 2e9


@pytest.mark.parametrize(
    "flags",
    [("--param", "1=north", "--param", "2=4333 + 4432"), ("-1", "north", "-2", "4333 + 4432")],
)
def test_parameters(printed, flags):
    assert printed("action printes(hcp($1), shape($1, $2), shape{$1, $2})", *flags) == "1311"


@pytest.mark.parametrize(
    "predeal",
    [
        "north,S2A, H3",
        "north S2A H3",
        "NORTH sa2, h3",
        "north ♠A2, ♥3",
        "north SA predeal north S2, H3",
    ],
)
def test_a_predeal_holds_on_every_deal(redouble, predeal):
    out = redouble("dealer", "-p", 500, script=f"predeal {predeal}\naction printoneline").out
    norths = [deal[0] for deal in one_line_deals(out)]
    assert len(norths) == 500
    assert all("A" in spades and "2" in spades and "3" in hearts for spades, hearts, _, _ in norths)
    assert len({len(spades) for spades, *_ in norths}) > 3


def test_a_predealt_length_is_honoured_and_costs_no_shuffles(redouble):
    script = "predeal spades(north)==1 produce 13000 action printoneline"
    out = redouble("dealer", "-s1", script=script).out
    singletons = Counter(deal[0][0] for deal in one_line_deals(out))
    assert sorted(singletons) == sorted("AKQJT98765432")
    assert stats.chisquare(list(singletons.values())).pvalue > SIGNIFICANCE
    assert statistic(out, "Generated") == 13000


def test_a_condition_may_follow_a_predeal(redouble):
    script = "predeal north SA\nspades(north)==1 or spades(north)==7 action printoneline"
    deals = one_line_deals(redouble("dealer", "-s1", "-p300", script=script).out)
    assert {len(deal[0][0]) for deal in deals} == {1, 7}


@pytest.mark.parametrize("hand", ["QTxx.J8x.9x.Q9xx", "SQ10xx, HJ8x, D9x, CQ9xx"])
def test_each_x_is_a_random_small_card(redouble, hand):
    out = redouble(
        "dealer", "-s1", "-p", 5600, script=f"predeal south {hand} action printoneline"
    ).out
    spades, hearts, diamonds, _ = zip(*(deal[2] for deal in one_line_deals(out)), strict=True)
    assert set(hearts) == {f"J8{spot}" for spot in "765432"}
    assert set(diamonds) == {f"9{spot}" for spot in "8765432"}
    assert len(set(spades)) == 28
    assert stats.chisquare(list(Counter(spades).values())).pvalue > SIGNIFICANCE
    assert statistic(out, "Generated") == 5600


@pytest.mark.parametrize(
    "predeal",
    ["north SAxxx south S7xx", "north Axxx.Kxx.Qxx.Jxx south 7xx.7xx.6xx.5xxx clubs(east)==1"],
)
def test_xs_in_two_hands_cost_no_shuffles(redouble, predeal):
    result = redouble("dealer", "-s1", "-g", 1000, script=f"predeal {predeal} action average 1")
    assert (statistic(result.out, "Produced"), result.err) == (1000, "")


def test_xs_in_three_hands_get_a_warning_where_generate_matters(redouble):
    script = "predeal north SAx east SKx south SQx"
    assert redouble("dealer", "-s1", script=script).err == ""
    assert "more than two hands" in redouble("dealer", "-g", 1000, script=script).err


def test_all_four_hands_may_have_xs(redouble):
    hands = ["AKxx.Qxx.Axx.Jxx", "Qxx.AKxx.Kxx.Txx", "Jxx.Jxx.QJxx.AKx", "Txx.Txx.Txx.Qxxx"]
    script = "predeal north {} east {} south {} west {} action printoneline".format(*hands)
    deals = one_line_deals(redouble("dealer", script=script).out)
    as_typed = {
        " ".join(".".join(hand) for hand in deal).translate(str.maketrans("98765432", "x" * 8))
        for deal in deals
    }
    assert as_typed == {" ".join(hands)}


def test_rnd_is_drawn_again_at_each_use(redouble):
    script = (
        "x = rnd(3) condition x "
        "action frequency (3 * x + x, 0, 8), frequency (rnd(-2) + rnd(0), -1, 0)"
    )
    out = redouble("dealer", "-s1", "-g", 30_000, script=script).out
    counts = [int(line.split()[1]) for line in out.splitlines() if "\t" in line]
    assert len(counts) == 11
    assert stats.chisquare(counts[:9]).pvalue > SIGNIFICANCE
    assert stats.chisquare(counts[9:]).pvalue > SIGNIFICANCE
    assert stats.binomtest(sum(counts[:9]), 30_000, 2 / 3).pvalue > SIGNIFICANCE


def test_rnd_thins_the_cases_of_an_or_evenly(redouble):
    script = (
        "(hcp(north) > 27 and rnd(4) == 0) or (hcp(south) > 27 and rnd(2) == 0) "
        'action average "n" hcp(north) > 27'
    )
    out = redouble("dealer", "-s1", "-p", 30_000, script=script).out
    assert statistic(out, "n") == pytest.approx(1 / 3, abs=0.011)


@pytest.mark.parametrize(
    "script",
    [
        "spades(north) > 0 and 26 / spades(north) > 2",
        "hcp(north) == 0 or hcp(south) % hcp(north) > 2",
        "not (hcp(east) < 1 or 100 / hcp(east) > 3) and spades(west) > 6",
        "unused = 1 / 0",
        "hcp(north) > 30 action average hcp(north) ? 1 / hcp(north) : 1 / 0",
    ],
)
def test_a_guarded_division_is_no_error(redouble, script):
    result = redouble("dealer", "-p", 20_000, script=f"action average 1 condition 1 {script}")
    assert statistic(result.out, "Produced") == 20_000


@pytest.mark.parametrize(
    "script",
    [
        "\ncondition 1 / 0",
        "\ncondition 26 / spades(north) > 2 and spades(north) > 0",
        "x = 5 / 1 + 6 / (1 + hcp(east))\ncondition 26 % hcp(north) and hcp(north) > 30 and x",
        "hcp(north) > 30\naction average 1 / hcp(east)",
    ],
)
def test_division_by_zero_is_an_error_at_its_line(redouble, script):
    result = redouble("dealer", "-s1", "-p", 5000, script=script)
    assert result.status == 2
    assert result.err.startswith("<stdin>:2:")
    assert "division by zero" in result.err


TEXT = 'action printes("é", hcp(north))\n# end'


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + (DEAL + TEXT).encode(),
        (DEAL + TEXT).encode("utf-16"),
        (DEAL + TEXT).encode("utf-16-be"),
        (DEAL + TEXT).replace("\n", "\r\n").encode("cp1252"),
        ("# first\n" + DEAL + TEXT).replace("\n", "\r").encode(),
        (DEAL + TEXT).replace(" ", "\xa0").replace('"', "”").encode("cp1252"),
    ],
    ids=["bom", "utf-16", "utf-16 with no mark", "windows", "old mac", "word processor"],
)
def test_files_as_people_save_them(redouble, data):
    assert redouble("deal", "-", "-n", 1, script=data).out == "é13"
