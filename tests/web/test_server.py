"""`redouble serve` as a process: whom it answers, its limits, and what it leaves behind."""

import asyncio
import os
import socket
from contextlib import ExitStack, closing
from functools import partial

import httpx
import psutil
import pytest

from redouble.web import limits
from redouble.web.guard import Guard
from redouble.web.handlers.deals import dealt_set
from redouble.web.jobs import LONG, Jobs, Task
from redouble.web.processes import Workers
from redouble.web.schemas.dealing import Order
from tests.support.common import ROOT
from tests.support.web_crowd import CLIENTS, DEAL, ENDLESS, crowd
from tests.support.web_server import Server, wait_until

pytestmark = pytest.mark.timeout(300)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.mark.slow
def test_twenty_clients_get_right_answers_and_the_memory_comes_back(server):
    size, level = len(server.family()), server.megabytes()
    outcomes = crowd(server, errands=2, seed=1)
    assert outcomes.total() == 2 * CLIENTS
    assert min(outcomes[kind] for kind in ("answered", "cancelled", "refused")) > 0
    wait_until(lambda: len(server.family()) == size, 30)
    wait_until(lambda: server.megabytes() < 1.2 * level, 30)
    assert server.jobs() == 0


@pytest.mark.slow
def test_long_jobs_have_a_limit_and_leave_room_for_short_ones(server):
    with ExitStack() as running:
        for _ in range(limits.MAX_LONG_JOBS):
            running.enter_context(server.reports("deal", **ENDLESS))
        assert "runs 12 long jobs at once" in server.refusal("deal", script="")
        assert server.answer("table", deal=DEAL)["tricks"]["E"]["NT"] == 9
    wait_until(lambda: not server.jobs(), 30)
    assert server.answer("deal", script="")["deals"] == 40


@pytest.mark.slow
def test_work_ends_when_a_client_that_wants_no_reports_leaves(server):
    with pytest.raises(httpx.ReadTimeout):
        server.client.post("/api/deal", json=ENDLESS, timeout=0.5)
    wait_until(lambda: not server.jobs(), 30)


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "club.example"}, 403),
        ({"Host": "localhost.club.example"}, 403),
        ({"Host": "127.0.0.1@club.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "club.example", "Origin": "http://club.example"}, 403),
        ({"Origin": "http://club.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_host_and_origin_are_checked(server, headers, status):
    assert server.client.post("/api/script", json={}, headers=headers).status_code == status
    if status != 415:
        assert server.client.get("/", headers=headers).status_code == status


def test_a_link_from_another_site_opens_the_page(server):
    visit = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    response = server.client.get("/", headers=visit)
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert server.client.get("/api/status", headers=visit).status_code == 403


@pytest.mark.parametrize(
    ("host", "is_answered"), [("192.0.2.1:80", True), ("club.local", True), ("other.local", False)]
)
def test_a_shared_server_answers_to_addresses_and_to_its_own_names(host, is_answered):
    assert Guard(None, ["Club.local"], is_shared=True)._is_ours(host) == is_answered


def test_no_request_names_a_file_that_is_opened(server):
    for path in ("/%2e%2e/app.py", "/lib/%2e%2e%2f%2e%2e%2fapp.py", "/api/examples/x", "/docs"):
        assert server.client.get(path).status_code == 404
    path = str(ROOT / "examples/played.pbn")
    assert "has no deals" in server.refusal("read", file={"name": path[-255:], "text": path})


def test_a_body_of_no_stated_length_has_the_limit_too(server):
    chunks = (b" " * 1_000_000 for _ in range(9))
    json_type = {"Content-Type": "application/json"}
    assert server.client.post("/api/read", content=chunks, headers=json_type).status_code == 413


def test_a_worker_that_dies_is_reported_and_replaced(server):
    with server.reports("deal", **ENDLESS) as reports:
        next(reports)
        helpers = psutil.Process(server.process.pid).children()
        workers = [worker for helper in helpers for worker in helper.children()]
        for worker in workers:
            worker.kill()
        psutil.wait_procs(workers)
        *_, last = reports
    assert "ended" in last["error"]["message"]
    assert server.answer("deal", script="", count=1)["deals"] == 1


@pytest.mark.slow
def test_spawned_workers_end_at_their_time_limit_or_give_way_to_a_later_move(monkeypatch):
    # So that it is put back afterwards.
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    endless, quick = (partial(dealt_set, Order(**each)) for each in (ENDLESS, {"script": ""}))
    tasks = [
        Task(endless, LONG._replace(seconds=0.5)),
        Task(endless, LONG, "game"),
        Task(quick, LONG, "game"),
    ]

    async def last_news(job):
        while not (news := await job.next_message()).is_last:
            pass
        return news.body

    async def run(jobs):
        return await asyncio.gather(*(last_news(jobs.start(task)) for task in tasks))

    with closing(Workers("spawn")) as workers:
        late, displaced, done = asyncio.run(run(Jobs(workers)))
    assert b"limit of 0.5 seconds" in late
    assert b"taken this one's place" in displaced
    assert b'"deals":40' in done


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_no_process_outlives_the_server(how):
    with Server() as server, server.reports("deal", **ENDLESS) as reports:
        next(reports)
        family = server.family()
        getattr(server.process, how)()
        if how == "terminate":
            assert list(reports)[-1]["error"]["message"] == "the server was stopped"
        server.process.wait()
        wait_until(lambda: not any(map(is_alive, family)), 30)
    assert server.ending == (0 if how == "terminate" else -9, "")


@pytest.mark.slow
@posix_only
def test_ctrl_c_during_an_upload_is_quiet():
    with (
        Server() as server,
        socket.create_connection(("127.0.0.1", server.client.base_url.port)) as sender,
    ):
        head = "POST /api/read HTTP/1.1|Host: localhost|Content-Type: application/json|"
        sender.sendall(f"{head}Content-Length: 99||{{".replace("|", "\r\n").encode())
        server.jobs()
        server.stop()
    assert server.ending == (0, "")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
@posix_only
def test_it_opens_the_browser(tmp_path, monkeypatch):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/address\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    with Server(opens_browser=True) as server:
        opened = tmp_path / "address"
        wait_until(lambda: opened.exists() and opened.read_text(), 30)
        assert opened.read_text().strip() == server.address


def test_a_port_in_use_or_a_bad_option_is_explained(redouble):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = redouble("serve", "--port", taken.getsockname()[1])
    assert (result.status, "is in use" in result.err) == (1, True)
    assert "at most 65535" in redouble("serve", "--port", 70000).err
    assert "not a bare name" in redouble("serve", "--allow-host", "http://club").err
