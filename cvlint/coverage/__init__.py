"""Every place where a model is scored, and how far its trail was followed."""
