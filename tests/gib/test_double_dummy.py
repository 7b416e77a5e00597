"""`redouble gib -d`, as people and GIB's callers use it."""

import random
import re
import shlex
import shutil
import subprocess

import pytest

from redouble.bridge.deals import Deal
from redouble.bridge.positions import Position
from tests.support.common import COMMAND, ROOT, random_deal

SEED = ROOT.parent / "shared" / "seeds" / "004_054373ed30d4d281.txt"
# Notrump by East makes 9 tricks, and 10 after the king of spades is led.
HANDS = "n Q73.AQ52.762.Q83\ne AT54.K6.KQT43.K9\ns K9862.873.98.J74\nw J.JT94.AJ5.AT652\n"
FULL = HANDS + "s n\n"
# South takes all three by finessing, and only two by rising with the ace.
FINESSE = "n AQ.2..\ne 54.3..\ns 32.A..\nw KJ.4..\ns n\n"
PROMPT = "Enter command: "


@pytest.fixture
def gib(redouble):
    """Gives the output after the banner."""

    def run(*arguments, script=""):
        result = redouble("gib", *arguments, script=script)
        return result._replace(out=result.out.partition("\n\n")[2])

    return run


@pytest.fixture
def wander(gib):
    """Gives each command's answer, and the errors."""

    def run(problem, *commands):
        result = gib("-dw", script=problem + "\n".join([*commands, "q"]))
        assert result.status == 0
        steps = result.out.split(PROMPT)[1:-1]
        return [step.partition("\n")[2].rstrip("\n") for step in steps], result.err

    return run


@pytest.fixture
def saved(tmp_path):
    def save(text, name="problem"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.mark.skipif(not SEED.exists(), reason="needs ../shared/seeds")
def test_the_sample_in_gibs_manual(gib):
    text = re.search(r"FORMAT Here is a sample: (.*?) The first four", SEED.read_text())[1]
    assert gib("-d", script=text).out == "8\n"
    assert gib("-d", script=text.rpartition(" ")[0]).out == "7\n"


def test_problems_in_a_row_from_a_file_or_standard_input(gib, saved):
    text = f"{FULL}{FULL}sk\n\n# an ending\n{FINESSE}.\n{FINESSE}s2 sj\nsa\n"
    assert gib("-d", script=text) == (0, "4\n3\n3\n2\n", "")
    assert gib("-d", "-q", saved(text)) == (0, "4\n3\n3\n2\n", "")


def test_dealer_reads_north_souths_tricks_from_one_character(redouble, saved, debian_libdds):
    rng, seen = random.Random(2), ""
    for case in range(20):
        hands, leader, trump = [".".join(hand) for hand in random_deal(rng)], case % 4, case % 5
        text = "".join(f"{seat} {hand}\n" for seat, hand in zip("nesw", hands, strict=True))
        path = saved(f"{text}{'nesw'[leader]} {'shdcn'[trump]}\n")
        # As fscanf does with "%*[^\n]\n%c".
        digit = re.match(r"[^\n]+\s*(.)", redouble("gib", "-d", "-q", path).out)[1]
        tricks = debian_libdds.tricks(Deal.parse(" ".join(hands)).hands, trump, leader)
        assert digit == "0123456789ABCD"[13 - tricks if leader % 2 else tricks]
        seen += digit
    assert not seen.isdigit()


@pytest.mark.reference
def test_deals_own_gib_package_gets_its_tricks_and_leads(tmp_path):
    program = shutil.which("deal", path="/usr/games")
    if program is None:
        pytest.skip("needs Debian's deal package")
    (tmp_path / "bridge.exe").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} gib "$@"\n')
    (tmp_path / "bridge.exe").chmod(0o755)
    (tmp_path / "script.tcl").write_text(
        "source /usr/share/deal/lib/gib.tcl\ngib::directory .\nset gib::tmpfile problem\n"
        "north is Q73 AQ52 762 Q83\neast is AT54 K6 KQT43 K9\nsouth is K9862 873 98 J74\n"
        "proc write_deal {} {\nputs [list [gib::tricks east notrump] [tricks east notrump]]\n"
        "puts [gib::nstricks east notrump sk]\nputs [gib::holdingLeads east notrump] }\n"
    )
    command = [program, "-i", "script.tcl", "1"]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    tricks, after_lead, leads = out.splitlines()
    assert (tricks, after_lead) == ("9 9", "3")
    assert "S2" in leads.split()
    assert "SK" not in leads.split()


