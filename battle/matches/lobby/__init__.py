"""A connection's requests, and the parts that answer them."""
