"""Debian's libdds, the independent solver that the benchmark and the tests compare with.

It runs in a child process, because it crashes when an interpreter that loaded it exits.
Hands, seats, strains and cards are numbered as in `redouble._native.Solver`.
"""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any

LIBRARY = "libdds.so.0"
BEST_CARD, EVERY_CARD = 1, 3
ALWAYS_SEARCH = 1
Holdings = ctypes.c_uint * 4 * 4
Table = ctypes.c_int * 4 * 5
Numbers = Sequence[int]


class Position(ctypes.Structure):
    _fields_ = (
        ("trump", ctypes.c_int),
        ("leader", ctypes.c_int),
        ("trick_suits", ctypes.c_int * 3),
        ("trick_ranks", ctypes.c_int * 3),
        ("holdings", Holdings),
    )


class CardValues(ctypes.Structure):
    _fields_ = (
        ("nodes", ctypes.c_int),
        ("count", ctypes.c_int),
        ("suits", ctypes.c_int * 13),
        ("ranks", ctypes.c_int * 13),
        ("equals", ctypes.c_int * 13),
        ("tricks", ctypes.c_int * 13),
    )


class WholeDeal(ctypes.Structure):
    _fields_ = (("holdings", Holdings),)


class Par(ctypes.Structure):
    _fields_ = (
        ("count", ctypes.c_int),
        ("score", ctypes.c_int),
        ("contracts", ctypes.c_char * 10 * 10),
    )


def holdings(hands: Numbers) -> object:
    suits = [[(hand >> 16 * suit & 0x1FFF) << 2 for suit in range(4)] for hand in hands]
    return Holdings(*((ctypes.c_uint * 4)(*row) for row in suits))


class Library:
    """The child's side. Each public method can be called through `Libdds`."""

    def __init__(self) -> None:
        self._dds = ctypes.CDLL(LIBRARY)
        self._dds.SetMaxThreads(1)

    def _call(self, name: str, *arguments: object) -> None:
        if (status := getattr(self._dds, name)(*arguments)) != 1:
            raise ValueError(f"libdds's {name} gave error {status}")

    def _solve(
        self, hands: Numbers, trump: int, leader: int, trick: Numbers, solutions: int
    ) -> CardValues:
        suits, ranks = tuple(c // 16 for c in trick), tuple(c % 16 + 2 for c in trick)
        position, found = Position(trump, leader, suits, ranks, holdings(hands)), CardValues()
        self._call("SolveBoard", position, -1, solutions, ALWAYS_SEARCH, ctypes.byref(found), 0)
        return found

    def tricks(self, hands: Numbers, trump: int, leader: int, trick: Numbers = ()) -> int:
        """For the side to play, from the current trick on."""
        return int(self._solve(hands, trump, leader, trick, BEST_CARD).tricks[0])

    def card_values(
        self, hands: Numbers, trump: int, leader: int, trick: Numbers = ()
    ) -> dict[int, int]:
        found = self._solve(hands, trump, leader, trick, EVERY_CARD)
        return {
            16 * found.suits[i] + rank - 2: found.tricks[i]
            for i in range(found.count)
            for rank in range(2, 15)
            if rank == found.ranks[i] or found.equals[i] >> rank & 1
        }

    def table(self, hands: Numbers) -> list[list[int]]:
        """Tricks by strain, then declarer."""
        rows = Table()
        self._call("CalcDDtable", WholeDeal(holdings(hands)), ctypes.byref(rows))
        return [list(row) for row in rows]

    def dealer_par(
        self, table: Sequence[Numbers], dealer: int, vulnerability: int
    ) -> tuple[int, list[str]]:
        """North-South's score and the contracts. Vulnerability: none, both, NS, EW from 0."""
        rows, par = Table(*((ctypes.c_int * 4)(*row) for row in table)), Par()
        self._call("DealerPar", ctypes.byref(rows), ctypes.byref(par), dealer, vulnerability)
        return par.score, [par.contracts[i].value.decode() for i in range(par.count)]

    def timed(self, method: str, *arguments: object) -> tuple[object, float]:
        """A method's answer and its seconds, without the time of passing them between processes."""
        start = time.perf_counter()
        answer = getattr(self, method)(*arguments)
        return answer, time.perf_counter() - start

    def stop_after(self, seconds: float) -> None:
        """Ends the child then, and the call under way raises EOFError."""
        signal.setitimer(signal.ITIMER_REAL, seconds)


class Libdds:
    """Calls `Library`'s methods in a child process. Raises OSError if libdds is missing."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        try:
            self._reply()
        except OSError:
            self.close()
            raise

    def _reply(self) -> Any:
        assert self._child.stdout is not None
        reply = pickle.load(self._child.stdout)
        if isinstance(reply, Exception):
            raise reply
        return reply

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: object) -> Any:
            assert self._child.stdin is not None
            send((method, arguments), self._child.stdin)
            return self._reply()

        return call

    def close(self) -> None:
        self._child.communicate()


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    try:
        library = Library()
    except OSError as error:
        send(error, replies)
        return
    send("ready", replies)
    while True:
        method, arguments = pickle.load(requests)
        try:
            send(getattr(library, method)(*arguments), replies)
        except ValueError as error:
            send(error, replies)


if __name__ == "__main__":
    with suppress(EOFError, KeyboardInterrupt):
        serve(sys.stdin.buffer, sys.stdout.buffer)
    os._exit(0)
