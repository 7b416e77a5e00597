"""`redouble match --remote`, with scripted clients."""

import json
import os
import re
import signal
import socket
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial

import pytest

from redouble import read_boards
from redouble.cli.commands import match as match_command
from redouble.cli.main import main
from redouble.robot.match import RobotTeam
from tests.support.bluechip_mocks import NAMES, WAIT_SECONDS, Novice, Peer, hand_text, in_background

SOLID = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
FLAT = "N:AKQJ.AKQ.AKQ.AKQ T98.JT98.JT9.JT9 765.765.8765.876 432.432.432.5432"
# Dummy wins tricks and leads.
SHARED = "N:AKQJ.AKQ.432.432 T98.JT98.JT9.JT9 765.765.AKQ5.AKQ 432.432.876.8765"
PASSING = 'system 1\nopening\n  P "Nothing"\ngeneral after ...\n  P "Nothing more"\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pass.rules").write_text(PASSING)


def write_boards(*deals, first=1):
    with open("set.pbn", "w") as file:  # noqa: PTH123
        for number, deal in enumerate(deals, first):
            file.write(f'[Board "{number}"]\n[Deal "{deal}"]\n\n')


@pytest.fixture
def table(redouble, monkeypatch):
    """Runs a match, and each of `clients` with its port. Gives the result and theirs."""

    def run(arguments, *clients):
        port, tell = Future(), match_command.tell

        def overhear(text):
            tell(text)
            if found := re.match(r"Listening on 127\.0\.0\.1:(\d+) ", text):
                port.set_result(int(found[1]))

        monkeypatch.setattr(match_command, "tell", overhear)
        running = [in_background(lambda c=c: c(port.result(WAIT_SECONDS))) for c in clients]
        common = f"set.pbn --listen 0 --timeout {WAIT_SECONDS} --threads 1"
        common += "" if "--bidding-only" in arguments else " --samples 1 --plan none"
        result = redouble("match", *common.split(), "--pause", 0, *arguments.split())
        return result, [each.result(WAIT_SECONDS) for each in running]

    return run


def novice(seat, calls, contracts, then=""):
    def client(port):
        with Peer.at(port) as peer:
            Novice(peer, seat, calls, contracts).session(["Ups", "Sides"][seat % 2])
            if then is not None:
                peer.follow(then)
                peer.rest()
            return peer.heard

    return client


@pytest.mark.slow
def test_four_programs_play_both_rooms(table):
    write_boards(SHARED, FLAT, first=2)
    # The closed room is turned, so that East has North's cards. Board 3 is passed out.
    calls = [
        [["bids 3NT Alert. To play"], [], [], []],
        [[], ["bids 1NT"], [], []],
        [[]] * 4,
        [[]] * 4,
    ]
    contracts = [(0, "N"), (1, "N"), None, None]
    clients = [novice(seat, calls[seat], contracts) for seat in range(4)]
    (status, out, err), heard = table("--remote both --json -o out.pbn", *clients)
    assert "for North, East, South and West." in err
    report = json.loads(out)
    # Dummy throws the ace of diamonds, so North takes 12 tricks: 690 against 240.
    assert (status, report["boards"], report["imps"]) == (0, 2, 10)
    assert report["first"] == {"team": "Ups", "declared": 1, "made": 1, "losses": []}
    north, east, south, _ = heard
    assert north[1:5] == [
        'Teams : N/S : "Ups" E/W : "Sides"',
        "Start of board",
        "Board number 2. Dealer East. N/S vulnerable.",
        "North's cards : S A K Q J. H A K Q. D 4 3 2. C 4 3 2.",
    ]
    assert "Board number 2. Dealer South. E/W vulnerable." in east
    assert "East's cards : S A K Q J. H A K Q. D 4 3 2. C 4 3 2." in east
    assert "Dummy to lead" in north
    assert "North bids 3NT Alert. To play" in east
    assert "North bids 3NT" in south
    for seat, lines in enumerate(heard):
        assert lines[-1] == "End of session"
        hands = [(n, line.partition("'")[0]) for n, line in enumerate(lines) if "cards" in line]
        assert [owner for _, owner in hands if owner != "Dummy"] == [NAMES[seat]] * 4
        before_dummy = [lines[n - 1] for n, owner in hands if owner == "Dummy"]
        assert len(before_dummy) == (2 if seat < 2 else 1)
        assert all(re.search(" plays | to lead", line) for line in before_dummy)
    saved = list(read_boards("out.pbn"))
    assert [(str(b.deal), str(b.contract), len(b.play), b.tags["North"]) for b in saved] == [
        (SHARED, "3NT", 52, "Ups"),
        (SHARED, "1NT", 52, "Sides"),
        (FLAT, "None", 0, "Ups"),
        (FLAT, "None", 0, "Sides"),
    ]
    assert [(b.declarer.letter, b.result) for b in saved[:2]] == [("N", 12)] * 2
    assert saved[0].annotations.calls[3][:2] == ("To play", True)


