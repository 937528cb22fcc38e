"""Time-series models, whose `predict` takes a horizon instead of feature rows."""

from __future__ import annotations

from cvlint.domain.models import Model
from cvlint.domain.rowsets import Origin
from cvlint.domain.table import unknown_table
from cvlint.domain.values import Rows, Value
from cvlint.libraries.call import Call
from cvlint.libraries.sklearn.fitting import predictions

# In statsmodels these take any range of dates, which may be those that the model was fitted on.
MAY_LOOK_BACK = ("predict", "get_prediction")


def forecast(call: Call, model: Model) -> Value:
    """The forecast rows stay unknown until a metric pairs them with true values."""
    may_look_back = call.name in MAY_LOOK_BACK and model.name.startswith("statsmodels")
    horizon = (
        model.fit.features if model.fit and may_look_back else unknown_table(Origin(call.site))
    )
    return Rows(predictions(call, model, model.fit, horizon))
