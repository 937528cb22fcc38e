"""scikit-learn, and every library that follows its interface of `fit` and `predict`."""
