"""Bidding: load the two sides' systems, make a call, bid boards, explain an auction."""

from collections.abc import Callable

from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.rule_files.reader import SystemName
from redouble.robot.bidding.system import load_system

__all__ = ["SystemName", "SystemPair", "load_systems"]


def load_systems(
    north_south: SystemName = None,
    east_west: SystemName = None,
    *,
    warn: Callable[[str], None] = lambda _: None,
) -> SystemPair:
    """The systems that a user has named for the two sides. `warn` gets the warnings about the
    user's own files. Raises InputError at a fault in them."""
    systems = {name: load_system(name) for name in dict.fromkeys((north_south, east_west))}
    for warning in dict.fromkeys(text for each in systems.values() for text in each.warnings):
        warn(warning)
    return SystemPair(systems[north_south], systems[east_west])
