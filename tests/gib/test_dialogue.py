"""`redouble gib` bidding and playing: its two formats and its commands."""

import random
import re
import subprocess

import pytest

from redouble import Seat
from redouble.bridge.positions import Position
from tests.support.common import COMMAND, ROOT
from tests.support.gib_dialogue import (
    CARD,
    EAST,
    ENDING,
    FINESSED,
    GRAND,
    GRAND_DOWN_THREE,
    GRAND_DOWN_TWO,
    GRAND_MADE,
    NORTH,
    OWN,
    RECORD,
    SOUTH,
    TEN_TRICKS,
    WEST,
    said,
    turns,
)
from tests.support.small_system import RULES, saved

SEED = ROOT.parent / "shared" / "seeds" / "004_054373ed30d4d281.txt"
needs_seed = pytest.mark.skipif(not SEED.exists(), reason="needs ../shared/seeds")


@needs_seed
def test_the_sample_game_of_gibs_manual_runs_as_shown(gib):
    pattern = r"input file: (.*?) This might produce the following output: (.*?) I play"
    sample, shown = re.search(pattern, SEED.read_text()).groups()
    # The manual has lost its line breaks.
    sample = re.sub(r" (?=(s s|b b|6n|sq|k43|sk|c5|cq|h4|c3|ca))", "\n", sample)
    result = gib("-cqT 50 -m 4 4", sample)
    ending = r"I play (SA|H[32]|D[A432]) \(\d+\.\d\d secs\) Enter play \(and meaning\) for W:"
    assert re.fullmatch(f"{re.escape(shown)} {ending}", " ".join(result.out.split()))
    assert result.status == 0
    # Without a clock, it first thinks through the turns at which its cards were forced.
    piped = gib("-qm 2 2", typed=sample)
    assert (turns(piped)[:28], piped.status) == (turns(result)[:28], 0)
    assert said(piped)[0].startswith("I play")


@needs_seed
def test_on_the_manuals_par_deal_it_wins_the_lead_and_states_its_line(gib):
    record = re.search(r"the file par: (.*?) The N/E/S/W hands", SEED.read_text())[1]
    out = gib("-scHLUq -m 8 8", record).out
    card = re.search(r"starts with (H[AK]), for 12 tricks", out)[1]
    chance, low, high = re.search(r"Chance: (\S+) %, on .* (\S+) % to (\S+) %", out).groups()
    assert 0 < float(low) <= float(chance) <= float(high) <= 100
    assert re.search(r"target\(s\).*\n  \w\wC \w\wD \w\wH \w\wS.* -> 12\n    West", out)
    assert "Analysis complete!" in out
    assert re.search(rf"I play {card} \(\d+\.\d\d secs\)", out)


def test_the_console_carries_on_where_the_file_ends(gib):
    result = gib("-q", OWN + "7n p", f"p|+p|+hj|{NORTH}|h2|+h5|q")
    assert turns(result) == ["S: 7N", "W: P", "N: P", "E: +P", "W: +HJ", "N: H2", "E: +H5", "S: Q"]
    assert (result.status, said(result), result.err) == (0, [], "")
    assert f"Enter dummy's hand: {NORTH}\n" in result.out


def test_a_program_can_converse_line_by_line(tmp_path):
    pipe, rules = subprocess.PIPE, saved(tmp_path, RULES)
    command = [*COMMAND, "gib", "-jzG", rules, rules]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as child:

        def answer(prompt, text):
            before = "".join(
                iter(lambda: child.stdout.readline() or pytest.fail("ended"), f"{prompt}: \n")
            )
            print(text, file=child.stdin, flush=True)
            return before

        answer("Enter my hand", "AKQ2.KJ3.Q84.J76")
        answer("Enter dealer", "s")
        answer("Enter vul (none, N/S, E/W, both)", "n/s")
        opening = answer("Enter bid (and meaning) for W", "q")
        answer("Enter my hand", "-q -x")
        child.communicate()
    assert (opening, child.returncode) == ("I bid 1N\nThat bid shows: 15-17, balanced\n", 0)


@pytest.mark.parametrize(
    ("seats", "players", "callers"),
    [("", "S", "WNE"), ("-N", "N", "WES"), ("-EW", "EW", "NS"), ("-Z", "", "WNES")],
)
def test_the_robot_takes_the_seats_that_it_is_given(gib, tmp_path, seats, players, callers):
    hands = {"N": NORTH, "E": EAST, "S": SOUTH, "W": WEST}
    saved(tmp_path, 'system 1\nopening\n  P "always"\n', "passes")
    typed = [*(hands[seat] for seat in players), "w", "-", *"p" * len(callers)]
    result = gib(f"-q {seats} -G passes passes", typed="|".join(typed))
    assert re.findall(r"Enter player: (\w)", result.out) == list(players)
    assert turns(result) == [f"{seat}: P" for seat in callers]
    assert said(result) == ["I bid P"] * len(players) + ["Result: passed out"]


