"""The events of a trace: splits, fits, scores, choices and reports."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cvlint.domain.models import Model, Scheme, Splitter, is_generator
from cvlint.domain.overlap import Overlap, overlap_of
from cvlint.domain.rowsets import Part, RowSet, Side
from cvlint.domain.taint import Best, Marks, Measured, Prediction, Step, Varied, Winner, having
from cvlint.domain.traits import CLASS_METRICS, Trait
from cvlint.domain.values import Const, Rows, Value, key_of, resolved, tick

if TYPE_CHECKING:
    from cvlint.domain.row_tests import RowTest
    from cvlint.domain.table import Table
    from cvlint.source.site import Site


@dataclass(eq=False, repr=False, slots=True)
class Walk:
    """State kept across a loop's iterations, to find the source of the rows that it builds."""

    # The loop variable's value in this iteration, and the names in the loop's header.
    item: Value | None = None
    names: list[str] | None = None
    began_at: int = 0
    # The undecided conditions that this iteration has passed, as tests of its item.
    filters: tuple[RowTest, ...] = ()
    # Steps for whatever it collects: those of the iterable, and its own windows.
    steps: Marks = ()
    # Its steps for copies and groups, which depend on what is collected.
    made: dict[Hashable, Step] = field(default_factory=dict)
    # For each key: the last iteration that reached it, and its first value in that iteration.
    seen: dict[Hashable, tuple[int, Hashable]] = field(default_factory=dict)
    # The slices whose start changes between iterations, and those whose source does.
    moving_cuts: set[Site] = field(default_factory=set)
    new_sources: set[Site] = field(default_factory=set)
    # For each container: the iteration, position and value of the last item added.
    collected: dict[Hashable, tuple[int, int | None, Value]] = field(default_factory=dict)


@dataclass(eq=False, repr=False, slots=True)
class Loop:
    """A `for` or `while` statement, or a comprehension, each time that it is reached."""

    site: Site
    count: int | None
    unrolled: bool
    # Set for a loop over folds.
    split: Split | None = None
    # The values of its variable, where they are all known numbers.
    values: Sequence[object] = ()
    # Set for a loop over the rows of a table.
    rows: Table | None = None
    # Set for a loop over the files that match a pattern.
    pattern: str | None = None
    varied: Varied | None = None
    walk: Walk = field(default_factory=Walk)
    created_at: int = field(default_factory=tick)


class Iteration(NamedTuple):
    loop: Loop
    number: int


class Via(Enum):
    HOLD_OUT = auto()  # train_test_split and similar functions
    SLICES = auto()
    BY_HAND = auto()  # a random mask, a sample, or lists of ids
    VALIDATION_SPLIT = auto()
    LOOP = auto()  # the code calls `.split` itself
    CROSS_VALIDATION = auto()
    CROSS_PREDICTION = auto()
    SEARCH = auto()


