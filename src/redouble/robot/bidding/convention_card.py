"""A system's convention card, as a player reads it, and the conventions to choose from."""

from dataclasses import dataclass

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.facts import CALL_CODES
from redouble.robot.bidding.rule_files.cards import ConventionHead
from redouble.robot.bidding.rule_files.names import BUNDLED_SYSTEMS
from redouble.robot.bidding.rule_files.reader import read_bundled_cards
from redouble.robot.bidding.system import System


@dataclass(frozen=True, kw_only=True)
class Convention:
    """One that a card may switch on or off, by its `name`.

    Switching it on switches off those that it `replaces`. It `needs` one from each group. `systems`
    are those that play it unless told not to, and `not_for` says why a system cannot.
    """

    name: str
    title: str
    summary: str
    systems: tuple[str, ...]
    replaces: tuple[str, ...]
    needs: tuple[tuple[str, ...], ...]
    not_for: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class ConventionCard:
    """What a partnership plays. `name` is the card on one line, and names it as a system.

    `files` are the user's own, whose rules come first. If they extend no bundled system, only they
    and `openings` are filled in. `openings` has the meaning of each bid by a dealer who is not
    vulnerable.
    """

    name: str | None
    system: str | None
    title: str | None
    files: tuple[str, ...]
    notrump: tuple[int, int] | None
    openings: dict[str, str]
    conventions: tuple[Convention, ...]


def conventions() -> list[Convention]:
    """All that a card may switch on or off, in order of name."""
    cards, heads = read_bundled_cards()

    def described(head: ConventionHead) -> Convention:
        return Convention(
            name=head.name,
            title=head.title,
            summary=head.summary,
            systems=tuple(card.system for card in cards if head.name in card.conventions),
            replaces=tuple(other.name for other in heads if head.excludes(other)),
            needs=tuple(map(tuple, head.needs)),
            not_for=head.refusals,
        )

    return list(map(described, heads))


def convention_card(system: System) -> ConventionCard:
    card = system.card
    return ConventionCard(
        name=card.name if card else None,
        system=card.system if card else None,
        title=BUNDLED_SYSTEMS[card.system] if card else None,
        files=tuple(file.sources[0].name for file in system.files if not file.is_bundled),
        notrump=(card.notrump.low, card.notrump.high) if card else None,
        openings=_openings(system),
        conventions=tuple(c for c in conventions() if c.name in card.conventions) if card else (),
    )


def _openings(system: System) -> dict[str, str]:
    ranked = SystemPair(system, system).state(Seat.NORTH, Vulnerability.NONE).rules.ranked
    meanings: dict[str, dict[str, None]] = {}
    for bound in sorted(ranked, key=lambda bound: CALL_CODES[bound.call]):
        if bound.call.is_bid and not bound.rule.is_removal:
            meanings.setdefault(str(bound.call), {})[bound.meaning] = None
    return {call: "; or ".join(texts) for call, texts in meanings.items()}
