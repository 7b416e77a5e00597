"""The other end of the Blue Chip protocol, as scripts. Nothing here comes from the product.

A script is text with a line for each message: `> ` for one to send, and `< ` for one that must
arrive, to the letter.
"""

import socket
import threading
from concurrent.futures import Future
from contextlib import suppress

NAMES = ["North", "East", "South", "West"]
RANKS = "AKQJT98765432"
TIMING = "Timing"
WAIT_SECONDS = 60


def in_background(work, *arguments):
    future = Future()

    def run():
        try:
            future.set_result(work(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Peer:
    def __init__(self, connection):
        connection.settimeout(WAIT_SECONDS)
        self.socket, self._file, self.heard = connection, connection.makefile("rb"), []

    @classmethod
    def at(cls, port):
        return cls(socket.create_connection(("127.0.0.1", port)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.close()
        self.socket.close()

    def say(self, text, end="\r\n"):
        self.socket.sendall((text + end).encode())

    def hear(self):
        """None at the end."""
        if not (line := self._file.readline().decode("ascii")):
            return None
        assert line.endswith("\r\n")
        assert line[:-2].isprintable()
        self.heard.append(line[:-2])
        return line[:-2]

    def rest(self):
        lines = []
        with suppress(ConnectionError):
            lines.extend(iter(self.hear, None))
        return lines

    def follow(self, script, spell=str, end="\r\n"):
        for line in filter(None, map(str.strip, script.splitlines())):
            if line[0] == ">":
                self.say(spell(line[2:]), end)
            elif line[2:] == TIMING:
                assert self.hear().startswith("Timing - N/S : this board  ")
            else:
                assert self.hear() == line[2:]


def hand_text(suit):
    """Of whoever holds all of one suit."""
    return " ".join(f"{each} {' '.join(RANKS) if each == suit else '-'}." for each in "SHDC")


class Novice:
    """A whole client. It makes its `calls` by room and then passes, and plays its first legal card.
    It must know the contract in advance: `contracts` has declarer and strain by room, or None."""

    def __init__(self, peer, seat, calls, contracts):
        self._peer, self._seat, self._name = peer, seat, NAMES[seat]
        self._calls, self._contracts = calls, contracts

    def session(self, team):
        peer = self._peer
        peer.say(f'Connecting "{team}" as {self._name} using protocol version 18')
        assert peer.hear() == f'{self._name} ("{team}") seated'
        self._ask("for teams")
        peer.say(f"{self._name} ready to start")
        for calls, contract in zip(self._calls, self._contracts, strict=True):
            assert peer.hear() == "Start of board"
            dealer = NAMES.index(self._ask("for deal").split()[4].strip("."))
            hand = self._cards_in(self._ask("for cards"), self._name)
            self.bid(dealer, list(calls))
            if contract:
                self._play(hand, *contract)
            assert peer.hear().startswith(TIMING)

    def _ask(self, what):
        self._peer.say(f"{self._name} ready {what}")
        return self._peer.hear()

    def _cards_in(self, text, owner):
        suits = [part.split() for part in text.removeprefix(f"{owner}'s cards : ").split(".")[:4]]
        cards = [rank + suit for suit, *ranks in suits for rank in ranks if rank != "-"]
        assert len(cards) == 13
        return cards

    def bid(self, turn, mine):
        passes = -1
        while passes < 3:
            if turn == self._seat:
                self._peer.say(said := f"{self._name} {mine.pop(0) if mine else 'passes'}")
            else:
                said = self._ask(f"for {NAMES[turn]}'s bid")
            assert said.split()[0] == NAMES[turn]
            passes, turn = passes + 1 if said.split()[1] == "passes" else 0, (turn + 1) % 4

    def _play(self, hand, declarer, trump):
        dummy, leader, hands = (declarer + 2) % 4, (declarer + 1) % 4, {self._seat: hand}
        for number in range(1, 14):
            trick = []
            for turn in ((leader + place) % 4 for place in range(4)):
                if self._seat == (declarer if turn == dummy else turn):
                    if not trick:
                        who = "Dummy" if turn == dummy else self._name
                        assert self._peer.hear() == f"{who} to lead"
                    following = [card for card in hands[turn] if trick and card[1] == trick[0][1]]
                    hands[turn].remove(card := (following or hands[turn])[0])
                    self._peer.say(f"{NAMES[turn]} plays {card}")
                else:
                    who = "dummy" if turn == dummy else NAMES[turn]
                    *words, card = self._ask(f"for {who}'s card to trick {number}").split()
                    assert words == [NAMES[turn], "plays"]
                trick.append(card)
                if dummy not in hands:
                    hands[dummy] = self._cards_in(self._ask("for dummy"), "Dummy")
            ranked = [(c[1] == trump, c[1] == trick[0][1], -RANKS.index(c[0])) for c in trick]
            leader = (leader + ranked.index(max(ranked))) % 4
