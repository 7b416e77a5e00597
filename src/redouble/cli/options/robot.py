"""The options that say how the robot plays its cards."""

from argparse import Namespace, _ArgumentGroup

from redouble.bridge.scoring import Scoring
from redouble.cli.options.parser import seconds, whole_number
from redouble.services.play import DEFAULT_SAMPLES, MAX_SAMPLES, PlaySettings


def add_effort_options(group: _ArgumentGroup, samples: str = "the layouts for one card") -> None:
    add = group.add_argument
    add(
        "--samples",
        type=whole_number(1, MAX_SAMPLES),
        metavar="N",
        help=f"{samples} (default: {DEFAULT_SAMPLES})",
    )
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help="a player's time for one deal; a seed then no longer repeats a run",
    )
    add("--seed", type=whole_number(None), default=0, help="draw other layouts (default: 0)")


def add_style_options(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add(
        "--scoring",
        type=str.lower,
        choices=[each.value for each in Scoring],
        default=Scoring.IMPS.value,
        help="what a card is to gain; at par only the contract counts (default: imps)",
    )
    add("--no-plan", action="store_true", help="declare by Monte Carlo play alone")


def settings_for(options: Namespace, samples: int | None = None) -> PlaySettings:
    """From the effort options, `--threads`, and any style options. `samples` overrules its own."""
    samples = samples or options.samples or DEFAULT_SAMPLES
    return PlaySettings(
        scoring=Scoring(getattr(options, "scoring", Scoring.IMPS)),
        declaring_samples=samples,
        defending_samples=samples,
        seconds=options.time,
        plans=not getattr(options, "no_plan", False),
        seed=options.seed,
        threads=options.threads,
    )
