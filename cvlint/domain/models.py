"""The abstract values of estimators and splitters."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from cvlint.domain.taint import Marks, merge
from cvlint.domain.traits import Trait
from cvlint.domain.values import External, Mutable, Value, tick

if TYPE_CHECKING:
    from cvlint.domain.events import Fit, Iteration
    from cvlint.domain.loss import Loss
    from cvlint.source.site import Site

_HOLDS_ITS_CORE = Trait.PIPELINE | Trait.SEARCH | Trait.WRAPPER

GRID_PARAMETERS = ("param_grid", "param_distributions", "search_spaces")


class Model(Value, Mutable):
    """An estimator, a transformer, a sampler, a pipeline, a search or a network."""

    is_truthy = True
    # Set for a model that came out of an unknown value.
    loss: Loss | None = None
    # Its display name, where `name` is the class that it is modelled as.
    title = ""
    # For a network of the project's own: its class.
    definition: Value | None = None

    def __init__(self, name: str, site: Site | None, traits: Trait = Trait.NONE) -> None:
        self.created_at = tick()
        self.name = name  # such as "sklearn.SVC"; empty when unknown
        self.site = site
        self.traits = traits
        self.params: dict[str, Value] = {}
        # Whether it was given arguments that cvlint cannot name.
        self.has_unknown_params = False
        # The steps of a pipeline, or the estimator inside a search or a wrapper.
        self.members: tuple[Model, ...] = ()
        self.fit: Fit | None = None
        self.iterations: tuple[Iteration, ...] = ()
        # Changes when a network moves to another device or type, which reallocates its tensors.
        self.storage: object = None

    @property
    def short_name(self) -> str:
        return self.title or self.name.rpartition(".")[2]

    @property
    def core(self) -> Model:
        """The estimator that predicts, inside any pipelines and searches."""
        if self.members and self.traits & _HOLDS_ITS_CORE:
            return self.members[-1].core
        return self

    def parts(self) -> list[Model]:
        return [self, *(part for member in self.members for part in member.parts())]

    def copy(self, marks: Marks = ()) -> Model:
        twin = Model(self.name, self.site)
        vars(twin).update(vars(self), created_at=twin.created_at, params=dict(self.params))
        twin.marks = merge(self.marks, marks)
        return twin


def is_generator(seed: Value | None) -> bool:
    """Whether a seed is a NumPy generator. Any other imported name may well be an integer."""
    return isinstance(seed, External) and seed.name == "numpy.random"


class Scheme(Enum):
    K_FOLD = auto()
    RANDOM = auto()  # independent draws, or one hold-out
    TIME = auto()
    LEAVE_ONE_OUT = auto()
    OTHER = auto()


@dataclass(eq=False, repr=False)
class Splitter(Value):
    """A way to cut rows. None means unknown, except for `seed`, where it means not given."""

    is_truthy = True

    name: str
    site: Site
    scheme: Scheme
    stratified: bool | None = False
    grouped: bool | None = False
    shuffle: bool | None = False
    n_splits: int | None = None
    n_repeats: int | None = 1
    test_size: float | None = None  # a share, or a number of rows when it is an int
    seed: Value | None = None
    # The library makes it from an integer or absent `cv`; `site` is then the evaluating call.
    implicit: bool = False
    # It cuts one order of the rows, which only its seed decides, at whatever share it is given.
    cuts_one_order: bool = False
    arguments: dict[str, Value] = field(default_factory=dict)
    # For a splitter that is picked in a branch: the alternatives.
    options: tuple[Splitter, ...] = ()

    @staticmethod
    def unknown(site: Site, name: str = "the splitter", n_splits: int | None = None) -> Splitter:
        return Splitter(name, site, Scheme.OTHER, None, None, None, n_splits)

    @staticmethod
    def at_random(site: Site, name: str, seed: Value | None = None) -> Splitter:
        """One shuffled hold-out, by a call that has no option to stratify."""
        return Splitter(name, site, Scheme.RANDOM, None, shuffle=True, n_splits=1, seed=seed)

    @property
    def draws_anew(self) -> bool:
        """Only an integer seed repeats the folds; a generator object does not."""
        return bool(self.shuffle) and (self.seed is None or is_generator(self.seed))

    @property
    def may_spare_rows(self) -> bool:
        """Whether its folds may be written out by hand, with rows that are only ever trained on."""
        if self.options:
            return any(option.may_spare_rows for option in self.options)
        is_unknown = self.scheme is Scheme.OTHER and self.shuffle is None and not self.grouped
        return is_unknown or self.name == "PredefinedSplit"

    @property
    def title(self) -> str:
        """What to call it in a message."""
        return f"the default splitter ({self.name})" if self.implicit else self.name

    def tested_share(self, rows: int | None) -> float | None:
        """The share of the rows that one fold tests."""
        size = 1 if self.scheme is Scheme.LEAVE_ONE_OUT else self.test_size
        if self.scheme is Scheme.K_FOLD:
            size = 1 / self.n_splits if self.n_splits else None
        elif isinstance(size, int):
            size = size / rows if rows else None
        return size if size and 0 < size < 1 else None
