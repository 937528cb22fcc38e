def report_mean_of_folds(trace, choice):
    return ()


def score_every_fold(trace, score):
    return ()


def add_spread(trace, report, mark):
    return ()


def use_sample_std(mark):
    return ()


def use_paired_test(test):
    return ()


def use_balanced_accuracy(evaluation):
    return ()


def cross_validate_instead(evaluation):
    return ()


