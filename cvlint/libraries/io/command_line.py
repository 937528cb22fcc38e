"""The defaults of command-line options: argparse, click and typer."""

from __future__ import annotations

from cvlint.domain.marking import with_marks
from cvlint.domain.taint import DEFAULT
from cvlint.domain.values import NONE, Dict, Handle, Object, Unknown, Value, constant, tuple_of
from cvlint.libraries.call import Call, function, handle_method


def _flags(call: Call) -> list[str]:
    return [flag for flag in map(constant, call.args) if isinstance(flag, str)]


def _variable(flags: list[str]) -> str:
    """Both libraries name an option after its first long flag."""
    return max(flags, key=lambda flag: flag.startswith("--")).lstrip("-").replace("-", "_")


@function("argparse", "ArgumentParser")
def argument_parser(call: Call) -> Value:
    return Handle("parser", call.site)


@handle_method("parser", "add_argument_group add_mutually_exclusive_group")
def argument_group(call: Call) -> Value:
    return call.receiver


def _set_default(call: Call, name: str, default: Value) -> None:
    parser = call.receiver
    assert isinstance(parser, Handle)
    value = Unknown() if default is NONE else with_marks(default, (DEFAULT,))
    call.state.heap.store(parser, parser.fields, name, value)


@handle_method("parser", "add_argument")
def add_argument(call: Call) -> Value:
    flags, default = _flags(call), call.get(None, "default")
    if flags and default is not None:
        _set_default(call, call.constant(None, "dest", _variable(flags)), default)
    return NONE


@handle_method("parser", "set_defaults")
def set_defaults(call: Call) -> Value:
    for name, default in call.keywords.items():
        _set_default(call, name, default)
    return NONE


@handle_method("parser", "parse_args parse_known_args")
def parse_args(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    arguments = Object()
    arguments.fields.update(call.receiver.fields)
    return arguments if call.name == "parse_args" else tuple_of(arguments, Unknown())


@function("click", "option argument")
def click_parameter(call: Call) -> Value:
    flags = [flag.partition("/")[0].strip() for flag in _flags(call)]
    default = call.get(None, "default")
    if not flags or default is None:
        return Unknown()
    name = next(filter(str.isidentifier, flags), None) or _variable(flags).lower()
    defaults = Dict({name: with_marks(default, (DEFAULT,))})
    return Handle("supplies arguments", call.site, defaults=defaults)


@function("typer", "Option Argument")
def typer_parameter(call: Call) -> Value:
    default = call.get(0, "default")
    is_required = default is None or constant(default) is ...
    return Unknown() if default is None or is_required else with_marks(default, (DEFAULT,))
