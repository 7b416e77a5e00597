"""Differential tests: the same script in Redouble and in Debian's Dealer."""

import random
import re
from pathlib import Path

import pytest
from scipy import stats

from redouble.conditions.folding import Folder
from tests.support import random_scripts
from tests.support.common import (
    SEATS,
    SIGNIFICANCE,
    SUITS,
    library_bytes,
    one_line_deals,
    parsed,
    predeal_text,
    random_deal,
    statistic,
    without_timing,
)

EXAMPLES = Path("/usr/share/doc/dealer/examples")

ACTIONS = [
    "",
    "printall",
    "printew",
    "printpbn",
    "printpbn, printpbn, printoneline",
    "printcompact",
    "printcompact(hcp(east) - 20)",
    "printoneline",
    "printoneline(cccc(west)),",
    'printes("a ", hcp(north), \\n, "%d \\t", spades(south), \\n)',
    "print(west, north)",
    'average hcp(north), print(east), average "" 100000 * cccc(east) / 3001, average "x" 0 - 1',
    'average "tiny" hascard(north, AS) and hascard(north, KS), average 1234567',
    "frequency (hcp(north), 8, 12)",
    'frequency "all" (spades(east) - 4, -4, 9), frequency "none" (1, 3, 2)',
    'frequency "two" (hcp(north), 8, 11, hearts(south), 2, 4), printew',
    "frequency (hcp(west) - 10, -2, -1, cccc(east), 9995, 10000)",
]


def assert_same(redouble, debian_dealer, script, *flags):
    ours = redouble("dealer", *flags, script=script)
    assert ours.status == 0, ours.err
    assert without_timing(ours.out) == without_timing(debian_dealer(*flags, script=script))


@pytest.fixture
def on_dealers_deals(redouble, debian_dealer, tmp_path, monkeypatch):
    """Compares the outputs when Redouble reads, from a library, the deals that Dealer shuffles."""
    monkeypatch.chdir(tmp_path)

    def compare(script, shuffles, *flags):
        flags = ("-s", 7, "-g", shuffles, *flags)
        deals = debian_dealer("-s", 7, "-p", shuffles, script="action printoneline")
        Path("library.dat").write_bytes(library_bytes(one_line_deals(deals)))
        ours = redouble("dealer", "-l", 0, *flags, script=script)
        assert ours.status == 0, ours.err
        assert without_timing(ours.out) == without_timing(debian_dealer(*flags, script=script))

    return compare


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_random_expressions_on_a_predealt_deal(redouble, debian_dealer, seed):
    rng = random.Random(seed)
    script, names = predeal_text(random_deal(rng)), []
    if seed % 3 == 0:
        script += (
            f"pointcount {' '.join(str(rng.randint(-2, 9)) for _ in range(rng.randint(0, 13)))}\n"
        )
    for number in range(50):
        text = (
            random_scripts.shape(rng)
            if number % 5 == 0
            else random_scripts.expression(rng, 3, names)
        )
        script += f"v{number} = {text}\n"
        names.append(f"v{number}")
    script += "action " + ", ".join(f"printes({name}, \\n)" for name in names)
    assert_same(redouble, debian_dealer, script + "\n", "-s1", "-p1")


@pytest.mark.parametrize("seed", range(6))
def test_random_expressions_and_conditions_on_many_deals(on_dealers_deals, seed):
    rng = random.Random(seed)
    values = ', " ", '.join(random_scripts.expression(rng, 3) for _ in range(40))
    condition = f"({random_scripts.expression(rng, 3)}) % 2 or {random_scripts.shape(rng)}"
    on_dealers_deals(f"produce 999 condition {condition} action printes({values}, \\n)\n", 400)


