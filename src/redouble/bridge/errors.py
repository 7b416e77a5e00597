"""Errors whose message is meant for the user."""


class RedoubleError(Exception):
    """The base of every error whose message is meant for the user."""

    def report(self) -> str:
        return f"error: {self}"


class InputError(RedoubleError):
    """Something the user gave cannot be used."""


class MalformedError(InputError):
    """Text that cannot be read."""


class IllegalError(InputError):
    """Input that reads well, but that the laws of bridge or of arithmetic forbid."""


class CancelledError(RedoubleError):
    """Work was told to stop before it had the answer."""
