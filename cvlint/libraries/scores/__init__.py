"""What code does with scores by hand: computing, summing up and choosing by them."""
