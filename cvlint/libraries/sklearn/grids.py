"""How many settings a search tries."""

from __future__ import annotations

from math import prod

from cvlint.domain.models import GRID_PARAMETERS, Model
from cvlint.domain.values import Dict, Items, Seq, Unknown, Value, integer, length_of
from cvlint.libraries.call import Call, function

DEFAULT_DRAWS = {"RandomizedSearchCV": 10, "BayesSearchCV": 50}


def grid_of(search: Model) -> Value | None:
    return next((search.params[name] for name in GRID_PARAMETERS if name in search.params), None)


def grid_size(grid: Value | None) -> int | None:
    if isinstance(grid, Seq) and grid.items.complete:
        sizes = [grid_size(part) if isinstance(part, Dict) else None for part in grid.items.values]
        return None if None in sizes else sum(size or 0 for size in sizes)
    if isinstance(grid, Dict) and grid.complete:
        sizes = [length_of(values) for values in grid.entries.values()]
        return None if None in sizes else prod(size or 0 for size in sizes)
    return None


def count_candidates(search: Model) -> int | None:
    size = grid_size(grid_of(search))
    if search.short_name == "GridSearchCV":
        return size
    if search.short_name not in DEFAULT_DRAWS or search.has_unknown_params:
        return None
    given = search.params.get("n_iter")
    draws = integer(given) if given else DEFAULT_DRAWS[search.short_name]
    if draws and size and search.short_name == "RandomizedSearchCV":
        return min(draws, size)
    return draws


@function("sklearn", "ParameterGrid ParameterSampler")
def parameter_grid(call: Call) -> Value:
    count = grid_size(call.first()) if call.short_name == "ParameterGrid" else None
    return Seq(Items((Unknown(), Unknown()), False, count))
