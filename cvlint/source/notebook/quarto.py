"""The Python cells of a Quarto document."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from cvlint.patterns import Pattern
from cvlint.source.notebook.blocks import Block

_FENCE = Pattern(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})(.*)")
# `{.python}` and `{{python}}` only show their code.
_PYTHON = Pattern(r"\{python(?:[ ,].*)?\}")
_OPTION = Pattern(r"[ \t]*# ?\|")
_SWITCHED_OFF = Pattern(r"\b(eval|output|include)\s*[:=]\s*(?:false|False|FALSE)\b")


def quarto_blocks(rows: Sequence[str]) -> Iterator[Block]:
    """A fence inside another one is part of an example, and one that is never closed is prose."""
    fence, info, start = "", "", 0
    for number, row in enumerate(rows, 1):
        if not (found := _FENCE.match(row)):
            continue
        if not fence:
            fence, info, start = found[1], found[2].strip(), number
        elif found[1].startswith(fence) and not found[2].strip():
            if fence[0] == "`" and _PYTHON.fullmatch(info):
                yield _block(info, start, rows[start : number - 1])
            fence = ""


def _block(info: str, offset: int, rows: Sequence[str]) -> Block:
    options = (row.partition("|")[2].strip() for row in takewhile(_OPTION.match, rows))
    off = {found[1] for option in options if (found := _SWITCHED_OFF.match(option))}
    off.update(_SWITCHED_OFF.findall(info))
    text = "".join(f"{row}\n" for row in rows)
    return Block(offset, text, runs="eval" not in off, displays=not off)
