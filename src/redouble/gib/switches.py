"""GIB's argument line: switches, which may be joined, their values, and a file."""

import re
from dataclasses import dataclass, field

from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError

USAGE = """\
usage: redouble gib [switches] [FILE]

Stand in for GIB. Switches may be joined, as in -cT 50. With no arguments, it asks for them.

It bids and plays, and asks for whatever FILE does not give: its hand, the dealer, the
vulnerability, the calls, the lead, dummy's hand and the cards. In place of a call or card:

    q  quit the deal     !  back up     =  a hint     @  the double-dummy result
    z  claim the rest    y  concede     +  before a call or card: hold the robot's next

  -H       all four hands come first, from North
  -N -E -S -W  the robot's seats (default: South); -Z for none
  -I -J -L     play for IMPs (the default), matchpoints, or only the contract
  -K N E   play for total points, with these part scores
  -T SECS  one player's time for a deal (default: at most 60, and no limit with -m or -U)
  -m N N   layouts for a card, declaring and defending (default: 50 50; at most 250)
  -U       with -L: the largest samples, and the opponents' calls taken at their word
  -g X     how many times likelier a signal is true than false (default: 1.2)
  -o X     trust in the opponents' calls, from 0 to 1 (default: 0.5)
  -l N     weigh only the N most natural cards
  -r N     the random seed (default: 0)
  -R       think while waiting for a card
  -j       never claim or concede in defence, and end each prompt's line
  -z       always make the book's call
  -p X     simulate a call if the auction is less likely than this to go on (default: 0.55)
  -P       end each such simulation early
  -A       treat each call as a problem: more candidates, on more deals
  -M       psyche freely
  -a L R   list the rules after L calls, and detail the one on line R
  -Y F     take the descriptions of calls from the file F
  -F       take the two sides' rules from the files sys.ns and sys.ew
  -G F F   take them from these two files

  -b       describe auctions, each ended by ? or =, such as: 1N P 2C ?
  -X       check the bidding rules
  -d       solve double dummy. The answer is North-South's tricks from the current trick on,
           as one digit from 0 to D. A problem is:

    n AQ.2..        four hands, each after its seat
    e 54.3..
    s 32.A..
    w KJ.4..
    s n             the leader, and the strain: c, d, h, s or n
    s2              any cards already played

  -v       with -d: answer in a sentence
  -w       with -d: then wander through the play; ? lists the commands

  -h       show the hands
  -C       show the red suits in red
  -c       show the processor time
  -s       summarise the analysis: each candidate, and declarer's line
  -t       trace it in full
  -f F     write what -s and -t give to the file F
  -i F     take argument lines and commands from the file F
  -u       go on asking for argument lines, even after an error
  -q       stop after this argument line
  -x       do nothing, and stop

-D N, -Q and -V look after GIB's own files, and are not needed."""
_PLAIN = "ACEFHIJLMNPQRSUVWXZbcdhjqstuvwxz"
# What follows a switch: N is a number and F a file.
_VALUES = {
    "D": "N", "G": "FF", "K": "NN", "T": "N", "Y": "F", "a": "NN", "f": "F", "g": "N", "i": "F",
    "l": "N", "m": "NN", "o": "N", "p": "N", "r": "N",
}  # fmt: skip
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")


@dataclass
class Switches:
    """One argument line: each switch that was given, with its values, and any file."""

    values: dict[str, list[str]] = field(default_factory=dict)
    file: str | None = None

    def __contains__(self, letter: str) -> bool:
        return letter in self.values

    def among(self, letters: str) -> list[str]:
        """Those of the letters that were given."""
        return [letter for letter in letters if letter in self]

    def number(self, letter: str, default: float) -> float:
        return float(self.values[letter][0]) if letter in self else default

    def whole_numbers(self, letter: str, *defaults: int) -> tuple[int, ...]:
        for value in self.values.get(letter, ()):
            if not re.fullmatch(r"\d{1,100}", value):
                raise InputError(f"-{letter} takes whole numbers from 0, not {value[:40]}")
        return tuple(map(int, self.values.get(letter, defaults)))

    @property
    def is_last(self) -> bool:
        """Whether the program stops after this line."""
        return "q" in self or "x" in self

    @property
    def system_names(self) -> tuple[str | None, str | None]:
        """North-South's and East-West's. None is the standard system."""
        if "G" in self:
            north_south, east_west = self.values["G"]
            return north_south, east_west
        return ("sys.ns", "sys.ew") if "F" in self else (None, None)

    def robot_seats(self) -> tuple[Seat, ...]:
        seats = tuple(seat for seat in Seat if seat.letter in self)
        if seats and "Z" in self:
            raise InputError(f"-Z gives the robot no seat, and -{seats[0].letter} gives it one")
        return seats or (() if "Z" in self else (Seat.SOUTH,))


def parse_switches(arguments: list[str]) -> Switches:
    switches = Switches()
    words = iter(arguments)
    for word in words:
        if word == "-" or not word.startswith("-"):
            if switches.file is not None:
                raise InputError(f"give one file, not both {switches.file} and {word}")
            switches.file = word
            continue
        for letter in word[1:]:
            if letter not in _PLAIN and letter not in _VALUES:
                name = word if letter == "-" else f"-{letter}"
                raise InputError(f"{name} is not a switch; 'redouble gib --help' lists them")
            kinds = _VALUES.get(letter, "")
            switches.values[letter] = [_checked(letter, kind, next(words, "")) for kind in kinds]
    if len(modes := switches.among("bdH")) > 1:
        raise InputError(f"-{' and -'.join(modes)} would read the same input: give one of them")
    return switches


def _checked(letter: str, kind: str, value: str) -> str:
    if not value or (kind == "N" and not _NUMBER.fullmatch(value)):
        noun = "number" if kind == "N" else "file"
        wanted = f"a {noun}" if len(_VALUES[letter]) == 1 else f"two {noun}s"
        raise InputError(f"-{letter} needs {wanted}" + (f", not '{value}'" if value else ""))
    return value
