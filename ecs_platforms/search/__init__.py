"""A search over the snapshots of a real game, with its own systems and handlers."""
