"""The examples that come with Deal, and those in its manual."""

import re
from pathlib import Path

import pytest

from tests.support.common import ROOT
from tests.support.tcl import ours, succeed

EXAMPLES = Path("/usr/share/doc/deal/html/ex")
FILTERS = "1 1-shapeclass 2 3 3-shapeclass 3nt-nostack 4 4-holding 5 6a 6b 6c 6d 7 holdingProc"
HOLDING_PAGE, FEATURES_PAGE = (
    next((ROOT.parent / "shared" / "seeds").glob(f"{number}_*"), None) for number in ("001", "003")
)


def example(name):
    return EXAMPLES.joinpath(f"{name}.txt").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("name", FILTERS.split())
def test_an_example_accepts_and_prints_what_deal_does(debian_deal, tmp_path, name):
    """On deals that we found for it, then on some that are nearly all rejected."""
    (tmp_path / "ex").mkdir()
    (tmp_path / "ex" / "3nt-common.tcl").write_text(example("3nt-common"))
    found = succeed(ours("-s", 1, "-i", f"ex/{name}.tcl", "-l", 300)).stdout.splitlines()
    deals = [line + "\n" for line in found if line.count("|") == 3]
    assert len(deals) == 300
    # A file's deals cannot be stacked.
    (tmp_path / "a.tcl").write_text(re.sub(r"(?m)^south is.*", "", example(name)))
    (tmp_path / "deals").write_text("".join(deals) + debian_deal("-s", 1, "-l", 3000).stdout)
    arguments = "-I", "line deals", "-i", "a.tcl", "-v", 9999
    mine, real = (succeed(run(*arguments, cwd=tmp_path)) for run in (ours, debian_deal))
    assert (mine.stdout, mine.stderr) == (real.stdout, real.stderr)
    assert "Deal 300 found after 300 tries" in real.stderr


@pytest.mark.parametrize(
    ("stacker", "judge"),
    [("1-stack", "1"), ("4-stack", "4-holding"), ("3nt-stack", "3nt-nostack")],
)
def test_deal_accepts_what_an_example_stacks(debian_deal, tmp_path, stacker, judge):
    (tmp_path / "ex").mkdir()
    (tmp_path / "ex" / "3nt-common.tcl").write_text(example("3nt-common"))
    found = succeed(ours("-s", 1, "-i", f"ex/{stacker}.tcl", "-l", 300)).stdout.splitlines()
    deals = [line + "\n" for line in found if line.count("|") == 3]
    if stacker == "4-stack":
        # Its judge knows only of spades.
        deals = [line for line in deals if len(line.split("|")[2].split(" ")[0]) == 6]
    (tmp_path / "a.tcl").write_text(re.sub(r"(?m)^south is.*", "", example(judge)))
    report = debian_deal("-I", "line", "-i", "a.tcl", "-v", 999, cwd=tmp_path, stdin="".join(deals))
    assert len(deals) > 100
    assert f"Deal {len(deals)} found after {len(deals)} tries" in report.stderr


@pytest.mark.skipif(not HOLDING_PAGE, reason="needs ../shared/seeds")
def test_the_manuals_holding_procedures():
    blocks = re.findall(r"<pre>(.*?)</pre>", HOLDING_PAGE.read_text(), re.DOTALL)
    script = "\n".join(block for block in blocks if "..." not in block)
    script += "foreach f {HCP SmartHCP QuickTricks} {puts [$f hand {AKQ32 K Q2 KJT98}]}"
    as_printed = ours("-e", script, 0)
    assert as_printed.returncode == 2
    assert 'can\'t read "len": no such variable' in as_printed.stderr
    corrected = succeed(ours("-e", script.replace("$len-4", "$length-4"), 0))
    assert corrected.stdout.split() == ["18", "18", "3.0"]


@pytest.mark.skipif(not FEATURES_PAGE, reason="needs ../shared/seeds")
def test_the_manuals_smart_stacking():
    blocks = re.findall(r"<pre>(.*?)</pre>", FEATURES_PAGE.read_text(), re.DOTALL)
    scripts = [block for block in blocks if "smartstack" in block]
    holds = [
        "[hcp north] in {22 23}",
        "[hcp north] in {20 21} && [north has AS QS QH] == 3 && [south clubs] eq {AK}",
        "[hcp north] in {20 21} && [controls north diamonds] in {2 3}",
    ]
    for script, test in zip(scripts, holds, strict=True):
        writer = f"proc write_deal {{}} {{puts [expr {{[balanced north] && {test}}}]}}"
        assert succeed(ours("-e", script, "-e", writer, 200)).stdout == "1\n" * 200
