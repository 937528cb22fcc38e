- id: cvlint
  name: cvlint
  description: Finds cross-validation mistakes in scripts and notebooks
  entry: cvlint check --force-exclude --affected
  language: python
  types_or: [python, jupyter, yaml, json, toml]
  # cvlint spreads the work itself, and reports a mistake in a shared module once per run.
  require_serial: true
# A hook of its own, since many installations of pre-commit reject the file type `quarto`.
- id: cvlint-quarto
  name: cvlint (Quarto)
  description: Finds cross-validation mistakes in Quarto documents
  entry: cvlint check --force-exclude --affected
  language: python
  files: \.qmd$
  require_serial: true
