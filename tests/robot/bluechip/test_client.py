"""`redouble join`, at scripted tables."""

import socket
import sys
import time

import pytest

from redouble.bridge.cards import Seat
from redouble.bridge.errors import CancelledError
from redouble.parallel.executor import INLINE
from redouble.robot.play.settings import PlaySettings
from redouble.services import join as join_service
from redouble.services.bid import load_systems
from tests.support.bluechip_mocks import NAMES, RANKS, WAIT_SECONDS, Peer, hand_text, in_background

RULES = """system 1
opening
  4S artificial agrees S "Long \u2660" S >= 13
  P "Nothing"
general after ...
  P "Nothing more"
"""
SEATING = """
    < Connecting "Us" as North using protocol version 18
    > North ("Us") seated
    < North ready for teams
    > Teams : N/S : "Us". E/W : "Them"
    < North ready to start
"""
DEALING = f"""
    > Start of Board
    < North ready for deal
    > Board number 7. Dealer North. Both vulnerable.
    < North ready for cards
    > North's cards : {hand_text("S")}
    < North bids 4S Alert. Long S
    < North ready for East's bid
"""
BIDDING = """
    > East passes
    < North ready for South's bid
    > South passes
    < North ready for West's bid
    > West passes
    < North ready for East's card to trick 1
"""
LEADING = "> East plays AH\n< North ready for dummy\n"


@pytest.fixture
def join(redouble, tmp_path):
    """Gives the command's result, once `table` has had its way with the connection."""
    (rules := tmp_path / "ours.rules").write_text(RULES, encoding="utf-8")

    def run(table, *options, seat="N"):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(WAIT_SECONDS)

            def serve():
                with Peer(listener.accept()[0]) as peer:
                    table(peer)

            serving = in_background(serve)
            robot = ["--system", rules, "--book", "--samples", 1, "--no-plan", "--threads", 1]
            address = f"127.0.0.1:{listener.getsockname()[1]}"
            common = [address, "--seat", seat, "--team", "Us", "--pause", 0]
            result = redouble("join", *common, *robot, *options)
            serving.result(WAIT_SECONDS)
        return result

    return run


def solid_suits(peer, seat, spell, end):
    """North, with all the spades, makes 4S. East has the hearts, and South the diamonds."""
    me, left = NAMES[seat], [{rank + suit for rank in RANKS} for suit in "SHDC"]

    def answer(request, reply):
        peer.follow(f"< {me} ready {request}\n> {reply}", spell, end)

    peer.follow(
        f'< Connecting "Us" as {me} using protocol version 18\n> {me} Us seated', spell, end
    )
    answer("for teams", 'Teams: N/S "Us" E/W "Us"')
    answer("to start", "Start of board")
    answer("for deal", "Board number 7. Dealer North. Both vulnerable.")
    answer("for cards", f"{me}'s cards : {hand_text('SHDC'[seat])}")
    for name, call in zip(NAMES, ["bids 4S Alert. Long S", *["passes"] * 3], strict=True):
        if name == me:
            assert peer.hear() == f"{me} {call}"
        else:
            answer(f"for {name}'s bid", f"{name} {call}")
    for trick in range(1, 14):
        for place, turn in enumerate([1, 2, 3, 0] if trick == 1 else range(4)):
            if not place:
                peer.say(spell(f"{NAMES[turn]} to lead"), end)
            if seat == (0 if turn == 2 else turn):
                left[turn].remove(peer.hear().removeprefix(f"{NAMES[turn]} plays "))
            else:
                left[turn].remove(card := min(left[turn]))
                who = "dummy" if turn == 2 else NAMES[turn]
                answer(f"for {who}'s card to trick {trick}", f"{NAMES[turn]} plays {card}")
            if (trick, place) == (1, 0) and seat != 2:
                answer("for dummy", f"Dummy's cards : {hand_text('D')}")
    peer.follow("> Timing - N/S : this board  [1:15]\n> End of session", spell, end)
    assert peer.rest() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seat", "spell", "end"),
    [
        (0, str, "\r\n"),
        (1, str.upper, "\n"),
        (2, str.lower, "\r"),
        (3, lambda text: f" {text} ".replace(" ", "  "), "\r\n\r\n"),
    ],
)
def test_a_whole_board_in_each_seat(join, seat, spell, end):
    status, out, err = join(lambda peer: solid_suits(peer, seat, spell, end), seat=NAMES[seat])
    assert (status, out) == (0, "Board 7: 4S by North, 13 tricks, N-S +710\n")
    assert err.endswith("The table ended the session after 1 board.\n")


def test_a_board_that_is_dropped_and_one_passed_out_without_timing(join):
    passed = DEALING.replace(hand_text("S"), hand_text("C")).replace(
        "bids 4S Alert. Long S", "passes"
    )
    again = "> Start of board\n< North ready for deal"
    script = SEATING + again + DEALING + passed + BIDDING.rsplit("<", 1)[0] + "> End of session"
    status, out, err = join(lambda peer: peer.follow(script))
    assert (status, out) == (0, "Board 7: passed out\n")
    assert err.count("dropped") == err.count("The table dropped board 7.") == 1


def test_bridge_moniteur_repeats_the_teams_and_ends_with_the_score(join):
    script = SEATING + '> Teams : N/S : "Us" E/W : "Them"\n> NS:0 EW:0'
    status, _, err = join(lambda peer: peer.follow(script))
    assert status == 0
    assert err.endswith("The table ended the session after 0 boards.\n")


