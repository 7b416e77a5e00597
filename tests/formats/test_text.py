"""Bytes into text, as whole files and as streams."""

import subprocess
import sys

import pytest

from redouble.bridge.errors import InputError
from redouble.formats.text import decode, decoded_lines

WESTERN = ["é", "ÉÈÀ", "½", "£5", "…", "“12–14”", "Søren Ågård", "coding: latin-1 €"]
OTHERS = ["1♠", "♠AK2 ♥Q ♦J ♣T98", "Wałęsa", "Громов", "王伟", "😀"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
SAVED = [(word, each) for word in WESTERN for each in [*UNICODE, "cp1252"]]
SAVED += [(word, each) for word in OTHERS for each in UNICODE]


def lines(data, size=1 << 16):
    """The first chunk is longer, as the head by which a file is recognised."""
    chunks = [data[:16], *(data[at : at + size] for at in range(16, len(data), size))]
    return [line.text for line in decoded_lines(chunks, "file")]


@pytest.mark.parametrize(("word", "encoding"), SAVED)
def test_short_texts(word, encoding):
    for text in (f'title "{word}"\n', f"# see {word}\nhcp(north) > 12\n"):
        data = text.replace("\n", "\r\n").encode(encoding)
        assert decode(data, "file").text == text
        assert lines(data) == lines(data, size=1) == text.splitlines()


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_one_accent_late_in_a_big_file(encoding):
    text = '[North "Smith"]\n' * 20_000 + '[North "Müller"]\n'
    assert decode(text.encode(encoding), "file").text == text
    assert lines(text.encode(encoding)) == text.splitlines()


@pytest.mark.parametrize(
    ("data", "encoding"),
    [(b"a", "utf-8"), ("é".encode(), "utf-8"), (b"\x80", "cp1252"), (b"\x81\x80", "latin-1")],
)
def test_the_encoding_gives_the_bytes_back(data, encoding):
    assert decode(data, "file") == (data.decode(encoding), encoding)


def test_joined_files_keep_their_own_encodings():
    data = "Café €\n".encode("cp1252") + "Café ♠\n".encode("utf-8-sig") + b"Caf\xe9\r"
    assert lines(data) == ["Café €", "Café ♠", "Café"]


def test_utf_16_that_is_cut_short_is_refused():
    data = "some text\n".encode("utf-16")[:-1]
    for read in (lines, lambda data: decode(data, "file")):
        with pytest.raises(InputError, match="file is not text, or is damaged"):
            read(data)


def test_a_line_comes_before_the_next_chunk_is_asked_for():
    chunks = iter(["Café\n".encode(), b"more\n"])
    assert next(decoded_lines(chunks, "pipe")).text == "Café"
    assert list(chunks) == [b"more\n"]


def test_ascii_does_not_wait_for_the_library():
    program = (
        "import sys; from redouble.formats.text import decode; decode(b'a', 'file');"
        "sys.exit('charset_normalizer' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
