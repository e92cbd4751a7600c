"""Who is connected, and getting each of them a seat."""
