"""The robot in one seat at another program's table."""

import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from redouble.bridge.auctions import Call
from redouble.bridge.cards import Card, Seat
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.bridge.game import Game
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.system import System
from redouble.robot.bluechip import messages
from redouble.robot.bluechip.connection import (
    POLL_SECONDS,
    Connection,
    Link,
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


class _StartAgainError(Exception):
    """The table has left the board, and begun another."""


class _SessionEndedError(ProtocolError):
    """In the middle of a board."""


class Client:
    """Speaks for one seat at a table, and reads the opponents' calls by `their_system`, if known.

    Call `sit_down`, go through the `boards`, and `close` it.
    """

    def __init__(self, link: Link, seat: Seat, their_system: System | None) -> None:
        self._link, self._seat, self._their_system = link, seat, their_system
        self._stage = "before the first board"
        try:
            self._table = Connection(_connect(link), "the table", link)
        except (OSError, UnicodeError) as error:
            address, cause = address_text(link.host, link.port), getattr(error, "strerror", None)
            raise RedoubleError(f"cannot reach a table at {address}: {cause or error}") from None

    def close(self) -> None:
        self._table.close()

    def sit_down(self, name: str) -> str:
        """Gives the message that names the teams, which comes once the table is full."""
        with self._blaming_table():
            self._table.send(messages.connecting(name, self._seat))
            answer = self._table.receive("its answer")
            if messages.read_seated(answer) != self._seat:
                raise ProtocolError(f"did not seat {self._seat.label}, but sent {quoted(answer)}")
            self._link.tell(f"Seated as {self._seat.label}.")
            self._table.send(messages.ready(self._seat, "for teams"))
            if not messages.is_teams(teams := self._table.receive("the teams")):
                raise unexpected(teams, "the teams")
            return teams

    def boards(self, team: Team) -> Iterator[tuple[int, Game]]:
        """Each board's number, and its game as this seat knows it at the end: perhaps unplayed."""
        with self._blaming_table():
            self._table.send(messages.ready(self._seat, "to start"))
            is_started = self._another_board()
            while is_started:
                try:
                    number, game = self._auction(team)
                except _StartAgainError:
                    self._link.tell(f"The table dropped {self._stage}.")
                    continue
                try:
                    self._play(game, team)
                except (_StartAgainError, _SessionEndedError) as error:
                    is_started = isinstance(error, _StartAgainError)
                    # A table that holds only auctions goes on, or ends, before the opening lead.
                    if not game.played:
                        yield number, game
                    elif is_started:
                        self._link.tell(f"The table dropped {self._stage}.")
                    else:
                        raise
                    continue
                yield number, game
                self._stage = f"after board {number}"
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

    def _auction(self, team: Team) -> tuple[int, Game]:
        seat, conditions = self._seat, None
        while conditions is None:
            # A start that is only repeated drops no board.
            with suppress(_StartAgainError):
                conditions = self._ask("for deal", "the board", messages.read_board)
        number, dealer, vulnerability = conditions
        self._stage = f"board {number}"
        game = Game(dealer=dealer, vulnerability=vulnerability)
        game.reveal(seat, self._ask_for_hand("for cards", f"{seat.label}'s cards", seat.label))
        self._bid(game, team)
        return number, game

    def _bid(self, game: Game, team: Team) -> None:
        while game.phase == "bidding":
            if (turn := game.turn) == self._seat:
                made = team.call(game.view(), self._their_system)
                self._table.send(messages.call(turn, made, alerts=self._link.alerts))
            else:
                read = partial(messages.read_call, seat=turn)
                made = self._ask(messages.for_bid(turn), f"{turn.label}'s call", read)
            with _refusing("an illegal "):
                game.push(Call(made.call))

    def _play(self, game: Game, team: Team) -> None:
        choose = team.chooser(self._seat, self._their_system)
        while game.phase == "play":
            view, is_ours = game.view(self._seat), game.controller == self._seat
            game.push(self._own_card(view, choose) if is_ours else self._their_card(view))
            # Dummy is not sent its own cards again.
            if not game.hands[dummy := view.dummy_seat]:
                hand = self._ask_for_hand("for dummy", "dummy's cards", messages.DUMMY, dummy.label)
                with _refusing("an impossible dummy: "):
                    game.view(self._seat).with_dummy(hand)
                game.reveal(dummy, hand)

    def _own_card(self, view: PlayerView, choose: Chooser) -> Card:
        if not view.trick:
            forms = [messages.to_lead(name) for name in _names_of_player(view)]
            self._read(f"'{forms[0]}'", lambda t: messages.says(t, *forms) or None, leads=True)
        card = choose(view).card
        self._table.send(messages.card(view.turn, card))
        return card

    def _their_card(self, view: PlayerView) -> Card:
        names, trick = _names_of_player(view), len(view.played) // 4 + 1
        player = "dummy" if view.turn == view.dummy_seat else view.turn.label
        request = messages.for_card(player, trick)
        wanted = request.removeprefix("for ")
        card = self._ask(request, wanted, lambda text: messages.read_card(text, *names))
        with _refusing(f"an illegal card to trick {trick}: "):
            view.after(card)
        return card

    def _ask_for_hand(self, request: str, wanted: str, *owners: str) -> int:
        return self._ask(request, wanted, lambda text: messages.read_cards(text, *owners))

    def _ask(self, request: str, wanted: str, read: Callable[[str], _Value | None]) -> _Value:
        self._table.send(messages.ready(self._seat, request))
        return self._read(wanted, read)

    def _read(
        self, wanted: str, read: Callable[[str], _Value | None], *, leads: bool = False
    ) -> _Value:
        text = self._receive(wanted, leads=leads)
        if messages.says(text, messages.START_OF_BOARD):
            raise _StartAgainError
        if messages.is_end(text):
            raise _SessionEndedError(f"ended the session instead of sending {wanted}")
        if (value := read(text)) is None:
            raise unexpected(text, wanted)
        return value

    def _receive(self, wanted: str, *, leads: bool = False) -> str:
        """Skips the timing, the teams named again, and unless we lead, who is to."""

        def is_idle(text: str) -> bool:
            is_news = messages.is_timing(text) or messages.is_teams(text)
            return is_news or (not leads and messages.is_to_lead(text))

        return self._table.receive(wanted, is_idle)


def _connect(link: Link) -> socket.socket:
    deadline = time.monotonic() + min(link.timeout, _SECONDS_FOR_TABLE_TO_OPEN)
    while True:
        try:
            return socket.create_connection((link.host, link.port), link.timeout)
        except ConnectionRefusedError:
            if time.monotonic() > deadline:
                raise
            time.sleep(POLL_SECONDS)


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except IllegalError as error:
        raise ProtocolError(f"sent {what}{error}") from None


def _names_of_player(view: PlayerView) -> list[str]:
    """Tables call dummy by that word, by its seat or by declarer's."""
    if view.turn == view.dummy_seat:
        return [messages.DUMMY, view.turn.label, view.declarer.label]
    return [view.turn.label]
