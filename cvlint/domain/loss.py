"""Why, and where, the analysis stopped knowing something."""

from __future__ import annotations

from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cvlint.patterns import Pattern

if TYPE_CHECKING:
    from cvlint.source.site import Site

# A library call with such a name, and no rows among its arguments, is where rows come from.
_READER = Pattern(
    r"(?i:load|read|fetch|open|query|sql|from_?(?:file|dir|csv|folder))\w*$"
    r"|\.datasets\.[A-Z]\w*$"
    r"|\b(?:File|ImageDataGenerator|MongoClient|connect|create_engine|listdir|scandir|walk|[ir]?glob|iterdir|readlines)$"
)
_ARRAY_LEARNS = Pattern(r"linalg|fft|fit|histogram|interp|conv|svd|pca|norm|apply|vectorize")
# Any other unknown call is assumed to work row by row, unless its name says otherwise.
_LEARNS = Pattern(
    r"(?i:fit|train|learn|prep|process|pipeline|clean|feature|transform(?!er)|scal"
    r"|norm|standard|whiten|imput|fill|select|reduc|pca|svd|cluster|outlier)"
)
_MAKES_ROWS = Pattern(
    r"(?i:sampl|smote|balanc|augment|window|segment|epoch|split|merge|join|concat)"
)


@lru_cache(maxsize=4096)
def _names_a_reader(name: str) -> bool:
    return bool(_READER.search(name))


class LossCause(StrEnum):
    UNKNOWN_CALL = "unknown-call"
    # Any other expression whose value is unknown: an attribute, an item, an operator.
    UNKNOWN_VALUE = "unknown-value"
    # A parameter of a function with no known caller.
    PARAMETER = "parameter"
    CALL_DEPTH = "call-depth"
    BUDGET = "budget"
    UNMODELLED_LIBRARY = "unmodelled-library"
    # A scoring call that gave the interpreter no score.
    UNSEEN_SCORE = "unseen-score"
    UNSCORED_SPLIT = "unscored-split"
    NO_FIT = "no-fit"
    SCORED_ELSEWHERE = "scored-elsewhere"
    UNKNOWN_ROWS = "unknown-rows"
    UNKNOWN_OVERLAP = "unknown-overlap"
    UNNAMED_FILE = "unnamed-file"
    MISSING_FILE = "missing-file"
    # A file that no snapshot would help with: it is of no use, or its reader is not replayed.
    UNREADABLE_FILE = "unreadable-file"
    # A file whose writer was not followed. The loss's name says why.
    BROKEN_LINK = "broken-link"
    # A step that cannot be replayed on the data file.
    UNREPLAYABLE_STEP = "unreplayable-step"


class Loss(NamedTuple):
    cause: LossCause
    site: Site
    # The call, parameter or step, where the site alone does not name it.
    name: str = ""
    # For a step on a value that was unknown already: where that value was first lost.
    source: Loss | None = None
    # The step was applied to one item of a collection, so it cannot have learned from the others.
    is_per_item: bool = False
    # For a file that gives no counts: its name. The loss's own name says why.
    file_name: str = ""

    @property
    def is_read(self) -> bool:
        """Whether the call reads rows, by its name."""
        return self.cause is LossCause.UNKNOWN_CALL and _names_a_reader(self.name)

    @property
    def may_learn(self) -> bool:
        """Whether it is too bold to assume that a step keeps its rows and learns nothing."""
        if self.cause is not LossCause.UNKNOWN_CALL:
            # Indexing only moves values about. The project's own code could have been followed.
            return self.cause is not LossCause.UNKNOWN_VALUE
        if self.name.startswith(("builtins.", "numpy.", "torch.", "os.", "str.")):
            return not self.is_per_item and bool(_ARRAY_LEARNS.search(self.name))
        name = self.name or self.site.last_name
        learns = not self.is_per_item and _LEARNS.search(name)
        return bool(learns or not name or _MAKES_ROWS.search(name))

    @property
    def origin(self) -> Loss:
        """Where the rows come from, looking back past a step that is assumed to keep them."""
        return self.source if self.source and not self.may_learn else self

    def after(self, earlier: Loss) -> Loss:
        """This step, applied to a value with an earlier loss. One that may learn is not hidden."""
        if earlier.source and earlier.may_learn:
            return earlier
        return Loss(self.cause, self.site, self.name, earlier.source or earlier, *self[4:])
