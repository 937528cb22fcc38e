"""An interpreter that also records every use of a value. It is slower, so only fixes run it."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from cvlint.domain.models import Model
from cvlint.domain.trace import Trace
from cvlint.domain.uses import Operand, Usage, Uses, ValueUse
from cvlint.domain.values import External, Handle, Method, Rows, Unknown, Value, resolved
from cvlint.interpreter.interpret import Interpreter
from cvlint.interpreter.machine import Exit, Machine
from cvlint.interpreter.operands import NOTHING, OperandMaker
from cvlint.interpreter.syntax.calls import PROJECT_OBJECTS
from cvlint.libraries.io.printing import Drawing
from cvlint.libraries.names import KNOWN_LIBRARIES
from cvlint.project.modules import Modules
from cvlint.source.site import Site

_OPERATORS = (cst.BinaryOperation, cst.Comparison)
# Their functions only compute a result from their arguments.
_PURE_LIBRARIES = KNOWN_LIBRARIES | {"copy", "itertools", "functools", "operator", "random"}


class RecordingInterpreter(Interpreter):
    skips_idle_code = False

    def __init__(self, trace: Trace, modules: Modules) -> None:
        super().__init__(trace, modules)
        self._record = Uses([], set())
        self._operands = OperandMaker()
        # The direct children of the node that is being evaluated, and what each one held.
        self._children: list[Value] = []
        self._held: list[Operand] = []
        self._variables: list[tuple[str, Value]] = []

    def take_record(self) -> Uses:
        record, self._record = self._record, Uses([], set())
        return record

    def evaluate(self, node: cst.CSTNode) -> Value:
        outer, calls = (self._children, self._held), self.calls
        children: list[Value] = []
        held: list[Operand] = []
        self._children, self._held = children, held
        value = Machine.evaluate(self, node)
        self._children, self._held = outer
        if type(node) is cst.Name:
            self._record.reads.add((self.frame.chunk, id(node)))
            self._variables.append((node.value, value))
        elif held and isinstance(value, Unknown):
            self._operands.inherit(value, held)
        result = self._operands.of(value)
        if held:
            if type(node) is cst.Call:
                self._note_call(node, children[0], held, result, was_entered=self.calls != calls)
            elif type(node) is cst.Subscript:
                self._note(node, Usage.READ_ITEM, _accessor(children[0]), held, result)
            elif type(node) is cst.Attribute:
                self._note(node, Usage.ATTRIBUTE, node.attr.value, held[:1], result)
            elif type(node) in _OPERATORS:
                self._note(node, Usage.OPERATOR, "", held, result)
        self._children.append(value)
        self._held.append(result)
        return value

    def bind(self, name: str, value: Value) -> None:
        self._variables.append((name, value))
        super().bind(name, value)

    def execute(self, statements: Sequence[cst.CSTNode]) -> Exit | None:
        outer = self._children, self._held, self._variables
        leaving = None
        for statement in statements:
            self._children, self._held, self._variables = [], [], []
            if type(statement) is cst.Assert:
                self._watch_assertion(statement)
            leaving = super().execute([statement])
            self._note_statement(statement)
            if leaving:
                break
        self._children, self._held, self._variables = outer
        return leaving

    def hand_back(self, site: Site, value: Value) -> None:
        operands = NOTHING, self._operands.of(value)
        self._record.in_order.append(ValueUse(site, Usage.UNKNOWN_CALL, "its caller", operands))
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
        if type(node) is cst.AugAssign:
            self._note(node, Usage.OPERATOR, "", self._held[:2])
        elif type(node) is cst.Assign and type(node.targets[0].target) is cst.Subscript:
            value, *target = self._held
            self._note(node, Usage.WRITE_ITEM, _accessor(self._children[1]), [*target, value])
        if self._variables:
            usage = Usage.LOCAL if self.frame.scope.parent else Usage.GLOBAL
            for name, held in dict.fromkeys(self._variables):
                self._note(node, usage, name, [self._operands.of(held)])

    def _note_call(
        self, node: cst.Call, first: Value, held: list[Operand], result: Operand, was_entered: bool
    ) -> None:
        receiver = resolved(first)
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
        keywords = tuple([each.keyword.value for each in node.args if each.keyword])
        # A callback's body is evaluated after the arguments.
        self._note(node, usage, name, held[: len(node.args) + 1], result, keywords)

    def _note(
        self,
        node: cst.CSTNode,
        usage: Usage,
        name: str,
        operands: list[Operand],
        result: Operand = NOTHING,
        keywords: tuple[str, ...] = (),
    ) -> None:
        for each in operands:
            if each is not NOTHING and each.is_of_interest:
                use = ValueUse(self.site(node), usage, name, tuple(operands), result, keywords)
                self._record.in_order.append(use)
                return


def _accessor(subscripted: Value) -> str:
    return subscripted.name if isinstance(subscripted, Method) else ""
