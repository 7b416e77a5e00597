"""One deal at the table, from the first call to the score.

>>> from redouble.bridge.auctions import parse_calls
>>> from redouble.bridge.deals import Deal
>>> deal = Deal.parse("N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652")
>>> game = Game(deal.hands, dealer=Seat.EAST)
>>> for call in parse_calls("1NT P 3NT P P P"):
...     game.push(call)
>>> game.push(Card.parse("S6"))
>>> game.turn.label, game.controller.label, game.legal_moves
('West', 'East', [<Card SJ>])
>>> game.push(Claim(Seat.EAST, 10))
>>> game.result, game.score
(10, -430)
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

from redouble.bridge.auctions import Auction, Call, Outcome
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import HAND_SIZE, SEATS, WHOLE_PACK, Card, Seat, card_names, cards_in
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import IllegalError
from redouble.bridge.scoring import Contract
from redouble.bridge.views import PlayerView, controller


class Claim(NamedTuple):
    """Ends the play: that seat's side takes so many of the tricks left, and gives up the rest."""

    seat: Seat
    tricks: int


Move: TypeAlias = Call | Card | Claim
Phase: TypeAlias = Literal["bidding", "play", "over"]
_TOO_EARLY_OR_LATE = {
    "bidding": "the auction is not over",
    "play": "the auction is over",
    "over": "this board is over",
}


