"""Finding ways over cells, and walking them alone or in a crowd."""
