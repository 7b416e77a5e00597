"""This stays only until the table's tests have moved."""

from redouble.cli.messages import tell

__all__ = ["tell"]
