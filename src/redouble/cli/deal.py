"""`redouble deal`: a script's deals and statistics, or a lesson set, for people."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import TextIO

from redouble.cli import scripts
from redouble.cli.cluster_option import cluster_for
from redouble.cli.deal_options import deal_options
from redouble.cli.deal_reports import (
    conclude,
    conclude_mix,
    has_failed,
    print_statistics,
)
from redouble.cli.delivery import Delivery
from redouble.cli.interrupts import noting_interrupt
from redouble.cli.lessons import Kind, Lesson, read_lesson
from redouble.cli.main import INTERRUPTED
from redouble.cli.messages import tell
from redouble.cli.progress import Bar, Meter
from redouble.cli.resuming import resuming
from redouble.cli.watching import clear_of, watch
from redouble.conditions.digests import digest
from redouble.dealing.batches import Batch
from redouble.languages.dealer.running import Request, limits, locating_faults, start_run
from redouble.languages.dealer.script import Layout, Script
from redouble.languages.dealer.solving_warnings import warn_of_long_solving, warn_of_par_on_boards
from redouble.simulation.backing import Backing
from redouble.simulation.mixes import kind_seed, shuffled
from redouble.simulation.progress_bar import ProgressBar
from redouble.simulation.runs import Ending, Run
from redouble.simulation.seating import Rotation


def main(arguments: list[str]) -> int:
    options = deal_options(arguments)
    lesson = read_lesson(options)
    # With a file on standard output, what is meant for the eye goes beside it.
    out = sys.stderr if "-" in options.outputs else sys.stdout
    with (
        resuming(options, options.input, lesson.seed, partial(_texts, lesson)) as resumption,
        cluster_for(options) as cluster,
    ):
        assert resumption.seed is not None
        lesson = lesson._replace(seed=resumption.seed)
        deal = _deal_mix if lesson.is_mix else _deal_script
        status = deal(lesson, options, out, Backing(cluster, resumption.record))
        resumption.is_cut_short = status == INTERRUPTED
    return status


def _texts(lesson: Lesson) -> dict[str, str]:
    own = [kind.script for kind in lesson.kinds]
    meanings = [digest(script.auction.condition) for script in own if script.auction]
    return {
        "the script": repr([script.source.text for script in own]),
        "the auction's meaning": " ".join(meanings),
    }


def _deal_script(lesson: Lesson, options: Namespace, out: TextIO, backing: Backing) -> int:
    script = lesson.kinds[0].script
    request = _request(script, options, lesson.seed, options.count)
    meter = _meter()
    with Delivery(lesson, options, out, backing) as delivery:
        deliver = partial(delivery.add, 0)
        on_deals = clear_of(meter, deliver) if delivery.prints else deliver
        run = start_run(script, request, on_deals if delivery.wants_deals else None)
        _introduce(lesson, [(lesson.kinds[0], run)], options, out)
        with locating_faults():
            watch(run, options.threads, meter, backing=backing)
        if run.produced:
            delivery.print_pages()
        in_haste = run.ending is Ending.INTERRUPTED
        was_cut_short = not has_failed([run]) and delivery.write_files(in_haste=in_haste)
    print_statistics(script, run, out)
    if options.skipper:
        options.skipper.tell_count()
    if backing.record and run.ending is Ending.EXHAUSTED and not run.produced:
        # It ends in an error, but with nothing left to do.
        backing.record.close(remove=True)
    status = conclude(script, run, request, delivery.told_files())
    return INTERRUPTED if was_cut_short else status


def _deal_mix(lesson: Lesson, options: Namespace, out: TextIO, backing: Backing) -> int:
    dealt: list[list[Batch]] = [[] for _ in lesson.kinds]
    delivered: list[int] | None = None
    was_cut_short = False
    with Delivery(lesson, options, out, backing) as delivery:
        # All are planned first, so that an impossible kind is found before any time is spent.
        runs = {
            place: start_run(
                kind.script,
                _request(kind.script, options, kind_seed(lesson.seed, place), kind.count),
                dealt[place].append if delivery.wants_deals else None,
            )
            for place, kind in enumerate(lesson.kinds)
            if kind.count
        }
        _introduce(lesson, [(lesson.kinds[p], run) for p, run in runs.items()], options, out)
        _watch_each(runs.values(), options.threads, backing)
        if delivery.wants_deals and not has_failed(list(runs.values())):
            delivered = _deliver_shuffled(dealt, lesson.seed, delivery)
            delivery.print_pages()
            in_haste = len(delivered) < sum(kind.count for kind in lesson.kinds)
            was_cut_short = delivery.write_files(in_haste=in_haste)
    for place, run in runs.items():
        kind = lesson.kinds[place]
        if run.produced and kind.script.measures:
            print(f"{kind.name}\n", file=out)
            print_statistics(kind.script, run, out)
    status = conclude_mix(lesson, runs, delivered, delivery.told_files())
    return INTERRUPTED if was_cut_short else status


def _deliver_shuffled(dealt: list[list[Batch]], seed: int, delivery: Delivery) -> list[int]:
    """The kind of each board, up to a Ctrl-C."""
    delivered: list[int] = []
    total = sum(len(batch) for batches in dealt for batch in batches)
    has_bar = sys.stderr.isatty() and not delivery.prints
    bar = ProgressBar()
    with noting_interrupt() as was_pressed, ExitStack() as stack:
        stack.callback(bar.hide)
        for place, deal in shuffled(dealt, seed):
            delivery.add(place, deal)
            delivered.append(place)
            if was_pressed():
                break
            if has_bar and bar.is_due:
                bar.draw(len(delivered), len(delivered) / total)
    return delivered


def _watch_each(runs: Iterable[Run], threads: int, backing: Backing) -> None:
    for run in runs:
        with locating_faults():
            watch(run, threads, _meter(), backing=backing)
        if run.ending is not Ending.PRODUCED:
            return


def _meter() -> Meter:
    return Bar() if sys.stderr.isatty() else Meter()


def _request(script: Script, options: Namespace, seed: int, count: int | None) -> Request:
    produce, generate = count, None
    if not count and options.input:
        produce, generate = script.produce, script.generate
    elif not count:
        prints = script.prints or bool(options.outputs)
        produce, generate = limits(script.produce, script.generate, prints=prints)
        if not produce:
            warn_of_long_solving(script, "-n COUNT")
    turns = options.rotation is not Rotation.NONE
    if turns and options.input:
        tell("warning: the hands are turned, so nothing else of the input's boards is kept")
    elif options.auction and options.input:
        tell(
            "warning: the boards take the dealer and vulnerability of --auction, "
            "so of the input only their numbers and hands are kept"
        )
    renumbers = turns or bool(options.auction)
    request = Request(
        seed,
        produce,
        generate,
        boards_file=options.input,
        whole_boards=bool(options.outputs) and not renumbers,
        on_damage=options.skipper,
        renumbers=renumbers,
        trusts_tables=options.trust_tables,
        effort=options.effort,
    )
    layouts = {action.layout for action in script.print_actions(without=None)}
    if (turns or not options.input) and (options.outputs or layouts & {Layout.ALL, Layout.PBN}):
        warn_of_par_on_boards(script, request)
    return request


def _introduce(
    lesson: Lesson, runs: list[tuple[Kind, Run]], options: Namespace, out: TextIO
) -> None:
    for kind, run in runs:
        scripts.show_warnings(kind.script)
        if options.explain:
            from redouble.cli.explain import explanation

            heading = f"{kind.name}\n\n" if kind.name else ""
            print(heading + explanation(kind.script, run.source), file=out, flush=True)
    if lesson.title:
        print(f"{lesson.title}\n", file=out)
