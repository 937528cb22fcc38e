"""Puts new cell sources into a notebook's JSON text and leaves the rest as it is."""

import json
from collections.abc import Iterator, Mapping

from cvlint.patterns import Pattern
from cvlint.source.notebook.layout import Extent, SavedSource, saved_sources
from cvlint.source.span import WHOLE_LINE

_ESCAPED_LINE = Pattern(r"(?:[^\\]|\\[^n])*+\\n|.+")
_ESCAPED_NON_ASCII = Pattern(r"\\u(?!00[0-7])[0-9a-fA-F]{4}")
_SURROGATE = Pattern("[\ud800-\udfff]")


def with_sources(text: str, sources: Mapping[int | None, str]) -> str:
    pieces = []
    done = 0
    for extent, value in source_edits(text, sources):
        pieces += [text[done : extent.start], value]
        done = extent.end
    return "".join([*pieces, text[done:]])


def source_edits(text: str, sources: Mapping[int | None, str]) -> Iterator[tuple[Extent, str]]:
    """For each of these cells: where its source is in the text, and the JSON that replaces it."""
    escapes_non_ascii = text.isascii() and _ESCAPED_NON_ASCII.search(text) is not None
    for number, saved in saved_sources(text).items():
        if number in sources:
            yield saved.extent, _json_value(text, saved, sources[number], escapes_non_ascii)


def _json_value(text: str, saved: SavedSource, source: str, escapes_non_ascii: bool) -> str:
    # Writers differ in what they escape (Colab writes "<" as \u003c), so old lines are copied.
    spellings = {
        json.loads(f'"{spelling}"'): spelling
        for start, end in saved.strings
        for spelling in _ESCAPED_LINE.findall(text, start + 1, end - 1)
    }

    def spelled(line: str) -> str:
        as_ascii = escapes_non_ascii or _SURROGATE.search(line) is not None
        return spellings.get(line) or json.dumps(line, ensure_ascii=as_ascii)[1:-1]

    lines = [
        spelled(line)
        for line in (source.split("\n") if saved.joint else WHOLE_LINE.findall(source))
    ]
    if text[saved.extent.start] == '"':
        return '"' + "".join(lines) + '"'
    if len(saved.values) == 1 and "\n" in saved.values[0][:-1]:
        lines = ["".join(lines)]
    opening, separator, closing = "[", ", ", "]"
    if saved.strings:
        opening = text[saved.extent.start : saved.strings[0].start]
        closing = text[saved.strings[-1].end : saved.extent.end]
        is_compact = text[saved.extent.start - 1] == ":"
        separator = "," + (opening[1:] or ("" if is_compact else " "))
    if len(saved.strings) > 1:
        separator = text[saved.strings[0].end : saved.strings[1].start]
    return opening + separator.join(f'"{line}"' for line in lines) + closing
