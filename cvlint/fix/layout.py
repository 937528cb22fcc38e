"""Lays out a new statement as a formatter would."""

from __future__ import annotations

from collections.abc import Sequence

from cvlint.fix.statements import indentation
from cvlint.source.site import Site

_LINE_LENGTH = 100


def assignment(target: str, function: str, arguments: Sequence[str], beside: Site) -> str:
    """`target = function(arguments)`, with the arguments on a row of their own if it is long."""
    start, given = f"{target} = {function}(", ", ".join(arguments)
    fits = len(f"{indentation(beside.statement)}{start}{given})") <= _LINE_LENGTH
    return f"{start}{given})" if fits else f"{start}\n    {given}\n)"
