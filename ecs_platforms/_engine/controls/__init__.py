"""Controls report the actions that are pressed and released."""
