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
from ..core.roster import Roster
from ..core.stage import Components, Feature, Kinds, Stage
from ..motion.carrying import Carrying
from ..navigation.search import FlowField
from .flight import escape, fly
from .obstacles import Obstacles
from .steering import ARRIVE, AVOID_FLOCK, FIELD, FLEE, KINDS, OBSTACLES, SEEK, CompiledRule, Steering
from .table import Agent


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
    concerns: ClassVar[Kinds] = (Flock, Boid)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.obstacles: Final = Obstacles(space)
        self.flocks: Roster[Steering] = Roster()
        self.agents: Roster[Agent] = Roster()
        self._strays: list[Agent] = []  # whose flock is gone
        self._sorted = True  # every boid is in its flock's list
        self._fields: dict[int, FlowField] = {}  # by goal
        self._reach = 0.0  # px: the furthest that any boid looks or goes in this tick, and its size

    def admit(self, entity: int, components: Components) -> None:
        if Boid in components and Flock not in components:
            self._join(entity, components[Boid])

    def bind(self, entity: int, components: Components) -> None:
        if Flock in components or self.flocks.get(entity) is not None:
            self._sorted = False
            self.flocks.drop(entity)
            if Flock in components:
                self.flocks.put(Steering(entity, components[Flock], self.obstacles))
        if Boid in components or self.agents.get(entity) is not None:
            self._sorted = False
            self.agents.drop(entity)
            if Boid in components:
                self.agents.put(Agent(entity, components, self.space.bodies.get(entity)))

    def restored(self) -> None:
        self._sorted = False
        self._fields = {}
        self.obstacles.grid = self.space.grid
        for agent in self.agents.items:
            agent.read_flock = None

    def check(self) -> None:
        for steering in self.flocks.items:
            check_named(steering.entity, steering.flock)
        speed, size = 0.0, POINT.width
        fastest = LIMIT * self.space.tick_rate
        for agent in self.agents.items:
            if not _is_in_range(agent, fastest):
                check_position(agent.entity, agent.position)
                check_velocity(agent.entity, agent.velocity, self.space.tick_rate)
            speed = max(speed, max(abs(agent.velocity.x), abs(agent.velocity.y)))
            if agent.size is not POINT:
                check_size(agent.entity, agent.size)
                size = max(size, max(agent.size.width, agent.size.height))
            if agent.boid.flock is not agent.read_flock:
                self._join(agent.entity, agent.boid)
                agent.read_flock = agent.boid.flock
                self._sorted = False
        for steering in self.flocks.items:
            speed = max(speed, float(steering.flock.max_speed))
        self._reach = size + 2.0 * speed / self.space.tick_rate

    def _join(self, entity: i64, boid: Boid) -> None:
        """Check a boid's flock. One that it has been in may be gone; any other must exist."""
        if boid.flock == boid._joined and boid._joined != 0:
            return
        name = named(entity, "Boid.flock")
        flock = _checks.entity_id(name, boid.flock)
        if self.flocks.get(flock) is None:
            raise ValueError(f"{name} must be an entity with a Flock, got {boid.flock!r}")
        boid._joined = flock

    def run(self) -> None:
        if len(self.agents.items) == 0 or self.space.paused:
            return
        flocks = self._prepare()
        for steering in flocks:
            steering.run()
        for steering in flocks:
            table = steering.table
            for agent in steering.agents:
                agent.velocity.x, agent.velocity.y = agent.new_vx, agent.new_vy
                fly(agent, self.obstacles, table.wrap_x, table.wrap_y)
        for agent in self._strays:
            fly(agent, self.obstacles, 0.0, 0.0)

    def evict(self) -> None:
        """After the platforms have moved: get boids out of them."""
        if len(self.agents.items) > 0:
            self.obstacles.prepare(self._reach)
            for agent in self.agents.items:
                left, top, _, _ = agent.pixels()
                self.obstacles.asker = agent.entity
                if agent.box is None and len(self.obstacles.platforms_near(left, top)) > 0:
                    escape(agent, self.obstacles)

    def senses(self, entity: int) -> tuple[list[int], list[tuple[float, float, bool]]]:
        """Return a boid's neighbors, and where each of its casts ends and whether it hit."""
        agent = self.agents.get(entity)
        casts: list[tuple[float, float, bool]] = []
        for steering in self._prepare():
            if agent is not None and steering.entity == agent.boid._joined:
                slot = steering.table.slots[agent.slot]
                steering.casts = casts
                for rule in steering.rules:
                    if rule.kind == OBSTACLES:
                        steering.avoid(rule, agent, slot)
                steering.casts = None
                others = [steering.agents[other.agent] for other in steering.table.neighbors_of(slot)]
                return sorted([int(other.entity) for other in others]), casts
        return [], casts

    def _prepare(self) -> list[Steering]:
        """Note where every boid is before any of them moves, and return the flocks that have some."""
        if not self._sorted:
            self._sort()
        flocks = [steering for steering in self.flocks.items if len(steering.agents) > 0]
        known, self._fields = self._fields, {}
        reach = self._reach
        for steering in flocks:
            steering.read(self.space.tick_rate, self.space.clock())
            rules = [CompiledRule(rule, steering.interval) for rule in steering.flock.rules]
            steering.rules = [rule for rule in rules if self._resolve(rule, steering.flock, known)]
            for rule in steering.rules:
                if rule.kind == OBSTACLES:
                    reach = max(reach, rule.amount + rule.radius)
        self.obstacles.prepare(reach)
        return flocks

    def _sort(self) -> None:
        self._sorted = True
        self._strays = []
        for steering in self.flocks.items:
            steering.agents = []
        for agent in self.agents.items:
            found = self.flocks.get(agent.boid._joined)
            (self._strays if found is None else found.agents).append(agent)

    def _resolve(self, rule: CompiledRule, flock: Flock, fields: dict[int, FlowField]) -> bool:
        """Look up what a rule refers to. Return False if it has no say."""
        if rule.kind == AVOID_FLOCK:
            other = self.flocks.get(int(rule.source.flock))
            if other is None or len(other.agents) == 0:
                return False
            rule.others = other.table
        elif rule.kind == FIELD:
            column, row = _checks.cell("goal", rule.source.goal)
            goal = int(self.space.grid.index_of(column, row))
            if goal not in self._fields:
                self._fields[goal] = fields.get(goal) or FlowField(self.space.grid, [goal], True, 1, math.inf)
            rule.field = self._fields[goal]
        elif rule.kind in (SEEK, ARRIVE, FLEE):
            target = flock.target if rule.source.target is None else rule.source.target
            return rule.weight > 0.0 and self._locate(rule, target)
        return rule.weight > 0.0

    def _locate(self, rule: CompiledRule, target: Any) -> bool:
        if hasattr(target, "__len__"):
            rule.x, rule.y = float(target[0]), float(target[1])
            return True
        exists = target is not None and int(target) in self.space.changes.entries
        components = self.space.entities.get(int(target)) if exists else None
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
    concerns: ClassVar[Kinds] = (Boid,)

    def __init__(self, space: Space) -> None:
        self.stage: Final[Flocks] = space.part(Flocks)
        self.carrying: Final[Carrying] = space.part(Carrying)

    def run(self) -> None:
        if self.carrying.moved:
            self.stage.evict()


def _is_in_range(agent: Agent, fastest: float) -> bool:
    """Whether its place and velocity are plainly within the limits."""
    near = abs(agent.position.x) + abs(agent.position.y) <= LIMIT
    return near and abs(agent.velocity.x) + abs(agent.velocity.y) <= fastest
