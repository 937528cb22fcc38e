"""Settings from the command line's defaults and from the project's configuration files."""

from __future__ import annotations

from cvlint.domain.marking import with_marks
from cvlint.domain.taint import DEFAULT
from cvlint.domain.values import (
    NONE,
    Const,
    Dict,
    Handle,
    Items,
    Object,
    Seq,
    Unknown,
    Value,
    constant,
    decimal,
    tuple_of,
)
from cvlint.libraries.call import Call, function, handle_method
from cvlint.libraries.io.paths import path_of

# YAML aliases can make a small file into a huge tree.
MOST_SETTINGS = 2000


def _as_value(data: object) -> Value:
    left = MOST_SETTINGS

    def convert(item: object) -> Value:
        nonlocal left
        left -= 1
        if left < 0 or item is None or (isinstance(item, str) and "${" in item):
            return Unknown()
        if isinstance(item, dict):
            return Dict({key: convert(value) for key, value in item.items()}, complete=False)
        if isinstance(item, list):
            return Seq(Items.of(map(convert, item)))
        if isinstance(item, float):
            return decimal(item, (DEFAULT,))
        return Const(item, (DEFAULT,)) if isinstance(item, str | int) else Unknown()

    return convert(data)


@function("yaml", "safe_load load full_load")
@function("json", "load")
@function("tomllib", "load")
@function("omegaconf", "load")
def load_settings(call: Call) -> Value:
    path = path_of(call.first())
    if path is None:
        return Unknown()
    return _as_value(call.state.trace.evidence.read_settings(path, call.state.folders))


@function("hydra", "main")
def hydra_main(call: Call) -> Value:
    folder, name = call.constant(0, "config_path", "."), call.constant(1, "config_name")
    if not (isinstance(folder, str) and isinstance(name, str)):
        return Unknown()
    path = f"{folder}/{name.removesuffix('.yaml')}.yaml"
    data = call.state.trace.evidence.read_settings(path, (call.site.chunk.document.path.parent,))
    return Handle("supplies arguments", call.site, argument=_as_value(data))


@function("argparse", "ArgumentParser")
def argument_parser(call: Call) -> Value:
    return Handle("parser", call.site)


@handle_method("parser", "add_argument_group add_mutually_exclusive_group")
def argument_group(call: Call) -> Value:
    return call.receiver


@handle_method("parser", "add_argument")
def add_argument(call: Call) -> Value:
    flags = [flag for flag in map(constant, call.args) if isinstance(flag, str)]
    default = call.get(None, "default")
    if flags and default is not None and isinstance(call.receiver, Handle):
        name = max(flags, key=lambda flag: flag.startswith("--")).lstrip("-").replace("-", "_")
        parser, dest = call.receiver, call.constant(None, "dest", name)
        call.state.heap.store(parser, parser.fields, dest, with_marks(default, (DEFAULT,)))
    return NONE


@handle_method("parser", "parse_args parse_known_args")
def parse_args(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    arguments = Object()
    arguments.fields.update(call.receiver.fields)
    return arguments if call.name == "parse_args" else tuple_of(arguments, Unknown())


@function("types", "SimpleNamespace")
@function("argparse", "Namespace")
@function("sklearn", "Bunch")
def namespace(call: Call) -> Value:
    result = Object()
    result.fields.update(call.keywords.items())
    return result
