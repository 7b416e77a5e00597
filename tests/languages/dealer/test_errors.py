"""Errors say where, what and how to mend; traps get warnings; limits are refused."""

import pytest

from redouble.generator.run import DEFAULT_EFFORT
from redouble.languages.dealer import limits
from tests.support.common import ROOT, statistic


def test_an_error_shows_file_line_column_and_mend(redouble, tmp_path):
    path = tmp_path / "lesson.dl"
    path.write_text("opening = hcp(north) > 11\n\tcondition openning and 1\n")
    assert redouble("deal", path) == (
        2,
        "",
        f"{path}:2:12: error: unknown name 'openning'\n"
        "  2 |  condition openning and 1\n"
        "    |            ^^^^^^^^\n"
        "  Did you mean 'opening'?\n",
    )


@pytest.mark.parametrize(
    ("script", "place", "words"),
    [
        ("hpc(north) > 3", "1:1", "'hcp'?"),
        ("prodcue 3", "1:1", "'produce'?"),
        ("hcp(nrth)", "1:5", "'north'?"),
        ("hcp(north, spads)", "1:12", "'spades'?"),
        ("action prntall", "1:8", "'printall'?"),
        ("x = (hcp(north) > 3 and (1)\ny = 2", "1:28", "opened on line 1"),
        ("hcp(north) > 3)", "1:15", "No bracket is open"),
        ("hcp(north) = 15", "1:12", "'=='"),
        ("hcp(north) => 15", "1:12", "'>='"),
        ("hcp(north) <> 15", "1:13", "'!='"),
        ("hcp(north) > 3 & 1", "1:16", "'&&'"),
        ("hcp(north) > 3 and\naction printall", "1:19", "Remove the 'and'"),
        ("action printall printpbn", "1:17", "commas"),
        ("1 ? 2", "1:6", "expected ':'"),
        ("a = b b = 1", "1:5", "not defined yet"),
        ("a = 1\na = 2", "2:1", "already defined on line 1"),
        ("produce = 5", "1:1", "Leave out the '='"),
        ("hcps = 5", "1:1", "reserved"),
        ("produce -5", "1:9", "at least 0"),
        ("produce 2.5", "1:9", "whole number"),
        ("shape(north, 4334)", "1:14", "14 cards"),
        ("shape(north, 4-3-3-3)", "1:14", "four lengths"),
        ("shape{north, 5s5s(xx)}", "1:6", "twice"),
        ("shape{north, any 4333}", "1:6", "(4432)"),
        ("hascard(north, 1S)", "1:16", "AS, TD"),
        ("predeal north SAK south SA", "1:25", "SA is dealt twice"),
        ("predeal north SAKQJT98765432, HA", "1:31", "14 cards"),
        ("predeal north SAK, HQZ", "1:20", "For example"),
        ("predeal north SAA", "1:15", "twice"),
        ("predeal north S3xx", "1:15", "too few small cards"),
        ("predeal spades(north) > 3", "1:23", "exact length"),
        ("pointcount " + "1 " * 14, "1:38", "13 ranks"),
        ("altcount 12 1", "1:10", "from 0 to 11"),
        ("predeal north AKQ2.J932.-.Q765", "1:15", "12 cards"),
        ('action average "open\n, average "a" 1', "1:16", "never closed"),
        ("action export(NS)", "1:8", "printrpt"),
        ("score(nv, x8N, 3)", "1:11", "not a contract"),
        ("action frequency(hcp(north), 9, 2)", "1:33", "highest value"),
        ("action frequency(hcp(north))", "1:28", "lowest, highest"),
        ('action average "open', "1:16", "never closed"),
        ("1 /* open", "1:3", "never closed"),
        ("hcp($1)", "1:5", "--param 1="),
        ("opc(NS) > 3", "1:1", "'opc' calls an outside program"),
        ("usereval(1, NS, 0)", "1:1", "'usereval' calls an outside program"),
        ("tricks(north) > 9", "1:13", "tricks(south, notrump)"),
        ("tricks(NS, spades) > 9", "1:8", "One seat is needed"),
        ("n = 3 tricks(south, n) > 9", "1:21", "clubs or notrump"),
        ("dds(north, notrumpp) > 9", "1:12", "notrump'"),
        ("dds(north, 5) > 9", "1:12", "from 0 to 4"),
        ("par() > 0", "1:5", "NS, EW or a seat"),
        ("par(NS, vul) > 0", "1:9", "who is vulnerable: none, NS, EW or all"),
        ("trix(north) > 9", "1:1", "only in printrpt or csvrpt"),
        ("action printrpt(trix(spades))", "1:22", "a seat, NS, EW or deal"),
        ("action printrpt(parcontract)", "1:17", "redouble solve"),
        ("action evalcontract(north, x4S, nv)", "1:21", "NS or EW"),
        ("action evalcontract(NS, 4S, nv)", "1:25", "evalcontract(NS, x4S, vul)"),
        ("action evalcontract(NS, x4S)", "1:28", "evalcontract(NS, x4S, vul)"),
    ],
)
def test_errors(redouble, script, place, words):
    result = redouble("dealer", script=script)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith(f"<stdin>:{place}: error:")
    assert words in result.err


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("15 <= hcp(north) <= 17", "15 <= hcp(north) and hcp(north) <= 17"),
        ("spades(north) == hearts(north) == 1 + 0", "hearts(north) == 1 + 0"),
        ("shape(north, any 4333 + 4432)", "'any 4432'"),
        ("hcp(north) > 3\nspades(north) > 3", "<stdin>:1:1: warning: this condition is dropped"),
        ("altcount 0 1", "Dealer differs, and sets hcp"),
        ("not hcp(north) < 10", "not (...)"),
        ("hcp(north) < 12.5", "1250"),
        ("hcp(north) + hcp(south) < 24.5", "2450"),
        ("shape(north, any 55xx + 64xx)", "'any 64xx'"),
        ("hcp(north) == 15 or 16", "hcp(north) == 15 or hcp(north) == 16"),
        ("4294967297", "wraps round to 1"),
    ],
)
def test_traps_get_a_warning_and_still_run(redouble, script, words):
    result = redouble("dealer", "-s1", script=script)
    assert statistic(result.out, "Produced") == 40
    assert words in result.err


