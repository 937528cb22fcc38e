"""Fixes for a score that also chose the model."""
