"""`redouble deal`."""

import re

import pytest
from scipy import stats

from redouble.stats.intervals import mean_interval, proportion_interval
from tests.support.common import ROOT, WORKLOADS

DEAL = "predeal north AK32.Q32.A32.432 east QJT98.AK.K.AQJT9 south 7654.JT9.QJT.K87 "


def tags(text, name):
    return re.findall(rf'^\[{name} "(.*)"\]', text, re.MULTILINE)


def test_a_diagram(redouble):
    assert redouble("deal", "-e", DEAL + "startboard 2", "-n", 1).out == (
        "Board 2           ♠ A K 3 2\n"
        "East deals        ♥ Q 3 2\n"
        "N-S vulnerable    ♦ A 3 2\n"
        "                  ♣ 4 3 2\n"
        "♠ -                   N         ♠ Q J T 9 8\n"
        "♥ 8 7 6 5 4       W       E     ♥ A K\n"
        "♦ 9 8 7 6 5 4         S         ♦ K\n"
        "♣ 6 5                           ♣ A Q J T 9\n"
        "                  ♠ 7 6 5 4\n"
        "                  ♥ J T 9\n"
        "                  ♦ Q J T\n"
        "                  ♣ K 8 7\n\n"
    )


def test_the_count_is_delivered_whatever_generate_says(redouble):
    script = "generate 10 produce 2 condition hcp(north) > 30"
    assert redouble("deal", "-e", script, "-n", 5).out.count("Board") == 5
    result = redouble("deal", "-e", script, "--seed", 1)
    assert result.status == 1
    assert "limit of 10 shuffles" in result.err


def test_a_run_cut_short_by_generate_says_so(redouble):
    result = redouble("deal", "-e", "generate 3")
    assert (result.status, result.out.count("Board")) == (0, 3)
    assert "fewer deals than the 40 wanted" in result.err


def test_a_script_may_start_with_a_minus_sign(redouble):
    assert redouble("deal", "-e", "-hcp(north)<-20", "-n", 1).out.count("Board") == 1


def test_pbn_is_in_export_format(redouble, tmp_path):
    paths = tmp_path / "a.pbn", tmp_path / "B.PBN"
    script = DEAL + 'title "A \\ b\n é"'
    result = redouble("deal", "-e", script, "-n", 17, "-o", paths[0], "-o", paths[1])
    data = paths[0].read_bytes()
    assert "Board" not in result.out
    assert data == paths[1].read_bytes()
    assert data.count(b"\r\n") == data.count(b"\n")
    text = data.decode().replace("\r\n", "\n")
    games = text.split("\n\n")
    assert games[0].startswith("% PBN 2.1\n% EXPORT\n")
    mandatory = (
        "Event Site Date Board West North East South Dealer Vulnerable Deal "
        "Scoring Declarer Contract Result"
    )
    assert [" ".join(re.findall(r"^\[(\w+)", game, re.MULTILINE)) for game in games] == [
        mandatory
    ] * 17
    assert tags(text, "Event")[0] == "A \\\\ b é"
    assert "".join(tags(text, "Dealer")) == "NESW" * 4 + "N"
    assert " ".join(tags(text, "Vulnerable")) == (
        "None NS EW All NS EW All None EW All None NS All None NS EW None"
    )
    assert (
        tags(text, "Deal")[1]
        == "E:QJT98.AK.K.AQJT9 7654.JT9.QJT.K87 .87654.987654.65 AK32.Q32.A32.432"
    )


def test_pbn_on_standard_output_stands_alone(redouble):
    script = "dealer north vulnerable all action average hcp(north)"
    result = redouble("deal", "-e", script, "-n", 3000, "-o", "-", "--explain")
    assert all(line[:1] in "%[" for line in result.out.splitlines())
    assert tags(result.out, "Board") == [str(number) for number in range(1, 3001)]
    assert set(tags(result.out, "Dealer") + tags(result.out, "Vulnerable")) == {"N", "All"}
    assert "Average" in result.err


