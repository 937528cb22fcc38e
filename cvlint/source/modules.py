"""The project's own modules, found as an import would find them. Nothing is imported."""

import os
import re
import sys
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from cvlint.source.document import Document, with_line_feeds
from cvlint.source.errors import SourceError
from cvlint.source.reading import read_document
from cvlint.source.run_magic import run_module

# In bytes of source. A document holds its syntax trees once it has been analysed.
_KEPT_SIZE = 1_000_000

# Each pattern starts with a literal, which `re` finds quickly.
_IMPORT = re.compile(r"import\b[ \t]*(\((?:[^()#]++|#.*+)*+\)|(?:[\w.,* \t]++|\\\n)*+)")
_BEFORE_IMPORT = re.compile(
    r"(?:^|[;:>\ufeff]|%time\b)\s*(?:from\b\s*([\w. \t]+?)[\s\\]*)?\Z", re.MULTILINE
)
_RUN = re.compile(r"run[ \t]+(.+)")
_NOT_A_NAME = re.compile(r"#.*|\bas\s+\w+")


class _Loaded(NamedTuple):
    stamp: tuple[int, ...]
    size: int
    document: Document | None


class Modules:
    def __init__(
        self, root: Path, open_documents: Mapping[Path, Document] = MappingProxyType({})
    ) -> None:
        self.root = Path(os.path.abspath(root))
        self._real_root = os.path.join(os.path.realpath(root), "")
        self._open_documents = open_documents
        self._loaded: OrderedDict[Path, _Loaded] = OrderedDict()
        self._loaded_size = 0

    def find(self, importer: Path, name: str, level: int = 0) -> Path | None:
        """A module's file, a package's `__init__.py`, or the folder of a namespace package."""
        parts = name.split(".") if name else []
        if not all(part.isidentifier() for part in parts) or level > len(importer.parents):
            return None
        if level:
            folders: Sequence[str] = [str(importer.parents[level - 1])]
        else:
            folders = self._search_path(importer, parts[0]) if parts else []
        namespace = None
        for folder in folders:
            base = os.path.join(folder, *parts)
            is_folder = os.path.isdir(base)
            files = [os.path.join(base, "__init__.py")] if is_folder else []
            for file in [*files, f"{base}.py"] if parts else files:
                if os.path.isfile(file) and self._is_in_project(file):
                    return Path(file)
            if is_folder and not namespace and self._is_in_project(base):
                namespace = Path(base)
        return namespace

    def load(self, path: Path) -> Document | None:
        """The editor's version of a module if it is open, else the saved one if it can be read."""
        if path in self._open_documents:
            return self._open_documents[path]
        try:
            status = os.stat(path)
        except OSError:
            return None
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        loaded = self._loaded.pop(path, None)
        self._loaded_size -= loaded.size if loaded else 0
        if not loaded or loaded.stamp != stamp:
            # An empty module takes room too.
            loaded = _Loaded(stamp, status.st_size + 1_000, self._read(path))
        self._loaded_size += loaded.size
        while self._loaded and self._loaded_size > _KEPT_SIZE:
            self._loaded_size -= self._loaded.popitem(last=False)[1].size
        self._loaded[path] = loaded
        return loaded.document

    def imports(self, document: Document) -> list[Path]:
        """The project's files that a document may import. It is not parsed, so strings count."""
        modules = dict.fromkeys(
            module for cell in document.cells for module in _imported(with_line_feeds(cell.text))
        )
        files: dict[Path, None] = {}
        found: dict[tuple[str, int], Path | None] = {}
        for module in modules:
            name = module.lstrip(".")
            level = len(module) - len(name)
            parts = name.split(".") if name else []
            for length in range(0 if level else 1, len(parts) + 1):
                key = ".".join(parts[:length]), level
                if key not in found:
                    found[key] = self.find(document.path, *key)
                if (path := found[key]) is None:
                    break
                if path.suffix == ".py":
                    files[path] = None
        return list(files)

    def _read(self, path: Path) -> Document | None:
        try:
            return read_document(path) if self._is_in_project(str(path)) else None
        except SourceError:
            return None

    def _search_path(self, importer: Path, top_name: str) -> Sequence[str]:
        folder = os.path.dirname(importer)
        if top_name in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library.
            return [] if _is_package(folder) else [folder]
        return _import_folders(folder, self._real_root)

    def _is_in_project(self, path: str) -> bool:
        real = os.path.realpath(path)
        if not os.path.join(real, "").startswith(self._real_root):
            return False
        while len(real) > len(self._real_root):
            if _is_environment(real):
                return False
            real = os.path.dirname(real)
        return True


@lru_cache(maxsize=256)
def _import_folders(folder: str, real_root: str) -> Sequence[str]:
    """A folder and those above it up to the root, each with its `src`."""
    folders = [folder]
    while os.path.realpath(folder).startswith(real_root) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        folders.append(folder)
    # A package's folder is on the path only when one of its files is run as a script.
    folders.sort(key=_is_package)
    return [path for folder in folders for path in (folder, os.path.join(folder, "src"))]


def _is_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def _is_environment(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages") or any(
        os.path.exists(os.path.join(folder, sign)) for sign in ("pyvenv.cfg", "conda-meta")
    )


def _imported(text: str) -> Iterator[str]:
    """Dotted names, with their leading dots. In `from a import b`, b may be a module too."""
    for found in _IMPORT.finditer(text):
        before = _BEFORE_IMPORT.search(text[max(found.start() - 300, 0) : found.start()])
        if not before:
            continue
        package = "".join((before[1] or "").split())
        if package:
            yield package
        prefix = package + "." if package.strip(".") else package
        for name in re.findall(r"[\w.]+", _NOT_A_NAME.sub("", found[1])):
            yield prefix + name
    for found in _RUN.finditer(text):
        if text[found.start() - 1 : found.start()] in "%\n" and (module := run_module(found[1])):
            yield module
