"""Stage 4: scores the tuned model once, on the rows that were set aside."""

import joblib
import pandas as pd
from common import OUTPUT
from sklearn.metrics import average_precision_score

model = joblib.load(OUTPUT / "fraud_model.joblib")
test = pd.read_csv(OUTPUT / "claims_test.csv")
X, y = test.drop(columns="fraud"), test["fraud"]

risk = model.predict_proba(X)[:, 1]
print(f"Test average precision: {average_precision_score(y, risk):.2f}")
