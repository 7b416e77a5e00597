"""A dealt set as the page shows it: boards, statistics, and what the script prints."""

import io

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.formats.writing import Style
from redouble.reports.deal import LessonPrinter, contract_reports
from redouble.reports.statistics import ShownFrequency, averages, frequencies
from redouble.services.lesson import DealtLesson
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
        cut = f"the printed text is cut at {MAX_PRINTED_CHARACTERS:,} characters"
        done.remarks.append(cut)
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
            averages=[dealing.Average(**each._asdict()) for each in averages(kind.script, run)],
            frequencies=_charts(frequencies(kind.script, run)),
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


def _charts(tables: list[ShownFrequency]) -> list[dealing.Frequency]:
    if sum(len(row) for table in tables for row in table.counts) > MAX_CHART_CELLS:
        raise InputError(
            f"the limit is {MAX_CHART_CELLS:,} cells in the charts. "
            "Narrow the ranges, or group the values with bktfreq"
        )
    return [dealing.Frequency(**table._asdict()) for table in tables]
