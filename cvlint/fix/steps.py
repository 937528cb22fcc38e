def move_into_training(trace, step, score):
    return ()


