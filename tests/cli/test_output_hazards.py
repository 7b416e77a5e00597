"""Every command that writes a file, against every way of losing one."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from redouble import InputError, deals, read_boards, write_boards
from redouble.cli.main import _COMMANDS
from tests.support.common import COMMAND

pytestmark = [
    pytest.mark.timeout(180),
    pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, links and limits"),
]

OLD = b"last week's"
HAND = "--hand K973.Q8642.J5.T4 --system IN --seed 1 --all --samples SIZE"
PROBLEM = "n AQ2.2.. e 543.3.. s 876.A.. w KJ9.4.. s n\n\n"


class Job(NamedTuple):
    """IN is a file of the kind `reads`, and OUT has the `suffix`. SIZE is how much work there is.
    With `printing` added, the command also writes to standard output."""

    line: str
    reads: str
    suffix: str = ".pbn"
    printing: str = ""
    few: int = 3


JOBS = {
    "deal": Job("deal IN -n SIZE --effort 1e15 -o OUT", "script"),
    "deal --input": Job("deal -e trix --input IN -o OUT", "boards"),
    "deal --double-dummy": Job("deal IN -n SIZE --double-dummy -o OUT", "easy script"),
    "convert": Job("convert IN -o OUT --double-dummy", "boards", printing="-o -"),
    "solve": Job("solve IN -o OUT", "boards", ".txt"),
    "bid": Job("bid IN -o OUT --samples 4", "boards", printing="--json"),
    "play": Job("play IN -o OUT --samples 1 --no-plan", "boards", printing="--json", few=1),
    "review": Job("review IN -o OUT", "boards", ".txt", "--json"),
    "match": Job("match IN --simulate none -o OUT", "boards"),
    "lead": Job(f"lead {HAND} --auction 1NT,P,P,P -o OUT", "rules", few=9),
    "compare": Job(f"compare {HAND} --auction 1NT,P pass 3NT -o OUT", "rules"),
    "lead --chart": Job(f"lead {HAND} --auction 1NT,P,P,P --chart OUT", "rules", ".svg"),
    "dealer -C": Job("dealer IN -p SIZE -C OUT", "report", ".csv"),
    "dealer -C w:": Job("dealer IN -p SIZE -C w:OUT", "report", ".csv"),
    "gib -d": Job("gib -d -s -f OUT IN", "problems", ".txt"),
    "gib -H": Job("gib -H -z -m 1 1 -N -E -S -W -f OUT IN", "records", ".txt", few=1),
}
# A Tcl script opens its own files.
WRITE_NOTHING = {"odds", "plan", "suit", "join", "serve", "tcl"}
# Their files grow as they go, as in the programs that they stand in for.
IN_PLACE = {"dealer -C", "gib -H"}
every_job = pytest.mark.parametrize("name", JOBS)


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def prepared(name, *, size=None, source="in", output=None, printing=False):
    """Writes the input, and gives the arguments and the output's path."""
    job = JOBS[name]
    size, output = size or job.few, output or f"out{job.suffix}"
    if job.reads in ("boards", "records"):
        write_boards(deals(count=size, seed=1), source, format="gib" if "gib" in name else "pbn")
    else:
        texts = {
            "script": "tricks(north, notrump) > 6 action printoneline",
            "easy script": "action printoneline",
            "report": "action printoneline, csvrpt(deal, tricks(north, notrump))",
            "rules": "system 1\nextends standard\n",
            "problems": PROBLEM * size * size,
        }
        Path(source).write_text(texts[job.reads])
    words = f"{job.line} {job.printing * printing}".split()
    swaps = {"IN": source, "OUT": output, "w:OUT": f"w:{output}", "SIZE": str(size)}
    swaps["trix"] = "action printoneline(tricks(north, notrump))"
    return [swaps.get(word, word.replace(",", " ")) for word in words], Path(output)


@pytest.mark.slow
def test_no_command_is_left_out():
    assert {name.split()[0] for name in JOBS} | WRITE_NOTHING == set(_COMMANDS)
    for command in WRITE_NOTHING:
        result = subprocess.run([*COMMAND, command, "--help"], capture_output=True, text=True)
        assert "usage" in result.stdout
        assert not re.search(r"(?i)^ +-o\b|\bwrite.* to FILE", result.stdout, re.MULTILINE)


@every_job
@pytest.mark.parametrize("alias", ["same", "spelling", "symbolic link", "hard link"])
def test_an_input_is_never_written_over(redouble, name, alias):
    source = f"in{JOBS[name].suffix}"
    output = {"same": source, "spelling": str(Path(source).absolute())}.get(alias, f"link-{source}")
    arguments, _ = prepared(name, source=source, output=output)
    if "link" in alias:
        (os.symlink if "symbolic" in alias else os.link)(source, output)
    before = files()
    result = redouble(*arguments)
    assert (result.status, "an input is never written over" in result.err) == (2, True)
    assert files() == before


