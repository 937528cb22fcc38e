"""Fixes for how the rows are split."""
