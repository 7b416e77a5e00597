"""GIB's argument line: switches, which may be joined, their values, and a file."""

import re
from dataclasses import dataclass, field

from redouble.bridge.errors import InputError

_PLAIN = "ACEFHIJLMNPQRSUVWXZbcdhjqstuvwxz"
# What follows a switch: N is a number and F a file.
_VALUES = {
    "D": "N", "G": "FF", "K": "NN", "T": "N", "Y": "F", "a": "NN", "f": "F", "g": "N", "i": "F",
    "l": "N", "m": "NN", "o": "N", "p": "N", "r": "N",
}  # fmt: skip
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")


@dataclass
class Switches:
    """Each switch that was given, with its values."""

    values: dict[str, list[str]] = field(default_factory=dict)
    file: str | None = None

    def __contains__(self, letter: str) -> bool:
        return letter in self.values

    def number(self, letter: str, default: float) -> float:
        return float(self.values[letter][0]) if letter in self else default

    def whole_numbers(self, letter: str, *defaults: int) -> tuple[int, ...]:
        for value in self.values.get(letter, ()):
            if not re.fullmatch(r"\d{1,100}", value):
                raise InputError(f"-{letter} takes whole numbers from 0, not {value[:40]}")
        return tuple(map(int, self.values.get(letter, defaults)))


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
    return switches


def _checked(letter: str, kind: str, value: str) -> str:
    if not value or (kind == "N" and not _NUMBER.fullmatch(value)):
        noun = "number" if kind == "N" else "file"
        wanted = f"a {noun}" if len(_VALUES[letter]) == 1 else f"two {noun}s"
        raise InputError(f"-{letter} needs {wanted}" + (f", not '{value}'" if value else ""))
    return value
