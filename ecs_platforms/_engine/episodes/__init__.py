"""Playing a level for an environment: actions, rewards and endings."""
