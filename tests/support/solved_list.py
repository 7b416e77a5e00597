"""DDS's list of 1,000 solved and played deals."""

import re
import shlex

import pytest

from redouble import Deal, Position, Seat, TrickTable
from tests.support.common import ROOT

LIST = ROOT.parent / "shared" / "data" / "solved" / "list1000.txt"


VULNERABILITIES = ["none", "both", "NS", "EW"]


class Record:
    def __init__(self, text):
        self.lines = {name: words for name, *words in map(shlex.split, text.splitlines())}
        dealer, vulnerability, strain, leader, deal = self.lines["PBN"]
        self.deal, self.dealer = Deal.parse(deal), Seat(int(dealer))
        self.vulnerability = VULNERABILITIES[int(vulnerability)]
        self.opening = Position(self.deal, "SHDCN"[int(strain)], Seat(int(leader)))
        self.table = TrickTable(tuple(self.numbers("TABLE")))

    def numbers(self, name):
        return list(map(int, self.lines[name]))

    def card_values(self):
        count, *numbers = self.numbers("FUT")
        columns = [numbers[start : start + count] for start in range(0, 4 * count, count)]
        return {
            "SHDC"[suit] + "23456789TJQKA"[rank - 2]: tricks
            for suit, highest, equals, tricks in zip(*columns, strict=True)
            for rank in range(2, 15)
            if rank == highest or equals >> rank & 1
        }


@pytest.fixture(scope="module")
def records():
    found = list(map(Record, re.findall(r"^PBN .*\n(?:(?!PBN ).+\n?)*", LIST.read_text(), re.M)))
    assert len(found) == 1000
    return found
