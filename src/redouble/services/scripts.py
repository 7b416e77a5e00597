"""Reads a user's script or condition, in Dealer's language, and joins an auction to it.

`warn` gets each warning as the command line shows it, with the word "warning" in it.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from redouble.bridge.auctions import Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.conditions.logic import TRUE, all_of
from redouble.formats.input_files import claim_file_to_read
from redouble.formats.text import decode
from redouble.generator.run import DEFAULT_EFFORT
from redouble.languages.dealer.limits import MAX_SCRIPT_BYTES
from redouble.languages.dealer.parser import parse_script, too_long
from redouble.languages.dealer.script import Script
from redouble.languages.source import Complaint, ScriptError, ScriptText, Span

if TYPE_CHECKING:
    from redouble.robot.bidding.book import SystemPair

__all__ = ["DEFAULT_EFFORT", "Complaint", "Script", "ScriptError", "ScriptText"]


def read_script(path: str) -> ScriptText:
    """The text of a file, or of standard input for `-`."""
    claim_file_to_read(path)
    if path == "-":
        if sys.stdin is None:
            raise InputError("there is no script: standard input is closed")
        name, data = "<stdin>", sys.stdin.buffer.read(MAX_SCRIPT_BYTES + 1)
    else:
        try:
            with Path(path).open("rb") as file:
                name, data = path, file.read(MAX_SCRIPT_BYTES + 1)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_SCRIPT_BYTES:
        raise too_long(name)
    decoded = decode(data, name)
    return ScriptText(name, decoded.text, decoded.encoding)


def option_text(flag: str, text: str) -> ScriptText:
    """The text after an option such as -e, which messages then name as <-e>."""
    return ScriptText(f"<{flag}>", decode(text.encode(errors="surrogateescape"), flag).text)


def parse(
    text: ScriptText,
    parameters: Mapping[str, str] | None = None,
    warn: Callable[[str], None] | None = None,
    *,
    earlier: Script | None = None,
) -> Script:
    """Raises ScriptError. `parameters` has the text for each $N, by its digit.

    A text may use the definitions of an `earlier` script. With or without `warn`, the warnings
    and their places are kept in `text.complaints`.
    """
    script = parse_script(text, parameters, earlier=earlier)
    if warn:
        pass_on_warnings(script, warn)
    return script


def pass_on_warnings(script: Script, warn: Callable[[str], None]) -> None:
    """Those that have not been passed on before."""
    for text in script.texts:
        for warning in text.source.warnings:
            warn(warning)
        text.source.warnings.clear()


def warn_of_unused(parameters: Mapping[str, str], text: str, warn: Callable[[str], None]) -> None:
    """`text` is all the texts that could have used them."""
    for digit, value in parameters.items():
        if f"${digit}" not in text:
            warn(f"warning: the script has no ${digit}, so its value '{value}' is not used")


@dataclass
class AuctionCondition:
    """The condition that a deal's auction, bid by the book, starts with these calls.

    First `seat` a script, and then take it `joined` with the condition.
    """

    calls: Sequence[Call]
    systems: "SystemPair"
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None
    _inferred: dict[tuple[Seat, Vulnerability], Script] = field(default_factory=dict, init=False)

    def seat(self, script: Script) -> None:
        """Fixes the script's dealer and vulnerability, since the calls' meanings depend on them."""
        own, dealers = script.numbering, (self.dealer, script.first_speaker, Seat.NORTH)
        script.numbering = replace(
            own,
            dealer=next(seat for seat in dealers if seat is not None),
            vulnerability=self.vulnerability or own.vulnerability or Vulnerability.NONE,
        )

    def joined(self, script: Script, warn: Callable[[str], None]) -> Script:
        board = script.numbering.dealer_on(1), script.numbering.vulnerability_on(1)
        if board not in self._inferred:
            self._inferred[board] = self._as_script(*board, warn)
        auction = self._inferred[board]
        # First, so that the script's divisions and searches meet only deals that fit the auction.
        own = [] if script.condition is TRUE else [script.condition]
        return replace(script, condition=all_of([auction.condition, *own]), auction=auction)

    def _as_script(
        self, dealer: Seat, vulnerability: Vulnerability, warn: Callable[[str], None]
    ) -> Script:
        """Its text is the calls' names, for messages to point into."""
        from redouble.robot.bidding.inference.conditions import inferences

        calls = inferences(self.systems.state(dealer, vulnerability, self.calls))
        spans, start = {}, 0
        for call in calls:
            if call.warning:
                warn(f"warning: {call.warning}")
            spans[call.condition] = Span(start, start + len(call.name))
            start += len(call.name) + len(", ")
        source = ScriptText("<--auction>", ", ".join(call.name for call in calls))
        return Script(source, spans, {}, {}, 0, all_of(spans))
