"""The methods of frames and series. Arrays and tensors share those of the same name."""
