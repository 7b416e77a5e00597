"""Deals an order within the server's limits, and gives its boards, statistics and printed text."""

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from redouble import __version__
from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError, RedoubleError
from redouble.formats.writing import Style
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import Progress
from redouble.reports.charts import interval_of, mean_and_interval, shown_buckets
from redouble.reports.deal import LessonPrinter, contract_reports
from redouble.services.lesson import (
    DealtLesson,
    Kind,
    LessonBoards,
    LessonOptions,
    Rotation,
    Run,
    StopReason,
    deal_lesson,
    make_lesson,
    narrowed,
)
from redouble.services.scripts import Script, ScriptText
from redouble.web.handlers.boards import shown_board, written
from redouble.web.handlers.setup import in_the_setups_words, parsed, warnings_of
from redouble.web.handlers.texts import checked_boards
from redouble.web.limits import (
    MAX_BOARDS,
    MAX_CHART_CELLS,
    MAX_MEASURED_DEALS,
    MAX_PRINTED_CHARACTERS,
    MAX_SHUFFLES,
)
from redouble.web.schemas import dealing
from redouble.web.schemas.common import Problem, Reply
from redouble.web.schemas.dealing import Order
from redouble.web.worker import Reporter


class DealtOrder(NamedTuple):
    """A finished order, with what the page should say about it."""

    dealt: DealtLesson
    taken: list[LessonBoards]
    remarks: list[str]

    def boards(self) -> list[Board]:
        return list(checked_boards(board for each in self.taken for board in each.one_by_one()))

    def problems(self) -> list[Problem]:
        own = [Problem(message=remark) for remark in self.remarks]
        return own + warnings_of([kind.script for kind, _ in self.dealt.kinds])


def deal_order(
    order: Order,
    most_boards: int,
    reporter: Reporter,
    *,
    needs_boards: bool = False,
    so_far: Callable[[DealtLesson], Reply] | None = None,
) -> DealtOrder:
    """It keeps the deals if they are at most `most_boards`. A larger order is refused, unless it
    is only for statistics and does not `needs_boards`. `so_far` makes a partial reply."""
    script = parsed(order)
    options = LessonOptions(
        order.count,
        None if order.seed is None else int(order.seed),
        rotation=Rotation(order.rotation),
        needs_boards=_has_boards(order, script, most_boards, needs_boards or script.prints),
    )

    def report(progress: Progress) -> None:
        if reporter.is_due:
            reporter.progress(progress.done, progress.share, so_far(dealt) if so_far else None)

    with open_executor() as executor:
        try:
            kinds = [
                narrowed(Kind(script), ScriptText(f"<quota {number}>", each.condition), each.share)
                for number, each in enumerate(order.quotas, 1)
            ]
            lesson = make_lesson(kinds or [Kind(script)], options)
            dealt = deal_lesson(lesson, executor=executor, progress=report)
        except InputError as error:
            raise in_the_setups_words(error, order.setup) from None
        taken = list(dealt.boards)
    return DealtOrder(dealt, taken, [*_remarks_on_order(script, dealt), *_shortfalls(dealt)])


def _has_boards(order: Order, script: Script, most_boards: int, needs_boards: bool) -> bool:
    """Refuses an order that is too large."""
    count = order.count or sum(quota.share for quota in order.quotas)
    if not count and (script.produce or 0) > MAX_MEASURED_DEALS:
        raise InputError(f"the limit is {MAX_MEASURED_DEALS:,} deals. Make 'produce' smaller")
    if wanted := count or script.produce:
        if needs_boards and wanted > most_boards:
            raise InputError(
                f"the limit is {most_boards:,} boards, and this asks for {wanted:,}. "
                "Give a smaller number"
            )
        return wanted <= most_boards
    if not needs_boards and (script.generate or 0) > MAX_SHUFFLES:
        raise InputError(
            f"with no 'produce', the limit is {MAX_SHUFFLES:,} shuffles. Make 'generate' smaller"
        )
    return needs_boards


def _remarks_on_order(script: Script, dealt: DealtLesson) -> Iterator[str]:
    if dealt.lesson.options.rotation is not Rotation.NONE and script.first_speaker is None:
        yield "no dealer is named, so North's hand is the one that speaks first"
    for kind in dealt.lesson.kinds:
        if kind.count == 0:
            yield f"so small a set has no room for {kind.name}"


