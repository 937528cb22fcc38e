"""Arrays that the code makes up. The methods of arrays are with those of `pandas`."""
