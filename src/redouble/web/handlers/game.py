"""A game's jobs: starting it, the player's move and the robots' answers, hints and the record."""

import pickle
from dataclasses import dataclass

from redouble.bridge.auctions import Call
from redouble.bridge.boards import Board, tag_text
from redouble.bridge.cards import HAND_SIZE, Card, Seat, card_names
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.scoring import Scoring, imps
from redouble.bridge.wording import listed
from redouble.formats.writing import Style
from redouble.parallel.executor import open_executor
from redouble.services.bid import load_systems
from redouble.services.game import ScoredBoard, Session
from redouble.web.games import Saved
from redouble.web.handlers.boards import download, shown_board, shown_par, uploaded
from redouble.web.handlers.deals import deal_order
from redouble.web.handlers.questions import shown_meaning
from redouble.web.handlers.systems import cards_of
from redouble.web.limits import MAX_GAME_BOARDS
from redouble.web.schemas.boards import Download
from redouble.web.schemas.common import Problem
from redouble.web.schemas.games import GameView, Hint, HintedCards, Move, NewGame, Result
from redouble.web.worker import Message, Reporter

_LONGEST_TAG = 200


@dataclass
class _State:
    """What the server keeps, pickled, from one job to the next."""

    key: str
    session: Session
    warnings: list[Problem]
    revision: int = 0


def start(order: NewGame, key: str, reporter: Reporter) -> GameView:
    cards = cards_of(order)
    # A bad card is refused before any dealing.
    load_systems(*cards)
    boards = _read(order, reporter) if order.file else _dealt(order, reporter)
    session = Session(
        list(map(_bare, boards)), Seat.parse(order.seat), Scoring(order.scoring), cards
    )
    return _saved(_State(key, session, reporter.warnings), reporter)


def _read(order: NewGame, reporter: Reporter) -> list[Board]:
    assert order.file
    if order.quotas or order.rotation != "none" or order.seed:
        raise InputError(
            "a seed, quotas and rotation are for boards that are dealt, not for a file's"
        )
    boards = uploaded(order.file, reporter)
    # They may quote the cards.
    has_faults, reporter.warnings = bool(reporter.warnings), []
    if has_faults:
        reporter.warn(
            "the file has faults, and any damaged board is left out. The viewer lists them"
        )
    whole = [board for board in boards if not _unplayable_kind(board)]
    kinds = listed(sorted(set(map(_unplayable_kind, boards)) - {""}))
    if not whole:
        raise InputError(
            f"the file has only {kinds}, and a game needs all four hands, of 13 cards each"
        )
    if kinds:
        reporter.warn(f"the file's {kinds} are left out: a game needs all four hands, whole")
    if len(whole) > MAX_GAME_BOARDS and not order.count:
        reporter.warn(f"a game has at most {MAX_GAME_BOARDS} boards, so the rest are left out")
    return whole[: order.count or MAX_GAME_BOARDS]


def _unplayable_kind(board: Board) -> str:
    if board.deal.is_partial:
        return "boards of one or two hands"
    return "" if board.deal.size == HAND_SIZE else "endings"


def _dealt(order: NewGame, reporter: Reporter) -> list[Board]:
    dealt = deal_order(order, MAX_GAME_BOARDS, reporter, needs_boards=True)
    reporter.warn_first(*dealt.problems())
    return dealt.boards()


def _bare(board: Board) -> Board:
    tags = {name: tag_text(board, name)[:_LONGEST_TAG] for name in ("Event", "Description")}
    return Board(
        board.deal,
        number=board.number,
        dealer=board.dealer,
        vulnerability=board.vulnerability,
        tags={name: text for name, text in tags.items() if text},
    )


def move(saved: bytes, move: Move, reporter: Reporter) -> GameView:
    state: _State = pickle.loads(saved)
    session = state.session
    with open_executor() as executor:
        if move.call:
            session.call(Call.parse(move.call))
        elif move.card:
            session.play(Card.parse(move.card))
        elif move.tricks is not None:
            session.claim(move.tricks)
        elif move.action == "undo":
            session.undo()
        elif move.action == "next":
            session.next_board(executor)
        state.revision += move.action != "resume"
        view = _saved(state, reporter)
        while session.has_work:
            reporter.progress(len(view.auction) + len(view.played), None, view)
            session.step(executor)
            view = _saved(state, reporter)
    # A robot declarer keeps its line from card to card.
    reporter.stays = session.game.phase == "play" and not session.view.is_declaring
    return view


def hint(saved: bytes, _: Reporter) -> Hint:
    state: _State = pickle.loads(saved)
    if state.session.game.phase == "bidding":
        book = state.session.call_hint()
        return Hint(revision=state.revision, choice=book.call, meaning=book.meaning, candidates=[])
    with open_executor() as executor:
        advice = state.session.card_hint(executor)
    candidates = [
        HintedCards(cards=list(map(str, each.cards)), tricks=each.tricks, success=each.success)
        for each in advice.candidates
    ]
    meaning = "It follows the best line that the planner found" if advice.is_planned else ""
    return Hint(
        revision=state.revision, choice=str(advice.card), meaning=meaning, candidates=candidates
    )


def record(saved: bytes, reporter: Reporter) -> Download:
    state: _State = pickle.loads(saved)
    if not (finished := state.session.finished.values()):
        raise IllegalError("no board is finished yet")
    return download([each.record for each in finished], "pbn", Style(), reporter)


def _saved(state: _State, reporter: Reporter) -> GameView:
    view = _view_of(state)
    reporter.tell(Message("state", Saved(pickle.dumps(state), view.as_json(), state.revision)))
    return view


def _view_of(state: _State) -> GameView:
    """What the player may see. Nothing else of the game leaves the server."""
    session, game, board = state.session, state.session.game, state.session.board
    players = session.view.history.players if game.played else ()
    gone, done = sum(1 << card.bit for card in game.played), session.finished.get(session.place)
    cards = [each.card and each.card.name for each in session.systems.by_side]
    return GameView.model_validate(
        {
            "id": state.key,
            "revision": state.revision,
            "seat": session.seat.letter,
            "title": tag_text(board, "Event"),
            "system": cards[0],
            "east_west": cards[1],
            "place": session.place + 1,
            "size": len(session.boards),
            "number": board.number,
            "dealer": board.dealer.letter,
            "vulnerability": board.vulnerability.value,
            "phase": game.phase,
            "turn": None if game.phase == "over" else game.turn.letter,
            "hands": {s.letter: card_names(game.hands[s] & ~gone) for s in session.open_seats},
            "auction": game.auction.calls,
            "meanings": list(map(shown_meaning, session.meanings)),
            "contract": game.contract and str(game.contract),
            "declarer": None if game.declarer is None else game.declarer.letter,
            "played": [
                {"seat": seat.letter, "card": str(card)}
                for seat, card in zip(players, game.played, strict=True)
            ],
            "declarer_tricks": session.view.declarer_tricks if game.played else 0,
            "legal": list(map(str, game.legal_moves)) if session.is_persons_turn else [],
            "can_undo": session.can_undo,
            "board": shown_board(done.record) if done else None,
            "results": list(map(_shown_result, session.finished.values())),
            "warnings": state.warnings,
        }
    )


def _shown_result(scored: ScoredBoard) -> Result:
    record = scored.record
    return Result.model_validate(
        {
            "number": record.number,
            "contract": record.contract and str(record.contract),
            "declarer": None if record.declarer is None else record.declarer.letter,
            "tricks": record.result,
            "score": scored.score,
            "par": shown_par(scored.par),
            "par_score": scored.par_score,
            "imps": imps(scored.score - scored.par_score),
        }
    )
