"""What the engine itself reports. Notices are on whatever `select` says; `ignore` silences them."""

from cvlint.engine.rule import Rule
from cvlint.findings import Diagnostic, Level
from cvlint.source.span import Span


def _notice(code: str, name: str, level: Level, page: str) -> Rule:
    return Rule(code, name, level, False, False, frozenset(), None, page.strip())


def announce(notice: Rule, span: Span, message: str, help: str = "") -> Diagnostic:
    return Diagnostic(notice.code, notice.name, notice.level, message, span, help=help)


SYNTAX_ERROR = _notice(
    "CV000",
    "syntax-error",
    Level.ADVICE,
    """
A statement or cell does not parse, so it was not checked.

The rest of the file is still checked. Names that the broken part mentions count as unknown from
there on, so a mistake that involves them can go unreported. A file with more than three such places
gets one notice, at the first, which counts the others.

It is advice because the parser refuses a little valid Python. A file that does not split, fit or
score is skipped without being parsed, and never gets this notice.
""",
)

INCOMPLETE_ANALYSIS = _notice(
    "CV001",
    "incomplete-analysis",
    Level.ADVICE,
    """
The analysis ran out of steps before the end of the file.

cvlint follows calls into your own functions under a fixed budget, so that it always finishes. The
findings that it did report stand, but a lack of findings is no evidence that the file is clean.

Generated code and call trees that branch at every level are the usual causes. Move the evaluation
into a smaller file, or add this one to `exclude`.
""",
)

UNUSED_IGNORE = _notice(
    "CV002",
    "unused-ignore",
    Level.ADVICE,
    """
An ignore comment silences nothing, or is misspelt.

A comment left behind would hide the next real mistake in that statement. Remove it, or the code in
it that the message names.

A comment is not called unused when its rule is turned off, when the rule lacked the data to decide,
when part of the file could not be analysed, or when another file may supply the rows or the score.
""",
)

STALE_SNAPSHOT = _notice(
    "CV003",
    "stale-snapshot",
    Level.ADVICE,
    """
The snapshot no longer matches the data or the code.

Where the data file is present, the findings come from it, and a machine that has only
`cvlint-snapshot.json` could report something else. Where it is absent, a rule needed a count that
the snapshot lacks, and was silent. If an edit is the cause, the notice is at that step. Run
`cvlint snapshot` where the data is, and commit the result.
""",
)

MISSING_DATA = _notice(
    "CV004",
    "missing-data",
    Level.ERROR,
    """
With `--require-data`: an evaluation was checked without the counts of its data file.

Rules about rare labels, row order and repeated entities are silent without the data, which looks
like a pass. Run `cvlint snapshot` on a machine that has the file and commit the result, or name a
local copy in a `data` entry of the configuration.

The counts are also missing after a step that cvlint cannot replay on the file, such as a filter by
a function of your own. Save the table after that step, and evaluate on the saved file. If the step
is a call, a `data` entry can stand in for it instead, and the message gives that entry. Or declare
`groups` and `time` in a `data` entry, and give the line an ignore comment.
""",
)

IDLE_DATA_ENTRY = _notice(
    "CV005",
    "idle-data-entry",
    Level.ADVICE,
    """
A `data` entry of the configuration matches nothing.

Its `groups`, `time` and `file` then have no effect, which looks like a pass. `path` must match the
path as the code spells it, or as seen from the configuration's folder. Where the path is only known
at run time, name the script with `used-in` instead.

It is reported only when the run covers every file with machine-learning code that the entry could
apply to.
""",
)

NOTICES = (
    SYNTAX_ERROR,
    INCOMPLETE_ANALYSIS,
    UNUSED_IGNORE,
    STALE_SNAPSHOT,
    MISSING_DATA,
    IDLE_DATA_ENTRY,
)
