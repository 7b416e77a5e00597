"""Small bidding systems, written in the tests that use them."""

from textwrap import dedent

import numpy as np

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.robot.bidding import system
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.rule_files import names, reader
from redouble.robot.bidding.system import load_system


def rule_file(folder, text, name="mine.rules"):
    """The version is its line 1, so the text starts on line 2."""
    path = folder / name
    path.write_text("system 1\n" + dedent(text).strip("\n") + "\n", encoding="utf-8")
    return path


def systems_of(folder, text):
    loaded = load_system(rule_file(folder, text))
    return SystemPair(loaded, loaded)


def state_after(systems, calls="", vulnerability=Vulnerability.NONE):
    return systems.state(Seat.NORTH, vulnerability, calls.split())


def call_of(systems, hand, calls="", vulnerability=Vulnerability.NONE):
    return state_after(systems, calls, vulnerability).choose(Hand.parse(hand).bits).call


def random_hands(count, seed):
    cards = np.array([1 << 16 * suit + rank for suit in range(4) for rank in range(13)], np.uint64)
    orders = np.random.default_rng(seed).random((count, 52)).argsort(axis=1)
    return cards[orders[:, :13]].sum(axis=1)


def bundle(monkeypatch, folder, files):
    """Makes these texts, by their paths without `.rules`, the only bundled files."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        rule_file(folder, text, f"{name}.rules")
    for module in (names, reader):
        monkeypatch.setattr(module, "BUNDLED", folder)
    # The real systems must stay out of these tests, and these out of the cache.
    monkeypatch.setattr(system, "_bundled_system", system._bundled_system.__wrapped__)
