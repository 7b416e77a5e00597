"""A small request cannot make the web app take much memory, and real files stay within limits."""

import asyncio
import base64
import json
from contextlib import closing
from functools import partial

import pytest

from redouble import read_boards
from redouble.web import games, limits
from redouble.web.errors import HttpError
from redouble.web.handlers.odds import prospect
from redouble.web.jobs import LONG, Job, Jobs, Task
from redouble.web.processes import Workers
from redouble.web.schemas.common import Problem
from redouble.web.schemas.dealing import Subject
from redouble.web.worker import Message
from tests.support.common import ROOT
from tests.support.web_crowd import DEAL

pytestmark = pytest.mark.timeout(300)
RECORDS = ROOT.parent / "shared/data/records"
BOARD = f'[Deal "{DEAL}"]\n'
IN_ALL = "the limit is 10,000,000 characters in the boards' tags, notes and comments"
IN_A_REPLY = "the limit is 32,000,000 bytes in a reply"


def inherited(event):
    return f'[Event "{event}"]\n{BOARD}' + f'\n[Event "#"]\n{BOARD}' * 1999


def noted(note):
    return f'{BOARD}[Auction "N"]\n1C =1= P =1= P =1= P =1=\n[Note "1:{note}"]\n\n'


FILES = {
    "tag": (inherited("x" * 10_001), "10,000 characters, and the Event tag of board 1 has 10,001"),
    "inherited tag": (inherited("x" * 9_000), IN_ALL),
    "standing tags": ("".join(f'[T{n} "##a"]\n' for n in range(999)) + inherited("x"), IN_ALL),
    "comment": (f"{BOARD}{{{'x' * 100_001}}}", "100,000 characters, and a comment of board 1"),
    "note": (noted("x" * 10_001), "10,000 characters, and a note of board 1"),
    "repeated note": (noted("x" * 9_000) * 300, IN_ALL),
    "damage": (BOARD + '\n[Deal "N:AK"]\n' * 2001, "the limit is 2,000 damaged boards"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", FILES)
@pytest.mark.parametrize(
    ("route", "rest"), [("read", {}), ("convert", {"format": "html"}), ("games", {})]
)
def test_every_route_holds_a_file_to_the_limits(server, route, rest, case):
    text, cause = FILES[case]
    assert cause in server.refusal(route, file={"text": text}, **rest)


@pytest.mark.slow
def test_an_event_of_half_a_million_characters_is_refused(server):
    refusal = server.refusal("read", file={"text": inherited("x" * 500_000)})
    assert refusal == "the limit is 10,000 characters, and the Event tag of board 1 has 500,000"


@pytest.mark.parametrize("route", ["deal", "odds", "games"])
@pytest.mark.parametrize(
    ("script", "what"),
    [
        ('title "%s"', "the title"),
        ('action average "%s" hcp(north)', "a label"),
        ('action frequency "%s" (hcp(north), 0, 9)', "a label"),
    ],
)
def test_every_route_holds_a_script_to_the_limits(server, route, script, what):
    refusal = server.refusal(route, script=script % ("x" * 190_000))
    assert refusal == f"the limit is 10,000 characters, and {what} has 190,000"


def test_a_title_or_a_kinds_name_counts_on_every_board(server):
    long = "x" * 9_000
    assert IN_ALL in server.refusal("deal", script=f'title "{long}" produce 2000')
    kind = {"share": 2000, "condition": f'"{long}" hcp(north) > 3'}
    assert IN_ALL in server.refusal("deal", script="", quotas=[kind])
    [board] = server.answer("deal", script=f'title "{long}" produce 1')["boards"]
    assert board["tags"]["Event"] == long


@pytest.mark.slow
def test_a_reply_has_a_limit_whatever_fills_it(server):
    assert IN_A_REPLY in server.refusal("read", file={"text": inherited("🂡" * 4_500)})
    # JSON takes six bytes for each of these characters.
    averages = ", ".join([f'average "{chr(1) * 9_000}" hcp(north)'] * 21)
    kinds = [{"share": 1, "condition": "hcp(north) > 3"}] * 20
    script = f'title "{chr(1) * 4_000}" action {averages}'
    assert IN_A_REPLY in server.refusal("deal", script=script, quotas=kinds, count=2000)


def test_a_long_message_keeps_its_place_and_its_cause():
    message = Problem(message=f"line 3: '{'x' * 10**6}' is not a card").message
    assert len(message) == limits.MAX_MESSAGE_CHARACTERS
    assert (message[:10], message[-16:]) == ("line 3: 'x", "x' is not a card")


def test_many_warnings_are_cut_and_do_not_hide_what_is_lost(server):
    text = f'{BOARD}[Auction "N"]\n2C 1C\n\n' * 60 + '[Deal "N:AK"]\n'
    saved = server.answer("convert", file={"text": text}, format="lin")
    loss, damage, *others, last = (warning["message"] for warning in saved["warnings"])
    assert loss.startswith("LIN cannot hold")
    assert (damage, last) == ("1 damaged board is left out", "further warnings are not shown")
    assert len(others) == limits.MAX_WARNINGS - 2


@pytest.mark.slow
def test_a_job_is_stopped_at_its_limit_of_memory(monkeypatch):
    # So that it is put back afterwards.
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    hard = {
        "north": {"wildcards": ["SH", "S?", "*H"], "hcp": {"min": 15}},
        "east": {"wildcards": ["HH", "Hx", "Hx", "*H"], "distribution": {"min": 2}},
        "south": {"wildcards": ["D?", "D?", "CH"], "hcp": {"min": 8}},
        "west": {"hcp": {"max": 6}},
    }

    async def last_news(jobs, setup):
        job = jobs.start(
            Task(partial(prospect, Subject(setup=setup)), LONG._replace(megabytes=250))
        )
        while not (news := await job.next_message()).is_last:
            pass
        return news.status, json.loads(news.body)

    with closing(Workers("spawn")) as workers:
        stopped, easy = (asyncio.run(last_news(Jobs(workers), each)) for each in (hard, {}))
    message = "the work was stopped at its limit of 250 MB of memory. Ask for less"
    assert (stopped[0], stopped[1]["message"]) == (422, message)
    assert (easy[0], easy[1]["odds"]["probability"]) == (200, 1)


def test_large_reports_do_not_pile_up_for_a_slow_client():
    async def first_heard():
        job = Job(Task(print, LONG))
        for number in range(9):
            job._hear(Message("progress", bytes([number]) * 3_000_000))
        return (await job.next_message()).body[0]

    assert asyncio.run(first_heard()) == 8


def test_the_games_together_have_a_limit_of_bytes():
    kept = games.Games(most_bytes=1000)
    kept.keep("first", games.Saved(bytes(600), bytes(300), 0))
    kept.make_room()
    kept.keep("second", games.Saved(bytes(50), bytes(50), 0))
    with pytest.raises(HttpError, match="keeps 1,000 bytes of games"):
        kept.make_room()


@pytest.mark.slow
@pytest.mark.skipif(not RECORDS.is_dir(), reason="needs the collection of public records")
def test_real_records_with_their_commentary_are_read_whole(server):
    paths = [path for path in RECORDS.rglob("*") if path.is_file()]
    assert paths
    for path in paths:
        file = {"base64": base64.b64encode(path.read_bytes()).decode()}
        wanted = [str(board.deal) for board in read_boards(path, on_damage=lambda _: None)]
        assert [board["deal"] for board in server.answer("read", file=file)["boards"]] == wanted
