"""Helpers to navigate a chunk's syntax tree and a call's arguments."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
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
_ATOMS = (cst.Name, cst.Attribute, cst.Subscript, cst.Call)


class CannotFix(Exception):
    """No edit is certain to run."""


def require(condition: object) -> None:
    if not condition:
        raise CannotFix


def known(value: T | None) -> T:
    if value is None:
        raise CannotFix
    return value


def node_of(site: Site, kind: type[T]) -> T:
    """Gives up on a node of any other kind."""
    return known(site.node if isinstance(site.node, kind) else None)


def is_name(site: Site | None) -> bool:
    return site is not None and type(site.node) is cst.Name


@cache
def _parts(kind: type[cst.CSTNode]) -> list[str]:
    return [f.name for f in fields(kind) if not any(word in f.name for word in _TRIVIA)]


def walk(site: Site) -> Iterator[Site]:
    """A node and all its descendants, parents first."""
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
    return any(each in kind.__mro__ for each in kinds)


def ancestors(site: Site) -> Iterator[Site]:
    """The nodes that enclose a node, innermost first."""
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
    """Sorts sites by the order in which their cells run, and then as they stand in the cell."""
    return site.chunk.rank, site.span.start


def between(like: Span, start: Position, end: Position) -> Span:
    return like._replace(start=start, end=end)


def text_with(outer: Site, inner: Site, new: str) -> str:
    """A node's text, with other text in place of one of its parts."""
    span, text = outer.span, outer.chunk.document.text
    return (
        text(span._replace(end=inner.span.start)) + new + text(span._replace(start=inner.span.end))
    )


def mentions(document: Document, pattern: str) -> bool:
    """Whether a regular expression matches anywhere, also in strings and magics."""
    return document.once(_mentions, document, pattern)


def _mentions(document: Document, pattern: str) -> bool:
    return any(re.search(pattern, cell.text, re.MULTILINE) for cell in document.cells)


def block_of(statement: Site) -> Sequence[Site]:
    """A statement and its siblings. At the top level they are those of all cells."""
    parent, document = statement.parent, statement.chunk.document
    if parent and isinstance(parent.node, cst.IndentedBlock):
        return [statement.at(node) for node in parent.node.body]
    return document.once(_top_level, document)


def _top_level(document: Document) -> list[Site]:
    return [Site(chunk, node) for chunk in document.chunks for node in chunk.statements]


def are_siblings(one: Site, other: Site) -> bool:
    """Whether two statements stand in one block."""
    return one.chunk.document is other.chunk.document and one.parent == other.parent


def statements_between(first: Site, last: Site) -> Sequence[Site]:
    """The statements of `last`'s block from `first` up to, but not including, `last`."""
    block = block_of(last)
    start, stop = (bisect_left(block, place(each), key=place) for each in (first, last))
    return block[start:stop]


def function_of(call: Site) -> Site:
    return call.at(node_of(call, cst.Call).func)


def callee(call: Site) -> str:
    """The last name of what is called: "fit" for `model.fit(X)`. Empty for anything else."""
    function = call.node.func if isinstance(call.node, cst.Call) else None
    name = function.attr if isinstance(function, cst.Attribute) else function
    return name.value if isinstance(name, cst.Name) else ""


def calls_in(document: Document, *names: str) -> list[Site]:
    """Every call of a function or method with one of the names."""
    return document.once(_calls_in, document, names)


def _calls_in(document: Document, names: tuple[str, ...]) -> list[Site]:
    chunks = (c for c in document.chunks if any(name in c.parse.code for name in names))
    sites = (Site(chunk, node) for chunk in chunks for node in nodes_in(*chunk.statements))
    return [site for site in sites if callee(site) in names]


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
    if isinstance(node, cst.AnnAssign) and node.value is value.node:
        return value.at(node.target)
    return None


def elements(site: Site | None) -> list[Site]:
    """The items of a written tuple or list that has no `*`."""
    if not site or not isinstance(site.node, cst.Tuple | cst.List):
        return []
    items = site.node.elements
    is_plain = all(isinstance(item, cst.Element) for item in items)
    return [site.at(item.value) for item in items] if is_plain else []


def operand(site: Site) -> str:
    """An expression's text, parenthesised if needed to take `.attribute` or `[index]`."""
    node, text = site.node, site.text
    is_bracketed = isinstance(node, cst.List | cst.ListComp) or (
        isinstance(node, cst.Tuple) and node.lpar
    )
    return text if is_bracketed or (isinstance(node, _ATOMS) and "\n" not in text) else f"({text})"


def arguments_of(call: Site) -> Sequence[cst.Arg]:
    return node_of(call, cst.Call).args


def positional(call: Site) -> list[Site]:
    require(not any(each.star == "*" for each in arguments_of(call)))
    return [call.at(each.value) for each in arguments_of(call) if not (each.keyword or each.star)]


def keywords(call: Site) -> dict[str, Site]:
    return {each.keyword.value: call.at(each.value) for each in arguments_of(call) if each.keyword}


def argument(call: Site, name: str, position: int | None = None) -> Site | None:
    """An argument's value. Gives up where it may be hidden in `*args` or `**options`."""
    if found := keywords(call).get(name):
        return found
    if position is not None and position < len(given := positional(call)):
        return given[position]
    require(not any(each.star == "**" for each in arguments_of(call)))
    return None


def passes_only(call: Site, names: Collection[str]) -> bool:
    """Whether a call passes only features, labels and these keywords: no other per-row data."""
    return (
        all(name in names for name in keywords(call))
        and not any(each.star for each in arguments_of(call))
        and all(isinstance(each.node, cst.Integer) for each in positional(call)[2:])
    )
