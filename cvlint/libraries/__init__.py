"""What libraries do to abstract values. `dispatch` is the way in."""
