"""Input files, read a piece at a time."""

import os
import sys
from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import cast

from redouble.bridge.errors import InputError
from redouble.formats.file_claims import claim_input

_CHUNK_BYTES = 1 << 16


def input_name(path: str | os.PathLike[str]) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def claim_file_to_read(path: str | os.PathLike[str]) -> None:
    if file := sys.stdin if os.fspath(path) == "-" else Path(path):
        claim_input(file, input_name(path))


def input_chunks(path: str | os.PathLike[str]) -> Iterator[bytes]:
    """The bytes of a file, or of standard input for `-`, as soon as they arrive."""
    claim_file_to_read(path)
    if os.fspath(path) == "-":
        if sys.stdin is not None:
            yield from _chunks(cast(BufferedIOBase, sys.stdin.buffer))
        return
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {input_name(path)}: {error.strerror}") from None
    with file:
        yield from _chunks(file)


def chunks_of(content: bytes) -> Iterator[bytes]:
    """As they would come from a file."""
    return _chunks(BytesIO(content))


def _chunks(stream: BufferedIOBase) -> Iterator[bytes]:
    while chunk := stream.read1(_CHUNK_BYTES):
        yield chunk
