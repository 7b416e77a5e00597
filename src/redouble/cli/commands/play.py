"""`redouble play`: plays out the contracts of a file, with or without a person at the terminal."""

import sys
from argparse import Namespace
from contextlib import suppress

from redouble.bridge.boards import Board
from redouble.bridge.cards import RANKS, Card, plain
from redouble.bridge.errors import IllegalError, InputError, MalformedError, RedoubleError
from redouble.bridge.game import Claim
from redouble.bridge.hands import Hand
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import counted
from redouble.cli.board_run import BoardRun
from redouble.cli.messages import tell
from redouble.cli.options import output
from redouble.cli.options.parser import OptionParser, executor_for, read_by
from redouble.cli.options.play import (
    add_effort_options,
    add_keep_option,
    add_style_options,
    board_parser,
    parsed,
    setup_for,
    tell_bid,
)
from redouble.cli.options.system import add_system_options
from redouble.formats.input_files import input_chunks
from redouble.formats.text import decoded_lines
from redouble.reports.play import decision_lines, play_json, play_text, result_line, was_passed_out
from redouble.reports.review import wording
from redouble.services.boards import BoardFile
from redouble.services.export import Export
from redouble.services.play import OTHERS, HumansTurn, Play, Players, Seats, play

_HELP = (
    "Type a card such as SK, or just its rank to follow suit. Enter plays your only legal card.\n"
    "Or type: claim, claim N (of the tricks left), concede, hint, undo, quit."
)


class QuitError(Exception):
    """The person has left."""


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    setup, boards = setup_for(options), BoardFile(options.file, skip=options.skipper)
    console = Console(options.human, options.scoring) if options.human else None
    seats, others = options.seats or Seats.parse("all"), options.others or "record"
    players = Players(seats, others, options.claim, console)
    run, newly_bid = BoardRun(options.skipper, bar=not console), 0

    def deliver(result: tuple[Board, Play]) -> None:
        nonlocal newly_bid
        before, played = result
        _deliver(options, run, export, before, played)
        newly_bid += before.auction != played.board.auction

    with executor_for(options) as executor:
        export = output.open_export(options.files, options, executor) if options.files else None
        plays = play(
            boards, setup, players, executor=executor, progress=run.progress, reject=boards.reject
        )
        with suppress(QuitError), run.writing(export):
            with suppress(QuitError):
                run.take(
                    plays,
                    deliver,
                    keeps_after=(KeyboardInterrupt, RedoubleError),
                    reject=boards.reject,
                )
            if console and not run.count:
                # That is no error, but there is nothing to write.
                raise QuitError
            boards.require_some(run.count, "used")
    tell_bid(newly_bid)
    return run.status()


def _deliver(
    options: Namespace, run: BoardRun, export: Export | None, before: Board, played: Play
) -> None:
    if export:
        if refusal := export.outputs.refusal(played.board):
            raise refusal
        export.add(played.board)
    prints_text = not options.json and (options.candidates or not export)
    if options.json:
        print(play_json(played, options.candidates), flush=True)
    elif prints_text:
        text = play_text(played, before, options.scoring if options.candidates else None)
        print(f"\n{text}" if run.count else text, flush=True)
    if options.human and not prints_text:
        tell(result_line(played, before))
    if played.reason and not (prints_text or was_passed_out(played)):
        run.warn(f"board {before.number} is not played: {played.reason}")
    if export and (lost := len(before.annotations.cards) - len(played.board.annotations.cards)):
        notes = f"the notes on {counted(lost, 'card')}"
        run.warn(f"board {before.number} loses {notes} of its old play")


def _options(arguments: list[str]) -> Namespace:
    """`files` are the outputs."""
    parser = board_parser("play", "Play each board's contract, with the robot in any or all seats.")
    add_keep_option(parser, "none")
    output.add_board_outputs(parser)
    parser.add_argument(
        "--candidates", action="store_true", help="show each card that was weighed, and its score"
    )
    _add_seat_options(parser)
    robot = parser.add_argument_group("the robot")
    add_effort_options(robot)
    add_style_options(robot)
    robot.add_argument("--claim", action="store_true", help="stop when sure of all the tricks left")
    add_system_options(parser)
    output.add_output_options(parser)
    options = parsed(parser, arguments)
    if objection := _objection_to(options):
        parser.error(objection)
    options.files = output.chosen_outputs(options.outputs, options)
    return options


