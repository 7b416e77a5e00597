"""`redouble lead`, and `lead` in Python."""

import json
import signal
from statistics import fmean

import pypdfium2
import pytest

from redouble import (
    Bidder,
    Card,
    Contract,
    Hand,
    Seat,
    imps,
    lead,
    read_boards,
    south,
)
from redouble.analysis import lead as lead_question
from redouble.analysis.questions import QuestionSettings
from redouble.analysis.situations import Constraints, Situation
from tests.support.common import ROOT

# West has five tricks to cash, and South ten.
RACE = ["--hand", "AKQJT.432.432.32", "--contract", "3NT by South", "--seed", 1, "--where"]
RACE += ["predeal south 432.AKQ.AKQJ.AKQ north 8765.JT9.T98.JT9"]
HAND = "K973.Q8642.J5.T4"
RULES = ROOT / "examples" / "notrump_only.rules"
BOOK = ["--exact", "--system", RULES, "--dealer", "S", "--samples", 3, "--seed", 1]


@pytest.mark.parametrize(("vul", "swing"), [("EW", -10), ("NS", -12)])
def test_a_known_answer_at_each_vulnerability(redouble, vul, swing):
    answer = json.loads(redouble("lead", *RACE, "--vul", vul, "--json").out)
    best, *others = answer["leads"]
    assert (answer["clear"], answer["samples"]) == (True, 32)
    assert best["cards"] == ["SA", "SK", "SQ", "SJ", "ST"]
    assert (best["card"], best["defeats"], best["tricks"]) == ("SA", 1, 5)
    assert [each["name"] for each in others] == ["H432", "D432", "C32"]
    for each in others:
        figures = [each[key] for key in ("defeats", "tricks", "imps", "matchpoints")]
        assert figures == [0, 3, swing, 0]
        assert each["interval"][0] <= swing <= each["interval"][1] < 0


def test_the_figures_are_those_of_libdds(debian_libdds):
    seen = []
    shape = (south.hearts >= 6) & (south.hcp >= 16)
    where = shape.where(lambda deal: not seen.append(deal))
    hand = "AKQ2.32.JT98.K32"
    ranking = lead(hand, contract="4HX-S", where=where, vulnerability="NS", samples=10, seed=2)
    del seen[10:]
    values = [debian_libdds.card_values(deal.hands, 1, 3) for deal in seen]

    def scores(card):
        contract = Contract.parse("4HX")
        return [-contract.score(13 - each[card.bit], vulnerable=True) for each in values]

    assert sum(len(each.cards) for each in ranking.leads) == 13
    for each in ranking.leads:
        for card in each.cards:
            gains = [
                a - b for a, b in zip(scores(card), scores(ranking.leads[0].card), strict=True)
            ]
            assert each.tricks == pytest.approx(fmean(found[card.bit] for found in values))
            assert each.defeats == pytest.approx(fmean(found[card.bit] > 3 for found in values))
            assert each.imps == pytest.approx(fmean(map(imps, gains)))
            assert each.matchpoints == pytest.approx(fmean((g > 0) + (g == 0) / 2 for g in gains))


def test_the_exact_reading_shapes_the_other_hands_and_not_the_leaders():
    seen = []
    ranking = lead(
        HAND,
        "P P 1NT P 3NT P P P",
        where=lambda deal: not seen.append(deal),
        bidder=Bidder(RULES),
        exact=True,
        samples=4,
        seed=1,
    )
    assert (ranking.declarer, ranking.warnings) == (Seat.SOUTH, ())
    assert (Seat.SOUTH, "1NT", "15-17, balanced") in ranking.meanings
    assert all(seat is not Seat.WEST for seat, _, _ in ranking.meanings)
    assert (len(seen), ranking.reading["NS"]) == (1000, "exact")
    for deal in seen:
        assert str(deal.west) == HAND
        assert deal.south.balanced
        assert 15 <= deal.south.hcp <= 17
        assert deal.north.hcp >= 10


def test_the_leaders_own_call_may_be_outside_the_book(redouble):
    result = redouble("lead", "--hand", HAND, "--auction", "1NT X P P P", *BOOK)
    assert result.status == 0
    assert "West's" not in result.err


def test_the_exact_reading_refuses_a_call_that_clashes_with_the_hand(redouble):
    result = redouble("lead", "--hand", "AKQJ.AKQ.432.432", "--auction", "1NT P 3NT", *BOOK)
    assert (result.status, result.out) == (2, "")
    assert "warning: the auction is unfinished" in result.err
    assert "North's 3NT" in result.err
    assert "Leave out --exact" in result.err


