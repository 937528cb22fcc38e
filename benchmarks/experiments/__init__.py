"""The experiments of harm.py: one function for each rule, named by its code."""