@pytest.mark.parametrize(
    "line", ["convert - in.pbn < in.pbn", "convert in.pbn - >> in.pbn", "bid - -o in.pbn < in.pbn"]
)
def test_a_redirected_file_is_known_too(line):
    write_boards(deals(count=3), "in.pbn")
    before = files()
    shell = ["sh", "-c", f'"$@" {line}', "sh", *COMMAND]
    assert b"never written over" in subprocess.run(shell, capture_output=True).stderr
    assert files() == before


def test_printed_lines_and_a_file_do_not_share_a_name():
    shell = ["sh", "-c", '"$@" deal -e "action printoneline" -o a.pbn > a.pbn', "sh", *COMMAND]
    assert b"the same file" in subprocess.run(shell, capture_output=True).stderr


def test_an_included_rule_file_is_an_input(redouble):
    Path("mine.rules").write_text("system 1\nextends base.txt\n")
    Path("base.txt").write_text("system 1\nextends standard\n")
    write_boards(deals(count=1), "in.pbn")
    result = redouble("bid", "in.pbn", "--system", "mine.rules", "-o", "base.txt", "--to", "pbn")
    assert (result.status, Path("base.txt").read_text()[:8]) == (2, "system 1")


def test_python_writes_over_a_file_only_once_it_is_read():
    write_boards(deals(count=3), "in.pbn")
    before = files()
    with pytest.raises(InputError, match="never written over"):
        write_boards(read_boards("in.pbn", on_damage=print), "in.pbn")
    assert files() == before
    write_boards(list(read_boards("in.pbn"))[:2], "in.pbn")
    assert len(list(read_boards("in.pbn"))) == 2


def test_two_outputs_are_not_one_file(redouble):
    Path("a.lin").symlink_to("a.pbn")
    result = redouble("deal", "-e", "1", "-o", "a.pbn", "-o", "a.lin")
    assert (result.status, "the same file" in result.err, Path("a.pbn").exists()) == (
        2,
        True,
        False,
    )


def content(path):
    """Without what differs from run to run."""
    return re.sub(rb"[\d.]+ sec", b"", path.read_bytes())


@pytest.mark.slow
@every_job
def test_a_closed_pipe_costs_no_file(redouble, name):
    arguments, output = prepared(name, printing=True)
    arguments += {"deal": ["--seed", "1"], "dealer": ["-s1"]}.get(arguments[0], [])
    assert redouble(*arguments).status == 0
    whole = content(output)
    output.unlink()
    reader, pipe = os.pipe()
    os.close(reader)
    options = {"stdout": pipe, "stderr": pipe, "env": os.environ | {"PYTHONUNBUFFERED": "1"}}
    status = subprocess.run([*COMMAND, *arguments], stdin=subprocess.DEVNULL, **options).returncode
    os.close(pipe)
    assert (status, content(output)) == (0, whole)


@pytest.mark.slow
@every_job
def test_a_full_disk_is_named_and_leaves_the_older_file(name):
    import resource

    arguments, output = prepared(name)
    output.write_bytes(OLD)
    before = files()
    result = subprocess.run(
        [*COMMAND, *arguments],
        capture_output=True,
        stdin=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(OLD), len(OLD))),
    )
    assert result.returncode == 1
    assert f"error: {output}: File too large".encode() in result.stderr
    assert files() == before or (name in IN_PLACE and files().keys() == before.keys())


def interrupted(arguments, is_due, command=COMMAND):
    with Path("log").open("w+b") as log:
        options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": subprocess.PIPE}
        with subprocess.Popen([*command, *arguments], **options) as process:
            while not is_due(process) and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            errors = process.stderr.read().decode()
    Path("log").unlink()
    assert (process.returncode, "Traceback" in errors) == (130, False), errors
    return errors


def has_worked(process):
    """By the processor's time, which a busy machine does not stretch."""
    import psutil

    return sum(psutil.Process(process.pid).cpu_times()[:2]) > 3


@pytest.mark.slow
@every_job
def test_ctrl_c_keeps_the_input_and_the_work_done(name):
    arguments, output = prepared(name, size=300 if name == "gib -d" else 5000)
    if name in ("bid", "play", "match"):
        arguments.append("--threads=1")
    source = Path("in").read_bytes()
    interrupted(arguments, has_worked)
    left = files()
    assert left.pop("in") == source
    assert set(left) <= {output.name, f"{output}.resume"}
    if name == "solve":
        assert left["out.txt.resume"].count(b"answers") > 1
    elif output.suffix == ".pbn":
        boards = list(read_boards(output))
        assert any(board.tricks for board in boards) or "--double-dummy" not in arguments
        assert len(boards) == 5000 if name == "convert" else len(boards) > 0
    else:
        assert len(left[output.name]) > 50


