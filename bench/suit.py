"""`suit` beside SuitC on random combinations: whether they agree, and how long each takes.

python dev.py bench suit --suitc PATH/libsuitc.so
"""

import argparse
import ctypes
import multiprocessing
import os
import random
import re
import sys
import time
from collections.abc import Iterator
from itertools import product
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench.measuring import REDOUBLE, heading, marked, row, timed
from redouble.analysis.suit.combination import Combination, parse_combination
from redouble.analysis.suit.lines import LineFinder
from redouble.bridge.cards import RANKS, holding_text
from redouble.services.suit import suit

_MEDIAN_SECONDS, _SLOWEST_SECONDS = 0.1, 5
# SuitC prints four decimals, of a percentage or of tricks.
_TOLERANCE = 0.00011


class _Figures(NamedTuple):
    """`percents` leaves out what is sure and what is impossible."""

    percents: dict[int, float]
    expected: float
    seconds: float

    def agrees_with(self, other: "_Figures") -> bool:
        return (
            self.percents.keys() == other.percents.keys()
            and all(abs(each - other.percents[k]) < _TOLERANCE for k, each in self.percents.items())
            and abs(self.expected - other.expected) < _TOLERANCE
        )


def _combinations(count: int, seed: int, are_limited: bool) -> Iterator[Combination]:
    """Each card is as likely to be North's, South's or a defender's as in a deal."""
    chance = random.Random(seed)
    pack = list(product(range(4), RANKS))
    while count:
        cards = chance.sample(pack, 26)
        north, south = ("".join(r for s, r in hand if s == 0) for hand in (cards[:13], cards[13:]))
        if 0 < len(north + south) < len(RANKS):
            count -= 1
            entries = (chance.choice([None, 0, 1, 2]), chance.randint(0, 2))
            vacant = (chance.randint(7, 13), 13)
            free = parse_combination(north, south, (None, None), (13, 13), None)
            yield free._replace(entries=entries, vacant=vacant) if are_limited else free


def _ours(combination: Combination) -> _Figures:
    started = time.process_time()
    answer = suit(combination)
    percents = {goal: 100 * chance for goal, chance in answer.chances.items() if chance < 1}
    return _Figures(percents, answer.expected, time.process_time() - started)


def _seconds_for_chances(combination: Combination) -> float:
    """Without the matchpoint line and the words, which SuitC is not asked for."""
    started = time.process_time()
    finder = LineFinder(combination, lambda: None)
    line = finder.most_tricks()[0]
    for goal in range(max(finder.ceiling), 0, -1):
        finder.better_for(goal, line)
    return time.process_time() - started


def _arguments(combination: Combination) -> str:
    limits = [
        f"-l{hand}{n}" for hand, n in zip("ns", combination.entries, strict=True) if n is not None
    ]
    limits += [f"-{seat}v{n}" for seat, n in zip("we", combination.vacant, strict=True) if n < 13]
    holdings = [holding_text(cards) or "." for cards in (*combination.hands, combination.missing)]
    return " ".join([*limits, *holdings])


def _call_suitc(path: Path, arguments: str, reply: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    library = ctypes.CDLL(str(path.resolve()))
    buffers = [ctypes.create_unicode_buffer(1 << 18) for _ in range(2)]
    outputs = []
    for buffer in buffers:
        outputs += [
            ctypes.byref(ctypes.c_void_p(ctypes.addressof(buffer))),
            ctypes.byref(ctypes.c_int()),
        ]
    # The first call only warms up the new process.
    for text in ("-r AJ932 K54 QT876", f"-r {arguments}"):
        started = time.process_time()
        library.call_suitc(ctypes.byref(ctypes.c_wchar_p(text)), len(text), *outputs)
    seconds = time.process_time() - started
    results = buffers[0].value.partition("OptimumPlays")[0]
    found = re.findall(r'"Tricks":(\d+),"Percentage":([\d.]+)', results)
    percents = {int(goal): float(percent) for goal, percent in found if 0 < float(percent) < 100}
    expected = re.search(r'"Result":([\d.]+)', results)
    reply.send(expected and _Figures(percents, float(expected[1]), seconds))


def _suitc(path: Path, combination: Combination, patience: float) -> _Figures | None:
    """In a process of its own, since it can run for ever, or out of memory."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(
        target=_call_suitc, args=(path, _arguments(combination), theirs)
    )
    process.start()
    theirs.close()
    try:
        figures: _Figures | None = ours.recv() if ours.poll(patience) else None
    except EOFError:
        figures = None
    process.kill()
    process.join()
    return figures


def _times(name: str, seconds: list[float]) -> None:
    row(name, *(f"{1000 * figure(seconds):,.2f}" for figure in (median, max, sum)))


def _compare(
    path: Path, patience: float, ours: dict[Combination, _Figures], combinations: list[Combination]
) -> bool:
    answers = [(each, _suitc(path, each, patience)) for each in combinations]
    seconds = [answer.seconds if answer else patience for _, answer in answers]
    _times(f"SuitC, stopped at {patience:g} s", seconds)
    ratios = [
        figure(seconds) / figure([ours[each].seconds for each in combinations])
        for figure in (median, max, sum)
    ]
    row("SuitC's time over the whole answer's", *(f"{ratio:.2f}" for ratio in ratios))
    agreeing = sum(bool(answer and answer.agrees_with(ours[each])) for each, answer in answers)
    unanswered = [_arguments(each) for each, answer in answers if not answer]
    print(f"\n{agreeing} of {len(answers)} agree.")
    for arguments in unanswered:
        print(f"{arguments}: SuitC gave no answer")
    for each, answer in answers:
        if answer and not answer.agrees_with(ours[each]):
            print(f"{_arguments(each)}: ours {ours[each][:2]}, SuitC's {answer[:2]}")
    return agreeing + len(unanswered) == len(answers)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suitc", type=Path, help="bin/libsuitc.so, from lorserker/ben")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--limited", action="store_true", help="with entries and vacant places")
    parser.add_argument("--patience", type=float, default=10, help="seconds for SuitC")
    options = parser.parse_args()
    if options.suitc and not options.suitc.is_file():
        parser.error(f"there is no {options.suitc}")
    combinations = list(_combinations(options.count, options.seed, options.limited))
    ours = {each: _ours(each) for each in combinations}
    seconds = [ours[each].seconds for each in combinations]
    is_quick = median(seconds) < _MEDIAN_SECONDS and max(seconds) < _SLOWEST_SECONDS
    command = min(timed([*REDOUBLE, "suit", "AJ9xx", "Kxx"], 1).seconds for _ in range(5))
    print(f"The command `suit AJ9xx Kxx` takes {command:.3f} s.")
    heading("CPU milliseconds", "Median", "Slowest", "All")
    _times(marked("Redouble, the whole answer", is_quick), seconds)
    _times("Redouble, the chances alone", list(map(_seconds_for_chances, combinations)))
    agrees = not options.suitc or _compare(options.suitc, options.patience, ours, combinations)
    return 0 if is_quick and agrees else 1


if __name__ == "__main__":
    sys.exit(main())