@pytest.mark.parametrize(
    ("hand", "live", "verdict"),
    [
        ("AKQ.AKQ.AKQ.AKQJ", 4, "between SAKQ, HAKQ, DAKQ and CAKQJ"),
        ("AQT.AQT.AQT.AQT8", 13, "between spades, hearts, diamonds and clubs"),
        ("AKQJT86.32.32.32", 3, "Lead a spade: every other suit is out"),
    ],
)
def test_a_close_verdict_names_suits(hand, live, verdict):
    known = Constraints(Situation(Hand.parse(hand)), Seat.WEST)
    question = lead_question.LeadQuestion(known, QuestionSettings(), Contract.parse("3NT"))
    assert verdict in question._too_close(range(live))


def test_the_text_gives_a_verdict_and_says_double_dummy(redouble):
    status, out, err = redouble("lead", *RACE, "--scoring", "defeats")
    assert (status, err) == (0, "")
    assert "The results are double dummy" in out
    assert out.endswith("The best is SAKQJT.\n")


def test_it_saves_charts_and_the_deals_that_differ(redouble, tmp_path):
    redouble("lead", *RACE, "--chart", tmp_path / "a.svg", "-o", tmp_path / "a.pbn")
    redouble("lead", *RACE, "--chart", tmp_path / "a.pdf")
    assert ">H432</text>" in (tmp_path / "a.svg").read_text()
    document = pypdfium2.PdfDocument(tmp_path / "a.pdf")
    assert "The best is SAKQJT." in document[0].get_textpage().get_text_bounded()
    document.close()
    boards = list(read_boards(tmp_path / "a.pbn"))
    assert (len(boards), boards[0].declarer) == (32, Seat.SOUTH)
    assert Card.parse("SA") in boards[0].deal.west
    assert "SAKQJT: declarer takes 8, +50." in (tmp_path / "a.pbn").read_text()


def test_an_interrupt_reports_what_was_solved(redouble, monkeypatch):
    solve, trials = lead_question.defenders_tricks, []

    def interrupted(*trial):
        trials.append(trial)
        if len(trials) == 3:
            signal.raise_signal(signal.SIGINT)
        return solve(*trial)

    monkeypatch.setattr(lead_question, "defenders_tricks", interrupted)
    status, out, err = redouble("lead", *RACE, "--threads", 1, "--json")
    assert (status, json.loads(out)["samples"]) == (130, 16)
    assert "Interrupted after 16 deals" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give the --auction"),
        (["--auction", "P P P P"], "passed out"),
        (["--auction", "1NT 1C"], "insufficient"),
        (["--auction", "1NT", "--contract", "3NT"], "not both"),
        (["--contract", "3NT", "--exact"], "--exact goes with --auction"),
        (["--auction", "1NT 2H 3NT P P P", *BOOK], "no meaning for North's 3NT"),
        (["--auction", "1NT", "--explain", "12-14"], "not a call and its meaning"),
        (["--auction", "1NT", "--explain", "2C=Stayman"], "has no call 2C"),
        (["--auction", "1NT P P P", "--explain", "P=weak"], "by number: 2, 3 or 4"),
        (["--auction", "1NT", "--played", "SA"], "SA is not in East's hand"),
        (["--auction", "1NT", "--board", "1"], "goes with a FILE"),
        (["--auction", "1NT", "--where", "hcp(partner) > 34"], "impossible"),
        (["boards.pbn"], "--hand is for a hand that you type"),
        (["--contract", "8NT"], "not a contract"),
        (["--contract", "3NT-S", "--declarer", "N"], "another declarer"),
        (["--contract", "3NT-S", "--where", "predeal north SK"], "clashes with West's hand"),
        (["--contract", "3NT-S", "--where", "vulnerable all"], "another vulnerability"),
        (["--contract", "3NT-S", "--chart", "a.png"], ".svg or .pdf"),
        (["--auction", "1NT P P P", "--where", "hcp(south) < 9", *BOOK], "South's 1NT (15-17"),
    ],
)
def test_bad_input_names_its_cause(redouble, arguments, cause):
    status, out, err = redouble("lead", "--hand", HAND, *arguments)
    assert (status, out) == (2, "")
    assert cause in err