@pytest.mark.slow
def test_robots_in_all_seats_play_legally_to_the_result_that_is_stated(gib, debian_libdds):
    rng, cards = random.Random(1), [suit + rank for suit in "SHDC" for rank in "AKQJT98765432"]
    for _ in range(4):
        rng.shuffle(cards)
        hands = [
            ".".join("".join(c[1] for c in cards[seat::4] if c[0] == suit) for suit in "SHDC")
            for seat in range(4)
        ]
        position = Position(" ".join(hands), "H", "W")
        while position.tricks_left > 6:
            position = position.play(rng.choice(position.legal_cards()))
        record = [*hands, "s b 1h p p p", *map(str, position.played)]
        result = gib("-qHNESW -m 2 2", "\n".join(record))
        position = position.play(re.findall(f"I play ({CARD})", result.out))
        tricks = position.tricks_won(Seat.SOUTH)
        if ending := re.search("I (claim|concede)", result.out):
            trick = [card.bit for card in position.trick]
            values = debian_libdds.card_values(position.hands, 1, int(position.trick_leader), trick)
            claims = ending[1] == "claim"
            assert max(values.values()) == position.tricks_left * claims
            tricks += position.tricks_left * (claims != position.turn.side)
        score = 30 * tricks - 130 if tricks > 6 else 100 * (tricks - 7)
        assert re.search(rf"Result: 1H by South, {tricks} trick.*; N/S \{score:+d}", result.out)


def test_deals_follow_each_other_in_the_file_and_then_on_the_console(gib):
    file = f"{OWN}p p p p\n{OWN}{GRAND}hj {NORTH} h2 q\n{OWN}p p\n{OWN}p p p p"
    result = gib("", file, f"p|p|{SOUTH} n - p p p p|q")
    assert (said(result), result.err) == (["Result: passed out"] * 4, "")
    assert result.out.count("Enter my hand") == 6
    assert gib("-q", file, "p|p|never").out.count("Enter my hand") == 4


def test_a_dash_takes_standard_input_as_the_file(gib):
    assert turns(gib("-q -", typed=OWN + "p|p|p|p")) == ["S: P", "W: P", "N: P", "E: P"]


def test_piped_lines_force_the_robot_only_where_they_cannot_be_the_others(gib):
    opening = f"{OWN}{GRAND}hj|{NORTH}|"
    forced = gib("-q", typed=opening + "# dummy first||h2 h5|ha|hk h9 h3 +h6|q")
    assert (said(forced), forced.err, turns(forced)[-2]) == ([], "", "E: +H6")
    free = gib("-qm 1 1", typed=opening + "+h5|q")
    assert (re.fullmatch("I play H[432]", *said(free)) is not None, free.err) == (True, "")
    assert said(gib("-qz", typed=OWN + "p p +p|q")) == ["I bid 2C"]


def test_s_states_a_line_that_was_taken_up_during_the_forced_cards(gib):
    stated = r"The line starts with (S\w), for 13 tricks.\nChance: .*"
    line = re.search(stated, gib("-qsHm 5 5", ENDING).out)
    later = gib("-qsHm 5 5", f"{ENDING}{line[1]} s4").out
    assert f"It keeps to the line that it took up at trick 11.\n{line[0]}" in later


def test_argument_lines_start_deals_and_a_hand_starts_another(gib, tmp_path):
    typed = f"-N|{NORTH} n - p p p p|{EAST} n - p p p p|-q -x"
    result = gib("", typed=typed)
    assert (result.out.count("Enter player: N"), said(result)) == (2, ["Result: passed out"] * 2)
    saved(tmp_path, typed.replace("|", "\n"), "commands")
    assert gib("-i commands") == result
    saved(tmp_path, f"{NORTH} n - p p p p", "answers")
    result = gib("-Ni answers")
    assert (result.status, said(result)) == (0, ["Result: passed out"])
    assert "Enter player: N" in result.out


def test_u_goes_on_after_an_error_and_x_does_nothing(gib):
    result = gib("-u absent", typed=f"-N|{NORTH} n - p p p p|-x")
    assert (result.status, said(result)) == (2, ["Result: passed out"])
    assert gib("-x", OWN) == (0, "", "")


