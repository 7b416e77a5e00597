"""Declarer-play problems composed for this project. The answers are model-labelled.

A chance is against defenders who see every card. All layouts that fit the cards seen are equally
likely, except where `touching` is set. No inference is drawn from the lead, and nobody has bid.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import comb, prod

from redouble import Card, Contract, Deal, Position, Seat
from redouble.bridge.auctions import Outcome
from redouble.bridge.cards import cards_in, parse_cards
from redouble.bridge.views import PlayerView

# A hidden hand as dealt: hand["S"] is its number of spades, and hand["SQ"] is 1 if it has the ♠Q.
Facts = dict[str, int]


@dataclass(frozen=True)
class Case:
    """The layouts in which declarer's left-hand opponent has so many cards of each group."""

    counts: tuple[int, ...]
    weight: Fraction
    wins: bool


@dataclass(frozen=True)
class Problem:
    """`deal` starts with declarer's hand. The best line works on it.

    `wins(left, right)` says when that line works, from the suit lengths and cards named in `keys`.
    `right`, unless empty, has all the next cards that keep the best chance. `wrong` has some that
    lose chance.
    `touching` are two equal cards, of which a defender who had both played either at random.
    """

    name: str
    theme: str
    deal: str
    contract: str
    played: str
    line: str
    keys: str = ""
    wins: Callable[[Facts, Facts], object] = lambda left, right: True
    right: str = ""
    wrong: str = ""
    touching: str = ""

    @property
    def declarer(self) -> Seat:
        return Seat.parse(self.deal[0])

    @property
    def right_cards(self) -> set[Card]:
        return set(parse_cards(self.right))

    @property
    def wrong_cards(self) -> set[Card]:
        """With every legal card that `right` leaves out."""
        others = set(self.view.legal_cards()) - self.right_cards if self.right else set()
        return others | set(parse_cards(self.wrong))

    @cached_property
    def view(self) -> PlayerView:
        hands, declarer = Deal.parse(self.deal).hands, self.declarer
        return PlayerView(
            declarer,
            hands[declarer],
            outcome=Outcome(Contract.parse(self.contract), declarer),
            dummy=hands[declarer.partner],
            played=parse_cards(self.played),
        )

    def position(self, deal: Deal | None = None) -> Position:
        """Of the problem's own deal, or of another layout."""
        strain = self.view.contract.strain
        return Position(deal or self.deal, strain, self.declarer.after(), self.played)

    @cached_property
    def chance(self) -> Fraction:
        """Of the best line, counted exactly."""
        cases = self.cases
        return sum(c.weight for c in cases if c.wins) / sum(c.weight for c in cases)

    @cached_property
    def groups(self) -> list[list[Card]]:
        """The unseen cards that either defender may hold, in groups that `wins` treats alike."""
        voids, keys = self.view.history.voids, self.keys.split()
        placed = voids[self.declarer.after()] | voids[self.declarer.after(3)]
        groups: dict[str, list[Card]] = {}
        for card in cards_in(self.view.unseen & ~placed):
            key = next((key for key in (str(card), str(card)[0]) if key in keys), "")
            groups.setdefault(key, []).append(card)
        return list(groups.values())

    @cached_property
    def cases(self) -> list[Case]:
        return list(self._cases())

    def layout(self, groups: list[list[Card]], counts: tuple[int, ...]) -> Deal:
        """The left-hand opponent gets the first cards of each group."""
        left, right, hands = self.declarer.after(), self.declarer.after(3), list(self.view.seen)
        chosen = [card for group, n in zip(groups, counts, strict=True) for card in group[:n]]
        hands[left] = self._known_on_left | sum(1 << card.bit for card in chosen)
        hands[right] |= self.view.unseen & ~hands[left]
        return Deal(tuple(hands))

    def succeeds_on(self, deal: Deal) -> bool:
        left, right = (self._facts(deal.hands[self.declarer.after(n)]) for n in (1, 3))
        return bool(self.wins(left, right))

    @property
    def _known_on_left(self) -> int:
        view, right = self.view, self.declarer.after(3)
        return view.seen[self.declarer.after()] | view.unseen & view.history.voids[right]

    def _facts(self, hand: int) -> Facts:
        names = [str(card) for card in cards_in(hand)]
        return {key: sum(name.startswith(key) for name in names) for key in self.keys.split()}

    def _cases(self) -> Iterator[Case]:
        sizes, room = [len(group) for group in self.groups], 13 - self._known_on_left.bit_count()
        pair = sum(1 << card.bit for card in parse_cards(self.touching))
        for counts in product(*(range(size + 1) for size in sizes)):
            if sum(counts) == room:
                deal = self.layout(self.groups, counts)
                choices = 2 if pair and any(hand & pair == pair for hand in deal.hands) else 1
                weight = Fraction(prod(map(comb, sizes, counts)), choices)
                yield Case(counts, weight, self.succeeds_on(deal))


