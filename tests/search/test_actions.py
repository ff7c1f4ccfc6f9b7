"""Learning the names of a game's own actions."""

from enum import StrEnum
from functools import partial

import pytest
from corridors import DOOR, after, locked, pocket, won

from ecs_platforms import Controls, Event, Position, Pressed, Released, Tile
from ecs_platforms.testing import assert_reachable, explore, fuzz

win = partial(explore, goal=won, thorough=False, budget=20_000)


class Act(StrEnum):
    FIRE = "fire"


def keyless():
    world = locked()
    world.despawn(2)
    return world


def open_door(world):
    world.tiles[DOOR, 1] = Tile.EMPTY


def by_match(world, event):
    match event.action:
        case "fire": open_door(world)  # noqa: E701  # fmt: skip


def do(world, name):
    if name == "fire":
        open_door(world)


def by_another_function(world, event):
    do(world, event.action)


def by_leaving_early(world, event):
    if event.action != "fire":
        return
    open_door(world)


def by_tuple(world, event):
    if event.action in ("fire",):
        open_door(world)


def by_enum(world, event):
    if event.action == Act.FIRE:
        open_door(world)


def by_tuple_of_enums(world, event):
    if event.action in (Act.FIRE,):
        open_door(world)


def only_at_the_door(world, event):
    if world.get(1, Position).x > 110 and event.action == "fire":
        open_door(world)


def handled_by(handler, kind=Pressed):
    world = keyless()
    world.on(kind, partial(handler, world))
    return world


def polled_by(is_down):
    world = keyless()
    world.add_system(lambda: is_down(world.get(1, Controls).held) and open_door(world))
    return world


@pytest.mark.parametrize(
    "build",
    [
        *(
            partial(handled_by, handler)
            for handler in (
                by_match,
                by_another_function,
                by_leaving_early,
                by_tuple,
                by_enum,
                by_tuple_of_enums,
                only_at_the_door,
            )
        ),
        partial(handled_by, by_match, Released),
        partial(polled_by, lambda held: "fire" in held),
        partial(polled_by, lambda held: Act.FIRE in held),
    ],
)
def test_an_action_is_learnt_however_it_is_compared(build):
    result = win(build)
    assert (result.solved, result.actions, result.findings) == (True, ("fire",), [])
    assert won(after(build(), result.controls))


def test_an_action_that_counts_only_with_another_is_learnt():
    result = win(partial(polled_by, lambda held: "aim" in held and "fire" in held))
    assert (result.solved, result.actions) == (True, ("aim", "fire"))


@pytest.mark.parametrize("seed", range(3))
def test_fuzz_learns_an_action_that_counts_only_in_one_place(seed):
    def build():
        def lever():
            assert not (70 < world.get(1, Position).x < 90 and "use" in world.get(1, Controls).held)

        world = keyless()
        world.add_system(lever)
        return world

    assert [finding.kind for finding in fuzz(build, seed=seed, runs=10, ticks=300)] == ["error"]


def test_only_the_given_actions_are_pressed():
    result = win(partial(handled_by, by_match), actions=["knock"], budget=1000)
    assert (result.solved, result.actions) == (False, ("knock",))


@pytest.mark.parametrize("search", [partial(explore, budget=300), partial(fuzz, runs=1, ticks=20)])
@pytest.mark.parametrize(
    "build",
    [
        partial(handled_by, lambda world, event: {"fire": open_door}[event.action](world)),
        partial(handled_by, lambda world, event: event.action.startswith("fi") and open_door(world)),
        partial(polled_by, lambda held: "fire" in set(held)),
        partial(polled_by, lambda held: any(name.startswith("fi") for name in held)),
    ],
)
def test_a_game_that_listens_for_unknown_actions_is_refused(search, build):
    with pytest.raises(ValueError, match=r"listens for presses.*actions=\["):
        search(build)
    for actions in ([], ["fire"]):
        search(build, actions=actions)


def test_a_table_of_more_actions_beside_a_known_one_is_warned_of():
    def build():
        world = handled_by(by_match)
        world.on(Pressed, lambda event: {"dash": 1}.get(event.action))
        return world

    with pytest.warns(UserWarning, match="more than fire.*actions="):
        assert win(build).solved


def test_assert_reachable_presses_the_games_actions_and_says_which():
    build, end = partial(handled_by, by_match), (16 * DOOR + 24, 24)
    assert won(after(build(), assert_reachable(build, end, budget=200_000).controls))
    with pytest.raises(AssertionError, match="It tried the action 'knock'"):
        assert_reachable(build, end, budget=20_000, actions=["knock"])
    with pytest.raises(AssertionError, match=r"tried no action.*may have others.*actions=\["):
        assert_reachable(partial(polled_by, lambda held: "fire" in set(held)), end, budget=20_000)


def test_a_handler_of_every_event_is_no_sign_of_actions():
    assert explore(partial(handled_by, lambda world, event: None, Event), budget=300).actions == ()


def test_probing_changes_no_result():
    def build():
        def count(event):
            pocket(world).ticks += event.action != "fire"  # which only a probe would do

        world = locked()
        world.on(Pressed, count)
        return world

    search = partial(explore, build, goal=won, invariant=lambda world: not pocket(world).ticks, budget=3000)
    result = search(escape=600)
    assert (result.solved, result.findings) == (True, [])
    assert result == search(escape=600, actions=["fire"])
