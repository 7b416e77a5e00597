"""`redouble match`: a duplicate match between two bidders, or teams that also play the cards."""

import json
import sys
from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from itertools import chain, islice

from redouble.api.dealing import deals
from redouble.bridge.boards import DUPLICATE_CYCLE, Board, unchecked_replace
from redouble.bridge.errors import InputError, RedoubleError
from redouble.cli import match_reports as reports
from redouble.cli.cluster_option import cluster_for
from redouble.cli.interrupts import noting_interrupt
from redouble.cli.main import INTERRUPTED
from redouble.cli.match_options import DEFAULT_BOARDS, parse_options
from redouble.cli.match_teams import bidders_for, seated
from redouble.cli.messages import counted, tell
from redouble.cli.output_options import finish_files, tell_written
from redouble.dealing.seeds import fresh_seed
from redouble.formats.boards_file import read_boards
from redouble.formats.outputs import Output
from redouble.formats.reading import Detail
from redouble.formats.targets import target_for
from redouble.formats.writing import Style
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.matches import Standing, Swing, check_whole
from redouble.simulation.backing import Backing
from redouble.simulation.crews import Crew
from redouble.simulation.exports import Export
from redouble.simulation.processes import process_map
from redouble.simulation.solving import Tally, TallyBar
from redouble.solving.stored_tables import with_believed_tables


class _Worst:
    """The boards on which the first bidder lost most, and the earlier of two that lost alike."""

    def __init__(self, count: int, place: str | None) -> None:
        self._count, self._place = count, place
        self.swings: list[Swing] = []

    def add(self, swing: Swing) -> None:
        if swing.imps < 0 and self._is_wanted(swing):
            self.swings = sorted([*self.swings, swing], key=lambda each: each.imps)[: self._count]

    def _is_wanted(self, swing: Swing) -> bool:
        call = swing.parting_call(0)
        place = call.reason.place if call and call.reason else ""
        return self._place is None or f"/{place}".replace("\\", "/").endswith(f"/{self._place}")


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    if options.seed is None:
        options.seed = fresh_seed()
    bidders, standing = bidders_for(options), Standing()
    worst = _Worst(options.worst, options.rule and options.rule.replace("\\", "/"))
    outputs = [Output(path, target_for(path, None)) for path in options.outputs]
    # The boards come with no table that is not believed.
    with (
        cluster_for(options) as cluster,
        Export(outputs, Style(), options.threads, trusts_tables=True, backing=Backing(cluster))
        if outputs
        else nullcontext() as export,
    ):
        saving = None if options.worst else export
        cause = _play(bidders, options, standing, worst, saving, cluster)
        if options.json:
            print(json.dumps(reports.keys(options, standing, worst.swings)))
        else:
            print(reports.text(options, standing, worst.swings))
        if export:
            for swing in worst.swings:
                _save(swing, export, options)
            if finish_files(export, in_haste=isinstance(cause, KeyboardInterrupt)):
                cause = cause or KeyboardInterrupt()
    if export:
        tell_written(export, "played board" if options.play else "auction")
    if options.skipper:
        options.skipper.tell_count()
    if isinstance(cause, RedoubleError):
        tell(f"Stopped after {counted(standing.boards, 'board')}.")
        raise cause
    if cause:
        tell(f"Interrupted after {counted(standing.boards, 'board')}.")
    return INTERRUPTED if cause else 0


def _play(
    bidders: list[RuleBidder],
    options: Namespace,
    standing: Standing,
    worst: _Worst,
    export: Export | None,
    cluster: Crew | None,
) -> BaseException | None:
    """Gives what stopped it short of the end, if some boards are there to report."""
    total = options.count or (None if options.file else DEFAULT_BOARDS)
    tally = TallyBar(lambda: total) if sys.stderr.isatty() and not options.trace else Tally()

    def check_for_ctrl_c() -> None:
        # Called only where no board is half counted or half saved.
        if is_interrupted():
            raise KeyboardInterrupt

    def show_progress() -> None:
        check_for_ctrl_c()
        tally.show(standing.boards)

    boards: Iterator[Board] = islice(_boards(options), total)
    processes = options.threads
    if any(options.remotes):
        boards, processes = _opened(boards), 1
    try:
        with (
            noting_interrupt() as is_interrupted,
            seated(bidders, options, check_for_ctrl_c) as play,
        ):
            swings: Generator[Swing, None, None]
            if cluster:
                swings = cluster.map(play, boards, while_waiting=show_progress)
            else:
                swings = process_map(play, boards, processes, while_waiting=show_progress)
            with closing(swings):
                for swing in swings:
                    if export:
                        _save(swing, export, options)
                    standing.add(swing)
                    worst.add(swing)
                    show_progress()
    except (KeyboardInterrupt, RedoubleError) as cause:
        # Played boards take too long to throw away.
        if not standing.boards or (isinstance(cause, RedoubleError) and not options.play):
            raise
        return cause
    finally:
        tally.hide()
    return None


def _opened(boards: Iterator[Board]) -> Iterator[Board]:
    """So that nobody is seated for a file that cannot be played."""
    first = list(islice(boards, 1))
    for board in first:
        check_whole(board)
    return chain(first, boards)


def _boards(options: Namespace) -> Iterator[Board]:
    if options.file is None:
        for place, deal in enumerate(deals(seed=options.seed, threads=1)):
            yield DUPLICATE_CYCLE.board(deal, place)
        return
    boards = read_boards(options.file, detail=Detail.DEAL, on_damage=options.skipper)
    for board, table in with_believed_tables(boards, trusts_all=options.trust_tables):
        yield unchecked_replace(board, tricks=table)


def _save(swing: Swing, export: Export, options: Namespace) -> None:
    for board in reports.recorded(swing, options):
        if refusal := export.outputs.refusal(board):
            raise InputError(refusal)
        export.add(board)
