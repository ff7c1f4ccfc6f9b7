"""Finding controls that take a character somewhere, by trying them on the real physics."""
