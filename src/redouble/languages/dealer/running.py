"""Turns a script and the command line's choices into a run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from redouble.bridge.boards import Board, Numbering, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.conditions.expressions import Expression
from redouble.conditions.faults import Faults
from redouble.conditions.logic import all_of, conjuncts
from redouble.generator.deal_arrays import DealArray
from redouble.generator.layouts import all_layouts
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.conflicts import find_clash
from redouble.generator.run import DEFAULT_EFFORT, DivisionByZeroError, Run
from redouble.generator.sources import (
    NO_SWAPS,
    DealSource,
    Listed,
    ListedSource,
    PlannedSource,
    Swaps,
)
from redouble.generator.statistics import Statistics
from redouble.generator.stream import DealSpec, run_of, worth_solving
from redouble.languages.dealer.script import Script
from redouble.languages.source import Complaint, ScriptError, Span
from redouble.languages.source import ScriptText as ScriptText

DEFAULT_PRODUCE = 40
DEFAULT_GENERATE = 10_000_000
_MAX_PARTS_SHOWN = 12
_HIGHEST_SCORED_BOARD = 9999

# Where a division was written. It makes the error from a message and a hint.
Origin = Callable[[str, str], InputError]

# The order in which Dealer's -2 and -3 move the hands.
SWAPS: dict[int, Swaps] = {
    0: NO_SWAPS,
    2: ((0, 1, 2, 3), (0, 3, 2, 1)),
    3: ((0, 1, 2, 3), (0, 3, 2, 1), (0, 3, 1, 2), (0, 1, 3, 2), (0, 2, 3, 1), (0, 2, 1, 3)),
}


@dataclass(frozen=True)
class RunRequest:
    """`produce` and `generate` are final: None means no limit. `boards_file` is a path or `-`,
    whose records are all read with `whole_boards`, and whose damaged boards go to `on_damage`.
    With `renumbers`, the script's dealer and vulnerability prevail. `par_vulnerability` overrides
    the script's."""

    seed: int
    produce: int | None
    generate: int | None
    swaps: Swaps = NO_SWAPS
    every_layout: bool = False
    library: tuple[Path, int] | None = None
    boards_file: str | None = None
    whole_boards: bool = False
    on_damage: Callable[[InputError], None] | None = None
    renumbers: bool = False
    trusts_tables: bool = False
    par_vulnerability: Vulnerability | None = None
    effort: int = DEFAULT_EFFORT


def limits(
    produce: int | None, generate: int | None, *, prints: bool
) -> tuple[int | None, int | None]:
    """With the defaults filled in. Only statistics with no `produce` need a default `generate`."""
    if produce is None and prints:
        return DEFAULT_PRODUCE, generate
    return produce, generate or (DEFAULT_GENERATE if produce is None else None)


def start_run(
    script: Script, request: RunRequest, on_deals: Callable[[DealArray], None] | None
) -> Run:
    faults = Faults([script.condition, *script.action_values()])
    condition = worth_solving(script.condition, faults.holds_or_faults(script.condition))
    return run_of(
        _source(script, condition, request),
        search_for(script, request.par_vulnerability),
        faults,
        script.action_values(in_buckets=True),
        Statistics(script.measures),
        request.produce,
        on_deals=on_deals,
        effort=None if request.boards_file else request.effort,
    )


def search_for(script: Script, par_vulnerability: Vulnerability | None = None) -> DealSpec:
    return DealSpec(
        script.condition,
        script.predeal,
        dealer=script.numbering.dealer or Seat.NORTH,
        vulnerability=par_vulnerability or script.numbering.vulnerability or Vulnerability.NONE,
    )


@contextmanager
def locating_faults() -> Iterator[None]:
    """Says where a division by zero was written, and on which deal it happened."""
    try:
        yield
    except DivisionByZeroError as fault:
        message = f"division by zero on the deal {Deal(tuple(fault.hands))}"
        hint = "Test the divisor first, as in: n != 0 and total / n > 2"
        raise cast(Origin, fault.origin)(message, hint) from None


def _source(script: Script, condition: Expression, request: RunRequest) -> DealSource:
    predeal = script.predeal
    if request.boards_file:
        return _file_source(script, condition, request, request.boards_file)
    if request.library:
        if predeal:
            raise InputError("deals read from a library cannot be predealt: drop -l or the predeal")
        return _library_source(script, condition, request, *request.library)
    if request.every_layout:
        layouts, size = all_layouts(predeal.cards), predeal.cards.ways_to_fill(list(Seat))
        condition = all_of([*predeal.givens, condition])
        return ListedSource(condition, map(Listed, layouts), size, request.seed, request.generate)
    moved = {seat for swap in request.swaps for seat in Seat if swap[seat] != seat}
    if moved & predeal.seats():
        script.source.warn(
            script.predeal_span, "swapping moves these predealt cards to other seats"
        )
    if request.generate and len(predeal.seats_with_small_cards()) > 2:
        message = (
            "with x's in more than two hands, not every shuffle that 'generate' counts fits them"
        )
        script.source.warn(
            script.predeal_span, message, "Use 'produce' to set the number of deals."
        )
    try:
        return PlannedSource(
            condition, predeal, request.seed, request.produce, request.generate, request.swaps
        )
    except ImpossibleError:
        raise impossibility(script) from None


