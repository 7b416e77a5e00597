"""Which of the native core's code paths to run."""

import os

from redouble._native import CodePath, fastest_code_path
from redouble.bridge.errors import InputError


def code_path() -> CodePath:
    choice = os.environ.get("REDOUBLE_CODE_PATH") or "fastest"
    if choice not in ("fastest", "portable"):
        raise InputError(f"REDOUBLE_CODE_PATH is '{choice}'; it can be 'fastest' or 'portable'")
    return CodePath.PORTABLE if choice == "portable" else fastest_code_path()
