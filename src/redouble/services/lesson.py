"""Deals a lesson: the boards of one script, or a mix of kinds, turned and numbered.

The command, the web app and the Python API all take two steps. `make_lesson` settles what to
deal, and `deal_lesson` deals it. `read_lesson` is the first step for scripts that are given by
name, so it is where any other source of lessons belongs.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from redouble.bridge.boards import tag_text, unchecked_replace
from redouble.bridge.cards import Seat
from redouble.bridge.errors import CancelledError, InputError
from redouble.bridge.wording import counted
from redouble.conditions.digests import digest
from redouble.formats.registry import OUTPUT_FORMATS
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import Run, StopReason
from redouble.generator.stream import filtered
from redouble.languages.dealer.running import (
    DEFAULT_PRODUCE,
    BoardsFile,
    RunRequest,
    limits,
    locating_faults,
    plan_run,
    warn_of_long_solving,
    warn_of_par_on_boards,
)
from redouble.languages.dealer.script import PrintLayout, Script
from redouble.lessons import quotas
from redouble.lessons.lesson import DealtLesson, Kind, LessonBoards, LessonOptions, LessonSpec
from redouble.lessons.quotas import narrowed
from redouble.lessons.rotation import Rotation, Seating
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.services import scripts

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint

__all__ = [
    "BoardsFile",
    "DealtLesson",
    "Kind",
    "LessonBoards",
    "LessonOptions",
    "LessonSpec",
    "Rotation",
    "Run",
    "StopReason",
    "narrowed",
]

# A kind's place in the lesson, and some of its deals.
_Piece = tuple[int, DealArray]


def _no_warning(_: str) -> None:
    """For a caller who reads the warnings from the scripts' complaints."""


def make_lesson(
    kinds: Sequence[Kind], options: LessonOptions, warn: Callable[[str], None] = _no_warning
) -> LessonSpec:
    """Settles the title, the seed and the counts. A mix's kinds each have a name and a count."""
    first = kinds[0].script
    titles = {kind.script.title for kind in kinds}
    shared_title = first.title if len(titles) == 1 else ""
    title = shared_title if options.title is None else options.title
    seeded = next((kind.script for kind in kinds if kind.script.seed is not None), first)

    counts: Sequence[int | None]
    generate = None
    if kinds[0].name:
        counts = _counts_in_mix(kinds, options.count, warn)
    elif options.count:
        counts = [options.count]
    elif options.input:
        counts, generate = [first.produce], first.generate
    else:
        prints = first.prints or options.needs_boards
        produce, generate = limits(first.produce, first.generate, prints=prints)
        counts = [produce]

    settled = [
        replace(kind, script=replace(_with_opener(kind.script, options), title=title), count=count)
        for kind, count in zip(kinds, counts, strict=True)
    ]
    return LessonSpec(settled, title, seeded.chosen_seed(options.seed), generate, options)


def _counts_in_mix(
    kinds: Sequence[Kind], total: int | None, warn: Callable[[str], None]
) -> list[int]:
    shares = [kind.count or 0 for kind in kinds]
    counts = quotas.apportioned(total, shares) if total else shares
    for kind, count in zip(kinds, counts, strict=True):
        if not count:
            warn(f"warning: a set of {counted(sum(counts), 'deal')} has no room for {kind.name}")
    return counts


def _with_opener(script: Script, options: LessonOptions) -> Script:
    """A rotation needs to know whose hand speaks first. A file's boards have dealers of their own
    to fall back on."""
    if options.rotation is Rotation.NONE:
        return script
    opener = script.first_speaker
    if opener is None and not options.input:
        opener = Seat.NORTH
    return replace(script, numbering=replace(script.numbering, dealer=opener))


def deal_lesson(
    lesson: LessonSpec,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
    checkpoint: "Checkpoint | None" = None,
    warn: Callable[[str], None] = _no_warning,
) -> DealtLesson:
    """Plans every kind at once, so that an impossible one costs no time. The dealing is done as
    the result's `boards` are taken, and a mix is dealt in full before its first board comes.

    If `progress` cancels it, the boards end with the deals found so far.
    """
    _warn_of_lost_records(lesson, warn)
    runs = {place: _planned(lesson, place) for place, k in enumerate(lesson.kinds) if k.count != 0}
    dealt = DealtLesson(lesson, runs)
    for kind, _ in dealt.kinds:
        scripts.pass_on_warnings(kind.script, warn)
    pieces = _deal_each_kind(dealt, executor, progress, checkpoint)
    if lesson.is_mix:
        pieces = _mixed(dealt, pieces)
    dealt.boards = _on_boards(lesson, pieces, warn)
    return dealt


