"""Convention cards, and the words of the rule language that read them."""

import pickle
from pathlib import Path

import pytest

from redouble import Hand, InputError
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system
from tests.support.rule_files import bundle, call_of, rule_file, state_after, systems_of

HAND = "K43.T52.Q542.K87"
FILES = {
    "common": """
        define opens = hcp >= 12
        let invites = hcp >= 24 - notrump_high
        opening
          1NT as notrump "{notrump_low}-{notrump_high} points"
              hcp >= notrump_low and hcp <= notrump_high
        after [notrump]
          2NT "{25 - most(partner, hcp)} points" invites and not uses(four_suit)
    """,
    "standard": "extends common\nnotrump 15-17\nuse smolen, weak-twos",
    "acol": "extends common\nnotrump 12-14\nuse stayman",
    "conventions/stayman": """
        convention "Stayman" "Asks for a major"
        after [notrump]
          2C 60 artificial "Stayman" max(S, H) >= 4
    """,
    "conventions/smolen": 'needs stayman\nafter [notrump]\n  2C 40 artificial "Over" S == 5',
    "conventions/weak-twos": "",
    "conventions/multi": 'replaces weak-twos\nnot for acol "it is barred"',
    "conventions/ogust": "needs weak-twos or multi",
    "conventions/four-suit": "",
    "conventions/1430": "",
}


@pytest.fixture(autouse=True)
def small_bundle(tmp_path, monkeypatch):
    bundle(monkeypatch, tmp_path / "bundled", FILES)
    monkeypatch.chdir(tmp_path)


def summary(name):
    card = load_system(name).card
    return " ".join([card.system, str(card.notrump), *card.conventions])


@pytest.mark.parametrize(
    ("name", "card"),
    [
        (None, "standard 15-17 smolen stayman weak-twos"),
        (" ACOL ", "acol 12-14 stayman"),
        ("acol,Four Suit , NOTRUMP 14 - 16,", "acol 14-16 four-suit stayman"),
        ("acol +four_suit -stayman +1430", "acol 12-14 1430 four-suit"),
        ("acol; without stayman; 10–12", "acol 10-12"),
        ("standard, no stayman", "standard 15-17 weak-twos"),
        ("standard, multi", "standard 15-17 multi smolen stayman"),
        ("standard, ogust, multi", "standard 15-17 multi ogust smolen stayman"),
        ("acol, ogust, 1NT 15-18", "acol 15-18 ogust stayman weak-twos"),
    ],
)
def test_a_card_in_a_name(name, card):
    assert summary(name) == card


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("acl", "no system or file 'acl'. Did you mean 'acol'"),
        ("common", "The systems are standard, sayc"),
        ("acol multi", "Put commas"),
        ("acol.rules", "cannot read acol.rules"),
        ("acol, mutli", "no convention 'mutli'. Did you mean 'multi'"),
        ("acol, no weak", "Did you mean 'weak-twos'"),
        ("acol, ../common", "no convention"),
        ("acol, multi", "'multi' is not for acol: it is barred"),
        ("standard, multi, weak-twos", "cannot be played with"),
        ("acol, smolen, no stayman", "'smolen' needs 'stayman', which is switched off"),
        ("acol, ogust, no weak-twos", "'multi', which 'ogust' needs, is not for acol"),
        ("acol, stayman, no stayman", "both on and off"),
        ("acol, notrump", "needs a range"),
        ("acol, notrump 12-14, notrump 13-15", "one notrump range"),
        *[(f"acol, notrump {bad}", f"cannot be {bad}") for bad in ("14-12", "9-11", "12-16")],
    ],
)
def test_a_bad_card_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        load_system(name)


