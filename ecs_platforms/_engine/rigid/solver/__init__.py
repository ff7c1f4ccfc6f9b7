"""All of pymunk. It is imported when a world gets its first `Rigid`."""
