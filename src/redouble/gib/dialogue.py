"""GIB's dialogue, in its default and hand-record formats: one deal after another, bid and played.

`_Dialogue` asks for each deal's hands, and a `_Table` for its calls and cards.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from redouble.bridge.auctions import Call
from redouble.bridge.cards import SEATS, Card, Seat, plain
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import IllegalError, InputError, MalformedError
from redouble.bridge.game import Claim, Game, Move
from redouble.bridge.hand_text import parse_hand
from redouble.bridge.positions import Position
from redouble.bridge.scoring import BOOK
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import counted
from redouble.formats.atomic import log_file
from redouble.formats.gib.words import is_hand, parse_vulnerability
from redouble.formats.input_files import claim_file_to_read
from redouble.gib.answers import Answers, DealEndedError
from redouble.gib.console import CommandInput, tell
from redouble.gib.display import card_text, diagram, spelled, turn_text
from redouble.gib.robots import Player, RobotBidder, Trace, settings_of
from redouble.gib.switches import Switches
from redouble.robot.play.claims import is_hopeless, is_sure
from redouble.services.bid import load_systems
from redouble.solver.solver import own_solver

_Answer = TypeVar("_Answer")
# Four hands, the dealer and the vulnerability come before the auction.
_FIRST_STEP = -6
_TEN = 10
_BACK, _HOLD = "!", "+"
_HELP = """\
q  quit this deal             !  take back the last call or card
=  give a hint                +  before a call or card: the robot waits at the next turn
z  claim the rest             y  concede the rest
@  the double-dummy result    An empty line lets a waiting robot go on."""


class _Robots(NamedTuple):
    """The seats that the robot has, and who chooses its calls and cards, and the hints."""

    seats: tuple[Seat, ...]
    bidder: RobotBidder
    player: Player


class _ResumedError(Exception):
    """The answer to a deal's first question was to back up into the last deal."""


def play_deals(switches: Switches, console: CommandInput, *, asks_on: bool) -> bool:
    """The file's deals, or one from the console, and with `asks_on` as many more as it gives.
    Says whether an argument line ended them."""
    seats, settings = switches.robot_seats(), settings_of(switches)
    systems = load_systems(*switches.system_names, warn=tell)
    if "f" in switches and "s" not in switches:
        switches = Switches({**switches.values, "t": []}, switches.file)
    is_typed = switches.file is None or (switches.file == "-" and console.is_terminal)
    file = None if is_typed else console.or_file(switches.file)
    entered = SEATS if "H" in switches else seats
    answers = Answers(file, console, len(entered), ends_prompts="j" in switches)
    if file and not answers.has_filed_deal:
        raise InputError(f"{file.name} has no deal")
    with _tracing(switches) as trace:
        bidder = RobotBidder(switches, settings, systems, trace)
        robots = _Robots(seats, bidder, Player(switches, settings, systems, trace))
        dialogue = _Dialogue(switches, answers, robots, entered)
        while dialogue.deal() or answers.has_filed_deal:
            if not answers.has_filed_deal and (answers.has_ended or not asks_on):
                break
    if answers.has_uncorrected_mistake:
        raise InputError("the input ends before a mistake is put right")
    if dialogue.is_cut_short:
        raise InputError("the input ends before a deal has its hands, dealer and vulnerability")
    return answers.has_argument_line


@contextmanager
def _tracing(switches: Switches) -> Iterator[Trace]:
    """The file is written as the deals go on, so that an interruption loses none of it."""
    file = None
    if "f" in switches:
        # It is read only after the trace has been emptied.
        for name in switches.values.get("Y", ()):
            claim_file_to_read(name)
        file = log_file(Path(switches.values["f"][0]), "w")
    with file or nullcontext(sys.stdout) as out:
        yield partial(print, file=out, flush=True)


