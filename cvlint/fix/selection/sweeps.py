"""Turns a hand-written sweep of cross-validated scores into a search that can be nested."""

from __future__ import annotations

import libcst as cst

from cvlint.domain.events import Among, Choice, Via
from cvlint.domain.models import Model
from cvlint.domain.trace import Trace
from cvlint.fix.editing.patch import Patch
from cvlint.fix.editing.statements import assignment
from cvlint.fix.reading.maxima import best_so_far, collection_of, is_mean_of
from cvlint.fix.reading.names import binder, bound_in, origin, reaching, read_in, readers, variables
from cvlint.fix.reading.syntax import (
    argument,
    arguments_of,
    callee,
    elements,
    enclosing,
    function_of,
    holds,
    is_name,
    keywords,
    known,
    node_of,
    operand,
    positional,
    receiver,
    require,
    walk,
)
from cvlint.fix.reading.usage import binding_of, extended, is_changed_by, is_statement, stands_alone
from cvlint.fix.selection.nesting import fold_options, report_nested
from cvlint.libraries.sklearn.estimators import is_standard
from cvlint.queries.captions import captioned_as_tuning
from cvlint.source.site import Site

_LISTS = ("range", "arange", "linspace", "logspace", "geomspace", "list", "array")


def nest_sweep(trace: Trace, choice: Choice, patch: Patch) -> str:
    score, loop = choice.scores[0], known(choice.loop).site
    call, made = score.call, known(score.model.site)
    require(choice.among is Among.SETTINGS and known(score.split).via is Via.CROSS_VALIDATION)
    require(isinstance(loop.node, cst.For | cst.CompFor) and callee(call) == "cross_val_score")
    require(
        all(each.call == call and each.iterations[-1].loop is choice.loop for each in choice.scores)
    )
    require(keywords(call).keys() <= {"estimator", "X", "y", "cv", "scoring", "n_jobs"})
    require(origin(known(argument(call, "estimator", 0))) == made and holds(loop.statement, made))
    assert isinstance(loop.node, cst.For | cst.CompFor)
    variable, values = loop.at(loop.node.target), loop.at(loop.node.iter)
    require(is_name(variable) and (elements(origin(values)) or callee(origin(values)) in _LISTS))
    require(not getattr(loop.node, "ifs", None) and not getattr(loop.node, "inner_for_in", None))

    setting, base = _without_setting(made, variable, score.model)
    rows = [known(argument(call, "X", 1)), known(argument(call, "y", 2))]
    passed = [
        f"{name}={value.text}"
        for name, value in keywords(call).items()
        if name in ("scoring", "n_jobs")
    ]
    folds = fold_options(choice, argument(call, "cv"))
    fixed = [*rows, *(value for name, value in keywords(call).items() if name != "estimator")]
    require(not any(read_in(each) & bound_in(loop.statement) for each in fixed))
    require(read_in(made) & bound_in(loop.statement) == {variable.text})

    search = patch.free_name("search")
    maker = patch.spell("sklearn.model_selection.GridSearchCV", loop)
    grid = f"{{{patch.quoted(setting)}: {operand(values)}}}"
    statement = loop.statement
    is_claimed = captioned_as_tuning([report for report, _ in trace.best_reports(choice)])
    bests = [] if is_claimed else _bests(trace, choice, statement, call)
    arguments = [search, *(each.text for each in rows), *folds]
    title, line = report_nested(trace, choice, patch, statement, arguments, bests)
    made_search = assignment(search, maker, [base, grid, *folds, *passed], statement)
    if (idle := _idle_statements(statement, bests)) is None:
        patch.insert_after(statement, f"{made_search}\n{line}")
        return title
    patch.insert_before(statement, f"{made_search}\n{line}")
    for each in (*idle, statement):
        patch.delete(each)
    return title


def _without_setting(made: Site, variable: Site, model: Model) -> tuple[str, str]:
    """The parameter that a loop's variable is given as, and the constructor without it."""
    given = [made.at(each) for each in arguments_of(made)]
    varied = [each for each in given if variable.text in read_in(each)]
    require(len(varied) == 1 and is_standard(model))
    node = node_of(varied[0], cst.Arg)
    require(made.at(node.value).text == variable.text)
    if node.keyword:
        setting = node.keyword.value
    else:
        require(len(positional(made)) == 1 and "parameters" in model.entry.keys)
        setting = model.entry.keys["parameters"][0]
    others = ", ".join(each.text for each in given if each not in varied)
    return setting, f"{function_of(made).text}({others})"


def _bests(trace: Trace, choice: Choice, loop: Site, scores: Site) -> list[Site]:
    """The reported expressions that are just the highest mean score."""
    at = choice.site
    require(all(best.at == at for _, best in trace.best_reports(choice)))
    if collection := collection_of(at):
        require(callee(at) in ("max", "amax"))
        require(all(is_mean_of(each, scores) for each in _contents(collection, loop)))
        return [at]
    kept = best_so_far(at, loop)
    require(is_mean_of(kept.score, scores))
    return kept.results


def _contents(collection: Site, loop: Site) -> list[Site]:
    """What a loop or a comprehension puts into a collection."""
    if callee(collection) == "values":
        collection = known(receiver(collection))
    made = origin(collection)
    if isinstance(made.node, cst.ListComp | cst.GeneratorExp | cst.DictComp):
        return [made.at(made.node.value if isinstance(made.node, cst.DictComp) else made.node.elt)]
    found = []
    for use in filter(is_changed_by, readers(binding_of(collection))):
        change = known(extended(use))
        require(holds(loop, change))
        if callee(change) == "append":
            found += positional(change)
        else:
            line = known(enclosing(change, cst.Assign))
            found.append(line.at(node_of(line, cst.Assign).value))
    require(found)
    return found


def _idle_statements(loop: Site, bests: list[Site]) -> set[Site] | None:
    """The statements that create a sweep's collections, or None if the sweep cannot be deleted."""
    has_effects = any(
        isinstance(each.node, cst.Call) and is_statement(each) and callee(each) != "append"
        for each in walk(loop)
    )
    if not bests or has_effects or "#" in loop.text:
        return None
    inner = [name for name in variables(loop) if binder(name)]
    filled = [
        name for name in variables(loop) if is_changed_by(name) or name.text in bound_in(loop)
    ]
    starts = {
        each
        for name in filled
        if not binder(name)
        for each in reaching(name.text, name)
        if not holds(loop, each)
    }
    reads = (use for each in (*starts, *inner) for use in readers(each))
    if all(any(holds(outer, use) for outer in (loop, *bests)) for use in reads):
        return starts if all(map(stands_alone, starts)) else None
    return None
