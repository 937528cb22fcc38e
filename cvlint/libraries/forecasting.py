"""Time-series models, whose `predict` takes a horizon instead of feature rows."""

from __future__ import annotations

from cvlint.domain.models import Model
from cvlint.domain.rowsets import Origin
from cvlint.domain.table import Table, unknown_table
from cvlint.domain.values import NONE, Rows, Slice, Unknown, Value, tuple_of
from cvlint.libraries.call import Call, function
from cvlint.libraries.sklearn.fitting import predictions
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.conversion import some_table
from cvlint.libraries.tables.indexing import take
from cvlint.libraries.tables.methods import table_method

# In statsmodels these take any range of dates, which may be those that the model was fitted on.
MAY_LOOK_BACK = ("predict", "get_prediction")


def forecast(call: Call, model: Model) -> Value:
    """The forecast rows stay unknown until a metric pairs them with true values."""
    may_look_back = call.name in MAY_LOOK_BACK and model.name.startswith("statsmodels")
    horizon = (
        model.fit.features if model.fit and may_look_back else unknown_table(Origin(call.site))
    )
    return Rows(predictions(call, model, model.fit, horizon))


@function("darts", "from_dataframe from_series from_values from_times_and_values")
def time_series(call: Call) -> Value:
    position = int(call.short_name == "from_times_and_values")
    given = call.get(position, "df", "pd_series", "values")
    table = some_table(given, call.site)
    names = call.get(2, "value_cols") if call.short_name == "from_dataframe" else None
    return Rows((columns.select(table, names) if names else table).blended())


@table_method("split_after split_before")
def split_in_time(call: Call, table: Table) -> Value:
    point = Unknown()
    slices = Slice(NONE, point, NONE), Slice(point, NONE, NONE)
    return tuple_of(*(Rows(take(table, each, call.site)) for each in slices))
