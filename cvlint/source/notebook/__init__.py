"""The JSON of a notebook: reading its cells, and putting edited ones back."""
