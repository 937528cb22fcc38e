"""Scripts and notebooks as the stages of a project, joined by files and by calls."""
