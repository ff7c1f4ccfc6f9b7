"""Bodies, characters, platforms, zones and attachments move."""
