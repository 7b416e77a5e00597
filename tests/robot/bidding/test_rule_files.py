"""Rule files as people write them: what is taken, and what is refused with its place."""

import pytest

from redouble.bridge.errors import InputError
from redouble.languages.source import ScriptError
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.rule_files.reader import read_rule_file
from redouble.robot.bidding.rule_files.rules import Force
from redouble.robot.bidding.system import load_system
from tests.support.common import ROOT
from tests.support.rule_files import bundle, call_of, rule_file, state_after, systems_of

EXAMPLE = ROOT / "examples" / "weak_notrump.rules"
THIRTEEN_FLAT = "KQ32.A54.KJ2.432"


def elements(folder, pattern):
    (block,) = read_rule_file(rule_file(folder, f"after {pattern}")).blocks
    return " ".join("|".join(element) for element in block.patterns[0].elements)


@pytest.mark.parametrize(
    "written", ["1NT 2C", "1NT-2C", "1NT - 2C", "1N – 2♣", "1nt (pass) 2c (P)", "1NT( P )2♣️"]
)
def test_spellings_of_one_auction(tmp_path, written):
    assert elements(tmp_path, written) == "1NT P 2C P"


@pytest.mark.parametrize(
    ("written", "calls"),
    [
        ("(1H) (2H)", "1H P 2H"),
        ("1M (dbl)", "1M X"),
        ("1m-(1H|1S)-X", "1m 1H|1S X P"),
        ("...[ask] (*)", "[ask] *"),
    ],
)
def test_passes_are_implied(tmp_path, written, calls):
    assert elements(tmp_path, written) == calls


def test_a_rule_in_all_its_parts(tmp_path):
    text = """
        AFTER 1H,
          1S PRIORITY 70 IF(hcp > 5)  # a comment
        \t2n Game forcing artificial as ask agrees ♥ “Asks # one” hcp >= 13 /* and more
        */\t\t and H >= 4
        \tPass 3 "Nothing"
    """.replace("*/\t\t", "*/\n        \t\t")
    (block,) = read_rule_file(rule_file(tmp_path, text)).blocks
    ask, nothing = block.rules
    assert (ask.call, ask.priority, ask.force) == (("NT", 2, 0), 70, Force.GAME)
    assert (ask.artificial, ask.name, ask.agrees, ask.meaning) == (True, "ask", "H", "Asks # one")
    assert ask.condition.words == {"hcp", "and", "H"}
    assert (nothing.priority, nothing.condition, len(block.patterns)) == (3, None, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    path = tmp_path / "saved.rules"
    path.write_bytes("system 1\r\nopening\r\n\xa0 1NT “12–14” hcp >= 12\r\n".encode(encoding))
    assert load_system(path).files[0].blocks[0].rules[0].meaning == "12–14"


# The fault is on the last line.
FAULTS = {
    'opening\n1NT "a" hcp > 14': "Indent a rule under its heading",
    "opening\n  1NT a hcp > 14": "no meaning in double quotes",
    "opening\n  1NT 'a'": "no meaning in double quotes",
    'opening\n  1NT "a hcp > 14': "no meaning in double quotes",
    'opening\n  "a" hcp > 14': "has no call",
    'opening\n  8NT "a"': "'8NT' is not a call",
    'opening\n  1NT 15-17 "a"': "not a priority or flag",
    'opening\n  1NT 15 17 "a"': "only one 'priority'",
    'opening\n  2C forsing "a"': "Did you mean 'forcing'",
    'opening\n  2C as forcing "a"': "'as' needs a name",
    'opening\n  2C agrees NT "a"': "'agrees' needs a suit",
    'opening\n  2C "a" forcing': "Flags go before the meaning",
    'opening\n  2C "a" 60': "A priority goes before the meaning",
    'opening\n  2C "a" if hcp > 21': "remove 'if'",
    'opening\n  1S "a" 5+ spades': "Write: spades >= 5",
    'opening\n  1S "a" S >= 5 and 12+ hcp': "Write: hcp >= 12",
    'opening\n  1S "a" s >= 5': "in capitals: S",
    'opening\n  1S "a" hcp = 12': "write '=='",
    'opening\n  1S "a" hcp(partner) > 5': "sees only the bidder's hand",
    'opening\n  1M "a" least(M, hcp) > 5': "expected me, partner, lho or rho",
    'opening\n  1S "a" rnd(2)': "cannot be used",
    'opening\n  1S "a" least(partner, position) > 1': "reads the auction",
    'opening\n  1S "a" hcp > 11\n  and S > 4': "indent this line further",
    'opening\n  1NT "a"\n    2C "Stayman"': "Replies need a heading of their own",
    'opening\n  1NT "a"\n  after 1NT': "must start at the left margin",
    'opening\n  1M "five {suit}"': "'{suit}' is not a variable",
    'opening\n  1S "five {M}"': "nothing gives M a suit",
    'opening\n  1M "a" oM + m + om + x > 3': "more than four suits",
    'opening\n  X "a"': "never legal",
    'after 1NT\n  1S "a"': "never legal",
    'after 1M|1NT\n  3M "a"': "only some alternatives of '1M|1NT' give M a suit",
    'after 1H\n  2oM "a"': "oM is the suit that M is not",
    '  1NT "a"': "belongs to no auction",
    "1NT-2C": "A heading starts with 'after'",
    "afer 1NT": "Did you mean 'after'",
    "opening 1NT": "this is no heading",
    "after": "a pattern is missing",
    "after P 1NT": "starts at the opening bid",
    "after 1NT P 2C P": "no legal auction",
    "after 1S 1H": "no legal auction",
    "after 1NT X": "no legal auction",
    "after 1M 2oM 3x 4y 5z": "No two variables",
    "after 1NT (2H) -": "For a pass, write P",
    "after 1NT 2H/2S": "Join alternatives with '|'",
    "after (1H P 2H)": "its own brackets",
    "after 1X": "in just that case",
    "after 1NT ... 2C": "only at the start",
    'after 1NT\n  2C as stayman "a"\nafter 1NT [staymen]': "Did you mean 'stayman'",
    "define unused = hcp >": "expected a value",
    "define unused(s, who) = least(who, s) > nothing": "unknown name 'nothing'",
    "define long = M > 5": "make it a parameter",
    "define loop = loop + 1": "in terms of itself",
    "define Partner = 1": "reserved word",
    "define a = 1\ndefine a = 2": "already defined at",
    'define long(s) = s > 5\nopening\n  1S "a" long': "the form is long(s)",
    f'opening\n  P "a" {" + ".join(["hcp * S"] * 450)} > 0': "too long a chain",
    "include standard": "write: extends standard",
    'include "mine.rules"': "includes or extends itself",
    'extends "absent.rules"': "cannot read",
    "system 1": "stands once",
}


@pytest.mark.parametrize("text", FAULTS, ids=lambda text: text[-40:])
def test_a_fault_is_refused_at_load_time_with_its_line(tmp_path, text):
    path = tmp_path / "mine.rules"
    path.write_text(f"system 1\n{text}\n", encoding="utf-8")
    with pytest.raises(ScriptError) as caught:
        load_system(path)
    assert str(caught.value).startswith(f"{path}:{text.count(chr(10)) + 2}:")
    assert FAULTS[text] in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"), [("", "starts with the line"), ("system 2", "version 2 of the format")]
)
def test_the_version_comes_first(tmp_path, text, message):
    (tmp_path / "a.rules").write_text(text)
    with pytest.raises(ScriptError, match=message):
        load_system(tmp_path / "a.rules")


