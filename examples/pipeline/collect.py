"""Stage 1: stands in for an export of insurance claims, of which a few are fraud."""

import numpy as np
import pandas as pd
from common import OUTPUT, PARAMS

ROWS = 2000

rng = np.random.default_rng(PARAMS["seed"])
claims = pd.DataFrame(
    {
        "amount": rng.lognormal(7, 0.6, ROWS).round(2),
        "driver_age": rng.integers(18, 80, ROWS),
        "earlier_claims": rng.poisson(1, ROWS),
        "garage": rng.integers(0, 400, ROWS),
    }
)
risk = 2 * np.log(claims["amount"]) - claims["driver_age"] / 30 + claims["earlier_claims"]
claims["fraud"] = (risk + rng.logistic(size=ROWS) > 17.5).astype(int)

OUTPUT.mkdir(exist_ok=True)
claims.to_csv(OUTPUT / "claims.csv", index=False)
