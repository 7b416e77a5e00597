"""The robot's play of a board, and its plan for declarer."""

from collections.abc import Iterable
from numbers import Real

from redouble.api.analysis import systems_of
from redouble.api.arguments import reporting, thread_count, whole
from redouble.api.bidding import Bidder
from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat, parse_cards
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.scoring import Scoring
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import OnProgress
from redouble.services import plan as planning
from redouble.services import play as playing
from redouble.services.plan import Line, PlanRequest
from redouble.services.play import DEFAULT_SAMPLES, Play, Players, PlaySettings, Seats, TableSetup

_Cards = str | Card | Iterable[str | Card]


def play(
    board: Board | Deal | str,
    seats: str | Seat | Iterable[str | Seat] = "all",
    *,
    others: str = "record",
    keep: int | None = None,
    claim: bool = False,
    planner: bool = True,
    scoring: str = "imps",
    samples: int = DEFAULT_SAMPLES,
    seconds: float | None = None,
    bidder: Bidder | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> Play:
    """Plays the board's contract, with the robot in those seats. A bare deal is bid first.

    `others` is "record" or "double-dummy". `keep` is how many recorded cards stand: by default all
    of an unfinished play, and none of a finished one. `seconds` is one player's time for the deal.
    `progress` is True for a bar, or a callback, which may raise CancelledError to stop.
    """
    if others not in playing.OTHERS:
        raise MalformedError(f"others is {' or '.join(playing.OTHERS)}, not {others!r:.80}")
    settings = _settings(scoring, samples, seconds, seed, plans=bool(planner))
    setup, players = _setup(bidder, settings, keep), Players(Seats.parse(seats), others, claim)
    with open_executor(thread_count(threads)) as executor, reporting(progress) as report:
        [(_, played)] = playing.play(
            [_board(board)], setup, players, executor=executor, progress=report
        )
    return played


def plan(
    board: Board | Deal | str,
    *,
    lead: Card | str | None = None,
    after: _Cards | None = None,
    keep: int | None = None,
    lines: Iterable[_Cards] = (),
    candidates: bool = False,
    scoring: str = "imps",
    a_priori: bool = False,
    samples: int = DEFAULT_SAMPLES,
    seconds: float | None = None,
    bidder: Bidder | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | OnProgress = False,
) -> Line:
    """Declarer's line, found without view of the defenders' cards.

    It starts after `lead`, after the cards `after`, or after `keep` recorded cards: by default all
    of an unfinished play, and the opening lead of a finished one. The robot supplies a lead that is
    missing. It compares any `lines`, each some of declarer's and dummy's next cards, and with
    `candidates` each first card. `a_priori`, all layouts that fit the cards seen are equally
    likely. `progress` is as for `play`.
    """
    places = {"lead": lead, "after": after, "keep": keep}
    if len(given := [name for name, value in places.items() if value is not None]) > 1:
        raise InputError(f"each says where to start, so give {given[0]} or {given[1]}, not both")
    setup = _setup(bidder, _settings(scoring, samples, seconds, seed, plans=True), keep)
    played = parse_cards(after or ()) if lead is None else (Card.parse(lead),)
    starts = tuple(map(parse_cards, [lines] if isinstance(lines, str | Card) else lines))
    boards, request = [_board(board)], PlanRequest(played, a_priori, starts, bool(candidates))
    with open_executor(thread_count(threads)) as executor, reporting(progress) as report:
        [(_, line)] = planning.plan(boards, setup, request, executor=executor, progress=report)
    return line


def _board(board: Board | Deal | str) -> Board:
    if not isinstance(board, Board | Deal | str):
        raise TypeError(
            f"this takes one Board, such as read_boards gives, not {type(board).__name__}"
        )
    board = board if isinstance(board, Board) else Board(board)
    Deal.parse(board.deal)
    return board


def _setup(bidder: Bidder | None, settings: PlaySettings, keep: int | None) -> TableSetup:
    return TableSetup(
        systems_of(bidder), settings, None if keep is None else whole("keep", keep, 0)
    )


def _settings(
    scoring: str, samples: int, seconds: float | None, seed: int, plans: bool
) -> PlaySettings:
    names = [each.value for each in Scoring]
    if str(scoring).lower() not in names:
        raise MalformedError(f"scoring is one of {', '.join(names)}, not {scoring!r:.80}")
    if isinstance(seconds, bool) or not isinstance(seconds, Real | None):
        raise TypeError(f"seconds is a number, not {seconds!r:.80}")
    seed, samples = whole("seed", seed, None), whole("samples", samples, 1)
    return PlaySettings(
        scoring=Scoring(scoring.lower()),
        declaring_samples=samples,
        defending_samples=samples,
        seconds=seconds,
        plans=plans,
        seed=seed,
    )
