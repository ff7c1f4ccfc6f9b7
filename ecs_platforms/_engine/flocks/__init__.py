"""Boids: finding neighbors, casting at obstacles, steering and flying."""
