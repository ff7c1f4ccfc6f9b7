"""Playing one world tick by tick, and noticing how each run ends."""

import traceback
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._engine.episodes.deaths import DEATHS
from .._engine.state.world_state import State
from ..components import _checks
from ..components.bodies import Body, Mount, Respawn
from ..components.characters import Character
from ..components.controls import Controls
from ..components.events import Entered, Event
from ..components.items import Rigid
from ..components.motion import AABB, Position
from ..components.sensors import Sensor
from ..headless._recording import kinds_of, reborn
from ..world import World
from ..world._players import find_player
from ..world._schedule import Code
from ..world._world import internals
from .moves import Hold, Move

MARGIN = 12  # cells round the map, beyond which all places are one
LEAP = 2.5  # cells in one tick: any further is a teleport

WIN = "win"

Place = tuple[int, int, int]  # a cell, and what the player is on: AIR, GROUND or an entity
AIR, GROUND, GONE = -1, 0, -2
Test = Callable[[World], object]


@dataclass(frozen=True)
class Rules:
    """What the caller says about a game."""

    goal: Test | type[Event] | None = None
    lost: Test | type[Event] | None = None
    key: Callable[[World], Hashable] | None = None
    players: tuple[int, ...] | None = None
    actions: tuple[str, ...] = ()
    mortal: bool = False  # a death ends the game


class Incident(NamedTuple):
    kind: str  # WIN, or a finding's kind
    topic: str  # one of each is enough
    message: str = ""
    details: str = ""


class Kept(NamedTuple):
    """A snapshot, and the code that was in the world at the time."""

    state: State
    code: Code
    players: tuple[int, ...]


