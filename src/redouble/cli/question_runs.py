"""Sees a question through: progress, Ctrl-C, the report and the files."""

import sys
from argparse import Namespace
from contextlib import ExitStack

from redouble.analysis.questions import Question
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.cluster import executor_for
from redouble.cli.options.output import export_to, finish_files, tell_written
from redouble.cli.status import INTERRUPTED
from redouble.formats.atomic import whole_file
from redouble.reports import questions as reports
from redouble.solver.batch import Tally, TallyBar


def ask(question: Question, options: Namespace) -> int:
    for warning in question.knowledge.warnings:
        # A script's warning starts with its place.
        tell(warning if warning.startswith("<") else f"warning: {warning}")
    # The files are opened first, so that a bad name costs no solving.
    with ExitStack() as files:
        chart = files.enter_context(whole_file(options.chart)) if options.chart else None
        export = options.files and files.enter_context(export_to(options.files, options))
        is_whole = _run(question, options)
        answer = question.answer()
        print((reports.as_json if options.json else reports.as_text)(question, answer))
        if chart:
            from redouble.reports.interval_charts import drawn

            chart.write(drawn(reports.as_chart(question, answer), options.chart.suffix.lower()))
        if export:
            export.add_all(question.differences())
        is_cut_short = export and finish_files(export, in_haste=not is_whole)
    if export:
        tell_written(export, "deal")
    if not is_whole:
        tell(f"Interrupted after {counted(answer.samples, 'deal')}.")
    return 0 if is_whole and not is_cut_short else INTERRUPTED


def _run(question: Question, options: Namespace) -> bool:
    """Says whether it reached the end."""
    tally = TallyBar(lambda: options.samples) if sys.stderr.isatty() else Tally()
    try:
        with executor_for(options) as executor:
            question.run(executor, tally)
    except KeyboardInterrupt:
        if not question.race.deals:
            raise
        return False
    return True
