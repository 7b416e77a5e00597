"""The scripts and boards of `examples/`, which the build installs beside the native core."""

import re
from pathlib import Path

from redouble import _native
from redouble.bridge.wording import in_words
from redouble.web.schemas.boards import Example

_TITLE = re.compile(r'^(?:title|\[Event) "([^"?]+)"', re.MULTILINE)


def bundled_examples() -> list[Example]:
    paths = Path(_native.__file__).with_name("examples").glob("*.*")
    return sorted(map(_example, paths), key=lambda example: example.title)


def _example(path: Path) -> Example:
    text = path.read_text(encoding="utf-8")
    title = found[1] if (found := _TITLE.search(text)) else in_words(path.stem).capitalize()
    kind = "script" if path.suffix == ".dl" else "boards"
    return Example.model_validate({"name": path.name, "kind": kind, "title": title, "text": text})
