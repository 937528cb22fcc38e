"""What the code of a document does, as far as its syntax shows. Nothing here edits."""
