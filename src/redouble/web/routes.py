"""The routes of the API. Only those of a game keep anything between requests: its deals."""

import re
import secrets
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from redouble import __version__, _native
from redouble.web import limits
from redouble.web.errors import HttpError
from redouble.web.games import Games
from redouble.web.handlers import boards, deals, odds, questions, systems
from redouble.web.handlers import game as playing
from redouble.web.handlers.setup import script_of
from redouble.web.jobs import LINES, LONG, SHORT, JobResponse, Lane, Task
from redouble.web.schemas.boards import Download, Example
from redouble.web.schemas.common import Reply, Status
from redouble.web.schemas.dealing import Script, Setup
from redouble.web.schemas.games import GameView, Hint, Move, NewGame
from redouble.web.schemas.systems import Offer
from redouble.web.worker import Reporter

router = APIRouter()
_TITLE = re.compile(r'^(?:title|\[Event) "([^"?]+)"', re.MULTILINE)


def _job_route(model: type[Reply]) -> dict[str, Any]:
    """The arguments that describe a route whose response is a job's."""
    result = {"$ref": f"#/components/schemas/{model.__name__}"}
    progress = _object(
        done={"type": "integer", "description": "The deals or boards so far"},
        share={"type": ["number", "null"], "description": "Of the whole work, from 0 to 1"},
        partial={"anyOf": [result, {"type": "null"}], "description": "The result so far"},
    )
    failure = {"$ref": "#/components/schemas/Failure"}
    line = {"oneOf": [_object(progress=progress), _object(result=result), failure]}
    description = f"The result. With `Accept: {LINES}`, one object a line as the work goes on"
    return {
        "response_model": model,
        "responses": {200: {"description": description, "content": {LINES: {"schema": line}}}},
    }


def _object(**properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(properties)}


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
async def examples() -> list[Example]:
    """The bundled scripts and files of boards."""
    # The build installs `examples/` beside the native core.
    paths = Path(_native.__file__).with_name("examples").glob("*.*")
    return sorted(map(_example, paths), key=lambda example: example.title)


def _example(path: Path) -> Example:
    text = path.read_text(encoding="utf-8")
    title = found[1] if (found := _TITLE.search(text)) else path.stem.replace("_", " ").capitalize()
    kind = "script" if path.suffix == ".dl" else "boards"
    return Example.model_validate({"name": path.name, "kind": kind, "title": title, "text": text})


@router.get("/conventions", **_job_route(Offer))
async def conventions() -> Response:
    """The systems, notrump ranges and conventions that a card may choose from."""
    return JobResponse(Task(systems.offer, SHORT))


@router.post("/script")
async def script(setup: Setup) -> Script:
    """A set-up as a Dealer script."""
    return Script(script=script_of(setup).text)


def _add_job(name: str, handler: Callable[[Any, Reporter], Reply], lane: Lane, text: str) -> None:
    """`POST /name` runs the handler. Its annotations are the schemas of the request and reply."""
    request_model, _, reply_model = get_type_hints(handler).values()

    async def route(request: Any) -> Response:
        return JobResponse(Task(partial(handler, request), lane))

    route.__annotations__["request"] = request_model
    router.post(f"/{name}", name=name, description=text, **_job_route(reply_model))(route)


_add_job(
    "odds",
    odds.prospect,
    LONG,
    "The chance of a set-up or a script, or why it is impossible. An estimate is reported while a\n"
    "slow count goes on.",
)
_add_job(
    "deal",
    deals.dealt_set,
    LONG,
    "Boards and statistics. With one seed, they are those of `redouble deal`.",
)
_add_job("read", boards.read, SHORT, "The boards of a file or a link.")
_add_job("convert", boards.convert, LONG, "A file's boards in another format, or as a handout.")
_add_job("table", boards.table, SHORT, "A deal's double-dummy table and par.")
_add_job("cards", boards.card_values, SHORT, "What each card of a position is worth, double dummy.")
_add_job(
    "analyse",
    odds.count,
    SHORT,
    "The exact chance that North has these cards and wildcards, beside South's hand.",
)
_add_job("simulate", odds.simulate, LONG, "The same chance, by shuffling the other 39 cards.")
_add_job("card", systems.card, SHORT, "A system's convention card, after any change to it.")
_add_job("explain", questions.explain, SHORT, "What each call means in its side's system.")
_add_job("lead", questions.lead, LONG, "Ranks a hand's opening leads.")
_add_job("compare", questions.compare, LONG, "Ranks contracts or strategies.")


async def _games(request: Request) -> Games:
    games: Games = request.app.state.games
    return games


Kept = Annotated[Games, Depends(_games)]


@router.post("/games", **_job_route(GameView))
async def start_game(order: NewGame, games: Kept) -> Response:
    """Deals or reads the boards. If a robot is to call first, send the move `resume`."""
    games.make_room()
    key = secrets.token_urlsafe(16)
    work = partial(playing.start, order, key)
    return JobResponse(Task(work, LONG, key, partial(games.keep, key)))


@router.get("/games/{id}", response_model=GameView)
async def game(id: str, games: Kept) -> Response:
    """The game as it stands."""
    return Response(games.get(id).view, media_type="application/json")


@router.post("/games/{id}/moves", **_job_route(GameView))
async def move(id: str, move: Move, games: Kept) -> Response:
    """Makes the player's move. Each call and card after it is reported as progress."""
    saved = games.get(id)
    if move.revision not in (None, saved.revision):
        message = "the game had moved on, perhaps in another tab, so that move was not made"
        raise HttpError(HTTPStatus.CONFLICT, message)
    work = partial(playing.move, saved.game, move)
    return JobResponse(Task(work, SHORT, id, partial(games.keep, id)))


@router.post("/games/{id}/hint", **_job_route(Hint))
async def hint(id: str, games: Kept) -> Response:
    """What a robot would do at the player's turn, knowing only what the player knows."""
    return JobResponse(Task(partial(playing.hint, games.get(id).game), SHORT))


@router.get("/games/{id}/record", **_job_route(Download))
async def record(id: str, games: Kept) -> Response:
    """The finished boards, as PBN."""
    return JobResponse(Task(partial(playing.record, games.get(id).game), SHORT))


@router.delete("/games/{id}", status_code=HTTPStatus.NO_CONTENT)
async def end_game(id: str, games: Kept, request: Request) -> None:
    """Forgets the game."""
    games.get(id)
    games.remove(id)
    await request.app.state.jobs.forget(id)
