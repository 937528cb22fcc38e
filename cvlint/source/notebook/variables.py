"""The global variables that a marimo cell defines and reads."""

from __future__ import annotations

import ast
import warnings
from functools import lru_cache
from typing import NamedTuple

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Variables(NamedTuple):
    defined: frozenset[str]
    # Those that it does not define itself.
    read: frozenset[str]

    @property
    def shared(self) -> frozenset[str]:
        """A name that starts with an underscore stays in its cell."""
        return frozenset(name for name in self.defined if not name.startswith("_"))


def parse_quietly(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=1024)
def variables_of(code: str) -> Variables | None:
    """None if the code, which may be indented, does not parse."""
    tree = parse_quietly(code) or parse_quietly(f"if True:\n{code}")
    return _scope(list(tree.body)) if tree else None


def _scope(pending: list[ast.AST]) -> Variables:
    defined: set[str] = set()
    read: set[str] = set()
    handled: set[str] = set()
    while pending:
        node = pending.pop()
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Name):
            (defined if isinstance(node.ctx, ast.Store) else read).add(node.id)
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.arg):
            defined.add(node.arg)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            handled.add(node.name)
        elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
            defined.add(node.name)
        elif isinstance(node, (*_FUNCTIONS, ast.ClassDef, *_COMPREHENSIONS)):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                defined.add(node.name)
            read |= _scope(children).read
            children = _evaluated_outside(node)
        pending += children
    return Variables(frozenset(defined), frozenset(read - defined - handled))


def _evaluated_outside(node: ast.AST) -> list[ast.AST]:
    """In `def f(X=X)` and `[x for x in x]`, the last name is the enclosing scope's."""
    if isinstance(node, _FUNCTIONS):
        return [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    return [node.generators[0].iter] if isinstance(node, _COMPREHENSIONS) else []
