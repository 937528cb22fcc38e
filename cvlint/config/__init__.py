"""Settings, and the discovery of the files to check."""
