"""The table manager: it seats other programs, asks them for calls and cards, checks those, and
tells each program what its seat may know."""

import select
import socket
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import NamedTuple

from redouble.bridge.auctions import Auction, IllegalCallError
from redouble.bridge.cards import Seat
from redouble.bridge.errors import RedoubleError
from redouble.bridge.game import Game
from redouble.bridge.scoring import Scoring
from redouble.bridge.views import PlayerView, controller
from redouble.bridge.wording import listed
from redouble.robot.bidding.bidders import ExplainedCall
from redouble.robot.bidding.system import System
from redouble.robot.bluechip import messages
from redouble.robot.bluechip.connection import (
    POLL_SECONDS,
    Connection,
    Link,
    ProtocolError,
    address_text,
    in_ascii,
    quoted,
    unexpected,
)
from redouble.robot.match import Audience
from redouble.robot.play.results import CardDecision
from redouble.robot.play.robots import Chooser

# WBridge5 leaves the choice of its seat to the table.
_ANY_SEAT = ("ANYPL", "ANY")
_MOST_UNSEATED = 16


class _Guest(NamedTuple):
    team: str
    connection: Connection


@contextmanager
def open_table(
    seats: Sequence[Seat], link: Link, scoring: Scoring = Scoring.IMPS
) -> Iterator["TableManager"]:
    """Listens until programs have taken those seats, greets them, and at the end dismisses them."""
    with _listener(link) as listener:
        guests = _Lobby(listener, seats, link).fill()
    with closing(TableManager(guests, alerts=link.alerts)) as manager:
        manager.greet(scoring)
        yield manager