@dataclass(eq=False, repr=False)
class Split:
    """One use of a splitter on rows."""

    call: Site
    splitter: Splitter
    via: Via
    features: Table
    labels: Table | None = None
    groups: Value | None = None
    model: Model | None = None
    iterations: tuple[Iteration, ...] = ()
    # The evaluation that runs this one on each of its training parts.
    outer: Split | None = None
    # The arguments of `train_test_split`, and the rows that each variable held at the time.
    arrays: Sequence[Table] = ()
    variables: dict[str, Table] = field(default_factory=dict)
    # How often each fold is fitted: once for each point of a curve, say. None is unknown.
    runs: int | None = 1
    # How often a global seed was set earlier.
    seedings: int = 0
    # The names that its parts were unpacked into, each with whether it got test rows.
    names: list[tuple[str, bool]] = field(default_factory=list)
    # For a split of group ids: the resulting split of the rows.
    by_group: Split | None = None
    # For that split of the rows: its `features` are each row's id.
    is_of_ids: bool = False
    # The name of an entity whose rows the code picks out of one side, and where it does so.
    entity: tuple[str, Site] | None = None
    # Caches the join with each split that another branch makes instead of this one.
    joined: dict[Split, Split] = field(default_factory=dict, init=False)
    # Equal for splits that cut the same rows in the same way.
    partition: Hashable = field(init=False)

    def __post_init__(self) -> None:
        splitter = self.splitter
        repeatable = splitter.shuffle is False or (splitter.seed and not splitter.draws_anew)
        shape = (splitter.scheme, splitter.stratified, splitter.grouped, splitter.shuffle)
        # A number of folds that is unknown still equals itself.
        folds = splitter.n_splits or splitter.arguments.get("n_splits")
        sizes = (folds, splitter.n_repeats, splitter.test_size)
        seed = key_of(splitter.seed) if splitter.seed and splitter.shuffle else None
        order = self.features.order and self.features.order.permutation
        known = splitter.scheme is not Scheme.OTHER and folds is not None
        self.partition = (shape, sizes if known else splitter, seed, order) if repeatable else self

    @property
    def globally_seeded(self) -> bool:
        return self.seedings > 0

    @property
    def group_name(self) -> Hashable:
        """The column whose values each lie on one side only, where it is known."""
        if self.is_of_ids:
            return self.features.name
        groups = resolved(self.groups) if self.groups and self.splitter.grouped else None
        return groups.table.name if isinstance(groups, Rows) else None

    @property
    def is_hold_out(self) -> bool:
        return self.splitter.n_splits == 1

    @property
    def is_shuffled_hold_out(self) -> bool:
        return self.via is Via.HOLD_OUT and bool(self.splitter.shuffle)

    def shuffles_like(self, other: Split) -> bool:
        mine, theirs = self.splitter, other.splitter
        if mine.cuts_one_order and theirs.cuts_one_order:
            seeds = {each.shuffle and each.seed and key_of(each.seed) for each in (mine, theirs)}
            return len(seeds) == 1 and mine.stratified == theirs.stratified
        are_plain = all(
            s.name == "train_test_split" and s.stratified is False for s in (mine, theirs)
        )
        return bool(
            are_plain and mine.seed and theirs.seed and key_of(mine.seed) == key_of(theirs.seed)
        )

    def is_independent_of(self, other: Split) -> bool:
        """Whether the two surely draw unrelated folds."""
        mine, theirs = self.splitter, other.splitter
        if not (mine.shuffle or theirs.shuffle) or None in (mine.shuffle, theirs.shuffle):
            return False
        if mine.may_spare_rows or theirs.may_spare_rows:
            # Folds that are written out may copy the other split.
            return False
        if mine.shuffle != theirs.shuffle or mine.scheme != theirs.scheme:
            return True
        if {mine.stratified, theirs.stratified} == {True, False}:
            return True
        if mine.seed is theirs.seed and is_generator(mine.seed):
            # It advances with each draw, unless it is seeded again.
            return not (self.globally_seeded or other.globally_seeded)
        if mine.seed is None or theirs.seed is None:
            return not (self.globally_seeded and other.globally_seeded)
        if isinstance(mine.seed, Const) and isinstance(theirs.seed, Const):
            return bool(mine.seed.value != theirs.seed.value)
        return False


@dataclass(eq=False, repr=False)
class Fit:
    """A model learns from rows."""

    call: Site
    model: Model
    features: Table
    labels: Table | None
    iterations: tuple[Iteration, ...]
    # What went into the model's settings.
    marks: Marks = ()
    # The fit whose weights this one started from.
    previous: Fit | None = None
    # The model has since gone to unknown code, which may have reset it.
    is_interrupted: bool = False
    # The rows that decided when to stop, or which round to keep.
    stops_on: tuple[RowSet, ...] = ()
    # For a search, what it chose.
    choice: Choice | None = None
    # For an estimator with built-in folds, their score.
    own_folds: Score | None = None
    # For a transformer, what it does to the rows that it is given.
    steps: tuple[Step, ...] = ()
    # The scores that it watched while it trained.
    history: tuple[Score, ...] = ()

    @property
    def is_supervised(self) -> bool:
        return self.labels is not None and not self.model.core.traits & Trait.UNSUPERVISED

    def continue_from(self, earlier: Fit | None) -> None:
        self.previous = None if earlier is None or earlier.is_interrupted else earlier

    def chain(self) -> Iterator[Fit]:
        """This fit, then those that it built on."""
        fit: Fit | None = self
        while fit:
            yield fit
            fit = fit.previous


