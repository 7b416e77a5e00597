"""A job as an HTTP response: its result alone, or a line for each report as well."""

import asyncio
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from redouble.web.jobs import Job, Jobs, Task
from redouble.web.schemas.common import Failure
from redouble.web.worker import Message

LINES = "application/x-ndjson"
FAILURES: dict[int | str, dict[str, Any]] = {
    "default": {"model": Failure, "description": "A refusal, with its cause"}
}


class JobResponse(Response):
    """A response that runs a job: it starts when this is sent, and ends if the client goes away."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        jobs: Jobs = scope["app"].state.jobs
        job = jobs.start(self._task)
        watch = asyncio.create_task(_stop_when_gone(job, receive))
        try:
            wants_lines = LINES in Headers(scope=scope).get("accept", "")
            message = await job.next_message()
            if wants_lines and message.kind != "error":
                await _send_lines(job, message, send)
                return
            while not message.is_last:
                message = await job.next_message()
            body = message.body if message.kind == "result" else _line(message)
            await Response(body, message.status, media_type="application/json")(
                scope, receive, send
            )
        finally:
            watch.cancel()
            job.stop(HTTPStatus.CONFLICT, "cancelled")


async def _stop_when_gone(job: Job, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    job.stop(HTTPStatus.CONFLICT, "cancelled")


async def _send_lines(job: Job, message: Message, send: Send) -> None:
    headers = [(b"content-type", LINES.encode())]
    await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": headers})
    while not message.is_last:
        await send({"type": "http.response.body", "body": _line(message), "more_body": True})
        message = await job.next_message()
    await send({"type": "http.response.body", "body": _line(message)})


def _line(message: Message) -> bytes:
    return b'{"%s":%s}\n' % (message.kind.encode(), message.body)


def job_route(model: type[BaseModel]) -> dict[str, Any]:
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