def _add_seat_options(parser: OptionParser) -> None:
    names = "SEATS are letters such as S or NS, or declarer, defence, leader, all or none."
    add = parser.add_argument_group("who plays", names).add_argument
    add("--seats", type=read_by(Seats.parse), help="the robot's (default: all)")
    add(
        "--human",
        type=read_by(Seats.parse),
        metavar="SEATS",
        help="yours, at the terminal; if you are dummy, you play for declarer",
    )
    add(
        "--others",
        type=str.lower,
        choices=OTHERS,
        help="the seats left: the recorded cards while the play follows them and then double "
        "dummy, or double dummy throughout (default: record)",
    )


def _objection_to(options: Namespace) -> str:
    if options.others and options.seats is None:
        return "--others is for the seats that the robot leaves: add --seats"
    if options.human and options.file == "-":
        return "--human reads your cards from standard input, so the boards need a file"
    if "-" in options.outputs and (options.json or options.candidates):
        option = "--json" if options.json else "--candidates"
        return f"{option} and -o - would both write to standard output"
    return ""


class Console:
    """A person at the terminal. The talk goes to standard error."""

    def __init__(self, seats: Seats, scoring: str) -> None:
        self.seats, self._scoring = seats, scoring
        self._lines = iter(decoded_lines(input_chunks("-"), "standard input"))
        self._tricks_told = 0
        tell(_HELP)

    def start(self, board: Board) -> None:
        self._tricks_told = 0
        tell(f"\n{wording.heading(board)}: {wording.terms(board)}")
        if board.auction:
            tell(f"Auction: {' '.join(board.auction)}")
        tell(f"{board.contract} by {'' if board.declarer is None else board.declarer.label}")

    def act(self, turn: HumansTurn) -> Card | Claim | None:
        self._show(view := turn.view)
        while True:
            try:
                match self._ask(view).split():
                    case ["quit" | "exit"]:
                        raise QuitError
                    case ["help" | "?"]:
                        tell(_HELP)
                    case ["hint"]:
                        self._hint(turn)
                    case ["undo"] if turn.can_undo:
                        return None
                    case ["undo"]:
                        tell("You have played no card to take back.")
                    case ["concede"]:
                        return Claim(view.seat, 0)
                    case ["claim", *words]:
                        return _claim(turn, " ".join(words))
                    case words:
                        return _card(view, "".join(words))
            except IllegalError as error:
                tell(f"{error}.")
            except InputError as error:
                tell(f"{error}. Type 'help' for the other commands.")

    def _ask(self, view: PlayerView) -> str:
        print(f"{view.turn.label}'s card: ", end="", file=sys.stderr, flush=True)
        if (line := next(self._lines, None)) is None:
            tell("\nThe input has ended, so this board is not finished.")
            raise QuitError
        return line.text.lower()

    def _show(self, view: PlayerView) -> None:
        players, winners = view.history.players, view.history.winners
        cards = [f"{seat.letter} {card}" for seat, card in zip(players, view.played, strict=True)]
        for trick in range(self._tricks_told, len(winners)):
            played = ", ".join(cards[4 * trick : 4 * trick + 4])
            tell(f"Trick {trick + 1}: {played}. {winners[trick].label} wins.")
        self._tricks_told, ours = len(winners), view.declarer_tricks
        tell(f"\nDeclarer has {counted(ours, 'trick')}, and the defence {len(winners) - ours}.")
        if view.dummy:
            tell(f"  {view.dummy_seat.label:5}  {Hand(view.held(view.dummy_seat))}  (dummy)")
        tell(f"  {view.seat.label:5}  {Hand(view.held(view.seat))}")
        if view.trick:
            tell(f"On the table: {', '.join(cards[4 * len(winners) :])}")

    def _hint(self, turn: HumansTurn) -> None:
        lines = decision_lines(advice := turn.hint(), self._scoring)
        tell("\n".join([f"The robot would play {advice.card}.", *lines]))


def _card(view: PlayerView, text: str) -> Card:
    legal = view.legal_cards()
    if not text and len(legal) == 1:
        return legal[0]
    if not text:
        raise MalformedError(f"You may play {' '.join(map(str, legal))}")
    if plain(text) in (*RANKS, "10") and legal[0].suit == legal[-1].suit:
        text = legal[0].suit.letter + text
    card = Card.parse(text)
    view.after(card)
    return card


def _claim(turn: HumansTurn, text: str) -> Claim:
    left = turn.view.tricks_left
    if text not in ("", *map(str, range(left + 1))):
        raise IllegalError(f"Claim 0 to {left} of the tricks left, with the one on the table")
    tricks = int(text or left)
    if not turn.can_claim(tricks):
        raise IllegalError(
            f"No line is proven to take {counted(tricks, 'trick')} on every layout, so play on"
        )
    return Claim(turn.view.seat, tricks)