def test_the_hands_the_time_and_the_sentence(gib):
    out = gib("-dchv", script=FULL + "s6 sj").out
    assert re.sub(r"\d+ nodes and \d+\.\d\d", "some", out).splitlines() == [
        "",
        "                    S  Q 7 3",
        "                    H  A Q 5 2",
        "                    D  7 6 2",
        "                    C  Q 8 3",
        "S  ---                                  S  A 10 5 4",
        "H  J 10 9 4                             H  K 6",
        "D  A J 5                                D  K Q 10 4 3",
        "C  A 10 6 5 2                           C  K 9",
        "                    S  K 9 8 2",
        "                    H  8 7 3",
        "                    D  9 8",
        "                    C  J 7 4",
        "",
        "North to play to S6, J; no trumps",
        "Value 4 after some sec",
        "",
        " South can take 4 tricks.",
    ]


def test_the_red_suits_may_be_in_colour(gib):
    assert "\x1b[31mH  4" + " " * 36 + "H  3\x1b[0m\n" in gib("-dhC", script=FINESSE).out


def test_finished_tricks_are_counted_apart(gib):
    out = gib("-dv", script=FINESSE + "s2 sj sq s4 sa s5 s3 sk").out
    assert out == "\n South can take 1 trick.\n With 2 already won, that is 3 in all.\n"
    assert gib("-d", script=FINESSE + "s2 sj sq s4 sa s5 s3 sk h2 h3 ha h4").out == "0\n"


def test_the_summary_and_a_best_line_may_go_to_a_file(gib, tmp_path):
    explained = "SA 2\nSQ 3\nS: S2 SJ SQ S4\nN: H2 H3 HA H4\nS: S3 SK SA S5\n"
    assert gib("-dst", script=FINESSE + "s2 sj").out == "3\n" + explained
    assert gib("-dstf", tmp_path / "trace", script=FINESSE + "s2 sj").out == "3\n"
    assert (tmp_path / "trace").read_text() == explained


def test_switches_for_other_modes_take_their_values_and_change_nothing(gib, saved):
    assert gib("-dT", 50, "-m", 9, 9, "-l", 3, "-IC", "-o", 0.5, saved(FINESSE)) == (0, "3\n", "")


def test_wandering_with_every_command(wander):
    steps = {
        "x": "No card has been played.",
        "s": "S3 S2 HA",
        "ms2": "",
        "M SJ": "",
        "c": "Cached value: none",
        "p": "SA 2\nSQ 3",
        "C": "Cached value: 3\nSA 2\nSQ 3",
        "g 3": "",
        "P": "SA- 2\nSQ+ 3",
        "msa": "",
        "v": " South can take 2 tricks.",
        "b": "",
        "msq": "",
        "ms4": "",
        "V": " South can take 2 tricks.\n With 1 already won, that is 3 in all.",
        "mh2": "",
        "X": "S: S2 SJ SQ S4\nN: H2",
    }
    (*answers, goal, hands, listed), errors = wander(FINESSE, *steps, "p", "h", "?")
    assert (answers, errors) == (list(steps.values()), "")
    assert goal == "H3+ 2"
    assert hands.endswith("East to play to H2; no trumps\nCached value: 2\nH3+ 2")
    assert {line[0] for line in listed.splitlines()} >= set("bchmpqsvx?")


@pytest.mark.slow
def test_values_along_a_random_play_agree_with_libdds(wander, debian_libdds):
    rng, commands, expected = random.Random(4), [], []
    position = Position(" ".join(HANDS.split()[1::2]), "H", "S")
    while position.tricks_left:
        trick = [card.bit for card in position.trick]
        values = debian_libdds.card_values(position.hands, 1, int(position.trick_leader), trick)
        if position.turn % 2:
            values = {bit: position.tricks_left - tricks for bit, tricks in values.items()}
        cards = position.legal_cards()
        expected += ["\n".join(f"{card} {values[card.bit]}" for card in cards)]
        expected += [f"Cached value: {(min if position.turn % 2 else max)(values.values())}"]
        expected[-1] += "\n" + expected[-2]
        position = position.play(rng.choice(cards))
        commands += ["p", "c", f"m{position.played[-1]}"]
    answers, _ = wander(HANDS + "s h\n", *commands, "p")
    assert list(filter(None, answers)) == [*expected, "No cards are left."]


