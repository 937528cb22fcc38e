"""Where the nodes of a syntax tree are in its code, and what holds them."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, Self, TypeVar, cast

import libcst as cst

from cvlint.patterns import Pattern
from cvlint.source.span import Position

N = TypeVar("N", bound=cst.CSTNode)

_BLANK = Pattern(r"(?:[ \t\f\n]++|\\\n|#.*+)*+")
_MAY_START_BLANK = (cst.FormattedStringText, cst.TemplatedStringText, cst.Comment)


class Layout(ABC):
    @abstractmethod
    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None: ...

    @abstractmethod
    def nodes_of(self, kind: type[N]) -> list[N]:
        """Every node of a kind that has children, without another walk of the tree."""

    @abstractmethod
    def range(self, node: cst.CSTNode, parentheses: int) -> tuple[Position, Position]:
        """The node's start and end, with up to that many of its own pairs of parentheses."""

    def ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while (parent := self.parent(node)) is not None:
            yield (node := parent)


class TokenLayout(Layout):
    """Lets libcst generate the code, and follows its tokens in the real text.

    This stands in for libcst's `CodegenState`. Its `PositionProvider` is slower, and drifts where
    the generated whitespace is not the original's.
    """

    default_indent = ""
    default_newline = "\n"
    provider = None

    def __init__(self, code: str, statements: Sequence[cst.BaseStatement]) -> None:
        self._code = code
        self._offset = 0
        self._row_starts = [0, *(found.end() for found in re.finditer("\n", code))]
        # Start, end and parent. By id, since hashing a node runs Python code.
        self._places: dict[int, tuple[int, int, cst.CSTNode | None]] = {}
        self._open_nodes: list[tuple[cst.CSTNode | None, int]] = [(None, 0)]
        self._open_extents: list[tuple[cst.CSTNode, int, Any, Any]] = []
        for statement in statements:
            statement._codegen(cast(Any, self))

    def holds(self, node: cst.CSTNode) -> bool:
        return id(node) in self._places

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        return self._places[id(node)][2]

    def nodes_of(self, kind: type[N]) -> list[N]:
        parents = (parent for _, _, parent in self._places.values())
        return list({id(node): node for node in parents if type(node) is kind}.values())

    def range(self, node: cst.CSTNode, parentheses: int) -> tuple[Position, Position]:
        first = last = node
        if pairs := parentheses and min(parentheses, len(_parentheses(node, "lpar"))):
            first, last = _parentheses(node, "lpar")[-pairs], _parentheses(node, "rpar")[pairs - 1]
        start, end = self._places[id(first)][0], self._places[id(last)][1]
        if type(node) not in _MAY_START_BLANK:
            start = min(self._after_blank(start), end)
        return self._position(start), self._position(end)

    def _after_blank(self, offset: int) -> int:
        blank = _BLANK.match(self._code, offset)
        assert blank
        return blank.end()

    def _position(self, offset: int) -> Position:
        row = bisect_right(self._row_starts, offset)
        return Position(row, offset - self._row_starts[row - 1] + 1)

    # What follows is called by libcst.

    def add_token(self, value: str) -> None:
        if self._code.startswith(value, self._offset):
            self._offset += len(value)
        elif token := value.strip(" \t\f\n\\"):
            start = self._after_blank(self._offset)
            if self._code.startswith(token, start):
                self._offset = start + len(token)

    def add_indent_tokens(self, _indent: str = "") -> None:
        """The next token skips the real indentation."""

    increase_indent = decrease_indent = add_indent_tokens

    def before_codegen(self, node: cst.CSTNode) -> None:
        self._open_nodes.append((node, self._offset))

    def after_codegen(self, node: cst.CSTNode) -> None:
        start = self._open_nodes.pop()[1]
        self._places.setdefault(id(node), (start, self._offset, self._open_nodes[-1][0]))

    def record_syntactic_position(
        self,
        node: cst.CSTNode,
        *,
        start_node: cst.CSTNode | None = None,
        end_node: cst.CSTNode | None = None,
    ) -> Self:
        self._open_extents.append((node, self._offset, start_node, end_node))
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, error_type: object, *_: object) -> None:
        node, start, start_node, end_node = self._open_extents.pop()
        if error_type is None:
            self._places[id(node)] = (
                start if start_node is None else self._places[id(start_node)][0],
                self._offset if end_node is None else self._places[id(end_node)][1],
                self._open_nodes[-2][0],
            )


def lay_out(code: str, statements: Sequence[cst.BaseStatement]) -> TokenLayout:
    try:
        return TokenLayout(code, statements)
    except RecursionError:
        # Python 3.12 and 3.13 cap calls that pass through C, whatever the recursion limit is, and
        # libcst makes one for each level of the tree. `_generate` is the same step without it.
        from unittest.mock import patch

        with patch.object(cst.CSTNode, "_codegen", _generate):
            return TokenLayout(code, statements)


def _generate(node: cst.CSTNode, state: Any, **options: Any) -> None:
    state.before_codegen(node)
    type(node)._codegen_impl(node, state, **options)
    state.after_codegen(node)


def _parentheses(node: cst.CSTNode, side: str) -> Sequence[cst.CSTNode]:
    found = getattr(node, side, ())
    return found if isinstance(found, Sequence) else ()
