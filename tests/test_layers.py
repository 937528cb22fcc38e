"""The structure that docs/architecture.md describes."""

import ast
import re
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from cvlint import domain, queries

ROOT = Path(__file__).parent.parent
PACKAGES = (ROOT / "cvlint", ROOT / "rules" / "cvlint_rules", ROOT / "server" / "cvlint_server")

_FILES = {"errors", "source", "config"}
_DOMAIN = {"source", "data", "domain"}
# Each part of `cvlint`, and the others that it may import.
BELOW = {
    "errors": set(),
    "patterns": set(),
    "source": {"errors"},
    "config": _FILES,
    "data": _FILES,
    "domain": _DOMAIN,
    "findings": _DOMAIN,
    "libraries": _FILES | _DOMAIN,
    "project": _FILES | {"libraries"},
    "interpreter": _DOMAIN | {"project", "libraries"},
    "queries": _DOMAIN,
    "plan": _DOMAIN | {"libraries", "queries"},
    "coverage": _DOMAIN | {"libraries", "project"},
    "fix": _FILES | _DOMAIN | {"libraries", "project", "queries", "findings"},
    "engine": _FILES
    | _DOMAIN
    | {"libraries", "project", "interpreter", "findings", "fix", "coverage"},
    "cli": _FILES | _DOMAIN | {"findings", "plan", "coverage", "engine"},
}
# One recursive data type: a table holds rows, which a split cut out of a table. These modules name
# each other's classes in annotations, so only their imports at run time can be put in order.
RECURSIVE_TYPES = {
    f"cvlint.domain.{name}"
    for name in ("values", "table", "rowsets", "row_tests", "overlap", "taint", "models", "events")
}
RULE_API = {"cvlint", "cvlint.fix", "cvlint.domain", "cvlint.queries"}


@cache
def modules():
    """The syntax tree of every source module, by its dotted name."""
    trees = {}
    for package in PACKAGES:
        for path in sorted(package.rglob("*.py")):
            name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
            trees[name.removesuffix(".__init__")] = ast.parse(path.read_text(encoding="utf-8"))
    return trees


def within(package):
    return [name for name in modules() if f"{name}.".startswith(f"{package}.")]


@cache
def imports_of(module):
    """Each module that it imports anywhere, with whether that is only for type checkers."""

    def walk(node, for_types):
        if isinstance(node, ast.Import):
            yield from ((alias.name, for_types) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield (inner if inner in modules() else node.module), for_types
        for_types |= isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from walk(child, for_types)

    return set(walk(modules()[module], False))


def imported_by(package, top):
    names = {name for module in within(package) for name, _ in imports_of(module)}
    return {name for name in names if name.partition(".")[0] == top}


def test_every_part_has_a_layer():
    assert {name.split(".")[1] for name in within("cvlint") if "." in name} == {*BELOW, "__main__"}


@pytest.mark.parametrize("part", BELOW)
def test_a_part_imports_only_what_lies_below_it(part):
    used = {name.split(".")[1] for name in imported_by(f"cvlint.{part}", "cvlint") - {"cvlint"}}
    assert used <= BELOW[part] | {part, "patterns"}


def test_there_is_no_import_circle():
    graph = {
        module: {
            name
            for name, for_types in imports_of(module)
            if not (for_types and {module, name} <= RECURSIVE_TYPES)
        }
        for module in modules()
    }
    # `prepare` raises CycleError, which names the modules.
    TopologicalSorter(graph).prepare()


def test_the_analyzer_imports_neither_rules_nor_server():
    assert not imported_by("cvlint", "cvlint_rules") | imported_by("cvlint", "cvlint_server")


def test_the_built_in_rules_import_only_the_rule_api():
    assert imported_by("cvlint_rules", "cvlint") <= RULE_API
    for top in ("libcst", "ast", "cvlint_rules", "cvlint_server"):
        assert not imported_by("cvlint_rules", top)


@pytest.mark.parametrize("package", [domain, queries], ids=lambda package: package.__name__)
def test_the_manual_names_all_of_the_rule_api(package):
    manual = (ROOT / "docs" / "writing-a-rule.md").read_text(encoding="utf-8")
    assert set(package.__all__) <= set(re.findall(r"`(\w+)", manual))


def test_the_server_imports_only_the_public_api():
    assert imported_by("cvlint_server", "cvlint") == {"cvlint"}


def test_no_two_classes_share_a_name():
    nodes = (node for tree in modules().values() for node in tree.body)
    counts = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


def test_folders_stay_small():
    assert len(list((ROOT / "cvlint").glob("*.py"))) <= 6
    files = (path for top in (*PACKAGES, ROOT / "tests") for path in top.rglob("*.*"))
    counts = Counter(
        path.parent
        for path in files
        if path.suffix != ".pyc" and not path.is_relative_to(ROOT / "tests" / "cases")
    )
    assert [folder for folder, count in counts.items() if count > 20] == []


def test_every_module_with_handlers_is_in_a_catalog():
    decorators = {"function", "handle_method", "table_method", "model_method", "handles"}
    with_handlers = {
        module
        for module in within("cvlint")
        for node in modules()[module].body
        for decorator in getattr(node, "decorator_list", ())
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func) in decorators
    }
    catalogs = ("cvlint.libraries.catalog", "cvlint.interpreter.catalog")
    assert with_handlers <= {name for each in catalogs for name, _ in imports_of(each)}


def _written(function):
    """The targets that a function assigns, and the containers that it changes in place."""
    for node in ast.walk(function):
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            yield node
        elif isinstance(node, ast.Attribute) and node.attr in ("update", "setdefault", "pop"):
            yield node.value


def test_a_handler_writes_to_the_values_that_it_is_given_only_through_the_heap():
    slots = "table|items|entries|complete|fields|params|fit|traits|marks|refined|children|names"
    found = []
    for module in (*within("cvlint.interpreter"), *within("cvlint.libraries")):
        for function in ast.walk(modules()[module]):
            if isinstance(function, ast.FunctionDef):
                given = {argument.arg for argument in function.args.args} - {"self"}
                for target in map(ast.unparse, _written(function)):
                    write = re.fullmatch(rf"(\w+)(\.\w+)*\.({slots})(\[.*\])?", target)
                    if write and write[1] in given:
                        found.append(f"{module}.{function.name}: {target}")
    assert found == []
