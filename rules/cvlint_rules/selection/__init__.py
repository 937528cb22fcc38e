"""CV3xx: the reported score was also used to choose."""
