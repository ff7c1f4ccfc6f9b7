"""What runs by the clock: paths, timers, and chains of actions."""
