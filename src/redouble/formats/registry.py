"""The formats that can be written, by name and by extension.

A new one is a line in `OUTPUT_FORMATS`. The commands and the Python API then offer it.
"""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from redouble.bridge.errors import InputError
from redouble.formats.writing import MakeWriter, Style, Writer


class OutputFormat(NamedTuple):
    """A format that boards can be written in.

    `label` names it in a sentence. A table has a row for each board, and may have none.
    """

    name: str
    label: str
    extensions: tuple[str, ...]
    writer: MakeWriter
    is_table: bool = False


def _own(
    name: str, label: str, extensions: str, place: str, *, is_table: bool = False
) -> OutputFormat:
    """`place` is the writer's `module:Class`, which is imported only when it is used."""

    def writer(out: BinaryIO, style: Style) -> Writer:
        module, _, kind = place.partition(":")
        make: MakeWriter = getattr(import_module(f"redouble.formats.{module}"), kind)
        return make(out, style)

    return OutputFormat(name, label, tuple(extensions.split()), writer, is_table)


OUTPUT_FORMATS = (
    _own("pbn", "PBN", ".pbn", "pbn.writer:PbnWriter"),
    _own("lin", "LIN", ".lin", "lin.writers:LinWriter"),
    _own("handviewer", "a hand-viewer link", ".handviewer .links", "lin.writers:LinkWriter"),
    _own("oneline", "Dealer's one-line form", ".oneline", "lines.writers:OneLineWriter"),
    _own("compact", "Dealer's compact form", ".compact", "lines.writers:CompactWriter"),
    _own("line", "Deal's line form", ".line", "lines.writers:LineWriter"),
    _own("ddline", "Deal's ddline form", ".ddline", "lines.writers:DdLineWriter"),
    _own("giblib", "a GIB library", ".dat .giblib", "gib.library:LibraryWriter"),
    _own("gib", "a GIB hand record", ".gib", "gib.records:RecordWriter"),
    _own("dup", "DUP", ".dup", "dup_bri:DupWriter"),
    _own("bri", "BRI", ".bri", "dup_bri:BriWriter"),
    _own("jsonl", "JSON Lines", ".jsonl .ndjson", "jsonl:JsonLinesWriter"),
    _own("csv", "CSV", ".csv", "tabular:CsvWriter", is_table=True),
    _own("parquet", "Parquet", ".parquet", "tabular:ParquetWriter", is_table=True),
    _own("html", "a handout", ".html .htm", "handouts.html:HtmlWriter"),
    _own("pdf", "a handout", ".pdf", "handouts.pdf:PdfWriter"),
)


def _formats() -> Iterator[OutputFormat]:
    """Looking for other packages' formats is slow, so it waits until ours will not do."""
    yield from OUTPUT_FORMATS
    from redouble.formats.plugins import plugin_writers

    for name, extensions, writer in plugin_writers():
        yield OutputFormat(name, f"the format {name}", extensions, writer)


def format_named(name: str) -> OutputFormat:
    for target in _formats():
        if target.name.lower() == name.lower() or f".{name.lower()}" in target.extensions:
            return target
    names = ", ".join(target.name for target in _formats())
    raise InputError(f"'{name}' is not a format that can be written: {names}")


def format_for(path: str, fallback: str | None = None) -> OutputFormat:
    """By the extension, or else the format named. Standard output, `-`, is PBN unless named."""
    suffix = Path(path).suffix.lower()
    for target in _formats() if suffix else ():
        if suffix in target.extensions:
            return target
    if fallback or path == "-":
        return format_named(fallback or "pbn")
    known = " ".join(extension for each in _formats() for extension in each.extensions[:1])
    raise InputError(
        f"cannot write {path}: the extension picks the format, and these are known: {known}. "
        "For another name, give the format with --to"
    )
