"""`redouble deal`: a script's deals and statistics, or a lesson set, for people."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from typing import TextIO

from redouble.cli.interrupts import noting_interrupt
from redouble.cli.messages import tell
from redouble.cli.options import scripts
from redouble.cli.options.auction import add_auction_options, check_auction_options
from redouble.cli.options.cluster import add_cluster_option, cluster_for
from redouble.cli.options.output import EXTENSIONS, add_output_options, chosen_outputs
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.cli.options.resume import add_resume_option, resuming
from redouble.cli.options.skipping import add_skip_option
from redouble.cli.progress import Bar, Meter
from redouble.cli.status import INTERRUPTED
from redouble.cli.watching import clear_of, watch
from redouble.conditions.digests import digest
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import Run, StopReason
from redouble.languages.dealer.running import RunRequest, limits, locating_faults, start_run
from redouble.languages.dealer.script import PrintLayout, Script
from redouble.languages.dealer.solving_warnings import warn_of_long_solving, warn_of_par_on_boards
from redouble.lessons.lesson import Kind, Lesson, read_lesson
from redouble.lessons.output import Delivery
from redouble.lessons.quotas import kind_seed, shuffled
from redouble.lessons.rotation import Rotation
from redouble.parallel.backing import Backing
from redouble.reports.deal import (
    conclude,
    conclude_mix,
    has_failed,
    print_statistics,
)
from redouble.reports.progress_bar import ProgressBar


def deal_options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        prog="redouble deal",
        description="Deal hands that fit a script in Dealer's language.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "scripts",
        nargs="*",
        metavar="SCRIPT",
        help="a script file, or - for standard input. Several are mixed, "
        "and each may have its share before it, as in 4:stayman.dl",
    )
    scripts.add_text_option(parser)
    add(
        "-n",
        dest="count",
        type=whole_number(1),
        help="how many deals (default: as the script says)",
    )
    add("--seed", type=whole_number(None), help="repeat a run")
    add(
        "--record-seed",
        action="store_true",
        help="write the seed in PBN files and handouts; whoever reads it can deal the whole set",
    )
    add(
        "-o",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="write the deals to FILE, or to standard output with -; may be repeated. "
        f"The extension is one of {EXTENSIONS}",
    )
    add(
        "--input",
        metavar="FILE",
        help="take the deals from FILE, or from standard input with -, and keep those that fit",
    )
    add_skip_option(parser)
    add_auction_options(parser, "keep the deals whose book auction starts with these calls")
    scripts.add_run_options(parser)
    add_cluster_option(parser)
    add_resume_option(parser)
    _add_lesson_options(parser)
    add_output_options(parser)
    words = scripts.with_text_attached(arguments, ["-e", "--quota"])
    # Intermixed parsing would take what follows -- for options after all.
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:end])
    options.scripts += words[end + 1 :]
    _check(parser, options)
    options.files = chosen_outputs(options.outputs, options)
    options.rotation = Rotation.NONE
    if options.alternate or options.rotate:
        options.rotation = Rotation.BETWEEN_PARTNERS if options.alternate else Rotation.WITH_DEALER
    return options


def _add_lesson_options(parser: OptionParser) -> None:
    add = parser.add_argument_group("lessons").add_argument
    add(
        "--rotate",
        action="store_true",
        help="turn the hands, so that the hand of the script's dealer is each board's dealer",
    )
    add(
        "--alternate",
        action="store_true",
        help="turn the hands between two partners only, who deal in turn",
    )
    add(
        "--quota",
        dest="quotas",
        action="append",
        default=[],
        metavar="[SHARE:]CONDITION",
        help="one kind of deal in a mix, such as 4:short_clubs; may be repeated",
    )
    add("--title", metavar="TEXT", help="the set's title, in place of the script's")


def _check(parser: OptionParser, options: Namespace) -> None:
    has_text = options.text is not None
    check_auction_options(parser, options)
    needs_none = options.quotas or options.auction
    if (options.scripts and has_text) or not (options.scripts or has_text or needs_none):
        parser.error("give either a script file or -e TEXT")
    if options.quotas and len(options.scripts) > 1:
        parser.error(
            f"--quota goes with one script, but '{options.scripts[1]}' would be a second. "
            "Each kind needs a --quota of its own, in one word, as in: --quota 4:void"
        )
    if options.input == "":
        parser.error("--input needs a file's name")
    if options.skipper and not options.input:
        parser.error("--skip-bad is for the boards of --input FILE")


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
        in_haste = run.ending is StopReason.INTERRUPTED
        was_cut_short = not has_failed([run]) and delivery.write_files(in_haste=in_haste)
    print_statistics(script, run, out)
    if options.skipper:
        options.skipper.tell_count()
    if backing.record and run.ending is StopReason.EXHAUSTED and not run.produced:
        # It ends in an error, but with nothing left to do.
        backing.record.close(remove=True)
    status = conclude(script, run, request, delivery.told_files())
    return INTERRUPTED if was_cut_short else status


def _deal_mix(lesson: Lesson, options: Namespace, out: TextIO, backing: Backing) -> int:
    dealt: list[list[DealArray]] = [[] for _ in lesson.kinds]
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


def _deliver_shuffled(dealt: list[list[DealArray]], seed: int, delivery: Delivery) -> list[int]:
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
        if run.ending is not StopReason.PRODUCED:
            return


def _meter() -> Meter:
    return Bar() if sys.stderr.isatty() else Meter()


def _request(script: Script, options: Namespace, seed: int, count: int | None) -> RunRequest:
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
    request = RunRequest(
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
    if (turns or not options.input) and (
        options.outputs or layouts & {PrintLayout.ALL, PrintLayout.PBN}
    ):
        warn_of_par_on_boards(script, request)
    return request


def _introduce(
    lesson: Lesson, runs: list[tuple[Kind, Run]], options: Namespace, out: TextIO
) -> None:
    for kind, run in runs:
        scripts.show_warnings(kind.script)
        if options.explain:
            from redouble.reports.explain import explanation

            heading = f"{kind.name}\n\n" if kind.name else ""
            print(heading + explanation(kind.script, run.source), file=out, flush=True)
    if lesson.title:
        print(f"{lesson.title}\n", file=out)
