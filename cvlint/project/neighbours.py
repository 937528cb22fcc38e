"""Which other files may import, call, write or read something, judged by their text alone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from cvlint.libraries.io.places import LOGGED_MODEL, fits
from cvlint.patterns import Pattern
from cvlint.project.imports import scripts_run
from cvlint.project.index import Index, Scanned
from cvlint.project.mentions import Access, last_word, mention_of, mlflow_access
from cvlint.project.modules import Modules
from cvlint.source.document import Document

T = TypeVar("T")

_TEST_FILE = Pattern(r"test_.*|.*_tests?|conftest")
_UNIT_TEST = Pattern(
    r"^\s*(?:def test_?\w*\((?:self|\)|tmp_)|(?:import|from) (?:pytest|unittest))", re.M
)
# A common key, such as `path`, leads from alias to alias through every variable of a project.
_MOST_MENTIONS = 200
# NumPy adds these to a name that lacks them.
_IMPLIED_SUFFIXES = (".npy", ".npz")


class Neighbours:
    """An answer may name too many files. Excluded files count too."""

    def __init__(self, modules: Modules, index: Index) -> None:
        self.index = index
        self._modules = modules
        self._version = -1
        self._answers: dict[object, Any] = {}
        # By search and file: the text that was searched, and what was found in it.
        self._found: dict[object, dict[Path, tuple[Scanned, Any]]] = {}

    def load(self, path: Path) -> Document | None:
        return self._modules.load(path)

    def importers_of(self, path: Path) -> Iterator[Document]:
        importers = self._find_importers(path, is_wary=True)
        running = (other for other, names in self.search(scripts_run, path) if path.name in names)
        return filter(None, map(self.load, dict.fromkeys([*importers, *running])))

    def search(self, find: Callable[[str], T], path: Path) -> Iterator[tuple[Path, T]]:
        """What a function finds in the code of each file but one."""
        for file in self.index.files.values():
            if file.path != path and not file.is_settings:
                yield file.path, self._in_text(file, find)

    def any_code(self, test: Callable[[str], bool], importing: Path | None = None) -> bool:
        """Whether any code passes a test, or any that imports a module, directly or not."""
        files = self.index.files
        among = self.dependents(importing) if importing else files
        code = (files[path] for path in among if not files[path].is_settings)
        return self._once((test, importing), lambda: any(self._in_text(it, test) for it in code))

    def naming(self, name: str, path: Path) -> list[Path]:
        """The code, apart from one file, that spells a file's name."""
        found = self.index.naming(last_word(name)) if "." in name else []
        return [each.path for each in found if each.path != path and not each.is_settings]

    def dependents(self, path: Path) -> Sequence[Path]:
        """The files that import a module, directly or not, nearest first."""
        return self._once(("dependents", path), lambda: _reached(path, self._importers))

    def entry_points(self, path: Path) -> list[Path]:
        """The scripts and notebooks that may run a module's code. Unit tests are left out."""
        return list(filter(self._is_entry_point, self.dependents(path)))

    def _is_entry_point(self, path: Path) -> bool:
        def find() -> bool:
            file = self.index.files[path]
            return not _is_unit_test(file) and (file.is_runnable or self._is_script(path))

        return self._once(("entry point", path), find)

    def users_of_settings(self, path: Path) -> list[Path]:
        """The code that names a settings file, or a settings file that leads to it."""
        return self._once(("users", path), lambda: self._users_of_settings(path))

    def _users_of_settings(self, path: Path) -> list[Path]:
        # Hydra names a file without its suffix, and DVC reads `params.yaml` without being told.
        naming = [*self.index.naming(path.name), *self.index.naming(path.stem)]
        users = {each.path for each in naming if not each.is_settings}
        users.update(self._orchestrated(self.index.files.get(path)))
        if path.name == "params.yaml":
            users |= {at for at, file in self.index.files.items() if "params_show" in file.text}
        for above in (each.path for each in naming if each.is_settings and each.path != path):
            if above.parent in path.parents:
                naming = [*self.index.naming(above.name), *self.index.naming(above.stem)]
                users |= {each.path for each in naming if not each.is_settings}
        return sorted(users)

    def accessing(self, name: str, access: Access) -> list[Path]:
        """The files that, when they are run, may read or write a `Place.search_name`."""
        return self._once((name, access), lambda: self._accessing(name, access))

    def _accessing(self, name: str, access: Access) -> list[Path]:
        spellings = [] if name.endswith(LOGGED_MODEL) else list(self._spellings(name))
        holders = self._holders(spellings, access)
        if name.endswith(LOGGED_MODEL):
            holders.update(at for at, found in self.search(mlflow_access, Path()) if access & found)
        holders.update(
            path for file in {it for _, it in spellings} for path in self._orchestrated(file)
        )
        runners = {each for path in holders for each in (path, *self.entry_points(path))}
        return sorted(path for path in runners if not _is_unit_test(self.index.files[path]))

    def _orchestrated(self, settings: Scanned | None) -> list[Path]:
        """The code that an orchestrator's file applies to, although the code does not name it."""
        if not (settings and settings.is_settings):
            return []
        path, files = settings.path, self.index.files
        if path.name == "dvc.yaml":
            words = {part for name in settings.names for part in name.split(".")}
            below = (at for at in files if at.stem in words and path.parent in at.parents)
            return [at for at in below if at.suffix == ".py"]
        if path.parent.match("conf/base") or path.parent.match("conf/base/*"):
            return [at for at, file in files.items() if file.is_kedro_pipeline]
        return []

    def _spellings(self, name: str) -> Iterator[tuple[str, Scanned]]:
        if name.endswith("/"):
            folder = name[:-1]
            yield from ((folder, it) for it in self.index.files.values() if folder in it.text)
            return
        stem, suffix = posixpath.splitext(name)
        words = [last_word(name), *([last_word(stem)] if suffix in _IMPLIED_SUFFIXES else [])]
        if "*" in name:
            every = self._once(
                "names", lambda: {n for f in self.index.files.values() for n in f.names}
            )
            words = sorted(word for word in every if word.endswith(suffix) and fits(name, word))
        for word in words:
            yield from ((word, file) for file in self.index.naming(word))
        for word, pattern in self.index.patterns.items():
            if fits(pattern, name) or fits(name, pattern):
                # What fills the gap is a number, a string in the same file, or a setting.
                gap = name[pattern.index("*") : len(name) - len(pattern.rpartition("*")[2])]
                spelt = re.findall(r"[^\W\d_]+", gap) if "*" not in name else []
                is_setting = any(each.is_settings for each in self.index.naming(gap))
                for file in self.index.naming(word):
                    if is_setting or last_word(gap) in file.names or file.names.issuperset(spelt):
                        yield word, file

    def _holders(self, spellings: list[tuple[str, Scanned]], access: Access) -> set[Path]:
        """The files that use a name as asked: those that spell it, or get it from one that does."""
        found: set[Path] = set()
        pending, seen = list(spellings), {(word, file.path) for word, file in spellings}
        for word, file in pending:
            # Following a word is costly, so only where it can still add a file.
            receivers = [each for each in self._receivers(file) if each.path not in found]
            if file.path in found and not receivers:
                continue
            mention = self._in_text(file, mention_of, word, file.is_settings)
            is_possible = (mention.is_passed_on or mention.aliases) and not mention.access
            if access & mention.access or (is_possible and self.can(file.path, access)):
                found.add(file.path)
            if len(pending) > len(spellings) + _MOST_MENTIONS:
                continue
            for other, alias in product(receivers, mention.aliases):
                if (alias, other.path) not in seen:
                    seen.add((alias, other.path))
                    pending += [(alias, other)] if alias in other.text else []
        return found

    def _receivers(self, file: Scanned) -> Iterable[Scanned]:
        """The files that may see a file's variables or keys."""
        files = self.index.files
        if not file.is_settings:
            return [files[path] for path in self.dependents(file.path)]

        def find() -> set[Path]:
            users = self.users_of_settings(file.path)
            above = {each for path in users for each in (path, *self.dependents(path))}
            return {each for path in above for each in (path, *self._imported(path))}

        return [files[path] for path in self._once(("receivers", file.path), find) if path in files]

    def can(self, path: Path, access: Access) -> bool:
        """Whether a file, or a module that it imports, reads or writes any file."""
        files = self.index.files
        if path in files and access & files[path].access:
            return True
        return any(each in files and access & files[each].access for each in self._imported(path))

    def _is_script(self, path: Path) -> bool:
        files = self.index.files
        importers = self._importers(path)
        return path.stem != "__init__" and all(_is_unit_test(files[each]) for each in importers)

    def _imported(self, path: Path) -> Sequence[Path]:
        return self._once(("imported", path), lambda: _reached(path, self._imports))

    def _imports(self, path: Path) -> list[Path]:
        file = self.index.files.get(path)
        return self._in_text(file, self._resolve, path) if file and file.imported else []

    def _resolve(self, path: Path, text: str) -> list[Path]:
        return self._modules.imports(Document.script(path, text))

    def _importers(self, path: Path) -> Sequence[Path]:
        return self._once(("importers", path), lambda: self._find_importers(path, is_wary=False))

    def _find_importers(self, path: Path, is_wary: bool) -> Sequence[Path]:
        """With `is_wary`, `sys.path` may also have been set outside the importer."""
        name = _module_name(path)
        importers = []
        for other in self.index.importing(name) if path.suffix == ".py" else ():
            found = self._imports(other.path)
            is_unresolved = name not in map(_module_name, found)
            if path in found or (is_unresolved and (is_wary or "sys.path" in other.text)):
                importers.append(other.path)
        return tuple(each for each in importers if each != path)

    def _once(self, key: object, find: Callable[[], T]) -> T:
        """An answer that holds until any text changes."""
        if self.index.files is not None and self._version != self.index.version:
            self._version, self._answers = self.index.version, {}
        if key not in self._answers:
            self._answers[key] = find()
        answer: T = self._answers[key]
        return answer

    def _in_text(self, file: Scanned, find: Callable[..., T], *arguments: object) -> T:
        """An answer that holds until this text changes. The text is the last argument."""
        found = self._found.setdefault((find, arguments), {})
        known = found.get(file.path)
        if known is None or known[0] is not file:
            known = found[file.path] = file, find(*arguments, file.text)
        answer: T = known[1]
        return answer


def _module_name(path: Path) -> str:
    return path.parent.name if path.stem == "__init__" else path.stem


def _reached(start: Path, following: Callable[[Path], Sequence[Path]]) -> Sequence[Path]:
    order, seen = [start], {start}
    for path in order:
        new = [each for each in following(path) if each not in seen]
        seen.update(new)
        order += new
    return tuple(order[1:])


def _is_unit_test(file: Scanned) -> bool:
    """`test_model.py` is as often the script that scores the test rows."""
    is_named_so = _TEST_FILE.fullmatch(file.path.stem) or file.path.parent.name == "tests"
    return bool(is_named_so and (file.path.parent.name == "tests" or _UNIT_TEST.search(file.text)))
