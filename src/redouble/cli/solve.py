"""`redouble solve`: double-dummy tricks, par, card values and traces."""

import json
import sys
from argparse import Namespace
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO

from redouble.bridge.boards import Board
from redouble.bridge.errors import IllegalError
from redouble.bridge.positions import Position
from redouble.bridge.tables import TrickTable
from redouble.cli import solve_reports as reports
from redouble.cli.board_tally import tally_for
from redouble.cli.cluster_option import cluster_for
from redouble.cli.messages import tell
from redouble.cli.resuming import resuming
from redouble.cli.solve_options import parse_options
from redouble.cli.solve_reports import Report
from redouble.formats.boards_file import read_boards
from redouble.formats.input_files import input_name
from redouble.formats.reading import Detail
from redouble.formats.whole_file import whole_text_file
from redouble.simulation.backing import Backing
from redouble.simulation.solving import SolvingBatch
from redouble.solving.solver import Solver


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    (output,) = options.outputs or ["-"]
    with (
        resuming(options, options.file) as resumption,
        nullcontext(sys.stdout)
        if output == "-"
        else whole_text_file(Path(output), outlasts_ctrl_c=not resumption.record) as out,
        cluster_for(options) as cluster,
    ):
        _write_reports(options, out, Backing(cluster, resumption.record))
    if options.skipper:
        options.skipper.tell_count()
    return 0


def _write_reports(options: Namespace, out: TextIO, backing: Backing) -> None:
    tally = tally_for(options.file)
    batch = SolvingBatch(options.threads, options.memory, tally, backing)
    shares_the_screen = out.isatty()
    with closing(_reports(batch, _boards(options), options)) as results:
        for place, report in enumerate(results):
            if shares_the_screen or report.warning:
                tally.hide()
            gap = "\n" * (place > 0 and "\n" in report.text)
            text = json.dumps(report.keys) if options.json else gap + report.text
            print(text, file=out, flush=True)
            if report.warning:
                tell(f"warning: {report.warning}")


def _boards(options: Namespace) -> Iterator[Board]:
    if options.file is None:
        boards: Iterable[Board] = [Board(options.deal)]
    else:
        detail = Detail.PLAY if options.trace and options.strain is None else Detail.DEAL
        boards = read_boards(options.file, detail=detail, on_damage=options.skipper)
    given = {"dealer": options.dealer, "vulnerability": options.vul}
    changes = {name: value for name, value in given.items() if value is not None}
    return (replace(board, **changes) if changes else board for board in boards)


def _reports(
    batch: SolvingBatch, boards: Iterator[Board], options: Namespace
) -> Generator[Report, None, None]:
    if options.strain or options.trace:
        solve = partial(batch.answers, partial(_answer, options=options))
        with closing(batch.recorded(solve, boards, list, Report._make)) as answers:
            yield from (report for _, report in answers)
        return
    tables = batch.recorded(
        lambda boards: batch.tables(board.deal for board in boards),
        boards,
        lambda table: [table.entries, table.deal_size],
        lambda entry: TrickTable(*entry),
    )
    with closing(tables):
        for board, table in tables:
            yield reports.table(board, table)


def _answer(solver: Solver, board: Board, options: Namespace) -> Report:
    try:
        if options.trace:
            position = _position(board, options) if options.strain else board.position()
            return reports.trace(board, position, solver.trace(position) if position else [])
        if options.leader is not None or options.played is not None:
            position = _position(board, options)
            return reports.cards(board, position, solver.card_values(position))
        return _declarers_result(solver, board, options)
    except IllegalError as error:
        if options.file is None:
            raise
        raise IllegalError(f"{input_name(options.file)}, board {board.number}: {error}") from None


def _position(board: Board, options: Namespace) -> Position:
    leader = options.declarer.after() if options.leader is None else options.leader
    return Position(board.deal, options.strain, leader, options.played or ())


def _declarers_result(solver: Solver, board: Board, options: Namespace) -> Report:
    declarer, strain = options.declarer, options.strain
    if options.at_least is not None:
        makes = solver.makes(board.deal, options.at_least, declarer=declarer, strain=strain)
        return reports.at_least(board, declarer, strain, options.at_least, makes)
    tricks = solver.tricks(board.deal, declarer=declarer, strain=strain)
    if options.contract:
        return reports.score(board, declarer, options.contract, tricks, options.against)
    return reports.tricks(board, declarer, strain, tricks)
