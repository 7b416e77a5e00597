"""`tricks`, `dds` and `deal::tricks`."""

import random

from redouble.bridge.deals import Deal
from redouble.bridge.positions import Position
from tests.support.common import RANKS, SEATS, SUITS
from tests.support.tcl import answers, both

STRAINS = [*SUITS, "notrump"]
# Quick for Deal's solver.
EASY = "AKQ2 J93 T84 Q76|J3 AKQ2 J93 T854|T984 T84 AKQ2 J9|765 765 765 AK32\n"
# North-South take every trick unless West is on lead, and cashes the club.
ENDING = "{{AK - - 2} {- 32 2 -} {- AK A -} {32 - - A}}"


def ending_question(rng):
    """The arguments of `dds` for a random ending, after some legal play."""
    size = rng.randint(3, 7)
    pack = rng.sample([(suit, rank) for suit in range(4) for rank in range(13)], 4 * size)
    hands = [
        ["".join(RANKS[r] for s, r in sorted(pack[seat::4]) if s == suit) for suit in range(4)]
        for seat in range(4)
    ]
    strain = rng.choice(STRAINS)
    position = Position(Deal.parse(" ".join(map(".".join, hands))), strain, rng.choice(SEATS))
    for _ in range(rng.choice([0, 0, 1, 2, 3, 4, 5, 6, 7])):
        position = position.play(rng.choice(position.legal_cards()))
    cards = [str(card)[::-1] for card in position.played]
    diagram = " ".join("{" + " ".join(each or "-" for each in hand) + "}" for hand in hands)
    words = ["-noreuse", f"-diagram {{{diagram}}}", f"-leader {SEATS[position.trick_leader]}"]
    words += [f"-trick {{{' '.join(cards[at : at + 4])}}}" for at in range(0, len(cards), 4)]
    return " ".join(words), f"{rng.choice(SEATS)} {strain}", position.tricks_left


def test_endings_match_deal(debian_deal, tmp_path):
    rng = random.Random(5)
    questions = [ending_question(rng) for _ in range(150)]
    # Deal's first search of all gives 0 if the card to play is forced.
    script = "dds -diagram {AK QJ T9 87}\n"
    script += "".join(f"puts [dds {flags} {contract}]\n" for flags, contract, _ in questions)
    mine, real = both(debian_deal, tmp_path, script)
    assert mine == real

    goals = {
        f"dds -goal {goal} {flags} {contract}": str(int(int(tricks) >= goal))
        for (flags, contract, left), tricks in zip(questions, real.out.split(), strict=True)
        for goal in range(1, left + 2)
    }
    assert answers(tmp_path, goals) == goals


def test_a_whole_deal_matches_deal(debian_deal, tmp_path):
    script = """
        proc write_deal {} {
          puts [list [tricks] [tricks east] [dds] [dds -reuse west] [dds -leader north]]
          puts [list [deal::tricks north spades] [dds -trick AC south spades] [dds_reset]]
          puts [lmap goal {-1 1 8 9 10 13} {tricks north spades $goal}]
          puts [dds -goal 7 -diagram [full_deal] east hearts]
        }
    """
    mine, real = both(debian_deal, tmp_path, script, EASY)
    assert mine == real
    assert mine.out.count("\n") == 4


def test_stored_tricks_are_used_without_solving(tmp_path):
    line = EASY.strip().replace(" ", ".") + "|0 1 2 3 4|5 6 7 8 9|10 11 12 13 1|2 3 4 5 6\n"
    expected = {
        "deal::tricks": "1",
        "deal::tricks east": "9",
        "deal::tricks north spades": "0",
        "tricks north spades": "8",
        "source lib/gib.tcl; gib::directory c:/gib; gib::tricks west hearts": "3",
        "list [deal::tricks south clubs] [gib::nstricks west hearts]": "13 10",
        "set deal::tricksCache mine; set deal::tricksCmd list; deal::tricks": "south notrump",
    }
    assert answers(tmp_path, expected, "", line, "ddline") == expected


def test_tricks_are_found_once_and_scripts_may_store_them(tmp_path):
    setup = "proc guess {args} {incr ::calls}; set deal::tricksCmd guess"
    expected = {
        "list [deal::tricks] [deal::tricks south notrump] [deal::tricks west]": "1 1 2",
        "deal::metadata tricks.east.clubs {expr 12}; deal::tricks east clubs": "12",
        "source lib/gib.tcl; list [deal::tricks north spades] [gib::tricks north spades]": "8 8",
    }
    assert answers(tmp_path, expected, setup, EASY) == expected


def test_holding_leads_are_those_that_cost_nothing(tmp_path):
    by_dds = (
        "concat {*}[lmap holding [west] suit {S H D C} {lmap rank [split $holding {}] {"
        "if {[dds -trick $rank$suit] > [tricks]} continue; string cat $suit $rank}}]"
    )
    commands = ["gib::holdingLeads south notrump", by_dds]
    deal = "AKQ2 J93 T84 Q76|J3 8762 J93 T854|T984 AQT AKQ2 J9|765 K54 765 AK32\n"
    leads, expected = answers(tmp_path, commands, "source lib/gib.tcl", deal).values()
    assert leads == expected
    assert 0 < len(leads.split()) < 13


def test_endings_and_their_errors(tmp_path):
    dds = f"dds -diagram {ENDING}"
    expected = {
        dds: "2",
        f"{dds} -leader south": "3",
        f"{dds} -leader south west": "0",
        "dds -diagram {Ax KQ JT 98}": "1",
        "dds -diagram {A K J 9} -trick {9S AS KS JS}": "0",
        f"{dds} -trick AH": (
            "error: -trick, with West on lead: West is to play, but HA is South's card"
        ),
        f"{dds} -trick {{AC AS}}": (
            "error: -trick, with West on lead: SA is a revoke: North must follow to CA, "
            "and holds C2"
        ),
        f"{dds} -trick 9C": "error: -trick plays C9, which no hand holds",
        f"{dds} -trick AC -trick 2C": "error: another -trick follows the unfinished CA",
        f"{dds} -trick {{AC 2C AS KS}}": (
            "error: the trick CA C2 SA SK is not one card from each hand"
        ),
        f"{dds} -trick 1S": "error: '1S' is not a card such as SK or H10",
        "dds -diagram {A K Q}": "error: a diagram is four hands, from North, not 3",
        "dds -diagram {A K Q A}": "error: the card SA is dealt twice: to North and to West",
        "dds -diagram {A K Q J2}": (
            "error: the hands are uneven: North has 1 card, but West has 2"
        ),
        "dds -diagram {A K Q 2x}": "error: '2x' has more x's than there are lower cards",
        "dds -diagram {A K Q {- - - - A}}": "error: West's hand in the diagram has 5 suits",
        "dds -goal": "error: dds needs a value after -goal",
        "dds -fast": (
            "error: '-fast' is not a flag of dds: "
            "-reuse, -noreuse, -diagram, -goal, -leader or -trick"
        ),
        "dds south spades 9": (
            "error: dds takes a declarer and a denomination, but '9' follows them"
        ),
        "tricks south spades 0": "error: a goal is 1 to 13 tricks, or -1 for none, not 0",
        "tricks spades south": "error: 'spades' is not a seat: north, east, south or west",
        "deal::tricks south trumps": (
            "error: 'trumps' is not a denomination: spades, hearts, diamonds, clubs or notrump"
        ),
    }
    assert answers(tmp_path, expected, deals=EASY) == expected
