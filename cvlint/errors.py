"""What keeps cvlint from doing its job: bad settings, unreadable files and its own faults."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class ConfigError(Exception):
    """A bad setting, option or rule package. The text is fit to show as it is."""

    def __init__(self, message: str, path: Path | None = None) -> None:
        super().__init__(message)
        # The file to mend, if one is to blame.
        self.path = path


def file_error(path: Path, cause: object) -> ConfigError:
    return ConfigError(f"{path}: {cause}", path)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Names the choice that is nearest to a misspelt word."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word[:100].casefold(), by_folded, n=1, cutoff=0)
    return f"the nearest is `{by_folded[nearest[0]]}`"


class SourceError(Exception):
    """A file cannot be read or written. `cause` says why, without naming the file."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class Failure(NamedTuple):
    """Why cvlint could not do its job. `path` is None where the message names its own file."""

    path: Path | None
    message: str
    # For an internal error.
    traceback: str = ""

    @classmethod
    def internal(cls, path: Path | None, error: Exception) -> Failure:
        from traceback import format_exception

        message = f"internal error, which is a fault in cvlint or a rule: {error!r:.200}"
        return cls(path, message, "".join(format_exception(error, limit=-30)))
