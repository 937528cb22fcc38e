"""Functions that a decorator of Prefect, ZenML or Airflow has made into tasks."""

from __future__ import annotations

from copy import copy

from cvlint.domain.values import Handle, Value
from cvlint.interpreter.scopes import Function
from cvlint.libraries.call import Call
from cvlint.patterns import Pattern

_DECORATORS = frozenset({"task", "flow", "step", "pipeline"})
_OLD_ZENML = Pattern(r"from zenml\.steps import (?:\([^)]*|.*)\bstep\b")


def is_task(function: Function) -> bool:
    return not _DECORATORS.isdisjoint(function.decorators)


def step_instance(task: Function) -> Function | None:
    """Before version 0.40, calling a ZenML step only made the object that a pipeline calls."""
    cells = task.chunk.document.cells
    if "step" not in task.decorators or not any(_OLD_ZENML.search(cell.text) for cell in cells):
        return None
    instance = copy(task)
    instance.decorators = set()
    return instance


def task_method(task: Function, name: str, call: Call) -> Value | None:
    if name in ("with_options", "override"):
        # ZenML can bind arguments here.
        return None if "parameters" in call.keywords else task
    if name not in ("submit", "fn", "function", "entrypoint"):
        return None
    result = call.state.invoke(task, call.site, call.args, call.keywords, call.is_open)
    return Handle("future", call.site, result=result) if name == "submit" else result


def with_results(call: Call) -> Call:
    """Prefect hands a task the results of the futures that it is given."""
    keywords = {name: _result(value) for name, value in call.keywords.items()}
    return Call(call.state, call.site, list(map(_result, call.args)), keywords, call.is_open)


def _result(value: Value) -> Value:
    return value.fields["result"] if isinstance(value, Handle) and value.kind == "future" else value
