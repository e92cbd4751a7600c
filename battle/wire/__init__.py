"""What travels: the framing, and the code generated from proto/."""
