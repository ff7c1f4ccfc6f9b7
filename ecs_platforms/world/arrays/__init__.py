"""A world as NumPy arrays. NumPy is imported at their first use."""
