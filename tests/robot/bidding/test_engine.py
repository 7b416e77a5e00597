"""How rules choose a call, and what a call shows, on systems small enough to work out."""

import gc
import random
from fractions import Fraction
from math import comb, sqrt

import numpy as np
import pytest

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.languages.source import ScriptText, Span
from redouble.robot.bidding.book import ASSUMED, EXACT, LOOSE, UNREAD, SystemPair
from redouble.robot.bidding.rule_files.rules import RawExpression, RuleFile
from redouble.robot.bidding.rule_files.terms import Glossary
from redouble.robot.bidding.system import load_system
from tests.support.common import parsed
from tests.support.plain_evaluator import evaluate
from tests.support.random_scripts import expression
from tests.support.rule_files import call_of, random_hands, rule_file, state_after, systems_of

MAJORS_13 = "AKJ32.KQ432.32.2"
FLAT_16 = "AQ32.KJ2.KQ2.J32"
FLAT_0 = "5432.432.432.432"


def node_of(system, text):
    return system.node(
        Glossary(RuleFile()).parse(RawExpression(ScriptText("t", text), Span(0, len(text))), {})
    )


def value(state, text):
    """Of a term that reads only the auction."""
    return state.rules.situation.value(node_of(state.systems.by_side[state.seat % 2], text))


def plain_values(text, hands):
    return evaluate(parsed(text).condition, np.repeat(hands[:, None], 4, axis=1))


def test_priority_then_order_then_the_higher_suit(tmp_path):
    systems = systems_of(
        tmp_path,
        """
        opening
          1M "Five {M}" M >= 5
          1C "a" hcp >= 12
          1NT 51 "a" hcp >= 15
        """,
    )
    assert [call_of(systems, hand) for hand in (MAJORS_13, FLAT_16, FLAT_0)] == ["1S", "1NT", "P"]
    assert state_after(systems).choose(Hand.parse(MAJORS_13).bits).rule.meaning == "Five spades"


def test_variables_and_levels_follow_the_auction(tmp_path):
    text = """
        after 1M (?x)
          ?M "Raise" level <= 3
          ?oM+1 "Jump"
          4y "Other"
          4T "No suit is agreed"
    """
    systems = systems_of(tmp_path, text)

    def calls(auction):
        return [bound.call for bound in state_after(systems, auction).rules.ranked]

    assert calls("1S 2C") == ["2S", "3H", "4H", "4D"]
    assert calls("P P 1H 4C") == ["5S", "4S", "4D"]
    assert calls("1H 2H") == calls("1D 2C") == []


BASE = """
    define strong = hcp >= 15
    opening
      1NT "base" strong
      1S "base" S >= 4 and hcp >= 12
    general opening
      1C "general" hcp >= 12
      P 10 "general"
"""


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("", ["1S", "1NT", "P"]),
        ('opening\n  1NT "a" hcp == 13', ["1NT", "1S", "P"]),
        ('opening\n  1NT 49 "a" hcp == 13', ["1S", "1S", "P"]),
        ('opening\n  1NT "a" vulnerable and hcp == 13', ["1S", "1NT", "P"]),
        ('opening\n  1S "a" 0', ["1C", "1NT", "P"]),
        ('opening\n  1S "a" 0\n  1C "a" hcp == 0', ["P", "1NT", "1C"]),
        ('general opening\n  1NT 60 "a"', ["1S", "1NT", "P"]),
        ("define strong = hcp >= 13", ["1NT", "1NT", "P"]),
    ],
)
def test_a_call_belongs_to_the_first_layer_that_gives_it(tmp_path, text, calls):
    rule_file(tmp_path, BASE, "base.rules")
    systems = systems_of(tmp_path, f"extends base.rules\n{text}")
    assert [call_of(systems, hand) for hand in (MAJORS_13, FLAT_16, FLAT_0)] == calls


def test_each_side_bids_and_is_read_by_its_own_system(tmp_path):
    weak = 'opening\n  1NT as weak "a" hcp >= 12 and hcp <= 14'
    strong = 'opening\n  1NT "a" hcp >= 15 and hcp <= 17\nafter ([weak])\n  X "a" hcp >= 15'
    systems = SystemPair(*(load_system(rule_file(tmp_path, text)) for text in (weak, strong)))
    assert [call_of(systems, FLAT_16, calls) for calls in ("", "P", "1NT")] == ["P", "1NT", "X"]
    assert value(state_after(systems, "1NT"), "most(rho, hcp)") == 14
    assert value(state_after(systems, "P 1NT"), "least(rho, hcp)") == 15


