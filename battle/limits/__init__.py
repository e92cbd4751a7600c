"""What every part's limits are made of."""
