"""The bundled systems and conventions on the model-labelled hands of textbook/*.txt.

A line `system CARD` names what both sides play. `against CARD` gives the bidder's opponents another
card, until the next `system` line. A case is `[vulnerable] AUCTION | HAND | CALL[/CALL] | why`.
"""

from functools import lru_cache
from pathlib import Path

import pytest

from redouble import Hand, Seat, Vulnerability
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system

HERE = Path(__file__).parent


def sections():
    """Each file's cases under each card, so that a system is loaded once for many hands."""
    found = {}
    for path in sorted((HERE / "textbook").glob("*.txt")):
        ours = theirs = "standard"
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            word, _, rest = line.strip().partition(" ")
            if word == "system":
                ours = theirs = rest
            elif word == "against":
                theirs = rest
            elif word and not word.startswith("#"):
                found.setdefault((ours, theirs, path.name), []).append((number, line))
    return [
        pytest.param(ours, theirs, name, cases, id=f"{name}: {ours}")
        for (ours, theirs, name), cases in sorted(found.items())
    ]


@lru_cache(maxsize=2)
def systems_of(ours, theirs):
    return SystemPair(load_system(ours), load_system(theirs))


def fault_in(systems, line):
    auction, hand, wanted = (part.strip() for part in line.split("|")[:3])
    calls = auction.removeprefix("vulnerable").split()
    vulnerability = Vulnerability.parse("NS" if auction.startswith("vulnerable") else "none")
    state = systems.state(Seat.NORTH.after(-len(calls) % 4), vulnerability, calls)
    if len(Hand.parse(hand)) != 13:
        return "the hand has not 13 cards"
    choice = state.choose(Hand.parse(hand).bits)
    if choice.call in wanted.split("/"):
        return None
    return f"bids {choice.call}: {choice.meaning} ({choice.rule and choice.rule.rule.place})"


@pytest.mark.parametrize(("ours", "theirs", "name", "cases"), sections())
def test_textbook_calls(ours, theirs, name, cases):
    systems = systems_of(ours, theirs)
    faults = [
        f"{name}:{number}: {line}\n    {fault}"
        for number, line in cases
        if (fault := fault_in(systems, line))
    ]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_the_names_that_users_systems_may_build_on_are_kept():
    """A user's file may call any released definition, and match any released convention."""
    files = load_system().files
    definitions = files[0].definitions_seen(by_bundled=False)
    rules = [rule for file in files for block in file.blocks for rule in block.rules]
    released = set((HERE / "standard_system_names.txt").read_text(encoding="utf-8").split())
    defined = {f"{name}/{len(each.parameters)}" for name, each in definitions.items()}
    assert defined == {name for name in released if "/" in name}
    assert released - defined <= {f"[{rule.name}]" for rule in rules}
