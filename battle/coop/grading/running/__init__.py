"""Running a submission in a copy of its folder, within limits."""
