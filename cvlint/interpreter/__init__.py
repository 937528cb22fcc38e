"""The abstract interpreter: Python's own semantics. `interpret.interpret` gives a trace."""