def test_ctrl_c_ends_a_long_handout_at_the_page_that_it_has_reached():
    def is_being_drawn(_):
        return any(path.stat().st_size for path in Path().glob("*.part"))

    # A fast machine could draw even the longest handout within the usual grace.
    hasty = (
        "import sys; from redouble.cli.main import start; from redouble.services import export;"
        "export._SECONDS_OF_GRACE = 0; sys.exit(start())"
    )
    arguments = [
        "deal",
        "-e",
        "1",
        "-n",
        "5000",
        "--sheets",
        "records,seats,partnerships",
        "-o",
        "set.html",
    ]
    errors = interrupted(arguments, is_being_drawn, [sys.executable, "-c", hasty])
    pages = re.search(r"set.html: Ctrl-C ended it at page ([\d,]+)", errors)[1]
    drawn = Path("set.html").read_text(encoding="utf-8").count("<section")
    assert drawn == int(pages.replace(",", ""))


@pytest.mark.slow
@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("locked", ["a.dup", "b.pbn", "c.pdf"])
def test_all_files_appear_or_none(redouble, monkeypatch, locked, has_links):
    replace = os.replace

    def refuse(*_, **__):
        raise PermissionError(13, "Access is denied")

    def as_on_windows(old, new):
        (refuse if Path(new).name == locked else replace)(old, new)

    for name in ("a.dup", "c.pdf"):
        Path(name).write_bytes(OLD)
    monkeypatch.setattr(os, "replace", as_on_windows)
    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    result = redouble("deal", "-e", "1", "-o", "a.dup", "-o", "b.pbn", "-o", "c.pdf")
    assert (result.status, f"cannot replace {locked}" in result.err) == (1, True)
    assert "written to" not in result.err
    assert files() == {"a.dup": OLD, "c.pdf": OLD}

    hand = ["--hand", "K973.Q8642.J5.T4", "--samples", 9, "--seed", 1, "3NT", "1C"]
    redouble("compare", *hand, "--chart", "c.pdf", "-o", "b.pbn")
    assert (files() == {"a.dup": OLD, "c.pdf": OLD}) == (locked != "a.dup")


@pytest.mark.slow
def test_ctrl_c_counts_only_the_boards_that_a_file_got():
    errors = interrupted(["deal", "-e", "1", "-n", "9000", "-o", "set.dat"], has_worked)
    assert f"{len(list(read_boards('set.dat'))):,} boards written to set.dat." in errors
    assert errors.count("written to") == 1


@pytest.mark.parametrize("name", ["x.pbn", "x.lin", "x.jsonl", "x.dup", "x.dat", "x.line", "x.pdf"])
def test_no_file_is_written_without_boards(name):
    with pytest.raises(InputError, match="no boards"):
        write_boards([], name)
    assert not files()


def test_a_command_with_no_boards_to_write_says_so(redouble):
    result = redouble("match", "-n", 2, "--simulate", "none", "--worst", 1, "-o", "worst.lin")
    assert (result.status, "No file is written" in result.err, files()) == (0, True, {})


def written_days(*names):
    days = [list(deals(count=3, seed=seed)) for seed in range(len(names))]
    for day, name in zip(days, names, strict=True):
        write_boards(day, name)
    return [deal for day in days for deal in day]


@pytest.mark.parametrize(
    ("inputs", "rest"),
    [
        ("mon.pbn tue.pbn", "-o all.lin"),
        ("mon.pbn tue.lin", "-o all.lin"),
        ("mon.pbn tue.pbn wed.dup", "-o all.lin"),
        ("mon.pbn tue.pbn", "all.lin"),
        ("mon.pbn mon.lin", "--join -o all.lin"),
    ],
)
def test_files_are_joined(redouble, inputs, rest):
    dealt, before = written_days(*inputs.split()), files()
    assert redouble("convert", *inputs.split(), *rest.split()).status == 0
    assert [board.deal for board in read_boards("all.lin")] == dealt
    assert before.items() <= files().items()


@pytest.mark.parametrize("second", ["new.dup", "new.pbn", "other.lin"])
def test_a_second_name_that_is_new_is_written(redouble, second):
    dealt = written_days("mon.pbn")
    assert redouble("convert", "mon.pbn", second, "-o", "new.pdf").status == 0
    assert [board.deal for board in read_boards(second)] == dealt


def test_a_command_that_is_repeated_does_not_read_its_own_output(redouble):
    written_days("mon.pbn")
    command = ("convert", "mon.pbn", "bbo.lin", "-o", "handout.pdf")
    assert redouble(*command).status == 0
    before = files()
    assert (redouble(*command).status, files()) == (2, before)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mon.pbn mon.lin -o mon.pdf", "not clear whether to read or write"),
        ("mon.lin mon.pbn tue.pbn", "give -o OUT"),
        ("mon.pbn teu.pbn -o all.lin", "cannot read teu.pbn"),
        ("mon.pbn tue.pbn -o tue.pbn", "never written over"),
    ],
)
def test_convert_does_not_guess_which_file_to_write(redouble, line, cause):
    written_days("mon.pbn", "mon.lin", "tue.pbn")
    before = files()
    result = redouble("convert", *line.split())
    assert (result.status, cause in result.err, files()) == (2, True, before)