MISTAKES = {
    "AJ3.AKQ.AKQ.AKQ": "has 13 cards, not 12",
    "AJ3.AKQ.AKQAKQJ": "not four suits",
    SOUTH: "",
    "x": "not a seat",
    "!": "no call or card to take back",
    "e": "",
    "red": "not a vulnerability",
    "-": "",
    "+!": "not a call",
    "xx": "needs an opponent's double",
    "z": "the auction is not over",
    "+p": "",
    "8n": "not a call",
    "7n": "",
    "1c": "insufficient over 7NT",
    "p p pas": "not a call",
    "p": "",
    "sa": "it is South's card",
    "h1": "not a card",
    "+hj": "",
    WEST: "HJ: it is North's card",
    SOUTH.lower(): "North cannot hold SA SJ",
    NORTH: "",
    "sk": "hearts must be followed",
    "h9": "not in that hand",
    "h2": "",
    "hj": "it was played at trick 1",
}


def test_each_mistake_is_explained_and_asked_for_again(gib):
    result = gib("-q", typed="|".join([*MISTAKES, "q"]))
    for line, cause in zip(result.err.splitlines(), filter(None, MISTAKES.values()), strict=True):
        assert cause in line
    assert (result.status, turns(result)[-3:]) == (0, ["N: H2", "E: HJ", "E: Q"])


def test_a_mistake_in_the_file_is_mended_on_the_console_and_the_file_goes_on(gib):
    result = gib("-qH", ENDING.replace("h5 ha", "h5 hs").replace("7n p", "7n pas") + "y", "p|?|ha")
    assert re.findall(r"deal, line (\d+)", result.err) == ["7", "8"]
    assert (result.status, said(result)) == (0, [GRAND_DOWN_THREE])


def test_the_rest_of_a_typed_line_is_named_after_a_mistake(gib):
    result = gib("-qZ", typed="n - 1s 1h p p|2h p p")
    assert "what followed: p p" in result.err
    assert turns(result) == ["N: 1S", "E: 1H", "E: 2H", "S: P", "W: P", "N: "]


def test_backing_up_goes_through_the_robots_cards_the_lead_and_the_auction(gib):
    other = "KT2.432.5432.765"
    result = gib(
        "-q", f"{OWN}{GRAND}hj {NORTH} h2 h5 !", f"!|!|!|+x|p|p|p|hj|!|+ht|{other}|h4|+h5|q"
    )
    assert turns(result)[7:] == [
        *("S: !", "E: !", "N: !", "W: !", "E: +X", "S: P", "W: P", "N: P"),
        *("W: HJ", "W: +HT", "N: H4", "E: +H5", "S: Q"),
    ]
    assert (result.err, result.out.count("Enter dummy's hand")) == ("", 3)


def test_a_result_can_be_taken_back(gib):
    result = gib("-H", FINESSED + "y", "!|z|q")
    assert said(result) == [GRAND_DOWN_TWO, "I accept your claim", GRAND_MADE]


def test_a_held_robot_gives_a_hint_and_goes_on_at_an_empty_line(gib):
    result = gib("-qG small small", "AKQ2.KJ3.Q84.J76 e - +p", "=||q")
    assert said(result) == ["I hint bid 1N", "I bid 1N"]


def test_a_hint_for_a_player_asks_for_the_hand_once(gib):
    result = gib("-q", f"{OWN}{GRAND}hj {NORTH} h2 h5 ha hk", f"=|{EAST}|{WEST}|=|q")
    assert "with that hand, at trick 1" in result.err
    assert re.fullmatch(r"(I hint play H[T9])\1", "".join(said(result)))
    assert result.out.count("Enter your hand: ") == 2


def test_the_double_dummy_result_follows_the_play(gib):
    made, down = "7N by South, 13 tricks, made", "7N by South, 12 tricks, down 1"
    result = gib("-qHZ", ENDING + "@ s3 @ s4 sk @ s6 @")
    assert said(result) == [f"Double dummy: {text}" for text in (made, made, down, down)]
    result = gib("-q", f"{OWN}{GRAND}hj {NORTH} h2", f"@|!|@|{EAST}")
    assert said(result) == [f"Double dummy: {made}"]


def test_a_two_way_finesse_is_no_claim_though_it_would_win(gib):
    rejection, *rest = said(gib("-qHZ", ENDING + "z s3 s4 st s6 z"))
    assert rejection.startswith("I reject your claim")
    assert rest == ["I accept your claim", GRAND_MADE]
    assert said(gib("-qH -m 2 2", ENDING))[0].startswith("I play")


