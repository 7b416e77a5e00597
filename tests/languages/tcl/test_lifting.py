"""The condition lifted from `main`, against what Tcl itself makes of each deal."""

import random

import numpy as np
import pytest

from redouble._native import TclInput
from redouble.generator.evaluation import evaluate
from redouble.languages.tcl.lifting.lifted import lift
from redouble.languages.tcl.program import Program
from tests.support.common import RANKS, random_deal
from tests.support.tcl_random_scripts import DEFINITIONS, RandomScript

ACCEPTED, REJECTED, FAILED = "accepted", "rejected", "failed"
FATES = """
lmap deal [lrepeat %d {}] {
    deal_deck
    set code [catch $::redouble::main result]
    expr {$code == 1 ? "failed" : $code == 2 && [string is entier -strict $result] && $result > 0
        ? "accepted" : "rejected"}
}
"""


def as_word(hand):
    ranks = [(suit, rank) for suit, holding in enumerate(hand) for rank in holding]
    return sum(1 << 16 * suit + 12 - RANKS.index(rank) for suit, rank in ranks)


_rng = random.Random(6)
HANDS = np.array([list(map(as_word, random_deal(_rng))) for _ in range(1500)], dtype=np.uint64)


def tcl_with(script):
    program = Program(seed=1, threads=1)
    program.run_text(DEFINITIONS + script, "-e")
    program.tcl.call("set", "::redouble::is_dealing_all", 1)
    return program.tcl


def kept_and_fates(tcl):
    kept = evaluate([lift(tcl).condition], HANDS).ravel() != 0
    tcl.deck.input = TclInput.LIST
    tcl.deck.give(HANDS.tobytes())
    return kept, np.array(tcl.split(tcl.call("eval", FATES % len(HANDS))))


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "reject if {[hcp north] < 12} {[spades north] != 5}; accept",
        "accept if {[hcp north] > 15} {[losers east] < 10}",
        "accept unless {[spades south] != 0} {[hearts north] > 3}",
        "set h [hcp east]; reject if {$h < $limit}; accept if {$h > 17} {[balanced east]}",
        "reject unless [balanced south]; accept",
        "if [Stopped west hearts] accept",
        "accept if [hcp north]>14",
        "set a [hcp north]; set b [Odd south]; accept if {[expr $a-$b + [Odd west]] > 12}",
        "accept if {[expr [hcp north]+[hcp south]+[hcp east]+[spades west]] >= 36}",
        "accept if {[Quick north] + [Quick south] >= 4.5}",
        "accept if {[Odd north] / 2 == -1} {[Odd south] % 3 == 2}",
        "accept if {[hcp north] > 010}",
        "accept if {[hcp north] < 10**5000 && [hcp south] > 12}",
        "accept if {[opens north] && [fit north hearts] > 7}",
        "accept if {[hcp south] + [shortness south] > 14}",
        "foreach suit [Majors south] {accept if {[$suit north] > 3}}",
        "foreach suit [Stopped south] {accept if {$bonus($suit) == 1}}",
        "switch [whogets QS] {north - south {accept} east {accept if {[west has KS]}}}",
        "accept if {[string match AK* [south clubs]]}",
        "lassign [east pattern] first second; return [expr {$first + $second - 9}]",
        "set n 0; while {$n < 3} {incr n; reject if {[Top3 west spades] == $n}}; accept",
        "set p(n) [hcp north]; set ::q [hcp south]; accept if {$p(n) + $q > 24}",
        "accept if {[balanced eval [spades east] [hearts east] [diamonds east] [clubs east]]}",
        "accept if {[string match 4*3 [spades west][hearts west][diamonds west][clubs west]]}",
        "accept if {[lindex [lsort [list [spades west] [hearts west] [clubs west]]] 0] == 3}",
        "switch -- [spades north] 4 - 5 accept 6 {accept if {[hcp north] > 9}}",
        "set h [north]; accept if {[hcp hand $h] > 12 && [string length [lindex $h 1]] > 3}",
        "foreach holding [east] {reject if {[hcp holding $holding] == 0}}; accept",
        "accept if {[regexp {^A.?Q} [north hearts]]}",
    ],
)
def test_pure_tests_are_lifted_whole(body):
    kept, fates = kept_and_fates(tcl_with(f"main {{{body}}}"))
    assert set(fates) == {ACCEPTED, REJECTED}
    assert (kept == (fates == ACCEPTED)).all()


