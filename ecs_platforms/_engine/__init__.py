"""The per-entity loops, compiled by mypyc. Nothing here knows of esper or pygame."""
