"""The robot in one seat at another program's table."""

import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from redouble.bridge.auctions import is_over, outcome
from redouble.bridge.cards import Seat
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.bidders import BiddingView, TableBidder
from redouble.robot.bidding.system import System
from redouble.robot.bluechip import messages
from redouble.robot.bluechip.connection import (
    POLL_SECONDS,
    Connection,
    Manners,
    ProtocolError,
    address_text,
    quoted,
    unexpected,
)
from redouble.robot.match import Team
from redouble.robot.play.robots import Chooser

_Value = TypeVar("_Value")
# A script may start the table and its players at once.
_SECONDS_FOR_TABLE_TO_OPEN = 5


class Finished(NamedTuple):
    """`view` is after the last card, or None if the board was passed out."""

    number: int
    view: PlayerView | None


class _StartAgainError(Exception):
    """The table has dropped the board, as one that holds only auctions does."""


def connect(host: str, port: int, manners: Manners) -> Connection:
    try:
        return Connection(_connection(host, port, manners.timeout), "the table", manners)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RedoubleError(
            f"cannot reach a table at {address_text(host, port)}: {cause}"
        ) from None


def _connection(host: str, port: int, timeout: float) -> socket.socket:
    deadline = time.monotonic() + min(timeout, _SECONDS_FOR_TABLE_TO_OPEN)
    while True:
        try:
            return socket.create_connection((host, port), timeout)
        except ConnectionRefusedError:
            if time.monotonic() > deadline:
                raise
            time.sleep(POLL_SECONDS)


