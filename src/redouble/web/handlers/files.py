"""Reads uploads and writes downloads, all in memory."""

import base64
import io
from collections.abc import Sequence
from itertools import islice

from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.formats.input_files import chunks_of
from redouble.formats.outputs import Output
from redouble.formats.read import boards_in
from redouble.formats.reading import ReadContext
from redouble.formats.registry import target_named
from redouble.formats.writing import Style, sheets_named
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import Progress
from redouble.services.convert import convert as convert_boards
from redouble.services.export import Export
from redouble.web.handlers.boards import shown_board
from redouble.web.handlers.texts import checked_boards
from redouble.web.limits import MAX_BOARDS
from redouble.web.schemas import boards as schemas
from redouble.web.worker import Reporter


def read(reading: schemas.Reading, reporter: Reporter) -> schemas.Boards:
    boards = uploaded(reading.file, reporter)
    return schemas.Boards(boards=list(map(shown_board, boards)), warnings=reporter.warnings)


def convert(conversion: schemas.Conversion, reporter: Reporter) -> schemas.Download:
    sheets = sheets_named(",".join(conversion.sheets))
    style = Style("", conversion.paper, sheets, conversion.double_dummy)
    boards = uploaded(conversion.file, reporter)
    return download(boards, conversion.format, style, reporter)


def uploaded(file: schemas.Upload, reporter: Reporter) -> list[Board]:
    """Damaged boards are skipped, with a warning for each and one for their number."""
    damage: list[str] = []

    def skip(fault: InputError) -> None:
        damage.append(str(fault))
        if len(damage) > MAX_BOARDS:
            raise InputError(
                f"the limit is {MAX_BOARDS:,} damaged boards, and {file.name} has more"
            )

    try:
        found = boards_in(chunks_of(file.content()), ReadContext(file.name, partial=True), skip)
        boards = list(checked_boards(islice(found, MAX_BOARDS + 1)))
    except InputError as error:
        raise InputError("\n".join([str(error), *damage[:1]])) from None
    if len(boards) > MAX_BOARDS:
        raise InputError(f"the limit is {MAX_BOARDS:,} boards, and {file.name} has more")
    if damage:
        verb = "is" if len(damage) == 1 else "are"
        reporter.warn_first(f"{counted(len(damage), 'damaged board')} {verb} left out", *damage)
    return boards


def download(
    boards: Sequence[Board], format: str, style: Style, reporter: Reporter
) -> schemas.Download:
    content = base64.b64encode(written(boards, format, style, reporter)).decode()
    return schemas.Download(name=_name(format), base64=content, warnings=reporter.warnings)


def written(boards: Sequence[Board], format: str, style: Style, reporter: Reporter) -> bytes:
    stream = io.BytesIO()
    output = Output(_name(format), target_named(format), stream)
    with open_executor() as executor, Export([output], style, executor=executor) as export:

        def report(_: object) -> None:
            count = export.outputs.count
            reporter.on_progress(Progress(count, count / len(boards)))

        convert_boards([boards], export, progress=report)
    for loss in export.outputs.losses():
        reporter.warn_first(loss.removeprefix(f"{output.name}: "))
    return stream.getvalue()


def _name(format: str) -> str:
    return "boards" + target_named(format).extensions[0]
