"""The bundled system on textbook hands, written for this project and labelled by a model."""

import pytest

from redouble import Hand, Seat, Vulnerability
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system

# The auction from the dealer, the hand whose turn it is, and its call.
TEXTBOOK = {
    "interference over our conventions": """
        2C P 2D 3C : AKQ8.AKJ3.AQ54.8 X
        2S X 2NT P : KQJ842.32.852.83 3S
    """,
}
CASES = [
    pytest.param(*line.split(":"), id=f"{topic}: {' '.join(line.split())}")
    for topic, lines in TEXTBOOK.items()
    for line in lines.strip().splitlines()
]


@pytest.fixture(scope="module")
def systems():
    return SystemPair(load_system(), load_system())


@pytest.mark.parametrize(("auction", "answer"), CASES)
def test_textbook_call(systems, auction, answer):
    hand, call = answer.split()
    state = systems.state(Seat.NORTH, Vulnerability.NONE, auction.split())
    assert len(Hand.parse(hand)) == 13
    assert state.choose(Hand.parse(hand).bits).call == call
