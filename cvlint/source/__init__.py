"""Scripts and notebooks as chunks of plain Python."""