@pytest.mark.slow
def test_our_client_plays_at_our_table_as_the_robot_does_alone(table, redouble, monkeypatch):
    # The protocol shows nobody's system.
    monkeypatch.setattr(RobotTeam, "system", None)
    write_boards("N:AQ74.J32.AQJ95.T K98.AQT5.KT82.86 J6532.8.43.KQ953 T.K9764.76.AJ742")
    robot = ["--book", "--no-plan", "--samples", "1", "--seed", "5", "--threads", "1"]
    robot += ["--pause", "0"]
    clients = [
        lambda port, seat=seat: main(["join", str(port), "--seat", seat, *robot]) for seat in "NS"
    ]
    result, statuses = table("--remote first --simulate none --seed 5 -o far.pbn", *clients)
    assert (result.status, statuses) == (0, [0, 0])
    alone = "set.pbn --play --plan none --simulate none --samples 1 --seed 5 -o near.pbn"
    redouble("match", *alone.split())
    far, near = (next(iter(read_boards(name))) for name in ("far.pbn", "near.pbn"))
    assert (far.auction, far.play, len(far.play)) == (near.auction, near.play, 52)


def test_our_client_only_bids_at_our_table_as_the_robot_does_alone(table, redouble):
    write_boards(SHARED, FLAT, SOLID, first=2)
    robot = ["--book", "--threads", "1", "--pause", "0", "--ew-system", "sayc"]
    clients = [
        lambda port, seat=seat: main(["join", str(port), "--seat", seat, *robot]) for seat in "NS"
    ]
    common = "--second sayc --simulate none --seed 5 --scoring total"
    far, statuses = table(f"--remote first --bidding-only {common} -o far.pbn", *clients)
    assert (far.status, statuses, far.out.count(", not played")) == (0, [0, 0], 12)
    near = redouble("match", "set.pbn", *common.split(), "-o", "near.pbn")
    assert near.out.splitlines()[3] in far.out.splitlines()
    far, near = ([(b.auction, b.result) for b in read_boards(n)] for n in ("far.pbn", "near.pbn"))
    assert far == near


def test_a_bidding_match_at_matchpoints_with_a_program_that_expects_no_play(table):
    write_boards(SOLID)

    def client(seat, port):
        name = NAMES[seat]
        with Peer.at(port) as peer:
            peer.say(f'Connecting "Ups" as {name} using protocol version 18')
            peer.follow(f'< {name} ("Ups") seated\n> {name} ready for teams')
            peer.follow('< Teams : N/S : "Ups" E/W : "Redouble". Playing MP')
            peer.say(f"{name} ready to start")
            # North opens 1S with all the spades. With the board turned, it opens 4C with the clubs.
            for dealer, call in enumerate(["bids 1S", "bids 4C"]):
                peer.follow(f"< Start of board\n> {name} ready for deal")
                peer.hear()
                peer.say(f"{name} ready for cards")
                peer.hear()
                Novice(peer, seat, [], []).bid(dealer, [] if seat else [call])
            return peer.rest()

    options = "--remote first --second pass.rules --bidding-only --scoring matchpoints --json"
    (status, out, _), last_words = table(options, partial(client, 0), partial(client, 2))
    assert (status, last_words) == (0, [["End of session"]] * 2)
    # 260 at one table, and 190 at the other.
    assert [json.loads(out)[key] for key in ("percent", "imps")] == [100, 10]


