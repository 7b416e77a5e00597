import json
import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.support.common import COMMAND
from tests.support.solver_deals import DEAL, FINESSE, SLOW_DEAL

pytestmark = pytest.mark.timeout(120)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or terminals")

# As libdds gives them.
TRICKS = {
    **dict.fromkeys("NS", {"S": 5, "H": 4, "D": 1, "C": 2, "NT": 3}),  # noqa: RUF024
    **dict.fromkeys("EW", {"S": 8, "H": 9, "D": 11, "C": 10, "NT": 9}),  # noqa: RUF024
}
# Each side has two whole suits, so that its tables need no search.
SUIT_EACH = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"


def pbn(deal, **tags):
    return "".join(f'[{name} "{value}"]\n' for name, value in {"Deal": deal, **tags}.items())


@pytest.fixture
def answers(redouble):
    def solve(options, text=""):
        result = redouble("solve", "--json", *shlex.split(options), script=text)
        assert (result.status, result.err) == (0, "")
        return list(map(json.loads, result.out.splitlines()))

    return solve


def test_the_table_and_par_of_a_deal(answers):
    (answer,) = answers(f"--deal '{DEAL.lower()}' --vul ew --dealer w")
    assert (answer["deal"], answer["tricks"], answer["dealer"]) == (DEAL, TRICKS, "W")
    assert answer["par"] == {"score": -600, "contracts": ["3NT-EW", "5D-EW"]}


def test_an_ending_has_a_table_but_no_par(answers):
    (answer,) = answers(f"--deal '{FINESSE}'")
    assert (answer["tricks"]["S"]["NT"], answer["par"]) == (2, None)


@pytest.mark.parametrize("threads", [1, 3])
def test_each_board_has_its_own_vulnerability_unless_an_option_overrides_it(answers, threads):
    text = "\n".join(pbn(SUIT_EACH, Board=number) for number in (7, 8, 9, 10))
    found = answers(f"- --threads {threads}", text)
    assert [(each["board"], each["par"]["score"]) for each in found] == [
        (7, 2210),
        (8, 1510),
        (9, 1510),
        (10, 2210),
    ]
    assert {each["par"]["score"] for each in answers("- --vul none", text)} == {1510}


def test_a_wrong_stored_table_is_not_believed(redouble):
    result = redouble(
        "solve", "-", "--json", script=pbn(DEAL, DoubleDummyTricks="35412354129a9ba989ba")
    )
    assert (result.status, json.loads(result.out)["tricks"]) == (0, TRICKS)
    assert result.err == "warning: board 1: the file's own table has 10 for East in spades, not 8\n"


def test_a_right_stored_table_draws_no_warning(answers):
    assert answers("-", pbn(DEAL, DoubleDummyTricks="3541235412989ba989ba"))[0]["tricks"] == TRICKS


@pytest.mark.parametrize(
    ("options", "cards"),
    [
        ("--leader S", {"S3": 2, "S2": 2}),
        ("--leader N", {"SA": 1, "SQ": 1}),
        ("--leader S --played 'S2 S6'", {"SA": 1, "SQ": 2}),
        ("--declarer E --played S2 --played 6♠", {"SA": 1, "SQ": 2}),
        ("--played S2 S6 --leader S", {"SA": 1, "SQ": 2}),
        ("--declarer E --played ''", {"S3": 2, "S2": 2}),
        ("--leader S --played 'S2 S6 SA S4'", {"SQ": 0}),
        ("--leader S --played 'S2 S6 SA S4 SQ S5 S3 SK'", {}),
    ],
)
def test_the_cards_of_a_position(answers, options, cards):
    assert answers(f"--deal '{FINESSE}' --strain nt {options}")[0]["cards"] == cards


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--strain nt --declarer E", {"tricks": 9}),
        ("--strain ♦ --declarer N --memory 1", {"tricks": 1}),
        ("--strain nt --declarer E --at-least 9", {"makes": True}),
        ("--strain nt --declarer E --at-least 10", {"makes": False}),
        ("--contract 3NT --declarer E --vul EW", {"tricks": 9, "score": -600}),
        ("--contract '2s xx' --declarer N --vul EW", {"contract": "2SXX", "score": -1000}),
        (
            "--contract 5D --declarer W --against -400 -430 50",
            {"score": -400, "imps": [0, 1, -10], "matchpoints": 3},
        ),
        (
            "--strain nt --leader S --played 'SK SJ' --trace",
            {"declarer": "E", "trace": [9, 10, 10]},
        ),
    ],
)
def test_questions_about_one_declarer(answers, options, expected):
    (answer,) = answers(f"--deal '{DEAL}' {options}")
    assert {key: answer[key] for key in expected} == expected


@pytest.mark.parametrize(
    "scores",
    [
        "-400 --against 50 100 --against=-1100",
        "-400,50,100,-1100",
        "-400, 50,100 -1,100",
        "'-400 50 100 -1100'",
    ],
)
def test_every_score_to_compare_with_counts(answers, scores):
    (answer,) = answers(f"--deal '{DEAL}' --against {scores} --contract 5D --declarer W")
    assert answer["imps"] == [0, -10, -11, 12]


def test_a_file_may_follow_the_cards_played(answers, tmp_path):
    (path := tmp_path / "ending").write_text(FINESSE)
    (answer,) = answers(f"--strain nt --leader S --played S2 S6 '{path}'")
    assert answer["played"] == ["S2", "S6"]


