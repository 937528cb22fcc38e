"""Saves an edited document, changing no other byte."""

import os
import shutil
import stat
import tempfile
import threading
import zlib
from contextlib import suppress
from pathlib import Path

from cvlint.errors import SourceError
from cvlint.source.document import Document
from cvlint.source.notebook.splicing import with_sources
from cvlint.source.reading import cause_of, decode, decode_document, read_bytes, stored_bytes

# Held while a temporary file exists. A process takes it before it ends abruptly.
REPLACING = threading.Lock()


def encode_document(original: Document, edited: Document) -> bytes:
    """The bytes of the original, with the edited cells in place of its own."""
    if original.stored is None and not original.is_notebook:
        return _encode(original.path, edited.cells[0].text, "utf-8")
    return _rewritten(original, edited, stored_bytes(original))


def write_document(original: Document, edited: Document) -> None:
    """Raises `SourceError` and leaves the file as it is if it cannot be replaced whole."""
    old = read_bytes(original.path)
    new = _rewritten(original, edited, old)
    if new == old:
        return
    try:
        with REPLACING:
            _replace(original.path, old, new)
    except OSError as error:
        raise _refusal(original.path, cause_of(error)) from error


def changed_sources(original: Document, edited: Document, data: bytes) -> dict[int | None, str]:
    """The new text of each edited cell. Raises `SourceError` unless `data` is the original's."""
    if not _comes_from(original, data):
        raise _changed(original.path)
    return {
        new.number: new.text
        for old, new in zip(original.cells, edited.cells, strict=True)
        if new.text != old.text
    }


def _rewritten(original: Document, edited: Document, data: bytes) -> bytes:
    path = original.path
    sources = changed_sources(original, edited, data)
    if not sources:
        return data
    text, encoding = decode(path, data)
    if _encode(path, text, encoding) != data:
        raise _refusal(path, f"saving it as {encoding} would change other bytes too")
    text = with_sources(text, sources) if original.is_notebook else sources[None]
    return _encode(path, text, encoding)


def _comes_from(document: Document, data: bytes) -> bool:
    if document.stored:
        return document.stored.checksum == zlib.crc32(data)
    saved = decode_document(document.path, data)
    return [cell[:2] for cell in saved.cells] == [cell[:2] for cell in document.cells]


def _encode(path: Path, text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeError as error:
        raise _refusal(path, f"the new text has a character that {encoding} lacks") from error


def _replace(path: Path, old: bytes, new: bytes) -> None:
    target = path.resolve()
    status = target.stat()
    # The mode bits are checked too, since the superuser may write to anything.
    if not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP) or not os.access(target, os.W_OK):
        raise _refusal(path, "the file is read-only")
    if status.st_nlink > 1:
        raise _refusal(path, "the file has other hard links, which replacing it would cut")
    descriptor, temporary = tempfile.mkstemp(prefix=".cvlint-", suffix=".tmp", dir=target.parent)
    try:
        with open(descriptor, "wb") as file:
            file.write(new)
            file.flush()
            os.fsync(descriptor)
        if hasattr(os, "chown"):
            for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
                with suppress(PermissionError):
                    os.chown(temporary, owner, group)
        shutil.copystat(target, temporary)
        os.utime(temporary)
        if read_bytes(path) != old:
            raise _changed(path)
        os.replace(temporary, target)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _changed(path: Path) -> SourceError:
    return _refusal(path, "the file changed after it was read")


def _refusal(path: Path, reason: str) -> SourceError:
    return SourceError(path, f"not written: {reason}")
