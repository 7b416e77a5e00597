"""Listens for programs, and seats them. One that is refused, silent or gone holds up no other."""

import select
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import RedoubleError
from redouble.robot.bluechip import messages
from redouble.robot.bluechip.connection import (
    POLL_SECONDS,
    Connection,
    Manners,
    ProtocolError,
    address_text,
    in_ascii,
    quoted,
    unexpected,
)

# WBridge5 leaves the choice of its seat to the table.
_ANY_SEAT = ("ANYPL", "ANY")
_MOST_STRANGERS = 16


class Venue(NamedTuple):
    """Port 0 is any that is free. The timeout also limits the wait for the next arrival."""

    host: str
    port: int
    manners: Manners


class Guest(NamedTuple):
    team: str
    line: Connection


def gather(seats: Sequence[Seat], venue: Venue, tell: Callable[[str], None]) -> dict[Seat, Guest]:
    """Stops listening once every one of those seats is taken."""
    with _listener(venue) as listener:
        address = address_text(*listener.getsockname()[:2])
        tell(f"Listening on {address} for {_listed(seats)}.")
        lobby = _Lobby(listener, seats, venue.manners, tell)
        try:
            lobby.fill()
        except BaseException:
            for guest in lobby.guests.values():
                guest.line.send(messages.END_OF_SESSION)
                guest.line.close()
            raise
        finally:
            for line in lobby.strangers:
                line.send(messages.refusal("this table seats no more players"))
                line.close()
    return dict(sorted(lobby.guests.items()))


def _listener(venue: Venue) -> socket.socket:
    family = socket.AF_INET6 if ":" in venue.host else socket.AF_INET
    try:
        return socket.create_server((venue.host, venue.port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        address = address_text(venue.host, venue.port)
        raise RedoubleError(f"cannot listen on {address}: {cause}") from None


def _listed(seats: Sequence[Seat]) -> str:
    *others, last = (seat.label for seat in seats)
    return f"{', '.join(others)} and {last}" if others else last


class _Lobby:
    def __init__(
        self,
        listener: socket.socket,
        seats: Sequence[Seat],
        manners: Manners,
        tell: Callable[[str], None],
    ) -> None:
        self._listener, self._seats, self._manners, self._tell = listener, seats, manners, tell
        self.guests: dict[Seat, Guest] = {}
        self.strangers: list[Connection] = []
        self._deadline = time.monotonic() + manners.timeout
        listener.setblocking(False)

    @property
    def _vacant(self) -> list[Seat]:
        return [seat for seat in self._seats if seat not in self.guests]

    def fill(self) -> None:
        while self._vacant:
            self._manners.while_waiting()
            if time.monotonic() > self._deadline:
                seconds = self._manners.timeout
                raise RedoubleError(
                    f"{_listed(self._vacant)} did not connect within {seconds:g} seconds"
                )
            lines = [*(guest.line for guest in self.guests.values()), *self.strangers]
            sockets = [self._listener, *(line.socket for line in lines)]
            ready, _, _ = select.select(sockets, [], [], POLL_SECONDS)
            for line in lines:
                if line.socket in ready:
                    self._hear(line)
            if self._listener in ready:
                self._accept()

    def _accept(self) -> None:
        # It may have gone again already.
        with suppress(BlockingIOError, ConnectionError):
            connection, (host, port, *_) = self._listener.accept()
            self.strangers.append(Connection(connection, address_text(host, port), self._manners))
        if len(self.strangers) > _MOST_STRANGERS:
            self._dismiss(self.strangers[0], "asked for no seat")

    def _hear(self, line: Connection) -> None:
        try:
            if not line.fill(POLL_SECONDS):
                raise ProtocolError("closed the connection")
            if line in self.strangers and (text := line.take()):
                self._seat(line, text)
        except ProtocolError as error:
            self._dismiss(line, str(error))

    def _seat(self, line: Connection, text: str) -> None:
        if not (greeting := messages.read_connecting(text)):
            raise unexpected(text, f"'{messages.connecting('TEAM', self._seats[0])}'")
        if greeting.version != messages.VERSION:
            raise ProtocolError(
                f"uses protocol version {greeting.version}, but this table uses {messages.VERSION}"
            )
        team = in_ascii(greeting.team).replace('"', "'")
        if not 0 < len(team) <= messages.LONGEST_NAME:
            raise ProtocolError(f"needs a team name of 1 to {messages.LONGEST_NAME} characters")
        seat = self._seat_for(greeting.seat, team)
        self.strangers.remove(line)
        self.guests[seat], line.name = Guest(team, line), seat.label
        line.send(messages.seated(seat, team))
        self._deadline = time.monotonic() + self._manners.timeout
        self._tell(f'{seat.label} ("{team}") is seated.{self._waiting_for()}')

    def _seat_for(self, asked: str, team: str) -> Seat:
        is_free = asked.upper() in _ANY_SEAT
        seats = [seat for seat in self._vacant if is_free or asked.upper() == seat.name]
        if not seats:
            is_seat = asked.upper() in (seat.name for seat in SEATS)
            cause = "is taken" if is_seat else "is not a seat"
            raise ProtocolError(f"asked for {quoted(asked)}, which {cause}")
        partners = {seat: self.guests.get(seat.after(2)) for seat in seats}
        beside = [seat for seat, partner in partners.items() if partner and partner.team == team]
        alone = [seat for seat, partner in partners.items() if not partner]
        if not beside and not alone:
            partner = seats[0].after(2)
            theirs = self.guests[partner].team
            raise ProtocolError(f'is of team "{team}", but {partner.label} is of "{theirs}"')
        return (beside or alone)[0]

    def _dismiss(self, line: Connection, cause: str) -> None:
        self.strangers = [each for each in self.strangers if each is not line]
        self.guests = {seat: each for seat, each in self.guests.items() if each.line is not line}
        line.send(messages.refusal(f"your program {cause}.{self._waiting_for()}"))
        line.close()
        self._tell(f"Not seated: {line.name} {cause}.{self._waiting_for()}")

    def _waiting_for(self) -> str:
        return f" Waiting for {_listed(self._vacant)}." if self._vacant else ""
