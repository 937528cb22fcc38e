"""Fixes for what is reported of the scores."""
