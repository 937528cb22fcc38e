"""The project around a file: what it imports, and where those modules are."""
