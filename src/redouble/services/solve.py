"""Solves boards double dummy: their tables, declarer's tricks, each card's worth, or a trace."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice, starmap
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError
from redouble.bridge.positions import Position
from redouble.bridge.scoring import STRAINS, Contract, Strain
from redouble.bridge.tables import TrickTable
from redouble.formats.reading import Detail
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, no_progress
from redouble.reports import solve as reports
from redouble.reports.solve import SolveReport
from redouble.services.boards import AnswerLog, BoardFile, follow, total_of
from redouble.solver.solver import (
    DEFAULT_MEMORY_MB,
    MAX_MEMORY_MB,
    Solver,
    own_solver,
    tricks_by_declarer,
)

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint

__all__ = ["DEFAULT_MEMORY_MB", "MAX_MEMORY_MB"]

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


class SolveQuestion(NamedTuple):
    """What is asked of each board. With no `strain` or `trace`, that is its table and par.

    With a `leader` or cards `played` it is each card's worth, and otherwise declarer's tricks.
    A `trace` with no strain follows the board's own play. `against` are other tables' scores.
    """

    strain: Strain | None = None
    contract: Contract | None = None
    declarer: Seat | None = None
    leader: Seat | None = None
    played: Sequence[Card] | None = None
    at_least: int | None = None
    against: Sequence[int] = ()
    trace: bool = False
    # In place of each board's own.
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None

    @property
    def detail(self) -> Detail:
        """How much of each board has to be read."""
        return Detail.PLAY if self.trace and self.strain is None else Detail.DEAL


def solve(
    boards: Iterable[Board],
    question: SolveQuestion,
    *,
    memory_mb: int = DEFAULT_MEMORY_MB,
    executor: Executor,
    progress: OnProgress = no_progress,
    checkpoint: "Checkpoint | None" = None,
) -> Generator[SolveReport, None, None]:
    """Each board's answer, in order. Close the generator to stop."""
    asked = (_as_asked(board, question) for board in boards)
    total = total_of(boards)
    if question.strain is None and not question.trace:
        log = AnswerLog(checkpoint, attrgetter("entries", "deal_size"), lambda e: TrickTable(*e))
        solve_all = partial(_tables, executor, memory_mb)
        with closing(follow(solve_all, asked, progress=progress, total=total, log=log)) as tables:
            yield from starmap(reports.table, tables)
        return
    file_name = boards.name if isinstance(boards, BoardFile) else None
    ask = partial(executor.map, partial(_ask, partial(_answer, question, file_name), memory_mb))
    log = AnswerLog(checkpoint, list, SolveReport._make)
    yield from _answers(follow(ask, asked, progress=progress, total=total, log=log))


def solve_tables(
    deals: Iterable[Deal | str],
    *,
    memory_mb: int = DEFAULT_MEMORY_MB,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Generator[TrickTable, None, None]:
    """Each deal's table, in order. Close the generator to stop."""
    solve_all, parsed = partial(_tables, executor, memory_mb), map(Deal.parse, deals)
    yield from _answers(follow(solve_all, parsed, progress=progress, total=total_of(deals)))


def solve_each(
    question: Callable[[Solver, _Item], _Answer],
    items: Iterable[_Item],
    *,
    memory_mb: int = DEFAULT_MEMORY_MB,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Generator[_Answer, None, None]:
    """`question(solver, item)` for each item, in order. Close the generator to stop."""
    ask = partial(executor.map, partial(_ask, question, memory_mb))
    return _answers(follow(ask, items, progress=progress))


def _answers(
    pairs: Generator[tuple[object, _Answer], None, None],
) -> Generator[_Answer, None, None]:
    with closing(pairs):
        yield from (answer for _, answer in pairs)


def _tables(
    executor: Executor,
    memory_mb: int,
    boards: Iterable[Board | Deal],
    while_waiting: Callable[[], None],
) -> Generator[TrickTable, None, None]:
    # A job for each strain, so that even one deal uses several cores.
    deals = (each if isinstance(each, Deal) else each.deal for each in boards)
    jobs = ((deal, strain) for deal in deals for strain in STRAINS)
    work = partial(_one_strain, memory_mb)
    with closing(executor.map(work, jobs, while_waiting=while_waiting)) as answers:
        while strains := list(islice(answers, len(STRAINS))):
            rows, sizes = zip(*strains, strict=True)
            yield TrickTable(tuple(chain.from_iterable(rows)), sizes[0])


def _one_strain(memory_mb: int, job: tuple[Deal, Strain]) -> tuple[list[int], int]:
    return tricks_by_declarer(own_solver(memory_mb), *job), job[0].size


def _ask(question: Callable[[Solver, _Item], _Answer], memory_mb: int, item: _Item) -> _Answer:
    return question(own_solver(memory_mb), item)


def _as_asked(board: Board, question: SolveQuestion) -> Board:
    if question.dealer is not None:
        board = replace(board, dealer=question.dealer)
    if question.vulnerability is not None:
        board = replace(board, vulnerability=question.vulnerability)
    return board


def _answer(
    question: SolveQuestion, file_name: str | None, solver: Solver, board: Board
) -> SolveReport:
    try:
        if question.trace:
            position = _position(board, question) if question.strain else board.position()
            return reports.trace(board, position, solver.trace(position) if position else [])
        if question.leader is not None or question.played is not None:
            position = _position(board, question)
            return reports.cards(board, position, solver.card_values(position))
        return _declarers_result(solver, board, question)
    except IllegalError as error:
        if file_name is None:
            raise
        raise IllegalError(f"{file_name}, board {board.number}: {error}") from None


def _position(board: Board, question: SolveQuestion) -> Position:
    leader = question.leader if question.declarer is None else question.declarer.after()
    assert question.strain is not None
    assert leader is not None
    return Position(board.deal, question.strain, leader, question.played or ())


def _declarers_result(solver: Solver, board: Board, question: SolveQuestion) -> SolveReport:
    declarer, strain = question.declarer, question.strain
    assert declarer is not None
    assert strain is not None
    if question.at_least is not None:
        makes = solver.makes(board.deal, question.at_least, declarer=declarer, strain=strain)
        return reports.at_least(board, declarer, strain, question.at_least, makes)
    tricks = solver.tricks(board.deal, declarer=declarer, strain=strain)
    if question.contract:
        return reports.score(board, declarer, question.contract, tricks, question.against)
    return reports.tricks(board, declarer, strain, tricks)
