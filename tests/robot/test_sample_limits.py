"""The robots' memory, however many samples are asked for."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from redouble import Hand, InputError, lead
from redouble.bridge.cards import WHOLE_PACK
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.simulation import outcomes
from redouble.robot.bidding.simulation.alternatives import bidders_layouts
from redouble.robot.bidding.system import load_system
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import WeightedRandom
from tests.support.rule_files import state_after

# East plays 2S with every suit open, so the search meets millions of lines.
OPEN_BOARD = """
[Dealer "N"]
[Vulnerable "None"]
[Deal "N:JT.J62.Q2.JT9765 K9842.Q74.A87.A2 Q73.AK93.K964.Q8 A65.T85.JT53.K43"]
"""


@pytest.mark.parametrize("command", ["plan", "play"])
def test_too_many_samples_for_a_card_are_refused(redouble, command):
    result = redouble(command, "missing.pbn", "--samples", 100_000)
    assert result.status == 2
    assert "at most 10000" in result.err.replace(",", "")
    with pytest.raises(InputError, match="1 to 10,000 samples, not 10001"):
        PlaySettings(defending_samples=10_001)


def test_too_many_samples_for_a_question_are_refused(redouble):
    hand = "K973.Q8642.J5.T4"
    result = redouble("compare", "--hand", hand, "3NT", "7NT", "--samples", 100_001)
    assert (result.status, "at most 100000" in result.err) == (2, True)
    with pytest.raises(InputError, match="100,000"):
        lead(hand, contract="3NT by South", samples=100_001)


def test_many_hands_are_shuffled_in_little_memory_and_as_a_few_are():
    packs = np.full(300_000, WHOLE_PACK, np.uint64)
    tracemalloc.start()
    try:
        hands = WeightedRandom(1).hands(packs)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50_000_000
    shuffler = WeightedRandom(1)
    assert (hands == np.concatenate([shuffler.hands(few) for few in np.split(packs, 100)])).all()


def test_a_simulation_keeps_few_turns_and_loses_nothing_by_it(monkeypatch):
    monkeypatch.setattr(outcomes, "_KEPT_STATES", 10)
    state = state_after(SystemPair(load_system(), load_system()), "1H")
    deals = bidders_layouts(state, Hand.parse("KQJ83.A94.K762.5").bits)(60, 1)
    branch = outcomes.Branch(state)
    ends = [state.bid_out(hands).auction.outcome for hands in deals.tolist()]
    assert branch.outcomes(deals) == branch.outcomes(deals) == ends
    assert len(branch._kept) == 10


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_a_long_search_for_a_line_stays_within_its_memory(tmp_path):
    path = tmp_path / "open.pbn"
    path.write_text(OPEN_BOARD, encoding="utf-8")
    program = """
import sys, redouble
(board,) = redouble.read_boards(sys.argv[1])
print(redouble.plan(board, samples=400, threads=1).chance)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    chance, kilobytes = subprocess.check_output([sys.executable, "-c", program, path]).split()
    assert 0 < float(chance) < 1
    assert int(kilobytes) < 750_000
