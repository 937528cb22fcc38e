"""The one error that reading and writing raise."""

from pathlib import Path


class SourceError(Exception):
    """A file cannot be read or written. `cause` says why, without naming the file."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"
