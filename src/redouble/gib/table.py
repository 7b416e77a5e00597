"""The calls and cards of one deal in GIB's dialogue, and the commands that may stand for them."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from redouble.bridge.auctions import parse_call
from redouble.bridge.cards import WHOLE_PACK, Card, Seat, cards_in, plain
from redouble.bridge.errors import IllegalError, InputError, MalformedError
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import counted
from redouble.formats.gib.words import is_hand
from redouble.gib import game_display as display
from redouble.gib.answers import Answers
from redouble.gib.caller import Caller
from redouble.gib.display import card_text, spelled
from redouble.gib.game import Game, entered_hand
from redouble.gib.player import Player
from redouble.gib.switches import Switches
from redouble.robot.bidding.turns import SystemPair
from redouble.robot.play.claims import is_sure
from redouble.robot.play.concessions import is_hopeless

BACK = "!"
_HOLD = "+"
_HELP = """\
q  quit this deal             !  take back the last call or card
=  give a hint                +  before a call or card: the robot waits at the next turn
z  claim the rest             y  concede the rest
@  the double-dummy result    An empty line lets a waiting robot go on."""


class Robots(NamedTuple):
    seats: tuple[Seat, ...]
    table: SystemPair
    caller: Caller
    player: Player


class _Move(NamedTuple):
    """A command, or else the game after a call or card."""

    command: str
    game: Game | None = None


class GameTable:
    def __init__(self, game: Game, robots: Robots, answers: Answers, switches: Switches) -> None:
        self.game, self._robots, self._answers, self._switches = game, robots, answers, switches
        self._is_held = self._holds_next = self._is_record = False
        self._shown: Game | None = None

    def play(self) -> None:
        """To the result. Raises DealEndedError if the deal is left unfinished."""
        try:
            while not self.game.is_over:
                self._step()
        finally:
            self._robots.player.rest()
        print(display.result(self.game), flush=True)

    def back_up(self) -> None:
        assert self.game.before is not None
        self.game, self._is_held, self._holds_next = self.game.before, True, False

    @property
    def _place(self) -> int:
        """Of the next call or card among the deal's questions. A hand's is one less."""
        return 2 * self.game.steps + 1

    @property
    def _prompt(self) -> str:
        kind = "bid" if self.game.is_bidding else "play"
        return f"Enter {kind} (and meaning) for {self.game.turn.letter}: "

    def _step(self) -> None:
        game, answers = self.game, self._answers
        if len(game.played) == 1 and not self._see_dummy():
            self.back_up()
            return
        waiting = answers.waiting(self._place)
        is_robots = self.game.chooser in self._robots.seats
        if is_robots and waiting is None and not self._is_held:
            if self._is_forced_by(answers.arrived()):
                answers.take_arrived()
            else:
                self._let_robot_act()
            return
        self._is_record |= is_robots and game.is_bidding and bool(waiting)
        if not waiting:
            self._show(is_wanted="h" in self._switches)
            if "R" in self._switches:
                self._robots.player.ponder(self._next_views())
        move = answers.ask(
            self._prompt, self._place, self._read, remark=self._remark, takes_empty=is_robots
        )
        if move.game:
            self._advance(move.game, holds=move.command == _HOLD)
        else:
            self._is_held = True
            self._commands()[move.command]()

    def _is_forced_by(self, words: list[str]) -> bool:
        """Whether a piped line at the robot's turn is too long for the others' calls, or goes on
        with a record by a card of the robot's."""
        game, wanted = self.game, len(Seat) if self.game.is_bidding else 1
        if len(words) < wanted or not (game.is_bidding or self._is_record):
            return False
        try:
            for word in words[:wanted]:
                game = game.after(_action(word, is_call=self.game.is_bidding))
        except InputError:
            return False
        return True

    def _advance(self, game: Game, *, holds: bool = False) -> None:
        self.game, self._is_held, self._holds_next = game, holds or self._holds_next, False

    def _commands(self) -> dict[str, Callable[[], None]]:
        return {
            "": self._let_robot_act,
            _HOLD: self._hold_next,
            BACK: self.back_up,
            "=": self._hint,
            "*": self._hint,
            "?": lambda: print(_HELP),
            "@": self._solve,
            "Y": lambda: self._advance(self.game.ended(self.game.turn.after())),
            "Z": self._judge_claim,
        }

    def _read(self, word: str) -> _Move:
        game, command = self.game, plain(word)
        if command == BACK and game.before is None:
            raise IllegalError("there is nothing to take back; q quits the deal")
        if command in ("@", "Y", "Z") and game.is_bidding:
            raise IllegalError(f"{word} stands for a card, and the auction is not over")
        if command in self._commands():
            return _Move(command)
        action = _action(word, is_call=game.is_bidding)
        return _Move(_HOLD if word.startswith(_HOLD) else "", game.after(action))

    def _remark(self, move: _Move) -> str:
        is_lead = move.game is not None and len(move.game.played) == 1
        return display.lead_meaning(move.game.played[0]) if move.game and is_lead else ""

    def _hold_next(self) -> None:
        self._holds_next = True

    def _show(self, *, is_wanted: bool) -> None:
        if is_wanted and self._shown is not self.game:
            self._shown = self.game
            print(display.view(self.game, in_colour="C" in self._switches))

    def _see_dummy(self) -> bool:
        """False if the lead is taken back instead."""
        dummy, prompt = self.game.public.dummy_seat, "Enter dummy's hand: "
        if dummy not in self.game.hands:
            return self._learn(dummy, prompt)
        if is_hand(self._answers.waiting(self._place - 1) or ""):
            self._answers.ask(prompt, self._place - 1, self._confirm_dummy)
        return True

    def _confirm_dummy(self, text: str) -> None:
        dummy = self.game.public.dummy_seat
        if entered_hand(text, dummy, {}) != self.game.hands[dummy]:
            raise IllegalError(f"that is not the hand that was entered for {dummy.label}")

    def _learn(self, seat: Seat, prompt: str = "") -> bool:
        """Asks for the hand unless it is known. False if the answer is to back up."""
        if seat in self.game.hands:
            return True
        game = self._answers.ask(
            prompt or f"Enter {seat.label}'s hand: ",
            self._place - 1,
            lambda text: None if text == BACK else self.game.with_hand(seat, text),
        )
        self.game = game or self.game
        return game is not None

    def _hint(self) -> None:
        if self._learn(self.game.chooser, "Enter your hand: "):
            self._choose("I hint")

    def _solve(self) -> None:
        if all(self._learn(seat) for seat in Seat):
            print(display.double_dummy_result(self.game))

    def _judge_claim(self) -> None:
        claimer = self.game.chooser
        if not self._learn(claimer, "Enter your hand: "):
            return
        if is_sure(self.game.view(claimer), self.game.public.tricks_left):
            print("I accept your claim")
            self._advance(self.game.ended(claimer))
        else:
            print("I reject your claim: I find no line that takes the rest on every layout")

    def _let_robot_act(self) -> None:
        follows_file, self._answers.is_reading_file = self._answers.is_reading_file, False
        if follows_file:
            print(self._prompt)
        self._show(is_wanted="h" in self._switches or (follows_file and not self.game.is_bidding))
        self._advance(self._ending() or self.game.after(self._choose("I")))

    def _ending(self) -> Game | None:
        """The robot's claim or concession, if it has one."""
        game = self.game
        if not game.played:
            return None
        view = game.view(game.chooser)
        if view.tricks_left == 1 or ("j" in self._switches and not view.is_declaring):
            return None
        rest = f"the rest ({counted(view.tricks_left, 'trick')})"
        if not view.trick and is_sure(view, view.tricks_left):
            print(f"I claim {rest}")
            return game.ended(view.seat)
        if is_hopeless(view):
            print(f"I concede {rest}")
            return game.ended(view.seat.after())
        return None

    def _choose(self, subject: str) -> str | Card:
        game, robots, start = self.game, self._robots, time.process_time()
        action: str | Card
        if game.is_bidding:
            turn = robots.table.turn(game.dealer, game.vulnerability, game.calls)
            action, meaning = robots.caller.call(turn, game.hands[game.turn])
            said, more = f"bid {spelled(action)}", f"\nThat bid shows: {meaning}"
        else:
            action = robots.player.card(game.view(game.chooser))
            said, more = f"play {card_text(action, in_colour='C' in self._switches)}", ""
        seconds = f" ({time.process_time() - start:.2f} secs)" if "c" in self._switches else ""
        print(f"{subject} {said}{seconds}{more}", flush=True)
        return action

    def _next_views(self) -> Iterator[PlayerView]:
        """The robot's, after each card that would make it the robot's turn. Low cards of the suit
        led come first. Before the opening lead, it would need dummy."""
        game = self.game
        if not game.played:
            return
        led = [card.suit for card in game.public.trick[:1]]
        for card in sorted(cards_in(WHOLE_PACK), key=lambda c: (c.suit not in led, c.rank)):
            with suppress(InputError):
                later = game.after(card)
                if not later.is_over and later.chooser in self._robots.seats:
                    yield later.view(later.chooser)


def _action(word: str, *, is_call: bool) -> str | Card:
    text = word.removeprefix(_HOLD)[:40]
    try:
        return parse_call(text) if is_call else Card.parse(text)
    except MalformedError as error:
        raise MalformedError(f"{error}; ? lists the commands") from None
