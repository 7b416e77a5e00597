"""A dealt set as the page shows it: boards, statistics, and what the script prints."""

import io
from contextlib import suppress

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.formats.writing import Style
from redouble.generator.statistics import Average, Frequency
from redouble.languages.dealer.printing import Printer, event_name
from redouble.languages.dealer.reports import contract_report
from redouble.languages.dealer.script import AllContracts, OneContract, PrintLayout
from redouble.reports.statistics import interval_of, mean_and_interval, shown_buckets
from redouble.web.handlers.boards import shown_board
from redouble.web.handlers.files import written
from redouble.web.handlers.lessons import Kind, Lesson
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
    lesson = Lesson(order, MAX_BOARDS)

    def report() -> None:
        if reporter.is_due:
            reporter.progress(lesson.produced, lesson.share_done, _so_far(lesson))

    lesson.deal(report)
    result = _so_far(lesson)
    if not order.quotas:
        result.shuffles = str(lesson.kinds[0].run.generated)
    if boards := lesson.boards():
        # No seed: it would give away the set's other boards.
        origin = f"Dealt by Redouble {__version__}"
        result.boards = list(map(shown_board, boards))
        result.pbn = written(boards, "pbn", Style(origin), reporter).decode()
    result.printed = _printed(lesson)
    reporter.warn_first(*lesson.problems())
    result.warnings = reporter.warnings
    return result


def _so_far(lesson: Lesson) -> dealing.DealtSet:
    measured = [kind for kind in lesson.kinds if kind.run.produced and kind.script.measures]
    return dealing.DealtSet(
        title=lesson.script.title,
        seed=str(lesson.seed),
        deals=lesson.produced,
        shuffles=None,
        boards=[],
        pbn="",
        statistics=list(map(_statistics, measured)),
        printed="",
        warnings=[],
    )


def _statistics(kind: Kind) -> dealing.Statistics:
    actions = kind.script.actions
    tables = [_frequency(kind, each) for each in actions if isinstance(each, Frequency)]
    if sum(len(row) for table in tables for row in table.counts) > MAX_CHART_CELLS:
        raise InputError(
            f"the limit is {MAX_CHART_CELLS:,} cells in the charts. "
            "Narrow the ranges, or group the values with bktfreq"
        )
    return dealing.Statistics(
        kind=kind.name,
        deals=kind.run.produced,
        averages=[_average(kind, each) for each in actions if isinstance(each, Average)],
        frequencies=tables,
    )


def _average(kind: Kind, average: Average) -> dealing.Average:
    moments, deals = kind.run.statistics.moments(average), kind.run.produced
    mean, interval = mean_and_interval(moments, deals)
    label = kind.script.label_of(average)
    return dealing.Average(
        label=label,
        mean=moments.total / deals,
        mean_text=mean,
        interval=interval_of(moments, deals),
        interval_text=interval,
    )


def _frequency(kind: Kind, table: Frequency) -> dealing.Frequency:
    counts = kind.run.statistics.counts(table).reshape(table.axes[0].size, -1)
    rows = shown_buckets(table.axes[0], counts.sum(axis=1))
    columns = shown_buckets(table.axes[1], counts.sum(axis=0)) if len(table.axes) > 1 else {}
    return dealing.Frequency(
        label=kind.script.label_of(table),
        rows=list(rows.values()),
        columns=list(columns.values()),
        counts=counts[list(rows)][:, list(columns) or [0]].tolist(),
    )


def _printed(lesson: Lesson) -> str:
    page = _Page()
    with suppress(_PageFullError):
        _print_boards(lesson, page)
        for kind in lesson.kinds:
            for action in kind.script.actions:
                if isinstance(action, AllContracts | OneContract):
                    report = contract_report(action, kind.run.statistics, kind.run.produced)
                    page.write(f"{kind.name}\n{report}".lstrip("\n"))
        return page.getvalue()
    lesson.warnings.append(f"the printed text is cut at {MAX_PRINTED_CHARACTERS:,} characters")
    return page.getvalue()


def _print_boards(lesson: Lesson, page: _Page) -> None:
    if not (actions := lesson.script.print_actions(without=PrintLayout.ALL)):
        return
    with Printer(lesson.script, actions, page, event_name(None)) as printer:
        for _, batch, seated in lesson.seated():
            printer.print_deals(batch, seated)
        for action in actions:
            if action.layout is PrintLayout.BY_SEAT:
                printer.print_by_seat(action)