class Client:
    """`their_system` is the one by which the opponents' calls are read."""

    def __init__(self, line: Connection, seat: Seat, their_system: System, *, alerts: bool) -> None:
        self._line, self._seat, self._their_system, self._alerts = line, seat, their_system, alerts
        self._stage = "before the first board"

    def sit_down(self, name: str, tell: Callable[[str], None]) -> str:
        """Gives the message that names the teams, which comes once the table is full."""
        with self._blaming_table():
            self._line.send(messages.connecting(name, self._seat))
            answer = self._line.receive("its answer")
            if messages.read_seated(answer) != self._seat:
                raise ProtocolError(f"did not seat {self._seat.label}, but sent {quoted(answer)}")
            tell(f"Seated as {self._seat.label}.")
            self._line.send(messages.ready(self._seat, "for teams"))
            if not messages.is_teams(teams := self._line.receive("the teams")):
                raise unexpected(teams, "the teams")
            return teams

    def boards(self, team: Team, tell: Callable[[str], None]) -> Iterator[Finished]:
        with self._blaming_table():
            self._line.send(messages.ready(self._seat, "to start"))
            is_started = self._another_board()
            while is_started:
                try:
                    finished = self._board(team)
                except _StartAgainError:
                    tell(f"The table dropped {self._stage}.")
                    continue
                yield finished
                self._stage = f"after board {finished.number}"
                is_started = self._another_board()

    @contextmanager
    def _blaming_table(self) -> Iterator[None]:
        try:
            yield
        except ProtocolError as error:
            raise RedoubleError(f"{self._stage}: the table {error}") from None

    def _another_board(self) -> bool:
        wanted = f"'{messages.START_OF_BOARD}'"
        if messages.is_end(text := self._receive(wanted)):
            return False
        if not messages.says(text, messages.START_OF_BOARD):
            raise unexpected(text, wanted)
        return True

    def _board(self, team: Team) -> Finished:
        seat, conditions = self._seat, None
        while conditions is None:
            # A start that is only repeated drops no board.
            with suppress(_StartAgainError):
                conditions = self._ask("for deal", "the board", messages.read_board)
        number, dealer, vulnerability = conditions
        self._stage = f"board {number}"
        hand = self._ask(
            "for cards", f"{seat.label}'s cards", lambda text: messages.read_cards(text, seat.label)
        )
        player = team.sit(BiddingView(seat, hand, dealer, vulnerability, self._their_system))
        calls = self._auction(player, dealer)
        contract, declarer = outcome(calls, dealer)
        if contract is None or declarer is None:
            return Finished(number, None)
        # Dummy only follows the play, and is not sent its own cards again.
        dummy = hand if seat == declarer.after(2) else 0
        view = PlayerView(seat, hand, contract, declarer, dealer, vulnerability, calls, dummy)
        return Finished(number, self._play(team.chooser(seat, self._their_system), view))

    def _auction(self, player: TableBidder, dealer: Seat) -> tuple[str, ...]:
        calls: tuple[str, ...] = ()
        while not is_over(calls):
            if (turn := dealer.after(len(calls))) == self._seat:
                call = player.call(calls)
                self._line.send(messages.call(turn, call, alerts=self._alerts))
                calls += (call.call,)
            else:
                calls = self._after_their_call(calls, dealer)
        return calls

    def _after_their_call(self, calls: tuple[str, ...], dealer: Seat) -> tuple[str, ...]:
        turn = dealer.after(len(calls))
        request, wanted = messages.for_bid(turn), f"{turn.label}'s call"
        calls += (self._ask(request, wanted, lambda text: messages.read_call(text, turn)).call,)
        try:
            outcome(calls, dealer)
        except IllegalError as error:
            raise ProtocolError(f"sent an illegal {error}") from None
        return calls

    def _play(self, choose: Chooser, view: PlayerView) -> PlayerView:
        dummy = view.dummy_seat
        while view.tricks_left:
            turn = view.turn
            if self._seat == (view.declarer if turn == dummy else turn):
                if not view.trick:
                    self._await_lead(view)
                card = choose(view).card
                self._line.send(messages.card(turn, card))
                view = view.after(card)
            else:
                view = self._after_their_card(view)
            if not view.dummy:
                view = self._with_dummy(view)
        return view

    def _await_lead(self, view: PlayerView) -> None:
        forms = [messages.to_lead(name) for name in _names_of_player(view)]
        self._read(f"'{forms[0]}'", lambda text: messages.says(text, *forms) or None, leads=True)

    def _after_their_card(self, view: PlayerView) -> PlayerView:
        names, trick = _names_of_player(view), len(view.played) // 4 + 1
        player = "dummy" if view.turn == view.dummy_seat else view.turn.label
        request = messages.for_card(player, trick)
        wanted = request.removeprefix("for ")
        card = self._ask(request, wanted, lambda text: messages.read_card(text, *names))
        try:
            return view.after(card)
        except IllegalError as error:
            raise ProtocolError(f"sent an illegal card to trick {trick}: {error}") from None

    def _with_dummy(self, view: PlayerView) -> PlayerView:
        owners = messages.DUMMY, view.dummy_seat.label
        hand = self._ask("for dummy", "dummy's cards", lambda t: messages.read_cards(t, *owners))
        try:
            return view.with_dummy(hand)
        except IllegalError as error:
            raise ProtocolError(f"sent an impossible dummy: {error}") from None

    def _ask(self, request: str, wanted: str, read: Callable[[str], _Value | None]) -> _Value:
        self._line.send(messages.ready(self._seat, request))
        return self._read(wanted, read)

    def _read(
        self, wanted: str, read: Callable[[str], _Value | None], *, leads: bool = False
    ) -> _Value:
        text = self._receive(wanted, leads=leads)
        if messages.says(text, messages.START_OF_BOARD):
            raise _StartAgainError
        if messages.is_end(text):
            raise ProtocolError(f"ended the session instead of sending {wanted}")
        if (value := read(text)) is None:
            raise unexpected(text, wanted)
        return value

    def _receive(self, wanted: str, *, leads: bool = False) -> str:
        """Skips the timing, the teams named again, and unless we lead, who is to."""

        def is_idle(text: str) -> bool:
            is_news = messages.is_timing(text) or messages.is_teams(text)
            return is_news or (not leads and messages.is_to_lead(text))

        return self._line.receive(wanted, is_idle)


def _names_of_player(view: PlayerView) -> list[str]:
    """Tables call dummy by that word, by its seat or by declarer's."""
    if view.turn == view.dummy_seat:
        return [messages.DUMMY, view.turn.label, view.declarer.label]
    return [view.turn.label]
