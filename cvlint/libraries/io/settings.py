"""The project's settings files, and the objects that carry what they say."""

from __future__ import annotations

import re
from collections.abc import Callable

from cvlint.domain.values import (
    LONGEST_LIST,
    NONE,
    Const,
    Dict,
    Handle,
    Items,
    Object,
    Seq,
    Unknown,
    Value,
    decimal,
)
from cvlint.libraries.call import Call, function, handle_method
from cvlint.libraries.io.paths import LONGEST_PATH, symbolic_path_of
from cvlint.libraries.io.storage import loaded_results
from cvlint.patterns import Pattern

# A larger file is data, and every call that loads it would pay for its size.
MOST_SETTINGS = 10_000
_TEMPLATE = Pattern(r"\$[{A-Za-z_]|\{\{")
_SECRET_KEY = Pattern(
    r"passw|passphrase|secret|credential|(api|access|private|account|license).?key"
    r"|connection.?str|(token|\bauth|_auth|authorization|pwd|dsn|webhook)\Z",
    re.IGNORECASE,
)


def _plain_text(text: str, keys: tuple[object, ...]) -> object:
    """Some other code fills in a `${...}`, a `$NAME` or a `{{ ... }}`."""
    return ... if _TEMPLATE.search(text) else text


def settings_value(
    data: object, expand: Callable[[str, tuple[object, ...]], object] = _plain_text
) -> Value:
    """Plain data as a value. A secret is left unknown, so that no message can show it.

    `expand` gets each string with the keys that lead to it, and gives what it stands for.
    """
    left = MOST_SETTINGS

    def convert(item: object, keys: tuple[object, ...]) -> Value:
        nonlocal left
        left -= 1
        if left < 0 or (keys and is_secret(keys[-1])):
            return Unknown()
        if isinstance(item, str):
            item = expand(item, keys)
        if isinstance(item, Value):
            return item
        if isinstance(item, dict):
            return Dict({key: convert(value, (*keys, key)) for key, value in item.items()})
        if isinstance(item, list) and len(item) <= LONGEST_LIST:
            return Seq(Items.of(convert(value, (*keys, n)) for n, value in enumerate(item)))
        if isinstance(item, float):
            return decimal(item)
        if isinstance(item, int):
            return Const(item) if abs(item) < 10**17 else Unknown()
        if isinstance(item, str) and len(item) <= LONGEST_PATH:
            return Const(item)
        return NONE if item is None else Unknown()

    return convert(data, ()) if data else Unknown()


def is_secret(key: object) -> bool:
    return isinstance(key, str) and bool(_SECRET_KEY.search(key))


def read_settings(call: Call, path: str | None) -> object:
    """The plain data in a settings file, or None."""
    return call.state.trace.evidence.read_settings(path, call.state.folders) if path else None


@function("yaml", "safe_load load full_load unsafe_load")
@function("json", "load loads")
@function("tomllib", "load loads")
@function("tomli", "load loads")
@function("toml", "load loads")
@function("box", "from_yaml from_json from_toml")
@handle_method("yaml", "load")
def load_settings(call: Call) -> Value:
    path = symbolic_path_of(call.first())
    return loaded_results(call) or settings_value(read_settings(call, path))


@function("ruamel", "YAML")
def yaml_reader(call: Call) -> Value:
    return Handle("yaml", call.site)


@function("dvc", "params_show")
def dvc_parameters(call: Call) -> Value:
    if len(call.args) > 1 or "repo" in call.keywords or "rev" in call.keywords:
        return Unknown()
    path = symbolic_path_of(call.args[0]) if call.args else "params.yaml"
    return settings_value(read_settings(call, path))


@function("box", "Box ConfigBox")
@function("easydict", "EasyDict")
@function("munch", "Munch munchify fromDict")
@function("addict", "Dict")
@function("ml_collections", "ConfigDict")
@function("omegaconf", "create DictConfig to_container to_object structured")
def attribute_dict(call: Call) -> Value:
    """A dict's entries can be read as attributes anyway."""
    if not call.args:
        return Dict({**call.keywords}, complete=False)
    source = call.first()
    if isinstance(source, Dict):
        return Dict(dict(source.entries), source.complete and not call.keywords)
    return source if isinstance(source, Seq | Object) else Unknown(call.marks)


@function("types", "SimpleNamespace")
@function("argparse", "Namespace")
@function("sklearn", "Bunch")
def namespace(call: Call) -> Value:
    result = Object()
    result.fields.update(call.keywords.items())
    return result
