"""Notebooks that are plain text. Their cells are blocks of rows, and positions are the file's."""

from typing import NamedTuple


class Block(NamedTuple):
    """The code of one cell, with its indentation."""

    # The number of rows above it in the file.
    offset: int
    text: str
    runs: bool = True
    # Whether its last expression is shown.
    displays: bool = True

    @property
    def end(self) -> int:
        """Its last row in the file."""
        return self.offset + self.text.count("\n")
