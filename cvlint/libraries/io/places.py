"""Symbolic paths, and whether two stages mean the same file by them."""

from __future__ import annotations

import os
import posixpath
import re
from enum import IntEnum
from itertools import product
from pathlib import Path
from typing import NamedTuple

from cvlint.patterns import Pattern

# Ends the made-up path of a model that MLflow keeps.
LOGGED_MODEL = " (MLflow)"
# An unknown piece of a path.
PLACEHOLDER = Pattern(r"\{…[0-9a-f]{8}\}")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "dvc.yaml", "MLproject")
_ABSOLUTE = Pattern(r"/|~|[A-Za-z]:/|[A-Za-z][A-Za-z0-9+.-]+:/")


class Match(IntEnum):
    NONE = 0
    # The names agree, but the folders are unknown, or depend on where the scripts are started.
    ASSUMED = 1
    SURE = 2


class Place(NamedTuple):
    """A path as the code spells it, which may have unknown pieces."""

    path: str
    # Where a relative path may start, likeliest first.
    folders: tuple[Path, ...]
    # A notebook starts in its own folder, unless something that cvlint cannot see moves it.
    is_in_notebook: bool = False

    @property
    def pattern(self) -> str:
        """The path with `*` for each unknown piece."""
        return PLACEHOLDER.sub("*", self.path)

    @property
    def name(self) -> str:
        return posixpath.basename(self.pattern)

    @property
    def search_name(self) -> str:
        """What a text scan looks for: the name, or if that is unknown `folder/`."""
        known = re.findall(r"[\w.-]*\w", self.pattern)
        return f"{known[-1]}/" if self.name == "*" and known else self.name

    @property
    def is_named(self) -> bool:
        """Whether enough of it is known to tell it from other files of its type."""
        stem = posixpath.splitext(self.pattern)[0]
        return "*" not in self.name or bool(re.search(r"\w", stem))

    def match(self, other: Place) -> Match:
        if not (self.is_named and other.is_named and _agree(self.name, other.name)):
            return Match.NONE
        ours, theirs = (posixpath.dirname(each.pattern) for each in (self, other))
        if ours.startswith("*") and self.path == other.path:
            return Match.SURE
        if ours.startswith("*") or theirs.startswith("*"):
            is_pinned = "*" not in self.name + other.name or self.name == other.name
            is_alike = (
                _agree(ours, theirs) or _agree(f"/{ours}", theirs) or _agree(ours, f"/{theirs}")
            )
            return Match.ASSUMED if is_pinned and is_alike else Match.NONE
        starts = product(enumerate(self._starts(ours)), enumerate(other._starts(theirs)))
        if met := [(n, m) for (n, one), (m, two) in starts if _agree(one, two)]:
            n, m = met[0]
            # Scripts in two folders that name no folder meet only if both start at the root.
            is_likely = (ours or theirs or not (n and m)) and not (
                (n and self.is_in_notebook) or (m and other.is_in_notebook)
            )
            is_known = self.path == other.path or "*" not in self.pattern + other.pattern
            return Match.SURE if is_likely and is_known else Match.ASSUMED
        is_spelt_alike = _below(ours) and _below(ours) == _below(theirs)
        return Match.ASSUMED if is_spelt_alike and self._is_near(other) else Match.NONE

    def pinned(self) -> Place:
        """Without the folders beyond the file itself, or beyond the sub-project that names it."""
        for count, folder in enumerate(self.folders[:-1], 1):
            if any(os.path.exists(folder / name) for name in (self.path, *_PROJECT_FILES)):
                return self._replace(folders=self.folders[:count])
        return self

    def _starts(self, folder: str) -> list[str]:
        if _ABSOLUTE.match(f"{folder}/") and folder:
            return [folder]
        return [posixpath.normpath(f"{start.as_posix()}/{folder}") for start in self.folders]

    def _is_near(self, other: Place) -> bool:
        """Two projects side by side in one repository each have a `data` folder of their own."""
        return any(each.pattern.startswith("../") for each in (self, other)) and not any(
            one != two and one.parent == two.parent
            for one in self.folders[:1]
            for two in other.folders[:1]
        )


def normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _below(folder: str) -> str:
    return re.sub(r"^(?:\.\.(?:/|$))+", "", folder)


def _agree(one: str, other: str) -> bool:
    return one == other or fits(one, other) or fits(other, one)


def fits(pattern: str, text: str) -> bool:
    """Whether the text is the pattern, with anything at all for each `*`."""
    first, *rest = pattern.split("*")
    if not rest or not text.startswith(first):
        return pattern == text
    at = len(first)
    for piece in rest[:-1]:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return text[at:].endswith(rest[-1])
