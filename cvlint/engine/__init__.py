"""From a document to its diagnostics. `session.Session` is the way in."""
