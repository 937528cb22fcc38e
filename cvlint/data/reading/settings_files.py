"""Reads the small YAML, JSON and TOML files in which projects keep paths and column names."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import lru_cache

from cvlint.data.reading.locating import Located, read_bytes
from cvlint.patterns import Pattern

MAX_BYTES = 200_000
# YAML aliases let a few lines stand for billions of values, or for a cycle.
MAX_VALUES = 50_000
_GLOBAL_HEADER = Pattern(r"^#[ \t]*@package[ \t]+_global_\s", re.MULTILINE)


class GlobalPackage(dict[object, object]):
    """A file whose header tells Hydra to merge it at the top, and not under its folder's name."""


@lru_cache(maxsize=64)
def parse_settings(located: Located) -> object | None:
    """Plain dicts, lists and scalars, which callers share and must not change."""
    parsers: dict[str, Callable[[str], object]]
    parsers = {".json": json.loads, ".toml": _toml, ".yaml": _yaml, ".yml": _yaml}
    parse = parsers.get(located.suffix)
    if parse is None or located.size > MAX_BYTES:
        return None
    try:
        return parse(read_bytes(located.path, MAX_BYTES).decode("utf-8-sig"))
    except Exception:  # PyYAML raises KeyError and the like, besides its own errors
        return None


def _toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


def _yaml(text: str) -> object:
    import yaml

    class Loader(yaml.SafeLoader):
        """A value with a tag of the project's own, or of Python's, is unknown."""

    Loader.add_constructor(None, lambda loader, node: ...)
    nodes = [yaml.compose(text, Loader)]
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            nodes += [part for pair in node.value for part in pair]
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        if len(nodes) > MAX_VALUES:
            return None
    data = yaml.load(text, Loader)
    if not isinstance(data, dict):
        return None if data is ... else data
    return GlobalPackage(data) if _GLOBAL_HEADER.search(text) else data
