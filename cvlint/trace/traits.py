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
    FORECASTS = auto()  # is fitted on one series, and continues it
    FITS_INSIDE = auto()  # its own `fit` fits many models
    FITS_ONLY_ONCE = auto()  # a transformer that cannot be applied to new rows
    EXPLAINS = auto()  # is mostly fitted to describe its rows, and not to predict others
    KEEPS_BEST_ROUND = auto()  # by the rows that it watches, without being asked to
    SORTS_ROWS = auto()  # a sampler that returns them class by class
    KEEPS_COLUMNS = auto()  # a transformer that leaves each column where it is
    ONE_HOT = auto()
    VECTORIZER = auto()
    NUMBERS_CATEGORIES = auto()  # so other categories shift its codes, and nothing fails
    LEARNS_LITTLE = auto()  # unless an option ranks or cuts its vocabulary
