"""cvlint finds cross-validation mistakes in scripts and notebooks."""
