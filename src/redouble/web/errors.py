"""What the server will not do, and how it says so."""

from http import HTTPStatus

from starlette.responses import Response

from redouble.bridge.errors import RedoubleError
from redouble.web.schemas.common import Problem


class HttpError(RedoubleError):
    """A request that is refused, with the status to answer it with."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def problem_json(problem: Problem) -> bytes:
    return b'{"error":%s}' % problem.as_json()


def refusal(status: int, message: str) -> Response:
    body = problem_json(Problem(message=message))
    return Response(body, status, media_type="application/json")
