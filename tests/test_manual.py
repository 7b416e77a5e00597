"""The manual: its examples give what they show, and its links lead somewhere.

A page's examples run in order, in a folder that holds a copy of examples/. A block that follows
the words "Save this as `NAME`" is first written to that file.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from redouble.cli.main import main
from tests.support.common import ROOT
from tests.support.tcl import ours

DOCS = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]

SAVED_FILE = re.compile(r"Save\s+this\s+as\s+`([\w.]+)`.*?```\w*\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:redouble|python) .*)\n((?:(?!```|\$ ).*\n)*)", re.MULTILINE)
PROGRAM = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PROMPT = re.compile(r"^>>> ", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)")
LONG_OPTION = re.compile(r"--[a-z][a-z-]*[a-z](?![\w-])")


def text_of(page):
    return page.read_text(encoding="utf-8")


def each_page(having=None):
    pages = [page for page in PAGES if having is None or having.search(text_of(page))]
    return pytest.mark.parametrize(
        "page", pages, ids=lambda page: page.relative_to(ROOT).as_posix()
    )


@pytest.fixture
def text(page, tmp_path, monkeypatch):
    """The page's text. The current folder becomes one where its examples can run."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name, content in SAVED_FILE.findall(text_of(page)):
        (tmp_path / name).write_text(content, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return text_of(page)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")


def output_of(command, redouble):
    match shlex.split(command):
        case ["python", *arguments]:
            process = python(*arguments)
        case ["redouble", "tcl", *arguments]:
            process = ours(*arguments)
        case ["redouble", *arguments]:
            result = redouble(*arguments)
            return result.out + result.err
    return process.stdout + process.stderr


@pytest.mark.slow
@each_page(having=COMMAND)
def test_commands_print_what_is_shown(text, redouble):
    for command, shown in COMMAND.findall(text):
        assert output_of(command, redouble).strip() == shown.strip(), command


@pytest.mark.slow
@each_page(having=PROMPT)
def test_python_sessions_print_what_is_shown(text, page):
    session = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


@each_page(having=PROGRAM)
def test_python_programs_run(text):
    # A saved program is run by the command that follows it.
    for program in PROGRAM.findall(SAVED_FILE.sub("", text)):
        process = python("-c", program)
        assert (process.returncode, process.stderr) == (0, "")


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", text_of(page), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each_page()
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_page_is_two_links_from_the_readme_at_most():
    def linked_from(pages):
        links = [(page, path) for page in pages for path, _ in LINK.findall(text_of(page))]
        return {(page.parent / path).resolve() for page, path in links if path.endswith(".md")}

    near = linked_from([ROOT / "README.md"])
    assert {page.resolve() for page in DOCS} - near - linked_from(near) == set()


def test_the_reference_names_every_long_option(redouble, capsys):
    for command in re.findall(r"^  (\w+) ", redouble("--help").out, re.MULTILINE):
        with suppress(SystemExit):
            main([command, "--help"])
    options = set(LONG_OPTION.findall(capsys.readouterr().out))
    reference = "".join(text_of(page) for page in ROOT.glob("docs/reference/**/*.md"))
    assert "--seed" in options
    assert options - set(LONG_OPTION.findall(reference)) == set()
