"""CV2xx: test rows reach training."""
