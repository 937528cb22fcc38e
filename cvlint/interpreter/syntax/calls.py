"""Calls: binding arguments as Python does, and stepping into the project's own code."""

from __future__ import annotations

from functools import partial, reduce

import libcst as cst

from cvlint.domain.join import join_all
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.models import Model
from cvlint.domain.taint import Varied, only
from cvlint.domain.traits import Trait
from cvlint.domain.values import (
    NONE,
    Dict,
    External,
    Items,
    Method,
    Object,
    OneOf,
    Seq,
    Unknown,
    UnknownArgument,
    Value,
    constant,
    marks_of,
    resolved,
)
from cvlint.interpreter import dispatch
from cvlint.interpreter.extracts import with_extract
from cvlint.interpreter.losses import lost, note_call
from cvlint.interpreter.machine import EXPRESSIONS, Machine, handles
from cvlint.interpreter.objects.indexable import served_by
from cvlint.interpreter.objects.iteration import iterate
from cvlint.interpreter.objects.records import initial_fields
from cvlint.interpreter.orchestrators.tasks import is_task, step_instance, task_method, with_results
from cvlint.interpreter.scopes import Bound, Class, Frame, Function, Instance, Module, Scope, Super
from cvlint.interpreter.switches import with_assumed_steps
from cvlint.interpreter.taught import call_taught
from cvlint.interpreter.unknown_code import ESTIMATOR_METHODS, call_unknown
from cvlint.libraries.call import Call, table_key
from cvlint.libraries.io.command_line import argument_parser
from cvlint.libraries.scores.hand_metrics import as_metric, is_prediction
from cvlint.libraries.sklearn.estimators import (
    HOOKED_BASES,
    NETWORK_BASES,
    OWN_TRAINING,
    is_estimator,
    traits_by_name,
)
from cvlint.libraries.sklearn.model_methods import MODEL_METHODS
from cvlint.libraries.sklearn.models import as_model, setting_marks
from cvlint.libraries.tables.offsets import Offset
from cvlint.patterns import Pattern
from cvlint.source.site import Site

DEEPEST_CALL = 24
TRAINING_STEP = Pattern(r"(?:^|_)(?:step|epoch_end)$")
PROJECT_OBJECTS = (Object, Class, Module, Super)


@handles(EXPRESSIONS, cst.Call)
def call_expression(machine: Machine, node: cst.Call) -> Value:
    func = node.func
    callee, method = (func.value, func.attr.value) if type(func) is cst.Attribute else (func, "")
    target, call = machine.evaluate(callee), _arguments(machine, node)
    if method:
        result = call_method(machine, target.refined or target, method, call)
    else:
        result = call_value(machine, target, call)
    if machine.has_extracts:
        result = with_extract(machine, call.site, result)
    note_call(call, target.refined or target, method, result)
    return result


def _arguments(machine: Machine, node: cst.Call) -> Call:
    call = Call(machine, machine.site(node), [], {})
    for argument in node.args:
        value = machine.evaluate(argument.value)
        if argument.keyword:
            call.keywords[argument.keyword.value] = value
        elif not argument.star:
            call.args.append(value)
        elif argument.star == "*":
            items = iterate(value)
            call.args += items.values if items.complete else items.values[:1]
            call.is_open |= not items.complete
        else:
            entries = value.entries if isinstance(value, Dict) else {value: value}
            for key, item in entries.items():
                # Keep an argument of unknown name under a placeholder, so that its taint survives.
                call.keywords[key if isinstance(key, str) else f"?{len(call.keywords)}"] = item
            call.is_open |= not (isinstance(value, Dict) and value.complete)
    return call


def call_method(machine: Machine, receiver: Value, name: str, call: Call) -> Value:
    if type(receiver) is OneOf:
        return join_all([call_method(machine, each, name, call) for each in receiver.options])
    if type(receiver) is External:
        return dispatch.call_function(call, f"{receiver.name}.{name}")
    if type(receiver) is Function and is_task(receiver):
        return task_method(receiver, name, call) or call_unknown(call)
    if isinstance(receiver, PROJECT_OBJECTS):
        result = call_value(machine, machine.attribute(receiver, name, call.site), call)
        return (
            _as_estimator(receiver, name, call, result)
            if isinstance(receiver, Instance)
            else result
        )
    if isinstance(receiver, Model) and isinstance(cls := receiver.definition, Class):
        return _network_method(machine, receiver, cls, name, call)
    return dispatch.call_method(call.on(receiver, name))


