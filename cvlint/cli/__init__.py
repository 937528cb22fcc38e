"""The `cvlint` command."""
