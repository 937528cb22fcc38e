"""Finds the local file that a path in the code stands for, without leaving the allowed roots."""

from __future__ import annotations

import fnmatch
import os
import re
import stat
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cvlint.config.data_settings import DataSettings
from cvlint.data.view import Name
from cvlint.patterns import Pattern

MAX_SEARCHED_FILES = 200_000
MAX_MATCHED_FILES = 1000

_URL = Pattern(r"[A-Za-z][A-Za-z0-9+.:-]+://")
_SQL = Pattern(r"\bselect\s.*\bfrom\b|\A\s*(?:exec|execute|call)\s", re.IGNORECASE | re.DOTALL)
_ABSOLUTE = Pattern(r"/|~|[A-Za-z]:/")
_HOSTED_NOTEBOOK = Pattern(r"\.\./input/|g?drive/My ?Drive/")
_TEST_FOLDERS = frozenset({"fixtures", "test", "test_data", "testdata", "testing", "tests"})
_FOREIGN_FOLDERS = frozenset({"__pycache__", "node_modules", "site-packages"})
# Those that torchvision loads. Keras' loaders name their own, and one takes GIF files too.
IMAGE_SUFFIXES = (".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")
_LFS_POINTER = b"version https://git-lfs"
_MAX_LFS_POINTER_BYTES = 1024

FilesByName = Mapping[str, Sequence[Path]]


class Unavailable(Exception):
    """Why a file gives no evidence. The text never quotes the data."""


class OutOfReach(Unavailable):
    """The data is elsewhere, or is not to be opened. Only then may a snapshot stand in for it."""


class Missing(OutOfReach):
    def __init__(self) -> None:
        super().__init__("the file does not exist")


class LacksColumn(Unavailable):
    def __init__(self, column: Name | None = None) -> None:
        super().__init__("read as the code reads it, the file lacks a column that the code names")
        # Not in the text, since it may have come from the data.
        self.column = column


class Located(NamedTuple):
    """A regular file inside the roots, as it is at this moment."""

    path: Path  # links resolved
    suffix: str  # before links were resolved: it tells the compression
    modified: int
    size: int
    by_name: bool = False
    # For a folder: its files, in the order in which they are read.
    members: tuple[Path, ...] = ()
    # The declared copy that it is, as the configuration names it.
    copy: str | None = None
    # For a pattern: the files that match it.
    matches: tuple[Located, ...] = ()


def with_slashes(path: str) -> str:
    return path.replace("\\", "/")


def is_relative(path: str) -> bool:
    return not (_URL.match(path) or _ABSOLUTE.match(path))


def portable_path(path: str, root: Path) -> str:
    """The path as the code spells it, or from the root if the code built it from `__file__`."""
    local = Path(os.path.normpath(path))
    return local.relative_to(root).as_posix() if local.is_relative_to(root) else with_slashes(path)


def file_name(path: str) -> str:
    """The last part of a path or URL. SQL, and a URL's query and authority, may hold a secret."""
    if _SQL.search(path):
        return "the query"
    if _URL.match(path):
        path = re.split("[?#]", path)[0].split("://", 1)[1].partition("/")[2]
    return with_slashes(path).rpartition("/")[2]


def candidates(path: str, folders: Sequence[Path]) -> list[Path]:
    if _URL.match(path):
        raise OutOfReach("it is a URL, and no local copy is declared")
    path = with_slashes(path)
    if _ABSOLUTE.match(path):
        return [local] if (local := Path(os.path.expanduser(path))).is_absolute() else []
    return [folder / path for folder in folders]


def first_existing(
    paths: Iterable[Path], settings: DataSettings, is_member: Callable[[Path], bool] | None = None
) -> Located:
    """With `is_member`, which gets paths from within it, a folder of files may stand for a file."""
    for path in paths:
        try:
            if is_member and os.path.isdir(path):
                return _inspect_folder(path, settings, is_member)
            return _inspect(path, settings)
        except Missing:
            continue
    raise Missing


def first_matched(patterns: Iterable[Path], settings: DataSettings) -> Located:
    """The files of one folder that match the last part of a pattern."""
    for pattern in patterns:
        folder = Path(os.path.realpath(pattern.parent))
        if not (_is_inside(folder, settings) and folder.is_dir()):
            continue
        try:
            names = sorted(fnmatch.filter(os.listdir(folder), pattern.name))
        except OSError as error:
            raise _unreadable(error) from None
        if len(names) > MAX_MATCHED_FILES:
            raise Unavailable(f"more than {MAX_MATCHED_FILES:,} files match it")
        if any(name.startswith(".") for name in names):
            raise Unavailable("a hidden file matches it, which only some globs take")
        if files := [_inspect(folder / name, settings) for name in names]:
            modified, size = max(it.modified for it in files), sum(it.size for it in files)
            return Located(folder, "", modified, size, matches=tuple(files))
    raise Missing


