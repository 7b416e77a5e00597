import io
import subprocess
import sys
from functools import partial
from typing import NamedTuple

import pytest
from hypothesis import settings

from redouble.cli.main import main
from tests.support import tcl
from tests.support.libdds import Libdds
from tests.support.references import missing_reference, reference_program
from tests.support.solved_list import records  # noqa: F401

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def redouble(capsys, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, script=""):
        data = script.encode() if isinstance(script, str) else script
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = main([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def debian_dealer():
    """Runs the real Dealer, and gives its standard output."""
    program = reference_program("dealer")

    def run(*arguments, script=""):
        command = [program, *map(str, arguments)]
        return subprocess.run(
            command, input=script, capture_output=True, text=True, check=True
        ).stdout

    return run


@pytest.fixture
def debian_deal():
    """Runs the real Deal, as `tcl.ours` runs ours."""
    return partial(tcl.run, ["env", "-u", "LD_PRELOAD", reference_program("deal")])


@pytest.fixture
def debian_dpp():
    program = reference_program("dealer.dpp")
    return lambda text: (
        subprocess.run([program], input=text, capture_output=True, text=True, check=True).stdout
    )


@pytest.fixture(scope="session")
def debian_libdds():
    try:
        solver = Libdds()
    except OSError:
        missing_reference("needs Debian's libdds0 package")
    yield solver
    solver.close()


@pytest.fixture(scope="module")
def server():
    """A real `redouble serve`, which must end cleanly and log no fault."""
    from tests.support.web_server import Server

    with Server() as running:
        yield running
    assert running.ending == (0, "")


@pytest.fixture(scope="module")
def debian_chromium():
    from playwright.sync_api import sync_playwright

    program = reference_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(debian_chromium, server):
    """The app's first page for a new user. It must raise no error, and ask no other host."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    faults = []
    with debian_chromium.new_context(viewport={"width": 1366, "height": 860}) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        own = (server.address, "blob:")
        context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(server.address)
        yield page
    assert not faults


def pytest_collection_modifyitems(items):
    for item in items:
        if any(name.startswith("debian_") for name in item.fixturenames):
            item.add_marker(pytest.mark.reference)
