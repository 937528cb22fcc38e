import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.svm import SVC

visits = pd.read_csv("visits.csv")
print(cross_val_score(Ridge(), visits[["age"]], visits["dose"], cv=KFold(5)))
print(cross_val_score(Ridge(), visits.iloc[:, 1:3], visits.iloc[:, 2], cv=KFold(4, shuffle=True)))
X, y = visits[["age"]], visits["dose"]
print(cross_val_score(Ridge(), X, y, cv=GroupKFold(9), groups=visits["ward"]))
print(cross_val_score(SVC(), X, visits["pulse"], cv=KFold(5, shuffle=True)))
pulse = visits[["pulse"]]
print(cross_val_score(Ridge(), pulse.fillna(pulse.mean()), y, cv=KFold(3, shuffle=True)))

twice = pd.read_csv("twice.csv")
print(cross_val_score(Ridge(), twice[["age", "heat"]], twice["dose"], cv=KFold(5, shuffle=True)))

broken = pd.read_csv("broken.csv")
print(cross_val_score(SVC(), broken[["age"]], broken["failed"], cv=KFold(5, shuffle=True)))
