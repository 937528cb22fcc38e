"""Bytes to text, by Python's rules for a script and JSON's for a notebook."""

import codecs
import re
import tokenize
from pathlib import Path

from cvlint.source.errors import SourceError
from cvlint.source.files import is_notebook

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")


def decode(path: Path, data: bytes) -> tuple[str, str]:
    """The text without a byte order mark, and the encoding that turns it back into `data`."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SourceError(path, "encoded as UTF-16 or UTF-32; save it as UTF-8")
    if b"\0" in data:
        raise SourceError(path, "a binary file (it holds null bytes)")
    if is_notebook(path):
        encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    else:
        encoding = _declared_encoding(path, data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        cure = "" if is_notebook(path) else " or declare its encoding"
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
