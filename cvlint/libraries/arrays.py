"""Synthetic arrays: constants, ranges and random numbers."""

from __future__ import annotations

from collections.abc import Sequence

from cvlint.libraries.call import Call, function
from cvlint.libraries.conversion import as_table
from cvlint.libraries.indexing import some_rows
from cvlint.libraries.row_methods import resampling, shuffled
from cvlint.libraries.stacking import constant_rows
from cvlint.trace.marks import Statistic, Varied, merge, only
from cvlint.trace.rowsets import Draws, Origin, Subset
from cvlint.trace.table import Arrangement, Classes, Column, Form, Order, Table, vector
from cvlint.trace.values import (
    NONE,
    Const,
    Digest,
    External,
    Items,
    Method,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    integer,
)


def _length(shape: Value | None) -> int | None:
    return integer(
        shape.items.values[0] if isinstance(shape, Seq) and shape.items.values else shape
    )


def _made_up(call: Call, shape: Value | None, column: Column) -> Table:
    table = vector(Origin(call.site, size=_length(shape), synthetic=True), column)
    if isinstance(shape, Seq) and len(shape.items.values) > 1:
        return table._replace(columns={}, rest=column, single=False)
    return table


@function("numpy", "zeros ones empty full zeros_like ones_like empty_like full_like")
@function("torch", "zeros ones empty full zeros_like ones_like")
def filled(call: Call) -> Value:
    kind = call.short_name.removesuffix("_like")
    fill = (
        constant(call.get(1, "fill_value")) if kind == "full" else {"zeros": 0, "ones": 1}.get(kind)
    )
    column = Column(object(), samples=() if fill is None else (fill,))
    table = _made_up(call, None if kind != call.short_name else call.get(0, "shape"), column)
    if isinstance(table.rows, Origin):
        table.rows.is_tensor = call.name.startswith("torch.")
    return Rows(table)


