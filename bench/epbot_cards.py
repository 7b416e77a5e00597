"""Tells each side of a match against EPBot what the other plays.

EPBot's card is a system type and some switches. One table turns our card into those, and EPBot's
into the nearest card of ours. What a card has no word for is not told, in either direction:

- EPBot has no switch for DONT, Lightner doubles or natural doubles in place of negative ones. It
  takes every jump overcall to be weak, as Acol's are not, and knows only four notrump ranges.
- Its Precision is Meckwell Lite, and ours is not. Each side knows the other's strong club and
  limited openings, but reads the answers to 1C, and an opening 2NT, as its own.
- We have no name for many of its conventions, such as Namyats, Rubensohl, fit jumps or Exclusion.
  We read those calls as our own system would make them, and so too the 2D of its Multi-Landy.
- Neither side learns the other's style, such as how light it opens.
"""

from pathlib import Path

from redouble.bridge.errors import InputError
from redouble.robot.bidding.convention_card import Convention, conventions
from redouble.robot.bidding.rule_files.cards import NotrumpRange, SettledCard

# Settings are made in order. Many switches are one of a group, and turn the others off.
Settings = dict[str, int]

SYSTEM_TYPE = "System type"
_NOT_SWITCHES = ("Opponent type", "Not defined")
_TYPES = {"standard": 0, "sayc": 1, "precision": 3, "acol": 4}
_RANGES = {
    NotrumpRange(low, low + 2): f"1NT opening range {low}-{low + 2}" for low in range(12, 16)
}

# What every card of ours plays, unless a convention takes its place.
_NATURAL = (
    "1m opening allows 5M",
    "1M-3M inviting",
    "1NT opening natural",
    "1X-(Y)-2Z forcing",
    "King ask by 5NT",
    "Quantitative 4NT",
    "Strength Lawrence structure",
    "Strong jump shifts 2",
    "Strong jump shifts 3",
)
# A convention comes before those that it replaces, since some have their switches too.
_SWITCHES = {
    "transfers": ("1NT opening NT style",),
    "smolen": ("SMOLEN",),
    "texas": ("Texas",),
    "four-suit-transfers": ("1N-2S transfer to clubs", "1N-2N transfer to diamonds"),
    "minor-relay": ("1N-2S transfer to clubs",),
    "puppet-stayman": ("2N-3C Puppet Stayman",),
    "gerber": ("Gerber",),
    "lebensohl": ("Lebensohl after 1NT",),
    "cappelletti": ("Cappelletti",),
    "landy": ("Landy",),
    "multi": ("Multi",),
    "benjamin": ("Benjamin 2D",),
    "weak-twos": ("Weak natural 2M",),
    "weak-two-diamonds": ("Weak natural 2D",),
    "strong-twos": ("Strong natural 2M", "Strong natural 2D"),
    "ogust": ("Ogust",),
    "gambling-3nt": ("Gambling",),
    "1430": ("Blackwood 1430",),
    "key-cards": ("Blackwood 0314",),
    "blackwood": ("Blackwood 0123", "Blackwood without K and Q"),
    "control-bids": ("Cue bid",),
    "two-over-one": ("Forcing 1NT", "Shape Bergen structure"),
    "jacoby-2nt": ("Jacoby 2NT",),
    "splinters": ("Splinter",),
    "drury": ("Reverse drury",),
    "bergen": ("Bergen", "1M-3M blocking"),
    "inverted-minors": ("Inverted minors",),
    "two-way-checkback": ("Two Way New Minor Forcing",),
    "new-minor-forcing": ("New Minor Forcing",),
    "fourth-suit-forcing": ("Fourth suit game force",),
    "support-doubles": ("Support double redouble",),
    "responsive-doubles": ("Responsive double",),
    "jordan": ("Jordan Truscott 2NT",),
    "michaels": ("Michaels Cuebid",),
    "unusual-notrump": ("Unusual 2NT",),
    # It needs no switch for these, since it always plays them.
    "weak-jump-overcalls": (),
}
# Switches of EPBot's that are closer to one of our conventions than to natural bidding.
_NEAR = {
    "Multi-Landy": "landy",
    "Drury": "drury",
    "Bergen": "bergen",
    "Reverse Bergen": "bergen",
    "Fourth suit": "fourth-suit-forcing",
}


def read_settings(path: Path) -> Settings:
    """From a .bbsa file. The system type comes first, since choosing one resets the switches."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        pairs = [line.rsplit(" = ", 1) for line in lines if line.strip()]
        settings = {name: int(value) for name, value in pairs if name not in _NOT_SWITCHES}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError:
        settings = {}
    if SYSTEM_TYPE not in settings:
        raise InputError(f"{path} is not a convention card, with lines such as 'System type = 0'")
    if settings[SYSTEM_TYPE] not in _TYPES.values():
        raise InputError(f"{path} is for a system that is like none of ours")
    return {SYSTEM_TYPE: settings[SYSTEM_TYPE]} | settings


def settings_for(card: SettledCard, own: Settings) -> Settings:
    """Our card in EPBot's terms. Its `own` settings name the switches that there are."""
    system = card.system
    if system in ("standard", "sayc"):
        system = "standard" if "two-over-one" in card.conventions else "sayc"
    notrump = min(_RANGES, key=lambda each: abs(sum(each) - sum(card.notrump)))
    on = [*_NATURAL, _RANGES[notrump]]
    for name in reversed(_SWITCHES):
        if name in card.conventions:
            on += _SWITCHES[name]
    off = [name for name in own if name not in on]
    return dict.fromkeys(off, 0) | {SYSTEM_TYPE: _TYPES[system]} | dict.fromkeys(on, 1)


def nearest_card(settings: Settings) -> str:
    """The name of our card that comes closest to EPBot's."""
    (system,) = (name for name, number in _TYPES.items() if number == settings[SYSTEM_TYPE])
    wanted = {name for name, each in _SWITCHES.items() if all(map(settings.get, each))}
    wanted |= {name for switch, name in _NEAR.items() if settings.get(switch)}
    known = {each.name: each for each in conventions()}
    on: dict[str, Convention] = {}
    for convention in (known[name] for name in _SWITCHES if name in wanted):
        needs_met = all(
            any(name in wanted or name not in _SWITCHES for name in group)
            for group in convention.needs
        )
        is_replaced = not on.keys().isdisjoint(convention.replaces)
        if needs_met and not is_replaced and system not in convention.not_for:
            on[convention.name] = convention
    off = [f"no {name}" for name in _SWITCHES if name not in on]
    notrump = [f"notrump {each}" for each, switch in _RANGES.items() if settings.get(switch)]
    return ", ".join([system, *notrump[:1], *on, *off])
