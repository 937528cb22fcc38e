"""Loads every library's handlers. A new module with handlers is added here."""

# ruff: noqa: F401

import cvlint.libraries.deep_learning.datasets
import cvlint.libraries.deep_learning.image_loaders
import cvlint.libraries.deep_learning.networks
import cvlint.libraries.deep_learning.trainers
import cvlint.libraries.io.command_line
import cvlint.libraries.io.hydra
import cvlint.libraries.io.image_folders
import cvlint.libraries.io.mlflow
import cvlint.libraries.io.paths
import cvlint.libraries.io.pieces
import cvlint.libraries.io.printing
import cvlint.libraries.io.readers
import cvlint.libraries.io.settings
import cvlint.libraries.io.sql
import cvlint.libraries.io.storage
import cvlint.libraries.numpy.arrays
import cvlint.libraries.numpy.linear_algebra
import cvlint.libraries.numpy.random
import cvlint.libraries.pandas.column_methods
import cvlint.libraries.pandas.combining
import cvlint.libraries.pandas.containers
import cvlint.libraries.pandas.groupby
import cvlint.libraries.pandas.ordering
import cvlint.libraries.pandas.query_text
import cvlint.libraries.pandas.row_methods
import cvlint.libraries.pandas.summaries
import cvlint.libraries.pandas.time_series
import cvlint.libraries.pandas.value_methods
import cvlint.libraries.polars
import cvlint.libraries.scores.distributions
import cvlint.libraries.scores.results
import cvlint.libraries.sklearn.cross_validation
import cvlint.libraries.sklearn.datasets
import cvlint.libraries.sklearn.grids
import cvlint.libraries.sklearn.metrics
import cvlint.libraries.sklearn.model_methods
import cvlint.libraries.sklearn.models
import cvlint.libraries.sklearn.splitters
import cvlint.libraries.tables.columns
import cvlint.libraries.tables.dates
import cvlint.libraries.tables.hand_splits
import cvlint.libraries.tables.masks
