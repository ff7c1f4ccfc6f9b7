"""A way through each level of Three Lights, as the controls that a player would give."""

from collections.abc import Callable, Iterator

from ecs_platforms import (
    AABB,
    Character,
    Contacts,
    Controls,
    Kinematic,
    PathFollow,
    Position,
    Velocity,
    World,
)
from ecs_platforms.demos.quest.parts import Health, King, heroes_of, quest_of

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


class Fighter(Pilot):
    """Swings at whatever comes near."""

    def hold(self, until, x=0, y=0, jump=False):
        for _ in super().hold(until, x, y, jump):
            near = self.world.overlapping(self.position.x - 30, self.position.y - 8, 70, 30, having=Health)
            self.controls.held = ("attack",) if near and not self.controls.held else ()
            yield

    def spring(self, column):
        """Fly to a column, and come down there until a spring throws it or it stands."""
        velocity = self.world.get(heroes_of(self.world)[0], Velocity)
        yield from self.run(column, jump=True)
        yield from self.hold(lambda: velocity.y > 0)
        yield from self.hold(lambda: velocity.y <= 0)

    def dive(self, row, column):
        yield from self.hold(lambda: self.row > row, y=1)
        while self.column < column:
            yield from self.hold(lambda: True, x=1, y=-1 if self.row > row else 0)

    def climb_out(self, column):
        yield from self.hold(lambda: self.row < 12.8, y=-1)
        yield from self.jump(column)

    def wait_for(self, column, where):
        """Stand until the position of the platform that starts nearest to a column passes a test."""
        platforms = self.world.query(PathFollow, Position, Kinematic)
        _, (_, position, _) = min(platforms, key=lambda one: abs(one[1][0].nodes[0].x / 16 - column))
        yield from self.hold(lambda: where(position.x / 16, position.y / 16))

    def ride(self, start, end):
        yield from self.wait_for(start, lambda x, y: x > start)
        yield from self.wait_for(start, lambda x, y: x < start - 0.9)
        yield from self.run(start + 0.5)
        yield from self.wait_for(start, lambda x, y: x > end - 1.1)


def meadow(pilot):
    yield from pilot.run(8)
    yield from pilot.jump(10)
    yield from pilot.run(50.5)
    yield from pilot.spring(52.3)
    yield from pilot.jump(55)
    yield from pilot.run(64.8)
    yield from pilot.jump(68.6)
    yield from pilot.run(72.6)
    yield from pilot.jump(76.3)
    yield from pilot.run(85.8)
    yield from pilot.jump(90)
    yield from pilot.run(99.9)
    yield from pilot.jump(104.6)


def grotto(pilot):
    yield from pilot.run(15.5)
    yield from pilot.dive(16.3, 23)
    yield from pilot.climb_out(26)
    yield from pilot.run(33.3)
    yield from pilot.ride(35, 46)
    yield from pilot.run(61.5)
    yield from pilot.dive(16, 75)
    yield from pilot.climb_out(78)
    yield from pilot.run(79.5)
    yield from pilot.spring(81.3)
    yield from pilot.jump(85)
    yield from pilot.run(90.8)
    yield from pilot.jump(95)


def keep(pilot):
    yield from pilot.run(9.5)
    yield from pilot.jump(13)
    for column in (19, 25):
        yield from pilot.run(column - 2)
        yield from pilot.wait_for(column, lambda x, y: y > 14.9)
        yield from pilot.wait_for(column, lambda x, y: y < 13.8)
    yield from pilot.run(31.5)
    for column in (33.3, 39.3, 45.3):
        yield from pilot.spring(column)
    yield from pilot.jump(51)
    yield from pilot.run(54.5)
    yield from pilot.jump(57.5)
    yield from pilot.ride(60, 70)
    yield from pilot.run(78.5)
    yield from pilot.jump(82.3)
    yield from pilot.run(85)
    world = pilot.world
    while kings := world.query(King, Contacts):
        [(king, (_, contacts))] = kings
        distance = world.center(king)[0] / 16 - pilot.column
        way = 1 if distance > 0 else -1
        if contacts.bottom:
            yield from pilot.hold(lambda: True, x=way if abs(distance) > 2.4 else way / 20)
        else:  # run under him
            yield from pilot.hold(lambda contacts=contacts: contacts.bottom or not world.query(King), x=way)


def walkthrough(world):
    """Light the level's lighthouse. Step the world once for each item."""
    pilot, quest = Fighter(world), quest_of(world)
    yield from (meadow, grotto, keep)[quest.level](pilot)
    yield from pilot.hold(lambda: quest.lit, x=1)
