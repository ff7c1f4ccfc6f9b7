"""Repeatable, for a whole game: a run must go on alike in a fresh build."""

from collections.abc import Callable, Iterable, Iterator

from .._engine.state.world_state import State
from ..components import _checks
from ..components.characters import Controls
from ..world import World
from ..world._differences import differences
from ..world._world import internals
from ._checking import steering
from ._failure import LawBroken, unrepeated


def check_repeatable(
    build: Callable[[], World],
    ticks: int,
    *,
    controls: Iterable[Controls] | None = None,
    player: int | None = None,
) -> None:
    """Raise `LawBroken` unless a game has all its state in its world.

    `build()` returns a new world with its systems and handlers. One is run for `ticks`. Others are
    restored from it along the way, and must keep pace. `controls` and `player` are as for `check_laws`.
    """
    __tracebackhide__ = True
    if not callable(build):
        raise TypeError(f"build must be a function that returns a new World, got a {type(build).__name__}")
    ticks = _checks.whole("ticks", ticks, 0)
    if controls is not None and not isinstance(controls, Controls):
        controls = [one for one, _ in zip(controls, range(ticks), strict=False)]
    # Two that follow each other cannot both fall on the beat of a hidden counter.
    starts = {
        start for start in (0, 1, ticks // 4, ticks // 2, ticks // 2 + 1, 3 * ticks // 4) if start < ticks
    }
    built: list[World] = []

    def run(start: int, expected: list[State]) -> Iterator[tuple[World, State]]:
        world = build()
        if not isinstance(world, World) or world in built:
            raise TypeError(f"build must return a new World each time, got {world!r}")
        built.append(world)
        history, steer = internals(world).history, steering(world, controls, player, start)
        if start:
            history.restore(expected[start], own_map=True)
        for done in range(start, ticks + 1):
            # To rigid items a snapshot is an input, so every run takes the same ones.
            yield world, history.state_to_keep("snapshot") if done in starts else history.state()
            if done < ticks:
                steer()
                world.step()

    original = [state for _, state in run(0, [])]
    failure: LawBroken | None = None
    for start in sorted(starts):
        for (world, state), expected in zip(run(start, original), original[start:], strict=True):
            if failure is not None and world.tick >= failure.tick:
                break
            if found := differences(state, expected):
                how = f"restored at tick {original[start].now - 1}" if start else "run from the start"
                cause = (
                    f"a fresh build, {how}, differs from the first; is some state kept outside components?"
                )
                failure = unrepeated(world, found, cause)
                break
    if failure is not None:
        raise failure
