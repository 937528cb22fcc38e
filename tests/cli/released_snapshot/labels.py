import pandas as pd
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

visits = pd.read_csv("visits.csv")
folds = KFold(5, shuffle=True, random_state=0)
model = LogisticRegression()
print(cross_val_score(model, visits[["age"]], visits["ward"], cv=folds))
print(cross_val_score(model, visits[["age"]], visits["record"], cv=KFold(4, shuffle=True)))
print(cross_val_score(model, visits[["age"]], visits["failed"], cv=KFold(3, shuffle=True)))

whole = pl.read_csv("visits.csv").drop_nulls()
print(cross_val_score(model, whole.select("age"), whole["failed"], cv=KFold(6, shuffle=True)))
