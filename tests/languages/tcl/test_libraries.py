"""The libraries of procedures of `redouble tcl`, beside Deal's."""

import random

import pytest

from tests.support.common import RANKS, library_bytes, random_deal
from tests.support.tcl import (
    answers,
    as_lines,
    both,
    invented_tricks,
    ours,
    succeed,
    wild_lines,
)

EVERY_SHAPE = """
for {set s 0} {$s <= 13} {incr s} {
  for {set h 0} {$s + $h <= 13} {incr h} {
    for {set d 0} {$s + $h + $d <= 13} {incr d} {lappend shapes [list $s $h $d [expr 13-$s-$h-$d]]}
  }
}
"""


def sourcing(*names):
    return "".join(f"source /usr/share/deal/lib/{name}.tcl\n" for name in names)


def every_kind_of_holding():
    """North's clubs go through every length and every set of cards from the ace to the eight."""
    rng, deals = random.Random(1), []
    for tops in range(128):
        for spots in range(7):
            clubs = [rank for rank in range(7) if tops >> rank & 1] + list(range(7, 7 + spots))
            others = [(suit, rank) for suit in range(3) for rank in range(13)]
            rng.shuffle(others)
            pack = [(3, rank) for rank in clubs] + others
            pack += [(3, rank) for rank in range(13) if rank not in clubs]
            hands = [sorted(pack[first : first + 13]) for first in range(0, 52, 13)]
            deals.append(
                [
                    ["".join(RANKS[r] for s, r in hand if s == suit) for suit in range(4)]
                    for hand in hands
                ]
            )
    return as_lines(deals)


def printing(commands):
    """For North and South, where `$seat` stands."""
    calls = " ".join(f"[{command}]" for command in commands)
    return f"proc write_deal {{}} {{foreach seat {{north south}} {{puts [list {calls}]}}}}\n"


def assert_same_lines(outputs, count):
    mine, real = (output.out.splitlines() for output in outputs)
    assert len(mine) == len(real) == count
    assert [(a, b) for a, b in zip(mine, real, strict=True) if a != b][:3] == []


def test_utility_matches_deal(debian_deal, tmp_path):
    of_hands = (
        "Top0 Top1 Top2 Top3 Top4 Top5 Top6 Top7 Top5Q Ace Aces King Queen AceKing Honors JT dhcp "
        "newhcp distinct_cards OP thomas_opener sound_opener roth_opener gambling_nt "
        "standard_opening_suit"
    )
    of_suits = "offense defense sOP solid_suit weak_two_quality newhcp"
    script = sourcing("utility") + printing(
        [f"{name} $seat" for name in of_hands.split()]
        + [f"{name} $seat clubs" for name in of_suits.split()]
        + [f"{name} $seat 8 12" for name in ("nt", "5CM_nt", "Roth_nt")]
        + ["newhcp $seat spades hearts", "partner $seat"]
    )
    script += "shapecond Roth_nt_shape {$s < 4}; defvector weak_two_qualvec 2 2 2 1 1"
    deals = every_kind_of_holding() + wild_lines(600)
    assert_same_lines(both(debian_deal, tmp_path, script, deals), 2 * deals.count("\n"))


def test_evaluators_match_deal(debian_deal, tmp_path):
    names = ["HCP", "HC321", "Controls", "defense", "offense", "OP", "Quality", "CCCC.holding"]
    script = sourcing("evaluators") + printing(
        [f"{name} $seat {suit}" for name in names for suit in ("", "clubs")]
        + ["CCCC.shapepoints $seat", "CCCC $seat"]
    )
    assert_same_lines(both(debian_deal, tmp_path, script, every_kind_of_holding()), 2 * 896)


def test_shapes_and_bids_match_deal(debian_deal, tmp_path):
    script = (
        sourcing("shapes", "bid")
        + EVERY_SHAPE
        + """
        describebid 1S {$s >= 5} hcp 11 21
        describebid 2S {$s == 6} controls 1 3
        describebid 1C {$c >= $d} losers 10 16
        foreach shape $shapes {
          foreach class {spade_shape heart_shape diamond_shape club_shape getbidlist} {
            lappend found [$class eval {*}$shape]
          }
        }
        puts "$bidlist $found"
        """
        + printing(["getbidlist $seat", "lmap bid $::bidlist {checkcondition $bid $seat}"])
    )
    assert_same_lines(both(debian_deal, tmp_path, script, wild_lines(200)), 401)


def test_tables_from_the_users_deal_folder_give_deals_numbers(debian_deal, tmp_path):
    # Deal's binky.tcl finds its data only from Deal's own folder.
    script = "set here [pwd]; cd /usr/share/deal\n" + sourcing("binky") + "cd $here\n"
    script += sourcing("ddeval") + printing(
        [f"binky::{name} $seat" for name in ("nt", "suit")]
        + ["binky::nt hand [$seat]", "binkyh.suit $seat clubs", "binkys.nt $seat"]
        + ["ddeval::offense.nt $seat", "ddeval::defense.suit hand [$seat]"]
    )
    assert_same_lines(both(debian_deal, tmp_path, script, every_kind_of_holding()), 2 * 896)