def _library_source(
    script: Script, condition: Expression, request: RunRequest, path: Path, first: int
) -> DealSource:
    from redouble.formats.gib.library import Library
    from redouble.generator.listed_deals import from_library

    library = Library(path, first)
    deals = from_library(library.batches(with_tricks=script.needs_solver))
    return ListedSource(condition, deals, library.size, request.seed, request.generate)


def _file_source(
    script: Script, condition: Expression, request: RunRequest, path: str
) -> DealSource:
    from redouble.formats.input_files import input_name
    from redouble.formats.read import read_boards
    from redouble.formats.reading import Detail
    from redouble.generator.listed_deals import from_boards

    size = None
    is_open_ended = request.produce is None and request.generate is None
    if script.needs_solver and is_open_ended and path != "-" and Path(path).is_file():
        # Beside solving, a count for the progress bar costs little.
        boards = read_boards(path, detail=Detail.DEAL, on_damage=request.on_damage and _ignore)
        table = next(boards).tricks
        is_stored = table and (table.is_from_library or request.trusts_tables)
        size = None if is_stored else 1 + sum(1 for _ in boards)
    detail = Detail.ALL if request.whole_boards else Detail.DEAL
    on_damage = request.on_damage
    boards = read_boards(path, detail=detail, numbering=script.numbering, on_damage=on_damage)
    if request.renumbers:
        # `par` is then reckoned as for fresh deals.
        dealer, vulnerability = script.numbering.dealer, search_for(script).vulnerability
        boards = (_bare(board, dealer, vulnerability) for board in _once_each(boards))
    deals = from_boards(
        boards,
        input_name(path),
        script.numbering,
        on_damage,
        # Then there is no call for a spot check.
        trusts_tables=request.trusts_tables or not script.needs_solver,
    )
    condition = all_of([*script.predeal.tests(), condition])
    return ListedSource(condition, deals, size, request.seed, request.generate)


def _once_each(boards: Iterator[Board]) -> Iterator[Board]:
    """A scored file has each board once for every table that played it."""
    deals: dict[int, Deal] = {}
    for board in boards:
        if deals.get(board.number) != board.deal:
            yield board
        if board.number <= _HIGHEST_SCORED_BOARD:
            deals[board.number] = board.deal


def _bare(board: Board, dealer: Seat | None, vulnerability: Vulnerability) -> Board:
    """Without any auction or play, which would not fit another dealer."""
    dealer = board.dealer if dealer is None else dealer
    numbering = Numbering(board.number, dealer, vulnerability)
    return numbering.board(board.deal, 0, tricks=board.tricks)


def _ignore(_: InputError) -> None:
    """The run itself reports it."""


def impossibility(script: Script) -> ScriptError:
    from redouble.conditions.relaxation import may_hold

    written = {may_hold(part): part for part in conjuncts(script.condition)}
    clash = find_clash(list(written), script.predeal)
    parts = [_described(script, written[part]) for part in clash.parts]
    if clash.needs_predeal or not parts:
        predealt = [text for text in script.texts if text.predeal_span.end] or [script]
        parts += [(text.source, text.predeal_span, "the predeal") for text in predealt]
    lines = [
        f"    line {source.line_of(span.start)}: {text}"
        if source is script.source
        else f"    {source.name}: {text}"
        for source, span, text in parts
    ]
    if len(lines) > _MAX_PARTS_SHOWN:
        lines[_MAX_PARTS_SHOWN:] = [f"    and {len(lines) - _MAX_PARTS_SHOWN} more"]
    heading = "This is never true:" if len(parts) == 1 else "These parts clash:"
    message = "the condition is impossible: no deal can match it"
    if script.addition:
        whole = script.addition.source
        message += f" together with '{whole.quote(Span(0, len(whole.text)))}'"
    source, span, _ = parts[0]
    error = source.error(span, message, hint := "\n".join([heading, *lines]))
    error.complaint = Complaint(tuple(part[:2] for part in parts), message, hint)
    return error


def _described(script: Script, part: Expression) -> tuple[ScriptText, Span, str]:
    if place := script.place_of(part):
        return *place, place[0].quote(place[1])
    if len(part.operands) == 1 and (place := script.place_of(part.operands[0])):
        return *place, f"not ({place[0].quote(place[1])})"
    # A copy of a definition with `rnd` in it has no place of its own.
    source, span = script.place_of(script.condition) or (script.source, script.predeal_span)
    return source, span, f"part of {source.quote(span)}"
