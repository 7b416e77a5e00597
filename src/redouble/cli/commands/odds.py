"""`redouble odds`: how likely a condition is, and how a value is distributed."""

import argparse
import sys

from redouble.cli.messages import tell
from redouble.cli.options import scripts
from redouble.cli.options.parser import OptionParser, executor_for, whole_number
from redouble.parallel.progress import no_progress
from redouble.reports import odds as reports
from redouble.reports.charts import block_for
from redouble.reports.progress_bar import ProgressBar
from redouble.services.odds import OddsSettings, checked_precision, odds, parse_question
from redouble.services.scripts import (
    option_text,
    parse,
    read_script,
    warn_of_unused,
)


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = OptionParser("odds", "How likely a script's condition is, with its predeal as given.")
    add = parser.add_argument
    add("script", nargs="?", metavar="SCRIPT", help="a script file, or - for standard input")
    scripts.add_text_option(parser)
    add("--given", action=scripts.ConditionText, metavar="TEXT", help="what is known to be true")
    add(
        "--by",
        action="append",
        default=[],
        metavar="EXPR",
        help="also show how EXPR, shape(SEAT) or pattern(SEAT) is distributed among the deals "
        "that match; may be repeated",
    )
    scripts.add_auction_options(
        parser, "the book's first calls: the event, or with a script or --by, what is given"
    )
    add("--json", action="store_true", help="print one JSON object")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--exact", action="store_true", help="count however long it takes, or fail")
    either("--sample", action="store_true", help="sample even what can be counted")
    add(
        "--precision",
        type=_precision,
        metavar="P",
        help="a sample's 95 %% margin, as a part of the result: 1%% or 0.01 "
        "(default: 0.2%%, or 5%% with double-dummy terms)",
    )
    scripts.add_effort_option(parser, "end a sample at this many tries")
    add("--seed", type=whole_number(None), help="repeat a sample")
    parser.add_threads()
    scripts.add_parameter_option(parser)
    options = parser.parse_args(scripts.with_text_attached(arguments, ["-e", "--given", "--by"]))
    scripts.check_auction_options(parser, options)
    asked = [options.script, options.text].count(None)
    if asked == 0 or (asked == 2 and not options.by and not options.auction):
        parser.error("give either a script file or -e TEXT")
    return options


def _precision(text: str) -> float:
    number = text.removesuffix("%").strip()
    try:
        return checked_precision(float(number) / (1 if number == text else 100))
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text[:40]}' is not such as 1% or 0.01") from None


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    parameters, given = dict(options.param), options.given or ""
    path = options.script
    text = option_text("-e", options.text or "") if path is None else read_script(path)
    script = parse(text, parameters, tell)
    warn_of_unused(parameters, script.source.text + " ".join([given, *options.by]), tell)
    is_bare = path is None and options.text is None and not options.by
    question = parse_question(
        script,
        given,
        options.by,
        parameters,
        scripts.chosen_auction(options),
        tell,
        asks_auction=is_bare,
    )
    exact = options.exact if options.exact or options.sample else None
    seed = script.chosen_seed(options.seed)
    settings = OddsSettings(exact, options.precision, options.effort, seed)
    # Ctrl-C acts at once, since a count reports no progress and there is no partial answer to keep.
    bar = ProgressBar()
    try:
        with executor_for(options) as executor:
            progress = bar if sys.stderr.isatty() else no_progress
            answer = odds(question, settings, executor=executor, progress=progress)
    finally:
        bar.hide()

    if options.json:
        print(reports.as_json(answer))
    else:
        print(reports.as_text(answer, block_for(sys.stdout)), end="")
    for shortfall in answer.shortfalls:
        tell(f"warning: {shortfall}. A larger --effort samples for longer.")
    if not answer.is_exact:
        tell(f"Seed: {seed}")
    return 0
