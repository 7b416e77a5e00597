"""Deal's built-in commands give what the real Deal's do, and what its manual says."""

import pytest

from redouble import Holding, holding_function
from redouble.bridge.cards import holding_text
from redouble.languages.tcl.lifting.hands import holding_table
from redouble.languages.tcl.program import Program
from tests.support.tcl import answers, both, wild_lines

EVALUATORS = """
defvector Blue 6 4 2 1 0 -1
holdingProc Spots {x9 x2 x10 Length} {expr {$x9 + 2 * $x2 + 4 * $x10 + 8 * $Length}}
holdingProc -integer Named {len j QuizShow King ace} {
    expr {$len + 2 * $j + 3 * $QuizShow + 5 * $King + 7 * $ace}
}
holdingProc -double Quick {A K len} {expr {$A + ($K && $len > 1 ? 0.5 : 0)}}
holdingProc -double Tenths {A len} {expr {$A * 1.1 + $len * 0.1}}
holdingProc -boolean Stopped {A K len} {expr {$A || ($K && $len > 1)}}
holdingProc -boolean Any {A K} {expr {$A + $K}}
holdingProc -string Top {A K} {expr {$A ? "the ace" : $K ? "king" : ""}}
holdingProc -string Seen {Q string} {return $string}
holdingProc -string Whole {x2 s} {return $s}
shapeclass Long {expr {$s > 5 || $h > 5}}
shapecond Minors {$d + $c >= 8}
shapefunc Longest {lindex [lsort -integer [list $s $h $d $c]] end}
shapeexpr Product {$s * $h * $d * $c}
patternclass Flat {expr {$l1 - $l4 < 3}}
patterncond TwoSuited {$l2 > 3}
patternfunc Ends {list $l1 $l4}
joinclass Either Long Minors
intersectclass Together Minors TwoSuited
negateclass Short Long
"""
BY_HOLDING = "hcp controls losers newLTC Blue Spots Named Quick Tenths Stopped Any Top Seen Whole"
BY_SHAPE = (
    "balanced semibalanced AnyShape Long Minors Longest Product Flat TwoSuited Ends Either "
    "Together Short"
)
OF_EACH_DEAL = {
    "hands": """
        foreach seat {north east south west} {
            puts [list [$seat] [$seat spades]]
            puts [list [$seat -void --- diamonds] [$seat shape] [$seat pattern]]
            puts [list [$seat has AS KH 2C TD] [lho $seat] [rho $seat] [partner $seat]]
            puts [list [spades $seat] [hearts $seat] [diamonds $seat] [clubs hand [$seat]]]
            puts [list [hand [$seat] shape] [hand [$seat] -void - hearts] [hand [$seat] has QD]]
        }
        puts [list [whogets AS] [whogets 2C] [full_deal]]
        puts -nonewline [format_deal][format_deal_compact]""",
    "holding procedures": f"""
        foreach f {{{BY_HOLDING}}} {{
            puts [list [$f north] [$f east hearts] [$f south clubs spades] [$f hand [west]]]
            puts [$f holding [north spades]]
        }}
        puts [hcp holding [north spades] [south spades]]""",
    "shape procedures": f"""
        foreach f {{{BY_SHAPE}}} {{
            puts [list [$f north] [$f hand [east]] [$f shape [south shape]]]
            puts [$f eval {{*}}[west shape]]
        }}""",
    "holding": """
        set cards [north spades]
        puts [list [holding length $cards] [holding encode $cards] [holding contains $cards AK]]
        puts [holding decode [holding encode $cards]]
        puts [list [holding disjoint $cards [south hearts]] [holding union $cards [east clubs]]]""",
    "rotatedeal": "foreach places {1 2 3} {rotatedeal $places; puts [full_deal]}",
    "metadata": "puts [deal::metadata a {hcp north}][deal::metadata a {hcp south}]",
    "verdicts": """
        proc f {a b} {accept if {$a > 3} {$b > 3}}
        proc g {a b} {reject unless {$a > 3} {$b > 3}}
        proc h {a b} {accept unless {$a > 3} {$b > 3}; reject if {$a > 4}; return none}
        foreach each {f g h} {puts [$each [spades north] [hearts north]]}""",
}
ALONE = {
    "classes": """
        foreach f {balanced semibalanced Long Flat Either Together Short} {puts [$f list]}
        puts [Long compile]
        eval [string map {Long Copy} [Long compile]]
        puts [Copy list]""",
    "every holding": f"""
        for {{set n 0}} {{$n < 8192}} {{incr n}} {{
            puts [lmap f {{{BY_HOLDING}}} {{$f holding [holding decode $n]}}]
        }}""",
    "stacking": """
        north is {AKQ - T98765 5432}
        south gets JS 2H 3H
        stack_cards east hearts AK clubs A
        deck_stack_cards west diamonds A
        foreach seat {north east south west} {puts [stacked $seat]}
        deal_deck
        puts [list [north] [south has JS 2H 3H] [whogets AD]]
        reset_deck
        west is "AKxx Qxx xxx Jxx"
        puts [list [stacked north] [stacked west]]""",
    "resets": """
        deal_reset_cmds {puts first} {puts second}
        deal_reset_cmds {puts third}
        deal_deck
        deal_deck""",
    "statistics": """
        sdev points
        points add 3 4.5 10
        points add -2
        foreach ask {count average sdev rms} {puts [format %.10g [points $ask]]}
        correlation pairs
        pairs add 1 2 3 5
        pairs add 4 4.5
        foreach ask {count correlate {average x} {average y} {sdev x} {rms y}} {
            puts [format %.10g [pairs {*}$ask]]
        }""",
    "string boxes": """
        stringbox page 4 12
        page subbox corner 1 6 2 4
        page write 0 0 "first\\nsecond"
        corner write 0 1 abcdefg
        puts [page]|[page compact]|[corner]|[page rows]|[corner columns]
        corner clear
        puts [page compact]""",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", OF_EACH_DEAL)
def test_commands_on_a_deal(debian_deal, tmp_path, name):
    script = f"{EVALUATORS}\nproc write_deal {{}} {{{OF_EACH_DEAL[name]}}}"
    ours, theirs = both(debian_deal, tmp_path, script, wild_lines(60))
    assert ours.out
    assert ours == theirs


@pytest.mark.slow
@pytest.mark.parametrize("name", ALONE)
def test_commands_without_a_deal(debian_deal, tmp_path, name):
    ours, theirs = both(debian_deal, tmp_path, EVALUATORS + ALONE[name])
    assert ours.out
    assert ours == theirs


def test_forms_in_the_manual_that_deal_refuses(tmp_path):
    expected = {
        "holding matches AKxx AK42": "1",
        "holding matches AKxx AQ42": "0",
        "holding index AKJ4 0": "A",
        "holding index AKJ4 -2": "J",
        "holding index AKJ4 10": "",
        "hand {AK4 {} A95432 JT98} hearts clubs": "{} JT98",
        "hand {AK4 {} A95432 JT98} -void -": "AK4 - A95432 JT98",
        "hand {AJTxx Axx JTxx x} shape": "5 3 4 1",
        "hcp hand {AKJxxx K xxx xxx} spades hearts": "11",
        "south is K52 KJ3 98542 AK; stacked south": "K52 KJ3 98542 AK",
    }
    assert answers(tmp_path, expected) == expected


def test_mistakes_are_named(tmp_path):
    named = {
        "hcp nort": '"nort" is not a seat',
        "hcp north spade": '"spade" is not a suit',
        "north has 1S": '"1S" is not a card',
        "north is {AK Q J T}": "13",
        "north gets AS; south gets AS": "stacked for north",
        "balanced eval 4 4 4 4": "add up to 13",
        "holding length AAK": "AAK",
        "defvector half 0.5": "holdingProc -double",
        "holdingProc f {A banana} {}": '"banana"',
        "holdingProc f {A ace} {}": "mean the same",
        "holdingProc -float f {A} {}": '"-float" is not a type',
        "holdingProc f {A} {expr {$A / 2.0}}; f north": "declare it -double",
        "accept when 1": "if|unless",
        "sdev s; s average": "no data",
        "seed_deal soon": "whole number",
        "deal::input nonesuch": "input/nonesuch.tcl",
    }
    for command, answer in answers(tmp_path, named).items():
        assert answer.startswith("error: ")
        assert named[command] in answer


def test_a_holding_procedure_runs_once_for_each_case(tmp_path):
    cases = {"A K Q J length": 160, "A K": 4, "len": 14, "x9 T": 4, "K string": 48, "x2 s": 8192}
    commands = {
        f"set calls 0; holdingProc f {{{parameters}}} {{incr ::calls}}; "
        "foreachHolding h {f holding $h; f holding $h}; set calls": str(count)
        for parameters, count in cases.items()
    }
    assert answers(tmp_path, commands) == commands


def test_holding_procedures_make_the_tables_of_python_functions():
    def named(length, jack, queen, king, ace):
        return length + 2 * jack + 3 * queen + 5 * king + 7 * ace

    def quick(ace, king, length):
        return ace + (0.5 if king and length > 1 else 0)

    def stopped(ace, king, length):
        return bool(ace or (king and length > 1))

    def whole(holding):
        return holding

    program = Program(seed=1, threads=1)
    program.run_text(EVALUATORS, "-e")
    tcl = program.tcl
    for function, read in ((named, int), (quick, float), (stopped, int), (whole, str)):
        name, python = function.__name__.title(), holding_function(function)
        table, texts, _ = holding_table(tcl, name, tcl.session.role_of(name).split())
        expected = [python(Holding.parse(holding_text(bits))) for bits in range(8192)]
        assert [read(texts[entry]) for entry in table] == expected