class TableManager(Audience):
    """Stands for other programs in a match. As a `Team` it asks them for their calls and cards,
    and as the `Audience` it tells them the others'."""

    system = None

    def __init__(self, guests: Mapping[Seat, _Guest], *, alerts: bool) -> None:
        self._guests, self._alerts = guests, alerts
        self._stage = "before the first board"
        # What a program may have asked for, not knowing that the last contract is left unplayed.
        self._moot_requests: list[str] = []
        # The time that each side has taken, on this board and in all.
        self._seconds, self._totals, self._since = [0.0, 0.0], [0.0, 0.0], 0.0

    @property
    def teams(self) -> list[str]:
        """North-South's name and East-West's."""
        guests = map(self._guests.get, (Seat.NORTH, Seat.EAST))
        return [guest.team if guest else messages.OUR_TEAM for guest in guests]

    def greet(self, scoring: Scoring) -> None:
        teams = messages.teams(*self.teams, at_matchpoints=scoring is Scoring.MATCHPOINTS)
        for seat in self._guests:
            self._answer(seat, teams, "for teams")
        for seat in self._guests:
            self._await(seat, "to start")

    def close(self) -> None:
        self._announce(messages.END_OF_SESSION)
        for guest in self._guests.values():
            guest.connection.close()

    def call(self, view: PlayerView, their_system: System | None, /) -> ExplainedCall:
        with self._talking_to(view.seat) as connection:
            text = connection.receive("its call")
            if not (call := messages.read_call(text, view.seat)):
                raise unexpected(text, "its call")
            try:
                Auction(view.dealer, view.calls).push(call.call)
            except IllegalCallError as error:
                raise ProtocolError(f"made an illegal {error}", messages.ILLEGAL_BID) from None
            return call

    def chooser(self, seat: Seat, their_system: System | None, /) -> Chooser:
        return self._card

    def start(self, game: Game, number: int, room: str) -> None:
        self._stage = f"board {number}, {room.lower()} room"
        self._announce(messages.START_OF_BOARD)
        for seat in self._guests:
            self._answer(seat, messages.board(number, game.dealer, game.vulnerability), "for deal")
        self._moot_requests = []
        for seat in self._guests:
            self._answer(seat, messages.cards(seat.label, game.hands[seat]), "for cards")
        self._seconds, self._since = [0.0, 0.0], time.monotonic()

    def called(self, bidder: Seat, call: ExplainedCall) -> None:
        with self._after_turn_of(bidder):
            for seat in self._guests_but(bidder):
                # An alert would tell partner what the call was meant to show.
                text = messages.call(bidder, call, alerts=self._alerts and seat != bidder.partner)
                self._answer(seat, text, messages.for_bid(bidder))

    def played(self, game: Game) -> None:
        view = game.view()
        player, dummy = view.history.players[-1], view.dummy_seat
        names = ["dummy", player.label] if player == dummy else [player.label]
        requests = [messages.for_card(name, (len(view.played) + 3) // 4) for name in names]
        with self._after_turn_of(player):
            for seat in self._guests_but(controller(player, view.declarer)):
                self._answer(seat, messages.card(player, view.played[-1]), *requests)
            if len(view.played) == 1:
                for seat in self._guests_but(dummy):
                    self._answer(seat, messages.cards(messages.DUMMY, view.dummy), "for dummy")

    def finish(self, game: Game) -> None:
        self._totals = [a + b for a, b in zip(self._totals, self._seconds, strict=True)]
        if game.phase == "play":
            self._moot_requests = [messages.for_card(game.turn.label, 1), "for dummy"]
        else:
            # BEN waits for this line even after a board that is passed out.
            self._announce(messages.timing(self._seconds, self._totals))

    def _card(self, view: PlayerView) -> CardDecision:
        is_dummys, trick = view.turn == view.dummy_seat, len(view.played) // 4 + 1
        names = [view.seat.label, *([view.turn.label, messages.DUMMY] if is_dummys else [])]
        wanted = f"""{"dummy's" if is_dummys else "its"} card to trick {trick}"""
        with self._talking_to(view.seat) as connection:
            if not view.trick:
                connection.send(messages.to_lead(names[-1]))
                self._since = time.monotonic()
            text = connection.receive(wanted, partial(_is_idle, view.seat))
            if not (card := messages.read_card(text, *names)):
                raise unexpected(text, wanted)
            # The objection comes from the player's own view, so it gives nothing away.
            if objection := view.objection_to(card):
                cause = f"played an illegal card to trick {trick}: {objection}"
                raise ProtocolError(cause, messages.ILLEGAL_CARD)
            return CardDecision(card)

    def _guests_but(self, seat: Seat) -> list[Seat]:
        return [each for each in self._guests if each != seat]

    def _answer(self, seat: Seat, text: str, *requests: str) -> None:
        self._await(seat, *requests)
        self._guests[seat].connection.send(text)

    def _await(self, seat: Seat, *requests: str) -> None:
        """`requests` are the ways to ask for one thing."""
        forms = [messages.ready(seat, request) for request in requests]
        moot = [messages.ready(seat, request) for request in self._moot_requests]

        def is_idle(text: str) -> bool:
            if messages.says(text, *moot):
                return True
            return _is_idle(seat, text) and not messages.says(text, *forms)

        with self._talking_to(seat) as connection:
            if not messages.says(text := connection.receive(f"'{forms[0]}'", is_idle), *forms):
                raise unexpected(text, f"'{forms[0]}'")

    def _announce(self, text: str) -> None:
        for guest in self._guests.values():
            guest.connection.send(text)

    @contextmanager
    def _after_turn_of(self, seat: Seat) -> Iterator[None]:
        """Passing on a call or a card is on nobody's clock."""
        self._seconds[seat.side] += time.monotonic() - self._since
        yield
        self._since = time.monotonic()

    @contextmanager
    def _talking_to(self, seat: Seat) -> Iterator[Connection]:
        team, connection = self._guests[seat]
        try:
            yield connection
        except ProtocolError as error:
            message = f'{self._stage}: {seat.label} ("{team}") {error}'
            if error.reply:
                connection.send(error.reply)
            connection.send(messages.refusal(message))
            raise RedoubleError(message) from None


class _Lobby:
    """Seats programs as they connect. One that is refused, silent or gone holds up no other."""

    def __init__(self, listener: socket.socket, seats: Sequence[Seat], link: Link) -> None:
        self._listener, self._seats, self._link = listener, seats, link
        self._guests: dict[Seat, _Guest] = {}
        self._unseated: list[Connection] = []
        self._deadline = time.monotonic() + link.timeout
        listener.setblocking(False)

    @property
    def _vacant(self) -> list[Seat]:
        return [seat for seat in self._seats if seat not in self._guests]

    def fill(self) -> dict[Seat, _Guest]:
        address = address_text(*self._listener.getsockname()[:2])
        self._link.tell(f"Listening on {address} for {_listed(self._seats)}.")
        try:
            self._wait()
        except BaseException:
            for guest in self._guests.values():
                guest.connection.send(messages.END_OF_SESSION)
                guest.connection.close()
            raise
        finally:
            for connection in self._unseated:
                connection.send(messages.refusal("this table seats no more players"))
                connection.close()
        return dict(sorted(self._guests.items()))

    def _wait(self) -> None:
        while self._vacant:
            self._link.while_waiting()
            if time.monotonic() > self._deadline:
                seconds = self._link.timeout
                raise RedoubleError(
                    f"{_listed(self._vacant)} did not connect within {seconds:g} seconds"
                )
            connections = [*(guest.connection for guest in self._guests.values()), *self._unseated]
            sockets = [self._listener, *(connection.socket for connection in connections)]
            ready, _, _ = select.select(sockets, [], [], POLL_SECONDS)
            for connection in connections:
                if connection.socket in ready:
                    self._hear(connection)
            if self._listener in ready:
                self._accept()

    def _accept(self) -> None:
        # It may have gone again already.
        with suppress(BlockingIOError, ConnectionError):
            accepted, (host, port, *_) = self._listener.accept()
            self._unseated.append(Connection(accepted, address_text(host, port), self._link))
        if len(self._unseated) > _MOST_UNSEATED:
            self._dismiss(self._unseated[0], "asked for no seat")

    def _hear(self, connection: Connection) -> None:
        try:
            if not connection.fill(POLL_SECONDS):
                raise ProtocolError("closed the connection")
            if connection in self._unseated and (text := connection.take()):
                self._seat(connection, text)
        except ProtocolError as error:
            self._dismiss(connection, str(error))

    def _seat(self, connection: Connection, text: str) -> None:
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
        self._unseated.remove(connection)
        self._guests[seat], connection.name = _Guest(team, connection), seat.label
        connection.send(messages.seated(seat, team))
        self._deadline = time.monotonic() + self._link.timeout
        self._link.tell(f'{seat.label} ("{team}") is seated.{self._waiting_for()}')

    def _seat_for(self, asked: str, team: str) -> Seat:
        is_free = asked.upper() in _ANY_SEAT
        seats = [seat for seat in self._vacant if is_free or asked.upper() == seat.name]
        if not seats:
            is_seat = asked.upper() in Seat.__members__
            cause = "is taken" if is_seat else "is not a seat"
            raise ProtocolError(f"asked for {quoted(asked)}, which {cause}")
        partners = {seat: self._guests.get(seat.partner) for seat in seats}
        beside = [seat for seat, partner in partners.items() if partner and partner.team == team]
        alone = [seat for seat, partner in partners.items() if not partner]
        if not beside and not alone:
            partner = seats[0].partner
            theirs = self._guests[partner].team
            raise ProtocolError(f'is of team "{team}", but {partner.label} is of "{theirs}"')
        return (beside or alone)[0]

    def _dismiss(self, connection: Connection, cause: str) -> None:
        self._unseated = [each for each in self._unseated if each is not connection]
        self._guests = {
            seat: each for seat, each in self._guests.items() if each.connection is not connection
        }
        connection.send(messages.refusal(f"your program {cause}.{self._waiting_for()}"))
        connection.close()
        self._link.tell(f"Not seated: {connection.name} {cause}.{self._waiting_for()}")

    def _waiting_for(self) -> str:
        return f" Waiting for {_listed(self._vacant)}." if self._vacant else ""


def _listener(link: Link) -> socket.socket:
    family = socket.AF_INET6 if ":" in link.host else socket.AF_INET
    try:
        return socket.create_server((link.host, link.port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        address = address_text(link.host, link.port)
        raise RedoubleError(f"cannot listen on {address}: {cause}") from None


def _listed(seats: Sequence[Seat]) -> str:
    return listed(seat.label for seat in seats)


def _is_idle(seat: Seat, text: str) -> bool:
    """Some programs send these where the protocol has nothing."""
    return messages.says(text, messages.ready(seat, "to start"), f"{seat.label} received dummy")
