"""A teacher's boards: one condition or a mix by quota, turned round the table and numbered."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from redouble.api.arguments import reporting, run_settings, whole
from redouble.api.conditions.scripts import warn
from redouble.api.conditions.values import Condition, ConditionLike, as_condition
from redouble.bridge.boards import Board, Numbering, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError, RedoubleError
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.run import DEFAULT_EFFORT, GaveUpError, StopReason
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptError, ScriptText, Span
from redouble.lessons.lesson import DealtLesson, Kind, LessonOptions
from redouble.lessons.quotas import narrowed
from redouble.lessons.rotation import Rotation
from redouble.parallel.executor import open_executor
from redouble.parallel.progress import OnProgress
from redouble.services.lesson import deal_lesson, make_lesson
from redouble.services.scripts import parse, pass_on_warnings

# A share, a condition, and perhaps a name.
Quota: TypeAlias = tuple[int, ConditionLike] | tuple[int, ConditionLike, str]

# The name of the text that stands for a Python condition in messages.
_PYTHON = "<condition>"
_HIGHEST_FIRST_BOARD = 10**9


class Lesson(list[Board]):
    """A list of boards, ready for `write_boards`. Its `seed` deals it again."""

    def __init__(self, boards: Iterable[Board], seed: int) -> None:
        super().__init__(boards)
        self.seed = seed


def lesson(
    condition: ConditionLike | None = None,
    count: int | None = None,
    *,
    quotas: Sequence[Quota] = (),
    seed: int | None = None,
    rotation: Literal["none", "rotate", "alternate"] = "none",
    dealer: Seat | str | None = None,
    vulnerability: Vulnerability | str | None = None,
    first_board: int | None = None,
    title: str | None = None,
    threads: int | None = None,
    effort: int = DEFAULT_EFFORT,
    progress: bool | OnProgress = False,
) -> Lesson:
    """The boards that `redouble deal` would write for the condition.

    Each of `quotas` is `(share, condition)` or `(share, condition, name)`, and asks for so many
    boards that meet that condition too. With a `count`, the shares are proportions.

    "rotate" gives the hand of `dealer` to each board's dealer, and "alternate" to two partners in
    turn. What is left as None comes from the condition's script, if it is one, or else from the
    defaults: 40 boards from number 1, with duplicate's dealers and vulnerability.
    """
    fresh_seed, threads, effort = run_settings(seed, threads, effort)
    if not isinstance(title, str | None):
        raise TypeError(f"title is text, not {title!r:.80}")
    given = as_condition("" if condition is None else condition)
    script = _script_of(given)
    script = replace(script, numbering=_numbering(script, dealer, vulnerability, first_board))
    options = LessonOptions(
        count=None if count is None else whole("count", count, 1),
        seed=script.seed if seed is None and script.seed is not None else fresh_seed,
        title=title,
        rotation=_rotation(rotation),
        effort=effort,
    )
    if options.rotation is not Rotation.NONE and script.first_speaker is None:
        _warn("no dealer is named, so North's hand is the one that speaks first: give dealer=")

    whole_set = Kind(script, predicates=given._search.predicates)
    kinds = [_kind(whole_set, given, each, n) for n, each in enumerate(_checked(quotas), 1)]
    planned = make_lesson(kinds or [whole_set], options, _warn)
    with open_executor(threads) as executor, reporting(progress) as on_progress:
        try:
            dealt = deal_lesson(planned, executor=executor, progress=on_progress, warn=_warn)
        except ScriptError as error:
            raise _in_pythons_words(error) from None
        boards = [board for each in dealt.boards for board in each.one_by_one()]
    _check_ending(dealt, len(boards))
    return Lesson(boards, planned.seed)


def _script_of(condition: Condition) -> Script:
    """A script's actions are left out, since nothing would show their results."""
    if condition._script:
        return replace(condition._script, actions=[])
    source, spec = ScriptText(_PYTHON, repr(condition)), condition._search
    return replace(
        parse(ScriptText(_PYTHON, "")),
        source=source,
        condition=spec.condition,
        predeal=spec.predeal,
        predeal_span=Span(0, len(source.text)),
        actions=[],
    )


def _numbering(
    script: Script,
    dealer: Seat | str | None,
    vulnerability: Vulnerability | str | None,
    first_board: int | None,
) -> Numbering:
    own = script.numbering
    first = own.first_board if first_board is None else whole("first_board", first_board, 1)
    if first > _HIGHEST_FIRST_BOARD:
        raise InputError(f"first_board is at most {_HIGHEST_FIRST_BOARD:,}, not {first:,}")
    return Numbering(
        first,
        own.dealer if dealer is None else Seat.parse(dealer),
        own.vulnerability if vulnerability is None else Vulnerability.parse(vulnerability),
    )


def _rotation(name: str) -> Rotation:
    try:
        return Rotation(name)
    except ValueError:
        raise InputError(f'rotation is "none", "rotate" or "alternate", not {name!r:.80}') from None


def _checked(quotas: Sequence[Quota]) -> list[Quota]:
    form = "(share, condition) or (share, condition, name)"
    if isinstance(quotas, str) or not isinstance(quotas, Sequence):
        raise TypeError(f"quotas is a list, each {form}")
    for quota in quotas:
        is_sized = isinstance(quota, tuple | list) and len(quota) in (2, 3)
        if not is_sized or not all(isinstance(name, str) for name in quota[2:]):
            raise TypeError(f"a quota is {form}, not {quota!r:.80}")
    return list(quotas)


def _kind(whole_set: Kind, given: Condition, quota: Quota, number: int) -> Kind:
    share, condition = whole("a quota's share", quota[0], 1), quota[1]
    if isinstance(condition, str):
        kind = narrowed(whole_set, ScriptText(f"<quota {number}>", condition), share)
        pass_on_warnings(kind.script, _warn)
    else:
        own, outer = as_condition(condition), whole_set.script
        both = given & own
        script = replace(
            _script_of(both),
            numbering=outer.numbering,
            opener=outer.opener,
            title=outer.title,
        )
        name = getattr(condition, "__name__", repr(own))
        kind = Kind(script, name, share, predicates=both._search.predicates)
    return replace(kind, name=" ".join("".join(quota[2:]).split()) or kind.name)


def _in_pythons_words(error: ScriptError) -> InputError:
    """For an impossible condition, since a Python one has no lines to point at."""
    places = error.complaint.places if error.complaint else ()
    if all(source.name != _PYTHON for source, _ in places):
        return error
    parts = dict.fromkeys(source.quote(span) for source, span in places)
    return ImpossibleError(f"the condition is impossible: no deal can match {' and '.join(parts)}")


def _check_ending(dealt: DealtLesson, boards: int) -> None:
    if any(run.stop_reason is StopReason.GAVE_UP for run in dealt.runs.values()):
        raise GaveUpError(dealt.count)
    if boards < dealt.lesson.count:
        cause = f"the script ends at {dealt.lesson.generate:,} shuffles. Give a count to go on"
        if not boards:
            raise RedoubleError(f"no deal matched: {cause}")
        _warn(f"fewer boards than the {dealt.lesson.count:,} wanted: {cause}")


def _warn(message: str) -> None:
    warn(message.removeprefix("warning: "))
