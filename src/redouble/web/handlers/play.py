"""A game's jobs: starting it, the player's move and the robots' answers, hints and the record."""

import pickle
from functools import cache

from redouble import Bidder, Board, Card, Decision, Seat, imps, par, solve_tables
from redouble.bridge.boards import north_south_score, tag_text
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.errors import IllegalError, InputError
from redouble.formats.writing import Style
from redouble.parallel.threads import available_cores
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings, Scoring
from redouble.web.games import Saved
from redouble.web.handlers import solve as solving
from redouble.web.handlers.files import download, uploaded
from redouble.web.handlers.game import Game
from redouble.web.handlers.game_views import view_of
from redouble.web.handlers.lessons import Lesson
from redouble.web.handlers.questions import shown_meaning
from redouble.web.limits import MAX_GAME_BOARDS
from redouble.web.schemas.boards import Download
from redouble.web.schemas.games import GameView, Hint, HintedCards, Move, NewGame, Result
from redouble.web.worker import Message, Reporter

_LONGEST_TAG = 200
# For a whole deal. With a clock, the adviser does not first think through the earlier tricks.
_ADVISERS_SECONDS = 120


def start(order: NewGame, key: str, reporter: Reporter) -> GameView:
    boards = _read(order, reporter) if order.file else _dealt(order, reporter)
    bare = list(map(_bare, boards))
    return _saved(
        Game(key, bare, Seat.parse(order.seat), order.scoring, reporter.warnings), reporter
    )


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
    kinds = " and ".join(sorted(set(map(_unplayable_kind, boards)) - {""}))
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
    lesson = Lesson(order, MAX_GAME_BOARDS, needs_boards=True)
    lesson.deal(lambda: reporter.progress_if_due(lesson.produced, lesson.share_done))
    reporter.warn_first(*lesson.problems())
    return lesson.boards()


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
    game: Game = pickle.loads(saved)
    if move.call:
        game.call(move.call)
    elif move.card:
        game.play(Card.parse(move.card))
    elif move.tricks is not None:
        game.claim(move.tricks)
    elif move.action == "undo":
        game.undo()
    elif move.action == "next":
        # The move that ended the board may have been broken off before it was scored.
        while game.phase == "over" and _has_work(game):
            _take_step(game)
        game.next_board()
    game.revision += move.action != "resume"
    while True:
        view = _saved(game, reporter)
        if not _has_work(game):
            break
        reporter.progress(len(game.calls) + len(game.cards), None, view)
        _take_step(game)
    # A robot declarer keeps its line from card to card.
    reporter.stays = game.phase == "play" and not game.view(game.seat).is_declaring
    return view


def _saved(game: Game, reporter: Reporter) -> GameView:
    view = view_of(game)
    reporter.tell(Message("state", Saved(pickle.dumps(game), view.as_json(), game.revision)))
    return view


def _has_work(game: Game) -> bool:
    is_settled = game.is_players_turn or game.place in game.finished
    return not is_settled or len(game.meanings) < len(game.calls)


def _take_step(game: Game) -> None:
    board, turn = game.board, game.turn
    if game.phase == "bidding" and not game.is_players_turn:
        game.calls.append(_robots_call(game).call)
    elif len(game.meanings) < len(game.calls):
        # By the auction alone: the rule that a robot's hand met would tell too much.
        calls = _bidder().explain(
            game.calls, dealer=board.dealer, vulnerability=board.vulnerability
        )
        game.meanings = list(map(shown_meaning, calls))
    elif turn is not None:
        sight = game.view(turn)
        game.cards.append(_robot(game.scoring, sight.seat).decide(sight).card)
    else:
        record = game.record()
        game.finished[game.place] = record, _result(record, game.seat)


def _robots_call(game: Game) -> Decision:
    board = game.board
    hand = board.deal[board.dealer.after(len(game.calls))]
    return _bidder().call(hand, game.calls, dealer=board.dealer, vulnerability=board.vulnerability)


@cache
def _bidder() -> Bidder:
    """It keeps to the book, so that a robot's hand is always what its calls are said to mean."""
    return Bidder(samples=0)


@cache
def _robot(scoring: str, seat: Seat, seconds: float | None = None) -> Robot:
    return Robot(PlaySettings(Scoring(scoring), seconds=seconds, threads=available_cores()))


def _result(record: Board, seat: Seat) -> Result:
    [table] = solve_tables([record.deal])
    best, sign = par(table, record.dealer, record.vulnerability), -1 if seat.side else 1
    score = sign * (north_south_score(record) or 0)
    return Result.model_validate(
        {
            "number": record.number,
            "contract": record.contract and str(record.contract),
            "declarer": None if record.declarer is None else record.declarer.letter,
            "tricks": record.result,
            "score": score,
            "par": solving.shown(best),
            "par_score": sign * best.score,
            "imps": imps(score - sign * best.score),
        }
    )


def hint(saved: bytes, _: Reporter) -> Hint:
    game: Game = pickle.loads(saved)
    game.check_turn("bidding" if game.phase == "bidding" else "play")
    if game.phase == "bidding":
        decision = _robots_call(game)
        return Hint(
            revision=game.revision, choice=decision.call, meaning=decision.meaning, candidates=[]
        )
    sight = game.view(game.seat)
    advice = _robot(game.scoring, sight.seat, _ADVISERS_SECONDS).decide(sight)
    candidates = [
        HintedCards(cards=list(map(str, each.cards)), tricks=each.tricks, success=each.success)
        for each in advice.candidates
    ]
    meaning = "It follows the best line that the planner found" if advice.is_planned else ""
    return Hint(
        revision=game.revision, choice=str(advice.card), meaning=meaning, candidates=candidates
    )


def record(saved: bytes, reporter: Reporter) -> Download:
    game: Game = pickle.loads(saved)
    if not game.finished:
        raise IllegalError("no board is finished yet")
    return download([board for board, _ in game.finished.values()], "pbn", Style(), reporter)
