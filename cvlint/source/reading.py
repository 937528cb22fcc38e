"""Files to documents."""

import zlib
from pathlib import Path

from cvlint.source.decoding import decode
from cvlint.source.document import Cell, Document, Origin
from cvlint.source.files import check_size, is_notebook, read_bytes


def read_document(path: Path) -> Document:
    data = read_bytes(path)
    return _document(path, data, Origin(zlib.crc32(data), None))


def decode_document(path: Path, data: bytes) -> Document:
    """A document from bytes that need not be on disk. The path says which kind it is."""
    check_size(path, len(data))
    return _document(path, data, Origin(zlib.crc32(data), data))


def _document(path: Path, data: bytes, origin: Origin) -> Document:
    text, _ = decode(path, data)
    if not is_notebook(path):
        return Document(path, [Cell(None, text)], is_notebook=False, origin=origin)
    from cvlint.source.notebook import read_cells

    return Document(path, read_cells(path, text), is_notebook=True, origin=origin)
