import importlib
import pkgutil
import warnings
from functools import cache

import pytest


@cache
def _public_names(library):
    package = importlib.import_module(library)
    if library == "sklearn":
        importlib.import_module("sklearn.experimental.enable_halving_search_cv")
        importlib.import_module("sklearn.experimental.enable_iterative_imputer")
    modules = [package]
    with warnings.catch_warnings(action="ignore"):
        if library in ("sklearn", "imblearn"):
            for found in pkgutil.iter_modules(package.__path__):
                if not found.name.startswith("_") and found.name not in ("conftest", "tests"):
                    modules.append(importlib.import_module(f"{library}.{found.name}"))
        if library == "sklearn":
            modules += [package.feature_extraction.image, package.feature_extraction.text]
        if library == "xgboost":
            modules.append(package.callback)
        return {name: value for module in modules for name, value in vars(module).items()}


@pytest.fixture
def installed():
    """Finds what a table's key, such as "sklearn.KFold", stands for; None if nothing does."""

    def find(key):
        library, _, name = key.partition(".")
        pytest.importorskip(library)
        return _public_names(library).get(name)

    return find
