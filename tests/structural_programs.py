"""Short programs for the fixes that restructure code, written without their imports."""

import re
from textwrap import dedent

import numpy as np
import pandas as pd

from cvlint import Session, read_document
from fix_proof import offered, prove, run, save, text_of

HOMES = {
    "imblearn.over_sampling": "SMOTE",
    "sklearn.compose": "ColumnTransformer",
    "sklearn.datasets": "make_classification load_iris",
    "sklearn.decomposition": "PCA",
    "sklearn.ensemble": "HistGradientBoostingClassifier RandomForestClassifier",
    "sklearn.feature_selection": "RFE SelectKBest",
    "sklearn.impute": "SimpleImputer",
    "sklearn.linear_model": "LogisticRegression Ridge SGDClassifier",
    "sklearn.manifold": "TSNE",
    "sklearn.metrics": "accuracy_score f1_score",
    "sklearn.model_selection": "GridSearchCV GroupKFold KFold StratifiedKFold cross_val_predict "
    "cross_val_score train_test_split",
    "sklearn.neighbors": "KNeighborsClassifier",
    "sklearn.pipeline": "make_pipeline",
    "sklearn.preprocessing": "LabelEncoder MinMaxScaler OneHotEncoder StandardScaler",
    "sklearn.svm": "SVC",
}
ARRAYS = "X, y = make_classification(n_samples=120, flip_y=0.2, random_state=0)\n"
RARE = "X, y = make_classification(n_samples=300, weights=[0.8], random_state=0)\n"
FRAME = 'df = pd.read_csv("people.csv")\n'
HOLD_OUT = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)\n"


def people():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(40, 9, (120, 3)), columns=["age", "fare", "height"])
    table["label"] = (table["height"] + rng.normal(0, 5, 120) > 40).astype(int)
    table.loc[::7, "age"] = table.loc[::9, "fare"] = np.nan
    return table


def program(folder, *pieces, files=None):
    """Saves the pieces as one program, below the imports that they need."""
    body = "".join(dedent(piece).lstrip("\n") for piece in pieces)
    words = set(re.findall(r"\w+", body))
    lines = [
        f"import {library} as {short}\n"
        for library, short in (("numpy", "np"), ("pandas", "pd"))
        if short in words
    ]
    for module, names in HOMES.items():
        if used := [name for name in names.split() if name in words]:
            lines.append(f"from {module} import {', '.join(used)}\n")
    data = {"people.csv": people().to_csv(index=False), **(files or {})}
    return save(folder, "".join(lines) + body, data)


def fixed(folder, code, *pieces, runs=True, files=None):
    [fix] = prove(program(folder, *pieces, files=files), code, runs)
    return fix


def has_no_fix(folder, code, *pieces):
    return offered(program(folder, *pieces), code) == []


def cured(folder, *pieces):
    """The text and the variables after one `--fix --unsafe-fixes`, which must leave no finding."""
    session = Session()
    document = session.fix(read_document(program(folder, *pieces)), unsafe=True)
    assert not session.analyze(document).diagnostics, text_of(document)
    return text_of(document), run(document)[1]
