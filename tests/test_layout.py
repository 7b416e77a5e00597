"""The rules of docs/internals/architecture.md that import-linter cannot hold."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from tests.support.common import ROOT


def modules_under(folder, top):
    return {
        ".".join(path.relative_to(top).with_suffix("").parts): ast.parse(path.read_bytes())
        for path in folder.rglob("*.py")
    }


@pytest.fixture(scope="module")
def source():
    return modules_under(ROOT / "src", ROOT / "src")


def imported_by(tree):
    """Wherever the import stands. For `from a import b` it gives both `a` and `a.b`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def public_classes(source):
    """But for the web's schemas, each of which is named for the thing that it carries."""
    for name, tree in source.items():
        for node in () if name.startswith("redouble.web.schemas.") else tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                yield name, node


@pytest.mark.slow
def test_no_modules_import_each_other_in_a_cycle(source):
    imports = {name: source.keys() & imported_by(tree) for name, tree in source.items()}
    assert len(list(TopologicalSorter(imports).static_order())) == len(source)


@pytest.mark.slow
def test_a_class_name_has_one_meaning(source):
    homes = defaultdict(list)
    for name, node in public_classes(source):
        homes[node.name].append(name)
    assert {name: each for name, each in homes.items() if len(each) > 1} == {}


def test_modules_and_classes_say_what_they_are_for(source):
    silent = [name for name, tree in source.items() if not ast.get_docstring(tree)]
    silent += [node.name for _, node in public_classes(source) if not ast.get_docstring(node)]
    assert silent == []


@pytest.mark.slow
def test_tests_import_neither_other_tests_nor_the_benchmarks():
    wrong = [
        (name, imported)
        for name, tree in modules_under(ROOT / "tests", ROOT).items()
        for imported in imported_by(tree)
        if imported.split(".")[0] in ("tests", "bench") and not imported.startswith("tests.support")
    ]
    assert wrong == []
