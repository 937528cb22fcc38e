"""Stage 2: builds the features, and sets the test rows aside."""

import numpy as np
import pandas as pd
from common import OUTPUT, PARAMS
from sklearn.model_selection import train_test_split

claims = pd.read_csv(OUTPUT / "claims.csv")
claims["log_amount"] = np.log(claims["amount"])
claims = claims.drop(columns=["amount", "garage"])

train, test = train_test_split(
    claims,
    test_size=PARAMS["split"]["test_size"],
    stratify=claims["fraud"],
    random_state=PARAMS["seed"],
)
train.to_csv(OUTPUT / "claims_train.csv", index=False)
test.to_csv(OUTPUT / "claims_test.csv", index=False)
