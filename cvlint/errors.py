"""Mistakes in what cvlint was asked to do."""

from collections.abc import Iterable
from pathlib import Path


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
