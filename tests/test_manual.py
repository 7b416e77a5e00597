"""The README and docs/: their commands give what they show, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from tests.support.common import ROOT
from tests.support.tcl import ours

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def documented_commands():
    for page in PAGES:
        pattern = r"^\$ redouble (.*)\n((?:(?!```|\$ ).*\n)*)"
        yield from re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize(
    ("command", "shown"), list(documented_commands()), ids=lambda text: text[:30]
)
def test_the_manual_shows_real_output(redouble, monkeypatch, tmp_path, command, shown):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    name, *arguments = shlex.split(command)
    if name == "tcl":
        process = ours(*arguments)
        output = process.stdout + process.stderr
    else:
        output = "".join(redouble(name, *arguments)[1:])
    assert output.strip() == shown.strip()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
