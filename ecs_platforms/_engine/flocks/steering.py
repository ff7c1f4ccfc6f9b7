"""Reading a flock's rules into native fields, and adding them up into each boid's new velocity."""

import math
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from ...components import _checks, rules
from ...components._numbers import PI, cosine, length, sine
from ...components.flocks import Flock
from ...components.rules import Neighbor
from ..collision.box import Box
from ..core.neighbor_grid import GRAIN, floor, shortest
from ..core.roster import Record
from ..navigation.search import FlowField
from .obstacles import Obstacles
from .table import Agent, NeighborTable, Slot, sum_neighbors
from .whole_flock import FlockColumns

OWN: Final[i64] = 0  # a user's rule
COHESION: Final[i64] = 1
ALIGNMENT: Final[i64] = 2
SEPARATION: Final[i64] = 3
OBSTACLES: Final[i64] = 4
SEEK: Final[i64] = 5
ARRIVE: Final[i64] = 6
FLEE: Final[i64] = 7
WANDER: Final[i64] = 8
BOUNDS: Final[i64] = 9
FIELD: Final[i64] = 10
AVOID_FLOCK: Final[i64] = 11
WHOLE_FLOCK: Final[i64] = -1  # a user's rule that answers for every boid at once

KINDS: Final[dict[type, int]] = {
    rules.Cohesion: COHESION,
    rules.Alignment: ALIGNMENT,
    rules.Separation: SEPARATION,
    rules.AvoidObstacles: OBSTACLES,
    rules.Seek: SEEK,
    rules.Arrive: ARRIVE,
    rules.Flee: FLEE,
    rules.Wander: WANDER,
    rules.StayWithin: BOUNDS,
    rules.FollowField: FIELD,
    rules.AvoidFlock: AVOID_FLOCK,
}

_LEAST_RADIUS: Final = 1e-9  # px: any less sees the same, and its square could round to 0
_BRAKING: Final = 4.0  # how much harder `Arrive` corrects its velocity than `Seek`, so as not to overshoot


