"""Telling, without parsing it, that a file cannot hold a finding."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from cvlint.coverage.names import UNMODELLED_LIBRARIES, scores_a_model, unmodelled_library
from cvlint.libraries.models.index import Models, trigger_words
from cvlint.libraries.names import KNOWN_LIBRARIES, MODELLING_PACKAGES
from cvlint.project.imports import imported_names
from cvlint.project.index import code_of
from cvlint.project.mentions import Access, access_in
from cvlint.project.modules import Modules
from cvlint.project.neighbours import Neighbours
from cvlint.source.document import Cell, Document

_OTHER_WORDS = {name.partition(".")[0] for name in UNMODELLED_LIBRARIES} - trigger_words()
# An ignore comment is worth a look too, since it may be unused.
_WORDS = frozenset(word.encode() for word in (*trigger_words(), *_OTHER_WORDS, "cvlint"))
_SPACE_BETWEEN_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_TABLES = ("pandas", "polars", "numpy", "pyspark")


class Prefilter:
    """Looks for a trigger word in a file and in the project modules that it imports."""

    def __init__(self, modules: Modules, models: Models) -> None:
        self.modules = modules
        self._models = models
        self._plain: set[Path] = set()
        # For a file without a trigger word: the hash of its text, and what it imports.
        self._imports: dict[Path, tuple[int, list[Path]]] = {}

    def needs_analysis(self, document: Document, seen: set[Path]) -> bool:
        """Whether the document needs analysing. Adds the modules that it read to `seen`."""
        if not self._reaches_trigger(document, seen):
            self._plain |= {document.path, *seen}
            return _uses_another_library(document)
        # An edit in an editor can change the answer for the files that import this one.
        if document.path in self._plain:
            self._plain.clear()
        return True

    def _reaches_trigger(self, document: Document, seen: set[Path]) -> bool:
        pending = deque([document])
        # In an editor, a module may have been created since the last keystroke.
        is_saved = document.stored is not None
        while pending:
            nearest = pending.popleft()
            fingerprint, imports = self._imports.get(nearest.path, (None, []))
            if not is_saved or fingerprint != hash(nearest.cells):
                if _has_trigger(nearest) or self._names_a_model(nearest):
                    return True
                imports = self.modules.imports(nearest)
                self._imports[nearest.path] = hash(nearest.cells), imports
            new = [path for path in imports if path not in seen]
            seen.update(new)
            pending += filter(None, (self.modules.load(it) for it in new if it not in self._plain))
        return False

    def may_be_a_stage(self, document: Document, neighbours: Neighbours) -> bool:
        """Whether code with no trigger word may prepare or score rows for code that has one."""
        text = code_of(document)
        if not _uses_tables(text):
            return False
        access = access_in(text)
        if Access.WRITE in access or (access and "predict" in text):
            return neighbours.any_code(self._names_a_library)
        return "def " in text and neighbours.any_code(
            self._names_a_library, importing=document.path
        )

    def _names_a_library(self, text: str) -> bool:
        document = Document.script(Path(), text)
        return _has_trigger(document) or self._names_a_model(document)

    def _names_a_model(self, document: Document) -> bool:
        """Whether it names what the configuration models, or a library that a package does."""
        models = self._models
        if not (models.taught or models.packages):
            return False
        words = {*re.findall(r"\w+", code_of(document))}
        # A last name may be an everyday word, so its module must be at hand too.
        around = {*words, *document.path.with_suffix("").parts}
        names = (entry.name.split(".") for entry in models.taught)
        return not words.isdisjoint(models.packages) or any(
            last in words and (not modules or not around.isdisjoint(modules))
            for *modules, last in names
        )


def _uses_tables(text: str) -> bool:
    """A bare import of such a library only tests whether it is installed."""
    named = {name for name in _TABLES if name in text}
    imported = named and {name.partition(".")[0] for name in imported_names(text)}
    return any(re.search(rf"{name}(?:\.\w| as | import )", text) for name in named & imported)


def _has_trigger(document: Document) -> bool:
    found = document.once(_library_words, document.cells) - _OTHER_WORDS
    if found and found.isdisjoint({*KNOWN_LIBRARIES, "cvlint"}):
        # Some library names are also ordinary words, so require an import.
        return any(
            library in found and name.startswith(MODELLING_PACKAGES.get(library, ""))
            for name in _imports_in(document)
            for library in name.split(".")[:1]
        )
    return bool(found)


def _uses_another_library(document: Document) -> bool:
    """Whether coverage may have something to list, although no known library is named."""
    if document.once(_library_words, document.cells) and any(
        map(unmodelled_library, _imports_in(document))
    ):
        return True
    return scores_a_model("\n".join(cell.text for cell in document.cells))


def _library_words(cells: tuple[Cell, ...]) -> set[str]:
    texts = (cell.text.encode(errors="replace") for cell in cells)
    words = b" ".join(texts).translate(_SPACE_BETWEEN_WORDS).split()
    return {word.decode() for word in _WORDS.intersection(words)}


def _imports_in(document: Document) -> Iterator[str]:
    return (name for cell in document.cells for name in imported_names(cell.text))
