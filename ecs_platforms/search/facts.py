"""Reading the facts that tell states apart, and giving up on those that change too freely.

A fact is (facet, subject, value), such as ("Door.open", 7, True). A *situation* is a set of facts, held as
the bits of an integer, so that sets are quick to compare and small to keep.
"""

import dataclasses
import enum
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from functools import cache
from typing import Any

from .._engine.core.checks import is_ours
from .._engine.state.contents import Unstorable
from .._engine.state.digests import value_hash
from .._engine.state.forms import form_of, take_apart
from ..components._grid import Cells
from ..components.bodies import Body, Kinematic, Respawn, Sensor
from ..components.characters import Character
from ..components.motion import AABB, Position
from ..components.paths import PathFollow, Timer
from .driver import Driver
from .moves import IDLE

Fact = tuple[str, Hashable, Hashable]

MAJOR_VALUES = 4  # of one subject. A later one is news once, and not again in every place.
MOST_VALUES = 40  # then the facet is a counter or a timer
MOST_RESTLESS_VALUES = 4  # while nobody plays
MOST_FACTS = 1000  # of one facet. Each makes every situation a bit longer.
SHORTEST_TIMING = 3  # ticks. A field may well change by 1 or 2 for other reasons.
PUSHED = "pushed to"  # the facet whose values all count, however many

PLAIN = frozenset({type(None), bool, int, str, bytes})
COUNTED = (Sensor, Kinematic, Body)  # of our own components, those whose coming and going matters
DEEPEST = 3  # containers inside a component that are taken apart
MOST_PARTS = 64  # of a dict or a set that is taken apart
MOST_REMEMBERED = 20_000
IDLE_LOOKS, IDLE_TICKS = 24, 5
SPAWNED = 0  # stands for any entity that came later: its id depends on the way taken


class Facts:
    def __init__(self) -> None:
        self.bits: dict[Fact, int] = {}
        self.listed: list[Fact] = []
        self.minor = 0
        self.muted: set[str] = set()  # of these facets, only a number's sign counts
        self.noisy: set[str] = set()  # to be muted
        self.most_values = MOST_RESTLESS_VALUES
        self.tallies: set[str] = set()  # facets that count deaths, all of whose facts are minor
        self._timed: dict[str, int] = {}  # the ticks with which a facet has once kept time
        self._sizes = Counter[str]()
        self._values: dict[tuple[str, Hashable], int] = {}

    def bit(self, fact: Fact) -> int:
        bit = self.bits.get(fact)
        if bit is None:
            facet, subject, _ = fact
            if self._sizes[facet] >= MOST_FACTS:
                return 0
            self._sizes[facet] += 1
            bit = self.bits[fact] = 1 << len(self.listed)
            self.listed.append(fact)
            count = self._values[facet, subject] = self._values.get((facet, subject), 0) + 1
            if facet in self.tallies:
                self.minor |= bit
            if facet != PUSHED and facet not in self.muted:
                if count > MAJOR_VALUES:
                    self.minor |= bit
                if count > self.most_values:
                    self.noisy.add(facet)
        return bit

    def rough(self, facet: str, subject: Hashable, value: object) -> int:
        """Whether a timer is running, or any ammunition is left, may matter though its value does not."""
        if isinstance(value, int | float) and not facet.endswith("#"):
            return self.bit((facet, subject, "above 0" if value > 0 else "below 0" if value < 0 else "0"))
        return 0

    def note_time(self, before: int, after: int, ticks: int, tick_rate: float) -> None:
        """A number that twice changes by just the time that has passed is a timer, however short."""
        if ticks < SHORTEST_TIMING:
            return
        old = {(facet, subject): value for facet, subject, value in self.of(before & ~after)}
        for facet, subject, value in self.of(after & ~before):
            was = old.get((facet, subject))
            if "." in facet and isinstance(value, int | float) and isinstance(was, int | float):
                passed = ticks / tick_rate if isinstance(value, float) else ticks
                if _differ_by(was, value, passed) and self._timed.setdefault(facet, ticks) != ticks:
                    self.noisy.add(facet)

    def note_death(self, changes: int) -> None:
        """A level is no new one for having been died in."""
        counters = {facet for facet, _, value in self.of(changes) if type(value) is int and "." in facet}
        if new := counters - self.tallies:
            self.tallies |= new
            self.minor |= sum(bit for fact, bit in self.bits.items() if fact[0] in new)

    def mute(self) -> Callable[[int], int]:
        """Mute the noisy facets, and return a function that rewrites a situation from before."""
        noisy, self.noisy = self.noisy, set()
        self.muted |= noisy
        for facet in noisy:
            self._sizes[facet] = 0
        changes = {self.bits[fact]: self.rough(*fact) for fact in list(self.listed) if fact[0] in noisy}
        mask = sum(changes)
        rewritten = cache(lambda bits: sum({changes[bit] for bit in bits_of(bits)}))
        return lambda situation: situation & ~mask | rewritten(situation & mask)

    def of(self, situation: int) -> list[Fact]:
        return [self.listed[bit.bit_length() - 1] for bit in bits_of(situation)]


