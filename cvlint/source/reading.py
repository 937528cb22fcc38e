"""From a file to a document: its bytes, their encoding, and its cells."""

import codecs
import errno
import os
import stat
import tokenize
import zlib
from pathlib import Path

from cvlint.errors import SourceError
from cvlint.patterns import Pattern
from cvlint.source.document import Cell, Document, StoredBytes, is_quarto
from cvlint.source.limits import MAX_CODE_SIZE, MAX_NOTEBOOK_SIZE, MEGABYTE

_CAUSES: dict[int | None, str] = {
    errno.ENOENT: "no such file",
    errno.ELOOP: "symbolic links form a loop",
    errno.ENOSPC: "the disk is full",
}
_KINDS = {stat.S_IFDIR: "a folder", stat.S_IFIFO: "a named pipe", stat.S_IFSOCK: "a socket"}

_LINE = Pattern(rb"[^\r\n]*(?:\r\n?|\n|\Z)")


def read_document(path: Path) -> Document:
    data = read_bytes(path)
    return _document(path, data, StoredBytes(zlib.crc32(data), None))


def decode_document(path: Path, data: bytes) -> Document:
    """A document from bytes that need not be on disk. The path says which kind it is."""
    check_size(path, len(data))
    return _document(path, data, StoredBytes(zlib.crc32(data), data))


def _document(path: Path, data: bytes, stored: StoredBytes) -> Document:
    text, _ = decode(path, data)
    if not is_notebook(path):
        return Document(path, [Cell(None, text)], is_notebook=False, stored=stored)
    from cvlint.source.notebook.cells import read_cells

    return Document(path, read_cells(path, text), is_notebook=True, stored=stored)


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
    if document.stored and document.stored.data is not None:
        return document.stored.data
    return read_bytes(document.path)


def decode(path: Path, data: bytes) -> tuple[str, str]:
    """The text without a byte order mark, and the encoding that turns it back into `data`."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SourceError(path, "encoded as UTF-16 or UTF-32; save it as UTF-8")
    if b"\0" in data:
        raise SourceError(path, "a binary file (it holds null bytes)")
    is_always_utf8 = is_notebook(path) or is_quarto(path)
    if is_always_utf8:
        encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    else:
        encoding = _declared_encoding(path, data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        cure = "" if is_always_utf8 else " or declare its encoding"
        cause = f"line {line} is not valid {error.encoding.upper()}; save the file as UTF-8{cure}"
        raise SourceError(path, cause) from error
    except (LookupError, UnicodeError) as error:
        raise SourceError(path, f"its coding line names {encoding}, which does not fit") from error


def _declared_encoding(path: Path, data: bytes) -> str:
    # `detect_encoding` refuses first lines that are not UTF-8; `decode` says where that is.
    lines = (line[0].decode(errors="replace").encode() for line in _LINE.finditer(data))
    try:
        return tokenize.detect_encoding(lines.__next__)[0]
    except SyntaxError as error:
        raise SourceError(path, f"its coding line is wrong ({error.msg})") from error