class Driver:
    def __init__(self, world: World, rules: Rules) -> None:
        self.world, self.rules, self.parts = world, rules, internals(world)
        self.players = rules.players or (find_player(world),)
        self.ticks = 0
        self.over = False  # this run cannot go on
        self.incidents: list[Incident] = []  # of the latest hold
        self.restarted = False  # in the latest hold, a death put the player back
        self.deaths: Counter[tuple[int, int]] = Counter()  # by cell
        self.entered: set[int] = set()  # sensors
        self._table = self.parts.context.entities
        self._first_spawned = self.parts.context.ids.coming
        self._kinds = kinds_of(world, self.players)
        self.events: list[Event] = []  # of the latest tick
        self.goal, self.lost = self._test_of(rules.goal), self._test_of(rules.lost)
        self._center = 0.0, 0.0
        self.cell_size, self.bounds = _grid_of(world, self.players[0])
        self._home = Position(self._position().x, self._position().y)
        self.parts.history.state_to_keep("snapshot")  # as a recording does, and rigid items notice
        self.start = self._keep()

    def hold(self, move: Move, ticks: int) -> int:
        """Play a move until its ticks are done or there is an incident, and return how many were."""
        self.incidents, self.restarted = [], False
        world, table, step, judge = self.world, self._table, self.parts.schedule.step, self.judge
        goal, lost, leap = self.goal, self.lost, LEAP * max(self.cell_size)
        steering, position = list(zip(self.players, move, strict=True)), self._position()
        done = 0
        try:
            while done < ticks and not (self.over or self.incidents):
                for player, (x, y, jump, held) in steering:
                    try:
                        live = table[player][Controls]
                    except KeyError:
                        continue
                    live.x, live.y, live.jump, live.held = x, y, jump, held
                was_x, was_y = position.x, position.y
                done += 1
                events = step(1) if 1 < done < ticks else self.careful_step()
                self.events = events
                if events or abs(position.x - was_x) + abs(position.y - was_y) > leap:
                    self._notice(events, was_x, was_y)
                    steering, position = list(zip(self.players, move, strict=True)), self._position()
                for player, _ in steering:
                    if player not in table and self._follow_players():
                        steering, position = list(zip(self.players, move, strict=True)), self._position()
                if judge is not None:
                    judge()
                if goal is not None and goal(world):
                    self.incidents.append(Incident(WIN, WIN))
                    self.over = True
                elif lost is not None and lost(world):
                    self.deaths[self.cell_at(was_x, was_y)] += 1
                    self.over = self.restarted = True
        except Exception as error:
            self.fail(error)
        self.ticks += done
        return done

    def _test_of(self, given: Any) -> Test | None:
        """A class of event stands for the tick in which one is reported."""
        if isinstance(given, type) and issubclass(given, Event):
            return lambda world: self.events and any(isinstance(event, given) for event in self.events)
        test: Test | None = given
        return test

    def play(self, route: Iterable[Hold]) -> None:
        """Play on through incidents, for as long as the run lasts."""
        for move, ticks in route:
            while ticks > 0 and not self.over:
                ticks -= self.hold(move, ticks)

    # What a driver that checks more fills in.

    judge: Callable[[], None] | None = None  # called after each tick

    def careful_step(self) -> list[Event]:
        """The first and the last tick of a hold."""
        return self.parts.schedule.step(1)

    def begin_run(self, number: int) -> None:
        pass

    def fail(self, error: Exception) -> None:
        if self.parts.entities.closed:
            raise RuntimeError("the game closed its world, which a search must be able to restore") from None
        self.incidents.append(incident_of("error", error))
        self.over = True

    # Snapshots

    def keep(self) -> Kept | None:
        """To rigid items a snapshot is an input, so a state that has any is got back by replay."""
        return None if self.has_rigid() else self._keep()

    def state(self) -> State | None:
        """Return the state to compare a replay with, unless a bad value forbids that."""
        try:
            return self.parts.history.state()
        except (TypeError, ValueError):
            return None

    def own_key(self) -> Hashable:
        key = None if self.rules.key is None else self.rules.key(self.world)
        try:
            hash(key)
        except TypeError:
            raise TypeError(f"key must return something hashable, such as a tuple, got {key!r:.80}") from None
        return key

    def has_rigid(self) -> bool:
        return Rigid in self.parts.context.members

    def _keep(self) -> Kept:
        return Kept(self.parts.history.state(), self.parts.schedule.code(), self.players)

    def go_back(self, kept: Kept) -> None:
        self.players, self.over = kept.players, False
        self.parts.schedule.put_back(kept.code)
        self.parts.history.restore(kept.state)

    # Places

    def places(self) -> tuple[Place, ...]:
        return tuple([self._place(player) for player in self.players])

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Return the cell under the middle of the first player, were its top-left there."""
        size = self._table.get(self.players[0], {}).get(AABB)
        return self._cell(x, y) if size is None else self._cell(x + size.width / 2, y + size.height / 2)

    def center(self) -> tuple[float, float]:
        """Return where the first player's middle is, or was last seen."""
        parts = self._table.get(self.players[0], {})
        place, size = parts.get(Position), parts.get(AABB)
        if place is not None and abs(place.x) + abs(place.y) <= _checks.LIMIT:  # and so not NaN
            self._center = (
                place.x + (size.width / 2 if size else 0),
                place.y + (size.height / 2 if size else 0),
            )
        return self._center

    def middle(self, cell: Sequence[int]) -> tuple[float, float]:
        return (cell[0] + 0.5) * self.cell_size[0], (cell[1] + 0.5) * self.cell_size[1]

    def side_on(self) -> list[bool]:
        """Return whether each player runs and jumps."""
        tables = [self._table.get(player, {}) for player in self.players]
        return [Character in parts and self._falls(parts) for parts in tables]

    def _falls(self, parts: dict[type, Any]) -> bool:
        if Body not in parts or self.world.top_down:
            return False
        own_gravity = Character in parts and parts[Character].time_to_peak is not None
        return own_gravity or bool(self.world.gravity * parts[Body].gravity_scale)

    def _place(self, player: int) -> Place:
        parts = self._table.get(player)
        if parts is None or Position not in parts:
            return 0, 0, GONE
        position, size, box = parts[Position], parts.get(AABB), self.parts.space.box_of(player)
        if size is None:
            return *self._cell(position.x, position.y), GROUND
        holding_on = Character in parts and parts[Character]._mode != 0
        support = GROUND if box is None or box.grounded or holding_on or not self._falls(parts) else AIR
        parent = parts[Mount].parent if Mount in parts else None
        if parent is not None and parent < self._first_spawned:  # a later id depends on the way taken
            support = parent
        return *self._cell(position.x + size.width / 2, position.y + size.height / 2), support

    def _cell(self, x: float, y: float) -> tuple[int, int]:
        left, top, right, bottom = self.bounds
        column, row = x // self.cell_size[0], y // self.cell_size[1]
        if left <= column <= right and top <= row <= bottom:
            return int(column), int(row)
        return (left if column < left else right), (top if row < top else bottom)

    def _position(self) -> Position:
        position: Position = self._table.get(self.players[0], {}).get(Position) or Position(0, 0)
        return position

    def _notice(self, events: list[Event], was_x: float, was_y: float) -> None:
        """A game's own kind of death has no event that we know, but it too puts the player back."""
        died = False
        for event in events:
            if isinstance(event, Entered):
                if event.other in self.players or not self._could_enter(event.entity):
                    self.entered.add(event.entity)
            elif isinstance(event, DEATHS) and event.entity in self.players:
                died = True
        now, reach = self._position(), max(self.cell_size)
        moved = abs(now.x - was_x) + abs(now.y - was_y)
        homes = self._home, self._table.get(self.players[0], {}).get(Respawn) or self._home
        at_home = any(abs(now.x - home.x) + abs(now.y - home.y) <= reach for home in homes)
        restarted = (moved > LEAP * reach and (died or at_home)) or (died and at_home)
        if died or restarted:
            self.deaths[self.cell_at(was_x, was_y)] += 1
            self.restarted = self.restarted or restarted
            self.over = self.over or self.rules.mortal

    def _could_enter(self, sensor: int) -> bool:
        mask = getattr(self._table.get(sensor, {}).get(Sensor), "mask", -1)
        box = self.parts.space.box_of(self.players[0])
        return box is None or bool(mask & box.layer)

    def _follow_players(self) -> bool:
        """A game may restart a player as a new entity."""
        players, self.players = (
            self.players,
            reborn(self.world, self.players, self._kinds, self._first_spawned),
        )
        self.restarted = self.restarted or players != self.players
        return players != self.players


