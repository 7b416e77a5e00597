"""Boards for the pages: shown, read from uploads, written as downloads, and solved.

Files are read and written in memory.
"""

import base64
import io
from collections.abc import Sequence
from itertools import islice

from redouble import Deal, Par, Position, Solver, par
from redouble.bridge.annotations import Remark
from redouble.bridge.boards import Board, north_south_score, tag_text
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.formats.handouts.commentary import comments, with_symbols
from redouble.formats.input_files import chunks_of
from redouble.formats.outputs import Output
from redouble.formats.read import boards_in
from redouble.formats.reading import ReadContext
from redouble.formats.registry import format_named
from redouble.formats.writing import Style, sheets_named
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import Progress
from redouble.services.convert import convert as convert_boards
from redouble.services.export import Export
from redouble.services.solve import solve_tables
from redouble.web.handlers.texts import checked_boards
from redouble.web.limits import MAX_BOARDS
from redouble.web.schemas import boards as schemas
from redouble.web.schemas.common import whole_characters
from redouble.web.worker import Reporter


def shown_board(board: Board) -> schemas.Board:
    remarks = [board.annotations.calls.get(place, Remark()) for place in range(len(board.auction))]
    return schemas.Board.model_validate(
        {
            "number": board.number,
            "dealer": board.dealer.letter,
            "vulnerability": board.vulnerability.value,
            "deal": str(board.deal),
            "hcp": {seat.letter: board.deal[seat].hcp for seat in board.deal.known_seats},
            "auction": [
                {"call": call, "note": _prose(remark.note), "alert": remark.alert}
                for call, remark in zip(board.auction, remarks, strict=True)
            ],
            "contract": board.contract and str(board.contract),
            "declarer": None if board.declarer is None else board.declarer.letter,
            "play": list(map(str, board.play)),
            "result": board.result,
            "score": north_south_score(board),
            "tags": {
                name: _tag(name, text) for name in board.tags if (text := tag_text(board, name))
            },
            "comments": [{"subject": on, "text": _prose(text)} for on, text in comments(board)],
        }
    )


def _tag(name: str, text: str) -> str:
    return _prose(text) if name in ("Event", "Description") else whole_characters(text)


def _prose(text: str) -> str:
    return with_symbols(whole_characters(text)).strip("\n")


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
    output = Output(_name(format), format_named(format), stream)
    with open_executor() as executor, Export([output], style, executor=executor) as export:

        def report(_: object) -> None:
            count = export.outputs.count
            reporter.on_progress(Progress(count, count / len(boards)))

        convert_boards([boards], export, progress=report)
    for loss in export.outputs.losses():
        reporter.warn_first(loss.removeprefix(f"{output.name}: "))
    return stream.getvalue()


def _name(format: str) -> str:
    return "boards" + format_named(format).extensions[0]


def table(question: schemas.TableQuestion, _: Reporter) -> schemas.Table:
    deal = Deal.parse(question.deal)
    with open_executor() as executor:
        [tricks] = solve_tables([deal], executor=executor)
    best = par(tricks, question.dealer, question.vulnerability) if deal.size == HAND_SIZE else None
    return schemas.Table.model_validate(
        {"tricks": tricks.to_dict(), "par": best and shown_par(best)}
    )


def card_values(question: schemas.PositionQuestion, _: Reporter) -> schemas.CardValues:
    position = Position(question.deal, question.strain, question.leader, question.played)
    values = {str(card): tricks for card, tricks in Solver().card_values(position).items()}
    return schemas.CardValues.model_validate({"turn": position.turn.letter, "cards": values})


def shown_par(best: Par) -> schemas.Par:
    contracts = [
        {
            "contract": str(each.contract),
            "declarers": [seat.letter for seat in each.declarers],
            "tricks": each.tricks,
        }
        for each in best.contracts
    ]
    return schemas.Par.model_validate({"score": best.score, "contracts": contracts})
