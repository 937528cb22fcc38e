"""Turns changes to calls, statements and imports into the text edits of one fix."""