class _Dialogue:
    """Starts each deal. The hands of the `entered` seats come first."""

    def __init__(
        self, switches: Switches, answers: Answers, robots: _Robots, entered: tuple[Seat, ...]
    ) -> None:
        self._switches, self._answers, self._robots = switches, answers, robots
        self._entered = entered
        self._table: _Table | None = None
        self._step = _FIRST_STEP
        self.is_cut_short = False

    def deal(self) -> bool:
        """False if the answer to its first question was to stop."""
        try:
            self._table = _Table(self._new_game(), self._robots, self._answers, self._switches)
        except _ResumedError:
            assert self._table is not None
            self._table.back_up()
        except DealEndedError:
            has_begun, answers = self._step > _FIRST_STEP, self._answers
            has_run_out = answers.has_ended and not answers.has_argument_line
            self.is_cut_short |= has_run_out and (has_begun or self._table is None)
            answers.next_deal()
            return has_begun
        with suppress(DealEndedError):
            self._table.play()
        self._answers.next_deal()
        return True

    def _new_game(self) -> Game:
        self._step, known = _FIRST_STEP, Game()
        for seat in self._entered:
            prompt = f"Enter {seat.label}'s hand: "
            if "H" not in self._switches:
                print(f"Enter player: {seat.letter}")
                prompt = "Enter my hand: "
            self._ask(prompt, partial(_reveal, known, seat))
        dealer = self._ask("Enter dealer: ", Seat.parse)
        vulnerability = self._ask("Enter vul (none, N/S, E/W, both): ", parse_vulnerability)
        return Game(known.hands, dealer, vulnerability)

    def _ask(self, prompt: str, parse: Callable[[str], _Answer]) -> _Answer:
        def read(text: str) -> _Answer:
            if text != _BACK:
                return parse(text)
            if self._step == _FIRST_STEP and self._table and self._table.game.moves:
                raise _ResumedError
            raise InputError("there is no call or card to take back; q quits the deal")

        answer = self._answers.ask(prompt, self._step, read)
        self._step += 1
        return answer


