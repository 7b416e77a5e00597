"""The bundled system on textbook hands, written for this project and labelled by a model."""

import pytest

from redouble import Hand, Seat, Vulnerability
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system

# The auction from the dealer, the hand whose turn it is, and its call.
TEXTBOOK = {
    "overcalls": """
        1D : AQJ74.K83.872.85 1S
        1S : 84.K3.AQJ972.K85 2D
        1D : KQ7.AJ3.KJ72.Q85 1NT
        1D : KQJ974.83.872.85 2S
        1D : KJ7.Q83.Q872.K85 P
        1D 1S P : K74.Q832.K72.852 2S
        1D 1S P : K74.AQ32.872.K52 2D
        1D : KQJ74.AJ832.7.85 2D
        1H : KQJ74.3.AJ872.85 2H
        1S : 4.83.KQJ72.AJ852 2NT
        1S 2NT P : 8742.K832.5.Q943 3C
        2H : KQ7.AJ3.KJ72.Q85 2NT
    """,
    "doubles": """
        1D : KJ74.AQ83.2.K852 X
        1D : AKQJ74.AK3.K7.85 X
        1D X P : 8742.853.872.852 1S
        1D X P : AQ742.K3.872.852 2S
        1D X P : K74.Q83.KJ72.852 1NT
        2H : KJ74.3.AQ72.KJ52 X
        1D 1S : 84.KJ83.Q72.K852 X
        1C 1D : KJ74.Q832.72.K85 X
        1D 1S X P : 74.AQ32.AK872.85 2H
        1D P 1H 1S : 74.K83.AKJ72.K85 X
        1D P 1H X : 74.K83.AKJ72.K85 XX
        1S X : 4.KQ83.AJ72.Q852 XX
        1S X : KJ74.A3.K872.852 2NT
        1S 2D : K74.AQ32.872.K52 3D
        1S 2D P P : AKJ74.K832.2.Q85 X
    """,
    "balancing": """
        1H P P : KJ74.3.Q872.K852 X
        1H P P : K74.AJ3.Q872.Q85 1NT
        1H P P : KQ742.83.Q72.J85 1S
        1H P 2H P P : KJ74.3.A872.K852 X
    """,
    "their conventions": """
        2NT : AKQJT9.2.AK52.A3 3S
        4S : -.AK43.KQ52.AQJ32 X
        4S 4NT P : 8432.Q43.J852.73 5D
        1H P 2H 2NT P : 8432.Q43.J852.73 3D
        1H X XX P P : AK84.3.KQ52.AJ32 1S
        1H 2H P 3C P : KQ842.3.AQ852.73 3D
    """,
    "cue bids": """
        1S 3H 4H P : QJ984.KQ.KJ2.832 4S
        1S 2H 4H P : KQJ84.A3.K52.832 4S
        1S 2D 4C P : KQJ84.Q3.K52.Q32 4S
        1H X 4C P : Q3.KQJ84.K52.Q32 4H
        1H 1S P 3H P : AQ984.32.K52.832 3S
        1H 1S 3H 4H P : AKJ84.32.K52.832 4S
    """,
    "interference over our conventions": """
        2C P 2D 3C : AKQ8.AKJ3.AQ54.8 X
        1S X XX P : KQJ84.A3.K52.832 P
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
