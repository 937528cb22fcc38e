"""`%run script.py`, read as an import."""

import re

_RUN_TARGET = re.compile(
    r"""(?:-[in]\s+)*["']?(?:\./)?(?P<up>(?:\.\./)*)(?P<module>(?!\d)\w+(?:/(?!\d)\w+)*)"""
    r"""(?:\.py)?["']?(?:\s|$)"""
)


def run_module(arguments: str) -> str | None:
    """The module that `%run` is given, as an import would spell it."""
    found = _RUN_TARGET.match(arguments)
    if not found:
        return None
    levels_up = found["up"].count("/")
    return "." * (levels_up + 1 if levels_up else 0) + found["module"].replace("/", ".")
