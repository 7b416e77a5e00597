"""Mixes several kinds of deal: reads their shares, divides the set, and shuffles them together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from redouble.bridge.errors import InputError
from redouble.bridge.wording import in_words
from redouble.conditions.logic import TRUE, all_of
from redouble.generator.deal_arrays import DealArray
from redouble.generator.seeds import derived_seed
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptText
from redouble.lessons.lesson import Kind

_SHARED = re.compile(r"\s*([0-9]{1,18})\s*:(.*)", re.DOTALL)
# Some of these are conditions too, but not the ones meant.
_MISWRITTEN_SHARE = re.compile(r"\d+\s*([-*=, ]\s*[a-z_]\w*|%.*:.*)?|\w+\s*[:=]\s*\d+", re.I)
_LABELLED = re.compile(r'\s*"([^"]*)"(.*)', re.DOTALL)


class Shared(NamedTuple):
    """A script's name or a condition, with any share that was written before it, as in 4:void."""

    share: int | None
    text: str


def parse_shared(word: str) -> Shared:
    if not (match := _SHARED.fullmatch(word)):
        return Shared(None, word)
    if not int(match[1]):
        raise InputError(f"'{word}' has a share of 0: leave it out, or give it 1 or more")
    if not match[2].strip():
        raise InputError(f"'{word}' has a share, but nothing after the colon")
    return Shared(int(match[1]), match[2])


def parse_quota(word: str) -> Shared:
    quota = parse_shared(word)
    if not quota.share and _MISWRITTEN_SHARE.fullmatch(word.strip()):
        raise InputError(
            f"--quota '{word}' is not a share, a colon and a condition, such as 4:void. "
            "For 4 deals with no further condition, write 4:1"
        )
    return quota


def written_shares(written: Sequence[Shared]) -> list[int]:
    """Of all the kinds, or else of none."""
    shares = [each.share for each in written if each.share]
    if 0 < len(shares) < len(written):
        bare = next(each.text for each in written if not each.share)
        raise InputError(f"'{bare}' has no share. Give one to every kind, as in 4:{bare}, or none")
    return shares


def narrowed(
    kind: Kind, quota: ScriptText, count: int | None, parameters: Mapping[str, str] | None = None
) -> Kind:
    """The deals of a kind that also meet a quota's condition, which may use the script's
    definitions. A label in double quotes before the condition names the new kind."""
    match = _LABELLED.fullmatch(quota.text)
    label, text = match.groups() if match else ("", quota.text)
    added = parse_script(ScriptText(quota.name, text), parameters, earlier=kind.script)
    if added.condition is TRUE and not added.predeal_span.end:
        what = quota.name.strip("<>")
        raise InputError(f"{what} needs a condition or a predeal, and '{text}' has neither")
    condition = all_of([kind.script.condition, added.condition])
    script = replace(kind.script, condition=condition, predeal=added.predeal, addition=added)
    text = re.sub(r"\$(\d)", lambda found: (parameters or {}).get(found[1], found[0]), text)
    return replace(kind, script=script, name=" ".join(label.split()) or in_words(text), count=count)


def names_for(scripts: Sequence[Script]) -> list[str]:
    """By the first of title, file name and path that tells them apart."""
    paths = [script.source.name for script in scripts]
    stems = [in_words(Path(path).stem) or path for path in paths]
    titles = [" ".join(s.title.split()) or stem for s, stem in zip(scripts, stems, strict=True)]
    names = next((each for each in (titles, stems) if len(set(each)) == len(set(paths))), paths)
    return [name.encode(errors="replace").decode() for name in names]


def apportioned(total: int, shares: Sequence[int]) -> list[int]:
    """By largest remainder. Of equal remainders, the earlier wins."""
    counts, remainders = zip(*(divmod(total * s, sum(shares)) for s in shares), strict=True)
    by_remainder = sorted(range(len(shares)), key=lambda kind: -remainders[kind])
    rounded_up = set(by_remainder[: total - sum(counts)])
    return [count + (kind in rounded_up) for kind, count in enumerate(counts)]


def kind_seed(seed: int, kind: int) -> int:
    """With one seed for all, kinds that are alike would share deals."""
    return derived_seed(seed, f"kind {kind}")


def shuffled(kinds: Sequence[Sequence[DealArray]], seed: int) -> Iterator[tuple[int, DealArray]]:
    """Every deal, with its kind's place. Each order of the kinds is as likely as any other."""
    counts = [sum(map(len, batches)) for batches in kinds]
    # NumPy promises the same raw bits in every version, but not the same `permutation`.
    keys = np.random.PCG64(derived_seed(seed, "mix")).random_raw(sum(counts))
    order = np.repeat(np.arange(len(kinds)), counts)[np.argsort(keys, kind="stable")]
    deals = [_one_by_one(batches) for batches in kinds]
    for kind in order.tolist():
        yield kind, next(deals[kind])


def _one_by_one(batches: Sequence[DealArray]) -> Iterator[DealArray]:
    return (batch[place : place + 1] for batch in batches for place in range(len(batch)))
