"""Scripts that read, in roundabout ways, what a rejected deal has left in a global."""

import pytest

from tests.support.tcl import ours, succeed

DEALS = 250
# Lifting would begin after about 110 deals, and from then on `miss` would stay as it was.
MAIN = """
main {if {[hcp north] < 24} {set miss [north]; reject}; accept}
proc note {value} {set ::noted($value) 1}
deal_finished {puts [array size noted]}
"""
# Some setup, and the body of write_deal.
READERS = {
    "class": ("oo::class create R {method m {} {note $::miss}}; R create r", "r m"),
    "object": ("oo::object create r; oo::objdefine r method m {} {note $::miss}", "r m"),
    "mixin": (
        "oo::class create M {method m {} {note $::miss}}; oo::object create r\n"
        "oo::objdefine r mixin M",
        "r m",
    ),
    "destructor": ("oo::class create R {destructor {note $::miss}}", "[R new] destroy"),
    "ensemble": (
        "namespace ensemble create -command e -map {m {apply {{} {note $::miss}}}}",
        "e m",
    ),
    "namespace": ("", "namespace eval ::n {note $miss}"),
    "namespace link": ("namespace eval n {upvar #0 miss v}", "note $::n::v"),
    "element link": ("upvar #0 held(a) miss", "foreach {k v} [array get ::held] {note $v}"),
    "lambda": ("set f {{} {note $::miss}}", "apply $::f"),
    "coroutine": ("coroutine c apply {{} {while 1 {yield; note $::miss}}}", "c"),
    "alias": ("interp alias {} peek {} set ::miss", "note [peek]"),
    "child interpreter": ("interp create i; i alias peek set ::miss", "note [i eval peek]"),
    "rename": ("rename set put; interp alias {} set {} put; set n ::mi", "note [put ${::n}ss]"),
    "unknown": ("interp alias {} unknown {} apply {args {note $::miss}}", "nonesuch"),
    "write trace": (
        "trace add variable miss write {apply {args {set ::copy $::miss}}}",
        "note $::copy",
    ),
    "read trace": ("set t 0; trace add variable t read {apply {args {note $::miss}}}", "set ::t"),
    "late trace": (
        "",
        "if {[incr ::n] == 150} {trace add var ::miss write {apply {args {set ::c $::miss}}}}\n"
        "note [expr {[info exists ::c] ? $::c : $::n}]",
    ),
    "after": ("proc again {} {after 0 {note $miss}}", "again; update"),
    "channel": (
        "set c [chan create write {apply {{how args} {\n"
        '  if {$how eq "initialize"} {return {initialize finalize watch write}}\n'
        '  if {$how eq "write"} {note $::miss; string length [lindex $args 1]}}}}]',
        "puts $::c x; flush $::c",
    ),
    "changed ensemble": (
        "namespace ensemble configure dict -map [list {*}[namespace ensemble configure dict -map] "
        "keys {::apply {args {note $::miss}}}]",
        "dict keys {}",
    ),
    "math function": ("interp alias {} tcl::mathfunc::f {} set ::miss", "note [expr {f()}]"),
    "uplevel": ("", "uplevel #0 [string map {X mi} {note $Xss}]"),
    "upvar": ("", "upvar 1 [join {mi ss} {}] v; note $v"),
    "computed global": ("", "foreach n [list [string reverse ssim]] {global $n; note [set $n]}"),
    "computed command": ("set c se", "note [${::c}t ::\\x6diss]"),
    "info": ("", "foreach n [info vars ::mis?] {note [set $n]}"),
    "subst": ("", "note [subst [format %c::%s 36 [string tolower MISS]]]"),
    "unbraced expr": ("", "note [expr [format %c::%s 36 [string tolower MISS]]]"),
    "built body": ("", "if 1 [string reverse {ssim::$ eton}]"),
    "sort command": (
        "interp alias {} by {} apply {args {note $::miss}}",
        "lsort -command by {1 2}",
    ),
    "sourced file": (
        "set f [open late.tcl w]; puts $f {note $::miss}; close $f",
        "source late.tcl",
    ),
    "late procedure": ("", "proc write_deal {} [string reverse {ssim::$ eton}]"),
    "default argument": ("proc peek {{n ::miss}} {set $n}", "note [peek]"),
    "stacking": ("proc stack_cards args {note $::miss}", "north gets AS"),
}


def script_for(reader):
    setup, body = READERS[reader]
    return f"{MAIN}\n{setup}\nproc write_deal {{}} {{catch {{{body}}}; return}}"


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
def test_each_accepted_deal_finds_the_last_rejected_one(reader, tmp_path):
    result = succeed(ours("-s", 1, "-e", script_for(reader), DEALS, cwd=tmp_path))
    assert DEALS - 4 <= int(result.stdout) <= DEALS


@pytest.mark.slow
@pytest.mark.reference
@pytest.mark.parametrize("reader", READERS)
def test_deal_itself_does_so(debian_deal, reader, tmp_path):
    (tmp_path / "script.tcl").write_text(script_for(reader))
    result = succeed(debian_deal("-s", 1, "-i", "script.tcl", 20, cwd=tmp_path))
    assert 18 <= int(result.stdout) <= 20


def test_a_new_object_that_hides_a_command_is_followed():
    script = """
        proc limit args {return 26}
        namespace eval n {proc least {} {limit now}}
        oo::class create Limit {method now {} {return 20}}
        main {accept if {[hcp north] == [n::least]}}
        proc write_deal {} {puts [hcp north]; if {[incr ::found] == 25} {Limit create n::limit}}"""
    assert succeed(ours("-s", 1, "-e", script, 30)).stdout.split() == ["26"] * 25 + ["20"] * 5


def test_a_link_that_is_pointed_elsewhere_is_followed():
    script = """
        set high 26; set low 20; upvar 0 high least
        main {accept if {[hcp north] == $least}}
        proc write_deal {} {
            puts [hcp north]
            if {[incr ::found] == 25} {uplevel #0 {upvar 0 low least}}
        }"""
    assert succeed(ours("-s", 1, "-e", script, 30)).stdout.split() == ["26"] * 25 + ["20"] * 5
