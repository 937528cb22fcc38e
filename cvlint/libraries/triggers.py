"""Every score passes through one of these libraries, so a file without them needs no parse."""

# Other names under which the same functions and classes are imported.
ALIASES = {
    "tensorflow": "keras",
    "tf_keras": "keras",
    "scikeras": "keras",
    "pytorch_lightning": "lightning",
    "kerastuner": "keras_tuner",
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

# Only a few names of these are modelled, and any other is treated as unknown code.
PARTLY_KNOWN = frozenset(
    {
        "lightning",
        "transformers",
        "fastai",
        "keras_tuner",
        "darts",
        "pmdarima",
        "sksurv",
        "surprise",
    }
)
_SCORING = MODELLING_LIBRARIES | PARTLY_KNOWN
TRIGGER_WORDS = _SCORING | {alias for alias, library in ALIASES.items() if library in _SCORING}
