"""The formula interface of statsmodels: `ols("rent ~ area + floor", data=flats)`."""

from __future__ import annotations

import re

from cvlint.domain.values import Const, External, Items, Rows, Seq, Unknown, Value
from cvlint.libraries.call import Call, function
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.conversion import some_table

CLASSES = {
    "ols": "OLS", "wls": "WLS", "gls": "GLS", "glm": "GLM", "rlm": "RLM", "quantreg": "QuantReg",
    "poisson": "Poisson", "logit": "Logit", "probit": "Probit", "mnlogit": "MNLogit",
}  # fmt: skip
COLUMN_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*(?![\w.(])")


@function("statsmodels", " ".join(CLASSES))
def from_formula(call: Call) -> Value:
    formula = call.constant(0, "formula")
    target, _, terms = formula.partition("~") if isinstance(formula, str) else ("", "", "")
    label_names, names = COLUMN_NAME.findall(target), COLUMN_NAME.findall(terms)
    if len(label_names) != 1 or not names or "subset" in call.keywords or len(call.args) > 2:
        return Unknown()
    table = some_table(call.get(1, "data"), call.site)
    labels = columns.select(table, Const(label_names[0]))
    # On the right-hand side the target is either lagged or subtracted, so it is no feature.
    used = (Const(name) for name in names if name != label_names[0])
    features = columns.select(table, Seq(Items.of(used)))
    built = External(f"statsmodels.{CLASSES[call.short_name]}")
    return call.state.invoke(built, call.site, [Rows(labels), Rows(features)])


@function("statsmodels", "add_constant")
def add_constant(call: Call) -> Value:
    return Rows(
        columns.assign(some_table(call.first(), call.site), Const("const"), Const(1), call.site)
    )