class Purpose(Enum):
    RESULT = auto()
    TUNING = auto()  # inside a search or an objective
    MONITOR = auto()  # watched during training
    TRAINING = auto()  # a loss that is minimised
    PRESUMED = auto()  # the test rows are used, but cvlint sees no score


@dataclass(eq=False, repr=False)
class Score:
    """Predictions are compared with the labels."""

    call: Site
    prediction: Prediction
    test: Table
    truth: Table | None
    # scikit-learn's name for it as a scorer, without "neg_".
    metric: str | None
    iterations: tuple[Iteration, ...]
    # What else went into the predictions, such as a chosen threshold.
    marks: Marks = ()
    purpose: Purpose = Purpose.RESULT
    # The split that keeps the test rows from the training rows, and its test side.
    split: Split | None = None
    side: Side | None = None
    # One number for each fold, as from `cross_val_score`.
    per_fold: bool = False
    # One number for each threshold or round.
    is_curve: bool = False
    # For a search's own scores, what it chose by them.
    choice: Choice | None = None
    # All the predictions that were compared with the labels.
    predicted: Table | None = None
    # Creation time. Shared by the scores behind one number, such as the models of a blend.
    time: int = field(default_factory=tick)

    def with_metric(self, metric: str | None) -> Score:
        return replace(self, metric=metric)

    @property
    def fit(self) -> Fit | None:
        return self.prediction.fit

    @property
    def model(self) -> Model:
        return self.prediction.model

    @property
    def fold(self) -> int | None:
        return self.side.fold if isinstance(self.side, Part) else None

    @property
    def is_presumed(self) -> bool:
        return self.purpose is Purpose.PRESUMED

    @property
    def is_classification(self) -> bool:
        traits = self.model.core.traits
        if traits & (Trait.CLASSIFIER | Trait.REGRESSOR | Trait.UNSUPERVISED):
            return Trait.CLASSIFIER in traits
        return bool(self.metric and self.metric.startswith(CLASS_METRICS))

    @property
    def is_surely_held_out(self) -> bool:
        """Whether cvlint can prove that the test rows are disjoint from the training rows."""
        if self.split or not self.fit:
            return self.split is not None
        return overlap_of(self.fit.features.rows, self.test.rows) is Overlap.NO

    @cached_property
    def is_in_sample(self) -> bool:
        if self.split or not self.fit:
            return False
        return overlap_of(self.fit.features.rows, self.test.rows) is Overlap.YES

    @property
    def is_by_fold(self) -> bool:
        """Whether each fold is scored separately, and not pooled into one score."""
        in_loop = any(current.loop.split is self.split for current in self.iterations)
        return self.per_fold or (self.split is not None and in_loop)

    @property
    def is_a_result_of_folds(self) -> bool:
        return self.purpose is Purpose.RESULT and bool(self.split and not self.split.is_hold_out)

    @property
    def part(self) -> Part | None:
        """The last split that the test rows came out of, even if the fit ignored it."""
        return self.test.rows.part

    @property
    def is_on_test_part(self) -> bool:
        return self.part is not None and self.part.is_test

    @property
    def is_on_hold_out(self) -> bool:
        split = self.split or (self.part and self.part.split)
        return not self.per_fold and (not split or split.is_hold_out)

    @property
    def splits(self) -> list[Split]:
        tables = (self.test, self.truth, self.fit and self.fit.features)
        parts = [part.split for table in tables if table for part in table.rows.parts]
        return [*parts, self.split] if self.split else parts

    @property
    def subjects(self) -> list[object]:
        return [self, self.split] if self.split else [self]

    @property
    def chosen_by(self) -> list[Choice]:
        """The choices that shaped what is scored."""
        return [mark.choice for mark in having(self.marks, Winner)]


