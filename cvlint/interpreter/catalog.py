"""Loads every handler: those of Python's syntax and built-ins, and the libraries'."""

# ruff: noqa: F401

import cvlint.interpreter.callbacks
import cvlint.interpreter.objects.builtins
import cvlint.interpreter.objects.dicts
import cvlint.interpreter.objects.records
import cvlint.interpreter.objects.sequences
import cvlint.interpreter.objects.standard_library
import cvlint.interpreter.orchestrators.airflow
import cvlint.interpreter.orchestrators.kedro
import cvlint.interpreter.syntax.assignments
import cvlint.interpreter.syntax.branches
import cvlint.interpreter.syntax.calls
import cvlint.interpreter.syntax.expressions
import cvlint.interpreter.syntax.imports
import cvlint.interpreter.syntax.loops
import cvlint.interpreter.syntax.statements
import cvlint.libraries.catalog
