"""What the player may see of a game. Nothing else of it leaves the server."""

from redouble.bridge.boards import tag_text
from redouble.bridge.cards import SEATS, Seat, card_names
from redouble.web.handlers.boards import shown_board
from redouble.web.handlers.game import Game
from redouble.web.schemas.games import GameView


def view_of(game: Game) -> GameView:
    board, turn = game.board, game.turn
    view = game.view(game.seat) if game.cards else None
    players = view.history.players if view else ()
    return GameView.model_validate(
        {
            "id": game.key,
            "revision": game.revision,
            "seat": game.seat.letter,
            "title": tag_text(board, "Event"),
            "place": game.place + 1,
            "size": len(game.boards),
            "number": board.number,
            "dealer": board.dealer.letter,
            "vulnerability": board.vulnerability.value,
            "phase": game.phase,
            "turn": None if turn is None else turn.letter,
            "hands": {seat.letter: _held(game, seat) for seat in _open_seats(game)},
            "auction": game.calls,
            "meanings": game.meanings,
            "contract": board.contract and str(board.contract),
            "declarer": None if board.declarer is None else board.declarer.letter,
            "played": [
                {"seat": seat.letter, "card": str(card)}
                for seat, card in zip(players, game.cards, strict=True)
            ],
            "declarer_tricks": view.declarer_tricks if view else 0,
            "legal": game.legal_moves(),
            "can_undo": game.last_own_move() is not None,
            "board": shown_board(done[0]) if (done := game.finished.get(game.place)) else None,
            "results": [result for _, result in game.finished.values()],
            "warnings": game.warnings,
        }
    )


def _open_seats(game: Game) -> list[Seat]:
    """Dummy goes down after the lead. A player who is dummy then takes over declarer's hand."""
    if game.phase == "over":
        return list(SEATS)
    if not game.cards:
        return [game.seat]
    view = game.view(game.seat)
    return [view.seat, view.dummy_seat]


def _held(game: Game, seat: Seat) -> list[str]:
    played = sum(1 << card.bit for card in game.cards)
    return card_names(game.boards[game.place].deal.hands[seat] & ~played)
