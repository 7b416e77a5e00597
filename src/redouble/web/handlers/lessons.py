"""Turns an order into a lesson within the server's limits, and deals it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError, RedoubleError
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import Progress
from redouble.services.lesson import (
    DealtLesson,
    Kind,
    LessonBoards,
    LessonOptions,
    Rotation,
    StopReason,
    deal_lesson,
    make_lesson,
    narrowed,
)
from redouble.services.scripts import Script, ScriptText
from redouble.web.handlers.setup import in_the_setups_words, parsed, warnings_of
from redouble.web.handlers.texts import checked_boards
from redouble.web.limits import MAX_MEASURED_DEALS, MAX_SHUFFLES
from redouble.web.schemas.common import Problem, Reply
from redouble.web.schemas.dealing import Order
from redouble.web.worker import Reporter


class DealtOrder(NamedTuple):
    """A finished order, with what the page should say about it."""

    dealt: DealtLesson
    taken: list[LessonBoards]
    remarks: list[str]

    def boards(self) -> list[Board]:
        return list(checked_boards(board for each in self.taken for board in each.one_by_one()))

    def problems(self) -> list[Problem]:
        own = [Problem(message=remark) for remark in self.remarks]
        return own + warnings_of([kind.script for kind, _ in self.dealt.kinds])


def deal_order(
    order: Order,
    most_boards: int,
    reporter: Reporter,
    *,
    needs_boards: bool = False,
    so_far: Callable[[DealtLesson], Reply] | None = None,
) -> DealtOrder:
    """It keeps the deals if they are at most `most_boards`. A larger order is refused, unless it
    is only for statistics and does not `need_boards`. `so_far` makes a partial reply."""
    script = parsed(order)
    options = LessonOptions(
        order.count,
        None if order.seed is None else int(order.seed),
        rotation=Rotation(order.rotation),
        needs_boards=_has_boards(order, script, most_boards, needs_boards or script.prints),
    )

    def report(progress: Progress) -> None:
        if reporter.is_due:
            reporter.progress(progress.done, progress.share, so_far(dealt) if so_far else None)

    with open_executor() as executor:
        with in_the_setups_words(order.setup):
            kinds = [
                narrowed(Kind(script), ScriptText(f"<quota {number}>", each.condition), each.share)
                for number, each in enumerate(order.quotas, 1)
            ]
            lesson = make_lesson(kinds or [Kind(script)], options)
            dealt = deal_lesson(lesson, executor=executor, progress=report)
        taken = list(dealt.boards)
    return DealtOrder(dealt, taken, [*_remarks_on_order(script, dealt), *_shortfalls(dealt)])


def _has_boards(order: Order, script: Script, most_boards: int, needs_boards: bool) -> bool:
    """Refuses an order that is too large."""
    count = order.count or sum(quota.share for quota in order.quotas)
    if not count and (script.produce or 0) > MAX_MEASURED_DEALS:
        raise InputError(f"the limit is {MAX_MEASURED_DEALS:,} deals. Make 'produce' smaller")
    if wanted := count or script.produce:
        if needs_boards and wanted > most_boards:
            raise InputError(
                f"the limit is {most_boards:,} boards, and this asks for {wanted:,}. "
                "Give a smaller number"
            )
        return wanted <= most_boards
    if not needs_boards and (script.generate or 0) > MAX_SHUFFLES:
        raise InputError(
            f"with no 'produce', the limit is {MAX_SHUFFLES:,} shuffles. Make 'generate' smaller"
        )
    return needs_boards


def _remarks_on_order(script: Script, dealt: DealtLesson) -> Iterator[str]:
    if dealt.lesson.options.rotation is not Rotation.NONE and script.first_speaker is None:
        yield "no dealer is named, so North's hand is the one that speaks first"
    for kind in dealt.lesson.kinds:
        if kind.count == 0:
            yield f"so small a set has no room for {kind.name}"


def _shortfalls(dealt: DealtLesson) -> Iterator[str]:
    """Raises an error if there is nothing to show."""
    for kind, run in dealt.kinds:
        if run.stop_reason is StopReason.GAVE_UP:
            raise RedoubleError(run.why_it_gave_up(kind.name, has_effort_option=False))
        if run.stop_reason is StopReason.EXHAUSTED and (run.produce or not run.produced):
            cause = (
                f"the script ends at {dealt.lesson.generate:,} shuffles (see 'generate'). "
                "Give a number of boards to get them regardless"
            )
            if not run.produced:
                raise RedoubleError(f"no deal matched: {cause}")
            yield f"fewer deals than the {run.produce:,} wanted: {cause}"
