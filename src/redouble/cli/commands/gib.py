"""`redouble gib`: stands in for GIB's command line."""

import re

from redouble import __version__
from redouble.bridge.errors import InputError
from redouble.cli.messages import tell
from redouble.formats.file_claims import current_claims
from redouble.formats.gib.words import is_hand
from redouble.formats.text import FileLine
from redouble.gib.console import CommandInput
from redouble.gib.double_dummy import solve_problems
from redouble.gib.switches import Switches, parse_switches

_USAGE = """\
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
# Dealer skips a line, and other callers two.
_BANNER = f"Redouble {__version__}, standing in for GIB\n"
_NOT_NEEDED = {
    "D": "Redouble has no debugging flags",
    "Q": "Redouble has no macro database",
    "V": "Redouble has no eval.dat",
}
_BAD_INPUT = 2


def main(arguments: list[str]) -> int:
    if "--help" in arguments:
        print(_USAGE)
        return 0
    switches = parse_switches(arguments)
    _refuse_two_modes(switches)
    # The banner comes before the file is opened.
    current_claims().has_output_file = "f" in switches
    print(_BANNER)
    session = _Session(CommandInput("-"), survives_errors="u" in switches)
    goes_on = not _is_last(switches) and ("u" in switches or not arguments)
    session.obey(switches, prompt_follows=goes_on)
    if goes_on or (session.has_argument_line and not _is_last(switches)):
        session.ask_for_argument_lines()
    return _BAD_INPUT if session.has_failed else 0


class _Session:
    """`outer` is the argument line whose -i names the console."""

    def __init__(
        self, console: CommandInput, *, survives_errors: bool, outer: Switches | None = None
    ) -> None:
        self._console, self._survives_errors = console, survives_errors
        self._nested = outer is not None
        self.has_failed = self.has_argument_line = False
        self._playing = _for_later_deals(outer or Switches({}))

    def ask_for_argument_lines(self) -> None:
        while (text := self._console.ask("Enter argument line: ")) is not None:
            if text in ("q", "quit") and not self._survives_errors:
                return
            if self._starts_deal(text):
                self._obey_playing()
                continue
            if text in ("", ".", "q", "quit"):
                continue
            try:
                switches = parse_switches(_words(text))
                _refuse_two_modes(switches)
            except InputError as error:
                self._fail(error)
                continue
            self._survives_errors |= "u" in switches
            self.obey(switches, prompt_follows=not _is_last(switches))
            if _is_last(switches):
                return

    def obey(self, switches: Switches, *, prompt_follows: bool) -> None:
        if "x" in switches:
            return
        for letter, reason in _NOT_NEEDED.items():
            if letter in switches:
                # The programs that call -d take the next line for its answer.
                (tell if "d" in switches else print)(f"-{letter} is not needed: {reason}.")
        try:
            if _asks_for_deals(switches):
                self._play(switches, prompt_follows=prompt_follows)
            if "X" in switches or "b" in switches:
                self._use_systems(switches, prompt_follows=prompt_follows)
            if "d" in switches:
                solve_problems(switches, self._console, prompt_follows=prompt_follows)
            if "i" in switches:
                self._obey_file(switches)
        except InputError as error:
            self._fail(error)

    def _obey_playing(self) -> None:
        try:
            self._play(self._playing, prompt_follows=True)
        except InputError as error:
            self._fail(error)

    def _starts_deal(self, text: str) -> bool:
        """A hand does, or an empty line at a terminal. The last deal's switches then hold."""
        if text and is_hand(text.split()[0]):
            self._console.unread(FileLine(self._console.name, 0, text))
            return True
        return not text and self._console.is_terminal

    def _play(self, switches: Switches, *, prompt_follows: bool) -> None:
        # Only now, since callers start the double-dummy mode once for each deal.
        from redouble.gib.dialogue import play_deals

        self._playing = _for_later_deals(switches)
        asks_on = not prompt_follows and not _is_last(switches) and "i" not in switches
        self.has_argument_line = play_deals(switches, self._console, asks_on=asks_on)

    def _use_systems(self, switches: Switches, *, prompt_follows: bool) -> None:
        from redouble.gib import bidding as gib_bidding

        if "X" in switches:
            gib_bidding.check(switches)
        if "b" in switches:
            gib_bidding.describe_auctions(switches, self._console, prompt_follows=prompt_follows)

    def _obey_file(self, switches: Switches) -> None:
        if self._nested:
            raise InputError("a file that -i reads cannot use -i")
        console = CommandInput(switches.values["i"][0])
        session = _Session(console, survives_errors=self._survives_errors, outer=switches)
        session.ask_for_argument_lines()
        self.has_failed |= session.has_failed

    def _fail(self, error: InputError) -> None:
        if not self._survives_errors:
            raise error
        tell(error.report())
        self.has_failed = True


def _for_later_deals(switches: Switches) -> Switches:
    return Switches({k: v for k, v in switches.values.items() if k not in "fi"})


def _is_last(switches: Switches) -> bool:
    return "q" in switches or "x" in switches


def _words(text: str) -> list[str]:
    """Not as a shell would, since Windows paths have backslashes."""
    return [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', text)]


def _refuse_two_modes(switches: Switches) -> None:
    if len(modes := [f"-{letter}" for letter in "bdH" if letter in switches]) > 1:
        raise InputError(f"{' and '.join(modes)} would read the same input: give one of them")


def _asks_for_deals(switches: Switches) -> bool:
    letters = switches.values.keys()
    if letters & set("dbX") or ("i" in letters and switches.file is None):
        return False
    return switches.file is not None or bool(letters - {*"uq", *_NOT_NEEDED}) or letters == {"q"}
