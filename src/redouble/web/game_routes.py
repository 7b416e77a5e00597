"""The routes of a game with three robots. The deals stay on the server."""

import secrets
from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from redouble.web.errors import HttpError
from redouble.web.games import Games
from redouble.web.handlers import game as playing
from redouble.web.jobs import LONG, SHORT, Task
from redouble.web.replies import JobResponse, job_route
from redouble.web.schemas.boards import Download
from redouble.web.schemas.games import GameView, Hint, Move, NewGame

router = APIRouter(prefix="/games")


async def _games(request: Request) -> Games:
    games: Games = request.app.state.games
    return games


Kept = Annotated[Games, Depends(_games)]


@router.post("", **job_route(GameView))
async def start_game(order: NewGame, games: Kept) -> Response:
    """Deals or reads the boards. If a robot is to call first, send the move `resume`."""
    games.make_room()
    key = secrets.token_urlsafe(16)
    work = partial(playing.start, order, key)
    return JobResponse(Task(work, LONG, key, partial(games.keep, key)))


@router.get("/{id}", response_model=GameView)
async def game(id: str, games: Kept) -> Response:
    """The game as it stands."""
    return Response(games.get(id).view, media_type="application/json")


@router.post("/{id}/moves", **job_route(GameView))
async def move(id: str, move: Move, games: Kept) -> Response:
    """Makes the player's move. Each call and card after it is reported as progress."""
    saved = games.get(id)
    if move.revision not in (None, saved.revision):
        message = "the game had moved on, perhaps in another tab, so that move was not made"
        raise HttpError(HTTPStatus.CONFLICT, message)
    work = partial(playing.move, saved.game, move)
    return JobResponse(Task(work, SHORT, id, partial(games.keep, id)))


@router.post("/{id}/hint", **job_route(Hint))
async def hint(id: str, games: Kept) -> Response:
    """What a robot would do at the player's turn, knowing only what the player knows."""
    return JobResponse(Task(partial(playing.hint, games.get(id).game), SHORT))


@router.get("/{id}/record", **job_route(Download))
async def record(id: str, games: Kept) -> Response:
    """The finished boards, as PBN."""
    return JobResponse(Task(partial(playing.record, games.get(id).game), SHORT))


@router.delete("/{id}", status_code=HTTPStatus.NO_CONTENT)
async def end_game(id: str, games: Kept, request: Request) -> None:
    """Forgets the game."""
    games.get(id)
    games.remove(id)
    await request.app.state.jobs.forget(id)
