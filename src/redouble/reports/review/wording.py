"""The sentences of a review, which its text and its HTML share."""

from collections.abc import Callable, Iterator

from redouble.analysis.review.double_dummy import Review, Slip
from redouble.analysis.review.players import player_name, room_name
from redouble.bridge.boards import WHO_IS_VULNERABLE, Board, is_passed_out, north_south_score
from redouble.bridge.cards import HAND_SIZE, Card, Seat
from redouble.bridge.scoring import BOOK, Contract
from redouble.bridge.wording import counted

CAVEAT = "Costs are double dummy: a card that cost may have been right on what its player knew."


def score(board: Board) -> int | None:
    return 0 if is_passed_out(board) else north_south_score(board)


def heading(board: Board) -> str:
    return ", ".join(filter(None, (f"Board {board.number}", room_name(board))))


def terms(board: Board) -> str:
    if board.deal.size != HAND_SIZE:
        return f"An ending of {counted(board.deal.size, 'trick')}"
    return f"{board.dealer.label} deals, {WHO_IS_VULNERABLE[board.vulnerability]} vulnerable"


def outcome(board: Board, spell: Callable[[Contract], str] = str) -> str:
    if board.contract is None:
        return "Passed out" if is_passed_out(board) else "No contract is recorded"
    if board.declarer is None:
        return f"{spell(board.contract)}, but no declarer is recorded"
    text = f"{spell(board.contract)} by {_who(board, board.declarer)}"
    if board.result is None or (points := score(board)) is None:
        return text
    return f"{text}, {counted(board.result, 'trick')}, {_to_north_south(points)}"


def par_line(review: Review) -> str:
    if (par := review.par) is None:
        return ""
    contracts = " or ".join(map(str, par.contracts)) or "passed out"
    return f"Par: {_to_north_south(par.score)}, {contracts}"


def double_dummy_line(review: Review) -> str:
    if not review.trace:
        return ""
    return f"Double dummy, declarer takes {counted(review.trace[0], 'trick')}."


def slip_line(review: Review, slip: Slip, spell: Callable[[Card], str] = str) -> str:
    verb = "leads" if review.board.play.index(slip.card) % 4 == 0 else "plays"
    source = "" if slip.seat == slip.player else " from dummy"
    return (
        f"{_who(review.board, slip.player)} {verb} {spell(slip.card)}{source}, "
        f"which costs {counted(slip.cost, 'trick')}{_effect_on_contract(review, slip)}. "
        f"Better: {' '.join(map(spell, slip.better))}"
    )


def closing_lines(review: Review) -> Iterator[str]:
    """What there is to say of the play, besides its slips."""
    board, gap = review.board, review.unexplained
    if not review.trace:
        return
    if not board.play:
        yield "No play is recorded."
        return
    if not review.slips:
        yield "No recorded card cost a trick."
    total = counted(review.trace[-1], "trick")
    # Nobody has a choice at the last trick.
    if len(board.play) >= 4 * (board.deal.size - 1):
        if gap:
            yield f"The result says {board.result}, but the cards give declarer {total}."
        return
    tricks, cards = divmod(len(board.play), 4)
    place = f"in trick {tricks + 1}" if cards else f"after trick {tricks}"
    yield f"The record stops {place}, with declarer due {total}."
    if gap:
        yield (
            f"The result is {abs(gap)} {'more' if gap > 0 else 'fewer'}, "
            "by a claim or unrecorded play; no card is blamed."
        )


def _effect_on_contract(review: Review, slip: Slip) -> str:
    board = review.board
    if board.contract is None or board.deal.size != HAND_SIZE:
        return ""
    place, needed = board.play.index(slip.card), BOOK + board.contract.level
    made, makes = (total >= needed for total in review.trace[place : place + 2])
    return "" if made == makes else " and lets the contract make" if makes else " and the contract"


def _who(board: Board, seat: Seat) -> str:
    name = player_name(board, seat)
    return f"{seat.label} ({name})" if name and name != seat.label else seat.label


def _to_north_south(points: int) -> str:
    return f"{f'{points:+}' if points else 0} to North-South"
