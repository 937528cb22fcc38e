"""What each evaluation will do: its folds, their rows, and the fits that they cost."""
