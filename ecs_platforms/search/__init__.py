"""Searching a game, with its own systems and handlers, for a win, for faults and for traps.

`exploring`, `fuzzing` and `solving` are the ways in. They play a `game` through the `driver`, and hand back
`results` only once `replays` has seen a fresh build do the same.

`go_explore` is the search. `reading` and `facts` say which states count as one, and the `archive` holds
them. The `pilot` plays each `run`, often on one of the `errands`, along the ways that the `atlas` knows.
"""