SECOND_BOARD = """
    < Start of board
    > {me} ready for deal
    < Board number 2. Dealer East. N/S vulnerable.
    > {me} ready for cards
"""
NORTH = (
    SECOND_BOARD.format(me="North")
    + """
    < North's cards : S A K Q J. H A K Q. D A K Q. C A K Q.
    > North ready for East's bid
    < East passes
    > North ready for South's bid
    < South bids 1C
    > North ready for West's bid
    < West passes
"""
)
SOUTH = (
    SECOND_BOARD.format(me="South")
    + """
    > South ready for East's bid
    > South bids 1C
    > South ready for West's bid
    > South ready for North's bid
    > South ready for East's bid
    > South ready for West's card to trick 1
    > South ready for dummy
"""
)
# North is dummy, and holds every suit that West can lead.
AS_DUMMY = "> North passes\n> North ready for East's bid\n> North ready for West's card to trick 1"
REMOTE_FIRST = "--remote first --second pass.rules --simulate none -o out.pbn"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("norths", "souths", "culprit", "reply", "cause"),
    [
        ("> North bids 1C", "", 0, "Illegal bid", "illegal call 4: North's 1C is insufficient"),
        ("> North doubles", "", 0, "Illegal bid", "North's X needs an opponent's bid"),
        ("> South passes", "", 0, "", "sent 'South passes' instead of its call"),
        ("> " + "x" * 9000, "", 0, "", "sent a line of more than 4,096 characters"),
        (
            "> North passes\n> North ready for West's bid",
            "",
            0,
            "",
            "instead of 'North ready for East's bid'",
        ),
        (AS_DUMMY, "> North plays JH", 2, "Illegal card", "cannot play HJ: it is not in that hand"),
    ],
    ids=["insufficient", "double", "seat", "long", "request", "card"],
)
def test_a_fault_is_named_and_finished_boards_are_kept(
    table, norths, souths, culprit, reply, cause
):
    write_boards(SOLID, FLAT)
    clients = [
        novice(seat, [[], []], [None, None], script)
        for seat, script in ((0, NORTH + norths), (2, SOUTH + souths))
    ]
    (status, out, err), (north, south) = table(REMOTE_FIRST, *clients)
    error = err.splitlines()[-1]
    assert status == 1
    assert error.startswith(f'error: board 2, open room: {NAMES[culprit]} ("Ups") ')
    assert cause in error
    guilty, innocent = (south, north) if culprit else (north, south)
    last_words = [*filter(None, [reply]), "E" + error[1:], "End of session"]
    assert guilty[-len(last_words) :] == last_words
    assert innocent[-1] == "End of session"
    assert not any("Error" in line for line in innocent)
    assert "1 board, seed" in out
    assert [board.number for board in read_boards("out.pbn")] == [1, 1]


def test_a_revoke_is_refused(table):
    write_boards(FLAT, first=2)

    def south(port):
        with Peer.at(port) as peer:
            Novice(peer, 2, [], []).session("Ups")
            peer.follow(SOUTH)
            lead = next(line for line in iter(peer.hear, None) if "West plays" in line)
            peer.say(f"North plays A{'H' if lead.endswith('S') else 'S'}")
            return peer.rest()

    result, (_, heard) = table(REMOTE_FIRST, novice(0, [], [], NORTH + AS_DUMMY), south)
    assert (result.status, result.out, heard[1]) == (1, "", "Illegal card")
    assert result.err.endswith(" must be followed\n")
    assert not os.path.exists("out.pbn")  # noqa: PTH110


@pytest.mark.slow
@pytest.mark.parametrize(
    ("then", "option", "cause"),
    [
        (None, "", "closed the connection instead of sending 'North ready for deal'"),
        ("", "--timeout 2", "did not send 'North ready for deal' within 2 seconds"),
    ],
)
def test_a_program_that_leaves_or_hangs(table, then, option, cause):
    write_boards(SOLID, FLAT)
    clients = novice(0, [[], []], [None, None], then), novice(2, [[], []], [None, None])
    (status, _, err), _ = table(f"{REMOTE_FIRST} {option}", *clients)
    assert status == 1
    assert err.endswith(
        f'Stopped after 1 board.\nerror: board 2, open room: North ("Ups") {cause}\n'
    )
    assert len(list(read_boards("out.pbn"))) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_ends_a_wait_and_keeps_the_boards(table):
    write_boards(SOLID, FLAT)

    def north(port):
        with Peer.at(port) as peer:
            Novice(peer, 0, [[], []], [None, None]).session("Ups")
            peer.follow("< Start of board")
            os.kill(os.getpid(), signal.SIGINT)
            return peer.rest()

    result, (heard, _) = table(REMOTE_FIRST, north, novice(2, [[], []], [None, None]))
    assert (result.status, heard) == (130, ["End of session"])
    assert len(list(read_boards("out.pbn"))) == 2


