"""`redouble tcl`: its flags, its files, its errors and its ending."""

import signal
import subprocess
import sys

import pytest

from tests.support.common import COMMAND
from tests.support.tcl import ours, run, succeed, wild_lines

HANDS = ["AK52 - KQ72 A6542", "QJT AKQJ AJT KQJ", "987 T987 986 T98", "643 65432 543 73"]


@pytest.mark.parametrize(
    "flags",
    [
        [word for pair in zip(["-N", "-E", "-S", "-W"], HANDS, strict=True) for word in pair],
        ["-I", "line", "-l", "3"],
        ["-I", "line", "-e", "puts first", "-eputs second", "-lv", "2"],
        ["-t"],
    ],
)
def test_flags_match_deal(debian_deal, flags):
    mine, real = (
        program(*flags, stdin=wild_lines(12, longest=9)) for program in (ours, debian_deal)
    )
    assert succeed(mine).stdout
    assert (mine.stdout, mine.stderr) == (real.stdout, real.stderr)


def test_a_script_run_alone_gets_its_arguments(tmp_path):
    (tmp_path / "a.tcl").write_text("puts [list $argv0 $argc $argv]")
    assert succeed(ours("-x", "a.tcl", "-l", "b c", cwd=tmp_path)).stdout == "a.tcl 2 {-l {b c}}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_scripts_as_editors_save_them(tmp_path, encoding):
    text = "# caf\u00e9\r\nputs [string length \\\r\n caf\u00e9]\r\n\x1a junk"
    (tmp_path / "a.tcl").write_bytes(text.encode(encoding))
    assert succeed(ours("-x", "a.tcl", cwd=tmp_path)).stdout == "4\n"


def test_where_a_sourced_file_is_looked_for(tmp_path):
    files = {
        "format/pbn": "puts mine",
        "home/lib/table.tcl": "puts home",
        "scripts/beside.tcl": "puts beside",
        "scripts/a.tcl": "source format/pbn; source lib/table.tcl; source beside.tcl\n"
        "source /usr/share/deal/lib/score.tcl; puts [score {3 notrump} vul 9]",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = ours("-x", "scripts/a.tcl", cwd=tmp_path, env={"DEAL_HOME": str(tmp_path / "home")})
    assert succeed(result).stdout.split() == ["mine", "home", "beside", "600"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("set a 1\n\nputs $oops", 3),
        ("\nmain {\n  set a \\\n   1\n  if {$a} {\n    puts $oops\n  }\n}", 6),
        ("proc f {} {\n\n  return $oops\n}\nmain {\n  accept if {[f]}\n}", 3),
        ("namespace eval n {\n  proc f {} {\n    return $oops\n  }\n}\nmain {n::f}", 3),
        ("holdingProc f {A} {\n  set b 1\n  expr {$oops}\n}\nmain {accept if {[f north]}}", 3),
        ("proc e {} {return $oops}\nproc f {} {return $oops}\nproc g {} {return $oops}\nf", 2),
        ("\nshapecond f {$oops > 1}\nmain {accept if {[f north]}}", 2),
        ("\nproc write_deal {} {\n  puts $oops\n}", 3),
        ("source format/none\ndeal_finished {\n\n  puts $oops\n}", 4),
        ("\nmain {accept if {[spades north] == 10 && $oops}}", 2),
    ],
)
def test_an_error_shows_its_file_and_line(tmp_path, script, line):
    (tmp_path / "a.tcl").write_text(script)
    result = ours("-i", "a.tcl", cwd=tmp_path)
    assert result.returncode == 2
    assert result.stderr.startswith(f"a.tcl:{line}:")
    assert 'can\'t read "oops": no such variable' in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("script", ["\ndeal::input smartstack north balancd", "\nbreak\nputs on"])
def test_an_error_that_tcl_gives_no_place_has_its_line(tmp_path, script):
    (tmp_path / "a.tcl").write_text(script)
    for flags, name in ((["-i", "a.tcl"], "a.tcl"), (["-e", script], "-e")):
        result = ours(*flags, cwd=tmp_path)
        assert (result.returncode, result.stdout) == (2, "")
        assert result.stderr.startswith(f"{name}:2:")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-q"], "-q not recognized"),
        (["-i"], "-i requires argument"),
        (["a.tcl"], "A script needs -i"),
        (["-s", "soon"], "soon"),
        (["-i", "nonesuch.tcl"], "nonesuch.tcl: there is no such file"),
        (["-N", "AK Q J T"], "13"),
        (["-e", "main {"], "missing close-brace"),
    ],
)
def test_bad_arguments_are_named(flags, cause):
    result = ours(*flags)
    assert result.returncode == 2
    assert cause in result.stderr


@pytest.mark.parametrize(("ending", "status"), [("catch {exit 3}", 3), ("error no", 2)])
def test_what_was_written_outlives_the_ending(tmp_path, ending, status):
    script = f"puts [open kept w] file; puts screen; main {{{ending}; puts never}}"
    result = ours("-e", script, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (status, "screen\n")
    assert (tmp_path / "kept").read_text() == "file\n"


def started(*arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen([*COMMAND, "tcl", *arguments], stdout=pipe, stderr=pipe, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("forever", ["while 1 {catch {while 1 {}}}", "main {incr tries}"])
def test_ctrl_c_stops_any_script(forever):
    with started("-e", f"puts ready; flush stdout; {forever}") as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, "Interrupted.\n")


def test_a_reader_that_leaves_ends_the_run_quietly():
    with started("-l", "1000000000") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (1, "")


def test_without_tkinter_only_this_command_fails():
    start = "import sys; sys.modules['tkinter'] = None; from redouble.cli.main import start; "
    command = [sys.executable, "-c", start + "sys.exit(start())"]
    result = run(command, "tcl")
    assert result.returncode == 1
    assert "python3-tk" in result.stderr
    assert "Traceback" not in result.stderr
    assert succeed(run(command, "deal", "-e", "hcp(north) > 20", "-n", 1)).stdout
