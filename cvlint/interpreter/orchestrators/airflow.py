"""Airflow's Python operators, and the XComs that they hand to each other."""

from __future__ import annotations

from functools import partial

from cvlint.domain.values import Const, Dict, Handle, Unknown, Value, constant
from cvlint.libraries.call import Call, function, handle_method
from cvlint.libraries.io.storage import save, saved
from cvlint.libraries.state import DeferredWork

_RETURNED = "return_value"


@function("airflow", "PythonOperator BranchPythonOperator ShortCircuitOperator")
def python_operator(call: Call) -> Value:
    name, work = call.constant(None, "task_id"), call.get(None, "python_callable")
    if work is not None and isinstance(name, str):
        call.state.declared.append(DeferredWork(partial(_run, call, name, work), {("task", name)}))
    return Unknown()


def _run(call: Call, name: str, work: Value) -> None:
    state, given = call.state, call.get(None, "op_args")
    items = state.iterate(given) if given else None
    named = call.get(None, "op_kwargs") or Dict({})
    entries = named.entries if isinstance(named, Dict) else {}
    instance = Handle("task instance", call.site, task_id=Const(name))
    keywords: dict[str, Value] = {"ti": instance, "task_instance": instance}
    keywords |= {key: _rendered(value) for key, value in entries.items() if isinstance(key, str)}
    args = [_rendered(each) for each in items.values] if items and items.complete else []
    is_known = isinstance(named, Dict) and named.complete and (not items or items.complete)
    _push(call, name, _RETURNED, state.invoke(work, call.site, args, keywords, not is_known))


def _rendered(value: Value) -> Value:
    """Airflow fills in a Jinja template when the task runs."""
    return Unknown() if "{{" in str(constant(value)) else value


def _push(call: Call, task: object, key: object, value: Value) -> Value:
    save(call, ("xcom", None, key), value)
    return save(call, ("xcom", task, key), value)


@handle_method("task instance", "xcom_push")
def xcom_push(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    task = constant(call.receiver.fields["task_id"])
    return _push(call, task, call.constant(0, "key"), call.get(1, "value") or Unknown())


@handle_method("task instance", "xcom_pull")
def xcom_pull(call: Call) -> Value:
    """Without `task_ids`, Airflow 2 gives what any task pushed last."""
    task, key = call.constant(0, "task_ids"), call.constant(2, "key", _RETURNED)
    if not isinstance(key, str) or task is ... or call.get(1, "dag_id"):
        return Unknown()
    call.state.run_declared(("task", task))
    return saved(call, ("xcom", task, key)) or Unknown()