def test_a_folder_is_no_system(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        load_system(tmp_path)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ('opening\n  1M "a" 11 <= hcp <= 21 and M > 4', "comparisons do not chain"),
        ('after 1S\n  4S "a" mean(partner, hcp) >= 12', "a mean counts in hundredths"),
        ('after 1H\nafter 1S\n  P "a"', "this heading has no rules"),
        ('after ([multi])\n  P "a"', "no rule is named 'multi'"),
    ],
)
def test_a_warning_is_shown_once(tmp_path, caplog, text, warning):
    load_system(rule_file(tmp_path, text))
    assert [warning in message for message in caplog.messages] == [True]


def test_sound_uses_of_variables_and_means_draw_no_complaint(tmp_path, caplog):
    text = """
        after 1M
          3NT "With four {oM}" mean(partner, hcp) >= 12.0 or mean(partner, M > 5) < 30
          2NT "a" hcp >= (4 + M) and 2 + M > 5
    """
    options = state_after(systems_of(tmp_path, text), "1S P").rules.ranked
    assert [bound.meaning for bound in options] == ["With four hearts", "a"]
    assert not caplog.messages


@pytest.fixture
def small_standard(tmp_path, monkeypatch):
    text = """
        notrump 15-17
        define long(s) = s >= 6
        define strength = hcp
        define opens = strength >= 12
        after 1x
          2x "a" least(partner, opens) and long(x)
    """
    bundle(monkeypatch, tmp_path / "bundled", {"standard": text})


@pytest.mark.usefixtures("small_standard")
@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("long = S >= 6", r"replaces long\(s\), defined at standard.rules:3"),
        ("long(who) = passed(who)", "the rule at standard.rules:7 fails"),
        ("strength = hcp + position", "with this 'strength', the rule at .*:7 fails"),
    ],
)
def test_a_definition_that_breaks_a_bundled_rule_is_blamed(tmp_path, definition, message):
    with pytest.raises(ScriptError, match=f"mine.rules:3:8: .*{message}"):
        load_system(rule_file(tmp_path, f"extends standard\ndefine {definition}"))


def test_included_files_are_found_beside_the_file_that_names_them(tmp_path):
    (tmp_path / "parts").mkdir()
    rule_file(tmp_path, 'include "words.rules"\nopening\n  1C "a" opens', "parts/one.rules")
    rule_file(tmp_path, "define opens = hcp >= 13", "parts/words.rules")
    assert call_of(systems_of(tmp_path, "include parts/one.rules"), THIRTEEN_FLAT) == "1C"


def test_the_example_is_the_one_in_the_manual_and_changes_the_bundled_system():
    assert EXAMPLE.read_text() in (ROOT / "docs/reference/systems.md").read_text(encoding="utf-8")
    systems = SystemPair(load_system(EXAMPLE), load_system(None))
    assert call_of(systems, THIRTEEN_FLAT) == "1NT"
    assert call_of(systems, THIRTEEN_FLAT, "P") == "1C"
    assert call_of(systems, "432.KJ432.432.32", "1NT P") == "2D"
    assert call_of(systems, "Q3.AT985.63.KJ65", "1NT P 2D P 2H P") != "3NT"
    assert call_of(systems, "T4.T.AQ542.J8762", "2D P") == "2S"
