"""The code of a step that learns from rows: what learns, and where its results go."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import libcst as cst

from cvlint.domain.models import Model
from cvlint.domain.taint import Step, StepKind
from cvlint.domain.traits import Trait
from cvlint.domain.values import Dict
from cvlint.fix.editing.patch import Patch
from cvlint.fix.reading.names import binder, readers, scope_of, value_of
from cvlint.fix.reading.syntax import (
    argument,
    arguments_of,
    assigned_to,
    callee,
    elements,
    enclosing,
    function_of,
    is_name,
    keywords,
    known,
    method_call_on,
    passes_only,
    place,
    receiver,
    require,
)
from cvlint.fix.reading.usage import (
    binding_of,
    indices,
    is_statement,
    is_unchanged,
    member,
    passed_to,
    sees_only,
    squeezed,
    table_of,
)
from cvlint.libraries.sklearn.estimators import is_standard
from cvlint.source.site import Site

_LEARNING_METHODS = ("fit", "fit_transform", "fit_resample")
_WISHES = {
    StepKind.SCALE: "scaler",
    StepKind.IMPUTE: "imputer",
    StepKind.SELECT: "selector",
    StepKind.RESAMPLE: "sampler",
}


class Product(NamedTuple):
    """Rows that come out of the step."""

    value: Site
    raw: Site
    # What they are assigned to: a name, or some columns of a frame.
    target: Site | None
    # A template around the step's call. `{call}` is that call and `{rows}` its input.
    finish: str = "{call}"

    @property
    def overwrites(self) -> bool:
        return self.target is not None and squeezed(self.target) == squeezed(self.raw)


@dataclass
class Preparation:
    step: Step
    # The class that does it, or will do it.
    title: str
    # The statement that learns, and the rows and labels that it learns from.
    learning: Site
    rows: Site
    labels: Site | None
    products: list[Product]
    # The transformer's name where it has one. Otherwise `construct` writes the transformer.
    name: Site | None = None
    construct: Callable[[Patch], str] | None = None
    # Statements to delete once nothing reads what they assign, last first.
    helpers: list[Site] = field(default_factory=list)
    # Where the fitted transformer is used, other than to make the products.
    inspections: list[Site] = field(default_factory=list)
    # The products are frames that keep their names, which a transformer's output would not.
    picks_columns: bool = False

    @property
    def resamples(self) -> bool:
        return self.step.kind is StepKind.RESAMPLE

    @property
    def keeps_columns(self) -> bool:
        return self.step.kind in (StepKind.SCALE, StepKind.IMPUTE)

    @property
    def role(self) -> str:
        return role_of(self.step)

    def is_named_at(self, at: Site) -> bool:
        """Whether the transformer's name still means it at another place."""
        name = self.name
        if name and binder(name):
            return sees_only(at, name)
        return not name or is_unchanged(name, at)

    def declare(self, patch: Patch) -> str:
        """Returns the transformer's variable, defining one at the step if there is none."""
        if self.name:
            return self.name.text
        name = patch.free_name(self.role, *self._longer_names())
        patch.insert_before(self.learning, f"{name} = {known(self.construct)(patch)}")
        return name

    def _longer_names(self) -> list[str]:
        subject = squeezed(self.rows).rstrip(']"').rpartition('"')[2].rpartition(".")[2]
        return [f"{subject.lower()}_{self.role}"] if subject.isidentifier() else []


def role_of(step: Step) -> str:
    """What to call the object that does a step."""
    if step.name.endswith("Vectorizer"):
        return "vectorizer"
    if step.name.endswith("Encoder"):
        return "encoder"
    return step.name.lower() if step.name.isupper() else _WISHES.get(step.kind, "transformer")


