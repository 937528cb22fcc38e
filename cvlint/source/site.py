"""A node of a chunk, with the way back to the user's text."""

from __future__ import annotations

import sys
from pathlib import Path

import libcst as cst

from cvlint.source.document import Chunk
from cvlint.source.parsing.parse import Parse
from cvlint.source.span import Span

_NO_MODULE = cst.Module([])


class Site:
    """Its position is computed lazily."""

    __slots__ = ("assumption", "caller", "chunk", "node")

    def __init__(
        self, chunk: Chunk, node: cst.CSTNode, caller: Site | None = None, assumption: str = ""
    ) -> None:
        self.chunk = chunk
        self.node = node
        # The call or import through which the interpreter came here.
        self.caller = caller
        # What was guessed about the code here, as a clause: "this branch runs".
        self.assumption = assumption

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Site) and self.node is other.node and self.chunk is other.chunk

    def __hash__(self) -> int:
        return hash((id(self.chunk), id(self.node)))

    def __repr__(self) -> str:
        path, cell, (row, column), _ = self.span
        return f"<Site {path.name}:{f'cell {cell}:' if cell else ''}{row}:{column} {self.text!r}>"

    @property
    def span(self) -> Span:
        """As in `ast`: without the parentheses around it, except a tuple's or a generator's."""
        return self._span(parentheses=type(self.node) in (cst.Tuple, cst.GeneratorExp))

    @property
    def outer_span(self) -> Span:
        """With all the parentheses around it."""
        return self._span(parentheses=sys.maxsize)

    @property
    def text(self) -> str:
        return self.chunk.document.text(self.span)

    @property
    def code(self) -> str:
        """The node as plain Python. Unlike `text`, it needs no positions to be worked out."""
        return self.chunk.parse.once(_code_of, self.node)

    @property
    def last_name(self) -> str:
        """The function, attribute or variable that an expression ends in. Empty for other kinds."""
        return last_name(self.node)

    @property
    def parent(self) -> Site | None:
        node = self.chunk.parse.layout.parent(self.node)
        return None if node is None else Site(self.chunk, node, self.caller)

    @property
    def statement(self) -> Site:
        """The innermost line or compound statement that holds it."""
        site = self
        while not isinstance(site.node, cst.BaseStatement) and (parent := site.parent):
            site = parent
        return site

    @property
    def call_path(self) -> tuple[Site, ...]:
        """This site, then the calls and imports that led to it."""
        path = [self]
        while caller := path[-1].caller:
            path.append(caller)
        return tuple(path)

    @property
    def stage_path(self) -> Path:
        """The script or notebook whose run came to this site."""
        return self.call_path[-1].chunk.document.path

    def seen_from(self, path: Path) -> Site | None:
        """This site if it is in that file, or else the nearest call there that led to it."""
        return next((at for at in self.call_path if at.chunk.document.path == path), None)

    def at(self, node: cst.CSTNode) -> Site:
        return Site(self.chunk, node, self.caller)

    def assuming(self, assumption: str) -> Site:
        """The same place, for a fact that is a guess. A finding that cites it is only advice."""
        return Site(self.chunk, self.node, self.caller, assumption)

    def _span(self, parentheses: int) -> Span:
        return self.chunk.document.once(_span_of, self.chunk, self.node, parentheses)


def _code_of(_: Parse, node: cst.CSTNode) -> str:
    return _NO_MODULE.code_for_node(node)


def _span_of(chunk: Chunk, node: cst.CSTNode, parentheses: int) -> Span:
    return chunk.span(*chunk.parse.layout.range(node, parentheses))


def last_name(node: cst.CSTNode) -> str:
    """The function, attribute or variable that an expression ends in. Empty for other kinds."""
    if isinstance(node, cst.Call):
        node = node.func
    if isinstance(node, cst.Attribute):
        node = node.attr
    return node.value if isinstance(node, cst.Name) else ""