def _network_method(machine: Machine, network: Model, cls: Class, name: str, call: Call) -> Value:
    """The steps of a network's training are followed, and its layers are not."""
    own, running = cls.find(name), machine.frame.function
    if isinstance(own, Function) and not own.decorators and TRAINING_STEP.search(name):
        return run_function(machine, own, call, network)
    if own is None and name not in MODEL_METHODS and running and running.owner in cls.lineage:
        if score := as_metric(call):
            return score
        name = "forward" if name in ("model", "net", "network") else name
    return dispatch.call_method(call.on(network, name))


def _as_estimator(instance: Instance, name: str, call: Call, result: Value) -> Value:
    """Treats a from-scratch class as an estimator, since its body has no library fit to trace."""
    if name not in ("fit", "predict", "score") or not call.args or not instance.cls.find("predict"):
        return result
    if is_prediction(result) or (name == "score" and marks_of(result)):
        return result
    inner = [field for key, field in instance.fields.items() if key != "<model>"]
    if name == "fit" and any(isinstance(field, Model) and field.fit for field in inner):
        return result
    shown = MODEL_METHODS[name](call.on(instance, name), as_model(instance))
    return result if name == "fit" else shown


def call_value(machine: Machine, function: Value, call: Call) -> Value:
    function = resolved(function)
    if machine.models.taught and (result := call_taught(function, call)):
        return result
    if isinstance(function, External):
        if function.name == "builtins.super":
            return _super(machine)
        return dispatch.call_function(call, function.name)
    if isinstance(function, Function):
        if is_task(function):
            return step_instance(function) or run_function(machine, function, with_results(call))
        return run_function(machine, function, call)
    if isinstance(function, Bound):
        return run_function(machine, function.function, call, function.receiver)
    if isinstance(function, Class):
        return instantiate(machine, function, call)
    if type(function) is OneOf and all(isinstance(each, Class) for each in function.options):
        return join_all([call_value(machine, each, call) for each in function.options])
    if isinstance(function, Method):
        if isinstance(function.receiver, Instance):
            return _inherited(machine, function.receiver, function.name, call)
        return dispatch.call_method(call.on(function.receiver, function.name))
    if isinstance(function, Object):
        # An object whose `__call__` is another object could be called without end.
        method = machine.attribute(function, "__call__", call.site)
        return (
            call_value(machine, method, call) if isinstance(method, Bound) else call_unknown(call)
        )
    owner, name = (isinstance(function, Unknown) and function.parent) or (None, None)
    if owner and name in ESTIMATOR_METHODS:
        # A method that was passed around as a value, as in `train(model.fit, X, y)`.
        return call_method(machine, resolved(owner), str(name), call)
    return call_method(machine, function, "__call__", call)


def _super(machine: Machine) -> Value:
    frame = machine.frame
    owner = frame.function and frame.function.owner
    return (
        Super(frame.receiver, owner)
        if owner and isinstance(frame.receiver, Instance)
        else Unknown()
    )


def _inherited(machine: Machine, instance: Instance, name: str, call: Call) -> Value:
    """A method that comes from a library's base class."""
    if name == "fit_transform" and instance.cls.find("transform"):
        call_method(machine, instance, "fit", call)
        return call_method(
            machine, instance, "transform", Call(machine, call.site, call.args[:1], {})
        )
    if name in MODEL_METHODS and name != "fit_transform" and call.args:
        return MODEL_METHODS[name](call.on(instance, name), as_model(instance))
    return Unknown() if name == "__init__" else call_unknown(call)


