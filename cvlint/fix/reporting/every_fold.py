"""Reports the mean over all folds, where the code reports the best or the last one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from cvlint.domain.events import Choice, Score
from cvlint.domain.trace import Evaluation, Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.maxima import collection_of
from cvlint.fix.reading.names import bound_in, reaching, read_in, readers, scope_of
from cvlint.fix.reading.syntax import (
    are_siblings,
    assigned_to,
    callee,
    enclosing,
    holds,
    known,
    node_of,
    place,
    receiver,
    require,
    statements_between,
    walk,
)
from cvlint.fix.reading.usage import is_unchanged, repeatable
from cvlint.patterns import Pattern
from cvlint.source.site import Site

# A mean under such a caption would be a false statement.
_CLAIMS_EXTREME = Pattern(r"best|max|min(?!g)|highest|lowest|top|worst", re.IGNORECASE)
_NO_NUMBER = (None, "confusion_matrix", "classification_report")


def report_mean_of_folds(trace: Trace, choice: Choice) -> Iterator[Fix]:
    return offer(trace.document, partial(_mean_for_best, trace, choice))


def _mean_for_best(trace: Trace, choice: Choice, patch: Patch) -> str:
    shown = trace.best_reports(choice)
    call = shown[0][1].at
    scores = known(collection_of(call))
    require(not isinstance(scores.node, cst.GeneratorExp) and callee(scores) != "values")
    if any(_CLAIMS_EXTREME.search(report.caption) for report, _ in shown) or _picks_fold(call):
        last = shown[-1][0].site
        require(callee(last) == "print" and is_unchanged(scores, last))
        mean = f"{patch.spell('numpy.mean', last)}({repeatable(scores)})"
        patch.insert_after(last, f"print({patch.quoted('Mean over all folds:')}, {mean})")
        return "show the mean over all folds as well"
    patch.call_instead(call, "numpy.mean")
    return "report the mean over all folds"


def _picks_fold(best: Site) -> bool:
    """Whether the best score is also looked up among the others, or named as the best."""
    variable = assigned_to(best)
    if variable and _CLAIMS_EXTREME.search(variable.text):
        return True
    for use in readers(variable) if variable else [best]:
        call = enclosing(use, cst.Call)
        if enclosing(use, cst.Comparison) or (call and callee(call) == "index"):
            return True
    return False


def score_every_fold(trace: Trace, score: Score) -> Iterator[Fix]:
    return offer(trace.document, partial(_use_every_fold, known(trace.evaluation_of(score)), score))


def _use_every_fold(evaluation: Evaluation, score: Score, patch: Patch) -> str:
    iterations = (each for fit in evaluation.trace.fits for each in fit.iterations)
    loops = [each.loop.site for each in iterations if each.loop.split is evaluation.split]
    loop = loops[0] if loops else evaluation.call.statement
    require(loop.chunk.document is patch.document)
    node = node_of(loop, cst.For)
    require(isinstance(node.body, cst.IndentedBlock) and not node.orelse)
    require(not any(isinstance(each.node, cst.Break | cst.Continue) for each in walk(loop)))
    body = [loop.at(statement) for statement in node.body.body]
    if holds(loop, score.call):
        return _keep_list(patch, loop, body, score)
    late = [each for each in evaluation.scores if not holds(loop, each.call)]
    calls = [each.call for each in late if each.metric not in _NO_NUMBER and not each.is_curve]
    require(calls)
    return _score_inside(patch, loop, body[-1], list(dict.fromkeys(calls)), evaluation.fit.call)


def _appended_to(value: Site) -> Site | None:
    call = enclosing(value, cst.Call)
    return receiver(call) if call and callee(call) == "append" else None


def _keep_list(patch: Patch, loop: Site, body: Sequence[Site], score: Score) -> str:
    """Takes `scores = []` out of the loop, or gathers a score that each fold overwrites."""
    variable = assigned_to(score.call)
    values = [score.call, *(readers(variable) if variable else ())]
    lists = {found.text for value in values if (found := _appended_to(value))}
    if not lists:
        return _gather(patch, loop, score)
    lines = [line for line in body if re.fullmatch(r"(\w+) *= *(\[\]|list\(\))", line.text)]
    resets = [line for line in lines if bound_in(line) <= lists]
    require(resets)
    patch.insert_before(loop, "\n".join(map(patch.cut, resets)), above_comments=True)
    return "start the list before the loop"


def _gather(patch: Patch, loop: Site, score: Score) -> str:
    variable = known(assigned_to(score.call))
    require(score.metric not in _NO_NUMBER and not score.is_curve)
    later = [use for use in readers(variable) if not holds(loop, use)]
    require(later and all(reaching(use.text, use) == [variable] for use in later))
    name = patch.free_name("scores", "fold_scores", f"{variable.text}_by_fold")
    patch.insert_before(loop, f"{name} = []", above_comments=True)
    patch.insert_after(score.call, f"{name}.append({variable.text})")
    for use in later:
        patch.replace(use, f"{patch.spell('numpy.mean', use)}({name})")
    return "gather the scores, and report their mean"


def _score_inside(patch: Patch, loop: Site, last: Site, calls: Sequence[Site], fit: Site) -> str:
    require(all(are_siblings(c.statement, loop) and scope_of(c) == scope_of(loop) for c in calls))
    end = max(calls, key=place).statement
    require(place(loop) < place(end))
    lines = [*statements_between(loop, end)[1:], end]
    appends = {call.statement for call in calls if _appended_to(call)}
    wanted = {
        name for call in calls for name in read_in(call.statement if _appended_to(call) else call)
    }
    moved: list[Site] = []
    for line in reversed(lines):
        is_scoring = any(holds(line, call) for call in calls)
        if line in appends or holds(line, fit) or _changed_by(line) & wanted:
            require(line in appends or not is_scoring)
            require(isinstance(line.node, cst.SimpleStatementLine))
            moved.insert(0, line)
            wanted |= read_in(line)
    # Imports and empty lists are made once.
    once = [line for line in moved if re.match(r"(import|from) |\w+ *= *\[\]$", line.text)]
    # A variable that updates itself must be reset in each fold, or the updates would pile up.
    fresh = bound_in(loop)
    for line in moved:
        require(not (read_in(line) & bound_in(line)) - fresh)
        fresh |= bound_in(line)
    before = [patch.cut(line) for line in once]
    inside = [patch.cut(line) for line in moved if line not in once]
    plain = [call for call in calls if call.statement not in appends]
    for call in plain:
        wish = f"{callee(call).removesuffix('_score')}_scores" if plain[1:] else "scores"
        name = patch.free_name(wish, f"fold_{wish}")
        before.append(f"{name} = []")
        inside.append(f"{name}.append({call.text})")
        patch.replace(call, f"{patch.spell('numpy.mean', call)}({name})")
    if before:
        patch.insert_before(loop, "\n".join(before), above_comments=True)
    patch.insert_after(last, "\n".join(inside))
    return "score every fold inside the loop"


def _changed_by(line: Site) -> set[str]:
    """The variables that a statement binds, or may change by a method or an item."""
    changed = bound_in(line)
    for each in walk(line):
        is_store = each.parent and isinstance(each.parent.node, cst.AssignTarget | cst.AugAssign)
        if (is_store or callee(each).startswith(("fit", "set_"))) and (owner := receiver(each)):
            changed |= read_in(owner)
    return changed
