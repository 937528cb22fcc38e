"""The parts of `speed.py` and `editing.py`."""