def _shortfalls(dealt: DealtLesson) -> Iterator[str]:
    """Raises an error if there is nothing to show."""
    for kind, run in dealt.kinds:
        if run.stop_reason is StopReason.GAVE_UP:
            raise RedoubleError(run.why_it_gave_up(kind.name, has_effort_option=False))
        if run.stop_reason is StopReason.EXHAUSTED and (run.produce or not run.produced):
            cause = (
                f"the script ends at {dealt.lesson.generate:,} shuffles (see 'generate'). "
                "Give a number of boards to get them regardless"
            )
            if not run.produced:
                raise RedoubleError(f"no deal matched: {cause}")
            yield f"fewer deals than the {run.produce:,} wanted: {cause}"


class _PageFullError(Exception):
    pass


class _Page(io.StringIO):
    def write(self, text: str) -> int:
        room = MAX_PRINTED_CHARACTERS - self.tell()
        size = super().write(text[:room])
        if len(text) > room:
            raise _PageFullError
        return size


def dealt_set(order: dealing.Order, reporter: Reporter) -> dealing.DealtSet:
    done = deal_order(order, MAX_BOARDS, reporter, so_far=_so_far)
    result = _so_far(done.dealt)
    if not order.quotas:
        result.shuffles = str(done.dealt.runs[0].generated)
    if boards := done.boards():
        # No seed: it would give away the set's other boards.
        origin = f"Dealt by Redouble {__version__}"
        result.boards = list(map(shown_board, boards))
        result.pbn = written(boards, "pbn", Style(origin), reporter).decode()
    page = _Page()
    try:
        _print(done, page)
    except _PageFullError:
        done.remarks.append(f"the printed text is cut at {MAX_PRINTED_CHARACTERS:,} characters")
    result.printed = page.getvalue()
    reporter.warn_first(*done.problems())
    result.warnings = reporter.warnings
    return result


def _print(done: DealtOrder, page: _Page) -> None:
    with LessonPrinter(done.dealt.lesson, page) as printer:
        for boards in done.taken:
            printer.add(boards)
        printer.print_pages()
    for report in contract_reports(done.dealt):
        page.write(report)


def _so_far(dealt: DealtLesson) -> dealing.DealtSet:
    measured = [
        dealing.Statistics(
            kind=kind.name,
            deals=run.produced,
            averages=list(_averages(kind, run)),
            frequencies=_frequencies(kind, run),
        )
        for kind, run in dealt.measured
    ]
    return dealing.DealtSet(
        title=dealt.lesson.title,
        seed=str(dealt.lesson.seed),
        deals=dealt.count,
        shuffles=None,
        boards=[],
        pbn="",
        statistics=measured,
        printed="",
        warnings=[],
    )


def _averages(kind: Kind, run: Run) -> Iterator[dealing.Average]:
    for average in kind.script.averages:
        moments = run.statistics.moments(average)
        mean, interval = mean_and_interval(moments, run.produced)
        yield dealing.Average(
            label=kind.script.label_of(average),
            mean=moments.total / run.produced,
            mean_text=mean,
            interval=interval_of(moments, run.produced),
            interval_text=interval,
        )


def _frequencies(kind: Kind, run: Run) -> list[dealing.Frequency]:
    charts = []
    for table in kind.script.frequencies:
        counts = run.statistics.counts(table).reshape(table.axes[0].size, -1)
        rows = shown_buckets(table.axes[0], counts.sum(axis=1))
        columns = shown_buckets(table.axes[1], counts.sum(axis=0)) if len(table.axes) > 1 else {}
        charts.append(
            dealing.Frequency(
                label=kind.script.label_of(table),
                rows=list(rows.values()),
                columns=list(columns.values()),
                counts=counts[list(rows)][:, list(columns) or [0]].tolist(),
            )
        )
    if sum(len(row) for chart in charts for row in chart.counts) > MAX_CHART_CELLS:
        raise InputError(
            f"the limit is {MAX_CHART_CELLS:,} cells in the charts. "
            "Narrow the ranges, or group the values with bktfreq"
        )
    return charts
