"""The stage of the tick that runs every flock."""

import math
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components._checks import LIMIT
from ...components.bodies import Kinematic
from ...components.characters import Character
from ...components.flocks import Boid, Flock
from ...components.motion import AABB, Position, Velocity
from ...components.paths import PathFollow
from ...components.rules import Neighbor, Rule
from ...components.walking import Walk
from ..collision.box import POINT
from ..collision.space import Space
from ..core.checks import check_named, check_position, check_size, check_velocity, named
from ..core.roster import Record, Roster
from ..core.stage import Components, Feature, Stage
from ..motion.carrying import Carrying
from ..navigation.search import FlowField
from .flight import escape, fly
from .obstacles import Obstacles
from .steering import ARRIVE, FIELD, FLEE, KINDS, OBSTACLES, SEEK, STRANGERS, CompiledRule, Steering
from .table import Bird, neighbors_of


@final
class Group(Record):
    def __init__(self, entity: i64, flock: Flock, steering: Steering) -> None:
        self.entity = entity
        self.flock = flock
        self.steering = steering


@final
class Flocks(Stage):
    feature: ClassVar[Feature | None] = Feature(
        components=(Flock, Boid),
        values=(Rule, Neighbor, *KINDS),
        brings={Boid: (Velocity,)},
        needs={Boid: (Position,)},
        excludes={Boid: (Character, Kinematic, PathFollow, Walk)},
        tags=(Boid,),
        drivers=(Boid,),
    )

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.entities: Final = space.entities
        self.obstacles: Final = Obstacles(space)
        self.groups: Roster[Group] = Roster()
        self.birds: Roster[Bird] = Roster()
        self._strays: list[Bird] = []  # whose flock is gone
        self._sorted = True  # every bird is in its group's list
        self._fields: dict[int, FlowField] = {}  # by goal
        self._reach = 0.0  # px: the furthest that any boid looks or goes in this tick, and its size

    def admit(self, entity: int, components: Components) -> None:
        if Boid in components and Flock not in components:
            join(entity, components[Boid], self.groups)

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Flock in components or self.groups.get(entity) is not None:
            self._sorted = False
            self.groups.drop(entity)
            if Flock in components:
                self.groups.put(Group(entity, components[Flock], Steering(self.obstacles)))
        if Boid in components or self.birds.get(entity) is not None:
            self._sorted = False
            self.birds.drop(entity)
            if Boid in components:
                self.birds.put(Bird(entity, components, self.space.bodies.get(entity)))

    def restored(self) -> None:
        self._sorted = False
        self._fields = {}
        self.obstacles.grid = self.space.grid
        for bird in self.birds.items:
            bird.read_flock = None

    def check(self) -> None:
        for group in self.groups.items:
            check_named(group.entity, group.flock)
        speed, size = 0.0, POINT.width
        fastest = LIMIT * self.space.tick_rate
        for bird in self.birds.items:
            if not _is_tame(bird, fastest):
                check_position(bird.entity, bird.position)
                check_velocity(bird.entity, bird.velocity, self.space.tick_rate)
            speed = max(speed, max(abs(bird.velocity.x), abs(bird.velocity.y)))
            if bird.size is not POINT:
                check_size(bird.entity, bird.size)
                size = max(size, max(bird.size.width, bird.size.height))
            if bird.boid.flock is not bird.read_flock:
                join(bird.entity, bird.boid, self.groups)
                bird.read_flock = bird.boid.flock
                self._sorted = False
        for group in self.groups.items:
            speed = max(speed, float(group.flock.max_speed))
        self._reach = size + 2.0 * speed / self.space.tick_rate

    def run(self) -> None:
        if len(self.birds.items) == 0:
            return
        groups = self._survey()
        for group in groups:
            group.steering.run()
        for group in groups:
            table = group.steering.table
            for bird in group.steering.birds:
                bird.velocity.x, bird.velocity.y = bird.new_vx, bird.new_vy
                fly(bird, self.obstacles, table.wrap_x, table.wrap_y)
        for bird in self._strays:
            fly(bird, self.obstacles, 0.0, 0.0)

    def make_way(self) -> None:
        """After the platforms have moved: get boids out of them."""
        if len(self.birds.items) > 0:
            self.obstacles.prepare(self._reach)
            for bird in self.birds.items:
                left, top, _, _ = bird.pixels()
                self.obstacles.asker = bird.entity
                if bird.box is None and len(self.obstacles.platforms_near(left, top)) > 0:
                    escape(bird, self.obstacles)

    def senses(self, entity: int) -> tuple[list[int], list[tuple[float, float, bool]]]:
        """Return a boid's neighbors, and where each of its casts ends and whether it hit."""
        bird = self.birds.get(entity)
        casts: list[tuple[float, float, bool]] = []
        for group in self._survey():
            steering = group.steering
            if bird is not None and group.entity == bird.boid._joined:
                slot = steering.table.slots[bird.slot]
                steering.casts = casts
                for rule in steering.rules:
                    if rule.kind == OBSTACLES:
                        steering.avoid(rule, bird, slot)
                steering.casts = None
                others = [steering.birds[other.bird] for other in neighbors_of(steering.table, slot)]
                return sorted([int(other.entity) for other in others]), casts
        return [], casts

    def _survey(self) -> list[Group]:
        """Note where every boid is before any of them moves, and return the flocks that have some."""
        if not self._sorted:
            self._sort()
        groups = [group for group in self.groups.items if len(group.steering.birds) > 0]
        known, self._fields = self._fields, {}
        reach = self._reach
        for group in groups:
            steering, flock = group.steering, group.flock
            steering.read(flock, self.space.tick_rate, self.space.now)
            steering.table.fill(steering.birds, i64(flock.max_crowd), self.space.now)
            rules = [CompiledRule(rule, steering.interval) for rule in flock.rules]
            steering.rules = [rule for rule in rules if self._resolve(rule, flock, known)]
            for rule in steering.rules:
                if rule.kind == OBSTACLES:
                    reach = max(reach, rule.amount + rule.radius)
        self.obstacles.prepare(reach)
        return groups

    def _sort(self) -> None:
        self._sorted = True
        self._strays = []
        for group in self.groups.items:
            group.steering.birds = []
        for bird in self.birds.items:
            found = self.groups.get(bird.boid._joined)
            (self._strays if found is None else found.steering.birds).append(bird)

    def _resolve(self, rule: CompiledRule, flock: Flock, fields: dict[int, FlowField]) -> bool:
        """Look up what a rule refers to. Return False if it has no say."""
        if rule.kind == STRANGERS:
            other = self.groups.get(int(rule.source.flock))
            if other is None or len(other.steering.birds) == 0:
                return False
            rule.strangers = other.steering.table
        elif rule.kind == FIELD:
            column, row = _checks.cell("goal", rule.source.goal)
            goal = int(self.space.grid.index_of(column, row))
            if goal not in self._fields:
                self._fields[goal] = fields.get(goal) or FlowField(self.space.grid, [goal], True, 1, math.inf)
            rule.field = self._fields[goal]
        elif rule.kind in (SEEK, ARRIVE, FLEE):
            return rule.weight > 0.0 and self._locate(
                rule, flock.target if rule.source.target is None else rule.source.target
            )
        return rule.weight > 0.0

    def _locate(self, rule: CompiledRule, target: Any) -> bool:
        if hasattr(target, "__len__"):
            rule.x, rule.y = float(target[0]), float(target[1])
            return True
        exists = target is not None and int(target) in self.space.changes.entries
        components = self.entities.get(int(target)) if exists else None
        if components is None or Position not in components:
            return False
        check_position(int(target), components[Position])
        rule.x, rule.y = components[Position].x, components[Position].y
        if AABB in components:
            rule.x += components[AABB].width / 2.0
            rule.y += components[AABB].height / 2.0
        return True


@final
class BoidEviction(Stage):
    def __init__(self, space: Space) -> None:
        self.flocks: Final[Flocks] = space.part(Flocks)
        self.carrying: Final[Carrying] = space.part(Carrying)

    def run(self) -> None:
        if self.carrying.moved:
            self.flocks.make_way()


def _is_tame(bird: Bird, fastest: float) -> bool:
    """Whether its place and velocity are plainly within the limits."""
    near = abs(bird.position.x) + abs(bird.position.y) <= LIMIT
    return near and abs(bird.velocity.x) + abs(bird.velocity.y) <= fastest


def join(entity: i64, boid: Boid, groups: Roster[Group]) -> None:
    """Check a boid's flock. One that it has been in may be gone; any other must exist."""
    if boid.flock == boid._joined and boid._joined != 0:
        return
    flock = _checks.entity_id(named(entity, "Boid.flock"), boid.flock)
    if groups.get(flock) is None:
        raise ValueError(f"{named(entity, 'Boid.flock')} must be an entity with a Flock, got {boid.flock!r}")
    boid._joined = flock
