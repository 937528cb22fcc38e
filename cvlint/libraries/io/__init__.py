"""Paths, and calls that read, save or print."""
