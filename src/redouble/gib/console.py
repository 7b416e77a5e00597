"""What GIB's user types, or a file gives instead: argument lines, commands and answers."""

import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice

from redouble.formats.gib.problems import ProblemReader
from redouble.formats.input_files import claim_file_to_read, input_chunks, input_name
from redouble.formats.text import FileLine, decoded_blocks, lines_of


def tell(message: str) -> None:
    """On standard error, and after the dialogue so far."""
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)


class CommandInput(ProblemReader):
    """The lines of a file, or for `-` of standard input. It is not opened until it is read."""

    def __init__(self, path: str) -> None:
        claim_file_to_read(path)
        self.name = input_name(path)
        self.is_terminal = path == "-" and sys.stdin is not None and sys.stdin.isatty()
        self._arrived: deque[FileLine] = deque()
        self._blocks = decoded_blocks(self._chunks(path), self.name)
        self._is_in_a_line = False
        super().__init__(iter(self._next_line, None))

    def or_file(self, path: str | None) -> "CommandInput":
        """The input of an argument line that names that file, or none."""
        return self if path is None or path == "-" else CommandInput(path)

    def arrived(self) -> list[FileLine]:
        """The next lines that have been sent, or begun. They stay to be read."""
        if self._is_in_a_line:
            self._read_on()
        return [*filter(None, [self._unread]), *self._arrived]

    def _chunks(self, path: str) -> Iterator[bytes]:
        for chunk in input_chunks(path):
            self._is_in_a_line = not chunk.rstrip(b"\0").endswith((b"\n", b"\r"))
            yield chunk

    def _read_on(self) -> None:
        self._arrived.extend(lines_of(islice(self._blocks, 1)))

    def _next_line(self) -> FileLine | None:
        if not self._arrived:
            self._read_on()
        return self._arrived.popleft() if self._arrived else None

    def unread(self, line: FileLine) -> None:
        self._unread = line

    def ask(self, prompt: str) -> str | None:
        """None at the end of the input."""
        print(prompt, end="", flush=True)
        line = self.line()
        if line is None:
            print()
        return line and line.text.strip()
