- id: cvlint
  name: cvlint
  description: Finds cross-validation mistakes in scripts and notebooks
  entry: cvlint check --force-exclude
  language: python
  types_or: [python, jupyter]
  # cvlint spreads the work itself, and reports a mistake in a shared module once per run.
  require_serial: true
