def drop_target(trace, fit, name):
    return ()


def use_earlier_rows(trace, step):
    return ()