@function("numpy", "arange")
@function("torch", "arange")
def arange(call: Call) -> Value:
    numbers = [constant(value) for value in call.args]
    start, stop, step = ([0, *numbers, 1] if len(numbers) == 1 else [*numbers, 1, 1, 1])[:3]
    size, samples = None, ()
    if all(isinstance(n, int | float) for n in (start, stop, step)) and step:
        size, samples = max(0, int(-((start - stop) // step))), (start, start + step)  # type: ignore[assignment]
    table = _made_up(call, Const(size), Column(object(), samples=samples, distinct=size))
    return Rows(table._replace(form=Form.INDEX))


@function("numpy", "linspace logspace geomspace")
def spaced(call: Call) -> Value:
    return Rows(_made_up(call, call.get(2, "num") or Const(50), Column(object(), continuous=True)))


@function("pandas", "date_range")
def date_range(call: Call) -> Value:
    return Rows(_made_up(call, call.get(2, "periods"), Column(object(), is_time=True)))


@function("numpy", "repeat tile")
def repeat(call: Call) -> Value:
    source, times = call.first(), call.get(1, "repeats", "reps")
    if isinstance(source, Const):
        return Rows(constant_rows(source, integer(times), call.site))
    table = as_table(source, call.site)
    if table is None or not (table.is_synthetic and table.single):
        method = Method(call.first(), call.short_name)
        return call.state.invoke(method, call.site, call.args[1:], call.keywords)
    distinct = table.column.distinct or table.rows.size
    each = (
        [integer(n) for n in times.items.values]
        if isinstance(times, Seq)
        else [integer(times)] * min(distinct or 0, 10_000)
    )
    counts = tuple(sorted((n for n in each if n), reverse=True))
    is_counted = bool(each) and len(counts) == len(each) == table.rows.size
    classes = Classes(counts, call.site, "as built here") if is_counted else None
    column = Column(object(), classes=classes, distinct=distinct)
    result = _made_up(call, Const(sum(counts) if is_counted else None), column)
    if call.short_name == "repeat":
        order = Order(
            Arrangement.SORTED, call.site, column, cause="repeated one value after another"
        )
        return Rows(result._replace(order=order))
    return Rows(result)


@function("numpy", "normal uniform standard_normal random random_sample rand randn exponential")
@function("numpy", "gamma beta lognormal poisson binomial randint integers")
@function("torch", "rand randn randint")
def random_numbers(call: Call) -> Value:
    name = call.short_name
    if name in ("rand", "randn"):
        shape: Value | None = Seq(Items.of(call.args)) if call.args else None
    else:
        position = {
            "standard_normal": 0,
            "random": 0,
            "random_sample": 0,
            "exponential": 1,
            "poisson": 1,
        }
        shape = call.get(position.get(name, 2), "size")
    if shape is None:
        # A scalar draw differs in each iteration of the enclosing loop.
        return Unknown(
            merge(call.marks, tuple(Varied(each.loop) for each in call.state.passes[-1:]))
        )
    marks = only(call.marks, Statistic)
    column = Column(
        object(), marks, continuous=name not in ("poisson", "binomial", "randint", "integers")
    )
    if name in ("randint", "integers"):
        low, high = integer(call.get(0, "low")), integer(call.get(1, "high") or Const(0))
        column = column._replace(distinct=None if low is None or high is None else abs(high - low))
    elif name == "binomial" and call.constant(0, "n") == 1:
        share = call.constant(1, "p")
        shares = [share, 1 - share] if isinstance(share, float) else []
        column = column._replace(classes=_expected(call, shape, shares))
    table = _made_up(call, shape, column)
    if name in ("rand", "random", "random_sample", "uniform") and table.single:
        table = table._replace(rows=Draws(call.site, size=table.rows.size, synthetic=True))
    return Rows(table)


def _expected(call: Call, shape: Value | None, shares: Sequence[object]) -> Classes | None:
    size = _length(shape)
    numbers = [share for share in shares if isinstance(share, float)]
    if not size or not numbers or len(numbers) < len(shares):
        return None
    counts = tuple(sorted((round(size * share) for share in numbers), reverse=True))
    return Classes(counts, call.site, "as drawn here", approximate=True)


@function("numpy", "choice")
def choice(call: Call) -> Value:
    source, shape = call.first(), call.get(1, "size")
    if shape is None:
        return Unknown(call.marks)
    if isinstance(source, Rows) and not source.table.is_synthetic:
        table = source.table
        drawn = shuffled(some_rows(table, Subset(table.rows)), call, None)
        return Rows(drawn.with_row_marks(resampling(call, table, shape)))
    if not isinstance(source, Seq | Rows):
        return Unknown()
    weights = call.get(3, "p")
    shares = list(map(constant, weights.items.values)) if isinstance(weights, Seq) else []
    distinct = source.items.length if isinstance(source, Seq) else source.table.rows.size
    column = Column(object(), classes=_expected(call, shape, shares), distinct=distinct)
    return Rows(_made_up(call, shape, column))


@function("numpy", "permutation")
@function("torch", "randperm")
def permutation(call: Call) -> Value:
    source = call.first()
    seed = Const("global") if call.state.globally_seeded else None
    if isinstance(source, Rows):
        return Rows(shuffled(source.table, call, seed))
    size = None if isinstance(source, Digest) else source
    indices = _made_up(call, size, Column(object()))._replace(form=Form.INDEX)
    return Rows(shuffled(indices, call, seed))


@function("numpy", "default_rng RandomState")
def generator(call: Call) -> Value:
    """Modelled as `numpy.random` itself, whose functions match a generator's methods."""
    return External("numpy.random")


@function("numpy", "seed set_state")
@function("keras", "set_random_seed")
@function("torch", "manual_seed")
def seed_globally(call: Call) -> Value:
    call.state.globally_seeded = True
    return NONE