def test_binky_reads_its_values_from_deal_home(tmp_path):
    (tmp_path / "home/lib").mkdir(parents=True)
    (tmp_path / "home/lib/binky-data.tcl").write_text("add 4-3-3-3 1.5 2\n")
    (tmp_path / "script.tcl").write_text(
        "source lib/binky.tcl; puts [binky::value_of 4-3-3-3 nt]; binky::nt hand {AK2 Q32 J32 5432}"
    )
    home = {"DEAL_HOME": str(tmp_path / "home")}
    result = ours("-x", "script.tcl", cwd=tmp_path, env=home)
    assert result.stdout == "1.5\n"
    assert "lib/binky-data.tcl has no value for" in result.stderr


def test_every_score_matches_deal(debian_deal, tmp_path):
    script = sourcing("score") + (
        "foreach level {1 2 3 4 5 6 7} {foreach denom {clubs diamonds hearts spades notrump} {\n"
        "  foreach doubling {{} doubled redoubled} {foreach vul {vul nonvul} {\n"
        "    set contract [concat $level $denom $doubling]\n"
        "    puts [lmap n {0 1 2 3 4 5 6 7 8 9 10 11 12 13 13} {score $contract $vul $n}]\n"
        "  }}\n"
        "}}\n"
    )
    assert_same_lines(both(debian_deal, tmp_path, script), 210)


@pytest.mark.slow
def test_par_matches_deal(debian_deal, tmp_path):
    script = sourcing("parscore") + (
        "proc write_deal {} {\n"
        "  foreach dealer {north east south west} vul {None NS EW All} {\n"
        "    puts [parscore $dealer $vul]\n"
        "  }\n"
        "}\n"
    )
    outputs = both(debian_deal, tmp_path, script, invented_tricks(250), reader="ddline")
    assert_same_lines(outputs, 1000)


def test_scores_and_their_errors(tmp_path):
    expected = {
        "score {2 spades undoubled} nonvul 8": "110",
        "score::score {6 spades 1} 1 12": "1660",
        "score::fastscore {3 notrump redoubled} vul 7": "-1000",
        "IMPs 200 80": "-3",
        "score::IMPs 4000": "24",
        "score {2 spades} vul 14": "error: declarer's tricks are a total from 0 to 13, not 14",
        "score {2 spades} vul {}": "error: a count of tricks is a whole number, not ''",
        "score {2 spades} red 8": "error: declarer is vul or nonvul, not 'red'",
        "score {8 spades} vul 8": "error: a contract's level is 1 to 7, not 8",
        "score Pass vul 8": (
            "error: 'Pass' is not a contract such as {3 notrump} or {4 spades doubled}"
        ),
        "parscore north red": "error: 'red' is not a vulnerability: none, NS, EW or both",
        "parscore left NS": "error: 'left' is not a seat: north, east, south or west",
    }
    found = answers(tmp_path, expected, sourcing("parscore"), invented_tricks(1), "ddline")
    assert found == expected


def test_procedures_that_are_broken_in_deal_work(tmp_path):
    setup = sourcing("utility", "handProc", "bid", "parscore") + (
        "handProc rich {expr {[hcp %S] > 6 && [hcp %h] %% 2 == [lindex $args 0]} ;# a comment}\n"
        "describebid 1S {$s > 4} hcp 0 40; getbidlist eval 5 4 4 0; describebid 1H {$h > 3} hcp 0 9"
    )
    expected = {
        "lmap suit {spades hearts diamonds clubs} {r1_control_suit north $suit}": "1 0 0 1",
        "lmap suit {spades hearts diamonds clubs} {r2_control_suit north $suit}": "0 1 0 1",
        "list [rich north 0] [rich north 1] [rich south 0]": "1 0 0",
        "rich hand {AK2 J32 432 5432} 0": "1",
        "getbidlist north": "1S 1H",
        "par_upcase north": "North",
    }
    deal = "AQJ32 K432 5432 |K4 AQJ AKQ AKQJT|T987 T98 JT9 987|65 765 876 65432\n"
    assert answers(tmp_path, expected, setup, deal) == expected


def test_gib_library_steps_through_a_file(tmp_path):
    deal = random_deal(random.Random(3))
    # North-South take 9 tricks at notrump, but only 8 when West declares.
    (tmp_path / "two.dat").write_bytes(2 * (library_bytes([deal])[:16] + b"\x99\x89" + bytes(8)))
    (tmp_path / "script.tcl").write_text(
        "source lib/gib.tcl; gib::library::initialize two.dat\n"
        "proc next {} {deal_reset_cmds next; if {![gib::library::get_next_deal]} exit}\n"
        "deal_reset_cmds next\n"
        "proc write_deal {} {\n"
        "  puts [join [north] .]/[gib::tricks south notrump]/[deal::tricks west notrump]\n"
        "}\n"
    )
    result = succeed(ours("-i", "script.tcl", "5", cwd=tmp_path))
    assert result.stdout == f"{'.'.join(deal[0])}/9/5\n" * 2
