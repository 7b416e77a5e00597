"""A small file of rules cannot take much time or memory."""

import pytest

from redouble import Bidder, InputError
from tests.support.rule_files import call_of, rule_file, systems_of

pytestmark = pytest.mark.timeout(60)
HAND = "AKQ2.J93.T84.Q76"
OPENING = 'opening\n  1C "x" '
TOO_MANY_TERMS = "with its definitions written out, this has over 50,000 terms"


def nested(first, step, depth=28, parameters="(v)"):
    """In the step, @ is the definition before."""
    bodies = [first, *(step.replace("@", f"a{n}") for n in range(depth))]
    return "".join(f"define a{n}{parameters} = {body}\n" for n, body in enumerate(bodies))


DOUBLING = nested("v + hcp", "@(v*2) + @(v*2+1)") + OPENING + "a28(1) > 5"
# It is small while x, y and z are one suit, as they are when the file is loaded.
SHUFFLING = (
    nested(
        "p*q + r*s + t*u + v*w + i*j",
        "@(q,p,r,s,t,u,v,w,i,j) + @(q,r,s,t,u,v,w,i,j,p)",
        parameters="(p,q,r,s,t,u,v,w,i,j)",
    )
    + OPENING
    + "a28(x,y,z,x,y,z,x,y,z,x) > 5"
)
CASES = {
    "doubling": (DOUBLING, TOO_MANY_TERMS),
    "doubling facts": (nested("v + position", "@(v*2) + @(v*2+1)"), TOO_MANY_TERMS),
    "doubling arguments": (nested("v * hcp + 1", "@(@(v))"), TOO_MANY_TERMS),
    "doubling suits": (SHUFFLING, TOO_MANY_TERMS),
    "doubling tests": (
        nested("hcp > position", "(@+0) and (@+0)", parameters="") + OPENING + "a28",
        "too long a chain",
    ),
    "many uses": (
        nested("v + hcp", "@(v*2) + @(v*2+1)", 6)
        + "opening\n"
        + "".join(f'  1C "x" a6({n}) > 3\n' for n in range(500)),
        "the system passes 500,000 terms",
    ),
    "long condition": (OPENING + "hcp+" * 200_000 + "1", "a condition may have 50,000 terms"),
    "statements": ("opening\n" + '  1C "x"\n' * 20_000, "20,000 rules, headings and definitions"),
    "patterns by rules": (
        "after " + ", ".join(["1C"] * 3000) + "\n" + '  P "x"\n' * 3000,
        "passes 50,000 rules",
    ),
    "one turn": ("opening\n" + '  1x "x" y > z\n' * 100, "over 2,000 apply at one turn"),
    "alternatives": (
        "after " + "?x|?y|?z|?M|?m|* (?z|?y|?oM|?om|*) " * 40 + '1C\n  P "x"',
        "not settled by 5,000 auctions",
    ),
    "parameters": (
        f"define a({','.join(f'p{n}' for n in range(80_000))}) = 1",
        "may have 100 parameters",
    ),
    "open comments": ("/* " * 200_000, "never closed"),
    "open quotes": ("„" * 200_000, "is not a statement"),
    "spaces": ("define a" + " " * 500_000 + "b", "expected a name"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_system_that_is_too_large_is_refused_with_its_line(tmp_path, case):
    text, cause = CASES[case]
    with pytest.raises(InputError, match=rf"mine\.rules:\d+:\d+: error: .*{cause}"):
        Bidder(rule_file(tmp_path, text)).explain("1C")


@pytest.mark.slow
@pytest.mark.parametrize("text", [DOUBLING, SHUFFLING], ids=["on loading", "in an auction"])
@pytest.mark.parametrize(
    "command",
    [
        ("bid", "--hand", HAND, "--system"),
        ("bid", "--check", "--system"),
        ("match", "-n", 2, "--threads", 2, "--first"),
    ],
    ids=["bid", "check", "match"],
)
def test_each_command_refuses_it_once(redouble, tmp_path, command, text):
    result = redouble(*command, rule_file(tmp_path, text))
    assert result.status == 2
    assert (result.out + result.err).count(TOO_MANY_TERMS) == 1


def test_a_file_counts_each_time_it_is_included(tmp_path):
    rule_file(tmp_path, "#" * 900_000, "notes.rules")
    with pytest.raises(InputError, match=r"mine\.rules:4:1: .* 2,000,000 bytes in all"):
        Bidder(rule_file(tmp_path, 'include "notes.rules"\n' * 90))


def test_doubling_within_the_limit_is_worked_out(tmp_path):
    # The sum of 32 to 63, and 32 times the hand's 12 points.
    systems = systems_of(
        tmp_path, nested("v + hcp", "@(v*2) + @(v*2+1)", 5) + OPENING + "a5(1) == 1904"
    )
    assert [call_of(systems, hand) for hand in (HAND, "AKQ2.J93.T84.K76")] == ["1C", "P"]
