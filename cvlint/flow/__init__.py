"""The abstract interpreter, which turns a document into a trace."""
