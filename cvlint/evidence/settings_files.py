"""Reads the small YAML, JSON and TOML files in which projects keep paths and column names."""

from __future__ import annotations

import json
from functools import lru_cache

from cvlint.evidence.locating import Located, Unavailable, read_bytes

MAX_BYTES = 200_000
# YAML aliases let a few lines stand for billions of values, or for a cycle.
MAX_VALUES = 50_000


@lru_cache(maxsize=64)
def parse_settings(located: Located) -> object | None:
    """Plain dicts, lists and scalars, which callers share and must not change."""
    import tomllib

    import yaml

    if located.size > MAX_BYTES:
        return None
    try:
        data = read_bytes(located.path, MAX_BYTES)
        if located.suffix == ".json":
            settings: object = json.loads(data)
        elif located.suffix == ".toml":
            settings = tomllib.loads(data.decode())
        elif located.suffix in (".yaml", ".yml"):
            settings = yaml.safe_load(data)
        else:
            return None
    except (Unavailable, ValueError, RecursionError, yaml.YAMLError):
        return None
    return settings if _is_small(settings) else None


def _is_small(settings: object) -> bool:
    values = [settings]
    for value in values:
        if isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
            if len(values) > MAX_VALUES:
                return False
    return True
