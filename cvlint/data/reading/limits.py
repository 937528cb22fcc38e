"""The caps on a data file. Each is checked before the memory that it guards is taken."""

from __future__ import annotations

from cvlint.data.reading.locating import Unavailable

MAX_BYTES = 500_000_000
MAX_COLUMNS = 25_000
MAX_ROWS = 20_000_000
MAX_CELLS = 100_000_000
# Workbooks, JSON, `genfromtxt` and `skipfooter` are parsed in Python, many times slower.
SLOW_PARSER_FACTOR = 10


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise Unavailable(f"it holds more than {limit // 1_000_000} MB")


def check_shape(rows: int, columns: int, factor: int = 1) -> None:
    if columns > MAX_COLUMNS:
        raise Unavailable(f"it has more than {MAX_COLUMNS:,} columns")
    if rows * columns > MAX_CELLS // factor:
        raise Unavailable(f"it has more than {MAX_CELLS // factor:,} cells")
    if rows > MAX_ROWS:
        raise Unavailable(f"it has more than {MAX_ROWS:,} rows")