def _planned(lesson: LessonSpec, place: int) -> Run:
    kind, options = lesson.kinds[place], lesson.options
    script, turns = kind.script, options.rotation is not Rotation.NONE
    renumbers = turns or script.auction is not None
    prints = any(each.script.print_actions(without=None) for each in lesson.kinds)
    request = RunRequest(
        quotas.kind_seed(lesson.seed, place) if lesson.is_mix else lesson.seed,
        # How many deals the predicates will need is not known.
        None if kind.predicates else kind.count,
        lesson.generate,
        options.effort,
        keeps_deals=options.needs_boards or prints,
        boards_file=options.input,
        whole_boards=options.needs_boards and not renumbers,
        renumbers=renumbers,
    )
    layouts = {action.layout for action in script.print_actions(without=None)}
    shows_vulnerability = options.needs_boards or layouts & {PrintLayout.ALL, PrintLayout.PBN}
    if shows_vulnerability and (turns or not options.input):
        warn_of_par_on_boards(script, request)
    return plan_run(script, request)


def _deal_each_kind(
    dealt: DealtLesson, executor: Executor, progress: OnProgress, checkpoint: "Checkpoint | None"
) -> Generator[_Piece, None, None]:
    lesson, before = dealt.lesson, 0

    def report(own: Progress) -> None:
        done = before + own.done
        progress(Progress(done, done / lesson.count, own.tries) if lesson.is_mix else own)

    for place, run in dealt.runs.items():
        kind = lesson.kinds[place]
        deals = partial(run.deals, executor, checkpoint=checkpoint)
        if kind.predicates:
            batches = filtered(deals, kind.predicates, kind.count, lesson.options.effort, report)
        else:
            batches = deals(report)
        try:
            with closing(batches), locating_faults():
                for batch in batches:
                    yield place, batch
        except CancelledError:
            return
        if run.stop_reason is StopReason.GAVE_UP:
            return
        before += kind.count or 0


def _mixed(dealt: DealtLesson, pieces: Iterable[_Piece]) -> Generator[_Piece, None, None]:
    by_kind: list[list[DealArray]] = [[] for _ in dealt.lesson.kinds]
    for place, batch in pieces:
        by_kind[place].append(batch)
    if not dealt.has_failed:
        for place, deal in quotas.shuffled(by_kind, dealt.lesson.seed):
            dealt.order.append(place)
            yield place, deal


def _on_boards(
    lesson: LessonSpec, pieces: Generator[_Piece, None, None], warn: Callable[[str], None]
) -> Generator[LessonBoards, None, None]:
    options, number = lesson.options, lesson.first_board
    seatings = [Seating(kind.script.numbering, options.rotation) for kind in lesson.kinds]
    tags = [lesson.tags(place) for place in range(len(lesson.kinds))]
    # A file's boards keep their own titles only if the lesson has none.
    retitles = options.needs_boards and (lesson.title or options.title is not None)
    warns = options.title is None
    with closing(pieces):
        for place, batch in pieces:
            seated = seatings[place].seated(batch, number)
            if retitles and seated.records is not None:
                seated, lost = _retitled(seated, lesson.title)
                if lost and warns:
                    warns = False
                    warn(f"warning: the script's title replaces the input's, such as '{lost[:80]}'")
            yield LessonBoards(place, batch, seated, tags[place])
            number += len(batch)


def _retitled(batch: DealArray, title: str) -> tuple[DealArray, str]:
    """A file's boards under that title, and the first other title that any of them had."""
    assert batch.records is not None
    records, lost = batch.records.copy(), ""
    for row, board in enumerate(records):
        if (own := tag_text(board, "Event")) != title:
            records[row] = unchecked_replace(board, tags={**board.tags, "Event": title})
            lost = lost or own
    return replace(batch, records=records), lost


def _warn_of_lost_records(lesson: LessonSpec, warn: Callable[[str], None]) -> None:
    if not lesson.options.input:
        return
    if lesson.options.rotation is not Rotation.NONE:
        warn("warning: the hands are turned, so nothing else of the input's boards is kept")
    elif lesson.kinds[0].script.auction:
        warn(
            "warning: the boards take the dealer and vulnerability of --auction, "
            "so of the input only their numbers and hands are kept"
        )


def fingerprints(lesson: LessonSpec) -> dict[str, str]:
    """What must not have changed if the lesson is to resume from a checkpoint, by name."""
    own = [kind.script for kind in lesson.kinds]
    meanings = [digest(script.auction.condition) for script in own if script.auction]
    return {
        "the script": repr([script.source.text for script in own]),
        "the auction's meaning": " ".join(meanings),
    }


@dataclass(frozen=True)
class LessonSources:
    """A lesson's scripts and quotas as a user writes them, each with any share: `4:stayman.dl`.

    `text` is the script if there are no `paths`. `parameters` has the text for each $N.
    """

    paths: Sequence[str] = ()
    text: str = ""
    quotas: Sequence[str] = ()
    parameters: Mapping[str, str] = field(default_factory=dict)
    auction: scripts.AuctionCondition | None = None


