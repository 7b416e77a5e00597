"""Reads what `redouble deal` is to deal: one script, or a mix of kinds with their shares."""

import os
import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options import scripts
from redouble.cli.options.auction import AuctionOption
from redouble.formats.registry import OWN_TARGETS
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.quotas import in_words, narrowed_by_quota
from redouble.languages.dealer.running import DEFAULT_PRODUCE
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptText
from redouble.lessons.quotas import apportioned
from redouble.lessons.rotation import Rotation

_SHARED = re.compile(r"\s*([0-9]{1,18})\s*:(.*)", re.DOTALL)
# Some of these are conditions too, but not the ones meant.
_MISWRITTEN_SHARE = re.compile(r"\d+\s*([-*=, ]\s*[a-z_]\w*|%.*:.*)?|\w+\s*[:=]\s*\d+", re.I)


@dataclass(frozen=True)
class Kind:
    """Only a kind in a mix has a name and a count."""

    script: Script
    path: str | None
    name: str = ""
    count: int = 0


class Lesson(NamedTuple):
    kinds: list[Kind]
    title: str
    seed: int

    @property
    def is_mix(self) -> bool:
        return bool(self.kinds[0].name)


class _Shared(NamedTuple):
    share: int | None
    text: str


def read_lesson(options: Namespace) -> Lesson:
    # A file may really be called 4:a.dl.
    paths = [_Shared(None, w) if os.path.lexists(w) else _shared(w) for w in options.scripts]
    quotas = [_quota(scripts.option_text("--quota", word)) for word in options.quotas]
    has_shares = any(path.share for path in paths)
    is_mix = has_shares or bool(quotas) or len(paths) > 1
    _check_sources([path.text for path in paths], options, is_mix=is_mix)
    if has_shares and quotas:
        raise InputError("with --quota the shares go before the conditions, not before the script")

    auction = AuctionOption(options) if options.auction else None
    kinds = _scripts([path.text for path in paths], quotas, auction, options)
    titles = {kind.script.title for kind in kinds}
    title = titles.pop() if len(titles) == 1 else ""
    if options.title is not None:
        title = scripts.option_text("--title", options.title)
    seeded = next((kind for kind in kinds if kind.script.seed is not None), kinds[0])
    seed = seeded.script.chosen_seed(options.seed)
    if quotas:
        total = options.count or kinds[0].script.produce
        kinds = [_narrowed(kinds[0], quota.text, options) for quota in quotas]
        kinds = _with_counts(kinds, quotas, options.count, _equal_counts(total, len(kinds)))
    elif is_mix:
        equal = _equal_counts(None, len(kinds))
        own = [kind.script.produce or count for kind, count in zip(kinds, equal, strict=True)]
        kinds = _with_counts(_named(kinds), paths, options.count, own)
    if auction:
        kinds = [replace(kind, script=auction.joined(kind.script)) for kind in kinds]
    for kind in kinds:
        kind.script.title = title
    return Lesson(kinds, title, seed)


def _shared(word: str) -> _Shared:
    if not (match := _SHARED.fullmatch(word)):
        return _Shared(None, word)
    if not int(match[1]):
        raise InputError(f"'{word}' has a share of 0: leave it out, or give it 1 or more")
    if not match[2].strip():
        raise InputError(f"'{word}' has a share, but nothing after the colon")
    return _Shared(int(match[1]), match[2])


def _quota(word: str) -> _Shared:
    quota = _shared(word)
    if not quota.share and _MISWRITTEN_SHARE.fullmatch(word.strip()):
        raise InputError(
            f"--quota '{word}' is not a share, a colon and a condition, such as 4:void. "
            "For 4 deals with no further condition, write 4:1"
        )
    return quota


def _check_sources(paths: list[str], options: Namespace, *, is_mix: bool) -> None:
    if "-" in paths and options.input == "-":
        raise InputError("standard input cannot hold both the script and the deals")
    if paths.count("-") > 1:
        raise InputError("standard input can hold only one script")
    if is_mix and options.input:
        raise InputError("a mix is dealt afresh: --input takes one script, with no share or quota")


def _scripts(
    paths: list[str], quotas: list[_Shared], auction: AuctionOption | None, options: Namespace
) -> list[Kind]:
    files: list[str | None] = [*paths] or [None]
    parameters = dict(options.param)
    kinds = []
    for path in files:
        with _hinting_if_boards(path):
            script = parse_script(ScriptText(*scripts.named_text(path, options.text)), parameters)
        scripts.show_warnings(script)
        if auction:
            auction.seat(script)
        elif not script.source.text.strip() and not quotas:
            which = script.source.name if len(files) > 1 else "the script"
            tell(f"warning: {which} is empty, so every deal matches")
        if options.rotation is not Rotation.NONE:
            _choose_opener(script, has_input=bool(options.input))
        kinds.append(Kind(script, path))
    written = [kind.script.source.text for kind in kinds] + [quota.text for quota in quotas]
    scripts.warn_of_unused(parameters, " ".join(written))
    return kinds


@contextmanager
def _hinting_if_boards(path: str | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        suffix = Path(path or "").suffix.lower()
        if not any(suffix in target.extensions for target in OWN_TARGETS):
            raise
        raise type(error)(
            f"{error}\n  {path} was taken for a script. Put -o before each file to write, "
            "and --input before a file of boards to read."
        ) from None


def _choose_opener(script: Script, *, has_input: bool) -> None:
    """A file's boards have dealers of their own to fall back on."""
    opener = script.first_speaker
    if opener is None and not has_input:
        opener = Seat.NORTH
        tell(
            f"warning: {script.source.name} names no dealer, so its North hand is the one that "
            "speaks first.\n  If another hand opens, say so in the script, as with: dealer south"
        )
    script.numbering = replace(script.numbering, dealer=opener)


def _narrowed(kind: Kind, text: str, options: Namespace) -> Kind:
    script, name = narrowed_by_quota(
        kind.script, ScriptText("<--quota>", text), dict(options.param)
    )
    scripts.show_warnings(script)
    return Kind(script, kind.path, name)


def _named(kinds: list[Kind]) -> list[Kind]:
    """By the first of title, file name and path that tells them apart."""
    paths = [kind.script.source.name for kind in kinds]
    stems = [in_words(Path(path).stem) or path for path in paths]
    titles = [" ".join(k.script.title.split()) or s for k, s in zip(kinds, stems, strict=True)]
    names = next((each for each in (titles, stems) if len(set(each)) == len(set(paths))), paths)
    return [
        replace(kind, name=name.encode(errors="replace").decode())
        for kind, name in zip(kinds, names, strict=True)
    ]


def _equal_counts(total: int | None, kinds: int) -> list[int]:
    return apportioned(total or max(DEFAULT_PRODUCE, kinds), [1] * kinds)


def _with_counts(
    kinds: list[Kind], written: list[_Shared], total: int | None, defaults: list[int]
) -> list[Kind]:
    shares = [each.share for each in written if each.share]
    if 0 < len(shares) < len(kinds):
        bare = next(each.text for each in written if not each.share)
        raise InputError(f"'{bare}' has no share. Give one to every kind, as in 4:{bare}, or none")
    counts = apportioned(total, shares or [1] * len(kinds)) if total else shares or defaults
    for kind, count in zip(kinds, counts, strict=True):
        if not count:
            tell(f"warning: a set of {counted(sum(counts), 'deal')} has no room for {kind.name}")
    return [replace(kind, count=count) for kind, count in zip(kinds, counts, strict=True)]
