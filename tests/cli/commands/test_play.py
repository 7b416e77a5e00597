"""`redouble play` and `play`: who plays, what is kept, and what the robot may not see."""

import json
import random
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from redouble import (
    Board,
    CancelledError,
    Card,
    Deal,
    InputError,
    Seat,
    Solver,
    plan,
    play,
    read_boards,
    review,
    write_boards,
)
from redouble.bridge.cards import cards_in
from redouble.parallel import processes
from redouble.robot.play.robots import Robot
from redouble.robot.table import TableSetup
from redouble.services import play as service
from tests.support.common import ROOT
from tests.support.random_boards import after_random_cards, random_board

RECORD = next(read_boards(ROOT / "examples" / "played.pbn"))
DEAL = RECORD.deal
WINNERS = "S:AKQ.432.AKQJ.432 JT98.JT9.T98.JT9 432.AKQ.5432.AKQ -"
TWO_WAY = "S:AKQ.J43.AJ3.AKQ5 JT98.T98.Q98.JT9 432.AKQ2.KT2.432 -"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def late(cards, number=1):
    """The example, unfinished after so many cards, since endings are quick."""
    position = RECORD.position()
    while len(position.played) < cards:
        position = position.play(position.legal_cards()[-1])
    return replace(RECORD, play=position.played, result=None, number=number)


def saved(*boards):
    write_boards(boards, "in.pbn")
    return "in.pbn"


