"""One run of a level's sweep: the built world, retuned, under seeded random controls."""

import dataclasses
import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, repeat
from typing import Any

from .._engine.state.freezing import Freezer
from ..components.characters import Character
from ..components.motion import Position
from ..world import World
from ..world._players import Input, Move, Players, find_player, play
from ..world._world import internals, world_of
from ..world.saving.classes import ClassRegistry
from ..world.saving.content import decode
from ..world.saving.files import content_of
from ._batch import Simulate
from ._tables import Row

TUNING = tuple(
    field.name for field in dataclasses.fields(Character) if field.init and field.name != "inherit"
)
PARAMETERS = ("gravity", *TUNING)
_COUNTED = {"landings": "Landed", "crushes": "Crushed", "hazards": "HazardTouched", "falls": "FellOut"}


def trial_of(world: World, ticks: int) -> Simulate:
    """Return a function for `run_batch` that holds the whole world, so that workers need no file."""
    return partial(_trial, json.dumps(content_of(internals(world).history.state_to_keep("save"))), ticks)


def game_trial(build: Callable[[int], World], ticks: int, actions: Sequence[str]) -> Simulate:
    """Return one for a game with rules of its own, which each run builds from its seed."""
    return partial(_game_trial, build, ticks, tuple(actions))


def _trial(content: str, ticks: int, seed: int, **parameters: Any) -> Row:
    freezer = Freezer()
    with world_of(
        World, decode(json.loads(content), ClassRegistry(()), freezer), freezer, "the level"
    ) as world:
        world.random.seed(seed)
        return _play(world, ticks, (), seed, parameters)


def _game_trial(
    build: Callable[[int], World], ticks: int, actions: Sequence[str], seed: int, **parameters: Any
) -> Row:
    return _play(build(seed), ticks, actions, seed, parameters)


def _play(world: World, ticks: int, actions: Sequence[str], seed: int, parameters: Mapping[str, Any]) -> Row:
    player = find_player(world)
    place, players = world.get(player, Position), Players(world, (player,))
    _tune(world, player, parameters)
    events: Counter[str] = Counter()
    max_x, min_y = place.x, place.y
    for latest in play(world, players, islice(_moves(seed, actions), ticks)):
        for event in latest:
            events[type(event).__name__] += event.entity == player
        if players.current[0] != player and world.has(player := players.current[0], Position):
            place = world.get(player, Position)
        max_x, min_y = max(max_x, place.x), min(min_y, place.y)
    counts = {column: events[name] for column, name in _COUNTED.items()}
    return {"x": place.x, "y": place.y, "max_x": max_x, "min_y": min_y, **counts, "digest": world.digest()}


def _moves(seed: int, actions: Sequence[str]) -> Iterator[Move]:
    """A table is resumed from its seeds, so these must stay as they are, however searches come to play."""
    dice = random.Random(f"controls {seed}")
    while True:
        ticks = dice.randint(5, 40)
        x, y = dice.choice((-1.0, 0.0, 1.0, 1.0)), dice.choice((-1.0, 0.0, 0.0, 1.0))
        move = Input(x, y, dice.random() < 0.5, tuple(one for one in actions if dice.random() < 0.3))
        yield (move,)
        yield from repeat((), ticks - 1)


def _tune(world: World, player: int, parameters: Mapping[str, Any]) -> None:
    tuning = dict(parameters)
    if "gravity" in tuning:
        world.gravity = tuning.pop("gravity")
        if world.has(player, Character):
            tuning.setdefault("time_to_peak", None)  # or the player would keep a gravity of its own
    if not tuning:
        return
    character = world.get(player, Character)
    checked = dataclasses.replace(character, **tuning)
    for name in tuning:
        setattr(character, name, getattr(checked, name))
