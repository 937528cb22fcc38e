"""Reads the small YAML, JSON and TOML files in which projects keep paths and column names."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import lru_cache

from cvlint.data.reading.locating import Located, read_bytes

MAX_BYTES = 200_000
# YAML aliases let a few lines stand for billions of values, or for a cycle.
MAX_VALUES = 50_000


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

    nodes = [yaml.compose(text, yaml.SafeLoader)]
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            nodes += [part for pair in node.value for part in pair]
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        if len(nodes) > MAX_VALUES:
            return None
    return yaml.safe_load(text)