def test_evaluators_on_ordinary_and_freak_hands(redouble, debian_dealer, tmp_path, monkeypatch):
    rng = random.Random(1)
    deals = [random_deal(rng) for _ in range(400)]
    calls = [
        f"{name}({seat}, {suit})"
        for name in ("quality", "loser")
        for seat in SEATS
        for suit in SUITS
    ]
    values = ', " ", '.join([*calls, *(f"cccc({seat})" for seat in SEATS)])
    script = f"action printes({values}, \\n)\n"
    monkeypatch.chdir(tmp_path)
    Path("library.dat").write_bytes(library_bytes(deals))
    ours = redouble("dealer", "-v", "-l0", "-p400", script=script).out
    theirs = [debian_dealer("-v", "-p1", script=predeal_text(deal) + script) for deal in deals]
    assert ours == "".join(theirs)


@pytest.mark.slow
def test_every_undoubled_score(redouble, debian_dealer):
    calls = [
        f"score({vulnerable}, x{level}{strain}, hcp(north) - 10 + {tricks})"
        for vulnerable in ("nv", "vul")
        for level in range(1, 8)
        for strain in "CDHSN"
        for tricks in range(-1, 15)
    ]
    script = "predeal north SAKQJT98765432\naction printes(" + ", \\n, ".join(calls[:900]) + ")\n"
    assert_same(redouble, debian_dealer, script, "-s1", "-p1")
    script = "predeal north SAKQJT98765432\naction printes(" + ", \\n, ".join(calls[900:]) + ")\n"
    assert_same(redouble, debian_dealer, script, "-s1", "-p1")


@pytest.mark.parametrize("action", ACTIONS)
def test_every_action_on_predealt_deals(redouble, debian_dealer, action):
    rng = random.Random(action)
    freak = [["AKQJT98765432", "", "", ""], ["", "AKQJT987654", "", "32"],
             ["", "32", "AKQJT98765", "4"], ["", "", "432", "AKQJT98765"]]  # fmt: skip
    for count, deal in enumerate([random_deal(rng), freak, freak[::-1]], start=1):
        script = f"{predeal_text(deal)} produce {count} action {action}\n"
        assert_same(redouble, debian_dealer, script, "-s", 5)


@pytest.mark.slow
@pytest.mark.parametrize("action", ACTIONS)
def test_every_action_on_many_deals(on_dealers_deals, action):
    on_dealers_deals(f"produce 1102 condition hcp(south) > 6 action {action}\n", 1500)


@pytest.mark.parametrize(
    ("script", "flags"),
    [
        ("", ()),
        ("", ("-u", "-v")),
        ("", ("-vv", "-mm", "-0", "-t", 60)),
        ("produce 3 produce 5 generate 0 generate 4", ()),
        ("produce 0 produce 7", ()),
        ("produce 9", ("-p", 2)),
        ("generate 3", ("-g", 6)),
        ("generate 12 action average 1", ()),
        ("generate 99 action printall action average 1", ()),
        ("dealer west vulnerable NS dealer east vulnerable all action printpbn", ("-p", 3)),
        ("vulnerable ew action printpbn", ("-p", 17, "-v")),
        ("action printpbn", ("-p", 20)),
        ("action printpbn, average 2", ("-p", 3, "-q")),
        ("action printoneline", ("-p", 2, "-2")),
        ("action printoneline", ("-p", 6, "-3")),
        ("action printoneline", ("-g", 4, "-3")),
        ("0 condition 1 action printoneline\n(hcp(north))", ("-p", 1)),
        ("action printoneline\nhcp(north) >= 0", ("-p", 1)),
        ("action printoneline(7)\n-1 * hcp(north) < 1", ("-p", 1)),
        ("action printes(7)\n-1 * hcp(north) < 1", ("-p", 1)),
        ("altcount 10 3 2 1 action printes(pt8(north))", ("-p", 1)),
        ("N = 1 X = 2 CD = 3 HH = 4 x4 = 5 action printes(N + X + CD + HH + x4)", ("-p", 1)),
        (
            "seed = 1 title = 2 opener = 3 ltc = 4 par = 5 dds = 6 deal = 7 trix = 8 opc = 9 "
            "printns = 10 North = 11 AND = 12 action printes(seed, title, opener, ltc, par, dds, "
            "deal, trix, opc, printns, North, AND), printns",
            ("-p", 1),
        ),
        (
            "action printes(-7/2, -7%3, 7%-3, not 1==2, 1 < 2 < 2, 2147483647 + 1, 4294967298)",
            ("-p", 1),
        ),
        ("/* a * b */ // c\n# d\naction printes(0 and 1/0, 1 or 1%0, 0 ? 1/0 : 2)", ("-p", 1)),
    ],
)
def test_flags_and_statements(redouble, debian_dealer, script, flags):
    script = predeal_text(random_deal(random.Random(3))) + script + "\n"
    assert_same(redouble, debian_dealer, script, "-s", -5, *flags)


