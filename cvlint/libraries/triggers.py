"""Every score passes through one of these libraries, so a file without them needs no parse."""

# Other names under which the same functions and classes are imported.
ALIASES = {
    "tensorflow": "keras",
    "tf_keras": "keras",
    "scikeras": "keras",
    "cuml": "sklearn",
    "sklearnex": "sklearn",
    "cupy": "numpy",
    "modin": "pandas",
    "cudf": "pandas",
}

MODELLING_LIBRARIES = frozenset(
    {"sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "keras", "torch", "statsmodels"}
    | {"optuna", "hyperopt", "skopt", "bayes_opt", "category_encoders", "mlxtend", "mne"}
)

TRIGGER_WORDS = MODELLING_LIBRARIES | {
    alias for alias, library in ALIASES.items() if library in MODELLING_LIBRARIES
}
