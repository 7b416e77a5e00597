"""Deals that the solver's tests share."""

from redouble import Deal, Position, Seat, Strain

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
SPELLINGS = [
    "N:♠Q73♥AQ52♦762♣Q83 ♠AT54♥K6♦KQT43♣K9 ♠K9862♥873♦98♣J74 -",
    "SQ73HAQ52D762CQ83 SAT54HK6DKQT43CK9 - SJHJT94DAJ5CAT652",
    "N:Q73.AQ52.762.Q83 ♠AT54♥K6♦KQT43♣K9 ♠K9862♥873♦98♣J74 -",
    "n Q73.AQ52.762.Q83 e AT54.K6.KQT43.K9 s K9862.873.98.J74 w J.JT94.AJ5.AT652 ",
    "S:K9862.873.98.J74 N:Q73.AQ52.762.Q83 East: AT54.K6.KQT43.K9 W:-",
    "♠Q73 ♥AQ52 ♦762 ♣Q83 ♠AT54 ♥K6 ♦KQT43 ♣K9 ♠K9862 ♥873 ♦98 ♣J74 ♠J ♥JT94 ♦AJ5 ♣AT652",
    "n ♠ Q 7 3 ♡ A Q 5 2 ♢ 7 6 2 ♣ Q 8 3, e -, s SK9862 H873 D98 CJ74, w ♠J ♥️J1094 ♦AJ5 ♣A10652",
    DEAL.replace(" ", ","),
    DEAL.replace(" ", ", "),
]
FINESSE = "N:AQ... 54... 32... K6..."
# With four voids and no touching cards, notrump takes many seconds in a cache of 1 MB.
SLOW_DEAL = "N:AJ852.KT74.Q963. KT74.Q963..AJ852 Q963..AJ852.KT74 .AJ852.KT74.Q963"
PACK = [1 << 16 * suit + rank for suit in range(4) for rank in range(13)]


def random_ending(rng, size):
    cards = rng.sample(PACK, 4 * size)
    return Deal(tuple(sum(cards[seat::4]) for seat in range(4)))


def random_position(rng, size, cards_played):
    position = Position(random_ending(rng, size), rng.choice(list(Strain)), rng.choice(list(Seat)))
    for _ in range(cards_played):
        position = position.play(rng.choice(position.legal_cards()))
    return position
