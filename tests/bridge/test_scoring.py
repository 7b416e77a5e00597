"""Against the tables of Laws 77 and 78."""

import pytest

from redouble import Contract, Doubling, IllegalError, MalformedError, Strain, imps, matchpoints
from redouble.bridge.scoring import score_with_part_score

# Just made. Not vulnerable, then vulnerable; each undoubled, doubled and redoubled.
MADE = """
    1C   70  140  230     70  140  230
    1H   80  160  520     80  160  720
    1N   90  180  560     90  180  760
    2C   90  180  560     90  180  760
    2H  110  470  640    110  670  840
    2N  120  490  680    120  690  880
    3C  110  470  640    110  670  840
    3H  140  530  760    140  730  960
    3N  400  550  800    600  750 1000
    4C  130  510  720    130  710  920
    4H  420  590  880    620  790 1080
    4N  430  610  920    630  810 1120
    5C  400  550  800    600  750 1000
    5H  450  650 1000    650  850 1200
    5N  460  670 1040    660  870 1240
    6C  920 1090 1380   1370 1540 1830
    6H  980 1210 1620   1430 1660 2070
    6N  990 1230 1660   1440 1680 2110
    7C 1440 1630 1960   2140 2330 2660
    7H 1510 1770 2240   2210 2470 2940
    7N 1520 1790 2280   2220 2490 2980
"""
COLUMNS = [(vulnerable, marks) for vulnerable in (False, True) for marks in ("", "X", "XX")]
# The first undertrick, the second and third each, and each later one.
UNDERTRICKS = [(50, 50, 50), (100, 200, 300), (200, 400, 600)]
UNDERTRICKS += [(100, 100, 100), (200, 300, 300), (400, 600, 600)]
OVERTRICKS = [None, 100, 200, None, 200, 400]
IMP_SCALE = """
    0-10 20-40 50-80 90-120 130-160 170-210 220-260 270-310 320-360 370-420 430-490 500-590 600-740
    750-890 900-1090 1100-1290 1300-1490 1500-1740 1750-1990 2000-2240 2250-2490 2500-2990
    3000-3490 3500-3990 4000-15200
"""


@pytest.mark.parametrize("row", MADE.strip().splitlines(), ids=lambda row: row.split()[0])
def test_every_result_of_every_contract(row):
    (level, kind), *made = row.split()
    needed = int(level) + 6
    columns = zip(COLUMNS, map(int, made), UNDERTRICKS, OVERTRICKS, strict=True)
    for (vulnerable, marks), score, (first, next_two, later), overtrick in columns:
        penalties = [first, next_two, next_two, *[later] * 10]
        overtrick = overtrick or (20 if kind == "C" else 30)
        expected = [-sum(penalties[:down]) for down in range(needed, 0, -1)]
        expected += [score + overtrick * extra for extra in range(14 - needed)]
        for strain in {"C": "CD", "H": "HS", "N": "N"}[kind]:
            contract = Contract.parse(level + strain + marks)
            assert [contract.score(n, vulnerable=vulnerable) for n in range(14)] == expected


def test_the_imp_scale():
    for won, band in enumerate(IMP_SCALE.split()):
        for difference in map(int, band.split("-")):
            assert (imps(difference), imps(-difference)) == (won, -won)


def test_matchpoints_are_two_for_a_win_and_one_for_a_tie():
    assert matchpoints(iter([420, 450, -50, 420, 170, 420])) == [6, 10, 0, 6, 2, 6]
    assert (matchpoints([]), matchpoints([90])) == ([], [0])


@pytest.mark.parametrize("text", ["7NTX", "7NX", "7nt x", " 7 N * ", "7NT×"])
def test_spellings_of_a_doubled_contract(text):
    assert Contract.parse(text) == Contract(7, Strain.NOTRUMP, Doubling.DOUBLED)
    assert str(Contract.parse(text)) == "7NTX"


def test_a_contract_may_have_a_suit_symbol():
    assert str(Contract.parse("4♠xx")) == "4SXX"


@pytest.mark.parametrize("text", ["", "8NT", "0C", "4", "4SXXX", "S4", "pass"])
def test_what_is_not_a_contract(text):
    with pytest.raises(MalformedError, match=f"'{text}'"):
        Contract.parse(text)


def test_arguments_that_would_give_a_wrong_score_are_refused():
    with pytest.raises(IllegalError, match="not 8"):
        Contract(8, Strain.CLUBS)
    with pytest.raises(TypeError, match="True or False"):
        Contract.parse("3NT").score(8, vulnerable="none")


@pytest.mark.parametrize("tricks", [-1, 14, 8.5, "9", None])
def test_only_a_total_of_tricks_is_scored(tricks):
    with pytest.raises(IllegalError, match=f"0 to 13, not {tricks!r}"):
        Contract.parse("3NT").score(tricks, vulnerable=False)


@pytest.mark.parametrize(
    ("contract", "tricks", "vulnerable", "carried", "expected"),
    [
        ("2H", 8, False, 39, 110),
        ("2H", 8, False, 40, 360),
        ("1NT", 9, True, 60, 600),
        ("1C", 12, False, 60, 170),
        ("1SX", 7, False, 40, 410),
        ("2H", 7, True, 60, -100),
        ("4S", 10, False, 60, 420),
    ],
)
def test_a_part_score_counts_towards_game(contract, tricks, vulnerable, carried, expected):
    bid = Contract.parse(contract)
    assert score_with_part_score(bid, tricks, vulnerable=vulnerable, carried=carried) == expected
