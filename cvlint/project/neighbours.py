"""What the project's other files import, name and split, found by a text scan."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cvlint.config.discovery import Discovery
from cvlint.config.settings import Configs, Overrides
from cvlint.libraries.names import KNOWN_LIBRARIES
from cvlint.libraries.sklearn.splitters import SPLITTERS
from cvlint.project.imports import imported_names
from cvlint.project.modules import Modules
from cvlint.source.document import Document
from cvlint.source.span import with_line_feeds

# The name of a `SplitCall` that only seeds a shuffle.
SHUFFLE = "shuffle"

_SPLITTING = "|".join(["train_test_split", *SPLITTERS])
_ARGUMENTS = r"\s*\(((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+)"
_ALIAS = re.compile(rf"\b({_SPLITTING})\s+as\s+(\w+)")
_SEEDED_SHUFFLE = re.compile(r"\b(?:RandomState|random\.seed)\(\s*(?:seed\s*=\s*)?([\w.]+)")
_FILE_NAME = re.compile(r"""["'/\\]([^"'/\\\n]++)(?=["'])""")
_RUN = re.compile(r"(?:%run\s|\brun_path\(|\bexec\()[^\n]{0,200}?([\w-]+\.(?:py|ipynb))\b")
_KEYWORD = re.compile(r"(\w+)\s*=\s*([^,\s)]+)")


class SplitCall(NamedTuple):
    name: str
    # Each as its text, up to the first comma or space.
    keywords: dict[str, str]


class _Summary(NamedTuple):
    imported: frozenset[str]
    split_calls: list[SplitCall]
    file_names: frozenset[str]
    scripts_run: frozenset[str]


def split_calls(text: str) -> list[SplitCall]:
    names = {alias: name for name, alias in _ALIAS.findall(text)}
    names |= {"sample": SHUFFLE, "shuffle": SHUFFLE}
    found = re.finditer(rf"\b({'|'.join([_SPLITTING, *names])}){_ARGUMENTS}", text)
    calls = [SplitCall(names.get(e[1]) or e[1], dict(_KEYWORD.findall(e[2]))) for e in found]
    seeds = _SEEDED_SHUFFLE.findall(text) if re.search(r"permutation\(|shuffle\(", text) else []
    return calls + [SplitCall(SHUFFLE, {"random_state": seed}) for seed in seeds]


def scripts_run(text: str) -> frozenset[str]:
    """The names of the files that it runs for their variables."""
    return frozenset(_RUN.findall(text))


def code_of(document: Document) -> str:
    return with_line_feeds("\n".join(cell.text for cell in document.cells))


class Neighbours:
    """Reads the project once, when it is first asked. An excluded file counts too."""

    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._summaries: dict[Path, _Summary] | None = None

    def importers_of(self, path: Path) -> Iterator[Document]:
        name = path.parent.name if path.stem == "__init__" else path.stem
        for other, summary in self._others(path):
            is_imported = path.suffix == ".py" and name in summary.imported
            if path.name in summary.scripts_run and (document := self._modules.load(other)):
                yield document
            elif is_imported and (document := self._modules.load(other)):
                found = self._modules.imports(document, from_memory=True)
                # A name that resolves to no file may be reached through `sys.path`.
                if path in found or not any(each.stem == name for each in found):
                    yield document

    def splitting(self, path: Path) -> Iterator[tuple[Path, list[SplitCall]]]:
        return ((other, summary.split_calls) for other, summary in self._others(path))

    def naming(self, file_name: str, path: Path) -> Iterator[Path]:
        return (other for other, each in self._others(path) if file_name in each.file_names)

    def load(self, path: Path) -> Document | None:
        return self._modules.load(path)

    def _others(self, path: Path) -> Iterator[tuple[Path, _Summary]]:
        if self._summaries is None:
            files = Discovery(Configs(Overrides(isolated=True))).files([self._modules.root])
            documents = filter(None, map(self._modules.load, files))
            self._summaries = {each.path: _summarize(code_of(each)) for each in documents}
        return (each for each in self._summaries.items() if each[0] != path)


def _summarize(text: str) -> _Summary:
    names = [name.lstrip(".").split(".") for name in imported_names(text)]
    own = (parts for parts in names if not _is_library(parts[0]))
    imported = frozenset(part for parts in own for part in parts)
    files = frozenset(name for name in _FILE_NAME.findall(text) if "." in name)
    return _Summary(imported, split_calls(text), files, scripts_run(text))


def _is_library(name: str) -> bool:
    return name in KNOWN_LIBRARIES or name in sys.stdlib_module_names
