"""A dealt set as the page shows it: boards, statistics, and what the script prints."""

import io
from collections.abc import Iterator

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.formats.writing import Style
from redouble.reports.deal import LessonPrinter, contract_reports
from redouble.reports.statistics import interval_of, mean_and_interval, shown_buckets
from redouble.services.lesson import DealtLesson, Kind, Run
from redouble.web.handlers.boards import shown_board
from redouble.web.handlers.files import written
from redouble.web.handlers.lessons import DealtOrder, deal_order
from redouble.web.limits import MAX_BOARDS, MAX_CHART_CELLS, MAX_PRINTED_CHARACTERS
from redouble.web.schemas import dealing
from redouble.web.worker import Reporter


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
