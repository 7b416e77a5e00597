"""What the server will not do, and how it says so."""

from http import HTTPStatus

from starlette.responses import Response

from redouble.bridge.errors import RedoubleError
from redouble.web.schemas.common import Failure, Problem


class HttpError(RedoubleError):
    """A request that is refused, with the status to answer it with."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def refusal(status: int, message: str) -> Response:
    body = Failure(error=Problem(message=message)).as_json()
    return Response(body, status, media_type="application/json")
