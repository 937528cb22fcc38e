"""Imports run one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Each part of the package, and those that it may import. The modules at its top are the engine.
BELOW = {
    "source": set(),
    "evidence": {"source"},
    "trace": {"source", "evidence"},
    "libraries": {"source", "evidence", "trace"},
    "flow": {"source", "evidence", "trace", "libraries"},
    "plan": {"source", "evidence", "trace", "libraries", "findings"},
    "fix": {"source", "evidence", "trace", "libraries", "findings", "lazy_exports", "neighbours"},
}


def imports_in(folder):
    """The dotted name of everything imported, with the file that imports it."""
    for path in sorted((ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                yield path.name, (prefix + alias.name).split(".")


@pytest.mark.parametrize("part", BELOW)
def test_a_part_imports_only_what_lies_below_it(part):
    used = {name[1] for _, name in imports_in(f"cvlint/{part}") if name[0] == "cvlint"}
    assert used <= BELOW[part] | {part}


def test_the_analyzer_imports_neither_rules_nor_server():
    assert not {name[0] for _, name in imports_in("cvlint")} & {"cvlint_rules", "cvlint_server"}


def test_rules_ask_the_trace_and_never_read_syntax_or_each_other():
    names = [name for _, name in imports_in("rules")]
    assert not {name[0] for name in names} & {"libcst", "ast", "cvlint_rules", "cvlint_server"}
    assert not {name[1] for name in names if name[0] == "cvlint"} & {"flow", "libraries", "cli"}


def test_the_server_imports_only_the_public_api():
    assert [
        each for each in imports_in("server") if each[1][0] == "cvlint" and len(each[1]) > 2
    ] == []
