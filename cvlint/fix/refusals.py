def make_split_possible(trace, refusal):
    return ()


