"""One walk over values, for copying, comparing, hashing and storing."""
