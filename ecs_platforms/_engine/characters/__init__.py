"""Characters run, jump and climb."""
