"""What frames, arrays and tensors share: reading values as rows, indexing and stacking."""
