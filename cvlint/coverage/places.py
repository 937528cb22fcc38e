"""Finds scoring calls and unmodelled libraries by their syntax, whatever the interpreter did."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from cvlint.coverage.names import SCORING_CALL, UNMODELLED_LIBRARIES, unmodelled_library
from cvlint.project.imports import imported_names
from cvlint.source.document import Document
from cvlint.source.site import Site

_PACKAGES = {name.partition(".")[0] for name in UNMODELLED_LIBRARIES}


def scoring_calls(document: Document) -> Iterator[Site]:
    for chunk in document.chunks:
        if chunk.statements and SCORING_CALL.search(chunk.parse.code):
            for node in chunk.parse.layout.nodes_of(cst.Call):
                dot = "." if isinstance(node.func, cst.Attribute) else ""
                if SCORING_CALL.search(f"{dot}{last_name(node)}("):
                    yield Site(chunk, node)


def library_imports(document: Document) -> dict[str, Site]:
    """Each modelling library that cvlint has no model for, and a statement that imports it."""
    found: dict[str, Site] = {}
    for chunk in document.chunks:
        code = chunk.parse.code
        if "import" in code and not _PACKAGES.isdisjoint(
            name.partition(".")[0] for name in imported_names(code)
        ):
            layout = chunk.parse.layout
            for node in (*layout.nodes_of(cst.Import), *layout.nodes_of(cst.ImportFrom)):
                site = Site(chunk, node)
                for library in filter(None, map(unmodelled_library, imported_names(site.code))):
                    found.setdefault(library, site)
    return found


def last_name(node: cst.CSTNode) -> str:
    """The function, attribute or variable that an expression ends in. Empty for other kinds."""
    if isinstance(node, cst.Call):
        node = node.func
    if isinstance(node, cst.Attribute):
        node = node.attr
    return node.value if isinstance(node, cst.Name) else ""


def step_name(site: Site) -> str:
    """A name for an expression that holds no string or number from the code."""
    node = site.node
    if isinstance(node, cst.Subscript):
        return f"{last_name(node.value)}[...]"
    if isinstance(node, cst.Call | cst.Attribute):
        return last_name(node) or "(...)"
    if isinstance(node, cst.FunctionDef):
        return f"the caller of {node.name.value}"
    return "[...]" if isinstance(node, cst.List | cst.ListComp) else "..."
