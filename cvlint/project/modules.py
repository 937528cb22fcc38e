"""The project's own modules, found as an import would find them. Nothing is imported."""

import os
import sys
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from cvlint.config.settings import ENVIRONMENT_MARKS
from cvlint.errors import SourceError
from cvlint.patterns import Pattern
from cvlint.project.imports import imported_names
from cvlint.project.stamps import Stamp, stamp_of
from cvlint.source.document import Document
from cvlint.source.folders import ImportPath, RealPaths, folders_up_to
from cvlint.source.reading import read_document
from cvlint.source.span import with_line_feeds

# In bytes of source. A document holds its syntax trees once it has been analysed.
_KEPT_SIZE = 1_000_000
_KEPT_LOOK_UPS = 8192
_NOTHING_ADDED = ImportPath()
_PACKAGING_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_FOLDER_NAME = Pattern(r"""(?<=['"/\\])[\w. -]+(?=['"/\\])""")


class _Loaded(NamedTuple):
    stamp: Stamp
    size: int
    document: Document | None


class _Found(NamedTuple):
    path: Path
    is_file: bool


class Modules:
    def __init__(
        self, root: Path, open_documents: Mapping[Path, Document] = MappingProxyType({})
    ) -> None:
        self.root = Path(os.path.abspath(root))
        self._real_root = os.path.join(os.path.realpath(root), "")
        self._open_documents = open_documents
        self._loaded: OrderedDict[Path, _Loaded] = OrderedDict()
        self._loaded_size = 0
        self.expire()

    def expire(self) -> None:
        """A module may have been created or deleted."""
        self._module_in = lru_cache(_KEPT_LOOK_UPS)(self._look_for_module)
        self._search_path = lru_cache(_KEPT_LOOK_UPS)(self._find_search_path)
        self._is_project_folder = lru_cache(_KEPT_LOOK_UPS)(self._lies_in_project)
        self._real = RealPaths()

    def drop_documents(self) -> None:
        self._loaded.clear()
        self._loaded_size = 0

    def find(
        self, importer: Path, name: str, level: int = 0, added: ImportPath = _NOTHING_ADDED
    ) -> Path | None:
        """A module's file, a package's `__init__.py`, or the folder of a namespace package."""
        found = self._find(importer, name, level, added)
        return found.path if found else None

    def _find(self, importer: Path, name: str, level: int, added: ImportPath) -> _Found | None:
        parts = name.split(".") if name else []
        if not all(map(str.isidentifier, parts)) or (level and level > len(importer.parents)):
            return None
        if level:
            folders: Sequence[str] = [str(importer.parents[level - 1])]
        elif parts:
            is_standard = parts[0] in sys.stdlib_module_names
            folders = self._search_path(os.path.dirname(importer), is_standard, added)
        else:
            return None
        namespace = None
        for folder in folders:
            # Most folders are ruled out by the first name alone.
            is_possible = len(parts) < 2 or self._module_in(folder, parts[0])
            if found := is_possible and self._module_in(folder, name):
                if found.is_file:
                    return found
                namespace = namespace or found
        return namespace

    def _look_for_module(self, folder: str, name: str) -> _Found | None:
        base = os.path.join(folder, *name.split(".")) if name else folder
        is_folder = os.path.isdir(base)
        files = [os.path.join(base, "__init__.py")] if is_folder else []
        for file in [*files, f"{base}.py"] if name else files:
            if os.path.isfile(file) and self._is_project_file(file):
                return _Found(Path(file), is_file=True)
        is_namespace = is_folder and self._is_project_folder(self._real.of_folder(base))
        return _Found(Path(base), is_file=False) if is_namespace else None

    def load(self, path: Path) -> Document | None:
        """The editor's version of a module if it is open, else the saved one if it can be read."""
        if path in self._open_documents:
            return self._open_documents[path]
        if (stamp := stamp_of(path)) is None:
            return None
        loaded = self._loaded.pop(path, None)
        self._loaded_size -= loaded.size if loaded else 0
        if not loaded or loaded.stamp != stamp:
            document = self._read(path)
            # Most of a notebook's file is images, which are not kept.
            cells = document.cells if document else ()
            size = sum(len(text) for cell in cells for text in (cell.text, *cell.outputs))
            # A fixed overhead, so that empty modules count towards the cache's size.
            loaded = _Loaded(stamp, size + 1_000, document)
        self._loaded_size += loaded.size
        while self._loaded and self._loaded_size > _KEPT_SIZE:
            self._loaded_size -= self._loaded.popitem(last=False)[1].size
        self._loaded[path] = loaded
        return loaded.document

    def imports(self, document: Document) -> list[Path]:
        """The project's files that a document may import. It is not parsed, so strings count."""
        modules = dict.fromkeys(
            module
            for cell in document.cells
            for module in imported_names(with_line_feeds(cell.text))
        )
        added = ImportPath(back=self._spelled_folders(document))
        found: dict[tuple[str, int], _Found | None] = {}
        for module in modules:
            name = module.lstrip(".")
            level = len(module) - len(name)
            parts = name.split(".") if name else []
            for length in range(0 if level else 1, len(parts) + 1):
                key = ".".join(parts[:length]), level
                if key not in found:
                    found[key] = self._find(document.path, *key, added)
                if found[key] is None:
                    break
        return list(dict.fromkeys(each.path for each in found.values() if each and each.is_file))

    def _spelled_folders(self, document: Document) -> tuple[str, ...]:
        """The folders that an edit of `sys.path` may add: those whose names the text spells."""
        if not any("sys.path" in cell.text or "addsitedir" in cell.text for cell in document.cells):
            return ()
        names = {name for cell in document.cells for name in _FOLDER_NAME.findall(cell.text)}
        folders = list(map(str, folders_up_to(document.path, self.root)))
        for folder in folders:
            spelled = (child.path for child in _subfolders(folder) if child.name in names)
            folders += [path for path in spelled if path not in folders]
        return tuple(folders)

    @cached_property
    def _sub_projects(self) -> list[str]:
        """Folders just below the root that can be installed, and so imported from anywhere."""
        return [
            path
            for child in _subfolders(str(self.root))
            if any(os.path.isfile(os.path.join(child, name)) for name in _PACKAGING_FILES)
            for path in (child.path, os.path.join(child, "src"))
        ]

    def _read(self, path: Path) -> Document | None:
        try:
            return read_document(path) if self._is_project_file(path) else None
        except SourceError:
            return None

    def _find_search_path(self, folder: str, is_standard: bool, added: ImportPath) -> Sequence[str]:
        if is_standard:
            # Only a script's own folder comes before the standard library.
            return [] if _is_package(folder) else [folder]
        guessed = self._import_folders(folder)
        own = [folder] if added.back and not _is_package(folder) else []
        return [*added.front, *own, *added.back, *guessed, *self._sub_projects]

    def _is_project_file(self, path: str | Path) -> bool:
        return self._is_project_folder(os.path.dirname(self._real.of_file(path)))

    def _lies_in_project(self, real: str) -> bool:
        if not os.path.join(real, "").startswith(self._real_root):
            return False
        is_root = len(real) <= len(self._real_root)
        return is_root or (
            self._is_project_folder(os.path.dirname(real)) and not _is_environment(real)
        )

    def _import_folders(self, folder: str) -> Sequence[str]:
        """A folder and those above it up to the root, each with its `src`."""
        folders, real, root = [folder], self._real.of_folder, self._real_root
        while real(folder).startswith(root) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
            folders.append(folder)
        # A package's folder is on the path only when one of its files is run as a script.
        folders.sort(key=_is_package)
        return [path for folder in folders for path in (folder, os.path.join(folder, "src"))]


def _subfolders(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            children = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return sorted(children, key=lambda entry: entry.name)


def _is_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def _is_environment(folder: str) -> bool:
    return os.path.basename(folder) in ("site-packages", "dist-packages") or any(
        os.path.exists(os.path.join(folder, sign)) for sign in ENVIRONMENT_MARKS
    )