def connecting(team, seat, version=18):
    return f'Connecting "{team}" as {seat} using protocol version {version}'


def test_refusals_do_not_end_the_wait(table):
    write_boards(SOLID)
    refused = {
        connecting("A", "North"): "asked for 'North', which is taken",
        connecting("A", "East"): "asked for 'East', which is taken",
        connecting("A", "Middle"): "asked for 'Middle', which is not a seat",
        connecting("A", "West", 17): "uses protocol version 17, but this table uses 18",
        connecting("B", "West"): 'is of team "B", but East is of "A"',
        connecting("", "West"): "needs a team name",
        "hello": "sent 'hello' instead of 'Connecting",
    }

    def programs(port):
        with ExitStack() as stack:
            stack.enter_context(Peer.at(port)).say("Conn", end="")
            with Peer.at(port) as fickle:
                fickle.follow(f'> {connecting("C", "East")}\n< East ("C") seated')
                fickle.socket.shutdown(socket.SHUT_WR)
                fickle.rest()
            east = stack.enter_context(Peer.at(port))
            east.follow(f'> {connecting("A", "ANYPL")}\n< East ("A") seated')
            for greeting, cause in refused.items():
                with Peer.at(port) as peer:
                    peer.say(greeting)
                    (answer,) = peer.rest()
                    assert answer.startswith(f"Error: your program {cause}")
                    assert answer.endswith("Waiting for West.")
            west = stack.enter_context(Peer.at(port))
            west.follow(f'> {connecting("A", "ANYPL")} v1.2\n< West ("A") seated')
            # As WBridge5 spells it.
            for peer, me in ((east, "EAST"), (west, "WEST")):
                peer.say(f"{me} ready for teams\r\n{me} ready to start")
                for dealer in (0, 1):
                    peer.say(f"{me} ready to start\n{me} ready for deal\n{me} ready for cards")
                    for name in map(str.upper, NAMES[dealer:] + NAMES[:dealer]):
                        peer.say(f"{me} PASSES" if name == me else f"{me} ready for  {name}'s bid")
            return east.rest()

    result, (heard,) = table("--remote second --first pass.rules --simulate none", programs)
    assert result.status == 0
    assert heard[0] == 'Teams : N/S : "Redouble" E/W : "A"'
    assert [line for line in heard if "cards" in line] == [
        f"East's cards : {hand_text(suit)}" for suit in "HS"
    ]
    assert all(cause in result.err for cause in refused.values())
    assert "Second: A\n" in result.out


def test_nobody_comes(table):
    write_boards(SOLID)
    (status, _, err), _ = table("--remote second --timeout 0.05")
    assert status == 1
    assert err.endswith("error: East and West did not connect within 0.05 seconds\n")


def test_a_port_that_is_in_use(table):
    write_boards(SOLID)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        (status, _, err), _ = table(f"--remote second --listen {port}")
    assert status == 1
    assert err.startswith(f"error: cannot listen on 127.0.0.1:{port}: ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--remote first", "board 1 is an ending"),
        ("--remote first --first pass.rules", "drop --first"),
        ("--remote both --simulate second", "cannot name it"),
        ("--remote both --cluster local", "drop --cluster"),
        ("--play", "need --remote"),
        ("--remote first --bidding-only --play", "give one of them"),
        ("--remote first --bidding-only --time 5", "drop --bidding-only"),
    ],
)
def test_bad_input_seats_nobody(table, arguments, message):
    write_boards("N:A... K... Q... J...")
    (status, _, err), _ = table(arguments)
    assert (status, "Listening" in err) == (2, False)
    assert message in err