@final
class Rotation:
    def __init__(self, angle: float) -> None:
        self.cos = cosine(angle)
        self.sin = sine(angle)

    def of(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos - y * self.sin, x * self.sin + y * self.cos


# The turns at which a boid casts for a clear way: to either side in steps of 15 degrees, then straight back.
_FAN: Final = [Rotation(side * PI * step / 12) for step in range(1, 13) for side in (1, -1)][:-1]


@final
class CompiledRule:
    """One rule. Each kind uses the fields that it has a meaning for."""

    def __init__(self, rule: Any, interval: float) -> None:
        self.source = rule
        self.kind: i64 = _kind_of(type(rule))
        self.weight = float(rule.weight)
        self.radius = 0.0
        self.amount = 0.0  # a distance ahead, a jitter or a margin
        self.x = 0.0  # a target, or an area
        self.y = 0.0
        self.width = 0.0
        self.height = 0.0
        self.smooth = False
        self.stiffness = 0.0
        self.damping = 0.0
        self.field: FlowField | None = None
        self.others: NeighborTable | None = None
        self.answers = vec[float]()  # an x and a y for each boid
        if self.kind == COHESION and float(rule.smooth_time) >= 1e-9:
            # A critically damped spring, stepped implicitly so that it is stable for any interval.
            pace = 2.0 * interval / float(rule.smooth_time)
            self.smooth, self.stiffness, self.damping = True, pace * pace, 1.0 / ((1.0 + pace) * (1.0 + pace))
        elif self.kind == OBSTACLES:
            self.amount, self.radius = float(rule.distance), float(rule.radius)
        elif self.kind in (ARRIVE, FLEE, AVOID_FLOCK):
            self.radius = float(rule.radius)
        elif self.kind == WANDER:
            self.amount = float(rule.jitter)
        elif self.kind == BOUNDS:
            self.x, self.y, self.width, self.height = rules.check_area("area", rule.area)
            self.amount = float(rule.margin)


def _kind_of(kind: Any) -> i64:
    """A subclass of one of ours is that rule, unless it steers by itself."""
    if hasattr(kind, "_steer_columns"):
        return WHOLE_FLOCK
    if kind.steer is rules.Rule.steer:
        for base in kind.__mro__:
            if base in KINDS:
                return KINDS[base]
    return OWN


@final
class Steering(Record):
    """One flock's boids, its table of neighbors, and its settings for this tick."""

    def __init__(self, entity: i64, flock: Flock, obstacles: Obstacles) -> None:
        self.entity = entity
        self.flock: Final = flock
        self.obstacles: Final = obstacles
        self.agents: list[Agent] = []
        self.table: Final = NeighborTable()
        self.rules: list[CompiledRule] = []
        self.max_speed = 1.0
        self.interval = 1.0  # s between two steerings of one boid
        self.gain = 0.0
        self.turn = Rotation(0.0)
        self.now: i64 = 0
        self.casts: list[tuple[float, float, bool]] | None = None  # filled in for the debug view

    def read(self, tick_rate: float, now: i64) -> None:
        """Take in the flock's settings, and where its boids are."""
        flock, table = self.flock, self.table
        table.radius = max(float(flock.radius), _LEAST_RADIUS)
        table.view = -1.0 if flock.field_of_view >= 360.0 else cosine(float(flock.field_of_view) * PI / 360.0)
        table.wrap_x = 0.0 if flock.wrap is None else float(flock.wrap[0])
        table.wrap_y = 0.0 if flock.wrap is None else float(flock.wrap[1])
        table.partitions = i64(flock.partitions)
        self.max_speed = float(flock.max_speed)
        self.interval = float(flock.partitions) / tick_rate
        self.gain = float(flock.drive) * self.max_speed * self.interval
        self.turn = Rotation(min(float(flock.max_turn) * self.interval, 180.0) * PI / 180.0)
        self.now = now
        table.fill(self.agents, i64(flock.max_crowd), now)

    def run(self) -> None:
        """Set each boid's `new_vx` and `new_vy`. Velocities stay as they were until every flock has run."""
        sum_neighbors(self.table, len(self.agents))
        for rule in self.rules:
            if rule.kind == WHOLE_FLOCK:
                rule.answers = FlockColumns(self.agents, self.table, self.now).ask(rule.source)
        for index, agent in enumerate(self.agents):
            self.table.prefetch(self.agents, index)
            slot = self.table.slots[agent.slot]
            if slot.steers:
                self._steer(agent, slot)
            else:
                agent.new_vx, agent.new_vy = agent.velocity.x, agent.velocity.y

    def _steer(self, agent: Agent, slot: Slot) -> None:
        total_x = total_y = 0.0
        for rule in self.rules:
            x, y = self._force(rule, agent, slot)
            square = x * x + y * y
            scale = rule.weight / math.sqrt(square) if square > 1.0 else rule.weight
            total_x += x * scale
            total_y += y * scale
        old_x, old_y = agent.velocity.x, agent.velocity.y
        x, y = old_x + total_x * self.gain, old_y + total_y * self.gain
        speed, old_speed = length(x, y), length(old_x, old_y)
        if self.turn.cos > -1.0 and x * old_x + y * old_y < self.turn.cos * speed * old_speed:
            sin = self.turn.sin if old_x * y - old_y * x >= 0.0 else -self.turn.sin
            x = (old_x * self.turn.cos - old_y * sin) * speed / old_speed
            y = (old_x * sin + old_y * self.turn.cos) * speed / old_speed
        scale = self.max_speed / speed if speed > self.max_speed else 1.0
        agent.new_vx, agent.new_vy = x * scale, y * scale

    def _force(self, rule: CompiledRule, agent: Agent, slot: Slot) -> tuple[float, float]:
        kind = rule.kind
        if kind == COHESION:
            return self._cohere(rule, agent, slot)
        if kind == ALIGNMENT:
            count = max(slot.count, 1.0)
            return slot.along_x / count, slot.along_y / count
        if kind == SEPARATION:
            return self._separate(agent, slot)
        if kind == OBSTACLES:
            return self.avoid(rule, agent, slot)
        if kind == SEEK or kind == ARRIVE or kind == FLEE:  # noqa: SIM109 - a tuple would be boxed
            return self._aim(rule, agent)
        if kind == WANDER:
            return self._wander(rule, agent, slot)
        if kind == BOUNDS:
            x = _inward(agent.x - rule.x, rule.width, rule.amount)
            return x, _inward(agent.y - rule.y, rule.height, rule.amount)
        if kind == FIELD:
            return self._follow_field(rule, agent)
        if kind == AVOID_FLOCK:
            return _avoid_flock(rule, agent)
        if kind == WHOLE_FLOCK:
            return rule.answers[2 * slot.agent], rule.answers[2 * slot.agent + 1]
        return self._users_force(rule, agent, slot)

    def _cohere(self, rule: CompiledRule, agent: Agent, slot: Slot) -> tuple[float, float]:
        scale = 1.0 / (max(slot.count, 1.0) * self.table.radius)
        x, y = slot.offset_x * scale, slot.offset_y * scale
        if not rule.smooth:
            return x, y
        boid, stiffness, damping = agent.boid, rule.stiffness, rule.damping
        pull_x, pull_y = boid._pull_x, boid._pull_y
        rate_x = boid._rate_x = (boid._rate_x + stiffness * (x - pull_x)) * damping
        rate_y = boid._rate_y = (boid._rate_y + stiffness * (y - pull_y)) * damping
        x = boid._pull_x = pull_x + rate_x
        y = boid._pull_y = pull_y + rate_y
        return x, y

    def _separate(self, agent: Agent, slot: Slot) -> tuple[float, float]:
        if slot.offset_x == 0.0 and slot.offset_y == 0.0 and slot.count > 0.0 and self._coincides(slot):
            angle = 2.399963 * float(agent.entity)  # only their ids can tell these apart
            return cosine(angle), sine(angle)
        scale = 2.0 / self.table.radius
        return slot.push_x * scale, slot.push_y * scale

    def _coincides(self, slot: Slot) -> bool:
        cell = self.table.cells[slot.cell]
        for index in range(cell.start, cell.end):
            other = self.table.slots[index]
            if other is not slot and other.x == slot.x and other.y == slot.y:
                return True
        return False

    def avoid(self, rule: CompiledRule, agent: Agent, slot: Slot) -> tuple[float, float]:
        """Cast ahead, and then to either side in turn, until a way is clear; else take the clearest."""
        obstacles, distance = self.obstacles, rule.amount
        x, y, ahead_x, ahead_y = floor(agent.x), floor(agent.y), slot.heading_x, slot.heading_y
        obstacles.asker = agent.entity
        platforms = obstacles.platforms_near(x, y)
        in_the_open = len(platforms) == 0 and float(obstacles.clearance(x, y)) > distance + rule.radius
        if (in_the_open and self.casts is None) or (ahead_x == 0.0 and ahead_y == 0.0):
            return 0.0, 0.0
        best = self._cast(agent, rule, ahead_x, ahead_y, platforms)
        if best == 1.0:
            return 0.0, 0.0
        urgency = 1.25 - best
        best_x, best_y = ahead_x, ahead_y
        for turn in _FAN:
            way_x, way_y = turn.of(ahead_x, ahead_y)
            free = self._cast(agent, rule, way_x, way_y, platforms)
            if free > best:
                best, best_x, best_y = free, way_x, way_y
                if free == 1.0:
                    break
        # Toward the new heading and off the old, so that it turns rather than speeds up.
        across = max(length(best_x - ahead_x, best_y - ahead_y), 1e-9)
        return (best_x - ahead_x) / across * urgency, (best_y - ahead_y) / across * urgency

    def _cast(self, agent: Agent, rule: CompiledRule, x: float, y: float, platforms: list[Box]) -> float:
        dx, dy = x * rule.amount, y * rule.amount
        free = self.obstacles.cast(agent.x, agent.y, dx, dy, rule.radius, platforms)
        casts = self.casts
        if casts is not None:
            casts.append((agent.x + dx * free, agent.y + dy * free, free < 1.0))
        return free

    def _aim(self, rule: CompiledRule, agent: Agent) -> tuple[float, float]:
        dx, dy = shortest(rule.x - agent.x, self.table.wrap_x), shortest(rule.y - agent.y, self.table.wrap_y)
        distance = length(dx, dy)
        if rule.kind == ARRIVE:
            x, y = self._toward(agent, dx, dy, max(distance, rule.radius))
            return x * _BRAKING, y * _BRAKING
        if rule.kind == SEEK:
            return self._toward(agent, dx, dy, distance)
        if distance >= rule.radius:
            return 0.0, 0.0
        return self._toward(agent, -dx, -dy, distance) if distance > 0.0 else (1.0, 0.0)

    def _toward(self, agent: Agent, dx: float, dy: float, full: float) -> tuple[float, float]:
        """Return the wanted velocity less the present one, in top speeds; an offset of `full` wants 1."""
        full = max(full, 1e-9)
        return dx / full - agent.velocity.x / self.max_speed, dy / full - agent.velocity.y / self.max_speed

    def _wander(self, rule: CompiledRule, agent: Agent, slot: Slot) -> tuple[float, float]:
        # Noise from its place and the time, so that it depends on neither ids nor the world's generator.
        column, row = floor(agent.x * 64.0) & 0xFFFFF, floor(agent.y * 64.0) & 0xFFFFF
        noise = column * 40503 + row * 65599 + (self.now & 0xFFFFFF)
        for _ in range(i64(2)):
            noise = ((noise ^ noise >> 15) & 0x7FFFFFFF) * 0x2C1B3C6D & 0x7FFFFFFF
        step = (float(noise) / 1073741824.0 - 1.0) * rule.amount * PI / 180.0 * math.sqrt(self.interval)
        boid = agent.boid
        boid._wander = max(-PI / 2.0, min(boid._wander + step, PI / 2.0))
        cos, sin = cosine(boid._wander), sine(boid._wander)
        if slot.heading_x == 0.0 and slot.heading_y == 0.0:
            return cosine(float(noise)), sine(float(noise))
        return slot.heading_x * cos - slot.heading_y * sin, slot.heading_x * sin + slot.heading_y * cos

    def _follow_field(self, rule: CompiledRule, agent: Agent) -> tuple[float, float]:
        grid, field = self.obstacles.grid, rule.field
        width, height = float(grid.tile_width), float(grid.tile_height)
        here = grid.index_of(floor(agent.x / width), floor(agent.y / height))
        if field is None or here < 0 or field.distance(here) == math.inf:
            return 0.0, 0.0
        there = field.next_index(here)
        there = there if there >= 0 else here
        dx = (float(there % grid.columns + grid.first_column) + 0.5) * width - agent.x
        dy = (float(there // grid.columns + grid.first_row) + 0.5) * height - agent.y
        return self._toward(agent, dx, dy, length(dx, dy))

    def _users_force(self, rule: CompiledRule, agent: Agent, slot: Slot) -> tuple[float, float]:
        neighbors = [self._as_seen(agent, other) for other in self.table.neighbors_of(slot)]
        neighbors.sort(key=_by_state)
        answer = rule.source.steer(self._as_seen(agent, slot), neighbors)
        name = f"entity {agent.entity}: what {type(rule.source).__name__}.steer returns"
        x, y = _checks.pair(name, answer)
        return _checks.coordinate(name, x), _checks.coordinate(name, y)

    def _as_seen(self, viewer: Agent, slot: Slot) -> Any:
        agent = self.agents[slot.agent]
        x, y, table = agent.x, agent.y, self.table
        if table.wrap_x > 0.0:
            x = viewer.x + shortest(x - viewer.x, table.wrap_x)
            y = viewer.y + shortest(y - viewer.y, table.wrap_y)
        return Neighbor(int(agent.entity), x, y, agent.velocity.x, agent.velocity.y)


def _by_state(neighbor: Any) -> Any:
    return neighbor[1:]


def _inward(place: float, size: float, margin: float) -> float:
    return (max(margin - place, 0.0) - max(margin - (size - place), 0.0)) / margin


def _avoid_flock(rule: CompiledRule, agent: Agent) -> tuple[float, float]:
    table = rule.others
    x = y = 0.0
    if table is not None:
        for other in table.around(agent.x, agent.y, rule.radius):
            dx, dy = shortest(agent.x - other.x, table.wrap_x), shortest(agent.y - other.y, table.wrap_y)
            distance = max(length(dx, dy), 1e-3)
            x += dx * (1.0 / distance - 1.0 / rule.radius) + GRAIN - GRAIN
            y += dy * (1.0 / distance - 1.0 / rule.radius) + GRAIN - GRAIN
    return 2.0 * x, 2.0 * y