class _Table:
    """The calls and cards of one deal, and the commands that may stand for them."""

    def __init__(self, game: Game, robots: _Robots, answers: Answers, switches: Switches) -> None:
        self.game, self._robots, self._answers, self._switches = game, robots, answers, switches
        # A robot that is held waits at its turn, for the user to move for it or let it go on.
        self._is_held = self._holds_next = False
        # Whether the input has made a call for the robot, as a record of a whole deal does.
        self._is_record = False
        # The number of moves at the last diagram, for as long as that diagram is still true.
        self._shown_at: int | None = None

    def play(self) -> None:
        """To the result. Raises DealEndedError if the deal is left unfinished."""
        try:
            while self.game.phase != "over":
                self._take_turn()
        finally:
            self._robots.player.pondering.stop()
        print(_result_text(self.game), flush=True)

    def back_up(self) -> None:
        self._forget_diagram()
        self.game.pop()
        self._is_held, self._holds_next = True, False

    @property
    def _step(self) -> int:
        """Of the next call or card among the deal's questions. A hand's is one less."""
        return 2 * len(self.game.moves) + 1

    @property
    def _is_bidding(self) -> bool:
        return self.game.phase == "bidding"

    @property
    def _prompt(self) -> str:
        kind = "bid" if self._is_bidding else "play"
        return f"Enter {kind} (and meaning) for {self.game.turn.letter}: "

    def _take_turn(self) -> None:
        answers = self._answers
        if len(self.game.played) == 1 and not self._see_dummy():
            self.back_up()
            return
        waiting = answers.waiting(self._step)
        is_robots = self.game.controller in self._robots.seats
        if is_robots and waiting is None and not self._is_held:
            if self._is_forced_by(answers.arrived()):
                answers.take_arrived()
            else:
                self._let_robot_act()
            return
        self._is_record |= is_robots and self._is_bidding and bool(waiting)
        if not waiting:
            self._show(is_wanted="h" in self._switches)
            if "R" in self._switches:
                self._robots.player.pondering.start(self._next_views())
        command = answers.ask(
            self._prompt, self._step, self._read, remark=self._remark, takes_empty=is_robots
        )
        if command:
            self._is_held = True
            command()

    def _is_forced_by(self, words: list[str]) -> bool:
        """Whether a piped line at the robot's turn is too long for the others' calls, or goes on
        with a record by a card of the robot's."""
        trial, wanted = self.game.copy(), len(Seat) if self._is_bidding else 1
        if len(words) < wanted or not (self._is_bidding or self._is_record):
            return False
        try:
            for word in words[:wanted]:
                trial.push(self._parse_move(word))
        except InputError:
            return False
        return True

    def _read(self, word: str) -> Callable[[], None] | None:
        """Makes the call or plays the card. For a command, it gives what obeys that instead."""
        commands: dict[str, Callable[[], None]] = {
            "": self._let_robot_act,
            _HOLD: self._hold_next,
            _BACK: self.back_up,
            "=": self._hint,
            "*": self._hint,
            "?": lambda: print(_HELP),
            "@": self._solve,
            "Y": lambda: self._push(self._rest_to(self.game.turn.after())),
            "Z": self._judge_claim,
        }
        name = plain(word)
        if name == _BACK and not self.game.moves:
            raise IllegalError("there is nothing to take back; q quits the deal")
        if name in ("@", "Y", "Z") and self._is_bidding:
            raise IllegalError(f"{word} stands for a card, and the auction is not over")
        if name not in commands:
            self._push(self._parse_move(word), holds=word.startswith(_HOLD))
        return commands.get(name)

    def _parse_move(self, word: str) -> Call | Card:
        text = word.removeprefix(_HOLD)[:40]
        try:
            return Call.parse(text) if self._is_bidding else Card.parse(text)
        except MalformedError as error:
            raise MalformedError(f"{error}; ? lists the commands") from None

    def _remark(self, command: object) -> str:
        """An opening honour shows, in GIB's notation, at least 1 and at most 1 of the next card."""
        played = self.game.played
        if command or len(played) != 1 or played[0].rank < _TEN:
            return ""
        return f" (1 1 {Card(played[0].suit, played[0].rank - 1)})"

    def _push(self, move: Move, *, holds: bool = False) -> None:
        self.game.push(move)
        self._is_held, self._holds_next = holds or self._holds_next, False

    def _rest_to(self, winner: Seat) -> Claim:
        return Claim(winner, self.game.view().tricks_left)

    def _hold_next(self) -> None:
        self._holds_next = True

    def _show(self, *, is_wanted: bool) -> None:
        if is_wanted and self._shown_at != len(self.game.moves):
            self._shown_at = len(self.game.moves)
            print(_view_text(self.game, in_colour="C" in self._switches))

    def _forget_diagram(self) -> None:
        if self._shown_at == len(self.game.moves):
            self._shown_at = None

    def _see_dummy(self) -> bool:
        """False if the lead is taken back instead."""
        dummy, prompt = self.game.view().dummy_seat, "Enter dummy's hand: "

        def confirm(text: str) -> None:
            _reveal(alone := Game(), dummy, text)
            if alone.hands[dummy] != self.game.hands[dummy]:
                raise IllegalError(f"that is not the hand that was entered for {dummy.label}")

        if self.game.hands[dummy] and is_hand(self._answers.waiting(self._step - 1) or ""):
            self._answers.ask(prompt, self._step - 1, confirm)
        return self._learn(dummy, prompt)

    def _learn(self, seat: Seat, prompt: str) -> bool:
        """Asks for the hand unless it is known. False if the answer is to back up."""

        def read(text: str) -> None:
            if text != _BACK:
                _reveal(self.game, seat, text)
                self._forget_diagram()

        if not self.game.hands[seat]:
            self._answers.ask(prompt, self._step - 1, read)
        return bool(self.game.hands[seat])

    def _hint(self) -> None:
        if self._learn(self.game.controller, "Enter your hand: "):
            self._choose("I hint")

    def _solve(self) -> None:
        if all(self._learn(seat, f"Enter {seat.label}'s hand: ") for seat in Seat):
            print(_double_dummy_text(self.game))

    def _judge_claim(self) -> None:
        if not self._learn(self.game.controller, "Enter your hand: "):
            return
        view = self.game.view()
        if is_sure(view, view.tricks_left):
            print("I accept your claim")
            self._push(self._rest_to(view.seat))
        else:
            print("I reject your claim: I find no line that takes the rest on every layout")

    def _let_robot_act(self) -> None:
        follows_file, self._answers.is_reading_file = self._answers.is_reading_file, False
        if follows_file:
            print(self._prompt)
        self._show(is_wanted="h" in self._switches or (follows_file and not self._is_bidding))
        self._push(self._robots_claim() or self._choose("I"))

    def _robots_claim(self) -> Claim | None:
        """Or its concession, which is a claim for the other side."""
        view = self.game.view()
        if not view.played or view.tricks_left == 1:
            return None
        if "j" in self._switches and not view.is_declaring:
            return None
        rest = f"the rest ({counted(view.tricks_left, 'trick')})"
        if not view.trick and is_sure(view, view.tricks_left):
            print(f"I claim {rest}")
            return self._rest_to(view.seat)
        if is_hopeless(view):
            print(f"I concede {rest}")
            return self._rest_to(view.seat.after())
        return None

    def _choose(self, subject: str) -> Call | Card:
        view, start = self.game.view(), time.process_time()
        move: Call | Card
        if self._is_bidding:
            move, meaning = self._robots.bidder.call(view)
            said, more = f"bid {spelled(move)}", f"\nThat bid shows: {meaning}"
        else:
            move = self._robots.player.card(view)
            said, more = f"play {card_text(move, in_colour='C' in self._switches)}", ""
        seconds = f" ({time.process_time() - start:.2f} secs)" if "c" in self._switches else ""
        print(f"{subject} {said}{seconds}{more}", flush=True)
        return move

    def _next_views(self) -> Iterator[PlayerView]:
        """The robot's, after each card that would make it the robot's turn. Low cards of the suit
        led come first. Before the opening lead, it would need dummy."""
        if not self.game.played:
            return
        led = [card.suit for card in self.game.view().trick[:1]]
        cards = [move for move in self.game.legal_moves if isinstance(move, Card)]
        for card in sorted(cards, key=lambda card: (card.suit not in led, card.rank)):
            later = self.game.copy()
            later.push(card)
            if later.phase == "play" and later.controller in self._robots.seats:
                yield later.view()


