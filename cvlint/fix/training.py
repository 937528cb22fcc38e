def fit_on_training_rows(trace, score):
    return ()


def rebuild_in_loop(trace, score):
    return ()


def carve_validation_split(trace, score):
    return ()