def test_statistics_of_no_deals(on_dealers_deals):
    actions = 'average "a" 1, frequency (1, 0, 1), frequency (1, 0, 0, 1, 0, 0), print(east)'
    on_dealers_deals(f"condition hcp(north) > 30 action {actions}\n", 20)


def test_the_script_file_is_named_in_pbn(redouble, debian_dealer, tmp_path):
    path = tmp_path / "one.dl"
    path.write_text(predeal_text(random_deal(random.Random(1))) + "action printpbn\n")
    assert_same(redouble, debian_dealer, "", "-s1", "-p1", path)


@pytest.mark.slow
@pytest.mark.usefixtures("debian_dealer")
def test_debians_examples_run(redouble):
    examples = sorted([*EXAMPLES.glob("Descr.*"), *EXAMPLES.glob("Test.*")])
    assert len(examples) >= 18
    for path in examples:
        result = redouble("dealer", "-s1", path)
        assert result.status == 0, result.err
        assert re.search(r"^Produced [1-9]|^\[Board", result.out, re.MULTILINE), path


@pytest.mark.slow
def test_debians_examples_print_the_same_on_the_same_deals(on_dealers_deals):
    scripts = [path.read_text(encoding="latin-1") for path in sorted(EXAMPLES.glob("Descr.*"))]
    # Predealt deals cannot come from a library, and Dealer's altcount is off by two.
    comparable = [text for text in scripts if not re.search("predeal|altcount", text)]
    assert len(comparable) >= 12
    for text in comparable:
        on_dealers_deals(text, 3000)


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["-0", "-2", "-3"])
def test_produced_agrees_in_distribution(redouble, debian_dealer, flag):
    script = "generate 600000 hcp(east) >= 18 and spades(west) >= 5 action average 1\n"
    ours = statistic(
        redouble("dealer", "-s1", "-g", 6 * 10**8, flag, script=script).out, "Produced"
    )
    theirs = statistic(debian_dealer("-s1", flag, script=script), "Produced")
    assert stats.binomtest(int(theirs), 600_000, ours / 6e8).pvalue > SIGNIFICANCE


@pytest.mark.parametrize(
    "shapes",
    [
        "4M(3+3+2+)",
        "5+xx5+",
        "2-xxx",
        "x[3-5]x[13]",
        "[013-68]xxx",
        "(4432) + (4333)",
        "5s(431)",
        "4+c3+d(2+2+)",
        "5M(xxx) - (5332)",
        "5+M3+c(31)",
        "5M5m(xx)",
        "4+s4+h(xx):d>c,h+s==10",
        "x5+xx:h>s,h>=d",
        "5m(332) + 5m2s(42)",
        "7+xxx:h<2 or d<2",
    ],
)
def test_brace_shapes_agree_with_the_preprocessor(debian_dpp, shapes):
    text = f"shape{{north, {shapes}}}"
    # The preprocessor leaves out suits of ten cards or more.
    ordinary = " and ".join(f"{suit}(north) < 10" for suit in SUITS)
    folder = Folder()
    ours, theirs = (
        folder.fold(parsed(f"{t} and {ordinary}").condition) for t in (text, debian_dpp(text))
    )
    assert ours.table.any()
    assert (ours.table == theirs.table).all()
