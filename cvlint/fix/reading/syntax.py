"""Finding one's way in a chunk's tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache
from typing import TypeVar

import libcst as cst

from cvlint.source.document import Document
from cvlint.source.site import Site
from cvlint.source.span import Position, Span

T = TypeVar("T")
COMPREHENSIONS = (cst.ListComp, cst.SetComp, cst.DictComp, cst.GeneratorExp)
_TRIVIA = ("whitespace", "leading_lines", "lpar", "rpar", "comma", "header", "footer")
_ATOMS = (cst.Name, cst.Attribute, cst.Subscript, cst.Call, cst.List, cst.ListComp)


class CannotFix(Exception):
    """No edit is certain to run."""


def require(condition: object) -> None:
    if not condition:
        raise CannotFix


def known(value: T | None) -> T:
    if value is None:
        raise CannotFix
    return value


@cache
def _parts(kind: type[cst.CSTNode]) -> list[str]:
    return [f.name for f in fields(kind) if not any(word in f.name for word in _TRIVIA)]


def walk(site: Site) -> Iterator[Site]:
    """A node and all that it holds, parents first."""
    return map(site.at, nodes_in(site.node))


def nodes_in(*roots: cst.CSTNode) -> Iterator[cst.CSTNode]:
    pending = list(reversed(roots))
    while pending:
        yield (node := pending.pop())
        for part in reversed(_parts(type(node))):
            value = getattr(node, part)
            kind: type = type(value)
            if kind in (list, tuple):
                pending.extend(reversed(value))
            elif _is_a(kind, cst.CSTNode):
                pending.append(value)


@cache
def _is_a(kind: type, *kinds: type) -> bool:
    """`isinstance` is slow on libcst's classes, since they are abstract."""
    return issubclass(kind, kinds)


def ancestors(site: Site) -> Iterator[Site]:
    """What holds a node, innermost first."""
    return map(site.at, site.chunk.parse.layout.ancestors(site.node))


def enclosing(site: Site, *kinds: type[cst.CSTNode]) -> Site | None:
    nodes = site.chunk.parse.layout.ancestors(site.node)
    return next((site.at(node) for node in nodes if _is_a(type(node), *kinds)), None)


def holds(outer: Site, inner: Site) -> bool:
    if outer.chunk is not inner.chunk:
        return False
    around = inner.chunk.parse.layout.ancestors(inner.node)
    return outer.node is inner.node or any(node is outer.node for node in around)


def place(site: Site) -> tuple[int, Position]:
    """Sorts sites as they stand in the document."""
    span = site.span
    return span.cell or 0, span.start


def between(like: Span, start: Position, end: Position) -> Span:
    return like._replace(start=start, end=end)


def block_of(statement: Site) -> Sequence[Site]:
    """A statement and its siblings. At the top level they are those of all cells."""
    parent = statement.parent
    if parent and isinstance(parent.node, cst.IndentedBlock):
        return [statement.at(node) for node in parent.node.body]
    chunks = statement.chunk.document.chunks
    return [Site(chunk, node) for chunk in chunks for node in chunk.statements]


def callee(call: Site) -> str:
    """The last name of what is called: "fit" for `model.fit(X)`. Empty for anything else."""
    function = call.node.func if isinstance(call.node, cst.Call) else None
    name = function.attr if isinstance(function, cst.Attribute) else function
    return name.value if isinstance(name, cst.Name) else ""


def calls_in(document: Document, *names: str) -> Iterator[Site]:
    """Every call of a function or method with one of the names."""
    for chunk in document.chunks:
        for node in chunk.statements if any(name in chunk.parse.code for name in names) else ():
            yield from (site for site in walk(Site(chunk, node)) if callee(site) in names)


def receiver(site: Site) -> Site | None:
    """`a` in `a.f(...)`, `a.f` and `a[...]`."""
    node = site.node.func if isinstance(site.node, cst.Call) else site.node
    return site.at(node.value) if isinstance(node, cst.Attribute | cst.Subscript) else None


def method_call_on(site: Site) -> Site | None:
    """`a.f(...)`, given `a`."""
    call = site.parent and site.parent.parent
    return call if call and isinstance(call.node, cst.Call) and receiver(call) == site else None


def assigned_to(value: Site) -> Site | None:
    """`target` in `target = value`."""
    node = value.parent and value.parent.node
    if isinstance(node, cst.Assign) and node.value is value.node and len(node.targets) == 1:
        return value.at(node.targets[0].target)
    is_annotated = isinstance(node, cst.AnnAssign) and node.value is value.node
    return value.at(node.target) if isinstance(node, cst.AnnAssign) and is_annotated else None


def elements(site: Site | None) -> list[Site]:
    """The items of a written tuple or list that has no `*`."""
    if not site or not isinstance(site.node, cst.Tuple | cst.List):
        return []
    items = site.node.elements
    is_plain = all(isinstance(item, cst.Element) for item in items)
    return [site.at(item.value) for item in items] if is_plain else []


def operand(site: Site) -> str:
    """An expression's text, ready to take `.attribute` or `[index]`."""
    return site.text if isinstance(site.node, _ATOMS) else f"({site.text})"
