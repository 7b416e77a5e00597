"""`redouble deal`: a script's deals and statistics, or a lesson set, for people."""

import sys
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, TextIO

from redouble import __version__
from redouble.bridge.errors import CancelledError, RedoubleError
from redouble.cli.messages import FAILED, INTERRUPTED, tell
from redouble.cli.options import output, scripts
from redouble.cli.options.parser import (
    OptionParser,
    executor_for,
    whole_number,
)
from redouble.cli.options.resume import resuming
from redouble.cli.progress import SearchNotice, Watch, watching
from redouble.parallel.checkpoint import Checkpoint
from redouble.parallel.executor import Executor
from redouble.parallel.progress import Progress
from redouble.reports import charts
from redouble.reports.deal import LessonPrinter, statistics, summary
from redouble.reports.progress_bar import ProgressBar
from redouble.services.lesson import (
    BoardsFile,
    DealtLesson,
    LessonBoards,
    LessonOptions,
    LessonSources,
    LessonSpec,
    Rotation,
    StopReason,
    deal_lesson,
    fingerprints,
    read_lesson,
)
from redouble.services.scripts import option_text

if TYPE_CHECKING:
    from redouble.services.export import Export


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser("deal", "Deal hands that fit a script in Dealer's language.")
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
    output.add_board_outputs(parser, "deals")
    add(
        "--input",
        metavar="FILE",
        help="take the deals from FILE, or from standard input with -, and keep those that fit",
    )
    parser.add_skip_bad()
    scripts.add_auction_options(parser, "keep the deals whose book auction starts with these calls")
    scripts.add_run_options(parser)
    parser.add_cluster()
    parser.add_resume()
    _add_lesson_options(parser)
    output.add_output_options(parser)
    words = scripts.with_text_attached(arguments, ["-e", "--quota"])
    # Intermixed parsing would take what follows -- for options after all.
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:end])
    options.scripts += words[end + 1 :]
    _check(parser, options)
    options.files = output.chosen_outputs(options.outputs, options)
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
    scripts.check_auction_options(parser, options)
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
    options = _options(arguments)
    lesson = _lesson(options)
    with (
        resuming(options, options.input, lesson.seed, partial(fingerprints, lesson)) as resumption,
        executor_for(options) as executor,
    ):
        assert resumption.seed is not None
        lesson = replace(lesson, seed=resumption.seed)
        status = _deal(lesson, options, executor, resumption.checkpoint)
        resumption.is_cut_short = status == INTERRUPTED
    return status


def _lesson(options: Namespace) -> LessonSpec:
    rotation = Rotation.WITH_DEALER if options.rotate else Rotation.NONE
    boards_file = BoardsFile(options.input, options.skipper, options.trust_tables)
    chosen = LessonOptions(
        count=options.count,
        seed=options.seed,
        title=options.title and option_text("--title", options.title).text,
        rotation=Rotation.BETWEEN_PARTNERS if options.alternate else rotation,
        needs_boards=bool(options.outputs),
        effort=options.effort,
        input=boards_file if options.input else None,
    )
    parameters, auction = dict(options.param), scripts.chosen_auction(options)
    sources = LessonSources(
        options.scripts, options.text or "", options.quotas, parameters, auction
    )
    return read_lesson(sources, chosen, tell)


