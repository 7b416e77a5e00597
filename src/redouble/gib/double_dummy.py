"""`gib -d`: solves each problem of a file or of the console."""

import sys
import time
from contextlib import nullcontext
from pathlib import Path
from typing import TextIO

from redouble.bridge.errors import InputError
from redouble.bridge.positions import Position
from redouble.cli.messages import tell
from redouble.formats.atomic import whole_text_file
from redouble.gib import display
from redouble.gib.analysis import Analysis
from redouble.gib.console import CommandInput
from redouble.gib.switches import Switches
from redouble.gib.wander import is_command, wander
from redouble.solver.solver import Solver

_HINT = "Enter four hands, the leader and the strain, any cards played, and then an empty line."


def solve_problems(switches: Switches, console: CommandInput, *, prompt_follows: bool) -> None:
    """The console gives just one problem if the next argument line is to come from it."""
    source = console if switches.file in (None, "-") else CommandInput(switches.file or "")
    shared = source is console

    def ends_play(text: str) -> bool:
        return shared and (
            (source.is_terminal and not text)
            or ("w" in switches and is_command(text))
            or (prompt_follows and text.startswith("-"))
        )

    if source.is_terminal:
        tell(_HINT)
    position = source.problem(ends_play)
    if position is None:
        raise InputError(f"{source.name} has no double-dummy problem")
    solver = Solver()
    name = switches.values.get("f", [""])[0]
    file = whole_text_file(Path(name), outlasts_ctrl_c=True) if "f" in switches else None
    with file or nullcontext(sys.stdout) as trace:
        while position:
            analysis = _answer(position, switches, solver)
            _explain(position, switches, analysis, trace)
            if "w" in switches:
                wander(position, analysis, console, in_colour="C" in switches)
            sys.stdout.flush()
            position = None if shared and prompt_follows else source.problem(ends_play)


def _answer(position: Position, switches: Switches, solver: Solver) -> Analysis:
    if "h" in switches:
        print(display.situation(position, in_colour="C" in switches), flush=True)
    analysis, nodes, start = Analysis(solver), solver.nodes, time.process_time()
    tricks = analysis.value(position)
    if "c" in switches:
        seconds = time.process_time() - start
        print(f"Value {tricks} after {solver.nodes - nodes} nodes and {seconds:.2f} sec")
    if "v" in switches:
        print(f"\n{display.sentence(position, tricks)}")
    elif "c" not in switches:
        # Dealer reads one character.
        print(f"{tricks:X}")
    return analysis


def _explain(position: Position, switches: Switches, analysis: Analysis, out: TextIO) -> None:
    if "s" in switches and position.tricks_left:
        print(display.card_values(analysis.card_values(position)), file=out)
    if "t" in switches:
        print(display.history(analysis.best_play(position)), file=out)
