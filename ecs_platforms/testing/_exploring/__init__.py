"""`explore`: searching a game for a win and for faults, and turning what it meets into evidence."""
