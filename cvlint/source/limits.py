"""How much input is accepted. docs/limits.md gives the reasons."""

MEGABYTE = 1_000_000

MAX_CODE_SIZE = 5 * MEGABYTE
MAX_NOTEBOOK_SIZE = 500 * MEGABYTE
MAX_STATEMENT_SIZE = 1 * MEGABYTE
MAX_DEPTH = 5_000
