"""Finds where a logical line ends, also when it is half typed."""

import re
from typing import NamedTuple

from cvlint.patterns import Pattern

_LONG_STRING = "|".join(rf"{q * 3}(?:[^{q}\\]++|\\[\s\S]|{q}(?!{q * 2}))*+{q * 3}" for q in "\"'")
_SHORT_STRING = "|".join(rf"{q}(?!{q * 2})(?:[^{q}\\\n]++|\\[\s\S])*+{q}" for q in "\"'")
_STRING = f"{_LONG_STRING}|{_SHORT_STRING}"
# The loop below takes the others: an f-string may hold quotes of its own kind.
_PLAIN_STRING = rf"(?<![fFtT])(?<![fFtT][rR])(?:{_SHORT_STRING})"
_FLAT = rf"""[^][(){{}}"'#\\]++|{_PLAIN_STRING}"""
_PAIR = rf"\((?:{_FLAT})*+\)|\[(?:{_FLAT})*+\]"
_NESTED_PAIR = rf"\((?:{_FLAT}|{_PAIR})*+\)|\[(?:{_FLAT}|{_PAIR})*+\]"

# Each of these skips what does not matter in its context, and captures the next mark that does.
_MARK = r"""("{3}|'{3}|[\s\S]|\Z)"""
_IN_CODE = Pattern(
    rf"""(?:[^][(){{}}"'#\\\n]++|{_NESTED_PAIR}|{_PLAIN_STRING}|#.*+|\\\n)*+{_MARK}"""
)
_IN_FIELD = Pattern(rf"""(?:[^][(){{}}"'#\\\n:]++|#.*+|\\\n)*+{_MARK}""")
_IN_TEXT = Pattern(r"""(?:[^{}"'\\\n]++|\\[^{}]|\\)*+([\s\S]|\Z)""")

_WHOLE_STRING = Pattern(_STRING)
_AFTER_FORMAT_PREFIX = Pattern(r"(?i)(?<=\b[ft])|(?<=\b[ft]r)|(?<=\br[ft])")
_NEXT_CODE = Pattern(r"(?:[ \t\f]*+(?:#.*+)?\n)*+([ \t]*+)(.?)")
# A comment, a string, a triple quote that is never closed, or the rest of an unclosed string.
TEXT = Pattern(rf"(#.*)|({_STRING})|(\"{{3}}|'{{3}})|[\"'].*")
_OUTSIDE_FIELDS = Pattern(r"(?:^|(?<=}))[^{}]*+(?={|$)")
_BEFORE_OPENING_QUOTE = Pattern(r"(?::\s*\n\s*|[=(,] ?)[rRfF]?\Z")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# Besides brackets and quotes, an f-string's replacement field and its format can be open.
_FIELD, _FORMAT = "field", "format"


class Fault(NamedTuple):
    offset: int
    message: str


class _Open(NamedTuple):
    mark: str
    offset: int
    # Of the f-string around it, if any.
    quote: str


