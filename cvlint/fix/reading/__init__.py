"""What the code of a document says and does. Nothing here edits."""
