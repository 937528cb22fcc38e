"""Facts about the data that the code loads."""
