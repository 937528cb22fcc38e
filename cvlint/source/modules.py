"""The project's own modules, found as an import would find them. Nothing is imported."""

import os
import re
import sys
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType

from cvlint.source.document import Document, with_line_feeds
from cvlint.source.errors import SourceError
from cvlint.source.ipython import run_module
from cvlint.source.reading import read_document

_KEPT_DOCUMENTS = 64

# Each pattern starts with a literal, which `re` finds quickly.
_IMPORT = re.compile(r"import\b[ \t]*(\((?:[^()#]++|#.*+)*+\)|(?:[\w.,* \t]++|\\\n)*+)")
_BEFORE_IMPORT = re.compile(
    r"(?:^|[;:>\ufeff])\s*(?:from\b\s*([\w. \t]+?)[\s\\]*)?\Z", re.MULTILINE
)
_RUN = re.compile(r"run[ \t]+(.+)")
_NOT_A_NAME = re.compile(r"#.*|\bas\s+\w+")


class Modules:
    def __init__(
        self, root: Path, open_documents: Mapping[Path, Document] = MappingProxyType({})
    ) -> None:
        self.root = Path(os.path.abspath(root))
        self._real_root = self.root.resolve()
        self._open_documents = open_documents
        self._loaded: OrderedDict[Path, tuple[object, Document | None]] = OrderedDict()

    def find(self, importer: Path, name: str, level: int = 0) -> Path | None:
        """A module's file, a package's `__init__.py`, or the folder of a namespace package."""
        parts = name.split(".") if name else []
        if not all(part.isidentifier() for part in parts) or level > len(importer.parents):
            return None
        if level:
            folders = [str(importer.parents[level - 1])]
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
        known_stamp, document = self._loaded.pop(path, (None, None))
        if stamp != known_stamp:
            try:
                document = read_document(path) if self._is_in_project(str(path)) else None
            except SourceError:
                document = None
        self._loaded[path] = stamp, document
        if len(self._loaded) > _KEPT_DOCUMENTS:
            self._loaded.popitem(last=False)
        return document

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

    def _search_path(self, importer: Path, top_name: str) -> list[str]:
        """The importer's folder and those above it up to the root, each with its `src`."""
        folder = os.path.dirname(importer)
        if top_name in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library.
            return [] if os.path.isfile(os.path.join(folder, "__init__.py")) else [folder]
        root = os.path.join(self.root, "")
        folders = [folder, os.path.join(folder, "src")]
        while folder.startswith(root) and folder != (folder := os.path.dirname(folder)):
            folders += [folder, os.path.join(folder, "src")]
        return folders

    def _is_in_project(self, path: str) -> bool:
        real = os.path.realpath(path)
        inside = os.path.join(self._real_root, "")
        if not os.path.join(real, "").startswith(inside):
            return False
        while len(real) > len(inside):
            if _is_environment(real):
                return False
            real = os.path.dirname(real)
        return True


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