class Scanner:
    """Reads a text whose lines all end with "\\n"."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Remembered so that many unclosed brackets do not each read on to the end.
        self._never_closed: set[int] = set()
        self._runaway = _runaway_quote(text)

    def line_end(self, start: int, indent: int) -> tuple[int, Fault | None]:
        """The offset after the logical line. A broken one ends where its indentation says."""
        text = self.text
        stack: list[_Open] = []
        offset = start
        while True:
            inner = stack[-1].mark if stack else "("
            in_code = inner in _CLOSERS
            skip = _IN_CODE if in_code else _IN_FIELD if inner == _FIELD else _IN_TEXT
            found = skip.match(text, offset)
            assert found
            mark, offset = found[1], found.end()
            if mark == "\n" and skip is not _IN_TEXT:
                if not stack:
                    return offset, None
                if stack[0].offset in self._never_closed and self._resumes(offset, indent):
                    return offset, _unclosed(stack[-1])
                continue
            step = self._step_in_text if skip is _IN_TEXT else self._step_in_code
            after = step(stack, mark, found.start(1))
            if isinstance(after, int):
                offset = after
            elif stack and stack[0].offset not in self._never_closed:
                self._never_closed.update(opened.offset for opened in stack)
                stack, offset = [], start
            else:
                return self._broken_end(found.start(1), indent), after

    def _step_in_code(self, stack: list[_Open], mark: str, at: int) -> int | Fault:
        inner = stack[-1] if stack else _Open("", at, "")
        if mark in _CLOSERS:
            stack.append(_Open(mark, at, inner.quote))
        elif not mark:
            return _unclosed(inner) if stack else Fault(at - 2, "nothing follows this backslash")
        elif mark[0] in "\"'":
            if at == self._runaway:
                return _unclosed(_Open(mark, at, mark))
            if _AFTER_FORMAT_PREFIX.match(self.text, at):
                stack.append(_Open(mark, at, mark))
            elif string := _WHOLE_STRING.match(self.text, at):
                return string.end()
            else:
                return _unclosed(_Open(mark, at, mark))
        elif mark == ":":
            stack[-1] = inner._replace(mark=_FORMAT)
        elif mark == ("}" if inner.mark == _FIELD else _CLOSERS.get(inner.mark)):
            stack.pop()
        elif mark == "\\":
            return Fault(at, "a backslash must end its line")
        else:
            return Fault(at, f"this '{mark}' closes nothing that is open")
        return at + len(mark)

    def _step_in_text(self, stack: list[_Open], mark: str, at: int) -> int | Fault:
        inner = stack[-1]
        in_format = inner.mark == _FORMAT
        if mark == "{":
            if not in_format and self.text.startswith("{{", at):
                return at + 2
            stack.append(_Open(_FIELD, at, inner.quote))
        elif mark == "}" and in_format:
            stack.pop()
        elif self.text.startswith(inner.quote, at):
            if in_format:
                return _unclosed(inner)
            stack.pop()
            return at + len(inner.quote)
        elif not mark or (mark == "\n" and len(inner.quote) == 1):
            if not in_format:
                return _unclosed(inner)
            # The format ends with its row, and the field may still be closed on the next.
            stack[-1] = inner._replace(mark=_FIELD)
            return at
        return at + 1

    def _resumes(self, row_start: int, indent: int) -> bool:
        """Whether the next code is no longer part of a line with that indentation."""
        found = _NEXT_CODE.match(self.text, row_start)
        assert found
        return not found[2] or (len(found[1]) <= indent and found[2] not in ")]}")

    def _broken_end(self, offset: int, indent: int) -> int:
        while offset := self.text.find("\n", offset) + 1:
            if self._resumes(offset, indent):
                return offset
        return len(self.text)


def _unclosed(opened: _Open) -> Fault:
    if opened.mark[0] in "\"'":
        return Fault(opened.offset, "this string is never closed")
    bracket = opened.mark if opened.mark in _CLOSERS else "{"
    return Fault(opened.offset, f"this '{bracket}' is never closed")


def without_text(code: str) -> str:
    """Code less its comments and strings. The fields of f-strings stay."""

    def kept(found: re.Match[str]) -> str:
        if found[2] and _AFTER_FORMAT_PREFIX.match(code, found.start()):
            return f"({_OUTSIDE_FIELDS.sub(',', found[2])})"
        # The brackets make a string's prefix look like a function, not a variable.
        has_prefix = not found[1] and code[found.start() - 1].isalpha()
        return "()" if has_prefix else " "

    return TEXT.sub(kept, code)


def _runaway_quote(text: str) -> int | None:
    """Where a triple quote lacks its partner, if it then takes the next string's opening one."""
    if text.count('"' * 3) % 2 == 0 and text.count("'" * 3) % 2 == 0:
        return None
    suspects: dict[str, int] = {}
    for found in TEXT.finditer(text):
        if found[3]:
            return suspects.get(found[3])
        if found[2] and "\n" in found[2]:
            closes_where_strings_open = _BEFORE_OPENING_QUOTE.search(found[2][-200:-3])
            if closes_where_strings_open or text[found.end()].isalnum():
                suspects.setdefault(found[2][:3], found.start())
    return None
