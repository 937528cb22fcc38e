def split_before_copying(evaluation, step):
    return ()


