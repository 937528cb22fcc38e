"""From a path in the code to the table that the code holds."""
