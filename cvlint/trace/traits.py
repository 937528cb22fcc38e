"""What the library tables know about an estimator."""

from enum import Flag, auto


class Trait(Flag):
    NONE = 0
    CLASSIFIER = auto()
    REGRESSOR = auto()
    UNSUPERVISED = auto()
    UNTAGGED = auto()  # a classifier that scikit-learn's `is_classifier` does not recognise
    SAMPLER = auto()
    PIPELINE = auto()
    COLUMNS = auto()  # its members work side by side, each on some columns
    SEARCH = auto()
    WRAPPER = auto()  # takes its task from the estimator that it is given
    OWN_CV = auto()
    TREES = auto()
    LEAST_SQUARES = auto()
    KEEPS_WEIGHTS = auto()
    WARM_START_LEAKS = auto()
    BASELINE = auto()
    FROZEN = auto()  # keeps its fit when it is cloned
    FORECASTS = auto()  # a time-series model, fitted on the target series itself
    FITS_INSIDE = auto()  # its own `fit` fits many models
    FITS_ONLY_ONCE = auto()  # a transformer that cannot be applied to new rows
    EXPLAINS = auto()  # mostly used for inference, not for prediction
    KEEPS_BEST_ROUND = auto()  # by default, according to its evaluation set
    SORTS_ROWS = auto()  # a sampler that returns its rows sorted by class
    KEEPS_COLUMNS = auto()  # a transformer that leaves each column where it is
    ONE_HOT = auto()
    VECTORIZER = auto()
    NUMBERS_CATEGORIES = auto()  # integer codes, which a refit on other categories silently shifts
    LEARNS_LITTLE = auto()  # its leak is minor, unless an option limits its vocabulary
