def fit_splitter_to_rows(evaluation):
    return ()


def seed_splitter(evaluation):
    return ()


def replace_leave_one_out(evaluation, score):
    return ()


def share_folds(trace, first, second):
    return ()


