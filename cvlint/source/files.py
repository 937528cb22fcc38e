"""The bytes of a source file."""

import errno
import os
import stat
from pathlib import Path

from cvlint.source.document import Document
from cvlint.source.errors import SourceError
from cvlint.source.limits import MAX_CODE_SIZE, MAX_NOTEBOOK_SIZE, MEGABYTE

_CAUSES: dict[int | None, str] = {
    errno.ENOENT: "no such file",
    errno.ELOOP: "symbolic links form a loop",
    errno.ENOSPC: "the disk is full",
}
_KINDS = {stat.S_IFDIR: "a folder", stat.S_IFIFO: "a named pipe", stat.S_IFSOCK: "a socket"}


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def cause_of(error: OSError) -> str:
    return _CAUSES.get(error.errno) or (error.strerror or str(error)).lower()


def check_size(path: Path, size: int) -> None:
    limit = MAX_NOTEBOOK_SIZE if is_notebook(path) else MAX_CODE_SIZE
    if size > limit:
        raise SourceError(path, f"larger than the limit of {limit // MEGABYTE} MB")


def read_bytes(path: Path) -> bytes:
    try:
        # Looked at first, because opening a named pipe would wait for its writer.
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            kind = _KINDS.get(stat.S_IFMT(status.st_mode), "a device")
            raise SourceError(path, f"{kind}, not a regular file")
        check_size(path, status.st_size)
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise SourceError(path, cause_of(error)) from error


def stored_bytes(document: Document) -> bytes:
    """What the document was decoded from, or what its file holds now."""
    if document.origin and document.origin.data is not None:
        return document.origin.data
    return read_bytes(document.path)
