"""What is measured on a replayed table. A `Question` names a module here and its function."""
