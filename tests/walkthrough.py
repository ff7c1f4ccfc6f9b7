"""A way through Lamplighter, as the controls that a player would give."""

from collections.abc import Callable, Iterator

from ecs_platforms import AABB, Character, Contacts, Controls, PathFollow, Position, World

Ticks = Iterator[None]
TILE = 16
PATIENCE = 900  # ticks that one move may take


class Pilot:
    """Moves that fill in the player's `Controls`, and yield for each tick that they take."""

    def __init__(self, world: World) -> None:
        self.world = world
        [(player, _)] = world.query(Character)
        self.controls, self.contacts = world.get(player, Controls), world.get(player, Contacts)
        self.position, self.size = world.get(player, Position), world.get(player, AABB)

    @property
    def column(self) -> float:
        return (self.position.x + self.size.width / 2) / TILE

    @property
    def row(self) -> float:
        return (self.position.y + self.size.height) / TILE

    def hold(self, until: Callable[[], bool], x: float = 0, y: float = 0, jump: bool = False) -> Ticks:
        for _ in range(PATIENCE):
            self.controls.x, self.controls.y, self.controls.jump = x, y, jump
            yield
            if until():
                return
        raise RuntimeError(f"the walkthrough is stuck at column {self.column:.1f}, row {self.row:.1f}")

    def run(self, column: float, jump: bool = False) -> Ticks:
        way = 1 if column > self.column else -1
        yield from self.hold(lambda: (column - self.column) * way <= 0, x=way, jump=jump)

    def jump(self, column: float) -> Ticks:
        """Jump toward a column, and come down there."""
        yield from self.run(column, jump=True)
        yield from self.hold(lambda: self.contacts.bottom, jump=True)
        yield from self.hold(lambda: True)

    def await_platform(self, column: float, node: int) -> Ticks:
        """Stand until the platform that starts nearest to a column is at a node, or has just left it."""
        follows = [follow for _, (follow,) in self.world.query(PathFollow)]
        follow = min(follows, key=lambda one: abs(one.nodes[0].x / TILE - column))
        yield from self.hold(lambda: follow.node == node)


def walkthrough(world: World) -> Ticks:
    """Collect every coin and reach the goal. Step the world once for each item."""
    pilot = Pilot(world)
    yield from pilot.hold(lambda: world.tick > 30)
    yield from pilot.run(10.3)
    yield from pilot.jump(11.3)
    yield from pilot.run(13.6)
    yield from pilot.hold(lambda: pilot.contacts.bottom and pilot.row > 11, x=0.45)
    yield from pilot.run(17)
    yield from pilot.jump(22)
    yield from pilot.run(25.5)
    yield from pilot.await_platform(24, node=1)

    yield from pilot.run(42.6)  # shoving the crate to the wall
    yield from pilot.jump(43.3)
    yield from pilot.jump(45.5)
    for column in (51, 56):
        yield from pilot.run(column - 2)
        yield from pilot.await_platform(column - 1, node=1)
        yield from pilot.run(column + 1.5)

    yield from pilot.run(61.1)
    yield from pilot.hold(lambda: pilot.row <= 6, y=-1)
    yield from pilot.run(51.5)
    yield from pilot.run(61.1)
    yield from pilot.hold(lambda: pilot.row >= 12, y=1)

    yield from pilot.run(69.4)
    yield from pilot.jump(73)
    yield from pilot.run(74.4)
    yield from pilot.jump(78.2)
    yield from pilot.await_platform(77, node=1)
    yield from pilot.jump(82)
    yield from pilot.run(89.2)
    yield from pilot.hold(lambda: True)
