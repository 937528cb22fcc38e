"""The data sets that scikit-learn bundles or generates."""

from __future__ import annotations

from typing import NamedTuple

from cvlint.domain.rowsets import Origin
from cvlint.domain.table import ORIGINAL, Arrangement, Classes, Column, Form, Order, Table
from cvlint.domain.values import Dict, Rows, Seq, Unknown, Value, constant, integer, tuple_of
from cvlint.libraries.call import Call, function
from cvlint.libraries.tables.stacking import side_by_side


class Bundled(NamedTuple):
    rows: int
    columns: int
    # Largest first, and empty for a regression target.
    class_counts: tuple[int, ...]
    sorted_by_class: bool


# A test checks this table against the installed library.
BUNDLED = {
    "load_breast_cancer": Bundled(569, 30, (357, 212), False),
    "load_diabetes": Bundled(442, 10, (), False),
    "load_digits": Bundled(1797, 64, (183, 182, 182, 181, 181, 180, 179, 178, 177, 174), False),
    "load_iris": Bundled(150, 4, (50, 50, 50), True),
    "load_wine": Bundled(178, 13, (71, 59, 48), True),
}
# With `shuffle=False`, these come class by class, or cluster by cluster.
IN_BLOCKS = "make_classification make_blobs make_moons make_circles make_gaussian_quantiles"


def _tables(origin: Origin, target: Column, order: Order, form: Form) -> tuple[Table, Table]:
    features = Table(origin, {}, Column(object()), frozenset({"target"}), form=form, order=order)
    return features, features.holding(target, "target")


@function("sklearn", " ".join(BUNDLED))
@function("sklearn", "fetch_california_housing fetch_openml load_boston fetch_covtype")
def load(call: Call) -> Value:
    name = call.short_name
    known = BUNDLED.get(name) if "n_class" not in call.keywords else None
    origin = Origin(call.site, name=name, size=known and known.rows, shared=name in BUNDLED)
    target, order = Column(object()), ORIGINAL
    if known and known.class_counts:
        target = target._replace(classes=Classes(known.class_counts, call.site, name))
        if known.sorted_by_class:
            cause = f"{name} returns its rows sorted by class"
            order = Order(Arrangement.SORTED, call.site, target, cause=cause)
    if name == "load_boston":
        cause = "load_boston returns its rows town by town"
        order = Order(
            Arrangement.SORTED, call.site, Column(object()), "town", cause, is_slight=True
        )
    as_frame = call.flag(None, "as_frame", name == "fetch_openml")
    features, labels = _tables(origin, target, order, Form.FRAME if as_frame else Form.ARRAY)
    features = features._replace(rest=Column(object(), width=known and known.columns))
    returns_pair = call.flag(0 if name in BUNDLED else None, "return_X_y", False)
    if returns_pair:
        return tuple_of(Rows(features), Rows(labels))
    if returns_pair is None:
        return Unknown()
    frame = side_by_side([features, labels])._replace(absent=frozenset())
    if name not in BUNDLED:
        frame = features._replace(absent=frozenset())
    parts = {"data": features, "images": features, "target": labels, "frame": frame}
    return Dict({key: Rows(table) for key, table in parts.items()}, complete=False)


@function("sklearn", IN_BLOCKS)
@function("sklearn", "make_regression make_friedman1 make_hastie_10_2")
def generate(call: Call) -> Value:
    name = call.short_name
    given = call.get(0, "n_samples")
    size = 100 if given is None and name != "make_hastie_10_2" else integer(given)
    target = Column(object(), continuous=name in ("make_regression", "make_friedman1"))
    counts = _class_counts(call, size) if name == "make_classification" else None
    if isinstance(given, Seq) and given.items.complete:
        sizes = [n for n in map(integer, given.items.values) if n]
        if len(sizes) == given.items.length:
            size, counts = sum(sizes), tuple(sorted(sizes, reverse=True))
    if counts:
        is_rough = name == "make_classification" and call.constant(None, "flip_y", 0.01) != 0
        target = target._replace(classes=Classes(counts, call.site, name, is_rough))
    order = ORIGINAL
    if name in IN_BLOCKS.split() and call.flag(None, "shuffle", True) is False:
        within = name in ("make_moons", "make_circles") or (
            name == "make_classification" and call.constant(None, "n_clusters_per_class", 2) != 1
        )
        cause = f"with shuffle=False, {name} returns its rows in blocks"
        order = Order(Arrangement.SORTED, call.site, target, cause=cause, within_classes=within)
    features, labels = _tables(Origin(call.site, name=name, size=size), target, order, Form.ARRAY)
    if call.flag(None, "return_X_y", True) is False:
        return Dict({"X": Rows(features), "y": Rows(labels)}, complete=False)
    has_third = any(call.flag(None, option, False) for option in ("return_centers", "coef"))
    return tuple_of(Rows(features), Rows(labels), *([Unknown()] if has_third else []))


def _class_counts(call: Call, size: int | None) -> tuple[int, ...] | None:
    classes, flipped = call.constant(None, "n_classes", 2), call.constant(None, "flip_y", 0.01)
    weights = call.get(None, "weights")
    per_class = call.constant(None, "n_clusters_per_class", 2)
    if not (
        size and size > 0 and all(isinstance(n, int) and 0 < n < 100 for n in (classes, per_class))
    ):
        return None
    shares = [1 / classes] * classes
    if weights is not None:
        if not (isinstance(weights, Seq) and weights.items.complete):
            return None
        shares = [constant(weight) for weight in weights.items.values]
    if not all(isinstance(number, int | float) for number in (*shares, flipped)):
        return None
    if len(shares) == classes - 1:
        shares.append(1 - sum(shares))
    if len(shares) != classes:
        return None
    # Cluster sizes are rounded down, and the remainder is assigned round-robin.
    clusters = range(classes * per_class)
    sizes = [int(size * shares[cluster % classes] / per_class) for cluster in clusters]
    each, extra = divmod(max(0, size - sum(sizes)), len(sizes))
    sizes = [rows + each + (cluster < extra) for cluster, rows in enumerate(sizes)]
    # A flipped label is drawn uniformly from all classes.
    expected = [
        sum(sizes[n::classes]) * (1 - flipped) + size * flipped / classes for n in range(classes)
    ]
    return tuple(sorted(map(round, expected), reverse=True))
