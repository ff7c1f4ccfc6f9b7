"""Playing a level at random, and shortening the inputs that go wrong."""

import random
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass

from .. import AABB, Contacts, Controls, FellOut, Position, World
from ..headless._recording import find_player, steer
from ._checking import watching
from ._failure import LawBroken

PATIENCE = 300  # ticks of every kind of input without moving a pixel
SHRINK_TICKS = 30_000  # spent on shortening one finding


@dataclass(frozen=True)
class Finding:
    kind: str  # "law", "stuck", "escape" or "fall"
    topic: str  # one finding of each is enough
    message: str
    controls: list[Controls]


def explore(
    build: Callable[[], World], runs: int, ticks: int, seed: int, allow_falls: bool
) -> Iterator[Finding]:
    known = set()
    for run in range(runs):
        world = build()
        inputs = (_roaming_controls if world.top_down else _random_controls)(
            random.Random(f"{seed} {run}"), ticks
        )
        finding = _play(world, inputs, allow_falls, laws=True)
        if finding is not None and finding.topic not in known:
            known.add(finding.topic)
            yield _shorten(build, finding, allow_falls)


def _random_controls(chance: random.Random, ticks: int) -> list[Controls]:
    """Keys are held for a while, and each run leans one way, or it would never leave the start."""
    lean = chance.choice([-1, 1, 1])
    inputs: list[Controls] = []
    while len(inputs) < ticks:
        x, y = chance.choice([-1, 0, 1, lean, lean, lean]), chance.choice([-1, 0, 0, 0, 1])
        inputs += [Controls(x, y, chance.random() < 0.5)] * chance.randint(1, 30)
    return inputs[:ticks]


def _roaming_controls(chance: random.Random, ticks: int) -> list[Controls]:
    """Seen from above, a run may lean any way."""
    xs, ys = ([-1, 0, 1, lean, lean] for lean in chance.choices([-1, 0, 1], k=2))
    inputs: list[Controls] = []
    while len(inputs) < ticks:
        inputs += [Controls(chance.choice(xs), chance.choice(ys))] * chance.randint(1, 30)
    return inputs[:ticks]


def _tried_all(idle: list[Controls], top_down: bool) -> bool:
    if top_down:
        return {(-1, 0), (1, 0), (0, -1), (0, 1)} <= {(one.x, one.y) for one in idle}
    return {(-1, True), (1, True)} <= {(one.x, one.jump) for one in idle}


def _play(world: World, inputs: list[Controls], allow_falls: bool, laws: bool) -> Finding | None:
    player = find_player(world, None)
    place, size = world.get(player, Position), world.get(player, AABB)
    left, _, width, _ = world.tiles.bounds if world.tiles else (0, 0, 0, 0)
    idle: list[Controls] = []
    with watching(world) if laws else nullcontext():
        for tick, controls in enumerate(inputs, 1):
            steer(world, player, controls)
            was = place.x, place.y
            try:
                events = world.step()
            except LawBroken as broken:
                return Finding("law", broken.law, str(broken), inputs[:tick])
            idle = [*idle, controls] if was == (place.x, place.y) else []
            tried_all = len(idle) >= PATIENCE and _tried_all(idle, world.top_down)
            if world.get(player, Contacts).stuck or tried_all:
                kind, what = "stuck", "cannot move"
            elif not world.top_down and (place.x + size.width <= left or place.x >= left + width):
                kind, what = "escape", f"left the map on the {'left' if place.x < left else 'right'}"
            elif not allow_falls and FellOut(player, tick=world.tick) in events:
                kind, what = "fall", "fell out of the map"
            else:
                continue
            message = f"the player {what} at tick {tick}, near {was[0]:.0f}, {was[1]:.0f}"
            return Finding(kind, what, message, inputs[:tick])
    return None


def _shorten(build: Callable[[], World], best: Finding, allow_falls: bool) -> Finding:
    """Drop ever smaller stretches of input for as long as the same thing goes wrong."""
    laws = best.kind == "law"
    budget, length = SHRINK_TICKS // (10 if laws else 1), len(best.controls) // 2
    while length > 0:
        start = 0
        while start < len(best.controls) and budget > 0:
            inputs = best.controls[:start] + best.controls[start + length :]
            budget -= len(inputs)
            found = _play(build(), inputs, allow_falls, laws)
            if found is not None and found.topic == best.topic:
                best = found
            else:
                start += length
        length //= 2
    return best
