"""Views of a board's play, for tests of the robot."""

from dataclasses import replace

from redouble.bridge.game import Game
from redouble.bridge.views import controller


def game_after(board, played=()):
    return Game.from_board(replace(board, play=played, result=None))


def seats_view(board, seat, played=()):
    """That of whoever chooses the seat's cards."""
    return game_after(board, played).view(controller(seat, board.declarer))


def play_out(board, choosers, played=()):
    """Each of the remaining cards' decisions, with its view. `choosers` are by seat."""
    game = game_after(board, played)
    while game.phase == "play":
        decision = choosers[game.controller](view := game.view())
        yield view, decision
        game.push(decision.card)
