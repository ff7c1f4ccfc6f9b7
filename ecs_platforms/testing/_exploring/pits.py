"""Looking for places that cannot be left, in a game that need have no goal."""

from dataclasses import replace

from ...components.events import FellOut
from .exploring import Effort, Explorer
from .playthroughs import Source
from .referee import Game, Referee
from .results import Finding

MEMORY = 300  # MB
ESCAPE_SHARE = 0.1  # of the ticks


def find_pits(game: Game, source: Source, seed: int, ticks: int) -> list[Finding]:
    effort = Effort(seed, ticks, int(ticks * ESCAPE_SHARE), MEMORY, thorough=True, pits=True)
    bare = Game(game.build, replace(game.rules, lost=FellOut), laws=False)  # the rest has been looked for
    explorer = Explorer(Referee(bare), source, effort, lambda ticks: None)
    explorer.search.run(explorer.is_searched)
    explorer.look_for_traps()
    findings = explorer.soft_locks()
    explorer.session.store.clear()
    return findings
