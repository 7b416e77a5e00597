"""What only a real process shows: signals, pipes, terminals, encodings and memory."""

import os
import re
import shlex
import signal
import subprocess
import time

import pytest

from tests.support.common import COMMAND, WORKLOADS, one_line_deals, statistic

pytestmark = pytest.mark.timeout(120)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or terminals")

NEVER = "hcp(north) % 2 and hcp(east) % 2 and hcp(south) % 2 and hcp(west) % 2 == 0"


def started(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes)


def finished(*arguments, script=b"", **environment):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=script, capture_output=True, env=os.environ | environment)


def wait_until(happened):
    while not happened():
        time.sleep(0.02)


@posix_only
def test_an_interrupt_keeps_the_deals_and_their_statistics(tmp_path):
    script, output = tmp_path / "long.dl", tmp_path / "out.txt"
    script.write_text("produce 9999999999 action printoneline, frequency(1, 1, 1)")
    with output.open("wb") as file, started("dealer", script, stdout=file) as process:
        wait_until(lambda: output.stat().st_size)
        process.send_signal(signal.SIGINT)
        assert b"Interrupted" in process.stderr.read()
    out = output.read_text()
    assert process.returncode == 130
    assert len(one_line_deals(out)) == statistic(out, "Produced")
    assert f"    1\t{len(one_line_deals(out)):8}\n" in out


@posix_only
def test_an_interrupt_ends_the_solving_and_keeps_what_is_solved(tmp_path):
    script, output = tmp_path / "long.dl", tmp_path / "out.txt"
    script.write_text("produce 999999 action printoneline(dds(north, clubs)), frequency(1, 1, 1)")
    options = {"env": os.environ | {"PYTHONUNBUFFERED": "1"}}
    with output.open("wb") as file, started("dealer", script, stdout=file, **options) as process:
        wait_until(lambda: output.stat().st_size)
        process.send_signal(signal.SIGINT)
        assert b"Interrupted" in process.stderr.read()
    out = output.read_text()
    assert process.returncode == 130
    assert f"    1\t{len(one_line_deals(out)):8}\n" in out


@posix_only
def test_an_interrupt_leaves_a_whole_pbn_file(tmp_path):
    path = tmp_path / "set.pbn"
    with started("deal", "-e", "hcp(north) > 20", "-n", 10**10, "-o", path) as process:
        wait_until(lambda: any(each.stat().st_size for each in tmp_path.iterdir()))
        process.send_signal(signal.SIGINT)
        kept = re.search(rb"The ([\d,]+) deals", process.stderr.read())[1]
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text().count('[Result ""]\n') == int(kept.replace(b",", b""))


@pytest.mark.slow
@posix_only
def test_a_search_that_finds_nothing_says_so_while_it_runs():
    with started("deal", "-e", NEVER, "--effort", 10**15) as process:
        assert b"No deal has matched" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130


@pytest.mark.slow
def test_the_time_limit_ends_only_a_run_with_no_deals():
    result = finished("dealer", "-t1", "-g", 10**15, script=NEVER.encode())
    assert (result.returncode, statistic(result.stdout.decode(), "Produced")) == (1, 0)
    result = finished("dealer", "-t1", "-g", 10**8, script=b"action average 1")
    assert (result.returncode, result.stderr) == (0, b"")


@posix_only
def test_a_closed_pipe_ends_the_run_quietly():
    with started("deal", "-e", "1", "-n", 10**10) as process:
        assert process.stdout.readline().startswith(b"Board 1")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.slow
@posix_only
def test_a_terminal_gets_a_progress_bar_with_the_time_left():
    import pty

    screen, terminal = pty.openpty()
    arguments = ("deal", "-e", "action average 1", "-n", 10**11)
    with started(*arguments, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        shown = b""
        while not re.search(rb"[\d,]+ deals, \d+:\d\d:\d\d left", shown):
            shown += os.read(screen, 1000)
        process.kill()
    os.close(screen)
    os.close(terminal)
    assert b"%" in shown


@posix_only
def test_a_closed_standard_output_is_no_obstacle(tmp_path):
    command = shlex.join([*COMMAND, "deal", "-e", "1", "-o", str(tmp_path / "set.pbn")])
    subprocess.run(f"{command} >&- 2>&-", shell=True, check=True)
    assert (tmp_path / "set.pbn").read_text().count("[Deal ") == 40


@posix_only
def test_termination_leaves_no_draft_behind(tmp_path):
    with started("deal", "-e", "1", "-n", 10**10, "-o", tmp_path / "set.pbn") as process:
        wait_until(lambda: any(each.stat().st_size for each in tmp_path.iterdir()))
        process.terminate()
    assert list(tmp_path.iterdir()) == []


@posix_only
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "set.pbn")
    with started("deal", "-e", "1", "-o", pipe) as process:
        assert pipe.read_text().count("[Deal ") == 40
        process.communicate()
    assert pipe.is_fifo()


def test_a_console_without_suit_symbols_gets_letters():
    script = "action printall, frequency(1, 1, 1)"
    out = finished("deal", "-e", script, "-n", 1, PYTHONIOENCODING="cp1252").stdout.decode("ascii")
    assert re.match(r"Board 1 +S ", out)
    assert "####" in out


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_labels_keep_the_scripts_bytes_as_in_dealer(encoding):
    script = 'action printes("Cœur")'.encode(encoding)
    assert finished("dealer", "-v", "-p1", script=script).stdout == "Cœur".encode(encoding)


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    ("action", "few", "many"),
    [("average hcp(west)", 2_000_000, 20_000_000), ("printoneline, print(east)", 150_000, 900_000)],
)
def test_memory_does_not_grow_with_the_deals(tmp_path, action, few, many):
    script = tmp_path / "many.dl"
    script.write_text(f"{(WORKLOADS / 'notrump_opening.dl').read_text()} action {action}")
    # A fresh parent, since a child's peak starts from that of the process that forked it.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )

    def peak(count):
        arguments = [*COMMAND, "dealer", "--threads=1", f"-p{count}", str(script)]
        return int(subprocess.check_output([COMMAND[0], "-c", measure, *arguments]))

    assert peak(many) < 1.25 * peak(few)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["solve", "-"], b'[Deal "N:A... K... Q... J..."]'),
        (["solve", "-"], b"N:A... K... Q... J..."),
        (["gib", "-d"], b"n A... e K... s Q... w J... s n"),
    ],
)
def test_solving_starts_without_numpy_or_the_script_language(arguments, text):
    result = finished(*arguments, script=text, PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0
    assert b"redouble.solver.solver" in result.stderr
    assert not re.search(rb"numpy|redouble\.languages", result.stderr)


@posix_only
def test_a_descriptors_path_is_written_where_it_stands(tmp_path):
    command = [*COMMAND, "deal", "-e", "1", "-n", "2", "--to", "line", "-o", "/dev/stdout"]
    assert subprocess.run(command, capture_output=True, check=True).stdout.count(b"|") == 6
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as file:
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
    assert (log.read_text()[:4], log.read_text().count("|")) == ("old\n", 6)


@pytest.mark.parametrize(
    "arguments",
    [
        ["compare", "--hand", "K973.Q8642.J5.T4", "--samples", 2, "game in ♥: 4H", "3NT"],
        ["deal", "-e", 'action printes("game in ♥")', "-n", 1],
    ],
)
def test_every_command_spells_out_a_suit_that_the_console_lacks(arguments):
    result = finished(*arguments, PYTHONIOENCODING="cp1252")
    assert (result.returncode, b"game in H" in result.stdout) == (0, True)
