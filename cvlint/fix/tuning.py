def nest_search(trace, choice):
    return ()


def cross_validate_search(trace, choice, score):
    return ()


def tune_on_training_rows(trace, choice, rescored):
    return ()


def average_over_seeds(trace, choice):
    return ()


