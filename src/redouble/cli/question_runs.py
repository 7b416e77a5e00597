"""Sees a question through: progress, Ctrl-C, the report and the files."""

import sys
from argparse import Namespace
from contextlib import ExitStack

from redouble.api.questions import Question
from redouble.cli import question_reports as reports
from redouble.cli.cluster_option import crew_for
from redouble.cli.main import INTERRUPTED
from redouble.cli.messages import counted, tell
from redouble.cli.output_options import export_to, finish_files, tell_written
from redouble.formats.whole_file import whole_file
from redouble.simulation.solving import Tally, TallyBar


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
            from redouble.formats.interval_charts import drawn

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
        with crew_for(options) as crew:
            question.run(crew, tally)
    except KeyboardInterrupt:
        if not question.race.deals:
            raise
        return False
    return True
