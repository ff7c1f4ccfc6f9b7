"""Who the players are, what they ask for in a tick, and playing that into a world."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .._engine.core.checks import is_ours
from ..components import _checks
from ..components.characters import Controls, action_names, plain_aim, plain_row
from ..components.events import Event
from ..components.walking import Walk
from ._world import World, internals

_ON_TRIAL: list[World] = []


class Input(NamedTuple):
    """The fields of one player's `Controls` in one tick."""

    x: float = 0.0
    y: float = 0.0
    jump: bool = False
    held: tuple[str, ...] = ()
    aim: tuple[float, float] | None = None
    row: int | None = None

    @classmethod
    def of(cls, controls: Controls) -> "Input":
        x, y = _checks.finite("Controls.x", controls.x), _checks.finite("Controls.y", controls.y)
        held = action_names("Controls.held", controls.held)
        return cls(x, y, bool(controls.jump), held, plain_aim(controls.aim), plain_row(controls.row))

    def controls(self) -> Controls:
        return Controls(self.x, self.y, self.jump, held=self.held, aim=self.aim, row=self.row)


Move = tuple[Input, ...]  # one for each player


def players_of(world: World) -> list[int]:
    """Return the entities with `Controls`. One with a `Walk` is steered by it, and counts only if all are."""
    return [entity for entity, _ in world.query(Controls, without=Walk) or world.query(Controls)]


def default_player(world: World) -> int | None:
    return next(iter(players_of(world)), None)


def find_player(world: World, player: Any = None) -> int:
    """Return `player`, or else the default one. Raise if there is no such entity with `Controls`."""
    _checks.not_a_flag("player", player)
    found: Any = default_player(world) if player is None else player
    if found is None:
        raise ValueError("no entity has Controls, so there is no player to steer")
    if not world.has(found, Controls):
        raise ValueError(f"entity {player!r} has no Controls")
    return int(found)


def find_players(world: World, players: Any) -> tuple[int, ...]:
    """Return `players`, checked, or else the default one alone."""
    if players is None:
        return (find_player(world),)
    if not isinstance(players, Iterable):
        raise TypeError(f"players must be a list of entities, got {players!r}")
    return distinct([find_player(world, _checks.entity_id("a player", one)) for one in players])


def distinct(players: list[Any]) -> tuple[int, ...]:
    if not players or len(set(players)) < len(players):
        raise ValueError(f"players must list one entity or more, each once, got {players!r:.80}")
    return tuple([int(one) for one in players])


class Players:
    """The entities that a run steers. A game may restart a player as a new entity, which is followed."""

    def __init__(self, world: World, entities: tuple[int, ...]) -> None:
        context = self._context = internals(world).context
        self._move: Move = ()
        self._writes: list[tuple[Any, ...]] = []
        self.first = self.current = entities
        self.first_new = context.ids.coming  # an older entity was there all along, and so is somebody else
        self._kinds = [frozenset(context.entities.get(player, ())) for player in entities]

    def steer(self, move: Move) -> None:
        """An empty move leaves the controls as they are."""
        if move is not self._move:  # most are held for many ticks, and plain tuples are quicker to take apart
            self._move, self._writes = move, [(index, *one) for index, one in enumerate(move)]
        for index, x, y, jump, held, aim, row in self._writes:
            parts = self._context.entities.get(self.current[index])
            if parts is not None and Controls in parts:
                live: Controls = parts[Controls]
                live.x, live.y, live.jump, live.held, live.aim, live.row = x, y, jump, held, aim, row

    def keep_up(self, world: World) -> None:
        """Follow a player that may have been replaced in the latest tick."""
        table, dead = self._context.entities, self._context.dead
        for player in self.current:
            if player >= self.first_new or player in dead or Controls not in table.get(player, ()):
                self.follow(world)
                return

    def follow(self, world: World) -> tuple[int, ...]:
        """Update and return `current`. A checkpoint may bring back the entity that a player first was."""
        if internals(world).entities.closed:
            return self.current
        found = list(self.current)
        for index, first in enumerate(self.first):
            found[index] = first if world.has(first, Controls) else self._most_alike(world, index, found)
        if tuple(found) != self.current:  # or else it stays the same object, which is quick to see
            self.current = tuple(found)
        return self.current

    def _most_alike(self, world: World, index: int, taken: list[int]) -> int:
        """Return the new entity with `Controls` that lacks the fewest of a player's first components."""
        table, player, kinds = internals(world).context.entities, taken[index], self._kinds[index]
        if world.has(player, Controls) and kinds.issubset(table[player]):
            return player
        own = {kind for kind in kinds if not is_ours(kind)}
        ranks = [
            (-len(kinds.difference(table[one])), one == player, -len(table[one]), one)
            for one, _ in world.query(Controls, without=Walk)
            if one >= self.first_new
            and (one == player or one not in taken)
            and (not own or not own.isdisjoint(table[one]))
        ]
        return max(ranks)[-1] if ranks else player


def play(world: World, players: Players, moves: Iterable[Move]) -> Iterator[list[Event]]:
    """Run a tick for each move, and yield its events."""
    players.follow(world)
    for move in moves:
        players.steer(move)
        events = world.step()
        players.keep_up(world)
        yield events


@contextmanager
def on_trial(world: World) -> Iterator[None]:
    """Keep ticks that will be undone out of traces and collectors, which cannot be put back."""
    _ON_TRIAL.append(world)
    try:
        yield
    finally:
        _ON_TRIAL.remove(world)


def is_real(world: World) -> bool:
    """Whether the tick under way will stand."""
    return world not in _ON_TRIAL
