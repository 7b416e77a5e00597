"""Random bodies for `main`, with the corners of Tcl's numbers and control in them."""

from tests.support.common import SEATS, SUITS

DEFINITIONS = """
defvector Top3 1 1 1
defvector Odd 7 -5 3 0 -2
holdingProc -double Thirds {A K len} {expr {$A * 1.1 + $K / 3.0 + $len * 0.1}}
holdingProc -double Quick {A K len} {expr {$A + ($K && $len > 1 ? 0.5 : 0)}}
holdingProc -boolean Stopped {A K len} {expr {$A || ($K && $len > 1)}}
holdingProc -string Top {A K} {expr {$A ? "ace" : $K ? "king" : "none"}}
holdingProc Share {len} {expr {12 / $len}}
shapefunc Longest {expr {max($s, $h, $d, $c)}}
shapefunc Majors {concat [expr {$s > 3 ? "spades" : ""}] [expr {$h > 3 ? "hearts" : ""}]}
patterncond TwoSuited {$l2 > 3}
proc fit {seat suit} {expr {[$suit $seat] + [$suit [partner $seat]]}}
proc opens {seat {least 12}} {
    reject if {[hcp $seat] < $least}
    accept unless {[balanced $seat]}
}
proc shortness {seat} {
    set points 0
    foreach length [$seat shape] {if {$length < 3} {incr points [expr {3 - $length}]}}
    return $points
}
set limit 11
array set bonus {spades 2 hearts 1 diamonds 0 clubs -1}
"""
_CONSTANTS = ["0", "1", "2", "3", "5", "10", "12", "-2", "010", "0.3", "1.5", "2.0", "$limit"]
_TERMS = [
    *("[hcp SEAT]", "[hcp SEAT SUIT]", "[SUIT SEAT]", "[controls SEAT]", "[losers SEAT SUIT]"),
    *("[Top3 SEAT SUIT]", "[Odd SEAT]", "[Thirds SEAT]", "[Thirds SEAT SUIT]", "[Quick SEAT]"),
    *("[Stopped SEAT SUIT]", "[llength [Stopped SEAT]]", "[Longest SEAT]", "[balanced SEAT]"),
    *("[TwoSuited SEAT]", "[fit SEAT SUIT]", "[opens SEAT]", "[opens SEAT 8]", "[shortness SEAT]"),
    *("[SEAT has AS KS QH]", "[lindex [SEAT pattern] 1]", "$bonus(SUIT)", "[newLTC SEAT]"),
    *("[string length [SEAT SUIT]]", "[holding contains [SEAT SUIT] A]"),
    *("[hcp hand [SEAT]]", "[string length [lindex [SEAT] 2]]", "[regexp {^[AK]} [SEAT SUIT]]"),
    *("[lindex [lsort [list [SUIT west] [SUIT west] [clubs west]]] 1]", "[Share SEAT SUIT]"),
]
_TEXT_TESTS = [
    *('[whogets AS] eq "SEAT"', '[Top SEAT SUIT] ne "none"', '"SUIT" in [Majors SEAT]'),
    *("[string match A* [SEAT SUIT]]", '[SEAT pattern] == "4 4 3 2"', "[SEAT SUIT] > 90"),
]


class RandomScript:
    def __init__(self, rng):
        self._rng, self._names = rng, []

    def main(self):
        statements = [self._statement(2) for _ in range(self._rng.randint(1, 5))]
        return "\n".join([*statements, self._rng.choice(["accept", "accept", "reject", ""])])

    def _placed(self, texts):
        text = self._rng.choice(texts).replace("SEAT", self._rng.choice(SEATS))
        return text.replace("SUIT", self._rng.choice(SUITS))

    def _number(self, depth):
        rng = self._rng
        if not depth or rng.random() < 0.4:
            names = [f"${name}" for name in self._names] or _TERMS
            return self._placed(rng.choice([_TERMS, _TERMS, _CONSTANTS, names]))
        a, b = self._number(depth - 1), self._number(depth - 1)
        forms = [f"({a} {op} {b})" for op in ("+", "+", "-", "*", "/", "%", "**", "&")]
        forms += [f"-{a}", f"abs({a})", f"max({a}, {b})", f"min({a}, {b})", f"round({a})"]
        forms += [f"double({a})", f"int({a})", f"[expr {a}-{b}]", f"[expr {a} + {b}]"]
        return rng.choice([*forms, f"({self._test(depth - 1)} ? {a} : {b})"])

    def _test(self, depth):
        rng, kind = self._rng, self._rng.random()
        if kind < 0.1:
            return self._placed(_TEXT_TESTS)
        if depth and kind < 0.35:
            joint = rng.choice(["&&", "||", "&& !"])
            return f"({self._test(depth - 1)}) {joint} ({self._test(depth - 1)})"
        op = rng.choice(["<", "<=", ">", ">=", "==", "!=", "eq"])
        return f"{self._number(depth)} {op} {self._number(depth // 2)}"

    def _word(self):
        if self._rng.random() < 0.8:
            return f"{{{self._test(2)}}}"
        return f"[expr {{{self._number(1)}}}]{self._rng.choice(['>', '<=', '-'])}{self._number(0)}"

    def _statement(self, depth):
        rng, kind = self._rng, self._rng.random()
        if kind < 0.25:
            value = f"[expr {{{self._number(2)}}}]"
            self._names.append(rng.choice(["a", "b", "c(1)", "c(2)"]))
            return f"set {self._names[-1]} {value}"
        if kind < 0.7 or not depth:
            verb = rng.choice(["reject if", "reject if", "reject unless", "accept if"])
            return " ".join([verb, *(self._word() for _ in range(rng.randint(1, 2)))])
        test, first, second = self._word(), self._statement(depth - 1), self._statement(depth - 1)
        i = f"i{depth}"
        return self._placed(
            [
                f"if {test} {{{first}}}",
                f"if {test} {{{first}}} else {{{second}}}",
                f"if {test} {{return [expr {{{self._number(1)}}}]}}",
                f"foreach s [Majors SEAT] {{if {test} continue; reject if {{[hcp north $s] > 4}}}}",
                f"for {{set {i} 0}} {{${i} < 3}} {{incr {i}}} {{if {test} break; {first}}}",
                f"switch [Top SEAT SUIT] {{ace {{{first}}} king - queen {{{second}}}}}",
            ]
        )