def read_lesson(
    sources: LessonSources, options: LessonOptions, warn: Callable[[str], None]
) -> LessonSpec:
    """Reads the scripts, and makes a lesson of one of them, of its quotas, or of them all."""
    paths = [
        # A file may really be called 4:a.dl.
        quotas.Shared(None, word) if os.path.lexists(word) else quotas.parse_shared(word)
        for word in sources.paths
    ]
    conditions = [
        quotas.parse_quota(scripts.option_text("--quota", w).text) for w in sources.quotas
    ]
    has_shares = any(path.share for path in paths)
    is_mix = has_shares or bool(conditions) or len(paths) > 1
    _check_inputs([path.text for path in paths], options.input, is_mix=is_mix)
    if has_shares and conditions:
        raise InputError("with --quota the shares go before the conditions, not before the script")

    kinds = [_read_kind(path.text, sources, options, warn) for path in paths]
    kinds = kinds or [_read_kind(None, sources, options, warn)]
    texts = [kind.script.source.text for kind in kinds] + [each.text for each in conditions]
    scripts.warn_of_unused(sources.parameters, " ".join(texts), warn)
    if conditions:
        total = options.count or kinds[0].script.produce
        kinds = _by_quota(kinds[0], conditions, total, sources.parameters, warn)
    elif is_mix:
        kinds = _by_script(kinds, paths, options.count)

    lesson = make_lesson(kinds, options, warn)
    if auction := sources.auction:
        kinds = [replace(kind, script=auction.joined(kind.script, warn)) for kind in lesson.kinds]
        lesson = replace(lesson, kinds=kinds)
    if not lesson.count and not options.input:
        warn_of_long_solving(lesson.kinds[0].script, "-n COUNT")
    return lesson


def _check_inputs(paths: list[str], boards: BoardsFile | None, *, is_mix: bool) -> None:
    if "-" in paths and boards and boards.path == "-":
        raise InputError("standard input cannot hold both the script and the deals")
    if paths.count("-") > 1:
        raise InputError("standard input can hold only one script")
    if is_mix and boards:
        raise InputError("a mix is dealt afresh: --input takes one script, with no share or quota")


def _read_kind(
    path: str | None, sources: LessonSources, options: LessonOptions, warn: Callable[[str], None]
) -> Kind:
    with _hinting_if_boards(path):
        text = (
            scripts.option_text("-e", sources.text) if path is None else scripts.read_script(path)
        )
        script = scripts.parse(text, sources.parameters, warn)
    if sources.auction:
        sources.auction.seat(script)
    elif not text.text.strip() and not sources.quotas:
        which = text.name if len(sources.paths) > 1 else "the script"
        warn(f"warning: {which} is empty, so every deal matches")
    if options.rotation is not Rotation.NONE and script.first_speaker is None and not options.input:
        warn(
            f"warning: {text.name} names no dealer, so its North hand is the one that "
            "speaks first.\n  If another hand opens, say so in the script, as with: dealer south"
        )
    return Kind(script, path=path)


@contextmanager
def _hinting_if_boards(path: str | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        suffix = Path(path or "").suffix.lower()
        if not any(suffix in target.extensions for target in OUTPUT_FORMATS):
            raise
        raise type(error)(
            f"{error}\n  {path} was taken for a script. Put -o before each file to write, "
            "and --input before a file of boards to read."
        ) from None


def _by_quota(
    whole: Kind,
    conditions: list[quotas.Shared],
    total: int | None,
    parameters: Mapping[str, str],
    warn: Callable[[str], None],
) -> list[Kind]:
    kinds = []
    for condition in conditions:
        kind = narrowed(whole, scripts.ScriptText("<--quota>", condition.text), None, parameters)
        scripts.pass_on_warnings(kind.script, warn)
        kinds.append(kind)
    counts = quotas.written_shares(conditions) or _equal_counts(total, len(kinds))
    return [replace(kind, count=count) for kind, count in zip(kinds, counts, strict=True)]


def _by_script(kinds: list[Kind], paths: list[quotas.Shared], total: int | None) -> list[Kind]:
    counts = _equal_counts(total, len(kinds))
    if not total:
        counts = [kind.script.produce or count for kind, count in zip(kinds, counts, strict=True)]
    counts = quotas.written_shares(paths) or counts
    names = quotas.names_for([kind.script for kind in kinds])
    return [
        replace(kind, name=name, count=count)
        for kind, name, count in zip(kinds, names, counts, strict=True)
    ]


def _equal_counts(total: int | None, kinds: int) -> list[int]:
    return quotas.apportioned(total or max(DEFAULT_PRODUCE, kinds), [1] * kinds)
