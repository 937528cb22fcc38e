"""Telling, without parsing it, that a file cannot hold a finding."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from cvlint.coverage.names import (
    UNMODELLED_LIBRARIES,
    count_scoring_calls,
    scores_a_model,
    unmodelled_library,
)
from cvlint.libraries.models.index import Models, trigger_words
from cvlint.libraries.names import KNOWN_LIBRARIES, MODELLING_PACKAGES
from cvlint.libraries.signs import has_sign, is_sign
from cvlint.project.imports import imported_names
from cvlint.project.index import code_of
from cvlint.project.mentions import Access, access_in
from cvlint.project.modules import Modules
from cvlint.project.neighbours import Neighbours
from cvlint.source.document import Cell, Document

_OTHER_WORDS = {name.partition(".")[0] for name in UNMODELLED_LIBRARIES} - trigger_words()
_WORDS = frozenset(word.encode() for word in (*trigger_words(), *_OTHER_WORDS, "cvlint"))
_SPACE_BETWEEN_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_TABLES = ("pandas", "polars", "numpy", "pyspark")


class _Search:
    """Tests a file and the project modules that it imports, until one passes."""

    def __init__(self, modules: Modules, test: Callable[[Document], bool]) -> None:
        self._modules = modules
        self._test = test
        self._plain: set[Path] = set()
        # For a file that fails the test: the hash of its text, and what it imports.
        self._imports: dict[Path, tuple[int, list[Path]]] = {}

    def finds(self, document: Document, seen: set[Path]) -> bool:
        """Adds the modules that it read to `seen`."""
        read: set[Path] = set()
        is_found = self._reaches(document, read)
        seen |= read
        if not is_found:
            self._plain |= {document.path, *read}
        # An edit in an editor can change the answer for the files that import this one.
        elif document.path in self._plain:
            self._plain.clear()
        return is_found

    def _reaches(self, document: Document, seen: set[Path]) -> bool:
        pending = deque([document])
        # In an editor, a module may have been created since the last keystroke.
        is_saved = document.stored is not None
        while pending:
            nearest = pending.popleft()
            fingerprint, imports = self._imports.get(nearest.path, (None, []))
            if not is_saved or fingerprint != hash(nearest.cells):
                if self._test(nearest):
                    return True
                imports = self._modules.imports(nearest)
                self._imports[nearest.path] = hash(nearest.cells), imports
            new = [path for path in imports if path not in seen]
            seen.update(new)
            pending += filter(None, (self._modules.load(it) for it in new if it not in self._plain))
        return False


class Prefilter:
    """Looks for a modelling library, and for a call that may split, fit or score."""

    def __init__(self, modules: Modules, models: Models) -> None:
        self._models = models
        self._libraries = _Search(modules, lambda it: _has_trigger(it) or self._names_a_model(it))
        # A taught function may have any name.
        self._calls = _Search(modules, lambda it: models.has_additions or _has_sign(it))

    def needs_analysis(self, document: Document, seen: set[Path]) -> bool:
        """Whether the document needs analysing. Adds the modules that it read to `seen`."""
        has_library = self._libraries.finds(document, seen)
        # Unsaved text is searched anyway, since its importers may rest on an earlier answer.
        has_call = (has_library or not document.stored) and self._calls.finds(document, seen)
        return (has_library and has_call) or _uses_another_library(document)

    def may_be_a_stage(self, document: Document, neighbours: Neighbours) -> bool:
        """Whether code that needs no analysis may prepare or score rows for code that does."""
        text = code_of(document)
        if not (_uses_tables(text) or _has_trigger(document)):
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
        if not models.has_additions:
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


def _has_sign(document: Document) -> bool:
    text = code_of(document)
    # An ignore comment is worth a look too, since it may be unused.
    is_telling = has_sign(text) or "cvlint" in text or count_scoring_calls(text) > 0
    return is_telling or any(map(is_sign, _imports_in(document)))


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