def objects(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def names(cards):
    return [str(card) for card in cards]


def test_a_whole_board_is_legal_and_scored(redouble):
    (found,) = objects(redouble("play", saved(RECORD), "--samples", 3, "--json", "-o", "out.pbn"))
    (board,) = read_boards("out.pbn")
    assert (found["deal"], found["contract"], found["declarer"]) == (str(DEAL), "3NT", "E")
    assert found["cards"] == names(board.play)
    assert found["sources"] == ["robot"] * 52
    assert found["tricks"] == board.result == board.position().tricks_won("E")
    assert found["score"] == -board.contract.score(board.result, vulnerable=False)


def test_the_api_plays_as_the_command_does(redouble):
    options = "--samples 4 --seed 7 --scoring matchpoints --no-plan --candidates --json"
    (found,) = objects(redouble("play", saved(late(28)), *options.split()))
    played = play(late(28), samples=4, seed=7, scoring="matchpoints", planner=False)
    assert (names(played.board.play), played.tricks) == (found["cards"], found["tricks"])
    scores = [[each.score for each in card.candidates] for card in played.cards]
    assert scores == [[c["score"] for c in each["candidates"]] for each in found["decisions"]]
    assert any(scores)
    assert found["sources"] == ["record"] * 28 + ["robot"] * 24


def test_options_reach_the_robot(redouble, monkeypatch):
    heard, decide = set(), Robot.decide

    def noting(robot, view):
        heard.add((robot.settings, robot.systems.by_side[0] is robot.systems.by_side[1]))
        return decide(robot, view)

    monkeypatch.setattr(Robot, "decide", noting)
    options = "--samples 3 --time 50 --scoring PAR --no-plan --seed 9 --threads 1"
    system = ROOT / "examples" / "notrump_only.rules"
    assert redouble("play", saved(late(44)), *options.split(), "--ew-system", system).status == 0
    ((settings, is_one_system),) = heard
    assert (settings.declaring_samples, settings.defending_samples, settings.seed) == (3, 3, 9)
    assert (settings.seconds, settings.scoring.value, settings.plans) == (50, "par", False)
    assert not is_one_system


def test_candidates_are_shown_in_the_units_of_the_scoring(redouble):
    out = redouble("play", saved(late(36)), "--candidates", "--scoring", "total", "--no-plan").out
    card = next(c for c in play(late(36), scoring="total", planner=False).cards if c.candidates)
    heading, columns, best = out[out.index(f"{card.seat.label}'s {card.card}") :].splitlines()[:3]
    assert f"on {card.samples} layout" in heading
    assert columns.split() == ["Cards", "Points", "Tricks", "Success"]
    _, score, tricks, success = card.candidates[0]
    figures = [float(word) for word in best.split()[1:4]]
    assert figures == pytest.approx([score, tricks, 100 * success], abs=0.051)


def with_hidden_cards_changed(board, seat, rng):
    """The hands that `seat` cannot see swap cards, within suits so that the play stays legal."""
    position, hands = board.position(), list(board.deal.hands)
    one, two = (s for s in Seat if s not in (seat, board.declarer.partner))
    for suit in range(4):
        ones, twos = (
            [c for c in cards_in(position.hands[s]) if c.suit == suit] for s in (one, two)
        )
        if ones and twos:
            swapped = 1 << rng.choice(ones).bit | 1 << rng.choice(twos).bit
            hands[one], hands[two] = hands[one] ^ swapped, hands[two] ^ swapped
    assert tuple(hands) != board.deal.hands
    return replace(board, deal=Deal(tuple(hands)))


@pytest.mark.slow
@pytest.mark.parametrize("cards", [20, 21])
def test_hidden_cards_change_no_decision(redouble, cards):
    board = late(cards)
    turn = board.position().turn
    seat = board.declarer if turn.side == board.declarer.side else turn
    other = with_hidden_cards_changed(board, seat, random.Random(cards))
    options = ["--seats", seat.letter, "--samples", 4, "--candidates", "--json", "--threads", 1]
    one, two = (
        each["decisions"][cards]
        for each in objects(redouble("play", saved(board, other), *options))
    )
    assert one == two
    assert one["samples"] or one["planned"]
    first, second = (play(each, seat, samples=4).cards[cards] for each in (board, other))
    assert first == second
    assert (str(first.card), first.source) == (one["card"], "robot")


def test_the_opening_lead_does_not_depend_on_dummy():
    north, east, south, west = DEAL.hands
    boards = [
        replace(RECORD, deal=Deal(h), play=()) for h in (DEAL.hands, (west, north, south, east))
    ]
    first, second = (play(board, "leader", samples=2).cards[0] for board in boards)
    assert first == second
    assert first.candidates


@pytest.mark.slow
def test_any_number_of_threads_gives_the_same_output(redouble, monkeypatch):
    monkeypatch.setattr(processes, "_SECONDS_ALONE", 0)
    system = ROOT / "examples" / "notrump_only.rules"
    options = [saved(late(16), late(40, 2)), "--samples", 2, "--candidates", "--system", system]
    alone = redouble("play", *options, "--threads", 1)
    assert alone.status == 0
    assert redouble("play", *options, "--threads", 2) == alone


def test_the_other_seats_follow_the_record_and_then_play_double_dummy():
    played = play(RECORD, "none")
    assert played.board.play[:20] == RECORD.play
    assert [each.source for each in played.cards] == ["record"] * 20 + ["double-dummy"] * 32
    assert [slip.trick for slip in review(played.board, par=False).slips] == [1]
    perfect = play(RECORD, "none", others="double-dummy")
    assert perfect.tricks == Solver().tricks(DEAL, declarer="E", strain="NT")
    assert not review(perfect.board, par=False).slips


def test_the_record_ends_where_the_play_leaves_it():
    record = replace(late(52), result=None)
    played = play(record, "declarer", keep=20, samples=3, planner=False)
    parting = next(n for n, card in enumerate(played.board.play) if card != record.play[n])
    for place, each in enumerate(played.cards[20:], 20):
        theirs = "record" if place < parting else "double-dummy"
        assert each.source == ("robot" if each.seat.side else theirs)


@pytest.mark.parametrize(
    ("seats", "robots"),
    [
        ("all", "NESW"),
        ("n-s", "NS"),
        ("defenders", "NS"),
        ("Leader", "S"),
        ("E", "EW"),
        ("W", ""),
        (["north", Seat.EAST], "NEW"),
    ],
)
def test_the_robots_seats(seats, robots):
    cards = play(late(44), seats, samples=2, planner=False).cards
    assert {each.seat.letter for each in cards if each.source == "robot"} == set(robots)


@pytest.mark.parametrize(
    ("result", "options", "kept"),
    [(None, [], 20), (9, [], 0), (9, ["--keep", "lead"], 1), (None, ["--keep", "6"], 6)],
)
def test_the_recorded_cards_that_stand(redouble, result, options, kept):
    file = saved(replace(RECORD, result=result))
    seats = ["--seats", "none", "--others", "double-dummy"]
    (found,) = objects(redouble("play", file, *seats, *options, "--json"))
    assert found["sources"] == ["record"] * kept + ["double-dummy"] * (52 - kept)
    assert found["cards"][:kept] == names(RECORD.play[:kept])


def test_the_robot_claims_only_what_is_sure(redouble):
    boards = [
        Board(deal, contract="7NT", declarer="S", play="SJ S2 S5 SA") for deal in (WINNERS, TWO_WAY)
    ]
    options = "--claim --seats S --samples 2 --no-plan --threads 1 --json -o out.pbn"
    sure, guess = objects(redouble("play", saved(*boards), *options.split()))
    assert (len(sure["cards"]), sure["claimer"], sure["tricks"]) == (4, "S", 13)
    assert next(read_boards("out.pbn")).result == 13
    assert len(guess["cards"]) > 4


def test_no_revoke_and_no_false_claim_in_random_games():
    rng, solver, claims = random.Random(1), Solver(memory_mb=8), 0
    for _ in range(5):
        board = random_board(rng)
        board = replace(board, play=after_random_cards(board, 24, rng).played)
        played = play(board, samples=2, claim=True, planner=False, threads=1)
        # A position refuses an illegal card.
        position = board.position().play(each.card for each in played.cards[24:])
        assert played.tricks == solver.trace(position)[-1]
        assert (played.claimer is None) == (position.tricks_left == 0)
        claims += played.claimer is not None
    assert claims


def test_boards_that_cannot_be_played_are_kept(redouble):
    boards = [
        Board(DEAL, auction="P P P P", tags={"Event": "Club night"}),
        Board(DEAL, number=2, auction="1NT P"),
        Board(DEAL, number=3, contract="4S"),
        Board(DEAL, number=4),
        Board("N:AQ... 54... 32... K6...", number=5),
    ]
    result = redouble("play", saved(*boards), "--no-bid", "--json", "-o", "out.pbn")
    assert list(read_boards("out.pbn")) == list(read_boards("in.pbn"))
    found = objects(result)
    assert [(each["cards"], each["tricks"]) for each in found] == [([], None)] * 5
    assert [each["score"] for each in found] == [0, None, None, None, None]
    causes = ["passed out", "unfinished", "no declarer", "no contract", "ending"]
    assert all(cause in each["reason"] for cause, each in zip(causes, found, strict=True))
    assert result.err.count("is not played") == 4


@pytest.mark.parametrize("text", [str(DEAL), f'[Deal "{DEAL}"]\n[Contract "?"]\n[Auction "N"]\n'])
def test_a_bare_deal_is_bid_by_the_book_first(redouble, text):
    result = redouble("play", "-", "--seats", "none", "--json", script=text)
    (found,) = objects(result)
    (bid,) = objects(redouble("bid", "-", "--book", "--json", script=str(DEAL)))
    assert (found["auction"], found["contract"]) == (bid["auction"], bid["contract"])
    assert len(found["cards"]) == 52
    assert "The book bid 1 board" in result.err


@pytest.mark.parametrize(
    ("auction", "heard"), [("", ""), ("P 1NT P 3NT", "P 1NT P 3NT P P P"), ("1S P P P", "")]
)
def test_the_robot_hears_only_an_auction_that_gives_the_contract(monkeypatch, auction, heard):
    calls, decide = set(), Robot.decide
    monkeypatch.setattr(Robot, "decide", lambda r, view: calls.add(view.calls) or decide(r, view))
    board = replace(late(44), auction=auction)
    assert play(board, samples=2, planner=False).board.auction == board.auction
    assert calls == {tuple(heard.split())}


def test_tags_and_notes_are_kept_but_not_those_of_the_old_play(redouble):
    Path("in.pbn").write_text(
        f'[Event "Class"]\n[East "Ann"]\n[Deal "{DEAL}"]\n{{Count your tricks.}}\n[Result "9"]\n'
        '[Score "NS -400"]\n[Auction "N"]\nPass 1NT =1= Pass 3NT AP\n[Note "1:15-17"]\n'
        '[Play "S"]\nSK =2= SJ S3 SA\nH3 H4 HA HK =3=\n*\n[Note "2:bold"]\n[Note "3:odd"]\n'
    )
    options = "--seats none --others double-dummy --keep lead -o out.pbn"
    result = redouble("play", "in.pbn", *options.split())
    (board,) = read_boards("out.pbn")
    assert (board.tags["Event"], board.notes) == ("Class", {1: "15-17"})
    assert [(place, each.note) for place, each in board.annotations.cards.items()] == [(0, "bold")]
    assert (board.result, "Score" in board.tags) == (10, False)
    assert "Count your tricks." in Path("out.pbn").read_text()
    assert "loses the notes on 1 card" in result.err


def test_nobody_is_credited_with_cards_that_another_played(redouble):
    people = {"North": "Ann", "East": "Bob", "South": "Cy", "West": "Di"}
    board = replace(late(44), tags=people)
    redouble("play", saved(board), "--seats", "E", "--no-plan", "-o", "out.pbn")
    (played,) = read_boards("out.pbn")
    assert {tag: name for tag, name in played.tags.items() if name} == {
        **{"North": "Ann + Double dummy", "East": "Bob + Redouble", "South": "Cy + Double dummy"},
        **{"West": "Di", "RecordedNorth": "Ann", "RecordedEast": "Bob", "RecordedSouth": "Cy"},
    }
    assert "\nBob + Redouble " in redouble("review", "out.pbn").out
    again = play(played, "none", others="double-dummy").board.tags
    assert (again["East"], again["RecordedEast"]) == ("Double dummy", "Bob")
    assert play(replace(board, play=played.play), "none").board.tags == people


def test_finished_boards_are_kept_on_ctrl_c(redouble, monkeypatch):
    whole = TableSetup.prepared

    def interrupted(setup, board):
        if board.number == 3:
            raise KeyboardInterrupt
        return whole(setup, board)

    monkeypatch.setattr(TableSetup, "prepared", interrupted)
    file = saved(*(late(44, number) for number in range(1, 5)))
    result = redouble("play", file, "-o", "out.pbn", "--threads", 1, "--no-plan")
    assert (result.status, result.err.splitlines()[-1]) == (130, "Interrupted after 2 boards.")
    assert [len(board.play) for board in read_boards("out.pbn")] == [52, 52]


def test_finished_boards_are_kept_at_a_damaged_one(redouble):
    text = Path(saved(late(44))).read_text()
    Path("in.pbn").write_text("\n".join([text, text.replace("N:Q73", "N:QQ3"), text]))
    arguments = "play", "in.pbn", "-o", "out.pbn", "--threads", 1, "--no-plan"
    result = redouble(*arguments)
    assert (result.status, len(list(read_boards("out.pbn")))) == (2, 1)
    result = redouble(*arguments, "--skip-bad")
    assert (result.status, len(list(read_boards("out.pbn")))) == (0, 2)


def at_the_terminal(redouble, boards, seats, typed, *options):
    arguments = saved(*boards), "--human", seats, "--seats", "none", "--json", *options
    return redouble("play", *arguments, script="".join(f"{line}\n" for line in typed))


def test_a_person_is_corrected_and_loses_nothing(redouble):
    board = Board(TWO_WAY, contract="7NT", declarer="S", play="SJ")
    typed = ["undo", "S1", "HA", "SA", "", "4", "undo", "♠2", "a", "claim", "claim 13", "claim 11"]
    result = at_the_terminal(redouble, [board], "N", typed)
    (found,) = objects(result)
    assert found["cards"] == ["SJ", "S2", "S5", "SA"]
    assert found["sources"] == ["record", "human", "double-dummy", "human"]
    assert (found["tricks"], found["claimer"]) == (12, "S")
    for words in (
        "no card to take back",
        "is not a card",
        "spades must be followed",
        "it is South's card",
        "You may play S4 S3 S2",
        "No line is proven to take 12 tricks",
        "Claim 0 to 12",
        "Trick 1: W SJ, N S2, E S5, S SA. South wins.",
    ):
        assert words in result.err


def test_a_person_sees_no_hidden_card(redouble):
    board = late(28)
    seat = board.position().turn
    seat = board.declarer if seat.side == board.declarer.side else seat
    other = with_hidden_cards_changed(board, seat, random.Random(1))
    one, two = (
        at_the_terminal(
            redouble, [each], seat.letter, ["hint", "quit"], "--samples", 3, "--no-plan"
        )
        for each in (board, other)
    )
    assert one == two
    assert "The robot would play" in one.err
    assert (one.status, one.out) == (0, "")


@pytest.mark.parametrize("farewell", [["quit"], []])
def test_a_person_who_leaves_keeps_the_finished_boards(redouble, farewell):
    boards = [Board(WINNERS, number=n, contract="7NT", declarer="S") for n in (1, 2)]
    result = at_the_terminal(redouble, boards, "W", ["concede", *farewell], "-o", "out.pbn")
    assert result.status == 0
    assert [(board.number, board.result) for board in read_boards("out.pbn")] == [(1, 13)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.pbn --seats X", "'x' names no seats"),
        ("in.pbn --samples 0", "at least 1"),
        ("in.pbn --time 0", "seconds above 0"),
        ("in.pbn --keep most", "not none, lead, all"),
        ("in.pbn --others record", "add --seats"),
        ("in.pbn -o - --json", "both write to standard output"),
        ("in.pbn -o ./in.pbn", "never written over"),
        ("- --human S", "need a file"),
        ("missing.pbn", "cannot read missing.pbn"),
    ],
)
def test_bad_options(redouble, arguments, cause):
    saved(RECORD)
    result = redouble("play", *arguments.split())
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"seats": ""}, InputError),
        ({"others": "human"}, InputError),
        ({"scoring": "rubber"}, InputError),
        ({"samples": 0}, InputError),
        ({"keep": -1}, InputError),
        ({"seconds": "5"}, TypeError),
        ({"bidder": "mine.rules"}, TypeError),
        ({"board": [RECORD]}, TypeError),
        ({"board": Card.parse("SA")}, TypeError),
    ],
)
def test_bad_arguments(keywords, error):
    with pytest.raises(error):
        play(**{"board": RECORD} | keywords)


@pytest.mark.slow
@pytest.mark.parametrize("ask", [play, plan])
def test_progress_is_told_within_a_board_and_can_cancel(monkeypatch, ask):
    monkeypatch.setattr(service, "_SECONDS_BETWEEN_REPORTS", 0)
    heard = []
    assert ask(late(24), samples=3, progress=heard.append) == ask(late(24), samples=3)
    shares = [each.share for each in heard]
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1
    assert (heard[0].done, heard[-1].done) == (0, 1)

    for calls in range(1, len(heard), len(heard) // 4 + 1):
        progress = Mock(side_effect=[*[None] * calls, CancelledError()])
        with pytest.raises(CancelledError):
            ask(late(24), samples=3, progress=progress)


def test_quitting_the_first_board_writes_no_file(redouble):
    result = at_the_terminal(redouble, [late(44)], "all", ["quit"], "-o", "out.pbn")
    assert (result.status, Path("out.pbn").exists(), "written" in result.err) == (0, False, False)
