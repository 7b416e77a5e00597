"""What GIB's dialogue says about a deal."""

from redouble.bridge.cards import Card, Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.positions import Position
from redouble.bridge.scoring import BOOK
from redouble.bridge.wording import counted
from redouble.gib.display import diagram, spelled, turn_text
from redouble.gib.game import Game
from redouble.solver.per_thread import own_solver

_TEN = 10


def view(game: Game, *, in_colour: bool) -> str:
    """The hands that the next player can see, if they have been entered."""
    seat = game.chooser
    if game.is_bidding:
        hands = {seat: game.hands[seat]} if seat in game.hands else {}
        calls = " ".join(map(spelled, game.calls))
        state = f"{seat.label} to bid{' after ' * bool(calls)}{calls}"
    else:
        sight = game.view(seat) if seat in game.hands else game.public
        hands = {each: sight.held(each) for each in Seat if sight.held(each)}
        vul = "vul" if game.vulnerability.includes(sight.declarer) else "not vul"
        taken = f"{counted(sight.declarer_tricks, 'trick')} taken"
        state = f"{turn_text(sight.turn, sight.trick)}; {spelled(sight.contract)} {vul} ({taken})"
    return f"\n{diagram(hands, in_colour=in_colour)}\n\n{state}"


def lead_meaning(lead: Card) -> str:
    """An opening honour shows, in GIB's notation, at least 1 and at most 1 of the next card."""
    return f" (1 1 {Card(lead.suit, lead.rank - 1)})" if lead.rank >= _TEN else ""


def double_dummy_result(game: Game) -> str:
    """All four hands must be known."""
    sight, deal = game.public, unchecked_deal(tuple(game.hands[seat] for seat in Seat))
    position = Position(deal, sight.contract.strain, sight.declarer.after(), game.played)
    tricks = own_solver().value(position)
    if position.turn.side != sight.declarer.side:
        tricks = position.tricks_left - tricks
    return f"Double dummy: {_outcome(game, sight.declarer_tricks + tricks)}"


def result(game: Game) -> str:
    if game.is_passed_out:
        return "Result: passed out"
    sight = game.public
    tricks = sight.declarer_tricks + (game.claimed or 0)
    score = sight.contract.score(tricks, vulnerable=game.vulnerability.includes(sight.declarer))
    return f"Result: {_outcome(game, tricks)}; N/S {-score if sight.declarer.side else score:+d}"


def _outcome(game: Game, tricks: int) -> str:
    contract, declarer = game.public.contract, game.public.declarer
    over = tricks - BOOK - contract.level
    fate = f"down {-over}" if over < 0 else f"made with {over} over" if over else "made"
    return f"{spelled(contract)} by {declarer.label}, {counted(tricks, 'trick')}, {fate}"
