"""One flight in twenty fails, and KFold deals them out unevenly."""

from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

X, y = make_classification(n_samples=1000, weights=[0.95], random_state=0)
cv = KFold(5, shuffle=True, random_state=0)
scores = cross_val_score(LogisticRegression(), X, y, cv=cv, scoring="f1")
print(f"F1: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
