"""Finds the programs that the tests compare with."""

import os
import shutil

import pytest


def missing_reference(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def reference_program(name):
    path = shutil.which(name, path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
    if path is None:
        missing_reference(f"needs {name}, from Debian's {name.partition('.')[0]} package")
    return path