STRONG = "reject if {[hcp north] < 14}"
RARE = "accept if {[spades north] > 5}"


@pytest.mark.parametrize(
    ("setup", "statement"),
    [
        ("set tries 0", "incr tries"),
        ("set tries 0", "set tries [expr {$tries + 1}]"),
        ("", "lappend seen [north]"),
        ("set last(deal) 0", "set last(deal) [expr {$last(deal) + 1}]"),
        ("set last 0", "set last(deal) [hcp south]"),
        ("", "set last(deal) 1; set last 2"),
        ("set tries 0; upvar 0 tries before", "set tries [expr {$before + 1}]"),
        ("holdingProc Loud {A} {puts -nonewline {}; return $A}", "set c [Loud north]"),
        ("holdingProc Counts {A} {set ::calls 1}", "set c [Counts holding A2]"),
        ("shapefunc Scaled {expr {$s * $::limit}}", "set c [Scaled north]"),
        ("sdev points", "points add [hcp south]"),
        ("", "puts -nonewline {}"),
        ("", "reject if {rand() < 0.5}"),
        ("", "reject if {[rand 2]}"),
        ("proc note {} {incr ::calls}", "note"),
        ("proc note {} {global calls; set calls 1}", "note"),
        ("proc note {} {upvar 1 calls calls; incr calls}", "note"),
        ("rename clubs old; proc clubs seat {incr ::calls; old $seat}", "set c [clubs west]"),
        ("rename llength old; proc llength x {incr ::calls; old $x}", "set c [llength a]"),
        ("proc tcl::mathfunc::abs x {incr ::calls}", "set c [expr {abs(1)}]"),
        ("set tries 0; upvar 0 tries alias", "set c $alias"),
        (
            "holdingProc Built {A} {set c pu; ${c}ts -nonewline {}; return $A}",
            "set c [Built north]",
        ),
        ("proc unknown args {incr ::calls}; holdingProc Lost {A} {gone}", "set c [Lost holding A]"),
        ("holdingProc Spelt {A} {\\x69ncr \\x3a\\x3acalls}", "set c [Spelt holding A]"),
        ("proc order {a b} {incr ::calls}", "lsort -command order {1 2}"),
        ("", "finish_deal; incr tries"),
    ],
)
def test_lifting_stops_at_what_may_have_an_effect(setup, statement):
    tcl = tcl_with(f"{setup}\nmain {{{STRONG}\n{statement}\n{RARE}}}")
    kept = evaluate([lift(tcl).condition], HANDS).ravel() != 0
    reach, _ = kept_and_fates(tcl_with(f"main {{{STRONG}; accept}}"))
    assert 0 < reach.sum() < len(HANDS)
    assert (kept == reach).all()


SETTER = "if {[hcp south] > 15} {set NAME [south spades]}"


@pytest.mark.parametrize(
    "reader",
    [
        "deal_finished {puts $best}",
        "proc write_deal {} {puts $::best}",
        "proc write_deal {} {global limit best; puts $best}",
        "proc show name {upvar #0 $name v; puts $v}; proc write_deal {} {show best}",
        "proc write_deal {} {set end st; puts [set ::be$end]}",
        "set tally {puts $best}; deal_finished {eval $tally}",
        "set tally {puts $best}; proc write_deal {} {uplevel #0 $::tally}",
        "set formula {$best}; deal_finished {puts [expr $formula]}",
        "proc write_deal {} {deal_reset_cmds {puts $best}}",
        "proc run code {uplevel 1 $code}; deal_finished {run [string map {X be} {puts $Xst}]}",
    ],
)
def test_a_rejected_deal_reaches_tcl_if_it_leaves_something_that_is_read(reader):
    setter = SETTER.replace("NAME", "best")
    kept, _ = kept_and_fates(tcl_with(f"{reader}; main {{{setter}; {RARE}}}"))
    reach, _ = kept_and_fates(tcl_with(f"main {{accept if {{[hcp south] > 15}}; {RARE}}}"))
    assert (kept == reach).all()


