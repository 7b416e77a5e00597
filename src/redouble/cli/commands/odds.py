"""`redouble odds`: how likely a condition is, and how a value is distributed."""

import argparse
import re
import sys
from collections.abc import Mapping
from dataclasses import replace

from redouble.bridge.errors import InputError
from redouble.cli.messages import tell
from redouble.cli.options import scripts
from redouble.cli.options.auction import AuctionOption, add_auction_options, check_auction_options
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.conditions.logic import TRUE
from redouble.generator.run import DEFAULT_EFFORT
from redouble.generator.stream import DealSpec
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.running import impossibility, locating_faults, search_for
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptText
from redouble.probability.analyser import Analyser, NothingGivenError, checked_precision, narrowed
from redouble.reports import charts
from redouble.reports import odds as odds_reports
from redouble.reports.odds import Column, OddsAnswer, shape_column
from redouble.reports.progress_bar import ProgressBar

_SHAPE = re.compile(r"\s*(shape|pattern)\s*\(\s*(\$\d|[a-z]+)\s*\)\s*", re.IGNORECASE)


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = OptionParser(
        prog="redouble odds",
        description="How likely a script's condition is, with its predeal as given.",
        allow_abbrev=False,
    )
    scripts.add_script_options(parser)
    add = parser.add_argument
    add("--given", action=scripts.ConditionText, metavar="TEXT", help="what is known to be true")
    add(
        "--by",
        action="append",
        default=[],
        metavar="EXPR",
        help="also show how EXPR, shape(SEAT) or pattern(SEAT) is distributed among the deals "
        "that match; may be repeated",
    )
    add_auction_options(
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
    add(
        "--effort",
        type=whole_number(1),
        default=DEFAULT_EFFORT,
        metavar="TRIES",
        help=f"end a sample at this many tries (default: {DEFAULT_EFFORT:,})",
    )
    add("--seed", type=whole_number(None), help="repeat a sample")
    parser.add_threads()
    scripts.add_parameter_option(parser)
    options = parser.parse_args(scripts.with_text_attached(arguments, ["-e", "--given", "--by"]))
    check_auction_options(parser, options)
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
    parameters = dict(options.param)
    later_text = " ".join([options.given or "", *options.by])
    script = scripts.parse(
        *scripts.named_text(options.script, options.text), parameters, later_text
    )
    texts = [script]

    def added(flag: str, text: str) -> Script:
        source = ScriptText(f"<{flag}>", scripts.option_text(flag, text))
        texts.append(parse_script(source, parameters, earlier=texts[-1]))
        scripts.show_warnings(texts[-1])
        return texts[-1]

    known = added("--given", options.given or "")
    columns = [
        _shape_column(text, parameters) or _column(added("--by", text), known)
        for text in options.by
    ]
    blamed = known if known.source.text.strip() else replace(script, condition=TRUE)
    if options.auction:
        auction = AuctionOption(options)
        auction.seat(script)
        if options.script is None and options.text is None and not columns:
            script = auction.joined(script)
        else:
            blamed = known = auction.joined(replace(blamed, numbering=script.numbering))
    if script.condition is TRUE and not columns:
        tell("warning: the script has no condition, so every deal matches")

    bar = ProgressBar()

    def show(deals: int, share: float) -> None:
        if bar.is_due and sys.stderr.isatty():
            bar.draw(deals, share)

    seed = script.chosen_seed(options.seed)
    exact = options.exact if options.exact or options.sample else None
    analyser = Analyser(seed, options.threads, exact, options.precision, options.effort, show)
    given = replace(search_for(script), condition=known.condition, predeal=known.predeal)
    try:
        with locating_faults():
            answer = _answer(analyser, DealSpec(script.condition), given, columns)
    except NothingGivenError:
        raise impossibility(blamed) from None
    finally:
        bar.hide()

    if options.json:
        print(odds_reports.as_json(answer))
    else:
        print(odds_reports.as_text(answer, charts.block_for(sys.stdout)), end="")
    for shortfall in analyser.shortfalls:
        tell(f"warning: {shortfall}. A larger --effort samples for longer.")
    if not answer.is_exact:
        tell(f"Seed: {seed}")
    return 0


def _shape_column(text: str, parameters: Mapping[str, str]) -> Column | None:
    match = _SHAPE.fullmatch(text)
    return match and shape_column(match[1], parameters.get(match[2].lstrip("$"), match[2]))


def _column(text: Script, known: Script) -> Column:
    if text.condition is TRUE or text.predeal is not known.predeal:
        raise InputError("--by takes an expression, such as hcp(north); a predeal goes in --given")
    return Column(" ".join(text.source.text.split()), text.condition)


def _answer(
    analyser: Analyser, event: DealSpec, given: DealSpec, columns: list[Column]
) -> OddsAnswer:
    odds = analyser.chance(event, given)
    spread = None
    if columns and odds.probability:
        values = [column.value for column in columns]
        spread = analyser.spread(values, narrowed(given, event.condition))
    is_asked = event.condition is not TRUE or not columns
    return OddsAnswer(odds, is_asked, columns, spread, analyser.seed)
