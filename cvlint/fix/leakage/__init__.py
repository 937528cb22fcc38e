"""Fixes for test rows that reach the training."""
