"""`cvlint-snapshot.json`: saved answers that stand in for absent data."""
