"""The longest legal auction is answered or refused, with work in proportion to its length."""

from itertools import pairwise

import pytest

from redouble import Bidder, InputError, lead
from redouble.bridge.auctions import BIDS
from redouble.robot.bidding.inference.readings import Reading
from tests.support.rule_files import rule_file

HAND = "K83.Q94.K762.J65"
LONGEST = ("P P P " + "".join(f"{bid} P P X P P XX P P " for bid in BIDS) + "P").split()
RANGES = ("hcp", "spades", "hearts", "diamonds", "clubs")


@pytest.mark.slow
def test_the_longest_auction_is_explained_without_going_over_it_at_each_call(monkeypatch):
    places, tests = Reading.places, []

    def counted(reading, hands):
        tests.append(len(hands))
        assert len(tests) < 40_000
        return places(reading, hands)

    monkeypatch.setattr(Reading, "places", counted)
    calls = Bidder().explain(LONGEST)
    assert [each.call for each in calls] == LONGEST
    assert len(calls) == 319
    for seat in range(4):
        for earlier, later in pairwise(calls[seat::4]):
            for name in RANGES:
                (least, most), (low, high) = getattr(earlier, name), getattr(later, name)
                assert least <= low <= high <= most


@pytest.mark.slow
def test_late_calls_narrow_the_ranges(tmp_path):
    rules = """
    general after ...
      6C "Sound" hcp >= 15 and hcp <= 20 and latest(rho) == 55
      7C "Long" C >= 7 and hcp >= 17 and latest(lho) == 62
    """
    auction = [*LONGEST[: LONGEST.index("5NT") + 1], "6C", "6D", "P", "P", "7C"]
    calls = Bidder(rule_file(tmp_path, rules)).explain(auction)
    assert [(each.meaning, each.hcp, each.clubs) for each in calls[-5::4]] == [
        ("Sound", (15, 20), (0, 11)),
        ("Long", (17, 20), (7, 11)),
    ]


@pytest.mark.parametrize(
    "command",
    [
        ("deal",),
        ("odds",),
        ("lead", "--exact", "--hand", HAND),
        ("compare", "--exact", "--hand", HAND, "7NT", "6NT"),
    ],
    ids=lambda command: command[0],
)
def test_no_deals_are_fitted_to_it(redouble, command):
    result = redouble(*command, "--auction", " ".join(LONGEST[: 316 if "7NT" in command else 319]))
    assert (result.status, result.out) == (2, "")
    assert "calls, and deals can be fitted to at most 64" in result.err


@pytest.mark.slow
def test_an_auction_far_from_the_book_that_no_deal_fits_is_refused(redouble):
    result = redouble("deal", "--auction", " P ".join(list(BIDS)[:30]), "--effort", 1000)
    assert (result.status, result.out) == (2, "")
    assert "outside the book, and a short search found no deal" in result.err


def test_python_has_the_same_limit():
    for ask in (Bidder().condition, lambda calls: lead(HAND, calls, exact=True)):
        with pytest.raises(InputError, match=r"319 calls.* at most 64"):
            ask(LONGEST)
