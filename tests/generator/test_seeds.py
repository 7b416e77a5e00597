"""A seed gives the same deals whatever runs them."""

import hashlib
import re
from pathlib import Path

import pytest

from redouble import _native
from redouble._code_path import code_path
from tests.support.common import ROOT, WORKLOADS, one_line_deals, without_timing

SCRIPTS = {
    "plain": "hcp(north) >= 9 and rnd(3)",
    "predeal": (WORKLOADS / "lead_problem.dl").read_text(),
    "one seat": (WORKLOADS / "rare_one_hand.dl").read_text(),
    "four seats": (WORKLOADS / "contested_auction.dl").read_text(),
    "cases": (ROOT / "bench/other_scripts/gambling_notrump.dl").read_text(),
}
# Within a release these must not change, on any machine.
DIGESTS = {
    "plain": "8a58637c938a0cec",
    "predeal": "7c774592ae124ad8",
    "one seat": "95a0e64a5b2bb898",
    "four seats": "ecc941aa4f123aed",
    "cases": "9e5a2e2610cf6463",
}


def output(redouble, name, *flags):
    script = f"{SCRIPTS[name]}\naction printoneline(rnd(1000)), average cccc(west)"
    return without_timing(redouble("dealer", "-s", 11, "-p", 60_000, *flags, script=script).out)


@pytest.mark.slow
@pytest.mark.parametrize("name", SCRIPTS)
def test_threads_code_path_and_machine_do_not_matter(redouble, monkeypatch, name):
    expected = output(redouble, name, "--threads", 1)
    assert hashlib.sha256(expected.encode()).hexdigest()[:16] == DIGESTS[name]
    assert output(redouble, name, "--threads", 5) == expected
    monkeypatch.setenv("REDOUBLE_CODE_PATH", "portable")
    assert code_path() == _native.CodePath.PORTABLE
    assert output(redouble, name, "--threads", 2) == expected


def test_the_fast_path_is_chosen_where_the_processor_has_it(monkeypatch):
    monkeypatch.delenv("REDOUBLE_CODE_PATH", raising=False)
    description = Path("/proc/cpuinfo")
    words = set(description.read_text().split()) if description.exists() else set()
    if not {"avx2", "bmi2"} <= words or not words & {"GenuineIntel", "vaes"}:
        pytest.skip("needs Linux on a processor with fast BMI2")
    assert code_path() == _native.CodePath.BMI2


def test_the_actions_and_a_small_count_do_not_change_the_deals(redouble):
    def deals(count, action):
        script = f"hcp(north) >= 24 action {action}"
        return one_line_deals(redouble("dealer", "-s3", "-p", count, script=script).out)

    assert deals(8, "printoneline") == deals(32, "average rnd(9), printoneline")[:8]


def test_rnd_in_an_action_does_not_change_the_deals(redouble):
    scripts = [f"action printoneline({value}) condition rnd(9) == 1" for value in ("1", "rnd(5)")]
    plain, with_rnd = (one_line_deals(redouble("dealer", "-s1", script=s).out) for s in scripts)
    assert plain == with_rnd


@pytest.mark.slow
def test_statistics_are_of_the_very_deals_that_are_printed(redouble):
    def run(action):
        script = f"hcp(north) >= 15 action {action}"
        return redouble("dealer", "-s3", "-v", "-p", 100_001, "--threads", 3, script=script).out

    spades = [len(deal[1][0]) for deal in one_line_deals(run("printoneline"))]
    counts = [
        int(line.split()[1]) for line in run("frequency(spades(east), 0, 13)").splitlines()[1:]
    ]
    assert counts == [spades.count(length) for length in range(14)]


def test_a_fresh_seed_is_long_is_printed_and_repeats_the_run(redouble):
    runs = [redouble("deal", "-e", "1", "-n", 2) for _ in range(3)]
    seeds = [int(re.search(r"Seed: (\d+)", run.err)[1]) for run in runs]
    assert len({run.out for run in runs}) == 3
    assert max(seeds).bit_length() > 120
    assert redouble("deal", "-e", "1", "-n", 2, "--seed", seeds[0]).out == runs[0].out
    assert redouble("deal", "-e", f"seed {seeds[1]}", "-n", 2).out == runs[1].out
    assert redouble("deal", "-e", "1", "-n", 2, "--seed", seeds[0] ^ 1 << 127).out != runs[0].out


@pytest.mark.parametrize("flags", [(), ("-v",)])
def test_dealer_prints_its_fresh_seed_somewhere(redouble, flags):
    first = redouble("dealer", "-p1", *flags, script="action printoneline")
    seed = re.search(r"Initial random seed (\d+)", first.out + first.err)[1]
    again = redouble("dealer", "-p1", "-s", seed, script="seed 1 action printoneline")
    assert one_line_deals(again.out) == one_line_deals(first.out)