def test_wandering_goes_on_after_mistakes(wander):
    answers, errors = wander(FINESSE, "b", "help", "m", "msz", "msa", "ms2", "mh4", "g x", "s")
    assert answers[-1] == "SK SJ"
    causes = ["no card has", "not a command", "needs a card", "not a card", "North's", "revoke"]
    for line, cause in zip(errors.splitlines(), [*causes, "needs a number"], strict=True):
        assert cause in line


def test_each_problem_of_a_file_is_wandered_with_commands_from_standard_input(gib, saved):
    out = gib("-dw", saved(FINESSE + FINESSE + "ha"), script="s\nq\ns\n").out
    assert out == f"3\n{PROMPT}s\nS3 S2 HA\n{PROMPT}q\n3\n{PROMPT}s\nH4\n{PROMPT}\n"


def test_argument_lines_come_from_standard_input_or_a_file(gib, saved):
    lines = f'-d "{saved(FULL, "a b")}"\n-d\n{FINESSE}s2 sj sa\n-q -x\n-d never\n'
    expected = "Enter argument line: 4\nEnter argument line: 2\nEnter argument line: "
    assert gib(script=lines) == (0, expected, "")
    assert gib("-i", saved(lines)) == (0, expected, "")


def test_a_program_can_converse_and_u_survives_its_errors(saved):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*COMMAND, "gib", "-u"], stdin=pipe, stdout=pipe, stderr=pipe, text=True
    ) as child:

        def answer_to(line):
            print(line, end="", file=child.stdin, flush=True)
            text = ""
            while not text.endswith("Enter argument line: "):
                text += child.stdout.read(1) or pytest.fail(f"ended after {text!r}")
            return text.removesuffix("Enter argument line: ")

        assert answer_to("").count("\n") == 2
        assert answer_to("-d absent\n") == ""
        assert answer_to(f"-d {saved(FULL)}\n") == "4\n"
        assert answer_to(f"-d\n{FINESSE}.\n") == "3\n"
        assert "cannot read absent" in child.communicate("q\n-q -x\n")[1]
    assert child.returncode == 2


@pytest.mark.parametrize(
    "text",
    [
        FULL.lower().replace("\n", " "),
        FULL.upper().replace("\n", "\r\n\r\n").replace("T", "10").encode("utf-16"),
        "\ufeff" + HANDS.replace("n ", "North:\t") + "South NT",
        "".join(reversed(HANDS.splitlines(keepends=True))) + "sn",
    ],
)
def test_problems_as_people_type_them(gib, text):
    assert gib("-d", script=text) == (0, "4\n", "")


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ("-d", "", "standard input has no double-dummy problem"),
        ("-d", HANDS, "line 1: the input ends before this problem has the leader"),
        ("-d", FULL.replace("w J.JT94.AJ5.AT652\n", ""), "line 4: expected a hand for West"),
        ("-d", FULL.replace("w J", "e J"), "line 4: expected a hand for West, but found a second"),
        ("-d", FULL.replace("w J", "w A"), "line 1: the card SA is dealt twice"),
        ("-d", FULL.replace("w J", "w "), "line 1: the hands are uneven"),
        ("-d", HANDS + "x n", "line 5: 'x' is not a seat"),
        ("-d", HANDS + "s z", "line 5: 'z' is not a strain"),
        ("-d", FULL + "s2\nh4", "line 7: trick 1: H4 is a revoke"),
        ("-dw", FULL + "sz\nq", "line 6: 'SZ' is not a card"),
        ("-d absent", "", "cannot read absent"),
        ("-d a b", "", "one file"),
        ("-dy", FULL, "-y is not a switch"),
        ("-d -T soon", FULL, "-T needs a number"),
        ("-d -m 5", FULL, "-m needs two numbers"),
        ("-dH", FULL, "-d and -H would read the same input"),
    ],
)
def test_bad_input_gets_a_message_and_no_answer(gib, arguments, text, message):
    result = gib(*arguments.split(), script=text)
    assert result.status == 2
    assert message in result.err
    assert not re.search(r"\d", result.out)


def test_it_starts_without_the_robot(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    problem = b"n A... e K... s Q... w J... s n"
    result = subprocess.run([*COMMAND, "gib", "-d"], input=problem, capture_output=True, check=True)
    assert b"redouble.gib.double_dummy" in result.stderr
    assert not re.search(rb"redouble\.(robot|services)", result.stderr)
