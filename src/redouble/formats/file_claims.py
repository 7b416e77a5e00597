"""The rule for outputs: a run writes to no file that it reads, and to no file twice.

Whatever opens a file claims it here, and the later of two claims that clash is refused. A file is
known by its identity, so a link, another spelling or a redirection is the same file.
"""

import os
import stat
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from redouble.bridge.errors import InputError


class Claims:
    """One run's files. The dictionaries give the user's name for each identity."""

    # Not a dataclass: every command loads this module, and that import is slow.
    def __init__(self) -> None:
        self.inputs: dict[Hashable, str] = {}
        self.open_outputs: dict[Hashable, str] = {}
        self.redirected: dict[Hashable, str] = {}
        self.has_output_file = False
        # While `whole_file`s are open: the finished drafts, and the names that they are to take.
        self.drafts: dict[Path, Path] | None = None


_CLAIMS: ContextVar[Claims] = ContextVar("claims")


@contextmanager
def own_claims() -> Iterator[None]:
    """Around a run."""
    token = _CLAIMS.set(Claims())
    try:
        yield
    finally:
        _CLAIMS.reset(token)


def current_claims() -> Claims:
    return _CLAIMS.get(None) or Claims()


def claim_input(file: Path | IO[Any], name: str) -> None:
    claims = current_claims()
    if identity := _identity(file):
        if output := claims.open_outputs.get(identity) or claims.redirected.get(identity):
            raise _overwriting(output, name)
        claims.inputs[identity] = name


def claim_redirection(file: Path | IO[Any], name: str) -> None:
    """Of a stream, which the shell may have sent to a file."""
    if identity := _identity(file):
        _check_unread(identity, name)
        current_claims().redirected[identity] = name


@contextmanager
def claimed_output(path: Path) -> Iterator[None]:
    claims, identity = current_claims(), _identity(path) or _full_name(path)
    _check_unread(identity, str(path))
    if other := claims.open_outputs.get(identity) or claims.redirected.get(identity):
        raise InputError(f"cannot write both {other} and {path}: they are the same file")
    claims.open_outputs[identity], claims.has_output_file = str(path), True
    try:
        yield
    finally:
        del claims.open_outputs[identity]


def _check_unread(identity: Hashable, output: str) -> None:
    if name := current_claims().inputs.get(identity):
        raise _overwriting(output, name)


def _overwriting(output: str, input_name: str) -> InputError:
    which = "also being read" if output == input_name else f"the same file as {input_name}"
    return InputError(
        f"cannot write {output}: it is {which}, and an input is never written over. "
        "Write to another file"
    )


def _identity(file: Path | IO[Any]) -> Hashable:
    """None for a pipe, a device, or a name that no file has."""
    with suppress(OSError, ValueError):
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_ino:
            return status.st_dev, status.st_ino
        # Some network drives give their files no numbers.
        if stat.S_ISREG(status.st_mode) and isinstance(file, Path):
            return _full_name(file)
    return None


def _full_name(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))
