"""What a text does with a file's name, as far as its lines show without parsing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Flag, auto
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cvlint.patterns import Pattern

# The last part of a path in a string, backwards: `re` finds a quote much faster than a word.
_BEFORE_QUOTE = Pattern(r"""["']/?([\w{}.%-]++)""")
_PART_FOLDER = Pattern(r"/((?:train|val|test|dev|holdout)\w*)/")
_IN_SETTINGS = Pattern(r"[\w.-]++")
_GAP = Pattern(r"^[^{]*\}|\{[^}]*\}|%\d*[sdi]|^(?=[_.-])")
_FORMATS = "(?:csv|excel|parquet|pickle|feather|json|hdf|stata|sql)"
_WRITING_MODE = r"""[wax]b?\+?["']"""
# Apart, so that each starts with a literal, which `re` finds quickly.
_WRITES = (
    Pattern(rf"\.to_{_FORMATS}\s*\("),
    *(Pattern(rf"{verb}\w*\s*\(") for verb in ("dump", "save", "write_", "sink_", "Checkpoint")),
    Pattern(r"shutil\.(?:copy|move)"),
    Pattern(rf"""open\([^\n]{{0,300}}?["']{_WRITING_MODE}"""),
)
_READS = (
    *(Pattern(rf"{verb}\w*\s*\(") for verb in ("read_", "scan_", "load", "genfromtxt")),
    *(Pattern(rf"{verb}\(") for verb in ("ImageFolder", "from_directory")),
    Pattern(rf"""open\((?![^\n]{{0,300}}?["']{_WRITING_MODE})"""),
)
_MLFLOW_CALL = Pattern(r"mlflow\.(?:\w+\.)?(load|log|register)_model\(")
_CALL = Pattern(r"(?<!def )\b(\w+)\(")
# These only build, check or show a path.
_PATH_CALLS = frozenset(
    {"Path", "join", "joinpath", "str", "format", "abspath", "dirname", "resolve", "get", "getenv"}
    | {"add_argument", "option", "Option", "argument", "Argument", "field", "Field", "getcwd"}
    | {"exists", "isfile", "makedirs", "mkdir", "print", "info", "debug", "warning", "error"}
    | {"log_artifact", "realpath", "expanduser", "cwd"}
)
_BOUND = Pattern(r"""\b(\w++)["']?\s*(?::\s*\w+\s*)?[=:](?!=)|--([\w-]+)|\bfor\s+(\w+)""")
_NO_NAMES = frozenset({"default", "type", "help", "str", "required", "else", "try"})
_LONGEST_STATEMENT = 8
_LONGEST_LINE = 400
_MOST_ALIASES = 32
_MOST_STATEMENTS = 50


class Access(Flag):
    NONE = 0
    READ = auto()
    WRITE = auto()


class Mention(NamedTuple):
    access: Access
    # It is handed to a function, which may do either.
    is_passed_on: bool
    # The variables, parameters and keys that come to hold it.
    aliases: frozenset[str]


def file_names(text: str, is_settings: bool = False) -> set[str]:
    """The words that may be the name of a file, or of a folder of images."""
    if is_settings:
        return set(_IN_SETTINGS.findall(text))
    backwards = set(_BEFORE_QUOTE.findall(text[::-1]))
    return {*(name[::-1] for name in backwards), *_PART_FOLDER.findall(text)}


def last_word(name: str) -> str:
    """How `file_names` lists a name, which may hold spaces or brackets."""
    return re.split(r"[^\w{}.%-]", name)[-1]


def as_pattern(name: str) -> str:
    """A name from `file_names`, with `*` for each piece that the code fills in."""
    return _GAP.sub("*", name)


def access_in(text: str) -> Access:
    reads = Access.READ if any(each.search(text) for each in _READS) else Access.NONE
    return reads | Access.WRITE if any(each.search(text) for each in _WRITES) else reads


def mlflow_access(text: str) -> Access:
    """Whether it loads or logs models, whose names are too common to go by."""
    access = Access.NONE
    for verb in _MLFLOW_CALL.findall(text):
        access |= Access.READ if verb == "load" else Access.WRITE
    return access


def mention_of(word: str, is_settings: bool, text: str) -> Mention:
    """Follows a file's name, or a variable that holds it, from one assignment to the next."""
    access, is_passed_on, words = Access.NONE, False, [word]
    for each in words:
        own, passes_on, bound = _direct_uses(each, is_settings, text)
        access, is_passed_on = access | own, is_passed_on or passes_on
        words += [name for name in bound if name not in words][: _MOST_ALIASES - len(words)]
        if is_settings:
            break
    return Mention(access, is_passed_on, frozenset(words[1:]))


# The aliases of different files' names are mostly the same few variables.
@lru_cache(maxsize=4096)
def _direct_uses(word: str, is_settings: bool, text: str) -> tuple[Access, bool, list[str]]:
    """What the statements with a word access, whether any passes it on, and what they bind."""
    access, is_passed_on, bound = Access.NONE, False, []
    for before, after in islice(_statements_with(word, text), _MOST_STATEMENTS):
        statement = before + after
        own = Access.NONE if is_settings else access_in(statement)
        access |= own
        if not own:
            is_passed_on |= not _PATH_CALLS.issuperset(_CALL.findall(statement))
            bound += _bound_in(before)
    return access, is_passed_on, list(dict.fromkeys(bound))


def _statements_with(word: str, text: str) -> Iterator[tuple[str, str]]:
    """Each statement that holds the word, cut in two where the word starts."""
    at = text.find(word)
    while at >= 0:
        stop = at + len(word)
        is_whole = not (_is_word(text[at - 1 : at + 1]) or _is_word(text[stop - 1 : stop + 1]))
        if is_whole:
            lines = text[max(0, at - _LONGEST_LINE) : at].split("\n")[-_LONGEST_STATEMENT:]
            before = lines.pop()
            is_comment = before.lstrip().startswith("#")
            while lines and lines[-1].rstrip().endswith(("(", ",", "[", "{", "\\", "/")):
                before = f"{lines.pop()}\n{before}"
            after, *more = text[at : at + _LONGEST_LINE].split("\n")[:_LONGEST_STATEMENT]
            while more and after.rstrip().endswith(("(", ",")):
                after += more.pop(0)
            if not is_comment:
                yield before, after
        at = text.find(word, stop)


def _is_word(pair: str) -> bool:
    return len(pair) == 2 and f"a{pair}".isidentifier()


def _bound_in(start: str) -> list[str]:
    """The target of a statement that starts so, and the nearest keyword or key."""
    found = [(a or b or c).replace("-", "_") for a, b, c in _BOUND.findall(start)]
    names = [name for name in found if name not in _NO_NAMES]
    is_signature = start.lstrip().startswith("def ")
    return list(dict.fromkeys(names[-1:] if is_signature else names[:1] + names[-1:]))
