"""PyTorch, Keras, and the libraries that run their training loops."""
