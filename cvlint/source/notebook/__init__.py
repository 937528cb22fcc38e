"""Notebooks: Jupyter's JSON, and the cells of marimo's and Quarto's text files."""
