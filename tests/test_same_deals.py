"""`lead` and `compare`, against solving every option on every deal."""

import json

import pytest

from redouble import compare, lead

INVITATION = ["--hand", "K83.Q94.K762.J65", "--auction", "1NT P", "--vul", "NS"]


def test_an_option_that_cannot_beat_a_loser_is_no_contender(redouble):
    result = redouble("compare", *INVITATION, "pass", "2NT", "3NT", "--seed", 1, "--json")
    answer = json.loads(result.out)
    assert answer["verdict"] == "The best is 3NT."
    rows = [(each["name"], each["out"], each["samples"]) for each in answer["choices"]]
    deals = answer["samples"]
    assert rows == [("3NT", False, deals), ("pass", True, deals), ("2NT", True, deals)]


@pytest.mark.parametrize(("scoring", "seed"), [("imps", 1), ("matchpoints", 2), ("total", 3)])
def test_a_comparison_is_that_of_all_options_on_all_its_deals(scoring, seed):
    def asked(**options):
        contracts = ["pass", "2NT", "3NT", "6NT", "7NTX"]
        return compare(
            "K83.Q94.K762.J65", contracts, "1NT P", scoring=scoring, seed=seed, **options
        )

    answer = asked(samples=96)
    assert answer.choices[-1].out
    assert answer == asked(samples=answer.samples, stop_early=False)


def test_a_ranking_of_leads_is_that_of_all_leads_on_all_its_deals():
    def asked(**options):
        return lead(
            "KQT98.K2.8642.Q3",
            contract="3NT by South",
            where="hcp(south) >= 15 and hcp(north) >= 10 and spades(south) + spades(north) <= 5",
            scoring="matchpoints",
            seed=1,
            **options,
        )

    answer = asked(samples=96)
    assert answer.leads[-1].out
    assert answer == asked(samples=answer.samples, stop_early=False)
