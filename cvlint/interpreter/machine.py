"""The interpreter's state, and its dispatch on the type of a node."""

from __future__ import annotations

import builtins
from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Any, TypeVar

import libcst as cst

from cvlint.domain.heap import materialize
from cvlint.domain.loss import LossCause
from cvlint.domain.table import Table
from cvlint.domain.trace import Trace
from cvlint.domain.values import NONE, Const, External, Rows, Unknown, Value
from cvlint.interpreter.budget import Budget
from cvlint.interpreter.dispatch import conventional_meaning, is_known_name
from cvlint.interpreter.losses import lost, note_rows
from cvlint.interpreter.scopes import Class, Frame, Function, LazyImport, Module, Scope
from cvlint.interpreter.unknown_code import pass_to_unknown_code
from cvlint.libraries.state import State
from cvlint.project.modules import Modules
from cvlint.source.site import Site
from cvlint.source.stack import stop_if_abandoned

BUILTINS: dict[str, Value] = {
    **{name: External(f"builtins.{name}") for name in (*dir(builtins), "display")},
    "None": NONE,
    "True": Const(True),
    "False": Const(False),
}
# Statements that the calls and loops of one top-level statement may run, and of a whole check.
STEPS_PER_CHUNK = 30_000
STEPS_PER_CHECK = 150_000
MOST_NAMES = 400


class Exit(Enum):
    """How a statement leaves its block, if it does."""

    RETURN = auto()
    RAISE = auto()
    BREAK = auto()
    CONTINUE = auto()


EXPRESSIONS: dict[type, Callable[[Machine, Any], Value]] = {}
STATEMENTS: dict[type, Callable[[Machine, Any], Exit | None]] = {}
F = TypeVar("F")


def handles(table: dict[type, Any], *types: type) -> Callable[[F], F]:
    def enter(handler: F) -> F:
        table.update(dict.fromkeys(types, handler))
        return handler

    return enter


class Machine(State):
    frame: Frame
    skips_idle_code = True

    def __init__(self, trace: Trace, modules: Modules) -> None:
        super().__init__(trace, modules.root)
        self.modules = modules
        self.has_extracts = trace.evidence.has_extracts
        self.loaded: dict[Path, Module] = {}
        # The checked document's own definitions, and how often each function has run.
        self.definitions: dict[Hashable, Function | Class] = {}
        self.runs: dict[Hashable, int] = {}
        # The loops of which passes were left out, each with its scope and what it walks.
        self.cut_loops: dict[Site, tuple[Scope, Value]] = {}
        self.calls = 0
        self.running: list[Hashable] = []
        self.budget = Budget()
        self.steps = 0
        # The statements of switched-off paths, which are counted apart.
        self.steps_off = 0
        self.step_limit = STEPS_PER_CHUNK

    @property
    def is_out_of_budget(self) -> bool:
        """Past the budget, calls are not entered and loops run once."""
        if self.steps <= self.step_limit:
            return False
        self.trace.out_of_budget = True
        return True

    def renew_budget(self) -> None:
        stop_if_abandoned()
        most = STEPS_PER_CHECK + 50 * len(self.trace.document.chunks)
        self.step_limit = min(self.steps + STEPS_PER_CHUNK, most)

    def site(self, node: cst.CSTNode) -> Site:
        frame = self.frame
        return Site(frame.chunk, node, frame.caller, self.assumption)

    def evaluate(self, node: cst.CSTNode) -> Value:
        # Fast path: names are half of all expressions.
        if type(node) is cst.Name:
            return self.lookup(node.value)
        handler = EXPRESSIONS.get(type(node))
        value = handler(self, node) if handler else Unknown()
        if type(value) is Rows:
            note_rows(self, self.site(node), value)
        elif type(value) is Unknown and value.loss is None:
            lost(value, LossCause.UNKNOWN_VALUE, self.site(node))
        return value

    def execute(self, statements: Sequence[cst.CSTNode]) -> Exit | None:
        for statement in statements:
            self.steps += 1
            handler = STATEMENTS.get(type(statement))
            if handler and (leaving := handler(self, statement)):
                return leaving
        return None

    def bind(self, name: str, value: Value) -> None:
        scope = self.frame.scope
        if scope.elsewhere:
            scope = scope.elsewhere.get(name, scope)
        self.heap.store(scope, scope.names, name, value)

    def lookup(self, name: str) -> Value:
        scope: Scope | None = self.frame.scope
        while scope:
            value = scope.names.get(name)
            if value is not None:
                if type(value) is LazyImport:
                    return self.attribute(value.module, value.name, value.module.site)
                return value.refined or value
            scope = scope.parent
        if name in BUILTINS:
            return BUILTINS[name]
        module = self.frame.scope.module
        # Cache an undefined name, so that every read gives the same value.
        return self.from_stars(module, name) or materialize(
            module.names, name, conventional_meaning(name)
        )

    def tables(self) -> dict[str, Table]:
        visible: dict[Any, Value] = {}
        scope: Scope | None = self.frame.scope
        while scope:
            # Copying a huge scope for every split would take quadratic time.
            visible = {**scope.names, **visible} if len(scope.names) < MOST_NAMES else visible
            scope = scope.parent
        return {
            name: rows.table
            for name, value in visible.items()
            if type(value) is not Function and type(rows := value.refined or value) is Rows
        }

    def from_stars(self, scope: Scope, name: str) -> Value | None:
        pending, seen = list(scope.stars), set()
        while pending:
            source = pending.pop()
            if isinstance(source, External) and is_known_name(f"{source.name}.{name}", self.models):
                return External(f"{source.name}.{name}")
            if isinstance(source, Module) and source not in seen:
                seen.add(source)
                inner = self.scope_of(source)
                if name in inner.names:
                    return self.attribute(source, name, source.site)
                pending += inner.stars
        return None

    def hand_back(self, site: Site, value: Value) -> None:
        """A function returns to a caller that cvlint cannot see."""
        pass_to_unknown_code(self, site, value)

    @abstractmethod
    def scope_of(self, module: Module) -> Scope:
        """A project module's names, once it has run."""