class Among(Enum):
    SETTINGS = auto()
    MODELS = auto()
    THRESHOLDS = auto()
    EPOCHS = auto()
    SEEDS = auto()
    FOLDS = auto()


@dataclass(eq=False, repr=False)
class Choice:
    """The code picks the best of several scores."""

    site: Site
    scores: tuple[Score, ...]
    among: Among
    candidates: int | None = None
    loop: Loop | None = None
    # The library object that does the choosing.
    search: Model | None = None
    # It ends a training loop.
    stops: bool = False
    # The winner went to code that cvlint cannot see, which may score it.
    escaped: bool = False
    # Its best value is a point on a curve that is a metric in its own right.
    is_a_metric: bool = False
    # "max" or "min", where the code takes one.
    extreme: str = ""
    time: int = field(default_factory=tick)

    @property
    def site_in_loop(self) -> Site:
        """The comparison, or the loop's call of the helper that holds it."""
        site, around = self.site, self.loop and self.loop.site.caller
        while self.loop and site.caller and site.caller != around:
            site = site.caller
        return site

    def judged(self, score: Score) -> bool:
        """Whether a score, in any metric, is of one of the candidates on the same test rows."""
        return any(
            own is score or (own.fit is score.fit and own.test.rows.key == score.test.rows.key)
            for own in self.scores
        )

    @property
    def is_cross_validated(self) -> bool:
        """Whether each candidate was judged on several folds."""
        if all(score.per_fold for score in self.scores):
            return True
        last = self.scores[-1]
        if last.split is None or last.split.via is Via.SLICES:
            return self.among is not Among.EPOCHS and self._has_hand_made_folds(last)
        in_folds = [s for s in self.scores if s.split and not s.split.is_hold_out]
        return len({score.fold for score in in_folds}) > 1 or any(s.fold is None for s in in_folds)

    def _has_hand_made_folds(self, last: Score) -> bool:
        """Whether one candidate was fitted and scored again and again, each time on other rows."""
        depth = next((n + 1 for n, each in enumerate(last.iterations) if each.loop is self.loop), 0)
        own = [
            s
            for s in self.scores
            if s.call == last.call and s.iterations[:depth] == last.iterations[:depth]
        ]
        return len({s.test.rows.key for s in own}) > 1 and len({s.fit for s in own}) > 1

    @property
    def rows(self) -> RowSet:
        """The rows that the choice was based on."""
        score = self.scores[-1]
        spans_all = self.is_cross_validated or self.among is Among.SEEDS
        return score.side.parent if score.side and spans_all else score.test.rows


@dataclass(eq=False, repr=False)
class ScoreReport:
    """A print, a log, a saved result, or a value returned to a caller that cvlint cannot see."""

    site: Site
    caption: str
    marks: Marks
    iterations: tuple[Iteration, ...]
    # It shows nothing else, so a saved output can be read as this value.
    alone: bool = False
    is_return: bool = False
    # It is shown only when a candidate beats those before it.
    is_record: bool = False

    @property
    def measured(self) -> list[Measured]:
        return having(self.marks, Measured)

    @property
    def best(self) -> list[Best]:
        return having(self.marks, Best)

    def lists_iterations(self, choice: Choice) -> bool:
        """Whether it shows every candidate's score, as a learning curve does."""
        return {choice.scores[0], choice.scores[-1]} <= {mark.score for mark in self.measured}

    def is_inside(self, loop: Loop | None) -> bool:
        return any(current.loop is loop for current in self.iterations)


class ShownCounts(NamedTuple):
    """A cell shows the classes or the size of rows."""

    site: Site
    kind: str
    table: Table


class UnpairedTest(NamedTuple):
    call: Site
    name: str
    left: tuple[Score, ...]
    right: tuple[Score, ...]