def tails_of(path: str, root: Path) -> list[Path]:
    """Where a path leads from the root without its first folders. One folder at least must stay."""
    path = with_slashes(path)
    if _ABSOLUTE.match(path):
        inside = Path(os.path.normpath(path))
        path = inside.relative_to(root).as_posix() if inside.is_relative_to(root) else ""
    parts = [part for part in os.path.normpath(path).split(os.sep) if part != ".."]
    return [root.joinpath(*parts[start:]) for start in range(len(parts) - 1)]


def search_area(path: str, folder: Path, settings: DataSettings) -> Path | None:
    """The folder to search by file name for a missing path that seems to be another machine's."""
    path = with_slashes(path)
    is_elsewhere = _ABSOLUTE.match(path) and not _is_inside(Path(os.path.normpath(path)), settings)
    if is_elsewhere or _HOSTED_NOTEBOOK.match(path):
        return settings.root
    # A file that was uploaded beside a hosted notebook is often kept in a folder below it.
    return None if "/" in path else folder


def find_by_name(
    path: str, within: Path, settings: DataSettings, index: Callable[[Path], FilesByName]
) -> Located:
    named = index(settings.root).get(file_name(path).casefold(), ())
    matches = [match for match in named if match.is_relative_to(within)]
    if len(matches) > 1:
        raise OutOfReach("the path leads nowhere, and several files have its name")
    return first_existing(matches, settings)._replace(by_name=True)


def files_by_name(root: Path) -> FilesByName:
    """The project's own files outside test folders, or none if there are too many to search."""
    found: dict[str, list[Path]] = {}
    seen = 0
    for folder, children, names in os.walk(root):
        if "pyvenv.cfg" in names:
            children.clear()
            continue
        children[:] = [child for child in children if _is_searched(child)]
        seen += len(names) + 1
        if seen > MAX_SEARCHED_FILES:
            return {}
        for name in names:
            found.setdefault(name.casefold(), []).append(Path(folder, name))
    return found


def open_regular(path: Path) -> BinaryIO:
    """Opens without blocking, even if a pipe or a link has taken the file's place."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0))

    try:
        _require_regular(os.lstat(path))
        return open(path, "rb", opener=opener)
    except OSError as error:
        raise _unreadable(error) from None


def read_bytes(path: Path, limit: int) -> bytes:
    with open_regular(path) as stream:
        return stream.read(limit)


def _inspect(path: Path, settings: DataSettings) -> Located:
    outside = OutOfReach("it lies outside the project root and `data-roots`")
    real = path
    try:
        real = Path(os.path.realpath(path))
        status = real.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise Missing from None
    except OSError as error:
        raise (_unreadable(error) if _is_inside(real, settings) else outside) from None
    if not _is_inside(real, settings):
        raise outside
    _require_regular(status)
    if status.st_size < _MAX_LFS_POINTER_BYTES and read_bytes(real, 64).startswith(_LFS_POINTER):
        raise OutOfReach("it is a Git LFS pointer; `git lfs pull` fetches the data")
    return Located(real, path.suffix.lower(), status.st_mtime_ns, status.st_size)


def _inspect_folder(
    path: Path, settings: DataSettings, is_member: Callable[[Path], bool]
) -> Located:
    real = Path(os.path.realpath(path))
    if not _is_inside(real, settings):
        raise OutOfReach("it lies outside the project root and `data-roots`")
    members, seen = [], 0
    for folder, children, names in os.walk(real):
        if (seen := seen + len(names) + 1) > MAX_SEARCHED_FILES:
            raise Unavailable(f"it holds more than {MAX_SEARCHED_FILES:,} files")
        if any(os.path.islink(Path(folder, name)) for name in (*children, *names)):
            raise OutOfReach("it is a folder that holds links")
        members += [
            Path(folder, it) for it in names if is_member(Path(folder, it).relative_to(real))
        ]
    if not members:
        raise Missing
    # One file shows whether the folder is a checkout of Git LFS pointers.
    _inspect(members[0], settings)
    statuses = [member.stat() for member in members]
    for status in statuses:
        _require_regular(status)
    modified, size = max(it.st_mtime_ns for it in statuses), sum(it.st_size for it in statuses)
    return Located(real, "", modified, size, members=tuple(sorted(members)))


def is_parquet_part(path: Path) -> bool:
    return not any(part.startswith((".", "_")) for part in path.parts)


def is_image_of_class(path: Path) -> bool:
    return len(path.parts) > 1 and path.suffix.lower() in (*IMAGE_SUFFIXES, ".gif")


def _is_inside(real: Path, settings: DataSettings) -> bool:
    roots = (settings.root, *settings.data_roots)
    return any(real.is_relative_to(os.path.realpath(root)) for root in roots)


def _is_searched(folder: str) -> bool:
    return not (folder[0] == "." or folder.lower() in _TEST_FOLDERS or folder in _FOREIGN_FOLDERS)


def _require_regular(status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise Unavailable("it is not a regular file")


def _unreadable(error: OSError) -> Unavailable:
    return Unavailable(f"it cannot be read ({error.strerror})")