FORCES = """
    opening
      1S "a" S >= 5
      2C artificial "a" hcp >= 22
    after 1S
      1NT forcing "a" hcp >= 6 and hcp < 10
      2C game "a" C >= 5
      4NT artificial agrees S "a" hcp >= 18
    after 1S 4NT
      5x artificial "a" aces == rank(x)
    general after ...
      P "a"
"""


@pytest.mark.parametrize(
    ("calls", "is_forced"),
    [
        ("1S P", False),
        ("1S P 1NT P", True),
        ("1S P 1NT 2D", False),
        ("1S P 1NT P 2S P", False),
        ("2C P", True),
        ("2C X", False),
        ("2C X P P", True),
        ("1S P 2C P 2S P 3S P", True),
        ("1S P 2C P 4S P", False),
        ("1S P 2C 2D", False),
        ("1S P 2C 2D P P", True),
        ("1S P 2C 2D X P", False),
        ("1S P 2C X XX P", False),
        ("1S P 4NT P 5H P", True),
        ("1S P 4NT P 5S P", False),
    ],
)
def test_when_a_pass_is_barred(tmp_path, calls, is_forced):
    state = state_after(systems_of(tmp_path, FORCES), calls)
    assert state.facts.is_forced == is_forced
    assert (state.choose(Hand.parse(FLAT_0).bits).call != "P") == is_forced


def test_a_forced_hand_with_no_rule_returns_to_trumps(tmp_path):
    systems = systems_of(tmp_path, FORCES)
    assert call_of(systems, FLAT_0, "1S P 4NT P 5C P") == "5S"
    assert call_of(systems, FLAT_0, "2C P") == "2D"


def test_facts(tmp_path):
    state = state_after(systems_of(tmp_path, FORCES), "P 1S P 4NT X 5D X", Vulnerability.EAST_WEST)
    facts = {
        "vulnerable": 1, "they_vulnerable": 0, "position": 2, "last_level": 5, "last_strain": 2,
        "ours": 1, "doubled": 1, "closing": 0, "forced": 0, "game_forced": 0, "trump": 4,
        "passed(lho)": 1, "passed(partner)": 0, "passed(rho)": 0, "opened(partner)": 1,
        "opened(me)": 0, "actions(partner)": 2, "actions(lho)": 1, "latest(me)": 45,
        "latest(rho)": 1, "named(partner, S)": 1, "named(me, NT)": 0, "named(partner, D)": 1,
    }  # fmt: skip
    assert {name: value(state, name) for name in facts} == facts


def test_the_core_evaluates_as_the_plain_evaluator_does(tmp_path):
    systems, hands, rng = systems_of(tmp_path, ""), random_hands(300, 1), random.Random(1)
    situation = state_after(systems).rules.situation
    for _ in range(120):
        script = own = expression(rng, 3)
        for seat in Seat:
            own = own.replace(seat.name.lower(), "me")
        values = situation.values(node_of(systems.by_side[0], own), hands)
        assert values.tolist() == plain_values(script, hands).tolist(), own


def test_the_call_is_that_of_the_first_rule_that_holds(tmp_path):
    rules = {
        "2C": "hcp(north) >= 19",
        "1NT": "shape(north, any 4333 + any 4432) and hcp(north) > 12",
        "1S": "spades(north) >= 5 ? losers(north) < 8 : hascard(north, AS)",
    }
    lines = [f'  {call} "a" {text.replace("north", "me")}' for call, text in rules.items()]
    state, hands = (
        state_after(systems_of(tmp_path, "\n".join(["opening", *lines]))),
        random_hands(999, 2),
    )
    expected = np.select([plain_values(text, hands) != 0 for text in rules.values()], [*rules], "P")
    assert [state.choice_at(place).call for place in state.choose_each(hands)] == expected.tolist()
    assert [state.choose(hand).call for hand in hands.tolist()] == expected.tolist()


