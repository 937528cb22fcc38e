"""Finds scoring calls and unmodelled libraries by their syntax, whatever the interpreter did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Set

import libcst as cst

from cvlint.coverage.names import (
    UNMODELLED_LIBRARIES,
    count_scoring_calls,
    is_scoring_name,
    unmodelled_library,
)
from cvlint.project.imports import imported_names
from cvlint.source.document import Document
from cvlint.source.parsing.parse import Parse
from cvlint.source.site import Site, last_name

_PACKAGES = {name.partition(".")[0] for name in UNMODELLED_LIBRARIES}


def scoring_calls(document: Document, seen: Set[Site]) -> Iterator[Site]:
    """Those that are not among `seen`."""
    known = Counter(site.chunk for site in seen if _is_scoring_call(site.node))
    for chunk in document.chunks:
        # Finding the nodes is costly, and needless if the text has no further call.
        if chunk.statements and chunk.parse.once(_count_scoring_calls) > known[chunk]:
            sites = (Site(chunk, node) for node in chunk.parse.once(_scoring_nodes))
            yield from (site for site in sites if site not in seen)


def _count_scoring_calls(parse: Parse) -> int:
    return count_scoring_calls(parse.code)


def _scoring_nodes(parse: Parse) -> list[cst.Call]:
    parts = [part for _, part in parse.parts if part.once(_count_scoring_calls)] or [parse]
    return [it for part in parts for it in part.layout.nodes_of(cst.Call) if _is_scoring_call(it)]


def _is_scoring_call(node: cst.CSTNode) -> bool:
    if type(node) is not cst.Call:
        return False
    return is_scoring_name("." * (type(node.func) is cst.Attribute) + last_name(node))


def library_imports(document: Document) -> dict[str, Site]:
    """Each modelling library that cvlint has no model for, and a statement that imports it."""
    found: dict[str, Site] = {}
    for chunk in document.chunks:
        if "import" in chunk.parse.code and chunk.parse.once(_imports_a_library):
            layout = chunk.parse.layout
            for node in (*layout.nodes_of(cst.Import), *layout.nodes_of(cst.ImportFrom)):
                site = Site(chunk, node)
                for library in filter(None, map(unmodelled_library, imported_names(site.code))):
                    found.setdefault(library, site)
    return found


def _imports_a_library(parse: Parse) -> bool:
    return not _PACKAGES.isdisjoint(name.partition(".")[0] for name in imported_names(parse.code))


def step_name(site: Site) -> str:
    """A name for an expression that holds no string or number from the code."""
    node = site.node
    if isinstance(node, cst.Subscript):
        return f"{last_name(node.value)}[...]"
    if isinstance(node, cst.Call | cst.Attribute):
        return last_name(node) or "(...)"
    if isinstance(node, cst.FunctionDef):
        return node.name.value
    return "[...]" if isinstance(node, cst.List | cst.ListComp) else "..."
