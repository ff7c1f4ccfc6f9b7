"""What runs by the clock: paths, their actions, and timers."""