def test_a_claimer_is_asked_for_the_hand_as_dealt(gib):
    play = TEN_TRICKS.replace("hj", f"hj {NORTH}", 1) + "s3 s4 st s6"
    result = gib("-qW", f"{WEST} s - {GRAND}{play}", f"z|AJ...|{SOUTH}")
    assert "as dealt has 13 cards" in result.err
    assert said(result) == ["I accept your claim", GRAND_MADE]


def test_the_robot_claims_and_concedes_but_not_in_defence_with_j(gib):
    assert said(gib("-qHj", FINESSED)) == ["I claim the rest (2 tricks)", GRAND_MADE]
    assert said(gib("-qHW", FINESSED + "s2 s7 sa")) == ["I concede the rest (2 tricks)", GRAND_MADE]
    assert said(gib("-qHWj", FINESSED + "s2 s7 sa"))[0].startswith("I play S")


def test_the_robot_does_not_concede_while_declarer_has_a_guess(gib):
    assert said(gib("-qHW -m 2 2", ENDING + "s3"))[0].startswith("I play")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seat", "spades", "history", "typed"),
    [
        ("S", "KT2 Q765 AJ3 984", "1c p 1d p", "!|!|=|q"),
        ("S", "KT2 Q765 AJ3 984", GRAND + TEN_TRICKS, "!|z|=|q"),
        ("W", "AJ3 8765 KT2 Q94", GRAND, "!|=|q"),
        ("W", "KT2 AJ65 873 Q94", GRAND + TEN_TRICKS + "s3", "!|z|=|q"),
    ],
)
def test_the_hidden_hands_never_change_a_decision(gib, seat, spades, history, typed):
    holdings = iter(spades.split())
    other = re.sub(r"(?m)^\w+(?=\.)", lambda _: next(holdings), RECORD)
    first, second = (
        gib(f"-qHsP{seat} -m 2 2", record + history, typed) for record in (RECORD, other)
    )
    assert other != RECORD
    assert first.err == second.err == ""
    assert any(line.startswith("I hint") for line in said(first))
    timeless = [
        re.sub(r"[\d.]+ sec", "", each.out.partition("dealer")[2]) for each in (first, second)
    ]
    assert timeless[0] == timeless[1]


@pytest.mark.parametrize(
    "text",
    [
        ENDING.replace("\n", " "),
        ENDING.upper().replace("\n", "\r\n\r\n").replace("T", "10").encode("utf-16"),
        "# a grand slam\n"
        + ENDING.replace("7n p p p", "7NT (to play), Pass, pass, P  the auction"),
        ENDING.replace("s\n-", "South is the dealer\nnone").replace("hj", "J♥ West leads\n"),
    ],
)
def test_deals_as_people_type_them(gib, text):
    result = gib("-qHZ", text, "y")
    assert (said(result), result.err) == ([GRAND_DOWN_THREE], "")


@pytest.mark.parametrize(
    ("switches", "file", "message"),
    [
        ("absent", None, "cannot read absent"),
        ("-N", None, "the input ends before a deal has its hands"),
        ("", "# nothing", "deal has no deal"),
        ("", SOUTH + " s", "the input ends before a deal has its hands"),
        ("-H", OWN, "line 2: East's hand as dealt has 13 cards, not 0"),
        ("", OWN + "7n 7n", "the input ends before a mistake is put right"),
        ("-m 251 5", OWN, "-m takes 1 to 250 deals"),
        ("-m 2.5 5", OWN, "-m takes whole numbers"),
        ("-T 0", OWN, "-T: the time for a deal must be above 0"),
        ("-K 100 0", OWN, "-K: a part score is 0 to 99"),
        ("-o 2", OWN, "-o: trust"),
        ("-p 2", OWN, "-p is a chance"),
        ("-IJ", OWN, "two forms of scoring"),
        ("-ZN", OWN, "-Z gives the robot no seat"),
        ("-zA", OWN, "-z keeps to the book"),
        ("-f deal", OWN, "never written over"),
        ("-f no/notes", OWN, "cannot write no/notes"),
        ("-Y deal", OWN, "line 1: expected a line like"),
        ("-Y deal", "1N 1C = Odd", "line 1: call 2"),
    ],
)
def test_bad_input_gets_a_message_and_no_decision(gib, switches, file, message):
    result = gib(switches, file)
    assert (result.status, said(result)) == (2, [])
    assert message in result.err
