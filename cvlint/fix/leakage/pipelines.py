"""Putting a step in front of the estimator that a cross-validation or a search is given."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

import libcst as cst

from cvlint.domain.events import Split, Via
from cvlint.domain.models import GRID_PARAMETERS, Model
from cvlint.domain.taint import StepKind
from cvlint.domain.traits import Trait
from cvlint.domain.values import Dict
from cvlint.fix.editing.patch import Patch
from cvlint.fix.leakage.preparations import Preparation
from cvlint.fix.reading.imports import dotted_name
from cvlint.fix.reading.names import binder, origin, readers, surely_precedes
from cvlint.fix.reading.syntax import (
    argument,
    arguments_of,
    assigned_to,
    callee,
    elements,
    function_of,
    is_name,
    keywords,
    known,
    mentions,
    method_call_on,
    operand,
    passes_only,
    positional,
    receiver,
    require,
)
from cvlint.fix.reading.usage import PREDICTING, binding_of, destinations, indices, is_shown, member
from cvlint.source.site import Site

_PREFIX = "model__"
# These arguments name or return the estimator's parts, which a pipeline would nest deeper.
_REACHING_IN = {"params", "fit_params", "return_estimator", "param_name"}


def prepend(
    patch: Patch, found: Preparation, name: str, split: Split, served: Collection[Split]
) -> list[Site]:
    """Adds the step. Returns a search's later prediction inputs, which must now be raw.

    `served` holds all the splits that get the step, and so the raw rows.
    """
    call, model = split.call, known(split.model)
    if split.via is Via.SEARCH:
        require(passes_only(call, {"X", "y", "groups"}))
    else:
        require(not _REACHING_IN & keywords(call).keys() and callee(call) != "validation_curve")
    source = _estimator_of(split)
    # A step placed outside the model's own cross-validation would see its test folds.
    for part in model.parts()[bool(model.traits & Trait.SEARCH) :]:
        require(not part.traits & Trait.SEARCH)
        has_folds = "cv" in part.params or part.short_name.endswith("CV")
        require(not (has_folds and found.step.kind in (StepKind.RESAMPLE, StepKind.SELECT)))
    if split.via is not Via.SEARCH and not model.traits & Trait.SEARCH:
        _require_visible(found, source)
        if not _joined(patch, found, name, source):
            patch.wrap(source, f"{_spell(patch, found, 'make_pipeline', call)}({name}, ", ")")
        return []
    renames = _put_in_search(patch, found, name, model, origin(source))
    uses = readers(binding_of(source)) if is_name(source) else []
    sources = [_estimator_of(each) for each in served]
    later = [use for use in uses if use not in sources]
    if split.via is Via.SEARCH:
        later += destinations(call)
    return [rows for use in later for rows in _questions(patch, use, renames)]


def _estimator_of(split: Split) -> Site:
    call = split.call
    return known(receiver(call) if split.via is Via.SEARCH else argument(call, "estimator", 0))


def _put_in_search(patch: Patch, found: Preparation, name: str, search: Model, made: Site) -> bool:
    """Returns whether the settings that it tries have new names."""
    require(search.traits & Trait.SEARCH and made == search.site)
    estimator = known(argument(made, "estimator", 0))
    _require_visible(found, estimator)
    # `make_pipeline` numbers two steps of one class, and the grid goes by their names.
    has_twin = any(part.short_name == found.title for part in search.parts())
    renames = has_twin or not _joined(patch, found, name, estimator)
    require(name != "model")
    if renames:
        steps = f"[({patch.quoted(name)}, {name}), ({patch.quoted('model')}, "
        patch.wrap(estimator, f"{_spell(patch, found, 'Pipeline', made)}({steps}", ")])")
        key = known(next((key for key in GRID_PARAMETERS if key in search.params), None))
        _rename_grid(patch, known(argument(made, key, 1)), type(search.params[key]) is Dict)
    return renames


def _require_visible(found: Preparation, at: Site) -> None:
    made = binding_of(found.name) if found.name and not binder(found.name) else found.learning
    require(surely_precedes(made, at) and found.is_named_at(at))


def _spell(patch: Patch, found: Preparation, name: str, at: Site) -> str:
    library = "imblearn" if found.resamples else "sklearn"
    alias = f"{library.title()}Pipeline" if name == "Pipeline" else f"make_{library}_pipeline"
    return patch.spell(f"{library}.pipeline.{name}", at, alias)


def _joined(patch: Patch, found: Preparation, name: str, estimator: Site) -> bool:
    """Adds the step to an inline pipeline, if that kind of pipeline accepts it."""
    dotted = dotted_name(function_of(estimator)) if callee(estimator) else None
    library, _, maker = (dotted or "").partition(".pipeline.")
    if library not in ("sklearn", "imblearn"):
        return False
    is_nested = found.step.fit and found.step.fit.model.traits & Trait.PIPELINE
    given = arguments_of(estimator)
    is_plain = given and not any(each.keyword or each.star for each in given)
    if not is_plain or (is_nested if library == "imblearn" else found.resamples):
        return False
    first = positional(estimator)[0]
    if maker == "make_pipeline":
        patch.prepend(first, name)
    elif maker == "Pipeline" and elements(first) and not re.search(rf"\b{name}\b", first.text):
        patch.prepend(elements(first)[0], f"({patch.quoted(name)}, {name})")
    else:
        return False
    return True


def _rename_grid(patch: Patch, grid: Site, is_dict: bool) -> None:
    is_own = not is_name(grid) or all(u == grid or is_shown(u) for u in readers(binding_of(grid)))
    source = origin(grid)
    keys = [key for part in elements(source) or [source] for key in _keys(part)]
    if is_own and keys and all(keys) and (source == grid or grid in destinations(source)):
        for key in keys:
            _prefix(patch, known(key))
        return
    require(is_dict)
    key_text = patch.quoted(_PREFIX + "{key}")
    patch.replace(grid, f"{{f{key_text}: values for key, values in {operand(grid)}.items()}}")


def _keys(grid: Site) -> list[Site | None]:
    """The keys of a written dictionary. None is one that is not written out."""
    if callee(grid) == "dict":
        return [grid.at(each.keyword) if each.keyword else None for each in arguments_of(grid)]
    if not isinstance(grid.node, cst.Dict):
        return [None]
    keys = (getattr(each, "key", None) for each in grid.node.elements)
    return [grid.at(key) if isinstance(key, cst.SimpleString) else None for key in keys]


def _prefix(patch: Patch, key: Site) -> None:
    """`key` is a string, or a keyword of `dict`."""
    patch.replace(key, re.sub(r"""^(\w*["']+)?""", rf"\g<0>{_PREFIX}", key.text))


def _questions(patch: Patch, search: Site, renames: bool) -> Iterator[Site]:
    """Adapts one use of a search or its winner to the pipeline. Yields prediction inputs."""
    name, part = member(search), known(search.parent)
    if name in PREDICTING:
        yield known(argument(known(method_call_on(search)), "X", 0))
    elif name == "best_estimator_":
        for use in destinations(part):
            yield from _questions(patch, use, renames)
    elif name == "best_params_":
        for use in destinations(part) if renames else ():
            taken = known(use.parent)
            if indices(taken) and receiver(taken) == use:
                require(isinstance(indices(taken)[0].node, cst.SimpleString))
                _prefix(patch, indices(taken)[0])
            else:
                require(is_shown(use) or isinstance(taken.node, cst.DictElement))
    elif name == "cv_results_":
        require(not mentions(patch.document, r"""["'.]param_"""))
    elif name == "get_params":
        require(is_shown(known(method_call_on(search))))
    elif name not in ("best_score_", "best_index_", "classes_"):
        require(not name and not assigned_to(search) and is_shown(search))
