"""The table manager: it asks the programs in their seats for calls and cards, checks those, and
tells each program what its seat may know."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from redouble.bridge.auctions import IllegalCallError, outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.bidders import BiddingView, ExplainedCall
from redouble.robot.bidding.system import System
from redouble.robot.bluechip import messages
from redouble.robot.bluechip.connection import Connection, ProtocolError, unexpected
from redouble.robot.bluechip.lobby import Guest
from redouble.robot.match import Audience
from redouble.robot.play.decisions import CardDecision
from redouble.robot.play.robots import Chooser


class TableManager(Audience):
    """It is also the `Team` of each side whose seats the guests have. Close it to dismiss them."""

    system = None

    def __init__(self, guests: Mapping[Seat, Guest], *, alerts: bool = True) -> None:
        self._guests, self._alerts = guests, alerts
        self._stage = "before the first board"
        self._hands: Sequence[int] = ()
        self._seconds, self._totals, self._since = [0.0, 0.0], [0.0, 0.0], 0.0

    @property
    def teams(self) -> list[str]:
        """North-South's name and East-West's."""
        guests = map(self._guests.get, (Seat.NORTH, Seat.EAST))
        return [guest.team if guest else messages.OUR_TEAM for guest in guests]

    def open(self) -> None:
        for seat in self._guests:
            self._answer(seat, messages.teams(*self.teams), "for teams")
        for seat in self._guests:
            self._await(seat, "to start")

    def close(self) -> None:
        self._announce(messages.END_OF_SESSION)
        for guest in self._guests.values():
            guest.line.close()

    def sit(self, view: BiddingView, /) -> "_Caller":
        return _Caller(partial(self._call, view))

    def chooser(self, seat: Seat, their_system: System | None, /) -> Chooser:
        return self._card

    def start(self, board: Board, room: str) -> None:
        self._stage, self._hands = f"board {board.number}, {room.lower()} room", board.deal.hands
        conditions = messages.Conditions(board.number, board.dealer, board.vulnerability)
        self._announce(messages.START_OF_BOARD)
        for seat in self._guests:
            self._answer(seat, messages.board(conditions), "for deal")
        for seat in self._guests:
            self._answer(seat, messages.cards(seat.label, self._hands[seat]), "for cards")
        self._seconds, self._since = [0.0, 0.0], time.monotonic()

    def called(self, bidder: Seat, call: ExplainedCall) -> None:
        with self._after_turn_of(bidder):
            for seat in self._guests:
                if seat != bidder:
                    # An alert would tell partner what the call was meant to show.
                    text = messages.call(
                        bidder, call, alerts=self._alerts and seat.side != bidder.side
                    )
                    self._answer(seat, text, messages.for_bid(bidder))

    def played(self, sight: PlayerView, card: Card) -> None:
        turn, dummy, trick = sight.turn, sight.dummy_seat, len(sight.played) // 4 + 1
        names = ["dummy", turn.label] if turn == dummy else [turn.label]
        requests = [messages.for_card(name, trick) for name in names]
        with self._after_turn_of(turn):
            for seat in self._guests:
                if seat != sight.seat:
                    self._answer(seat, messages.card(turn, card), *requests)
            if not sight.played:
                text = messages.cards(messages.DUMMY, self._hands[dummy])
                for seat in self._guests:
                    if seat != dummy:
                        self._answer(seat, text, "for dummy")

    def finish(self) -> None:
        # BEN waits for this line even after a board that is passed out.
        self._totals = [a + b for a, b in zip(self._totals, self._seconds, strict=True)]
        self._announce(messages.timing(self._seconds, self._totals))

    def _call(self, view: BiddingView, calls: Sequence[str]) -> ExplainedCall:
        with self._line_to(view.seat) as line:
            text = line.receive("its call")
            if not (call := messages.read_call(text, view.seat)):
                raise unexpected(text, "its call")
            try:
                outcome([*calls, call.call], view.dealer)
            except IllegalCallError as error:
                raise ProtocolError(f"made an illegal {error}", messages.ILLEGAL_BID) from None
            return call

    def _card(self, sight: PlayerView) -> CardDecision:
        is_dummys, trick = sight.turn == sight.dummy_seat, len(sight.played) // 4 + 1
        names = [sight.seat.label, *[sight.turn.label, messages.DUMMY] * is_dummys]
        wanted = f"""{"dummy's" if is_dummys else "its"} card to trick {trick}"""
        with self._line_to(sight.seat) as line:
            if not sight.trick:
                line.send(messages.to_lead(names[-1]))
                self._since = time.monotonic()
            text = line.receive(wanted, partial(_is_idle, sight.seat))
            if not (card := messages.read_card(text, *names)):
                raise unexpected(text, wanted)
            try:
                # The objection comes from the player's own sight, so it gives nothing away.
                sight.after(card)
            except IllegalError as error:
                cause = f"played an illegal card to trick {trick}: {error}"
                raise ProtocolError(cause, messages.ILLEGAL_CARD) from None
            return CardDecision(card)

    def _answer(self, seat: Seat, text: str, *requests: str) -> None:
        self._await(seat, *requests)
        self._guests[seat].line.send(text)

    def _await(self, seat: Seat, *requests: str) -> None:
        """`requests` are the ways to ask for one thing."""
        forms = [messages.ready(seat, request) for request in requests]

        def is_idle(text: str) -> bool:
            return _is_idle(seat, text) and not messages.says(text, *forms)

        with self._line_to(seat) as line:
            if not messages.says(text := line.receive(f"'{forms[0]}'", is_idle), *forms):
                raise unexpected(text, f"'{forms[0]}'")

    def _announce(self, text: str) -> None:
        for guest in self._guests.values():
            guest.line.send(text)

    @contextmanager
    def _after_turn_of(self, seat: Seat) -> Iterator[None]:
        """Passing on a call or a card is on nobody's clock."""
        self._seconds[seat.side] += time.monotonic() - self._since
        yield
        self._since = time.monotonic()

    @contextmanager
    def _line_to(self, seat: Seat) -> Iterator[Connection]:
        team, line = self._guests[seat]
        try:
            yield line
        except ProtocolError as error:
            message = f'{self._stage}: {seat.label} ("{team}") {error}'
            if error.reply:
                line.send(error.reply)
            line.send(messages.refusal(message))
            raise RedoubleError(message) from None


class _Caller(NamedTuple):
    ask: Callable[[Sequence[str]], ExplainedCall]

    def call(self, calls: Sequence[str], /) -> ExplainedCall:
        return self.ask(calls)


def _is_idle(seat: Seat, text: str) -> bool:
    """Some programs send these where the protocol has nothing."""
    return messages.says(text, messages.ready(seat, "to start"), f"{seat.label} received dummy")