@pytest.mark.parametrize(
    "setup",
    [
        "trace add execution clubs enter {apply {args {incr ::calls}}}",
        "trace add variable limit read {apply {args {incr ::calls}}}",
        "trace variable table(key) w {apply {args {incr ::calls}}}",
        "proc ::tcl::string::length text {incr ::calls}",
        "namespace ensemble configure string -map {length ::puts}",
        "chan create write {apply {args {list initialize finalize watch write}}}",
        "interp hide {} lsearch",
    ],
)
def test_nothing_is_lifted_where_code_may_run_unseen(setup):
    assert lift(tcl_with(f"{setup}; main {{{RARE}}}")).tests == []


@pytest.mark.parametrize(
    "code",
    [
        *(f"source format/{name}" for name in ("none", "pbn", "okb", "ddline", "simpleokb")),
        "proc write_deal {} {foreach seat {north south} {puts [$seat spades]}}",
        "proc show {seat suit} {puts [$suit $seat]}; proc write_deal {} {show west clubs}",
        "sdev points; proc write_deal {} {points add [hcp north]}\n"
        "deal_finished {puts [format %.2f [expr [points average]*2]]}",
        "set n 0; proc write_deal {} {global n seen; incr n; incr seen([north pattern])}\n"
        "deal_finished {foreach key [lsort [array names seen]] {puts [expr 1.0*$seen($key)/$n]}}",
        "proc write_deal {} {puts [deal::tricks south notrump]}",
        "oo::class create Unused {method peek {} {puts $::best}}",
        "set start [clock format 0]; proc flush_deal {} {puts [clock seconds]}",
    ],
)
def test_ordinary_code_is_proved_not_to_read_what_is_left(code):
    setter = SETTER.replace("NAME", "best")
    kept, fates = kept_and_fates(tcl_with(f"{code}\nmain {{{setter}; {RARE}}}"))
    assert (kept == (fates == ACCEPTED)).all()


@pytest.mark.parametrize("name", ["s", "seat", "name", "code", "line", "format"])
def test_a_name_that_only_looks_used_is_lifted(name):
    setup = 'source lib/utility.tcl; deal_finished {puts "that\'s all"}'
    tcl = tcl_with(f"{setup}; main {{{SETTER.replace('NAME', name)}; {RARE}}}")
    kept, fates = kept_and_fates(tcl)
    assert (kept == (fates == ACCEPTED)).all()


def test_an_evaluator_that_reads_a_global_is_lifted_for_the_cases_that_it_has_met():
    weighted = "holdingProc Weighted {A K Q len} {incr ::calls; expr {$::weight * $A + $K + $Q}}"
    tcl = tcl_with(f"{weighted}; set weight 3; main {{accept if {{[Weighted north] > 8}}}}")
    tcl.call("eval", "foreach deal [lrepeat 300 {}] {deal_deck; Weighted north}; set weight 9")
    calls = tcl.call("set", "calls")
    lift(tcl)
    assert tcl.call("set", "calls") == calls
    kept, fates = kept_and_fates(tcl)
    assert kept[fates == ACCEPTED].all()
    assert kept[fates == REJECTED].mean() < 0.1


def test_an_evaluator_that_fails_on_some_holdings_is_lifted_for_the_rest():
    tcl = tcl_with("main {return [expr {[Share west] - 20}]}")
    kept, fates = kept_and_fates(tcl)
    assert set(fates) == {ACCEPTED, REJECTED, FAILED}
    assert (kept == (fates != REJECTED)).all()


def test_a_deal_that_would_fail_reaches_tcl():
    body = "reject if {12 / [clubs west] < 5}; reject if {[Top north spades] > 1}; accept"
    kept, fates = kept_and_fates(tcl_with(f"main {{{body}}}"))
    assert FAILED in fates
    assert (kept == (fates != REJECTED)).all()


def lifted_share(tcl, seed):
    """Of the deals that Tcl rejects. No other deal may be kept back."""
    body = RandomScript(random.Random(seed)).main()
    tcl.call("eval", "unset -nocomplain a b c i1 i2 s")
    tcl.call("main", body)
    kept, fates = kept_and_fates(tcl)
    assert kept[fates != REJECTED].all(), body
    return 1 - kept[fates == REJECTED].mean() if REJECTED in fates else None


@pytest.mark.slow
def test_no_random_script_loses_a_deal():
    tcl = tcl_with("")
    shares = [lifted_share(tcl, seed) for seed in range(40)]
    assert np.mean([share for share in shares if share is not None]) > 0.5
