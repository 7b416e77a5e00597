"""A run of GIB: the argument line that starts it, and any more that it asks for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.formats.file_claims import current_claims
from redouble.formats.text import FileLine
from redouble.gib.console import CommandInput, tell
from redouble.gib.double_dummy import solve_problems
from redouble.gib.switches import Switches, parse_switches

# Dealer skips a line, and other callers two.
_BANNER = f"Redouble {__version__}, standing in for GIB\n"
_NOT_NEEDED = {
    "D": "Redouble has no debugging flags",
    "Q": "Redouble has no macro database",
    "V": "Redouble has no eval.dat",
}


def run(arguments: list[str]) -> bool:
    """False if it went on after an error, as -u asks. Otherwise an error is raised."""
    switches = parse_switches(arguments)
    # The banner comes before the file is opened.
    current_claims().has_output_file = "f" in switches
    print(_BANNER)
    session = _Session(CommandInput("-"), survives_errors="u" in switches)
    goes_on = not switches.is_last and ("u" in switches or not arguments)
    session.obey(switches, prompt_follows=goes_on)
    if goes_on or (session.has_argument_line and not switches.is_last):
        session.ask_for_argument_lines()
    return not session.has_failed


class _Session:
    """Obeys the argument lines of one console. `outer` is the line whose -i names that console."""

    def __init__(
        self, console: CommandInput, *, survives_errors: bool, outer: Switches | None = None
    ) -> None:
        self._console, self._survives_errors = console, survives_errors
        self._is_nested = outer is not None
        self.has_failed = self.has_argument_line = False
        self._deal_switches = _for_later_deals(outer or Switches())

    def ask_for_argument_lines(self) -> None:
        while (text := self._console.ask("Enter argument line: ")) is not None:
            if text in ("q", "quit") and not self._survives_errors:
                return
            with self._noting_errors():
                if self._starts_deal(text):
                    self._play(self._deal_switches, prompt_follows=True)
                elif text not in ("", ".", "q", "quit"):
                    switches = parse_switches(_words(text))
                    self._survives_errors |= "u" in switches
                    self.obey(switches, prompt_follows=not switches.is_last)
                    if switches.is_last:
                        return

    def obey(self, switches: Switches, *, prompt_follows: bool) -> None:
        if "x" in switches:
            return
        for letter, reason in _NOT_NEEDED.items():
            if letter in switches:
                # The programs that call -d take the next line for its answer.
                (tell if "d" in switches else print)(f"-{letter} is not needed: {reason}.")
        # The robot is imported only when wanted, since callers start -d once for each deal.
        with self._noting_errors():
            if _asks_for_deals(switches):
                self._play(switches, prompt_follows=prompt_follows)
            if "X" in switches:
                from redouble.gib.auctions import check_rules

                check_rules(switches)
            if "b" in switches:
                from redouble.gib.auctions import describe_auctions

                describe_auctions(switches, self._console, prompt_follows=prompt_follows)
            if "d" in switches:
                solve_problems(switches, self._console, prompt_follows=prompt_follows)
            if "i" in switches:
                self._obey_file(switches)

    def _starts_deal(self, text: str) -> bool:
        """A hand does, or an empty line at a terminal. The last deal's switches then hold."""
        # Only now, to keep the start of -d quick.
        from redouble.formats.gib.words import is_hand

        if text and is_hand(text.split()[0]):
            self._console.unread(FileLine(self._console.name, 0, text))
            return True
        return not text and self._console.is_terminal

    def _play(self, switches: Switches, *, prompt_follows: bool) -> None:
        from redouble.gib.dialogue import play_deals

        self._deal_switches = _for_later_deals(switches)
        asks_on = not prompt_follows and not switches.is_last and "i" not in switches
        self.has_argument_line = play_deals(switches, self._console, asks_on=asks_on)

    def _obey_file(self, switches: Switches) -> None:
        if self._is_nested:
            raise InputError("a file that -i reads cannot use -i")
        console = CommandInput(switches.values["i"][0])
        session = _Session(console, survives_errors=self._survives_errors, outer=switches)
        session.ask_for_argument_lines()
        self.has_failed |= session.has_failed

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if not self._survives_errors:
                raise
            tell(error.report())
            self.has_failed = True


def _for_later_deals(switches: Switches) -> Switches:
    return Switches({k: v for k, v in switches.values.items() if k not in "fi"})


def _words(text: str) -> list[str]:
    """Not as a shell would, since Windows paths have backslashes."""
    return [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', text)]


def _asks_for_deals(switches: Switches) -> bool:
    letters = switches.values.keys()
    if letters & set("dbX") or ("i" in letters and switches.file is None):
        return False
    return switches.file is not None or bool(letters - {*"uq", *_NOT_NEEDED}) or letters == {"q"}
