"""Telling from its text that code cannot split rows, or fit or score a model.

Every such event starts at a call, and in the libraries that cvlint knows best, the names of those
calls share a few stems. `tests/libraries/test_signs.py` compares the stems with the tables.
"""

from __future__ import annotations

from functools import lru_cache

from cvlint.libraries.models.index import trigger_words
from cvlint.libraries.names import ALIASES, words
from cvlint.patterns import Pattern

# Any name of another modelling library is a sign.
_BY_STEMS = words("sklearn imblearn torch keras")
_STEMS = Pattern(
    r"(?<![a-z])(?:fit|refit|predict|forecast|eval|train|test_on|backward|no_grad|inference_mode)"
    r"|split(?!ext|lines)|scor|loss|criterion|accuracy|entropy|metrics?$|_error$|_curve|_matrix$"
    r"|_report|corrcoef|concordance|^transform$|decision_function|from_estimator"
    r"|cross_val|load_\w*(?:state|weight|model)|Fold(?!er)|Split|Leave|CV$"
)
# Backwards, since `re` finds a parenthesis much faster than a word.
_CALLED = Pattern(r"\(\s*(\w+\.?)")
_SPLIT_OF_TEXT = Pattern(r"""\.r?split\((?=["')])""")
# It may be called under another name.
_HANDED_ON = Pattern(r"\.(?:fit|predict|score|evaluate|model_selection)")


def called_names(text: str) -> list[str]:
    """The last name of each call. A method's starts with its dot."""
    return " ".join(_CALLED.findall(text[::-1]))[::-1].split()


def has_sign(text: str) -> bool:
    """Whether one of its own calls may split, fit, predict or score. Imports are not followed."""
    return bool(_HANDED_ON.search(text)) or any(
        map(_has_stem, called_names(_SPLIT_OF_TEXT.sub(" ", text)))
    )


def is_sign(imported: str) -> bool:
    """The same for whatever a dotted name stands for, under any alias."""
    library = imported.partition(".")[0]
    if library in trigger_words() and ALIASES.get(library, library) not in _BY_STEMS:
        return True
    return _has_stem(imported.rpartition(".")[2])


@lru_cache(maxsize=1024)
def _has_stem(name: str) -> bool:
    return bool(_STEMS.search(name.removeprefix(".")))
