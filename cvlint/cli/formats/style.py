"""What the formats for people share."""

from termcolor import colored

from cvlint.cli.terminal import harmless
from cvlint.findings import Diagnostic, Level

_COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow", Level.ADVICE: "cyan"}


class Style:
    def __init__(self, colour: bool | None) -> None:
        # termcolor has `can_colorize` only since 3.2.
        self._is_on = colored("", "red") != "" if colour is None else colour

    def level(self, text: str, level: Level) -> str:
        return self._paint(text, _COLOURS[level])

    def margin(self, text: str) -> str:
        return self._paint(text, "blue")

    def headline(self, diagnostic: Diagnostic) -> str:
        tag = self.level(f"{diagnostic.level}[{diagnostic.code}]", diagnostic.level)
        return f"{tag}: {self._paint(harmless(diagnostic.message), None)}"

    def _paint(self, text: str, colour: str | None) -> str:
        return colored(text, colour, attrs=["bold"], force_color=True) if self._is_on else text