def incident_of(kind: str, error: BaseException) -> Incident:
    """Two errors are the same if they are of one class, and were raised by way of the same lines."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not any(f"ecs_platforms/{part}" in frame.filename.replace("\\", "/") for part in _OURS)
    ]
    where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else ""
    summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    details = "".join([*traceback.format_list(frames), *traceback.format_exception_only(error)])
    return Incident(kind, f"{type(error).__name__} {where}", summary, details)


_OURS = ("world/", "headless/", "testing/", "_engine/", "components/", "systems/")


def _grid_of(world: World, player: int) -> tuple[tuple[float, float], tuple[int, int, int, int]]:
    """Return the size of the cells that tell places apart, and the first and last of those."""
    size = world.get(player, AABB) if world.has(player, AABB) else AABB(16, 16)
    side = max(size.width, size.height)
    boxes = [(place.x, place.y, 0.0, 0.0) for _, (place,) in world.query(Position)]
    boxes += [(place.x, place.y, box.width, box.height) for _, (place, box) in world.query(Position, AABB)]
    width, height, margin = side, side, 4 * MARGIN
    if world.tiles is not None:
        width, height, margin = world.tiles.tile_width, world.tiles.tile_height, MARGIN
        while min(width, height) * 4 <= side:  # tiles that are tiny beside the player
            width, height = 2 * width, 2 * height
        boxes.append(world.tiles.bounds)
    boxes = boxes or [(0, 0, 0, 0)]
    return (width, height), (
        int(min(x for x, _, _, _ in boxes) // width) - margin,
        int(min(y for _, y, _, _ in boxes) // height) - margin,
        int(max(x + across for x, _, across, _ in boxes) // width) + margin,
        int(max(y + down for _, y, _, down in boxes) // height) + margin,
    )
