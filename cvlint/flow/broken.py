"""What a chunk that does not parse may have done."""

from __future__ import annotations

import re

from cvlint.source.chunk import Chunk

_TARGETS = re.compile(
    r"^[ \t]*((?:[\w.,* \t]|\[[^\]\n]*\])+?)[ \t]*(?:[-+*/|&]?=(?!=))", re.MULTILINE
)
_MUTATES = re.compile(
    r"inplace|\bdel\b|\.(?:fit|partial_fit|pop|append|extend|shuffle|remove|sort)"
)
_SCORES = re.compile(r"score|predict|eval|valid|test", re.IGNORECASE)


def may_score(chunk: Chunk) -> bool:
    return bool(_SCORES.search(chunk.parse.code))


def may_change(chunk: Chunk) -> frozenset[str]:
    """The names that it may have bound or changed. A half-typed `print(X.` changes none."""
    code = chunk.parse.code
    if _MUTATES.search(code):
        return chunk.names
    targets = " ".join(
        match[1] for line in code.splitlines() if (match := _TARGETS.match(line[:500]))
    )
    return chunk.names.intersection(re.findall(r"\w+", targets))