def _reveal(game: Game, seat: Seat, text: str) -> None:
    game.reveal(seat, parse_hand(text, f"{seat.label}'s hand"))


def _view_text(game: Game, *, in_colour: bool) -> str:
    """The hands that the next player can see, if they have been entered."""
    view = game.view()
    if game.phase == "bidding":
        hands = {view.seat: view.hand} if view.hand else {}
        after = f" after {' '.join(map(spelled, view.calls))}" if view.calls else ""
        state = f"{view.seat.label} to bid{after}"
    else:
        hands = {seat: view.held(seat) for seat in Seat if view.held(seat)}
        vul = "vul" if game.vulnerability.includes(view.declarer) else "not vul"
        taken = f"{counted(view.declarer_tricks, 'trick')} taken"
        state = f"{turn_text(view.turn, view.trick)}; {spelled(view.contract)} {vul} ({taken})"
    return f"\n{diagram(hands, in_colour=in_colour)}\n\n{state}"


def _double_dummy_text(game: Game) -> str:
    """All four hands must be known."""
    view, deal = game.view(), unchecked_deal(game.hands)
    position = Position(deal, view.contract.strain, view.declarer.after(), view.played)
    tricks = view.total_after_claim(own_solver().value(position))
    return f"Double dummy: {_outcome_text(view, tricks)}"


def _result_text(game: Game) -> str:
    if game.result is None:
        return "Result: passed out"
    return f"Result: {_outcome_text(game.view(), game.result)}; N/S {game.score:+d}"


def _outcome_text(view: PlayerView, tricks: int) -> str:
    over = tricks - BOOK - view.contract.level
    fate = f"down {-over}" if over < 0 else f"made with {over} over" if over else "made"
    return f"{spelled(view.contract)} by {view.declarer.label}, {counted(tricks, 'trick')}, {fate}"