def by_transformer(step: Step) -> Preparation:
    """A step that calls `fit`, `fit_transform` or `fit_resample`."""
    call, model = step.call, known(step.fit).model
    require(callee(call) in _LEARNING_METHODS and passes_only(call, {"X", "y"}))
    require(all(map(_works_on_new_rows, model.parts())))
    require(scope_of(call) == scope_of(call.statement))
    rows, labels = known(argument(call, "X", 0)), argument(call, "y", 1)
    source = known(receiver(call))
    found = Preparation(step, step.name, call.statement, rows, labels, [])
    if is_name(source):
        found.name = source
    else:
        require(source == model.site)
        found.construct = lambda _: source.text
    if callee(call) == "fit_resample":
        targets = elements(assigned_to(call))
        require(len(targets) == 2 and all(map(is_name, targets)))
        found.products += [
            Product(call, rows, targets[0]),
            Product(call, known(labels), targets[1]),
        ]
    elif callee(call) == "fit_transform":
        found.products.append(_product(call, rows))
    elif chained := method_call_on(call):
        require(callee(chained) == "transform")
        found.products.append(_product(chained, known(argument(chained, "X", 0))))
    elif target := assigned_to(call):
        require(is_name(target) and (not found.name or found.name.text == target.text))
        found.name = target
    else:
        require(is_statement(call) and found.name)
    for use in _uses_while_fitted(found.name, call) if found.name else ():
        _add_use(found, use)
    return found


def _works_on_new_rows(model: Model) -> bool:
    if model.short_name in ("OneHotEncoder", "OrdinalEncoder"):
        return "handle_unknown" in model.params
    if model.traits & Trait.SAMPLER:
        # Fixed counts were worked out for all the rows.
        return not isinstance(model.params.get("sampling_strategy"), Dict)
    is_known = is_standard(model) and model.short_name != "LabelEncoder"
    return is_known and Trait.FITS_ONLY_ONCE not in model.traits and "prefit" not in model.params


def _uses_while_fitted(name: Site, learning: Site) -> list[Site]:
    binding = name if value_of(name) else binding_of(name)
    require(value_of(binding))
    found = []
    for use in readers(binding):
        if scope_of(use) != scope_of(learning):
            found.append(use)
        elif place(use) > place(learning):
            if member(use) in _LEARNING_METHODS:
                break
            found.append(use)
    return found


def _add_use(found: Preparation, use: Site) -> None:
    call = method_call_on(use)
    mask = call if member(use) == "get_support" else use.parent
    if call and callee(call) == "transform" and len(arguments_of(call)) == 1:
        found.products.append(_product(call, known(argument(call, "X", 0))))
    elif member(use) in ("get_support", "support_") and (picked := picked_by(known(mask))):
        found.products.append(picked)
        found.picks_columns = True
    else:
        found.inspections.append(use)


def picked_by(columns: Site) -> Product | None:
    """`X[:, columns]` or `X.loc[:, columns]`."""
    taken = enclosing(columns, cst.Subscript)
    given = indices(taken) if taken else []
    if not taken or len(given) != 2 or given[0].text != ":" or given[1] != columns:
        return None
    return Product(taken, table_of(taken, ("loc", "iloc")), assigned_to(taken))


def _product(call: Site, raw: Site) -> Product:
    value, finish = call, "{call}"
    outer = method_call_on(call)
    if outer and callee(outer) in ("astype", "toarray") and "{" not in outer.text:
        value, finish = outer, finish + outer.text.removeprefix(call.text).strip()
    elif (outer := passed_to(call)) and _only_labels(outer, raw):
        frame = function_of(outer).text
        value, finish = outer, frame + "({call}, columns={rows}.columns, index={rows}.index)"
    return Product(value, raw, assigned_to(value), finish)


def _only_labels(call: Site, raw: Site) -> bool:
    """Whether it is a `DataFrame(...)` that gives the output the input's own column names."""
    if callee(call) != "DataFrame":
        return False
    given = {name: squeezed(value) for name, value in keywords(call).items()}
    own = [f"{squeezed(raw)}.columns", *map(squeezed, indices(raw)[:1])]
    return given.get("columns") in own and given.keys() <= {"data", "columns", "index"}


def is_learned_from(found: Preparation, product: Product) -> bool:
    """Whether a product is made of the very rows that the step learned from."""
    is_same = squeezed(product.raw) == squeezed(found.rows)
    return product.raw in (found.rows, found.labels) or (
        is_same and is_unchanged(found.rows, product.raw)
    )