def test_a_trace_names_a_missing_declarer(redouble):
    out = redouble("solve", "-", "--trace", script=pbn(DEAL, Contract="3NT", Declarer="?")).out
    assert out.endswith("No declarer is recorded for 3NT.\n")


def test_a_files_recorded_play_is_traced(redouble, answers):
    played = pbn(DEAL, Declarer="E", Contract="3NT", Play="S") + "SK SJ S3 SA\n*\n"
    text = "\n".join([played, pbn(DEAL, Declarer="W", Contract="5D"), pbn(DEAL)])
    traces = [each["trace"] for each in answers("- --trace", text)]
    assert traces == [[9, 10, 10, 10, 10], [11], None]
    out = redouble("solve", "-", "--trace", script=text).out
    assert re.findall(r"South's SK costs 1|No \w+ is recorded", out) == [
        "South's SK costs 1",
        "No play is recorded",
        "No contract is recorded",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "either a file or --deal"),
        ("missing.pbn", "cannot read missing.pbn"),
        ("--deal 'N:A... A... K... Q...'", "--deal: the card SA is dealt twice"),
        ("--deal 'N:A2... 3... K... Q...'", "North has 2"),
        ("DEAL --strain nt --leader S --played 'SK H4'", "H4 is a revoke: West must follow"),
        ("DEAL --strain nt --leader S --played SA", "South is to play, but SA is East's"),
        ("DEAL --strain nt --leader S --played S1", "--played: 'S1' is not a card"),
        ("DEAL --strain x --leader S", "--strain: 'x' is not a strain"),
        ("DEAL --vul some", "'some' is not a vulnerability"),
        ("DEAL --strain nt", "--leader or --declarer"),
        ("DEAL --leader N", "--strain"),
        ("DEAL --played SK", "--strain"),
        ("DEAL --trace", "--strain"),
        ("DEAL --strain nt --leader N --trace", "--played"),
        ("DEAL --strain nt --leader N --declarer N", "on the left of --declarer"),
        ("DEAL --strain nt --leader N --at-least 0", "--at-least goes with"),
        ("DEAL --strain nt --declarer N --at-least 14", "at most 13"),
        ("DEAL --strain nt --declarer N --against 50", "--against goes with"),
        ("DEAL --strain nt --contract 4S --declarer N", "not allowed with"),
        ("--contract 3NT --declarer N --against 400 p.pbn", "put the file first"),
        ("DEAL --contract 3NT --declarer N --against", "expected one argument"),
        ("DEAL --strain nt --leader S --played SK S1", "'S1' is taken for a file"),
        (f"'{DEAL}'", "give a deal as --deal"),
        (DEAL, "give a deal as --deal"),
        (f"DEAL --deal '{FINESSE}'", "--deal: give it only once"),
        ("DEAL --strain S --strain H --declarer N", "--strain: give it only once"),
        ("DEAL --strain S --declarer N --declarer S", "--declarer: give it only once"),
        ("DEAL --loud", "unrecognized arguments: --loud"),
        ("DEAL --memory 0", "at least 1"),
        (f"--deal '{FINESSE}' --contract 1NT --declarer N", "an ending has no score"),
    ],
)
def test_bad_input_names_its_cause(redouble, options, message):
    result = redouble("solve", *shlex.split(options.replace("DEAL", f"--deal '{DEAL}'")))
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize("threads", [1, 3])
def test_the_boards_before_a_damaged_one_are_answered(redouble, threads):
    text = "\n".join(map(pbn, [SUIT_EACH, SUIT_EACH, DEAL.replace("Q73", "K73"), SUIT_EACH]))
    result = redouble("solve", "-", "--json", "--threads", threads, script=text)
    assert (result.status, len(result.out.splitlines())) == (2, 2)
    assert re.search("line 5.*SK", result.err)


def test_a_play_that_does_not_fit_a_files_board_names_the_board(redouble):
    arguments = ("-", "--strain", "S", "--leader", "N", "--played", "SA")
    result = redouble("solve", *arguments, script=f"{SUIT_EACH}\n{DEAL}\n")
    assert result.status == 2
    assert "standard input, board 2: trick 1: North is to play" in result.err


@contextmanager
def started(path, *options, **streams):
    """A test that fails does not wait for the slow deals."""
    arguments = ["solve", path, "--memory=1", "--strain=NT", "--declarer=N", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    # Run as a shell's background job, the tests ignore SIGINT, and a child would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen([*COMMAND, *arguments], env=os.environ | {"TERM": "xterm"}, **pipes)
    signal.signal(signal.SIGINT, previous)
    with process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def slow_file(tmp_path):
    (path := tmp_path / "slow.pbn").write_text("\n".join(map(pbn, [SUIT_EACH, *[SLOW_DEAL] * 3])))
    return path


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("threads", [1, 2])
def test_answers_are_streamed_and_an_interrupt_ends_a_long_search(slow_file, threads):
    with started(slow_file, f"--threads={threads}") as process:
        assert process.stdout.readline().startswith(b"Board 1")
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"Interrupted.\n")
    assert process.returncode == 130


@pytest.mark.slow
@posix_only
def test_a_terminal_gets_a_progress_bar_with_the_time_left(slow_file):
    screen, terminal = os.openpty()
    with started(slow_file, "--threads=2", stderr=terminal):
        shown = b""
        while not re.search(rb"1 deal, \d+:\d\d:\d\d left", shown):
            shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert b"25%" in shown
