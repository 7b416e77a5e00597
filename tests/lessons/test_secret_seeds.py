"""A seed gives away every board of its set, so it goes only to whoever ran the command."""

import json
import os
import re
import time
from pathlib import Path

import pypdfium2
import pytest

from redouble import read_boards, write_boards
from redouble.formats.registry import OUTPUT_FORMATS
from redouble.parallel.checkpoint import Checkpoint, Heading

SEED = "987654321987"
EVERY_FILE = [word for target in OUTPUT_FORMATS for word in ("-o", f"set{target.extensions[0]}")]


@pytest.fixture(autouse=True)
def folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def files_with(text):
    def content(path):
        if path.suffix != ".pdf":
            return path.read_bytes().decode("latin-1")
        with pypdfium2.PdfDocument(path) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
            return f"{pages} {document.get_metadata_dict()}"

    return sorted(path.name for path in Path().iterdir() if text in content(path))


def test_dealing_puts_it_in_no_file_unless_that_is_asked(redouble):
    arguments = ["deal", "-e", "action printpbn", "-n", 2, "--seed", SEED, *EVERY_FILE]
    result = redouble(*arguments, "--sheets", "records,S,NS")
    assert (f"Seed: {SEED}" in result.err, SEED in result.out) == (True, False)
    assert files_with(SEED) == []
    redouble(*arguments, "--record-seed")
    assert files_with(SEED) == ["set.html", "set.pbn", "set.pdf"]


def test_a_recorded_seed_goes_into_no_copy(redouble):
    redouble("deal", "-e", "1", "-n", 2, "--seed", SEED, "--record-seed", "-o", "all.pbn")
    redouble("convert", "all.pbn", *EVERY_FILE)
    redouble("deal", "-e", "1", "-n", 1, "--input", "all.pbn", "-o", "first.jsonl")
    redouble("bid", "all.pbn", "--book", "-o", "bid.pbn")
    write_boards(read_boards("all.pbn"), "copy.pbn")
    assert files_with(SEED) == ["all.pbn"]
    assert "copy.pbn" in files_with("Dealt by Redouble")


def test_the_seed_in_dealers_event_tag_goes_into_no_copy(redouble):
    Path("all.pbn").write_text(redouble("dealer", "-p2", "-s", SEED, script="action printpbn").out)
    assert redouble("convert", "all.pbn", *EVERY_FILE).status == 0
    assert files_with(SEED) == ["all.pbn"]


def test_a_question_puts_it_in_no_file(redouble):
    question = ["compare", "--hand", "K973.Q8642.J5.T4", "3NT", "1C", "--samples", 4]
    result = redouble(*question, "--seed", SEED, "-o", "a.pbn", "-o", "a.pdf", "--chart", "c.svg")
    assert (SEED in result.out, len(list(Path().iterdir())), files_with(SEED)) == (True, 3, [])


def test_dealers_event_tag_names_only_a_seed_that_was_given(redouble):
    def event(*flags):
        out = redouble("dealer", "-p1", *flags, script="action printpbn").out
        return re.search(r'\[Event "(.*)"', out)[1]

    assert event() == "Hand simulated by dealer with file (null)"
    assert event("-s7") == f"{event()}, seed 7"


def test_a_match_draws_a_seed_that_cannot_be_searched_for(redouble):
    out = redouble("match", "-n", 1, "--simulate", "none", "--json").out
    assert json.loads(out)["seed"] > 2**80


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_only_its_owner_can_read_a_runs_record():
    record = Checkpoint(Path("set.pbn.resume"))
    record.begin(Heading("1", int(SEED), {}), at_once=True)
    while not record.path.exists():
        time.sleep(0.01)
    record.close()
    assert record.path.stat().st_mode & 0o077 == 0
