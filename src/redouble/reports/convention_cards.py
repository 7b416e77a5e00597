"""Convention cards, and the conventions to choose from, as text and as JSON."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import asdict

from redouble.bridge.wording import listed
from redouble.robot.bidding.convention_card import Convention, ConventionCard

_WIDTH = 100


def cards_text(cards: Sequence[ConventionCard]) -> str:
    """North-South's and East-West's, or the one that both play."""
    if len(cards) == 1:
        return _card_text(cards[0])
    sides = zip(("North-South", "East-West"), cards, strict=True)
    return "\n\n".join(f"{side}\n{'-' * len(side)}\n{_card_text(card)}" for side, card in sides)


def _card_text(card: ConventionCard) -> str:
    lines = [f"Own rules: {', '.join(card.files)}"] if card.files else []
    if card.notrump:
        lines += [f"System:    {card.title}", f"Card:      {card.name}"]
        lines.append("Notrump:   {}-{}".format(*card.notrump))
    lines += ["", "Openings", *(_entries(card.openings) or ["  None"])]
    if card.system:
        summaries = {each.name: f"{each.title}. {each.summary}" for each in card.conventions}
        lines += ["", "Conventions", *(_entries(summaries) or ["  None"])]
    return "\n".join(lines)


def conventions_text(conventions: Sequence[Convention], systems: dict[str, str]) -> str:
    described = {each.name: _described(each) for each in conventions}
    how = 'Choose as in: --system "acol, multi, no stayman, notrump 15-17"'
    return "\n".join(
        ["Systems", *_entries(systems), "", "Conventions", *_entries(described), "", how]
    )


def _described(convention: Convention) -> str:
    facts = {
        "On in": convention.systems,
        "Replaces": convention.replaces,
        "Needs": [" or ".join(group) for group in convention.needs],
        "Not for": list(convention.not_for),
    }
    notes = " ".join(f"{label} {listed(names)}." for label, names in facts.items() if names)
    return f"{convention.title}. {convention.summary}\n{notes}"


def _entries(texts: dict[str, str]) -> list[str]:
    """Each text is wrapped beside its name."""
    indent = max(map(len, texts), default=0) + 4
    lines = []
    for name, text in texts.items():
        wrapped = [
            line
            for paragraph in text.splitlines()
            for line in textwrap.wrap(paragraph, _WIDTH - indent, break_on_hyphens=False)
        ]
        lines += [f"  {'' if n else name}".ljust(indent) + line for n, line in enumerate(wrapped)]
    return lines


def json_lines(records: Sequence[ConventionCard] | Sequence[Convention]) -> str:
    return "\n".join(json.dumps(asdict(record)) for record in records)
