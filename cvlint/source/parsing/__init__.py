"""From a cell's text to syntax trees, one top-level statement at a time."""
