"""Checking a run against the laws, and that no rollback, restore or order of a set changes a game."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice, repeat

from .._engine.state.freezing import Handle
from .._engine.state.world_state import State, origins
from .._laws.checker import LawBroken, unrepeated, watching
from ..components import _checks
from ..components.characters import Controls
from ..components.events import Event
from ..world import World
from ..world._players import Input, Move, Players, find_player, play
from ..world._snapshots import differences
from ..world._world import internals

OUTSIDE = "is some state kept outside components, or does the game read a clock or `random`?"
SHUFFLES = 16  # tries at giving a set another order


def check_laws(
    world: World,
    ticks: int,
    *,
    controls: Iterable[Controls] | None = None,
    player: int | None = None,
    repeatable: bool = True,
) -> list[Event]:
    """Do as `world.step(ticks)` does, but raise `LawBroken` at the first tick that breaks a law.

    `controls` steer `player`, one a tick, and the last stays held. Your own code runs once, as in `step`. If
    none takes part in a tick, that is first run on trial to judge Repeatable; `repeatable=False` saves that.
    """
    if not isinstance(world, World):
        raise TypeError(f"check_laws() takes a World, got a {type(world).__name__}")
    ticks = _checks.whole("ticks", ticks, 0)
    players, moves = _steering(world, controls, player, ticks)
    events: list[Event] = []
    with watching(world, repeatable):
        for latest in play(world, players, moves):
            events += latest
            if internals(world).entities.closed:
                break
    return events


def _steering(
    world: World, controls: Iterable[Controls] | None, player: int | None, ticks: int
) -> tuple[Players, Iterator[Move]]:
    """Return whom to steer, and a move for each tick. Those after the last of `controls` are empty."""
    if isinstance(controls, Controls):
        raise TypeError(
            "controls must be a list with one Controls a tick; to hold one, write [Controls(...)]"
        )
    if controls is None:
        return Players(world, ()), repeat((), ticks)
    moves = chain(((Input.of(one),) for one in controls), repeat(()))
    return Players(world, (find_player(world, player),)), islice(moves, ticks)


def check_repeatable(
    build: Callable[[], World],
    ticks: int,
    *,
    controls: Iterable[Controls] | None = None,
    player: int | None = None,
) -> None:
    """Raise `LawBroken` unless a game has all its state in its world.

    `build()` returns a new world with its systems and handlers. One is run for `ticks`, and others must keep
    pace with it: one that rolls back and runs every tick twice, some that are restored from it on the way,
    and one whose sets are reordered. `controls` and `player` are as for `check_laws`.
    """
    __tracebackhide__ = True
    if not callable(build):
        raise TypeError(f"build must be a function that returns a new World, got a {type(build).__name__}")
    ticks = _checks.whole("ticks", ticks, 0)
    if controls is not None and not isinstance(controls, Controls):
        controls = list(islice(controls, ticks))
    runs = _Runs(build, ticks, controls, player)
    runs.compare(runs.plain(0), f"a second build differs from the first; {OUTSIDE}")
    runs.compare(runs.rolled_back(), f"rolling back one tick and running it again changes the run; {OUTSIDE}")
    # Two that follow each other cannot both fall on the beat of a hidden counter.
    for start in sorted({1, ticks // 4, ticks // 2, ticks // 2 + 1, 3 * ticks // 4} & {*range(1, ticks)}):
        tick = runs.expected[start].globals.now - 1
        runs.compare(
            runs.plain(start), f"a fresh build, restored at tick {tick}, differs from the first; {OUTSIDE}"
        )
    for name in sorted({name for state in runs.expected for name, _ in _sets_in(state)}):
        runs.compare(
            runs.plain(0, name), f"the run depends on the order of the set in {name}; sort it first", True
        )
    if runs.failure is not None:
        raise runs.failure


Run = Iterator[tuple[int, World, State]]  # after each count of ticks


class _Runs:
    """Each run is held against the first. The earliest difference is the one to report."""

    def __init__(
        self, build: Callable[[], World], ticks: int, controls: Iterable[Controls] | None, player: int | None
    ) -> None:
        self._build, self._ticks, self._controls, self._player = build, ticks, controls, player
        self._built: list[World] = []
        self._failed_after = ticks + 1
        self.failure: LawBroken | None = None
        self.expected: list[State] = [state for _, _, state in self.plain(0)]

    def compare(self, run: Run, cause: str, sure: bool = False) -> None:
        """A cause that is `sure` is better than a guess at the same tick."""
        for done, world, state in run:
            if done >= self._failed_after + sure:
                return
            if found := differences(state, self.expected[done], by_value=True):
                self.failure, self._failed_after = unrepeated(world, found, cause), done
                return

    def plain(self, start: int, reordered: str | None = None) -> Run:
        world, chance = self._new_world(), random.Random(0)
        history, (players, moves) = internals(world).history, self._steering(world)
        ticks = play(world, players, islice(moves, start, None))
        if start:
            history.restore(self.expected[start], own_map=True)
        for done in range(start, self._ticks + 1):
            state = history.state_to_keep("snapshot")  # every run takes all, as rigid items notice them
            yield done, world, state
            if done < self._ticks:
                for name, reorder in _sets_in(state) if reordered else ():
                    if name == reordered:
                        reorder(chance)
                next(ticks)

    def rolled_back(self) -> Run:
        world = self._new_world()
        history, (players, moves) = internals(world).history, self._steering(world)
        for done, move in enumerate(moves, 1):
            before = history.state_to_keep("snapshot")
            next(play(world, players, [move]))
            yield done, world, history.state()
            history.restore(before)
            try:
                next(play(world, players, [move]))
            except Exception as error:
                raise unrepeated(
                    world, [], f"a tick that was rolled back raised {error!r}; {OUTSIDE}"
                ) from error
            yield done, world, history.state()

    def _steering(self, world: World) -> tuple[Players, Iterator[Move]]:
        return _steering(world, self._controls, self._player, self._ticks)

    def _new_world(self) -> World:
        world = self._build()
        if not isinstance(world, World) or world in self._built:
            raise TypeError(f"build must return a new World each time, got {world!r}")
        self._built.append(world)
        return world


def _sets_in(state: State) -> list[tuple[str, Callable[[random.Random], None]]]:
    """Return the name of each field that holds a set, and what gives that another order."""
    sets, found = [], []
    for handle, node in zip(state.graph.handles, state.graph.nodes, strict=True):
        schema = node.schema
        if schema.form.base is set and len(node.items) > schema.count + 1:
            sets.append(handle)
        for name, item in zip(schema.names, node.items, strict=False):
            if isinstance(item, Handle) and type(item.live) is frozenset and len(item.live) > 1:
                found.append((f"{schema.kind.__name__}.{name}", partial(_replace, handle.live, name)))
    places = origins(state) if sets else {}
    named = [
        (".".join(places[handle][1:]).removesuffix("."), partial(_reorder, handle.live)) for handle in sets
    ]
    return [*named, *found]


class _Collider:
    """Takes a member's place in a set's table for a moment, as an earlier member may have done."""

    def __init__(self, member: object) -> None:
        self._hash = hash(member)

    def __hash__(self) -> int:
        return self._hash


def _colliders(order: list[object], chance: random.Random) -> list[_Collider]:
    """A few push a member to a slot nearby, and a crowd makes it jump."""
    crowded = chance.choices(order, k=1) * chance.randrange(30)
    return [
        _Collider(member) for member in chance.choices(order, k=chance.randrange(2 * len(order))) + crowded
    ]


def _reorder(members: set[object], chance: random.Random) -> None:
    order = list(members)
    for _ in range(SHUFFLES):
        colliders = _colliders(order, chance)
        members.clear()
        members.update(colliders, chance.sample(order, len(order)))
        for collider in colliders:
            members.remove(collider)
        if list(members) != order:
            return


def _replace(holder: object, name: str, chance: random.Random) -> None:
    """A frozenset cannot be reordered, so its holder gets an equal one."""
    members: frozenset[object] = getattr(holder, name)
    order = list(members)
    for _ in range(SHUFFLES):
        colliders = _colliders(order, chance)
        other = frozenset(colliders) ^ frozenset([*colliders, *chance.sample(order, len(order))])
        if list(other) != order and not isinstance(holder, tuple):
            object.__setattr__(holder, name, other)
            return