class Game:
    """The hands, calls and cards of one deal. `push` makes a move, and `pop` takes it back.

    `hands` are as dealt, from North clockwise, with 0 for one that is unknown. Given an `outcome`,
    there is no auction and the game starts at the opening lead. Change a game only by its methods.
    """

    def __init__(
        self,
        hands: Sequence[int] = (0, 0, 0, 0),
        dealer: Seat = Seat.NORTH,
        vulnerability: Vulnerability = Vulnerability.NONE,
        outcome: Outcome | None = None,
    ) -> None:
        # In the order that they became known, which is the order in which they object to a card.
        self._known: Mapping[Seat, int] = {}
        for seat, hand in zip(SEATS, hands, strict=True):
            if hand:
                self._known = _with_hand(self._known, seat, hand)
        self.dealer, self.vulnerability = dealer, vulnerability
        self.auction = Auction(dealer)
        self.played: tuple[Card, ...] = ()
        self.claim: Claim | None = None
        self._given_outcome = outcome
        # Each move, with the hands that were known when it was made.
        self._stack: list[tuple[Move, Mapping[Seat, int]]] = []

    @classmethod
    def from_board(cls, board: Board) -> "Game":
        """After the board's calls and cards. A result that the cards fall short of is a claim.

        If it has a contract, its auction gains any missing passes, or is left out if those would
        not lead to that contract.
        """
        auction = Auction(board.dealer, board.auction)
        recorded = Outcome(board.contract, board.declarer)
        if has_contract := None not in recorded:
            auction.all_pass()
        given = recorded if has_contract and auction.outcome != recorded else None
        game = cls(board.deal.hands, board.dealer, board.vulnerability, given)
        moves: list[Move] = [*board.play] if given else [*auction.calls, *board.play]
        for move in moves:
            game.push(move)
        if board.result is not None and game.phase == "play":
            view = game.view()
            if 0 <= (rest := board.result - view.declarer_tricks) <= view.tricks_left:
                game.push(Claim(view.declarer, rest))
        return game

    def to_board(self, original: Board | None = None) -> Board:
        """The record so far. Its number, tags and the like are those of the `original`."""
        deal = unchecked_deal(self.hands)
        return replace(
            original or Board(deal),
            deal=deal,
            dealer=self.dealer,
            vulnerability=self.vulnerability,
            auction=self.auction.calls,
            contract=self.contract,
            declarer=self.declarer,
            play=self.played,
            result=self.result,
        )

    def copy(self) -> "Game":
        other = copy(self)
        other.auction, other._stack = Auction(self.dealer, self.auction.calls), list(self._stack)
        return other

    @property
    def hands(self) -> tuple[int, ...]:
        return tuple(self._known.get(seat, 0) for seat in SEATS)

    @property
    def moves(self) -> list[Move]:
        return [move for move, _ in self._stack]

    @property
    def outcome(self) -> Outcome:
        return self._given_outcome or self.auction.outcome

    @property
    def contract(self) -> Contract | None:
        return self.outcome.contract

    @property
    def declarer(self) -> Seat | None:
        return self.outcome.declarer

    @property
    def phase(self) -> Phase:
        if not (self._given_outcome or self.auction.has_ended):
            return "bidding"
        is_played = self.claim or len(self.played) == 4 * HAND_SIZE
        return "over" if is_played or not self.contract else "play"

    @property
    def turn(self) -> Seat:
        """The seat whose call or card is next."""
        return self.view(Seat.NORTH).turn if self.contract else self.auction.turn

    @property
    def controller(self) -> Seat:
        """Who chooses the next move: the seat whose turn it is, but declarer for dummy."""
        declarer = self.declarer
        return self.turn if declarer is None else controller(self.turn, declarer)

    @property
    def declarer_tricks(self) -> int:
        """So far, with those of a claim."""
        if not self.contract:
            return 0
        view = self.view(self.claim.seat if self.claim else Seat.NORTH)
        return view.total_after_claim(self.claim.tricks) if self.claim else view.declarer_tricks

    @property
    def result(self) -> int | None:
        """Declarer's tricks, once the play is over."""
        return self.declarer_tricks if self.contract and self.phase == "over" else None

    @property
    def score(self) -> int:
        """North-South's. It is 0 until there is a result."""
        (contract, declarer), tricks = self.outcome, self.result
        if contract is None or declarer is None or tricks is None:
            return 0
        score = contract.score(tricks, vulnerable=self.vulnerability.includes(declarer))
        return -score if declarer.side else score

    @property
    def legal_moves(self) -> Sequence[Call | Card]:
        """The calls or cards that `push` accepts. An unknown hand has all that it may hold."""
        if self.phase != "play":
            return self.auction.legal_calls if self.phase == "bidding" else []
        if all(self.hands):
            return self.view().legal_cards()
        return [card for card in cards_in(WHOLE_PACK) if not self._objection_to(card)]

    def view(self, seat: Seat | None = None) -> PlayerView:
        """What that seat may see. By default it is the controller's."""
        seat = self.controller if seat is None else seat
        outcome, known = self.outcome, self._known
        declarer = outcome.declarer
        dummy = known.get(declarer.partner, 0) if self.played and declarer is not None else 0
        public = self.dealer, self.vulnerability, self.auction.calls, outcome, dummy, self.played
        return PlayerView(seat, known.get(seat, 0), *public)

    def check_phase(self, phase: Phase) -> None:
        if self.phase != phase:
            raise IllegalError(_TOO_EARLY_OR_LATE[self.phase])

    def push(self, move: Move) -> None:
        """Raises IllegalError, and changes nothing, if what is known shows the move to be illegal.
        Whether a claim is sound is for the caller to judge."""
        if isinstance(move, str):
            if self._given_outcome:
                self.check_phase("bidding")
            self.auction.push(move := Call.parse(move))
        elif isinstance(move, Claim):
            self.check_phase("play")
            if not 0 <= move.tricks <= (left := self.view().tricks_left):
                raise IllegalError(f"you can claim at most the {left} left")
            self.claim = move
        else:
            self.check_phase("play")
            if objection := self._objection_to(move):
                raise IllegalError(objection)
            self.played += (move,)
        self._stack.append((move, self._known))

    def pop(self) -> Move:
        """Takes back the last move, and forgets any hand that was revealed after it."""
        if not self._stack:
            raise IllegalError("there is nothing to take back")
        move, self._known = self._stack.pop()
        if isinstance(move, Call):
            self.auction.pop()
        elif isinstance(move, Claim):
            self.claim = None
        else:
            self.played = self.played[:-1]
        return move

    def reveal(self, seat: Seat, hand: int) -> None:
        """Learns a hand, as dealt. Raises IllegalError unless it fits the others and the play."""
        replay = Game(outcome=self.outcome)
        replay._known = _with_hand(self._known, seat, hand)
        for place, card in enumerate(self.played):
            try:
                replay.push(card)
            except IllegalError as error:
                raise IllegalError(f"with that hand, at trick {place // 4 + 1} {error}") from None
        self._known = replay._known

    def _objection_to(self, card: Card) -> str:
        # The player's own hand comes first: its reason is the plainest, and gives nothing away.
        turn = self.turn
        others = [] if all(self.hands) else [seat for seat in self._known if seat != turn]
        seats = [turn, *others] if turn in self._known else [*others, turn]
        return next(filter(None, (self.view(seat).objection_to(card) for seat in seats)), "")


def _with_hand(known: Mapping[Seat, int], seat: Seat, hand: int) -> dict[Seat, int]:
    """Three hands tell the fourth."""
    if (count := hand.bit_count()) != HAND_SIZE:
        raise IllegalError(f"{seat.label}'s hand as dealt has {HAND_SIZE} cards, not {count}")
    for other, cards in known.items():
        if other != seat and hand & cards:
            shared = " ".join(card_names(hand & cards))
            raise IllegalError(f"{seat.label} cannot hold {shared}: {other.label} does")
    hands = {**known, seat: hand}
    if len(hands) == len(SEATS) - 1:
        rest = WHOLE_PACK - sum(hands.values())
        hands = {each: hands.get(each, rest) for each in SEATS}
    return hands