def test_card_lines_overrule_those_of_the_base(tmp_path):
    rule_file(tmp_path, "extends standard, 1430\nuse multi,\n  four-suit\nnotrump 14-16", "a.rules")
    mine = rule_file(tmp_path, "extends a.rules\nuse weak-twos\nwithout smolen")
    assert summary(mine) == "standard 14-16 1430 four-suit stayman weak-twos"
    assert pickle.loads(pickle.dumps(load_system(mine))).card == load_system(mine).card


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("use multi", ":2:1: .*after it extends a bundled system"),
        ("extends common", "no system or file 'common'"),
        ("extends acol\nuse stayman, mutli", ":3:14: .*no convention"),
        ("extends acol\nuse", "expected the names"),
        ("extends acol\nnotrump 20-22", ":3:1: .*cannot be 20-22"),
        ("extends acol\nuse multi", ":3:5: .*not for acol"),
        ("extends acol\nneeds multi", "not a statement"),
        ('extends acol\nopening\n  1C "a" uses(mutli)', "Did you mean 'multi'"),
        ('extends acol\nopening\n  1C "a" uses(four-suit)', "underscores"),
        ('extends acol\nopening\n  1C "a" invites', "unknown name 'invites'"),
        ('extends acol\nopening\n  1C "{hcp}"', "reads the hand"),
        ('opening\n  1C judged "a"', "needs the estimates of a bundled system"),
        ('opening\n  1C "a" hcp > notrump_low', "must extend a bundled system"),
    ],
)
def test_a_bad_line_is_blamed(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_system(rule_file(tmp_path, text))


@pytest.mark.parametrize(
    "name", ["standard", "standard, multi", "standard, no stayman", "acol, notrump 10-12, 1430"]
)
def test_a_card_names_itself_by_what_is_unusual(name):
    assert load_system(name).card.name == name


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        ('opening\n  1NT "a" hcp >= 12 and hcp <= 14', "standard, notrump 12-14"),
        ('notrump 13-15\nopening\n  1NT "a" hcp >= 12 and hcp <= 14', "standard, notrump 13-15"),
        ('opening\n  1NT "a" hcp >= 12 and hcp <= 14 and not vulnerable', "standard"),
        ('opening\n  1NT "a" hcp >= notrump_low - 1 and hcp <= notrump_high', "standard"),
        ('opening\n  1NT "a" hcp >= 16', "standard"),
        ('opening\n  1NT "Not used" 0', "standard"),
    ],
)
def test_the_range_follows_a_files_own_notrump(tmp_path, lines, name):
    assert load_system(rule_file(tmp_path, f"extends standard\n{lines}")).card.name == name


def test_a_file_with_a_systems_name_is_still_a_file(tmp_path):
    rule_file(tmp_path, 'opening\n  7NT "a"', "acol")
    assert load_system("acol").card is None
    assert call_of(systems_of(tmp_path, "extends acol"), HAND) == "7NT"
    Path("acol").unlink()
    Path("acol").mkdir()
    assert summary("acol") == "acol 12-14 stayman"


def choice(name, hand, calls):
    return state_after(SystemPair(*[load_system(name)] * 2), calls).choose(Hand.parse(hand).bits)


def test_conditions_and_meanings_follow_the_card():
    assert choice("acol, notrump 10-12", "KQ3.T52.Q542.K87", "").meaning == "10-12 points"
    assert choice("standard", HAND, "1NT P").meaning == "8 points"
    assert choice("standard, notrump 14-16", HAND, "1NT P").meaning == "9 points"
    assert choice("acol", HAND, "1NT P").call == "P"
    assert choice("standard, four-suit", HAND, "1NT P").call == "P"


def test_a_convention_comes_before_one_that_it_needs():
    hand = "J8432.T5.542.872"
    assert choice("acol", hand, "1NT P").rule.rule.place == "conventions/stayman.rules:4"
    assert choice("acol, smolen", hand, "1NT P").meaning == "Over"


def test_a_released_file_may_use_the_new_words(tmp_path):
    text = """
        extends standard
        define uses(s) = s >= 4
        define notrump_low = 8
        define judged = 1
        define declares = 1
        define invites(a, b) = 0
        let opens(s) = 0
        opening
          1D as judged "{4-5} {5+ spades}" uses(D) and hcp == notrump_low and judged and declares
    """
    mine = rule_file(tmp_path, text)
    assert choice(mine, HAND, "").meaning == "{4-5} {5+ spades}"
    assert choice(mine, HAND, "1NT P").call == "2NT"


@pytest.mark.parametrize(("flag", "call"), [("", "2S"), ("passable", "P")])
def test_a_passable_bid_may_be_passed(tmp_path, flag, call):
    systems = systems_of(tmp_path, f'after 2D\n  2H artificial {flag} "Pass or correct"')
    assert call_of(systems, HAND, "2D P 2H P") == call


@pytest.mark.parametrize(
    ("calls", "seat"),
    [("1H", "rho"), ("1H P 2H", "lho"), ("1H P 2H P", "me"), ("1H 2H P", "partner")],
)
def test_who_declares(tmp_path, calls, seat):
    count = " + ".join(f"declares({each})" for each in ("me", "lho", "partner", "rho"))
    systems = systems_of(tmp_path, f'after ...\n  7NT "a" declares({seat}) and {count} == 1')
    assert call_of(systems, HAND, calls) == "7NT"


def test_an_answer_in_the_agreed_suit_ends_a_game_force(tmp_path):
    text = 'after 1S\n  4NT game agrees S "a"\nafter 1S 4NT\n  5x artificial "b"'
    systems = systems_of(tmp_path, text)
    assert call_of(systems, HAND, "1S P 4NT P 5S P") == "P"
    assert call_of(systems, HAND, "1S P 4NT P 5H P") == "5S"