@pytest.mark.parametrize(
    "script",
    [
        "hcp(north) > 37",
        "action average 1 / hcp(north)",
        "generate 1 hcp(north) > 35",
        "rnd(1000) == 1",
    ],
)
def test_a_failed_run_leaves_the_old_file(redouble, tmp_path, script):
    path = tmp_path / "set.pbn"
    path.write_text("old")
    assert (
        redouble("deal", "-e", f"produce 99999 {script}", "--effort", 700, "-o", path).status != 0
    )
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("deal", "a script file or -e"),
        ("deal a.dl -e 1", "a script file or -e"),
        ("deal -e 1 -e 2", "once"),
        ("deal missing.dl", "cannot read missing.dl"),
        ("deal .", "cannot read ."),
        ("deal -e 1 -n 0", "at least 1"),
        ("deal -e 1 -n many", "not a whole number"),
        ("deal -e 1 --threads 0", "at least 1"),
        ("deal -e 1 -o set.doc", ".pbn"),
        ("deal -e 1 -o nowhere/set.pbn", "cannot write"),
        ("deal -e 1 --param x", "1=west"),
        ("dealer -x", "unrecognized"),
        ("dealer -g ten", "not a whole number"),
        ("dealer -2 missing.dl", "cannot read missing.dl"),
        ("dealer -2 missing.dl -C .", "cannot read missing.dl"),
        ("dealer -l 0", "library.dat"),
        ("dealer -e", "predeal two whole hands"),
        ("dealer -e -3", "only one"),
        ("shuffle", "not a command"),
        ("", "usage"),
    ],
)
def test_bad_arguments(redouble, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    result = redouble(*arguments.split())
    assert (result.status, result.out) == (2, "")
    assert words in result.err


def test_intervals_agree_with_scipy():
    for count in (2, 3, 6, 7, 12, 100):
        values = [(7 * n) % 5 for n in range(count)]
        ours = mean_interval(count, sum(values), sum(value**2 for value in values))
        assert ours == pytest.approx(
            tuple(stats.ttest_1samp(values, 0).confidence_interval()), abs=2e-3
        )
    for successes in (0, 3, 40):
        theirs = stats.binomtest(successes, 40).proportion_ci(method="wilson")
        assert proportion_interval(40, successes) == pytest.approx(tuple(theirs))


@pytest.mark.slow
def test_printed_intervals_cover_the_true_mean_nineteen_times_in_twenty(redouble):
    covered = 0
    for seed in range(200):
        script = "action average 1000000 * hcp(north)"
        out = redouble("deal", "-e", script, "-n", 50, "--seed", seed).out
        low, high = re.search(r"(\d+) to (\d+)", out).groups()
        covered += int(low) <= 10_000_000 <= int(high)
    assert 180 <= covered < 200


def test_an_event_never_seen_still_has_an_interval(redouble):
    out = redouble("deal", "-e", "action average hcp(north) > 35", "-n", 100, "--seed", 1).out
    assert out.splitlines()[1].split() == ["hcp(north)", ">", "35", "0.000", "0.000", "to", "0.037"]


def test_frequencies_are_bars(redouble):
    script = (
        DEAL
        + 'action frequency "points" (hcp(north), 11, 12), frequency (1, 1, 1, hcp(east), 20, 20)'
    )
    lines = redouble("deal", "-e", script, "-n", 1000).out.splitlines()
    assert [line.split() for line in lines] == [
        ["points"],
        ["11", "0", "0.00", "%"],
        ["12", "0", "0.00", "%"],
        [">", "12", "1,000", "100.00", "%", "█" * 40],
        [],
        ["1", "by", "hcp(east)"],
        ["20", "All"],
        ["1", "1,000", "1,000", "100.00", "%", "█" * 40],
        ["All", "1,000", "1,000"],
        [],
    ]


def test_a_long_table_shows_only_the_values_that_occur(redouble):
    out = redouble("deal", "-e", DEAL + "action frequency(hcp(north), 0, 999990)", "-n", 1).out
    assert [line.split()[0] for line in out.strip().splitlines()] == ["hcp(north)", "13"]


def test_explain_gives_the_plan_and_the_odds(redouble):
    out = redouble("deal", WORKLOADS / "rare_two_hands.dl", "-n", 10**5, "--explain").out
    assert "Stack North and South" in out
    assert "hcp(south)" in out
    assert f"About 1 in {1 / 2.349972e-6:,.0f}" in out


@pytest.mark.slow
def test_a_search_that_finds_nothing_gives_up(redouble):
    parities = zip(("north", "east", "south", "west"), (0, 0, 0, 1), strict=True)
    script = " and ".join(f"hcp({seat}) % 2 == {parity}" for seat, parity in parities)
    result = redouble("deal", "-e", script, "--effort", "100,000")
    assert result.status == 1
    assert "gave up" in result.err
    assert "--effort" in result.err


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.dl")), ids=lambda path: path.stem)
def test_examples_run_without_a_warning(redouble, path):
    result = redouble("deal", path)
    assert result.status == 0
    assert "Board 1 " in result.out or "Average" in result.out
    assert "warning" not in result.err
