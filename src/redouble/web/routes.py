"""The routes that need nothing kept between requests."""

import re
from functools import partial
from pathlib import Path

from fastapi import APIRouter, Request
from starlette.responses import Response

from redouble import __version__, _native
from redouble.web import limits
from redouble.web.handlers import analysis, deals, files
from redouble.web.handlers import odds as prospects
from redouble.web.handlers import questions as asking
from redouble.web.handlers import solve as solving
from redouble.web.handlers.setup_scripts import script_of
from redouble.web.jobs import LONG, SHORT, Task
from redouble.web.replies import JobResponse, job_route
from redouble.web.schemas import boards, dealing, questions, setups
from redouble.web.schemas.common import Odds, Status

router = APIRouter()
_TITLE = re.compile(r'^(?:title|\[Event) "([^"?]+)"', re.MULTILINE)


@router.get("/status")
async def status(request: Request) -> Status:
    """The version, the work under way, and the limits."""
    state = request.app.state
    return Status(
        version=__version__,
        long_jobs=state.jobs.count(LONG),
        short_jobs=state.jobs.count(SHORT),
        games=len(state.games),
        limits={name.lower(): most for name, most in vars(limits).items() if name.isupper()},
    )


@router.get("/examples")
async def examples() -> list[boards.Example]:
    """The bundled scripts and files of boards."""
    # The build installs `examples/` beside the native core.
    paths = Path(_native.__file__).with_name("examples").glob("*.*")
    return sorted(map(_example, paths), key=lambda example: example.title)


def _example(path: Path) -> boards.Example:
    text = path.read_text(encoding="utf-8")
    title = found[1] if (found := _TITLE.search(text)) else path.stem.replace("_", " ").capitalize()
    kind = "script" if path.suffix == ".dl" else "boards"
    return boards.Example.model_validate(
        {"name": path.name, "kind": kind, "title": title, "text": text}
    )


@router.post("/script")
async def script(setup: setups.Setup) -> setups.Script:
    """A set-up as a Dealer script."""
    return setups.Script(script=script_of(setup).text)


@router.post("/odds", **job_route(dealing.Prospect))
async def odds(subject: setups.Subject) -> Response:
    """The chance of a set-up or a script, or why it is impossible. An estimate is reported while a
    slow count goes on."""
    return JobResponse(Task(partial(prospects.prospect, subject), LONG))


@router.post("/deal", **job_route(dealing.DealtSet))
async def deal(order: dealing.Order) -> Response:
    """Boards and statistics. With one seed, they are those of `redouble deal`."""
    return JobResponse(Task(partial(deals.dealt_set, order), LONG))


@router.post("/read", **job_route(boards.Boards))
async def read(reading: boards.Reading) -> Response:
    """The boards of a file or a link."""
    return JobResponse(Task(partial(files.read, reading), SHORT))


@router.post("/convert", **job_route(boards.Download))
async def convert(conversion: boards.Conversion) -> Response:
    """A file's boards in another format, or as a handout."""
    return JobResponse(Task(partial(files.convert, conversion), LONG))


@router.post("/table", **job_route(boards.Table))
async def table(question: boards.TableQuestion) -> Response:
    """A deal's double-dummy table and par."""
    return JobResponse(Task(partial(solving.table, question), SHORT))


@router.post("/cards", **job_route(boards.CardValues))
async def cards(question: boards.PositionQuestion) -> Response:
    """What each card of a position is worth, double dummy."""
    return JobResponse(Task(partial(solving.card_values, question), SHORT))


@router.post("/analyse", **job_route(Odds))
async def analyse(question: dealing.Analysis) -> Response:
    """The exact chance that North has these cards and wildcards, beside South's hand."""
    return JobResponse(Task(partial(analysis.count, question), SHORT))


@router.post("/simulate", **job_route(dealing.Simulated))
async def simulate(question: dealing.Simulation) -> Response:
    """The same chance, by shuffling the other 39 cards."""
    return JobResponse(Task(partial(analysis.simulate, question), LONG))


@router.post("/explain", **job_route(questions.Meanings))
async def explain(bidding: questions.Bidding) -> Response:
    """What each call means in the bundled system."""
    return JobResponse(Task(partial(asking.explain, bidding), SHORT))


@router.post("/lead", **job_route(questions.Ranking))
async def lead(question: questions.LeadQuestion) -> Response:
    """Ranks a hand's opening leads."""
    return JobResponse(Task(partial(asking.lead, question), LONG))


@router.post("/compare", **job_route(questions.Ranking))
async def compare(question: questions.ContractQuestion) -> Response:
    """Ranks contracts or strategies."""
    return JobResponse(Task(partial(asking.compare, question), LONG))