@pytest.mark.parametrize(
    ("ending", "options", "for_calls", "for_cards"),
    [
        ('"Them". Playing MP', [], "matchpoints", "matchpoints"),
        ('"Them". Playing MP', ["--scoring", "total"], "total", "total"),
        ('"Playing MP"', [], "imps", "imps"),
        ('"Them". Playing IMP', ["--scoring", "par"], "imps", "par"),
    ],
)
def test_the_form_of_scoring(join, monkeypatch, ending, options, for_calls, for_cards):
    seen = []
    monkeypatch.setattr(join_service, "Judge", lambda _, how, *__: seen.append(how.value))
    monkeypatch.setattr(join_service, "RobotTeam", lambda _, how: seen.append(how.scoring.value))
    join(lambda peer: peer.follow(SEATING.replace('"Them"', ending)), *options)
    assert seen == [for_calls, for_cards]


def test_the_last_message_needs_no_line_end(join):
    def table(peer):
        peer.follow(SEATING)
        peer.say("End of session", end="")

    assert join(table).status == 0


def test_a_pause_parts_only_messages_in_a_row(join, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: print("pause", file=sys.stderr))
    err = join(lambda peer: peer.follow(SEATING + DEALING), "--pause", 10, "--trace").err
    assert err.count("pause") == 1
    assert "Long S\npause\nto the table: North ready for East's bid\n" in err


def test_a_table_that_opens_late(redouble, monkeypatch):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(WAIT_SECONDS)

        def serve():
            with Peer(listener.accept()[0]) as peer:
                peer.follow(SEATING + "> End of session")

        def open_table(_seconds):
            listener.listen()
            in_background(serve)

        monkeypatch.setattr(time, "sleep", open_table)
        arguments = "--seat", "N", "--team", "Us", "--pause", 0
        assert redouble("join", listener.getsockname()[1], *arguments).status == 0


def test_alerts_can_be_left_out(join):
    script = SEATING + DEALING.replace(" Alert. Long S", "")
    err = join(lambda peer: peer.follow(script), "--no-alerts", "--trace").err
    assert "to the table: North bids 4S\n" in err
    assert "from the table: Start of Board\n" in err


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("", "the table closed the connection instead of sending its answer"),
        ("> Error Team name mismatch", "not seat North, but sent 'Error Team name mismatch'"),
        ("> North is already seated", "did not seat North"),
        ('> South ("Us") seated', "did not seat North"),
        (f"> {'x' * 5000}", "sent a line of more than 4,096 characters"),
        (SEATING + "> Hello\x1b[2J", "sent 'Hello [2J' instead of 'Start of board'"),
        (SEATING + DEALING, "board 7: the table closed the connection instead of sending East's"),
        (SEATING + DEALING + "> Illegal bid", "sent 'Illegal bid' instead of East's call"),
        (SEATING + DEALING + "> East bids 4H", "East's 4H is insufficient over 4S"),
        (SEATING + DEALING + "> End of session", "ended the session instead of sending East's"),
        (SEATING + DEALING + BIDDING + "> East plays AS", "East cannot play SA: it is North's"),
        (
            SEATING + DEALING + BIDDING + LEADING + f"> Dummy's cards : {hand_text('H')}",
            "board 7: the table sent an impossible dummy: HA cannot be dummy's",
        ),
    ],
    ids=range(12),
)
def test_a_table_that_misbehaves(join, script, message):
    status, out, err = join(lambda peer: peer.follow(script))
    assert (status, out) == (1, "")
    assert message in err


def test_a_table_that_hangs(join):
    status, _, err = join(Peer.rest, "--timeout", 0.05)
    assert status == 1
    assert err.endswith("the table did not send its answer within 0.05 seconds\n")


def test_progress_can_cancel_the_wait_for_a_silent_table():
    def cancel(_progress):
        raise CancelledError("enough")

    settings = join_service.JoinSettings(Seat.NORTH, "Us", PlaySettings(), 1, simulates=False)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        link = join_service.Link(*listener.getsockname(), WAIT_SECONDS, 0, alerts=True, tell=print)
        games = join_service.join(link, load_systems(), settings, executor=INLINE, progress=cancel)
        with pytest.raises(CancelledError):
            next(games)
        with Peer(listener.accept()[0]) as peer:
            assert peer.rest() == ['Connecting "Us" as North using protocol version 18']


def test_a_table_that_is_not_there(redouble):
    with socket.socket() as unheeding:
        unheeding.bind(("127.0.0.1", 0))
        port = unheeding.getsockname()[1]
        status, _, err = redouble("join", port, "--seat", "N", "--timeout", 0.05)
    assert status == 1
    assert err.startswith(f"error: cannot reach a table at 127.0.0.1:{port}: ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("0", "required: --seat"),
        ("0 --seat X", "'X' is not a seat"),
        ("127.0.0.1:port --seat N", "is not an address"),
        ("70000 --seat N", "at most 65535"),
        ('0 --seat N --team a"b', "a team's name"),
        ("0 --seat N --timeout nan", "not a number of seconds"),
        ("0 --seat N --pause -1", "not a number of seconds from 0"),
        ("0 --seat N --system missing.rules", "cannot read missing.rules"),
    ],
)
def test_bad_input(redouble, arguments, message):
    status, out, err = redouble("join", *arguments.split())
    assert (status, out) == (2, "")
    assert message in err
