"""The abstract interpreter: Python's own semantics. `Interpreter.run` gives a trace."""
