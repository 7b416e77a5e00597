"""Each system in the situations in which every club player agrees."""

import pytest

from redouble.robot.bidding.rule_files.names import BUNDLED_SYSTEMS
from tests.support.agreed_situations import MOST_WRONG, Situation, read_situations, tried

HANDS, SEED = 200, 1


@pytest.mark.slow
@pytest.mark.parametrize("system", BUNDLED_SYSTEMS)
def test_at_most_one_call_in_a_hundred_is_wrong(system):
    trials = [trial for each in read_situations() if (trial := tried(each, system, HANDS, SEED))]
    failures = [
        f"{trial.title}: {trial.share_wrong:.0%} wrong, as in {trial.wrong[0]}"
        for trial in trials
        if trial.share_wrong > MOST_WRONG
    ]
    assert not failures, "\n".join(failures)
    assert len(trials) > 150


@pytest.mark.parametrize(
    ("key", "calls", "share"),
    [("right", "1M", 0), ("right", "1oM P X", 1), ("wrong", "1?", 1), ("wrong", "?NT 2? P", 0)],
)
def test_a_situation_counts_the_calls_that_break_it(key, calls, share):
    lines = {"after": "-, P (P)", "hand": "hcp == 13 and M == 6 and oM == 3", key: calls}
    trial = tried(Situation("A long major is opened", lines), "standard", 20, SEED)
    assert trial.calls >= 20
    assert trial.share_wrong == share
