def reuse_training_step(trace, step, score):
    return ()


def add_missing_step(trace, step, score):
    return ()


