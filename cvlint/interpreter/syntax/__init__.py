"""A handler for each kind of statement and expression."""
