"""No input gives a traceback, a crash or a hang."""

import random
import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from redouble.bridge.errors import InputError
from redouble.conditions.folding import Folder
from redouble.formats.text import decode
from redouble.languages.dealer import vocabulary
from redouble.languages.source import ScriptError
from tests.support import random_scripts
from tests.support.common import ROOT, WORKLOADS, parsed

pytestmark = pytest.mark.timeout(120)

ODDMENTS = r"""
( ) , + - * / % ? : < <= == != = ! && { } " \n # // /* */ $1 . 0 1 13 4333 5xxx 1.5 2147483648
AS SAK Hxx x3N x4Sx a b AK.Q.J.xx {north,(4432)} {east,5M(xxx):s>h} "s" hcp(north) spades(south)
"""
WORDS = {*vocabulary.RESERVED, *vocabulary.FUNCTIONS, *vocabulary.STATEMENTS, *vocabulary.ACTIONS}
PIECES = [*ODDMENTS.split(), "\n", "a =", *sorted(WORDS)]
SCRIPTS = [
    path.read_text() for path in sorted([*WORKLOADS.glob("*.dl"), *ROOT.glob("examples/*.dl")])
]
SCRIPTS += [
    'predeal north SAKx, H2 spades(east)==3 south Qx.xx.. title "t" '
    "startboard 3 altcount 1 2 3 pointcount 4 "
    "shape{west, 4+s4+h(xx):d>c,h+s<=10 - x[3-5]x[13]} or rnd(2) "
    'action printes "a", 1/hcp(east), \\n, '
    "printoneline(imps(score(nv, x3N, aces(north)))), print(north), printside(EW), printpbn, "
    "printrpt(NS, 2), bktfreq(ltc(west), 1.0, 9.0, 0.5), frequency(1, 0, 2, hcp(west), -1, 9)"
] * 6


@st.composite
def damaged_scripts(draw):
    words = re.findall(r"\w+|\s+|.", draw(st.sampled_from(SCRIPTS)))
    for _ in range(draw(st.integers(0, 3))):
        place = draw(st.integers(0, len(words)))
        words[place : place + draw(st.integers(0, 2))] = draw(
            st.lists(st.sampled_from(PIECES), max_size=2)
        )
    return "".join(words)


token_soup = st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join)
brace_soup = st.text("0123459x+-()[]shdcMm:,<>= /", max_size=20).map("shape{{north, {}}}".format)


@pytest.mark.slow
@settings(max_examples=2500)
@given(st.one_of(st.text(), token_soup, brace_soup, damaged_scripts()))
def test_any_text_parses_or_gets_an_error_that_points_into_it(text):
    place = None
    try:
        parsed(text)
    except ScriptError as error:
        place = re.match(r"test\.dl:(\d+):(\d+): error: \S", str(error)) or pytest.fail(str(error))
    if place:
        assert int(place[2]) <= len(text.split("\n")[int(place[1]) - 1]) + 1


@pytest.mark.slow
@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.one_of(st.binary(), token_soup.map(str.encode), damaged_scripts().map(str.encode)),
    st.booleans(),
)
def test_any_file_runs_or_is_refused(redouble, data, friendly):
    command = ("deal", "-", "-n3", "--seed=1") if friendly else ("dealer", "-p3", "-g9999", "-s1")
    result = redouble(*command, "--effort", 1000, script=data)
    assert result.status in (0, 1, 2)
    assert (result.status != 0) == bool(re.search(r"^(\S+ )?error: ", result.err, re.MULTILINE))


@given(st.binary())
def test_any_bytes_decode_to_plain_lines_or_are_refused(data):
    with suppress(InputError):
        assert "\r" not in decode(data, "file").text


@settings(max_examples=60)
@given(
    st.integers(),
    st.sampled_from([" ", "\n", "\t/* ) */ ", " // (\n", "\n # x\n", "\xa0"]),
    st.booleans(),
)
def test_spacing_comments_and_case_do_not_change_the_meaning(seed, gap, upper):
    text = random_scripts.expression(random.Random(seed), 3)
    varied = (text.upper() if upper else text).replace(" ", gap)
    folder = Folder()
    assert folder.fold(parsed(varied).condition) is folder.fold(parsed(text).condition)