@pytest.mark.parametrize(
    "script",
    [
        "(15 <= hcp(north)) <= 17",
        "hcp(north) > 9 == hcp(south) > 9",
        "shape(north, any 4333 + 54xx - any 0xxx)",
        "shape(north, any 5332 - 5332 + 4522 + any 4333 + 2245)",
        "not hascard(north, AS) == 1",
        "cccc(north) > 12.5 and ltc(north) < 7.5",
    ],
)
def test_what_is_plainly_meant_gets_no_warning(redouble, script):
    assert redouble("dealer", "-s1", script=script).err == ""


def doubling(first, operator, levels):
    chain = "".join(f"a{n + 1} = a{n} {operator} a{n}\n" for n in range(levels))
    return f"a0 = {first}\n{chain}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "words"),
    [
        (" " * (limits.MAX_SCRIPT_BYTES + 1), "1,000,000 bytes"),
        ("1" + "+1" * 60_000, "100,000 words"),
        ("not " * 200_000 + "1", "100,000 words"),
        ("(" * 201 + "1" + ")" * 201, "nest 200 deep"),
        ("imps(" * 5000, "nest 200 deep"),
        ("1 ? " * 5000, "nest 200 deep"),
        ("action frequency(1, 0, 999999999)", "1,000,000 cells"),
        ("action frequency(1, 0, 9999, 1, 0, 9999)", "1,000,000 cells"),
        ("action " + "frequency(1, 0, 99999)," * 11, "1,000,000 cells"),
        ("action " + "printall," * 2001, "2,000 actions"),
        ("produce " + "9" * 5000, "4,000 digits"),
        (doubling("rnd(2)", "+", 200), "drawn again at each use"),
    ],
    ids=range(12),
)
def test_limits_are_refused(redouble, script, words):
    result = redouble("dealer", script=script)
    assert result.status == 2
    assert words in result.err
    assert len(result.err) < 1000


@pytest.mark.slow
@pytest.mark.parametrize(
    "script",
    [
        "imps(" * 99 + "(" * 100 + "hcp(north) * 999" + ")" * 199 + " < 1 and hcp(north) > 20",
        " or ".join(f"hcp(north) * hcp(south) == {n}" for n in range(21, 3000, 2))
        + " ? hcp(north) > 20 : 0",
        "hcp(north) > 20" + " and hcp(south) + spades(east) < 30" * 3000,
        "hcp(north) < 21 ? 0 : " * 3000 + "1",
        doubling("hcp(north) > 20", "and", 3000) + "a3000",
        doubling("hcp(north) > 20", "or", 3000) + "a3000",
        doubling("hcp(north) * hcp(south)", "+", 3000) + "a3000 == 0 and hcp(north) > 20",
        doubling("40 / (1 + hcp(north))", "*", 300)
        + "a300 >= 0 and hcp(north) > 20 and 1 / hcp(north) < 2",
    ],
    ids=range(8),
)
def test_large_scripts_within_the_limits_run(redouble, script):
    result = redouble(
        "dealer", "-s1", "-p5", script=f'{script} action average "strong" hcp(north) > 20'
    )
    assert statistic(result.out, "strong") == 1


@pytest.mark.slow
def test_a_clash_is_found_among_thousands_of_tests(redouble):
    filler = "".join(f"hcp(north) * hcp(east) + {n} * clubs(west) >= 0 and " for n in range(3000))
    result = redouble("dealer", script=filler + "spades(north) > 7 and spades(south) > 7")
    assert "impossible" in result.err


def test_the_manual_states_the_limits():
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").rglob("*.md"))
    stated = [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert [value for value in [*stated, DEFAULT_EFFORT] if f"{value:,}" not in manual] == []
