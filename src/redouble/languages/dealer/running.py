"""Sets up the run that a script asks for, and blames its failures on places in the script."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast

from redouble.bridge.boards import Board, Numbering, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.conditions.expressions import Expression, ParScore, walk
from redouble.conditions.faults import Faults
from redouble.conditions.logic import all_of, conjuncts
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
    all_layouts,
)
from redouble.generator.statistics import Statistics
from redouble.generator.stream import DealSpec, make_run, worth_solving
from redouble.languages.dealer.script import Script
from redouble.languages.source import Complaint, ScriptError, ScriptText, Span

DEFAULT_PRODUCE = 40
DEFAULT_GENERATE = 10_000_000
_MAX_PARTS_SHOWN = 12
_HIGHEST_SCORED_BOARD = 9999

# Where a division was written. It makes the error from a message and a hint.
Origin = Callable[[str, str], InputError]


class BoardsFile(NamedTuple):
    """A file, or `-`, whose deals are tested in place of random ones.

    Its damaged boards go to `on_damage`, or else end the run. With `trusts_tables`, its
    double-dummy tables are used unchecked.
    """

    path: str
    on_damage: Callable[[InputError], None] | None = None
    trusts_tables: bool = False


@dataclass(frozen=True)
class RunRequest:
    """How to run a script, with the user's options and the script's own limits settled."""

    seed: int
    # None is no limit.
    produce: int | None
    generate: int | None
    effort: int = DEFAULT_EFFORT
    keeps_deals: bool = True
    # In place of the script's.
    par_vulnerability: Vulnerability | None = None
    # Other sources than plain shuffles. A library comes with the place to start at.
    swaps: Swaps = NO_SWAPS
    every_layout: bool = False
    library: tuple[Path, int] | None = None
    boards_file: BoardsFile | None = None
    # Whether to read more of the file's boards than their deals.
    whole_boards: bool = False
    # Whether the script's dealer and vulnerability prevail over the file's.
    renumbers: bool = False


def limits(
    produce: int | None, generate: int | None, *, prints: bool
) -> tuple[int | None, int | None]:
    """With the defaults filled in. Only statistics with no `produce` need a default `generate`."""
    if produce is None and prints:
        return DEFAULT_PRODUCE, generate
    return produce, generate or (DEFAULT_GENERATE if produce is None else None)


def plan_run(script: Script, request: RunRequest) -> Run:
    """Raises ScriptError if the condition is plainly impossible. Nothing is dealt yet."""
    faults = Faults([script.condition, *script.action_values()])
    condition = worth_solving(script.condition, faults.holds_or_faults(script.condition))
    return make_run(
        _source(script, condition, request),
        search_for(script, request.par_vulnerability),
        faults,
        script.action_values(in_buckets=True),
        Statistics(script.measures),
        request.produce,
        keeps_deals=request.keeps_deals,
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
    script: Script, condition: Expression, request: RunRequest, file: BoardsFile
) -> DealSource:
    from redouble.formats.input_files import input_name
    from redouble.formats.read import read_boards
    from redouble.formats.reading import Detail
    from redouble.generator.listed_deals import from_boards

    path, on_damage, trusts_tables = file
    size = None
    is_open_ended = request.produce is None and request.generate is None
    if script.needs_solver and is_open_ended and path != "-" and Path(path).is_file():
        # Beside solving, a count for the progress bar costs little.
        boards = read_boards(path, detail=Detail.DEAL, on_damage=on_damage and _ignore)
        table = next(boards).tricks
        is_stored = table and (table.is_from_library or trusts_tables)
        size = None if is_stored else 1 + sum(1 for _ in boards)
    detail = Detail.ALL if request.whole_boards else Detail.DEAL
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
        trusts_tables=trusts_tables or not script.needs_solver,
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
    """The error for a script that no deal matches. It names the parts that clash."""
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


def warn_of_long_solving(script: Script, option: str) -> None:
    """For a run that has no number of deals to produce."""
    if script.needs_solver and not script.generate:
        _warn(
            script,
            _solved_nodes(script),
            f"with no 'produce', every match in {DEFAULT_GENERATE:,} shuffles is solved",
            f"That may take hours. Give {option}, or press Ctrl-C for the statistics so far.",
        )


def warn_of_par_on_boards(script: Script, request: RunRequest) -> None:
    """For a run that shows each board's vulnerability."""
    if script.numbering.vulnerability or request.par_vulnerability:
        return
    column = ParScore.at(None).column
    nodes = _solved_nodes(script)
    if pars := [node for node in nodes if isinstance(node, ParScore) and node.column == column]:
        # East-West's par is written as North-South's negated.
        negated = [node for node in nodes if node.operands[-1:] == (pars[0],)]
        _warn(
            script,
            [pars[0], *negated],
            "par is reckoned with nobody vulnerable, although the boards' vulnerability varies",
            "Fix it for both, as with: vulnerable none",
        )


def _solved_nodes(script: Script) -> list[Expression]:
    return walk([script.condition, *script.action_values()], lambda node: node.needs_solver)


def _warn(script: Script, nodes: list[Expression], message: str, hint: str) -> None:
    """At the first of the nodes that was written as such."""
    source, span = next(filter(None, map(script.place_of, nodes)), (script.source, Span(0, 0)))
    source.warn(span, message, hint)
