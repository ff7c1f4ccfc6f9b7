"""Items with mass. `solver/` has all use of pymunk, and is never compiled."""
