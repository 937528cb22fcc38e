"""Functions and classes that nothing in the document uses are run with unknown arguments."""

from __future__ import annotations

from collections.abc import Hashable

import libcst as cst

from cvlint.domain.events import ScoreReport
from cvlint.domain.marking import with_marks
from cvlint.domain.taint import DEFAULT
from cvlint.domain.values import NONE, Const, Unknown, Value, contents
from cvlint.interpreter.idle import VARIABLE, is_idle
from cvlint.interpreter.machine import Machine
from cvlint.interpreter.scopes import Class, Function, Instance, Scope
from cvlint.interpreter.syntax.calls import instantiate, run_function
from cvlint.interpreter.unknown_code import escape
from cvlint.libraries.call import Call
from cvlint.libraries.io.printing import report
from cvlint.source.site import Site


def run_uncalled(machine: Machine) -> None:
    returned: list[tuple[Function, ScoreReport]] = []
    done: set[Function | Class] = set()
    # Callers are usually defined last, so go in reverse. Running one may define more.
    while pending := [each for each in machine.definitions.values() if each not in done]:
        pending.reverse()
        for definition in sorted(pending, key=lambda each: _name_of(each) != "main"):
            done.add(definition)
            if machine.skips_idle_code and is_idle(definition):
                continue
            machine.renew_budget()
            checkpoint = machine.heap.checkpoint()
            if isinstance(definition, Class):
                _run_methods(machine, definition, returned)
            else:
                _run(machine, definition, None, returned)
            machine.run_declared()
            machine.disk.publish(is_uncalled=True)
            machine.heap.undo(checkpoint)
    left_out = _within_reach_of_cut_loops(machine) if returned else set()
    for function, each in returned:
        # The function was called after all, or may be, so its return value is not a report.
        if machine.runs[function.identity] > 1 or function.identity in left_out:
            machine.trace.reports.remove(each)


def _within_reach_of_cut_loops(machine: Machine) -> set[Hashable]:
    """The functions that a pass that was left out may call: those that a loop walks or names."""
    values: list[Value] = []
    for site, (innermost, source) in machine.cut_loops.items():
        names = set(VARIABLE.findall(site.code))
        values.append(source)
        scope: Scope | None = innermost
        while scope:
            values += [scope.names[name] for name in names & scope.names.keys()]
            scope = scope.parent
    items = (item for value in values for item in contents(value))
    return {item.identity for item in items if isinstance(item, Function)}


def _name_of(definition: Function | Class) -> str:
    node = definition.node if isinstance(definition, Function) else None
    return node.name.value if isinstance(node, cst.FunctionDef) else ""


def _is_unit_test(function: Function) -> bool:
    """By the names that pytest collects."""
    stem = function.chunk.document.path.stem
    is_test_file = stem.startswith("test_") or stem.endswith("_test")
    return is_test_file and _name_of(function).startswith("test")


def _unknown_call(machine: Machine, function: Function, site: Site) -> Call:
    defaults: dict[str, Value] = {
        name: with_marks(value, (DEFAULT,))
        for name, value in function.defaults.items()
        if isinstance(value, Const) and value.value is not None
    }
    return Call(machine, site, [], defaults, is_open=True)


def _run(
    machine: Machine,
    function: Function,
    receiver: Value | None,
    returned: list[tuple[Function, ScoreReport]],
) -> None:
    # Skip tests under `@patch`: the mocked code does not really run.
    if function.identity in machine.runs or "patch" in function.decorators:
        return
    site = Site(function.chunk, function.node)
    call = _unknown_call(machine, function, site)
    reports = machine.trace.reports
    before = len(reports)
    result = run_function(machine, function, call, receiver)
    machine.hand_back(site, result)
    if _is_unit_test(function):
        # Output from the code under test is not a reported result.
        reports[before:] = [
            each for each in reports[before:] if each.site.chunk.document is site.chunk.document
        ]
    count = len(reports)
    report(machine, site, [result])
    for each in reports[count:]:
        each.is_return = True
        returned.append((function, each))


def _run_methods(
    machine: Machine, cls: Class, returned: list[tuple[Function, ScoreReport]]
) -> None:
    methods = [
        (str(name), member)
        for name, member in cls.scope.names.items()
        if isinstance(member, Function)
        and name != "__init__"
        and member.identity not in machine.runs
    ]
    if not methods and cls.is_instantiated:
        return
    initialiser = cls.find("__init__")
    call = Call(machine, cls.site, [], {}, is_open=True)
    if isinstance(initialiser, Function):
        call = _unknown_call(machine, initialiser, cls.site)
    instance = instantiate(machine, cls, call)
    if not isinstance(instance, Instance):
        return
    if any(isinstance(base, Class) for base in cls.bases):
        # An inherited method, which is not run here, may fill these in.
        instance.fields.update(
            {name: Unknown() for name, field in instance.fields.items() if field is NONE}
        )
    # Run public methods first, in source order, on one instance: load, split, train.
    for _, method in sorted(methods, key=lambda pair: pair[0].startswith("_")):
        is_static = "staticmethod" in method.decorators
        receiver = cls if "classmethod" in method.decorators else instance
        _run(machine, method, None if is_static else receiver, returned)
    for field in instance.fields.values():
        escape(field)
