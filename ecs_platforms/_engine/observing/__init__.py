"""What an agent sees of a world: numbers, grids, rays and small pictures."""
