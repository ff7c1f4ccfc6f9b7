"""What environments need of the engine: the steps of a level, deaths, and what an agent observes."""