PROBLEMS = [
    Problem(
        "cover-the-second-hand",
        "safety play",
        "S:AT654.AK2.AK2.A2 .JT98.JT98.JT987 K932.Q43.Q43.KQ3 QJ87.765.765.654",
        "6NT",
        "HJ H3 H5 HA",
        "Lead a low spade and just cover the next card, to lose one spade even if they are 4-0.",
        wrong="SA",
    ),
    Problem(
        "keep-both-tenaces",
        "safety play",
        "W:AK2.AK932.K32.A2 JT9.J876.T98.T98 Q43.QT54.AQ4.KQ3 8765..J765.J7654",
        "7NT",
        "SJ SQ S5 S2",
        "Start hearts with the ace or king, so that either defender's J876 can be picked up.",
        wrong="HQ",
    ),
    Problem(
        "ace-before-the-queen",
        "safety play",
        "N:AK2.K32.AQ654.A2 JT98.T987.K.T987 Q43.AQ4.8732.KQ3 765.J65.JT9.J654",
        "6NT",
        "SJ SQ S5 S2 D2 D9",
        "Win the ace, in case the king is bare, then lead towards the queen.",
        keys="D DK",
        wins=lambda left, right: left["D"] == 2 or left["D"] == 1,
        right="DA",
        wrong="DQ D6 D5 D4",
    ),
    Problem(
        "queen-falls-with-nine",
        "restricted choice",
        "E:AK2.AK2.A2.AT654 JT98.T987.T987.Q Q43.Q43.KQ3.K932 765.J65.J654.J87",
        "7NT",
        "SJ SQ S5 S2 CK C7 C4 CQ C2 C8",
        "Finesse the ten: with both honours, the defender might have played the jack.",
        keys="CJ",
        wins=lambda left, right: right["CJ"],
        right="CT",
        touching="CQ CJ",
    ),
    Problem(
        "jack-falls-with-seven",
        "restricted choice",
        "S:AKQ9.AK2.AK2.K32 J5.JT98.T987.T98 432.Q43.Q43.AQJ4 T876.765.J65.765",
        "7S",
        "HJ H3 H5 HA SA S5 S2 S6 SK SJ S3 S7 D2 D7 DQ D5 S4 S8",
        "Finesse the nine: with both honours, the defender might have played the ten.",
        keys="ST",
        wins=lambda left, right: right["ST"],
        right="S9",
        touching="SJ ST",
    ),
    Problem(
        "count-the-hand",
        "two-way finesse",
        "W:AJ2.AKQ.AK2.AKQJ 54.JT9876.5.T987 KT3.432.Q43.5432 Q9876.5.JT9876.6",
        "7NT",
        "HJ H2 H5 HA HK H6 H3 D6 CA C7 C2 C6 CK C8 C3 D7 DA D5 D3 D8 DK H7 D4 D9",
        "The hand on the right is counted for five spades to two: cash the king and finesse.",
        keys="SQ",
        wins=lambda left, right: right["SQ"],
        right="S2 HQ D2 CQ CJ",
    ),
    Problem(
        "finesse-into-the-safe-hand",
        "two-way finesse",
        "N:AK2.A32.A32.AJT2 98.KQJT98.98.Q54 Q43.54.K654.K983 JT765.76.QJT7.76",
        "3NT",
        "HK H4 H6 H2 HQ H5 H7 H3 HJ D4 S5 HA C2 C4",
        "Finesse through the long hearts: if it loses, the winner has no heart to lead.",
        right="C9 C8",
    ),
    Problem(
        "hold-up-twice",
        "hold-up",
        "E:A32.AK2.KQ32.A32 KQJT9.987.54.987 54.Q43.JT98.K654 876.JT65.A76.QJT",
        "3NT",
        "SK S4 S6 S2 SQ S5 S7",
        "Duck again, then drive out the diamond ace and hope that it is not with five spades.",
        keys="S DA",
        # With only two spades, the leader cannot clear the suit.
        wins=lambda left, right: (left if left["DA"] else right)["S"] <= 4 or left["S"] == 2,
        right="S3",
    ),
    Problem(
        "hold-up-with-two-stoppers",
        "hold-up",
        "S:AKQJ.AK2.KQJ.432 98.QJT98.987.A98 5432.543.432.KQJ T76.76.AT65.T765",
        "3NT",
        "HQ H3 H6",
        "Duck at once; then only five hearts with both aces beat the contract.",
        keys="H DA CA",
        wins=lambda left, right: (
            left["H"] == 1 or not any(h["H"] >= 5 and h["DA"] and h["CA"] for h in (left, right))
        ),
        right="H2",
    ),
    Problem(
        "strip-then-cover",
        "elimination",
        "W:AQT85.A2.AK2.AQ9 32.QJT9.JT98.KJT KJ976.K3.Q43.432 4.87654.765.8765",
        "6S",
        "S2 S6 S4 SA S5 S3 SK H4",
        "Cash the red suits, then lead a club from dummy and just cover the next card.",
        wrong="C4 C3 C2",
    ),
    Problem(
        "let-them-find-the-queen",
        "elimination",
        "N:AK.AQT85.AK2.AJ2 QJT9.32.QJT9.987 32.KJ976.543.KT3 87654.4.876.Q654",
        "6H",
        "H2 H6 H4 HA HQ H3 H7 S4",
        "Cash the spades and exit with the third diamond, for a club lead or a ruff and discard.",
        wrong="CA CJ C2",
    ),
    Problem(
        "vienna-coup",
        "squeeze",
        "E:543.Q3.AKQJ.AKQJ 76.9876.T987.T98 AKQ2.A2.5432.432 JT98.KJT54.6.765",
        "7NT",
        "DT D2 D6 DA",
        "Cash the heart ace, then the minors, squeezing a hand with the heart king and the spades.",
        keys="S H HK",
        wins=lambda *hands: any(
            h["S"] == 3 or (h["HK"] and (h["S"] >= 4 or h["H"] == 1)) for h in hands
        ),
        wrong="HQ",
    ),
    Problem(
        "rectify-the-count",
        "squeeze",
        "S:543.A32.AKQJ.AKQ JT98.KQJT9.76.54 AKQ2.654.5432.32 76.87.T98.JT9876",
        "6NT",
        "HK H4 H7",
        "Duck, so that the minors squeeze a hand with five hearts and four spades.",
        keys="S H",
        wins=lambda *hands: any(h["S"] == 3 or (h["S"] >= 4 and h["H"] >= 5) for h in hands),
        right="H3 H2",
    ),
    Problem(
        "duck-and-keep-the-link",
        "squeeze",
        "W:AKQ.AKQ.765.AKQ2 JT.JT9.QJT8.JT98 432.432.AK432.43 98765.8765.9.765",
        "6NT",
        "HJ H2 H5 HA D5 D8",
        "Duck the first diamond: they break 3-2, or the long hand may be squeezed in clubs.",
        keys="D C",
        wins=lambda *hands: any(h["D"] == 3 or (h["D"] >= 4 and h["C"] >= 4) for h in hands),
        right="D4 D3 D2",
    ),
    Problem(
        "break-before-finesse",
        "combined chances",
        "N:32.543.AKQJ.AKQJ 987.876.T987.T98 AQ.AKQ2.5432.432 KJT654.JT9.6.765",
        "7NT",
        "DT D2 D6 DA CA C8 C2 C5 CK C9 C3 C6",
        "Try the hearts first, and take the spade finesse only if they are not 3-3.",
        keys="H SK",
        wins=lambda left, right: left["H"] == 3 or left["SK"],
        right="H5 H4 H3 DK DQ DJ CQ CJ",
    ),
    Problem(
        "two-kings-in-order",
        "combined chances",
        "E:AKJT9.32.Q2.AKJT 87.9876.9876.987 Q432.AQ.A43.Q432 65.KJT54.KJT5.65",
        "6NT",
        "C9 C2 C5 CA",
        "Lead towards the diamond queen first; if that loses, the heart finesse is still there.",
        keys="DK HK",
        wins=lambda left, right: right["DK"] or left["HK"],
        wrong="H3 H2 DQ",
    ),
    Problem(
        "nine-never",
        "drop or finesse",
        "S:AK2.AKJT9.K32.A2 JT98.Q6.T987.T98 Q43.5432.AQ4.KQ3 765.87.J65.J7654",
        "7H",
        "SJ S3 S5 SA HA H6 H2 H7 D2 D7 DA D5 H3 H8",
        "Play the king: the hand on the left has one more unknown card.",
        keys="HQ",
        wins=lambda left, right: left["HQ"],
        right="HK",
    ),
    Problem(
        "nine-with-a-long-suit-known",
        "drop or finesse",
        "W:AKJT9.AK2.K32.A2 6.JT9876.T98.T98 5432.Q43.AQ4.KQ3 Q87.5.J765.J7654",
        "7NT",
        "HJ H3 H5 HA SA S6 S2 S7 H2 H6 HQ C4 S3 S8",
        "Finesse: six hearts on the left leave less room there for the queen.",
        keys="SQ",
        wins=lambda left, right: right["SQ"],
        right="SJ ST S9",
    ),
    Problem(
        "eight-ever",
        "drop or finesse",
        "N:AK2.K32.AKJT9.A2 JT98.T987.5.T987 Q43.AQJ4.432.KQ3 765.65.Q876.J654",
        "7D",
        "SJ S3 S5 SA DA D5 D2 D6 H2 H7 HA H5 D3 D7",
        "Finesse, and if trumps are 4-1 cross in clubs to finesse again.",
        keys="D DQ C",
        wins=lambda left, right: right["DQ"] and (right["D"] == 3 or right["C"] > 0),
        right="DJ DT D9",
    ),
    Problem(
        "duck-with-no-side-entry",
        "ducking for an entry",
        "E:AK32.A432.A32.65 QJT9.987.K9.JT97 54.65.654.AKQ432 876.KQJT.QJT87.8",
        "3NT",
        "SQ S4 S6 SA C5 C7",
        "Duck the first club, so that five tricks come in even if they are 4-1.",
        keys="C",
        wins=lambda left, right: left["C"] <= 4,
        right="C4 C3 C2",
    ),
    Problem(
        "keep-the-three",
        "unblocking",
        "S:AKQ.AKQ.T983.AK2 JT98.9876.2.JT98 432.432.AKQ54.43 765.JT5.J76.Q765",
        "7NT",
        "SJ S2 S5 SA D8 D2 DA D6 DK D7",
        "Throw the ten and nine under the honours, so that dummy's five wins the fourth round.",
        right="DT D9",
    ),
    Problem(
        "run-the-nine",
        "unblocking",
        "W:AQT2.KQ4.AKQ.AKQ 54.JT98.JT98.JT9 J93.A32.5432.432 K876.765.76.8765",
        "7NT",
        "HJ HA H5 H4",
        "Run the nine, then the jack, to stay in dummy for three finesses.",
        keys="S SK",
        wins=lambda left, right: right["SK"],
        right="S9",
    ),
    Problem(
        "ruff-before-drawing-trumps",
        "ruffing in dummy",
        "N:AKQJT9.AK2.AKQJ. 432.QJT9.T98.KJ9 87.43.5432.65432 65.8765.76.AQT87",
        "7S",
        "S2 S7 S5 S9",
        "Cash two hearts and ruff the third while dummy has a trump; ruff a club and draw trumps.",
        keys="S H",
        wins=lambda *hands: all(h["H"] >= 2 or h["S"] == 1 for h in hands),
        right="HA HK",
    ),
    Problem(
        "keep-the-danger-hand-out",
        "avoidance",
        "E:A32.AQJ.AK32.432 KQJT98.K9.98.K65 54.432.Q54.AQJT9 76.T8765.JT76.87",
        "3NT",
        "SK S4 S6 S2 SQ S5 S7 S3 SJ H2 H5 SA C2 C5",
        "Finesse in clubs, again if need be, and never in hearts: only the safe hand can get in.",
        right="CQ CJ CT C9",
    ),
]
