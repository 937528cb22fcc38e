"""Imports of libraries and of the project's own modules."""

from __future__ import annotations

from pathlib import Path

import libcst as cst

from cvlint.domain.values import External, Unknown, Value
from cvlint.interpreter.machine import STATEMENTS, Machine, handles
from cvlint.interpreter.scopes import LazyImport, Module
from cvlint.libraries.names import KNOWN_LIBRARIES
from cvlint.source.site import Site


def _dotted(node: cst.BaseExpression | None) -> str:
    if type(node) is cst.Attribute:
        return f"{_dotted(node.value)}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else ""


def project_module(
    machine: Machine, importer: Path, name: str, level: int, site: Site
) -> Module | None:
    path = machine.modules.find(importer, name, level, machine.import_path)
    if path is None:
        return None
    return machine.loaded.setdefault(path, Module(path, site))


def _import(machine: Machine, name: str, level: int, node: cst.CSTNode) -> Value:
    if not level:
        machine.row_methods.update(machine.models.row_methods(name.partition(".")[0]))
    if level or name.partition(".")[0] not in KNOWN_LIBRARIES:
        importer = machine.frame.chunk.document.path
        if module := project_module(machine, importer, name, level, machine.site(node)):
            return module
    return Unknown() if level else External(name)


@handles(STATEMENTS, cst.Import)
def import_statement(machine: Machine, node: cst.Import) -> None:
    for alias in node.names:
        name = _dotted(alias.name)
        if not alias.asname:
            name = name.partition(".")[0]
        machine.bind(
            _dotted(alias.asname.name) if alias.asname else name, _import(machine, name, 0, node)
        )


@handles(STATEMENTS, cst.ImportFrom)
def import_from(machine: Machine, node: cst.ImportFrom) -> None:
    source = _import(machine, _dotted(node.module), len(node.relative), node)
    if isinstance(node.names, cst.ImportStar):
        machine.frame.scope.module.stars.append(source)
        return
    for alias in node.names:
        name = _dotted(alias.name)
        value: Value = Unknown()
        if isinstance(source, Module):
            value = LazyImport(source, name)
        elif isinstance(source, External):
            value = External(f"{source.name}.{name}")
        machine.bind(_dotted(alias.asname.name) if alias.asname else name, value)
