"""A class: reading its list, enrolling it, its cards and its marks."""
