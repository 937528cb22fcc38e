"""An interpreter that also records every use of a value. It is slower, so only fixes run it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from pathlib import PurePosixPath
from typing import NamedTuple

import libcst as cst

from cvlint.domain.models import Model, Splitter
from cvlint.domain.table import Table
from cvlint.domain.taint import (
    Best,
    Marks,
    Measured,
    Prediction,
    Statistic,
    Step,
    Varied,
    Winner,
    having,
    only,
    without,
)
from cvlint.domain.trace import Trace
from cvlint.domain.uses import Operand, Usage, Uses, ValueUse
from cvlint.domain.values import (
    Const,
    Description,
    Dict,
    External,
    Handle,
    Method,
    Object,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    contents,
    resolved,
)
from cvlint.interpreter.interpret import Interpreter
from cvlint.interpreter.machine import Exit
from cvlint.interpreter.scopes import Bound, Class, Function, Module
from cvlint.interpreter.syntax.calls import PROJECT_OBJECTS
from cvlint.libraries.io.paths import path_of
from cvlint.libraries.io.printing import Drawing
from cvlint.libraries.names import KNOWN_LIBRARIES
from cvlint.libraries.tables.conversion import holds_scores
from cvlint.project.modules import Modules
from cvlint.source.site import Site

_OPERATORS = (cst.BinaryOperation, cst.Comparison)
# Their functions only compute a result from their arguments.
_PURE_LIBRARIES = KNOWN_LIBRARIES | {"copy", "itertools", "functools", "operator", "random"}
_IS_OF_INTEREST = attrgetter("is_of_interest")
_CODE = (External, Function, Bound, Class, Module)
_NOTHING, _UNKNOWN, _INTEGER = Operand(), Operand(holds_unknown=True), Operand(is_integer=True)


class _Evaluated(NamedTuple):
    value: Value
    operand: Operand


class RecordingInterpreter(Interpreter):
    skips_idle_code = False

    def __init__(self, trace: Trace, modules: Modules) -> None:
        super().__init__(trace, modules)
        self._record = Uses([], set())
        # The direct children of the node that is being evaluated.
        self._children: list[_Evaluated] = []
        self._variables: list[tuple[str, Value]] = []
        # The tables that each unknown value was computed from.
        self._made_from: dict[Value, tuple[Table, ...]] = {}
        # By the table's id, which the operand keeps from being reused.
        self._of_tables: dict[int, Operand] = {}

    def take_record(self) -> Uses:
        record, self._record = self._record, Uses([], set())
        return record

    def evaluate(self, node: cst.CSTNode) -> Value:
        siblings, calls = self._children, self.calls
        children = self._children = []
        value = super().evaluate(node)
        self._children = siblings
        if type(node) is cst.Name:
            self._record.reads.add(self.site(node))
            self._variables.append((node.value, value))
        elif type(value) not in (Description, Drawing) and isinstance(value, Unknown):
            self._inherit(value, [child.operand for child in children])
        result = self._snapshot(value)
        if type(node) is cst.Call:
            self._note_call(node, children, result, was_entered=self.calls != calls)
        elif type(node) is cst.Subscript:
            self._note(node, Usage.READ_ITEM, _accessor(children[0].value), children, result)
        elif type(node) is cst.Attribute and children:
            self._note(node, Usage.ATTRIBUTE, node.attr.value, children[:1], result)
        elif type(node) in _OPERATORS:
            self._note(node, Usage.OPERATOR, "", children, result)
        siblings.append(_Evaluated(value, result))
        return value

    def bind(self, name: str, value: Value) -> None:
        self._variables.append((name, value))
        super().bind(name, value)

    def execute(self, statements: Sequence[cst.CSTNode]) -> Exit | None:
        outer = self._children, self._variables
        leaving = None
        for statement in statements:
            self._children, self._variables = [], []
            if type(statement) is cst.Assert:
                self._watch_assertion(statement)
            leaving = super().execute([statement])
            self._note_statement(statement)
            if leaving:
                break
        self._children, self._variables = outer
        return leaving

    def hand_back(self, site: Site, value: Value) -> None:
        use = ValueUse(site, Usage.UNKNOWN_CALL, "its caller", (_NOTHING, self._snapshot(value)))
        self._record.in_order.append(use)
        super().hand_back(site, value)

    def _watch_assertion(self, node: cst.Assert) -> None:
        """A plain run skips assertions, so the events of this one must not reach the rules."""
        events = [(each, len(each)) for each in vars(self.trace).values() if type(each) is list]
        checkpoint = self.heap.checkpoint()
        self.evaluate(node.test)
        self.heap.undo(checkpoint)
        for each, length in events:
            del each[length:]

    def _note_statement(self, node: cst.CSTNode) -> None:
        children = self._children
        if type(node) is cst.AugAssign:
            self._note(node, Usage.OPERATOR, "", children[:2])
        elif type(node) is cst.Assign and type(node.targets[0].target) is cst.Subscript:
            value, target, *keys = children
            self._note(node, Usage.WRITE_ITEM, _accessor(target.value), [target, *keys, value])
        usage = Usage.LOCAL if self.frame.scope.parent else Usage.GLOBAL
        for name, held in dict.fromkeys(self._variables):
            self._note(node, usage, name, [_Evaluated(held, self._snapshot(held))])

    def _note_call(
        self, node: cst.Call, children: list[_Evaluated], result: Operand, was_entered: bool
    ) -> None:
        receiver = resolved(children[0].value)
        name = node.func.attr.value if type(node.func) is cst.Attribute else ""
        if isinstance(receiver, External):
            name = f"{receiver.name}.{name}".rstrip(".")
            is_known = name.partition(".")[0] in _PURE_LIBRARIES
        elif was_entered and not isinstance(receiver, Rows):
            return
        elif isinstance(receiver, Model):
            is_known = bool(receiver.name or receiver.traits)
        else:
            is_opaque = isinstance(receiver, (Unknown, *PROJECT_OBJECTS))
            is_known = isinstance(receiver, Drawing | Handle) or bool(name and not is_opaque)
        usage = Usage.LIBRARY_CALL if is_known else Usage.UNKNOWN_CALL
        keywords = tuple(each.keyword.value for each in node.args if each.keyword)
        # A callback's body is evaluated after the arguments.
        self._note(node, usage, name, children[: len(node.args) + 1], result, keywords)

    def _note(
        self,
        node: cst.CSTNode,
        usage: Usage,
        name: str,
        children: list[_Evaluated],
        result: Operand = _NOTHING,
        keywords: tuple[str, ...] = (),
    ) -> None:
        operands = tuple([child.operand for child in children])
        if any(map(_IS_OF_INTEREST, operands)):
            use = ValueUse(self.site(node), usage, name, operands, result, keywords)
            self._record.in_order.append(use)

    def _inherit(self, value: Unknown, operands: list[Operand]) -> None:
        tables = [table for each in operands for table in (*each.tables, *each.made_from)]
        tables += [fit.features for each in operands for fit in each.fits]
        if tables and not holds_scores(value):
            self._made_from[value] = tuple({each.rows.key: each for each in tables}.values())

    def _is_derived(self, value: Value) -> bool:
        return value in self._made_from or (isinstance(value, Unknown) and bool(value.sources))

    def _snapshot(self, value: Value) -> Operand:
        value = resolved(value.receiver if isinstance(value, Method) else value)
        # Shortcuts for most values. Equal operands are one object, so each is fingerprinted once.
        if not value.marks:
            if type(value) is Const:
                if isinstance(value.value, (str, PurePosixPath)):
                    return _plain_text(value.value)
                return _INTEGER if type(value.value) is int else _NOTHING
            if type(value) is Rows:
                table = value.table
                if id(table) not in self._of_tables:
                    self._of_tables[id(table)] = Operand((table,))
                return self._of_tables[id(table)]
            if type(value) in _CODE:
                return _NOTHING
            if type(value) in (Unknown, Drawing) and not self._is_derived(value):
                return _UNKNOWN
        items = contents(value)
        if isinstance(value, Object):
            items = [item for field in value.fields.values() for item in contents(field)]
        unknowns = [each for each in items if isinstance(each, Unknown) and not holds_scores(each)]
        marks = tuple(mark for each in items for mark in each.marks)
        descriptions = [each for each in items if isinstance(each, Description)]
        constants = [constant(each) for each in items]
        made_from = [table for each in unknowns for table in self._made_from.get(each, ())]
        return Operand(
            tuple(each.table for each in items if isinstance(each, Rows)),
            (*made_from, *(table for each in unknowns for table in each.sources)),
            tuple((each, each.fit) for each in items if isinstance(each, Model)),
            tuple(each for each in items if isinstance(each, Splitter)),
            _learned(marks),
            path_of(value),
            bool(constants) and all(type(each) is int for each in constants),
            isinstance(value, Seq | Dict | Object),
            bool(unknowns) and not made_from,
            tuple(having(marks, Measured)),
            tuple(each.table for each in descriptions if each.kind == "size"),
            tuple(each for each in constants if type(each) is str),
            tuple(mark.loop.split for mark in having(marks, Varied) if mark.loop.split),
            isinstance(value, Dict) and any(map(_is_plain_list, value.entries.values())),
        )


@lru_cache(maxsize=1024)
def _plain_text(text: str | PurePosixPath) -> Operand:
    return Operand(path=path_of(Const(text)), texts=(text,) if type(text) is str else ())


def _is_plain_list(value: Value) -> bool:
    return isinstance(value, Seq) and all(type(each) is Const for each in value.items.values)


def _learned(marks: Marks) -> Marks:
    """Without scores, since a fix is meant to change those."""
    return without(only(marks, Step, Statistic, Prediction, Winner), Best)


def _accessor(subscripted: Value) -> str:
    return subscripted.name if isinstance(subscripted, Method) else ""
