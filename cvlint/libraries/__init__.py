"""What library calls do to abstract values. `catalog` loads every handler."""