def _deal(
    lesson: LessonSpec, options: Namespace, executor: Executor, checkpoint: Checkpoint | None
) -> int:
    # With a file on standard output, what is meant for the eye goes beside it.
    out = sys.stderr if "-" in options.outputs else sys.stdout
    with ExitStack() as opened:
        export = None
        if options.files:
            seed = f" with seed {lesson.seed}" if options.record_seed and not options.input else ""
            origin = f"{'Selected' if options.input else 'Dealt'} by Redouble {__version__}{seed}"
            export = output.open_export(
                options.files, options, executor, origin=origin, checkpoint=checkpoint
            )
            opened.enter_context(export)
            if not (options.input or lesson.generate):
                export.outputs.check_count(lesson.count)
        printer = opened.enter_context(LessonPrinter(lesson, out, records_seed=options.record_seed))

        with watching(SearchNotice(ProgressBar() if sys.stderr.isatty() else None)) as watch:
            dealt = deal_lesson(
                lesson, executor=executor, progress=watch, checkpoint=checkpoint, warn=tell
            )
            opened.enter_context(closing(dealt.boards))
            _introduce(dealt, options, out)
            for boards in islice(dealt.boards, 1 if lesson.is_mix else None):
                _deliver(boards, export, printer, watch)
        if lesson.is_mix:
            # It is all dealt by its first board, so the rest get a bar and a Ctrl-C of their own.
            _deliver_rest(dealt, export, printer)

        printer.print_pages()
        was_cut_short = bool(export and not dealt.has_failed and _finish(export, dealt, checkpoint))

    for paragraph in statistics(dealt, charts.block_for(out)):
        print(paragraph, file=out)
    if options.skipper:
        options.skipper.tell_count()
    if checkpoint and not dealt.count and dealt.kinds[0][1].stop_reason is StopReason.EXHAUSTED:
        # It ends in an error, but with nothing left to do.
        checkpoint.close(remove=True)
    files = options.outputs
    if export and was_cut_short and (export.outputs.is_cut_short or export.outputs.needs_tricks):
        # They lack some of the deals.
        output.tell_written(export)
        files = []
    tell(summary(dealt, files))
    status = _status(dealt)
    return INTERRUPTED if was_cut_short else status


def _introduce(dealt: DealtLesson, options: Namespace, out: TextIO) -> None:
    if options.explain:
        from redouble.reports.explain import explanation

        for kind, run in dealt.kinds:
            heading = f"{kind.name}\n\n" if kind.name else ""
            print(heading + explanation(kind.script, run.source), file=out, flush=True)
    if dealt.lesson.title:
        print(f"{dealt.lesson.title}\n", file=out)


def _deliver(
    boards: LessonBoards, export: "Export | None", printer: LessonPrinter, watch: Watch
) -> None:
    if export and (in_bulk := boards.in_bulk()):
        export.add_dealt(in_bulk)
    elif export:
        for board in boards.one_by_one():
            export.add(board)
    if printer.prints:
        if sys.stdout.isatty():
            watch.hide()
        printer.add(boards)


def _deliver_rest(dealt: DealtLesson, export: "Export | None", printer: LessonPrinter) -> None:
    total = sum(run.produced for run in dealt.runs.values())
    with watching(bar=not printer.prints) as watch, suppress(CancelledError):
        for boards in dealt.boards:
            _deliver(boards, export, printer, watch)
            watch(Progress(dealt.count, dealt.count / total))


def _finish(export: "Export", dealt: DealtLesson, checkpoint: Checkpoint | None) -> bool:
    """Whether Ctrl-C, or haste after an earlier one, left the files short of something."""
    in_haste = dealt.is_cut_short
    if in_haste and checkpoint:
        # These may not be the boards of the whole run, or not in its order.
        checkpoint.freeze()
    return output.finish_files(export, in_haste=in_haste)


def _status(dealt: DealtLesson) -> int:
    """The exit status. Says why, if the set is short."""
    for kind, run in dealt.kinds:
        if run.stop_reason is StopReason.GAVE_UP:
            tell(f"error: {run.why_it_gave_up(kind.name)}")
            return FAILED
        if run.stop_reason is StopReason.EXHAUSTED:
            _tell_shortfall(dealt)
    if not dealt.is_cut_short:
        return 0
    if dealt.lesson.is_mix:
        tell("Interrupted. Those deals are kept, but the shares are not met.")
    else:
        tell(f"Interrupted. The {dealt.count:,} deals produced so far are kept.")
    return INTERRUPTED


def _tell_shortfall(dealt: DealtLesson) -> None:
    """For a run that came to the end of its shuffles or its input."""
    lesson = dealt.lesson
    if lesson.options.input:
        if not dealt.count:
            raise RedoubleError("no deal matched")
        cause = "the input has no more" if dealt.has_read_all else ""
    else:
        cause = (
            f"the run ended at its limit of {lesson.generate:,} shuffles (see 'generate'). "
            "With -n COUNT it delivers that many deals regardless."
        )
        if not dealt.count:
            raise RedoubleError(f"no deal matched: {cause}")
    if cause and lesson.count:
        tell(f"warning: fewer deals than the {lesson.count:,} wanted: {cause}")
