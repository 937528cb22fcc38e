"""`--diff`: a patch for a script, and one diff for each cell of a notebook."""

from collections.abc import Iterator
from difflib import unified_diff
from pathlib import PurePath

from cvlint.cli.terminal import printable, shown_path
from cvlint.engine.results import Report
from cvlint.patterns import Pattern
from cvlint.source.span import WHOLE_LINE

# Whatever else cannot be printed is kept, so that the patch still applies.
_CONTROL = Pattern(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def diffs(report: Report) -> Iterator[str]:
    for result in report.results:
        name = printable(PurePath(shown_path(result.path)).as_posix())
        for old, new in result.changed_cells:
            title = name if old.number is None else f"{name}:cell {old.number}"
            before, after = WHOLE_LINE.findall(old.text), WHOLE_LINE.findall(new.text)
            for line in unified_diff(before, after, title, title):
                yield _CONTROL.sub(lambda found: printable(found[0]), line)
                if not line.endswith("\n"):
                    yield "\n\\ No newline at end of file\n" if old.number is None else "\n"
