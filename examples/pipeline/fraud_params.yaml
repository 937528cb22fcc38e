seed: 0
split:
  test_size: 0.25
search:
  folds: 5
  scoring: average_precision
