"""Components as columns of numbers, and the pairs of points that are near each other."""