def _differ_by(one: float, other: float, gap: float) -> bool:
    """An integer may be too large for a float."""
    return max(abs(one), abs(other)) < 1e15 and math.isclose(abs(one - other), gap)


def bits_of(situation: int) -> Iterator[int]:
    while situation:
        lowest = situation & -situation
        yield lowest
        situation ^= lowest


def _counted(kinds: Iterable[type]) -> list[type]:
    return sorted((one for one in kinds if one in COUNTED or not is_ours(one)), key=repr)


class FactReader:
    """Reads a world's situation: the slow-changing parts of its state."""

    def __init__(self, driver: Driver, facts: Facts) -> None:
        self.facts = facts
        self._driver, self._world = driver, driver.world
        self._table, self._holders = driver.parts.context.entities, driver.parts.entities.holders
        self._first_new = driver.players.first_new
        self._at_start = {kind: frozenset(self._holders(kind)) for kind in _counted(driver.parts.space.met)}
        self._fields: dict[type, list[tuple[str, str]] | None] = {}
        self._kinds: tuple[type, ...] = ()
        self._watched: list[type] = []
        self._memberships: dict[tuple[type, frozenset[int]], int] = {}
        self._tiles_at_start = self._tiles = driver.start.state.globals.cells
        self._tile_bits = 0
        self._still: list[int] = []  # entities that move only when something is done

    def calibrate(self) -> None:
        """Watch the game with nobody playing. What keeps changing then is no sign of progress."""
        driver, facts = self._driver, self.facts
        movable = [
            entity
            for entity, parts in self._table.items()
            if Position in parts and entity not in driver.players.current and _may_be_moved(parts)
        ]
        seen: dict[int, set[object]] = {entity: set() for entity in movable}
        for look in range(IDLE_LOOKS):
            driver.hold((IDLE,) * len(driver.players.current), IDLE_TICKS)
            if driver.over:
                break
            self.read()
            for entity in movable if 2 * look >= IDLE_LOOKS else ():  # crates have settled by now
                position = self._table.get(entity, {}).get(Position)
                seen[entity].add(position and (position.x, position.y))
        self._still = [entity for entity in movable if len(seen[entity]) <= 1]
        facts.mute()
        facts.most_values = MOST_VALUES
        driver.go_back(driver.start)

    def read(self) -> int:
        self._driver.parts.entities.sync_quietly()
        if self._kinds != (kinds := tuple(self._driver.parts.space.met)):
            self._kinds = kinds
            self._watched = _counted({*self._at_start, *kinds})
        situation = self._of_tiles() | self._of_players() | self._of_moved()
        for kind in self._watched:
            owners = frozenset(self._holders(kind))
            bits = self._memberships.get((kind, owners))
            situation |= self._of_owners(kind, owners) if bits is None else bits
            if self._fields.get(kind, True):
                situation |= self._of_components(kind, owners)
        return situation

    def forget(self) -> None:
        """Facets have been muted."""
        self._memberships.clear()
        self._tiles, self._tile_bits = self._tiles_at_start, 0

    def _of_owners(self, kind: type, owners: frozenset[int]) -> int:
        name, bits = kind.__name__, 0
        changed = sorted(owners ^ self._at_start.get(kind, frozenset()))
        spawned = sum(entity >= self._first_new for entity in changed)
        for entity in changed[: len(changed) - spawned]:
            bits |= self.facts.bit((name, entity, entity in owners))
        if spawned:
            bits |= self._of_value(f"{name}#", SPAWNED, spawned, 0)
        if len(self._memberships) > MOST_REMEMBERED // (1 + len(owners) // 16):
            self._memberships.clear()
        self._memberships[kind, owners] = bits
        return bits

    def _of_components(self, kind: type, owners: frozenset[int]) -> int:
        if kind not in self._fields:
            self._fields[kind] = _fields_of(kind)
        fields, table, known, bits = self._fields[kind], self._table, self.facts.bits, 0
        muted, first_new = self.facts.muted, self._first_new
        swarm = f"{kind.__name__}#" in muted
        for entity in sorted(owners) if fields else ():
            subject = entity if entity < first_new else SPAWNED
            if subject == SPAWNED and swarm:
                break
            component = table[entity][kind]
            for facet, name in fields or ():
                value = getattr(component, name, None) if name else component
                bit = known.get((facet, subject, value)) if type(value) in PLAIN and facet not in muted else 0
                bits |= bit or self._of_value(facet, subject, value, 0)
        return bits

    def _of_value(self, facet: str, subject: Hashable, value: Any, depth: int) -> int:
        facts, kind = self.facts, type(value)
        if facet in facts.muted:
            return facts.rough(facet, subject, value)
        if kind in PLAIN or kind is float:
            return facts.bit((facet, subject, value if value == value else "nan"))
        if isinstance(value, enum.Enum):
            return facts.bit((facet, subject, repr(value)))
        bits, form = 0, form_of(kind)
        if depth < DEEPEST and form.storable and form.contents is None:
            parts: list[Any] = []
            for name, part in zip(take_apart(value, form, parts).names, parts, strict=True):
                bits |= self._of_value(f"{facet}.{name}", subject, part, depth + 1)
        elif depth < DEEPEST and isinstance(value, Mapping) and _is_named(value):
            for name in sorted(value):
                bits |= self._of_value(f"{facet}.{name}", subject, value[name], depth + 1)
        elif isinstance(value, Set) and len(value) <= MOST_PARTS:
            for text in sorted(map(_text, value)):
                bits |= facts.bit((facet, subject, text))
        else:
            bits = facts.bit((facet, subject, _text(value)))
        return bits

    def _of_players(self) -> int:
        bits = 0
        for index, player in enumerate(self._driver.players.current):
            parts = self._table.get(player, {})
            character, size, respawn = parts.get(Character), parts.get(AABB), parts.get(Respawn)
            values = (
                character and (character.jump_height, character.run_speed, character.extra_jumps),
                character and (bool(character.wall_jump), bool(character.ledge_grab)),
                size and (size.width, size.height),
                respawn and (respawn.x, respawn.y),
                Timer in parts and bool(parts[Timer].running),
                self._world.gravity,
            )
            bits |= self._of_plain("player", index, values)
        return bits

    def _of_moved(self) -> int:
        table, (width, height), bits = self._table, self._driver.locator.cell_size, 0
        for entity in self._still:
            parts = table.get(entity)
            if parts is None or Position not in parts:
                continue
            follow = parts.get(PathFollow)
            if follow is not None:
                bits |= self._of_plain("path", entity, follow.node if follow.stopped else -1)
                continue
            position, body = parts[Position], parts.get(Body)
            cell = (position.x + width / 2) // width, (position.y + height / 2) // height
            pushed = body is not None and body.pushable
            bits |= self._of_plain(PUSHED if pushed else f"place of {entity}", entity, cell)
        return bits

    def _of_plain(self, facet: str, subject: Hashable, value: Hashable) -> int:
        facts, fact = self.facts, (facet, subject, value)
        return 0 if facet in facts.muted else facts.bits.get(fact) or facts.bit(fact)

    def _of_tiles(self) -> int:
        first = self._tiles_at_start
        if first is None or self._world.tiles is None:
            return 0
        cells = self._driver.parts.space.grid.copy_cells()
        if cells is not self._tiles:
            self._tiles, self._tile_bits = cells, 0
            for index in _changed(first, cells):
                self._tile_bits |= self._of_plain("tile", index, cells.at(index).key)
        return self._tile_bits


def _changed(first: Cells, cells: Cells) -> list[int]:
    if cells.layout != first.layout:
        return []
    suspects = sorted({*first.edits, *cells.edits}) if cells.base is first.base else range(len(cells.base))
    return [index for index in suspects if cells.at(index).key != first.at(index).key]


def _may_be_moved(parts: dict[type, Any]) -> bool:
    """A pickup is left out, as there may be thousands."""
    solid = Body in parts or Kinematic in parts
    return solid or (Sensor not in parts and not all(map(is_ours, parts)))


def _fields_of(kind: type) -> list[tuple[str, str]] | None:
    """Return each facet of a class with its attribute's name, which is empty for the whole component."""
    form = form_of(kind)
    if is_ours(kind):
        return None
    if dataclasses.is_dataclass(kind):
        return [(f"{kind.__name__}.{name}", name) for name in form.fields]
    return [(kind.__name__, "")]


def _is_named(mapping: Mapping[Any, Any]) -> bool:
    return len(mapping) <= MOST_PARTS and all(type(name) is str for name in mapping)


def _text(value: object) -> str:
    """Return what equal values share in any process. It is empty for what is no state."""
    try:
        return value_hash(value).hex()
    except Unstorable:
        return ""
