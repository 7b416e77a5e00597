"""What `redouble deal` says when its runs have ended."""

from collections import Counter
from collections.abc import Sequence
from typing import TextIO

from redouble.bridge.errors import RedoubleError
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.status import INTERRUPTED
from redouble.cli.watching import verdict
from redouble.generator.run import Run, StopReason
from redouble.generator.statistics import Average, Frequency
from redouble.languages.dealer.reports import contract_report
from redouble.languages.dealer.running import RunRequest
from redouble.languages.dealer.script import AllContracts, OneContract, Script
from redouble.lessons.lesson import Lesson
from redouble.reports import charts

_MOST_BOARDS_LISTED = 64


def has_failed(runs: Sequence[Run]) -> bool:
    gave_up = any(run.ending is StopReason.GAVE_UP for run in runs)
    return gave_up or not any(run.produced for run in runs)


def print_statistics(script: Script, run: Run, out: TextIO) -> None:
    if not run.produced:
        return

    averages = [measure for measure in script.actions if isinstance(measure, Average)]
    if averages:
        rows = [(script.label_of(each), run.statistics.moments(each)) for each in averages]
        print(charts.averages(rows, run.produced), file=out)
    for table in script.actions:
        if isinstance(table, AllContracts | OneContract):
            print(contract_report(table, run.statistics, run.produced).strip("\n") + "\n", file=out)
        elif isinstance(table, Frequency):
            name = script.label_of(table)
            counts = run.statistics.counts(table)
            print(charts.frequency(name, table, counts, charts.block_for(out)), file=out)


def conclude(script: Script, run: Run, request: RunRequest, outputs: list[str]) -> int:
    """Says how the run went, and gives the exit status."""
    deals, shuffles = counted(run.produced, "deal"), counted(run.generated, "shuffle")
    written = _written(outputs, [run])
    if request.boards_file:
        return _conclude_input(script, run, request, written)
    tell(f"{deals}, as from {shuffles}{written}.\nSeed: {request.seed}")
    if run.ending is StopReason.EXHAUSTED and (request.produce or not run.produced):
        message = (
            f"the run ended at its limit of {request.generate:,} shuffles (see 'generate'). "
            "With -n COUNT it delivers that many deals regardless."
        )
        if not run.produced:
            raise RedoubleError(f"no deal matched: {message}")
        tell(f"warning: fewer deals than the {request.produce:,} wanted: {message}")
    return verdict(run)


def _conclude_input(script: Script, run: Run, request: RunRequest, written: str) -> int:
    is_whole = run.ending is StopReason.EXHAUSTED and run.tries != request.generate
    read = f"{'' if is_whole else 'first '}{run.tries:,}"
    tell(f"{counted(run.produced, 'deal')} of the {read} in the input{written}.")
    if any(value.is_random for value in [script.condition, *script.action_values()]):
        tell(f"Seed: {request.seed}")
    if run.ending is StopReason.EXHAUSTED and not run.produced:
        raise RedoubleError("no deal matched")
    if is_whole and request.produce:
        tell(f"warning: fewer deals than the {request.produce:,} wanted: the input has no more")
    return verdict(run)


def conclude_mix(
    lesson: Lesson, runs: dict[int, Run], delivered: list[int] | None, outputs: list[str]
) -> int:
    """`runs` are by kind. `delivered` has each board's kind, if any were shown or written."""
    counts = Counter(delivered or {place: run.produced for place, run in runs.items()})
    tell(f"{counted(counts.total(), 'deal')}{_written(outputs, list(runs.values()))}:")
    listed = delivered if delivered and len(delivered) <= _MOST_BOARDS_LISTED else []
    first = lesson.kinds[0].script.numbering.first_board
    width = len(f"{max(counts.values()):,}")
    for place in runs:
        kind, count = lesson.kinds[place], counts[place]
        short = f" (of {kind.count:,} wanted)" if count < kind.count else ""
        numbers = [str(number) for number, each in enumerate(listed, first) if each == place]
        boards = f": board{'s' * (count > 1)} {', '.join(numbers)}" if numbers else ""
        tell(f"  {count:{width},} {kind.name}{short}{boards}")
    tell(f"Seed: {lesson.seed}")
    for place, run in runs.items():
        if run.ending is StopReason.GAVE_UP:
            return verdict(run, f" of the kind '{lesson.kinds[place].name}'")
    if counts.total() < sum(kind.count for kind in lesson.kinds):
        tell("Interrupted. Those deals are kept, but the shares are not met.")
        return INTERRUPTED
    return 0


def _written(outputs: list[str], runs: Sequence[Run]) -> str:
    files = ", ".join(name for name in outputs if name != "-")
    return f", {'not ' if has_failed(runs) else ''}written to {files}" if files else ""
