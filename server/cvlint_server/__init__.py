"""The cvlint language server."""