OPENINGS = """
    opening
      1NT "a" hcp >= 15 and hcp <= 17
      1S "a" S >= 5 and hcp >= 12
      2S "never made" S == 6 and hcp == 16
      2H "a" H == 6 and hcp < 12
      3C assumed "a" C == 7
      P "a"
    after 1S 2S
      4S "a" S >= 7
      P "a"
    general after ...
      3NT "a" ours and 100 * hcp + mean(partner, hcp) >= 2500
      ?x "a" level <= 3 and x + least(partner, x) >= 8
"""


def test_statistics_are_those_of_the_sample_exactly(tmp_path):
    state = state_after(systems_of(tmp_path, OPENINGS), "1S P")
    values = plain_values("hcp(north) - 20", state.shown(Seat.NORTH).first(128)).tolist()
    mean = Fraction(sum(values), len(values))
    variance = sum((each - mean) ** 2 for each in values) / len(values)
    found = [value(state, f"{s}(partner, hcp - 20)") for s in ("least", "most", "mean", "variance")]
    assert found == [min(values), max(values), int(100 * mean), int(100 * variance)]


def test_statistics_are_near_the_exact_ones(tmp_path):
    state = state_after(systems_of(tmp_path, 'opening\n  1S "a" S >= 5'), "1S P")
    counts = {length: comb(13, length) * comb(39, 13 - length) for length in range(5, 14)}
    mean = sum(length * count for length, count in counts.items()) / sum(counts.values())
    variance = sum((n - mean) ** 2 * count for n, count in counts.items()) / sum(counts.values())
    assert value(state, "least(partner, S)") == 5
    assert value(state, "mean(partner, S)") / 100 == pytest.approx(
        mean, abs=3 * sqrt(variance / 128)
    )
    assert value(state, "variance(partner, S)") / 100 == pytest.approx(variance, rel=0.4)


def test_a_call_denies_the_rules_that_outrank_it(tmp_path):
    systems, hands = systems_of(tmp_path, OPENINGS), random_hands(5000, 3)
    opened = "spades(north) >= 5 and hcp(north) >= 12 and (hcp(north) < 15 or hcp(north) > 17)"
    shown = state_after(systems, "1S P 2S P P").shown(Seat.NORTH)
    fits = plain_values(f"{opened} and spades(north) < 7", hands) != 0
    # The general 3NT and raises rank below the pass, so it denies only 4S.
    assert shown.fitting(hands, True).tolist() == hands[fits].tolist()
    assert value(state_after(systems, "P"), "most(rho, S >= 5 and hcp >= 12)") == 0


@pytest.mark.parametrize(
    ("call", "reading", "shows"),
    [("2H", EXACT, "H == 6"), ("2S", LOOSE, "hcp == 16"), ("3C", ASSUMED, "C == 7")],
)
def test_readings(tmp_path, call, reading, shows):
    state = state_after(systems_of(tmp_path, OPENINGS), call)
    assert (state.steps[0].shown.reading, value(state, f"least(rho, {shows})")) == (reading, 1)


def test_a_call_with_no_rule_shows_nothing(tmp_path):
    state, hands = state_after(systems_of(tmp_path, OPENINGS), "5D"), random_hands(100, 4)
    assert state.steps[0].shown.reading == UNREAD
    assert state.shown(Seat.NORTH).fitting(hands, True).tolist() == hands.tolist()


def test_answers_do_not_depend_on_what_was_asked_before(tmp_path):
    auctions = ["1S P", "1S P 2S P", "1NT 2H", "P 2H P", "1S P 2S P 4S P", "2S P", "1S 2H 2S 3H"]
    hands = random_hands(200, 5)

    def answers(order, sample_size):
        systems, found = systems_of(tmp_path, OPENINGS), {}
        for calls in order:
            state = state_after(systems, calls)
            state.shown(state.seat.after(2)).first(sample_size)
            choices = [state.choice_at(place).call for place in state.choose_each(hands)]
            found[calls] = choices, value(state, "mean(partner, hcp)"), value(state, "most(me, S)")
        return found

    assert answers(auctions, 1) == answers(auctions[::-1], 3000)


@pytest.mark.slow
def test_a_new_system_inherits_no_statistics_from_one_that_was_dropped(tmp_path):
    calls = []
    for value in ("hcp", "aces") * 8:
        systems = systems_of(tmp_path, f'opening\n  1C "Yes" mean(partner, {value}) >= 5.0')
        calls.append(call_of(systems, FLAT_16))
        del systems
        gc.collect()
    assert calls == ["1C", "P"] * 8
