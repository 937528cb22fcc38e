def mend_folds(trace, defect):
    return ()


