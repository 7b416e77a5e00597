"""What `play`, `plan` and `join` share: the boards to play, and how the robot plays its cards."""

import os
from argparse import ArgumentTypeError, Namespace

from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.scoring import Scoring
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.parser import (
    Group,
    OptionParser,
    add_choice,
    add_number,
    seconds,
    whole_number,
)
from redouble.cli.options.system import systems_for
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.services.play import DEFAULT_SAMPLES, MAX_SAMPLES, PlaySettings, TableSetup

_KEPT = {"none": 0, "lead": 1, "all": 4 * HAND_SIZE}


def board_parser(command: str, description: str) -> OptionParser:
    parser = OptionParser(command, description)
    add = parser.add_argument
    add("file", metavar="FILE", help="boards in any format, or - for standard input")
    add("--json", action="store_true", help="print one JSON object a board")
    add("--no-bid", action="store_true", help="pass over bare deals, instead of bidding them first")
    parser.add_skip_bad()
    parser.add_threads()
    return parser


def parsed(parser: OptionParser, arguments: list[str]) -> Namespace:
    options = parser.parse_args(arguments)
    if holds_a_hand(options.file) and not os.path.lexists(options.file):
        parser.error(f"there is no file '{options.file}'; give a deal on standard input, with -")
    return options


def add_keep_option(parser: OptionParser, if_finished: str) -> None:
    parser.add_argument(
        "--keep",
        type=_kept,
        metavar="CARDS",
        help="start after so many recorded cards, or none, lead or all "
        f"(default: all of an unfinished play, and {if_finished} of a finished one)",
    )


def _kept(text: str) -> int:
    if text.lower() in _KEPT:
        return _KEPT[text.lower()]
    if text[:1].isalpha():
        raise ArgumentTypeError(f"'{text[:40]}' is not none, lead, all or a number of cards")
    return whole_number(0, _KEPT["all"])(text)


def setup_for(options: Namespace) -> TableSetup:
    return TableSetup(systems_for(options), settings_for(options), options.keep, not options.no_bid)


def tell_bid(count: int) -> None:
    if count:
        tell(f"The book bid {counted(count, 'board')} that had no auction or contract.")


def add_effort_options(group: Group, samples: str = "the layouts for one card") -> None:
    add = group.add_argument
    add_number(group, "--samples", f"{samples} (default: {DEFAULT_SAMPLES})", 1, MAX_SAMPLES)
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help="a player's time for one deal; a seed then no longer repeats a run",
    )
    add("--seed", type=whole_number(None), default=0, help="draw other layouts (default: 0)")


def add_style_options(group: Group) -> None:
    aim = "what a card is to gain; at par only the contract counts (default: imps)"
    add_choice(group, "--scoring", aim, [each.value for each in Scoring], Scoring.IMPS.value)
    group.add_argument("--no-plan", action="store_true", help="declare by Monte Carlo play alone")


def settings_for(options: Namespace, samples: int | None = None) -> PlaySettings:
    """From the effort options, `--threads`, and any style options. `samples` overrules its own."""
    samples = samples or options.samples or DEFAULT_SAMPLES
    return PlaySettings(
        scoring=Scoring(getattr(options, "scoring", None) or Scoring.IMPS),
        declaring_samples=samples,
        defending_samples=samples,
        seconds=options.time,
        plans=not getattr(options, "no_plan", False),
        seed=options.seed,
        threads=options.threads,
    )
