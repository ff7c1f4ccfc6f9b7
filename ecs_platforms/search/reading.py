"""Reading a world's situation. It is done after each hold, so only what has changed is looked into."""

import copy
import dataclasses
import enum
import math
from collections.abc import Iterable, Mapping, Set
from typing import Any, Final, final

from .._engine.core.checks import is_ours
from .._engine.state.contents import Unstorable
from .._engine.state.digests import value_hash
from .._engine.state.forms import form_of, take_apart
from ..components._grid import Cells
from ..components.actions import Script
from ..components.bodies import Body, Kinematic, Respawn, Sensor
from ..components.characters import Character
from ..components.interface import Anchor, Choice, Text
from ..components.motion import AABB, Position
from ..components.paths import Timer
from .driver import Driver
from .facts import GATE, HASHED, PICKUP, SPAWNED, STATUS, STOCK, THING, TILE, Facts, Step, Variable
from .movables import Movables, is_solid
from .moves import IDLE

PLAIN: Final = frozenset({type(None), bool, int, str, bytes})
COUNTED: Final = (Sensor, Kinematic, Body)  # of our own components, those whose coming and going matters
# The fields of our own components that are part of the rules.
OUR_FIELDS: Final[dict[type, tuple[str, ...]]] = {
    Script: ("_runs",),
    Timer: ("running",),
    Choice: ("options", "disabled"),
}
PLAYERS_FIELDS: Final[dict[type, tuple[str, ...]]] = {
    Character: ("jump_height", "run_speed", "extra_jumps", "wall_jump", "ledge_grab"),
    AABB: ("width", "height"),
    Respawn: ("x", "y"),
}
DEEPEST: Final = 3  # containers inside a component that are taken apart
MOST_PARTS: Final = 64  # of a container that is taken apart
IDLE_LOOKS: Final = 24
IDLE_TICKS: Final = 5
GATE_WORTH: Final = 2.0
BUILT_WORTH: Final = 0.5  # of a tile that has become solid, which may be a bridge or a waste
FIELD_WORTH: Final = 0.6  # of a change in a thing, beside its being gone
UNREAD: Final = object()


@final
class Slot:
    """A variable, and its value when it was last read."""

    def __init__(self, variable: Variable, attribute: str) -> None:
        self.variable: Final = variable
        self.attribute: Final = attribute  # empty for the whole component
        self.last: Any = UNREAD
        self.bits = 0
        self.reserve = 0.0


@final
class Watch:
    """One class of components, and the entities that have it."""

    def __init__(self, kind: type, at_start: Iterable[int]) -> None:
        self.kind: Final = kind
        self.at_start: Final = frozenset(at_start)
        self.ids: list[int] = [-1]
        self.slots: list[tuple[Any, list[Slot]]] = []  # by entity
        self.known: Final[dict[int, list[Slot]]] = {}  # for those that were there at the start
        self.membership = 0
        self.bits = 0
        self.reserve = 0.0


