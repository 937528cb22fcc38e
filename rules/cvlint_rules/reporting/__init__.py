"""CV4xx: the report hides the uncertainty."""
