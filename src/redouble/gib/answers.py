"""The answers to the dialogue's questions: a file's while it has any, and then the console's."""

import re
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from redouble.bridge.cards import plain
from redouble.bridge.errors import InputError
from redouble.formats.gib.words import is_hand, is_seat, words_of
from redouble.formats.text import FileLine
from redouble.gib.console import CommandInput, tell

_Answer = TypeVar("_Answer")
_SWITCHES = re.compile(r"\s*-[A-Za-z]+(\s|$)")


class DealEndedError(Exception):
    """The deal is left unfinished: at `q`, at an argument line, or at the end of the input."""


class Answers:
    """Asks each question, echoes its answer, and asks again after a mistake.

    A question's `step` rises through the deal. After a mistake in the file, the console answers
    until the deal is past that step. A deal starts with `hand_count` hands and its dealer.
    """

    def __init__(
        self,
        file: CommandInput | None,
        console: CommandInput,
        hand_count: int,
        *,
        ends_prompts: bool,
    ):
        self._console, self._hand_count, self._ends_prompts = console, hand_count, ends_prompts
        lines = iter(file.line, None) if file else ()
        self._filed = deque(word for line in lines for word in words_of(line))
        self._typed: deque[FileLine] = deque()
        self._stuck_at: int | None = None
        self.is_reading_file = self.has_uncorrected_mistake = False
        # The console's answers end with its input, or at an argument line.
        self.has_ended = self.has_argument_line = False

    @property
    def has_filed_deal(self) -> bool:
        return bool(self._filed)

    def next_deal(self) -> None:
        """Passes over what the file has left of the last one."""
        left = []
        while self._filed and not self._is_at_deal():
            left.append(self._filed.popleft())
        if left:
            left[0].warn(f"the deal is over, so {len(left)} more of its answers are not used")
        self._stuck_at = None

    def waiting(self, step: int) -> str | None:
        """An answer that is already there, or "" if a mistake has left one owing."""
        if self._typed:
            return None if is_hand(self._typed[0].text) else self._typed[0].text
        if self._is_stuck(step):
            return ""
        return self._filed[0].text if self._can_use_file(step) else None

    def arrived(self) -> list[str]:
        """The words of the console's next line, if it is already there and is next in turn."""
        if self._typed or self.has_ended or self._console.is_terminal:
            return []
        lines = (words_of(line, warns=False) for line in self._console.arrived())
        return [word.text for word in next(filter(None, lines), [])]

    def take_arrived(self) -> None:
        while not self._typed:
            self._typed.extend(words_of(self._console_line()))

    def ask(
        self,
        prompt: str,
        step: int,
        read: Callable[[str], _Answer],
        *,
        remark: Callable[[_Answer], str] = lambda _: "",
        takes_empty: bool = False,
    ) -> _Answer:
        """Asks until `read` raises no InputError. `remark` follows the echo of the answer."""
        has_erred = False
        while True:
            print(prompt, end="", flush=True)
            try:
                word, is_echoed = self._next(prompt, step, takes_empty=takes_empty)
            except DealEndedError:
                self.has_uncorrected_mistake |= has_erred and self.has_ended
                raise
            echo = plain(word.text)
            try:
                if echo in ("Q", "QUIT"):
                    raise DealEndedError
                answer = read(word.text)
                echo += remark(answer)
                return answer
            except InputError as error:
                mistake, has_erred = error, True
            finally:
                if is_echoed:
                    print(echo)
            self._explain(mistake, word, step)

    def _explain(self, mistake: InputError, word: FileLine, step: int) -> None:
        if self.is_reading_file:
            self._stuck_at = step
            tell(word.error(str(mistake)).report())
            return
        rest = " ".join(each.text for each in self._typed)
        self._typed.clear()
        tell(
            mistake.report() + (f"; enter it again, and then what followed: {rest}" if rest else "")
        )

    def _next(self, prompt: str, step: int, *, takes_empty: bool) -> tuple[FileLine, bool]:
        """A word, and whether it must be echoed to be seen."""
        self.is_reading_file = not self._typed and self._can_use_file(step)
        if self.is_reading_file or self._typed:
            return (self._typed or self._filed).popleft(), True
        if self._ends_prompts:
            print(flush=True)
        is_echoed = not self._console.is_terminal and not self._ends_prompts
        while not self._typed:
            line = self._console_line()
            self._typed.extend(words_of(line))
            if not self._typed and takes_empty:
                return line._replace(text=""), is_echoed
            if not self._typed and self._console.is_terminal:
                print(prompt, end="", flush=True)
        return self._typed.popleft(), is_echoed

    def _console_line(self) -> FileLine:
        # A terminal would wait for more even after its end.
        line = None if self.has_ended or self.has_argument_line else self._console.line()
        if line and not _SWITCHES.match(line.text):
            return line
        if line:
            self._console.unread(line)
            self.has_argument_line = True
        self.has_ended = True
        print(end="" if self._ends_prompts else "\n")
        raise DealEndedError

    def _is_stuck(self, step: int) -> bool:
        return self._stuck_at is not None and step <= self._stuck_at

    def _can_use_file(self, step: int) -> bool:
        """Steps below 0 are those before the auction."""
        if not self._filed or self._is_stuck(step):
            return False
        return step < 0 or not self._is_at_deal()

    def _is_at_deal(self) -> bool:
        words = [word.text for word in islice(self._filed, self._hand_count + 1)]
        hands, dealer = words[: self._hand_count], words[self._hand_count :]
        return all(map(is_hand, hands)) and any(map(is_seat, dealer))