@final
class FactReader:
    def __init__(self, driver: Driver, facts: Facts) -> None:
        self.facts: Final = facts
        self.reserve = 0.0  # how much fuel, health and the like there was at the latest read
        self._driver: Final = driver
        self._table: Final = driver.table
        self._first_new: Final = driver.players.first_new
        self._watches: Final[dict[type, Watch]] = {}
        self._met = 0
        self._watch_new_kinds(True)
        self._solids: Final = {entity for entity, parts in self._table.items() if is_solid(parts)}
        self.movables: Final = Movables(driver, facts, self.things())
        self._player: Final = [
            [Slot(facts.variable(f"{kind.__name__}.{name}", one, THING, 0.5), name) for name in names]
            for one in driver.game.players
            for kind, names in PLAYERS_FIELDS.items()
        ]
        self._gravity: Final = facts.variable("gravity", 0, STOCK)
        self._halt: Final = facts.variable("halted", 0, STATUS)
        self._tiles_at_start: Final = driver.start.state.globals.cells
        self._tiles = self._tiles_at_start
        self._tile_bits = 0
        self._held = 0.0  # the reserve in the value that is being read

    def calibrate(self) -> None:
        """Watch the game with nobody playing. What keeps changing then is no sign of progress."""
        driver, facts = self._driver, self.facts
        before = past = self.read()
        for look in range(IDLE_LOOKS):
            driver.hold((IDLE,) * len(driver.players.current), IDLE_TICKS)
            if driver.over:
                break
            after = self.read()
            facts.note(before, after, past, Step(IDLE_TICKS, 0, False, False, False))
            before, past = after, past | after
            if 2 * look >= IDLE_LOOKS:  # crates have come to rest by now
                self.movables.look_idly()
        self.movables.settle()
        facts.idle = False
        self.revise()
        driver.go_back(driver.start)

    def revise(self) -> None:
        self.facts.revise()
        for watch in self._watches.values():
            watch.ids = [-1]
            watch.known.clear()
        for slots in self._player:
            for slot in slots:
                slot.last = UNREAD
        self._tiles, self._tile_bits = self._tiles_at_start, 0

    def read(self) -> int:
        driver = self._driver
        driver.entities.sync_quietly()
        if len(driver.space.met) != self._met:
            self._watch_new_kinds(False)
        situation, self.reserve = self._of_tiles() | self._of_players(), 0.0
        for watch in self._watches.values():
            situation |= self._of_watch(watch)
            self.reserve += watch.reserve
        return situation | self.movables.read()

    def things(self) -> list[int]:
        """Return the entities that a player may have business with."""
        found: set[int] = set()
        for kind in self._watches:
            if kind is not Kinematic and kind not in OUR_FIELDS:
                found.update(self._driver.entities.holders(kind))
        players = self._driver.players.current
        return [one for one in sorted(found) if Position in self._table[one] and one not in players]

    # Components

    def _watch_new_kinds(self, at_start: bool) -> None:
        met, entities = self._driver.space.met, self._driver.entities
        self._met = len(met)
        for kind in sorted(met - set(self._watches), key=repr):
            if kind in COUNTED or kind in OUR_FIELDS or not is_ours(kind):
                self._watches[kind] = Watch(kind, entities.holders(kind) if at_start else [])

    def _role_of(self, watch: Watch, entity: int) -> int:
        parts = self._table[entity]
        if watch.kind in OUR_FIELDS:
            return STATUS
        if entity in self._driver.players.current:
            return STOCK
        if entity >= self._first_new:
            return STATUS
        is_placed = Position in parts and Text not in parts and Anchor not in parts
        return THING if is_placed or len(watch.at_start) > 2 else STOCK

    def _of_watch(self, watch: Watch) -> int:
        ids, kind, changed = self._driver.entities.holders(watch.kind), watch.kind, False
        if ids != watch.ids:
            watch.ids, changed = ids.copy(), True
            watch.membership = 0 if kind in OUR_FIELDS else self._of_owners(watch)
            watch.slots = [(one, slots) for one in ids if (slots := self._slots_of(watch, one))]
        for entity, slots in watch.slots:
            component = self._table[entity][kind]
            for slot in slots:
                value = getattr(component, slot.attribute, None) if slot.attribute else component
                if value is not slot.last and self._update(slot, value):
                    changed = True
        if changed:
            watch.bits, watch.reserve = watch.membership, 0.0
            for _, slots in watch.slots:
                for slot in slots:
                    watch.bits |= slot.bits
                    watch.reserve += slot.reserve
        return watch.bits

    def _of_owners(self, watch: Watch) -> int:
        """One of many coins is a smaller step than the only key, and a level that is built anew is none."""
        facts, name, bits, spawned = self.facts, watch.kind.__name__, 0, 0
        worth, owners = 1.0 / math.sqrt(max(len(watch.at_start), 1)), set(watch.ids)
        worth *= 0.25 if watch.kind in COUNTED else 1.0
        for entity in sorted(owners.symmetric_difference(watch.at_start)):
            if entity >= self._first_new:
                spawned += 1
            else:
                role, times = (GATE, GATE_WORTH) if entity in self._solids else (PICKUP, 1.0)
                if entity in self._driver.game.players:
                    role, times = STOCK, 1.0 if entity in owners else -1.0
                bit = facts.bit(facts.variable(name, entity, role), entity in owners)
                for fact in facts.of(bit):
                    fact.worth = worth * times
                bits |= bit
        if spawned:
            bit = facts.bit(facts.variable(f"{name}#", SPAWNED, STATUS), spawned)
            for fact in facts.of(bit):  # the fewer are left of a wave of enemies, the better
                fact.worth = -worth * min(spawned, len(watch.at_start)) or 0.5 * worth / spawned
            bits |= bit
        return bits

    def _slots_of(self, watch: Watch, entity: int) -> list[Slot]:
        slots = watch.known.get(entity)
        if slots is not None:
            return slots
        kind, facts, subject, role = watch.kind, self.facts, entity, self._role_of(watch, entity)
        if entity >= self._first_new:
            players, swarm = self._driver.players, facts.facets.get((f"{kind.__name__}#", STATUS))
            subject = players.first[players.current.index(entity)] if role == STOCK else SPAWNED
            if role != STOCK and swarm is not None and swarm.muted:
                return []
        worth = 1.0 if role == STOCK else FIELD_WORTH / math.sqrt(max(len(watch.at_start), 1))
        worth = 0.0 if role == STATUS else worth
        slots = [
            Slot(facts.variable(f"{kind.__name__}.{name}".rstrip("."), subject, role, worth), name)
            for name in _fields_of(kind)
        ]
        if entity < self._first_new:
            watch.known[entity] = slots
        return slots

    def _update(self, slot: Slot, value: Any) -> bool:
        """Return whether anything has changed."""
        kind, variable, before, reserve = type(value), slot.variable, slot.bits, slot.reserve
        self._held = 0.0
        if kind in PLAIN or kind is float:
            slot.last, slot.bits = value, self._of_value(variable, value, 0)
        elif variable.facet.name == "Script._runs":
            slot.last, slot.bits = value, 0
            for run in value:
                step = run[1].verb if len(run) == 2 else run[3] or (run[1].verb, run[2] and run[2][1])
                slot.bits |= self.facts.bit(variable, step)
        else:
            is_flat = kind in (list, set, dict, tuple) and _is_flat(value)
            if is_flat and kind is type(slot.last) and value == slot.last:
                return False
            slot.last = copy.copy(value) if is_flat or isinstance(value, enum.Enum) else UNREAD
            slot.bits = self._of_value(variable, value, 0)
        slot.reserve = self._held
        return slot.bits != before or slot.reserve != reserve

    def _of_value(self, variable: Variable, value: Any, depth: int) -> int:
        facts, kind = self.facts, type(value)
        if (kind is int or kind is float) and not variable.facet.tally and 0 <= value < 1e15:
            if variable.role == STOCK:
                self._held += math.log1p(value)
            elif variable.role == THING and variable.facet.muted and kind is int:  # such as a boss's health
                self._held += -math.log1p(value) if variable.facet.falls else math.log1p(value)
        if kind in PLAIN or kind is float or variable.facet.muted:
            return facts.bit(variable, value if kind is not float or value == value else "nan")
        if isinstance(value, enum.Enum):
            return facts.bit(variable, str(value))
        bits, form = 0, form_of(kind)
        named: Iterable[tuple[str, Any]] = ()
        if depth < DEEPEST and form.storable and form.contents is None:
            parts: list[Any] = []
            named = zip(take_apart(value, form, parts).names, parts, strict=True)
        elif depth < DEEPEST and isinstance(value, Mapping) and _is_named(value):
            named = [(name, value[name]) for name in sorted(value)]
        elif isinstance(value, Set) and len(value) <= MOST_PARTS:
            named = [(member, True) for member in sorted([_text(one) for one in value])]
        else:
            return facts.bit(variable, _text(value))
        for name, part in named:
            variable.parts.add(name)
            if len(variable.parts) > 2 * MOST_PARTS:  # its members come and go
                facts.mute(variable.facet, True)
                return 0
            inner = facts.variable(
                f"{variable.facet.name}.{name}", variable.subject, variable.role, variable.worth
            )
            bits |= self._of_value(inner, part, depth + 1)
        return bits

    # Players and tiles

    def _of_players(self) -> int:
        driver, index = self._driver, 0
        bits = self.facts.bit(self._gravity, str(driver.space.gravity))
        if driver.is_halted():
            bits |= self.facts.bit(self._halt, True)
        for player in driver.players.current:
            parts = self._table.get(player)
            for kind in PLAYERS_FIELDS:
                component = None if parts is None else parts.get(kind)
                for slot in self._player[index] if component is not None else []:
                    value = getattr(component, slot.attribute)
                    if value != slot.last:
                        slot.last, slot.bits = value, self.facts.bit(slot.variable, str(value))
                    bits |= slot.bits
                index += 1
        return bits

    def _of_tiles(self) -> int:
        first = self._tiles_at_start
        if first is None:
            return 0
        cells = self._driver.space.grid.copy_cells()
        if cells is not self._tiles:
            self._tiles, self._tile_bits = cells, 0
            changed = _changed(first, cells)
            for index in changed:
                worth = BUILT_WORTH if cells.at(index).tile.solid else GATE_WORTH
                variable = self.facts.variable(TILE, index, GATE, worth / math.sqrt(len(changed)))
                self._tile_bits |= self.facts.bit(variable, cells.at(index).key)
        return self._tile_bits


def _changed(first: Cells, cells: Cells) -> list[int]:
    if cells.layout != first.layout:
        return []
    is_logged = cells.base is first.base
    suspects = sorted({*first.edits, *cells.edits} if is_logged else range(len(cells.base)))
    return [index for index in suspects if cells.at(index).key != first.at(index).key]


def _fields_of(kind: type) -> tuple[str, ...]:
    """The name is empty for the whole component."""
    if is_ours(kind):
        return OUR_FIELDS.get(kind, ())
    return tuple(form_of(kind).fields) if dataclasses.is_dataclass(kind) else ("",)


def _is_flat(container: Any) -> bool:
    members = container.values() if type(container) is dict else container
    return len(container) <= MOST_PARTS and all(type(one) in PLAIN for one in members)


def _is_named(mapping: Mapping[Any, Any]) -> bool:
    return len(mapping) <= MOST_PARTS and all(type(name) is str for name in mapping)


def _text(value: object) -> str:
    """Return what equal values share in any process. It is empty for what is no state."""
    if type(value) is str:
        return value
    try:
        return HASHED + value_hash(value).hex()
    except Unstorable:
        return ""
