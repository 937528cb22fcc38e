"""What IPython adds to Python, and the plain Python that stands for it."""

import re
from typing import NamedTuple

from cvlint.patterns import Pattern

# Stands for a value that only running the code would give. No user defines it.
UNKNOWN = "__unknown__"

# The marks at which VS Code, Spyder and Jupytext cut a script into cells.
CELL_MARKER = Pattern(r"^#[ \t]*(?:%%|<codecell>|In ?\[[\d ]*\]|COMMAND -{5})", re.MULTILINE)

_ASSIGNMENT = r"""(?:[\w.,*()\[\] \t]++|(?<=\[)(?:"[^"\\\n]*+"|'[^'\\\n]*+')\])++=[ \t]*+"""
_HELP = r"[\w.*\[\]-]++\?\??[ \t]*+(?:#.*)?$"
# Matches at the start of a logical line, where none of it can be Python.
ESCAPE = rf"[%!?]|{_ASSIGNMENT}[%!]|{_HELP}"
_TAKES_PATHS = "pip3?|conda|mamba|uv|cd|ls|ll|cat|cp|mv|rm|mkdir|rmdir|run|load|reset"
_TAKES_WORDS = "matplotlib|pylab|(?:re)?load_ext|autoreload|config|env|store|time|timeit|whos?"
# A magic without its percent sign. What follows the name rules out a variable of that name.
AUTOMAGIC = (
    rf"(?:{_TAKES_PATHS})[ \t]++[-/.~$](?![ \t=/])"
    rf"""|(?:{_TAKES_PATHS}|{_TAKES_WORDS})[ \t]++(?!(?:if|in|is|and|or|not)\b)[\w"']"""
)

_MAGIC = Pattern(rf"(?P<target>{_ASSIGNMENT}(?=[%!]))?(?P<escape>%%?|!)?(?P<name>\w*)[ \t]*")
_TIMING_OPTIONS = Pattern(r"(?:(?:-[nrplsTDv][ \t]*[\w.]+|-[tcqo]+|--[\w-]+)(?:[ \t]+|$))*", re.M)
_REST_OF_LINE = Pattern(r"(?:.*\\\n)*.*\n?")
# Their argument, and as cell magics their cell, is Python.
_RUN_PYTHON = frozenset({"time", "timeit", "prun", "memit", "capture", "debug"})
# Databricks switches a cell's language with a single percent sign.
_LANGUAGES = frozenset({"sql", "md", "sh", "fs", "r", "scala"})

_FIRST_CODE = Pattern(r"(?:[ \t]*+(?:#.*+)?\n)*+([ \t]*+)(>>>(?= |\n)|In \[\d+\]: )?")
_PROMPT = r"(?:(?:>>>|\.\.\.|In \[\d+\]:|[ \t]*\.{3,}:)(?: |$))?"

_RUN_TARGET = Pattern(
    r"""(?:-[in]\s+)*["']?(?:\./)?(?P<up>(?:\.\./)*)(?P<module>(?!\d)\w+(?:/(?!\d)\w+)*)"""
    r"""(?:\.py)?["']?(?:\s|$)"""
)


class Magic(NamedTuple):
    """A line of IPython: `python` replaces the text up to `end`."""

    python: str
    end: int
    # The user's own Python goes on at `end`, as after `%time`.
    continues: bool = False
    # The value of the line's last expression, or for a cell magic the cell's, is not shown.
    hides_value: bool = False
    is_cell_magic: bool = False
    # The rest of the cell is not Python.
    is_foreign: bool = False


def read_magic(text: str, start: int) -> Magic:
    """Translates the line at `start`, where `ESCAPE` or `AUTOMAGIC` matches."""
    head = _MAGIC.match(text, start)
    assert head
    rest = _REST_OF_LINE.match(text, head.end())
    assert rest
    target = head["target"] or ""
    name = "" if head["escape"] == "!" or rest[0].startswith("?") else head["name"]
    is_cell_magic = head["escape"] == "%%" and not target
    if name in _RUN_PYTHON:
        options = _TIMING_OPTIONS.match(text, head.end())
        assert options
        hides_value = name != "time"
        has_code = text[options.end()] not in "\n#!%" and name != "capture"
        if has_code and not (target and hides_value):
            python = target and target.ljust(options.end() - start)
            return Magic(python, options.end(), True, hides_value, is_cell_magic)
        if is_cell_magic:
            return Magic("", rest.end(), hides_value=hides_value, is_cell_magic=True)
    if is_cell_magic or (name in _LANGUAGES and start == 0 and not rest[0].strip()):
        return Magic("", rest.end(), is_cell_magic=True, is_foreign=True)
    if target:
        return Magic(target + UNKNOWN, rest.end())
    module = name == "run" and run_module(rest[0])
    return Magic(f"from {module} import *" if module else "", rest.end())


def without_margins(text: str) -> tuple[str, dict[int, int]]:
    """A cell without the indentation and prompts that pasting left, and their width by row."""
    first = _FIRST_CODE.match(text)
    assert first
    indent, prompt = first.groups()
    if not indent and not prompt:
        return text, {}
    margin = re.compile(f"(?:{indent})?{_PROMPT if prompt else ''}")
    rows = text.split("\n")
    widths = [found.end() if (found := margin.match(row)) else 0 for row in rows]
    stripped = "\n".join(row[width:] for row, width in zip(rows, widths, strict=True))
    return stripped, dict(enumerate(widths, 1))


def run_module(arguments: str) -> str | None:
    """The module that `%run` is given, as an import would spell it."""
    found = _RUN_TARGET.match(arguments)
    if not found:
        return None
    levels_up = found["up"].count("/")
    return "." * (levels_up + 1 if levels_up else 0) + found["module"].replace("/", ".")
