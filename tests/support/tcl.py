"""Runs `redouble tcl` and the real Deal. Tcl writes straight to the process's own streams."""

import os
import random
import subprocess
from functools import partial
from typing import NamedTuple

from tests.support.common import COMMAND, random_deal


def run(command, *arguments, cwd=None, stdin=None, env=None):
    return subprocess.run(
        [*command, *map(str, arguments)],
        input=stdin or "",
        cwd=cwd,
        env={**os.environ, "LANG": "C", "LC_ALL": "", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )


ours = partial(run, [*COMMAND, "tcl"])


class Output(NamedTuple):
    out: str
    err: str
    files: dict[str, bytes]


def succeed(result):
    assert result.returncode == 0, result.stderr
    return result


def output_of(program, folder, script, deals=None, reader="line", lang="C"):
    """Runs the script in a new folder: on every line of `deals`, or else alone."""
    folder.mkdir()
    (folder / "script.tcl").write_text(script)
    (folder / "deals").write_text(deals or "")
    arguments = ["-x", "script.tcl"]
    if deals:
        arguments = ["-I", f"{reader} deals", "-i", "script.tcl", str(deals.count("\n"))]
    if reader == "ddline" and program is ours:
        # Its tricks are invented, and Deal believes them.
        arguments.insert(0, "--trust-tables")
    result = succeed(program(*arguments, cwd=folder, env={"LANG": lang}))
    written = set(folder.iterdir()) - {folder / "script.tcl", folder / "deals"}
    return Output(result.stdout, result.stderr, {path.name: path.read_bytes() for path in written})


def both(real, folder, *arguments, **options):
    """Our output and Deal's."""
    return (
        output_of(ours, folder / "ours", *arguments, **options),
        output_of(real, folder / "theirs", *arguments, **options),
    )


def as_lines(deals):
    return "".join("|".join(map(" ".join, deal)) + "\n" for deal in deals)


def wild_lines(count, longest=13):
    """Deals in Deal's one-line form, many with voids and long suits."""
    rng, deals = random.Random(count), []
    while len(deals) < count:
        deal = random_deal(rng)
        if all(len(holding) <= longest for hand in deal for holding in hand):
            deals.append(deal)
    return as_lines(deals)


def invented_tricks(count):
    """Deals in the ddline form, with tricks that no solver gave. The last is passed out."""
    rng, lines = random.Random(count), []
    for line in wild_lines(count).replace(" ", ".").splitlines():
        strength = rng.randint(3, 10)
        ours_by_strain = [strength + rng.randint(-3, 3) for _ in range(5)]
        most = 6 if len(lines) == count - 1 else 13
        for seat in range(4):
            row = [13 - tricks if seat % 2 else tricks for tricks in ours_by_strain]
            row = [min(max(tricks - rng.choice([0, 0, 0, 1, 2]), 0), most) for tricks in row]
            line += "|" + " ".join(map(str, row))
        lines.append(line + "\n")
    return "".join(lines)


def answers(folder, commands, setup="", deals=None, reader="line"):
    """What each command returns, or `error: ` and its message, from one process of ours."""
    body = "".join(
        f"if {{[catch {{{command}}} answer]}} {{puts -nonewline {{error: }}}}\nputs $answer\n"
        for command in commands
    )
    script = f"{setup}\nproc write_deal {{}} {{{body}}}" if deals else f"{setup}\n{body}"
    lines = output_of(ours, folder / "answers", script, deals, reader).out.splitlines()
    return dict(zip(commands, lines, strict=True))
