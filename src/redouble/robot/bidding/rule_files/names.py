"""What a system's name stands for: a bundled system with its card, or a file of rules."""

import os
import re
from pathlib import Path
from typing import NamedTuple, TypeAlias

from redouble.bridge.errors import InputError
from redouble.languages.source import did_you_mean
from redouble.robot.bidding.rule_files.cards import Choices, card_items, choices_in

STANDARD = "standard"
BUNDLED = Path(__file__).parent.with_name("systems")
CONVENTIONS = "conventions"
# Each is read from NAME.rules in that folder.
BUNDLED_SYSTEMS = {
    STANDARD: "Two-over-one game force",
    "sayc": "Standard American Yellow Card",
    "acol": "Standard English Acol",
    "precision": "Precision",
}
# What they all extend. It is no system to play.
COMMON = "common"


class NamedCard(NamedTuple):
    """A bundled system, and what its name goes on to change."""

    system: str
    choices: tuple[Choices, ...] = ()

    def changed(self, text: str) -> "NamedCard":
        """With more items, which overrule those that it has. Raises InputError."""
        return self._replace(choices=(*self.choices, choices_in(card_items(text))))


# A bundled system's name, a card such as "acol, multi", or the path of a file of rules. None is
# the standard system.
SystemName: TypeAlias = str | os.PathLike[str] | NamedCard | None


def bundled_name(name: SystemName, folder: Path = Path()) -> NamedCard | None:
    """The card that a user means, or None if the name is a file's path. Raises InputError.

    Every option, argument and `extends` line that names a system is settled here.
    """
    if isinstance(name, NamedCard):
        return name
    if name is None or name == STANDARD:
        return NamedCard(STANDARD)
    # Unlike Path's tests, these raise nothing for a name that is too long.
    if not isinstance(name, str) or os.path.isfile(folder / name):  # noqa: PTH113
        return None
    system = card_items(name)[0]
    is_path = "." in name or "/" in name or os.path.exists(folder / name)  # noqa: PTH110
    return named_card(name, "system or file") if system in BUNDLED_SYSTEMS or not is_path else None


def named_card(text: str, kind: str = "system") -> NamedCard:
    """Never a file, so it is safe for a stranger's text. Raises InputError."""
    system, *items = card_items(text)
    if system not in BUNDLED_SYSTEMS:
        hint = did_you_mean(system, BUNDLED_SYSTEMS)
        if system.partition(" ")[0] in BUNDLED_SYSTEMS:
            hint = 'Put commas between the parts of a card, as in "acol, multi".'
        listing = f"The systems are {', '.join(BUNDLED_SYSTEMS)}."
        raise InputError(f"there is no {kind} '{system[:60]}'. {hint or listing}")
    return NamedCard(system, (choices_in(items),) if items else ())


def bundled_call_names() -> set[str]:
    """The `as` names of every bundled file. Shared patterns name calls that some cards lack."""
    texts = (path.read_text(encoding="utf-8") for path in BUNDLED.rglob("*.rules"))
    return {name for text in texts for name in re.findall(r'(?m)^[^"#\n]* as (\w+)', text)}


def convention_names() -> list[str]:
    return sorted(path.stem for path in (BUNDLED / CONVENTIONS).glob("*.rules"))
