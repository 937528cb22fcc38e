"""Stage 3: tunes a model on the training rows."""

import joblib
import pandas as pd
from common import OUTPUT, PARAMS
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

train = pd.read_csv(OUTPUT / "claims_train.csv")
X, y = train.drop(columns="fraud"), train["fraud"]

model = make_pipeline(StandardScaler(), LogisticRegression())
grid = {"logisticregression__C": [0.001, 0.01, 0.1, 1, 10]}
folds = StratifiedKFold(PARAMS["search"]["folds"], shuffle=True, random_state=PARAMS["seed"])
search = GridSearchCV(model, grid, cv=folds, scoring=PARAMS["search"]["scoring"])
search.fit(X, y)

print(f"Best average precision: {search.best_score_:.2f}")
joblib.dump(search.best_estimator_, OUTPUT / "fraud_model.joblib")
