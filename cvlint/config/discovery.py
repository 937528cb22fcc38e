"""Finding the scripts and notebooks under the paths that the user named."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cvlint.config.settings import (
    ENVIRONMENT_MARKS,
    Configs,
    absolute,
    compile_patterns,
    is_skipped,
)
from cvlint.config.toml_file import CONFIG_NAMES
from cvlint.errors import ConfigError, Failure
from cvlint.source.folders import RealPaths

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SUFFIXES = (".py", ".ipynb", ".qmd")
# The prefix of the AppleDouble files in which macOS stores attributes.
_ATTRIBUTES_PREFIX = "._"


class _GitIgnore(NamedTuple):
    folder: Path
    patterns: GitIgnoreSpec

    def verdict(self, path: Path, is_folder: bool) -> bool | None:
        name = path.relative_to(self.folder).as_posix()
        return self.patterns.check_file(f"{name}/" if is_folder else name).include


class Discovery:
    """Lists files. A path that was named is taken even if a walk would have left it out."""

    def __init__(
        self, configs: Configs, force_exclude: bool = False, respect_gitignore: bool = True
    ) -> None:
        self.failures: list[Failure] = []
        self._configs = configs
        self._force_exclude = force_exclude
        self._respect_gitignore = respect_gitignore

    def files(self, paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
        found: set[Path] = set()
        for path in filter(self.takes, map(absolute, paths)):
            with self._recording_failures(path):
                found.update(self.walk(path) if os.path.isdir(path) else [path])
        # Check a file and a symlink to it once, under the file's own name.
        links_last = sorted(found, key=lambda path: (os.path.islink(path), path), reverse=True)
        real = RealPaths()
        return sorted({real.of_file(path): path for path in links_last}.values())

    def takes(self, named: Path) -> bool:
        with self._recording_failures(named):
            return not (self._force_exclude and self._configs.of(named.parent).leaves_out(named))
        return False

    @contextmanager
    def _recording_failures(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failures.append(Failure(path, f"cannot read it: {error.strerror}"))
        except ConfigError as error:
            self.failures.append(Failure(None, str(error)))

    def walk(self, top: Path, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[Path]:
        config = self._configs.of(top)
        obey_exclude = top == config.base or not config.excludes(top, is_folder=True)
        files = [(config.root, config.root / ".git" / "info" / "exclude")]
        files += [
            (up, up / ".gitignore") for up in top.parents[::-1] if up.is_relative_to(config.root)
        ]
        inherited = [
            ignore
            for folder, file in files
            for ignore in self._read_ignore(folder, file)
            if folder == top or not ignore.verdict(top, is_folder=True)
        ]
        pending = [(top, inherited, config)]
        while pending:
            folder, ignores, config = pending.pop()
            with self._recording_failures(folder):
                entries = list(os.scandir(folder))
                # Lower-cased, since some file systems are case-insensitive.
                names = {entry.name.lower() for entry in entries}
                if folder is not top and not names.isdisjoint(ENVIRONMENT_MARKS):
                    continue
                if ".gitignore" in names:
                    ignores = [*ignores, *self._read_ignore(folder, folder / ".gitignore")]
                if not names.isdisjoint(CONFIG_NAMES):
                    config = self._configs.of(folder)
                for path, is_folder in _candidates(folder, entries, suffixes):
                    verdicts = (ignore.verdict(path, is_folder) for ignore in reversed(ignores))
                    if next((verdict for verdict in verdicts if verdict is not None), False):
                        continue
                    if obey_exclude and config.excludes(path, is_folder):
                        continue
                    if is_folder:
                        pending.append((path, ignores, config))
                    else:
                        yield path

    def _read_ignore(self, folder: Path, file: Path) -> list[_GitIgnore]:
        lines = []
        if self._respect_gitignore and os.path.isfile(file):
            with self._recording_failures(file):
                lines = file.read_text(encoding="utf-8-sig", errors="surrogateescape").split("\n")
        patterns = tuple(line for line in lines if line and not line.startswith("#"))
        return [_GitIgnore(folder, _compile_as_git_does(patterns))] if patterns else []


def _compile_as_git_does(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    """Skips invalid patterns, as Git does."""
    with suppress(ValueError):
        return compile_patterns(patterns)
    valid = []
    for pattern in patterns:
        with suppress(ValueError):
            compile_patterns((pattern,))
            valid.append(pattern)
    return compile_patterns(tuple(valid))


def _candidates(
    folder: Path, entries: list[os.DirEntry[str]], suffixes: tuple[str, ...]
) -> Iterator[tuple[Path, bool]]:
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if not is_skipped(folder.name, entry.name):
                yield folder / entry.name, True
        elif entry.name.endswith(suffixes) and not entry.name.startswith(_ATTRIBUTES_PREFIX):
            yield folder / entry.name, False
