"""Edits that cure findings."""
