"""Reading and measuring the data that the code loads. `evidence.Evidence` is the way in."""