def instantiate(machine: Machine, cls: Class, call: Call) -> Value:
    cls.is_instantiated = True
    bases = tuple(base.name for base in cls.lineage if isinstance(base, External))
    keys = [table_key(base) for base in bases]
    if NETWORK_BASES.intersection(keys) and not any(map(cls.find, OWN_TRAINING)):
        network = Model(cls.site.node.name.value, call.site, Trait.KEEPS_WEIGHTS)  # type: ignore[attr-defined]
        network.marks, network.iterations = setting_marks(call.values), machine.iterations
        network.definition = cls
        return network
    for key in HOOKED_BASES.intersection(keys):
        # Its own constructor may take its arguments in another order.
        call.args = [] if cls.find("__init__") else call.args
        return dispatch.call_function(call, key)
    entries = (entry for base in bases for entry in machine.models.find(base))
    if any(map(traits_by_name, keys)) or any(map(is_estimator, entries)):
        return Model("", call.site)
    instance = Instance(cls)
    instance.external_bases = bases
    if "argparse.ArgumentParser" in keys:
        instance.base = argument_parser(call)
    if isinstance(cls.find("__getitem__"), Function):
        instance.serve = partial(served_by, machine, instance, call.site)
    initialiser = cls.find("__init__")
    if isinstance(initialiser, Function):
        run_function(machine, initialiser, call, instance)
        return instance
    instance.fields.update(initial_fields(cls, call))
    if isinstance(after := cls.find("__post_init__"), Function):
        run_function(machine, after, Call(machine, call.site, [], {}), instance)
    return instance


def _bind(function: Function, call: Call, receiver: Value | None) -> Scope:
    scope = Scope(function.closure)
    names, parameters = scope.names, function.node.params
    args = call.args if receiver is None else [receiver, *call.args]
    if function.supplied and not args:
        args = [function.supplied]
    keywords = dict(call.keywords)
    positional = (*parameters.posonly_params, *parameters.params)
    for position, parameter in enumerate((*positional, *parameters.kwonly_params)):
        name = parameter.name.value
        if position < len(positional) and position < len(args):
            names[name] = args[position]
        elif name in keywords:
            names[name] = keywords.pop(name)
        elif name in function.defaults and not call.is_open:
            names[name] = function.defaults[name]
        else:
            hidden = [value for key, value in keywords.items() if key.startswith("?")]
            place = Site(function.chunk, parameter)
            names[name] = lost(
                UnknownArgument(setting_marks(hidden)), LossCause.PARAMETER, place, name
            )
    if type(parameters.star_arg) is cst.Param:
        extra = tuple(args[len(positional) :])
        items = Items((*extra, Unknown()), complete=False) if call.is_open else Items.of(extra)
        names[parameters.star_arg.name.value] = Seq(items, is_tuple=True)
    if parameters.star_kwarg:
        names[parameters.star_kwarg.name.value] = Dict({**keywords}, not call.is_open)
    return scope


def run_function(
    machine: Machine, function: Function, call: Call, receiver: Value | None = None
) -> Value:
    identity = function.identity
    is_too_deep = identity in machine.running or len(machine.running) >= DEEPEST_CALL
    if is_too_deep or machine.is_out_of_budget:
        loss = Loss(LossCause.CALL_DEPTH if is_too_deep else LossCause.BUDGET, call.site)
        machine.trace.skipped_calls.setdefault(function.node, loss)
        return lost(call_unknown(call), loss.cause, call.site)
    place = (identity, call.site)
    if machine.budget.is_idle(place):
        return Unknown(only(call.marks, Varied))
    checkpoint, before = machine.heap.checkpoint(), (machine.activity, len(machine.trace.reports))
    if not machine.assumption:
        machine.runs[identity] = machine.runs.get(identity, 0) + 1
    machine.calls += 1
    machine.running.append(identity)
    outer, control = machine.frame, machine.control
    frame = machine.frame = Frame(_bind(function, call, receiver), function.chunk, call.site)
    frame.function, frame.receiver = function, receiver
    node = function.node
    if isinstance(node, cst.Lambda):
        machine.steps += 1
        frame.returns.append(machine.evaluate(node.body))
    else:
        machine.execute(node.body.body)
    machine.frame, machine.control = outer, control
    machine.running.pop()
    if frame.yields:
        return frame.yields
    result = join_all(frame.returns) if frame.returns else NONE
    result = reduce(with_assumed_steps, frame.returns_off, result)
    is_number = type(result) in (Unknown, Offset) or isinstance(constant(result), int | float)
    if is_number and len(call.values) > 1 and machine.activity == before[0] and not _is_flag(frame):
        result = as_metric(call) or result
    if machine.iterations:
        is_active = before != (machine.activity, len(machine.trace.reports))
        machine.budget.note_call(place, is_active or machine.heap.has_changed(checkpoint), result)
    return result


def _is_flag(frame: Frame) -> bool:
    """A function that returns True or False on some path says how it went, and is no metric."""
    return any(type(constant(value)) is bool for value in frame.returns)
