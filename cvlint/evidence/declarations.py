"""Finds a misspelt column in a `data` entry, where there can be no doubt of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from cvlint.evidence.view import Assign, Name, Rename, SetNames, UnknownColumns, View

# With these, the table that is read does not have all of the file's columns under their names.
_CHANGES_HEADER = frozenset({"columns", "names", "usecols"})


def may_hold(view: View, name: str, code: Sequence[str]) -> bool:
    """Whether the column may exist although the header, as the code reads it, lacks it."""
    if any(option in _CHANGES_HEADER for option, _ in view.file.options):
        return True
    for operation in view.operations:
        match operation:
            case UnknownColumns():
                return True
            case Assign(made) if made == name:
                return True
            case SetNames(names) if name in names:
                return True
            case Rename(pairs) if any(new == name for _, new in pairs):
                return True
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return any(word.search(text) for text in code)


def complaint(
    declared: Sequence[str], source: str, header: Sequence[Name], is_public: Callable[[str], bool]
) -> str | None:
    names = [name for name in header if isinstance(name, str)]
    absent = next((name for name in declared if name not in names), None)
    # An array has no header, and one column is what a wrong separator leaves.
    if absent is None or len(names) < 2:
        return None
    text = f"a `data` entry names the column `{absent}`, which is not in {source} or in the code"
    by_folded = {name[:100].casefold(): name for name in names}
    for match in get_close_matches(absent[:100].casefold(), by_folded, n=1):
        nearest = by_folded[match]
        # A name that may not be printed is still found by its place.
        shown = f"`{nearest}`" if is_public(nearest) else f"column {header.index(nearest) + 1}"
        text += f"; the nearest is {shown}"
    return text
