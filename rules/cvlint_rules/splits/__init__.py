"""CV1xx: the split does not fit the data."""
