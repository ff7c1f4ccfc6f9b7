"""What `explore` does with supplies, dialogues, cutscenes and aim, and what it takes for noise."""

from dataclasses import dataclass
from functools import partial

import pytest
from corridors import DOOR, Bag, after, bombing, locked, long_corridor, won

from ecs_platforms import (
    AABB,
    Action,
    Character,
    Choice,
    Chosen,
    Controls,
    Entered,
    Position,
    Pressed,
    Sensor,
    Signal,
    Text,
    Tile,
)
from ecs_platforms.search.facts import MOST_FACTS, STATUS, Facts
from ecs_platforms.testing import explore

win = partial(explore, goal=won, thorough=False, budget=20_000)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("top_down", [False, True])
def test_an_empty_corridor_is_crossed_in_little_more_than_its_walk(seed, top_down):
    result = win(partial(long_corridor, 300, top_down), goal=(300 * 16 - 24, 0, 8, 96), seed=seed)
    assert result.solved_at <= result.ticks < 3 * 300 * 16 / 2  # its replay counts too


@pytest.mark.parametrize("seed", range(3))
def test_the_only_bomb_is_carried_to_the_wall(seed):
    result = win(partial(bombing, 60), goal=(59 * 16, 72), seed=seed)
    world = after(bombing(60), result.controls)
    assert (result.solved, world.get(1, Bag).bombs, world.tiles[58, 4]) == (True, 0, Tile.EMPTY)


def keyless():
    world = locked()
    world.despawn(2)
    return world


def test_it_finds_the_one_way_through_a_dialogue():
    answers = [2, 0, 3, 1, 3]

    def build():
        def ask(step):
            world.spawn(Choice([f"{step}{letter}" for letter in "abcd"]))

        def answer(event):
            step = int(world.get(event.entity, Choice).options[0][0])
            world.despawn(event.entity)
            if event.index == answers[step] and step + 1 < len(answers):
                return ask(step + 1)
            world.paused = False
            if event.index == answers[step]:
                world.tiles[DOOR, 1] = Tile.EMPTY

        world = keyless()
        world.paused = True
        world.on(Chosen, answer)
        ask(0)
        return world

    assert won(after(build(), win(build).controls))


def test_it_taps_through_lines_and_waits_out_a_long_cutscene():
    def build():
        def begin(event):
            world.despawn(event.entity)
            lines = [Action.say(f"Line {number}", entity=box) for number in range(6)]
            lock, free = (Action.set(Character, locked=value) for value in (True, False))
            world.start(1, [lock, *lines, Action.signal("open", before=25), free])

        world = keyless()
        box = world.spawn(Text("", speed=20))
        world.spawn(Position(18, 20), AABB(4, 8), Sensor())
        world.on(Entered, begin)
        world.on(Signal, lambda event: world.tiles.__setitem__((DOOR, 1), Tile.EMPTY))
        return world

    result = explore(build, goal=won, budget=20_000, escape=600)
    assert (result.solved, result.findings) == (True, [])


@dataclass
class Lamp:
    pass


def test_it_aims_at_a_thing():
    def build():
        def shoot(event):
            aim = world.get(1, Controls).aim
            if event.action == "fire" and aim and lamp in world.overlapping(*aim, 1, 1):
                world.tiles[DOOR, 1] = Tile.EMPTY

        world = keyless()
        lamp = world.spawn(Position(70, -40), AABB(3, 3), Sensor(), Lamp())
        world.on(Pressed, shoot)
        return world

    assert won(after(build(), win(build, budget=5000).controls))


def test_a_win_that_needs_no_aim_has_none():
    assert all(controls.aim is None for controls in win(partial(bombing, 12), goal=(11 * 16, 72)).controls)


@dataclass
class Winch:
    turns: int = 0


def test_a_counter_that_opens_the_way_is_run_up():
    def build():
        def turn(event):
            if event.action == "turn" and world.get(1, Position).x < 30:
                world.get(winch, Winch).turns += 1
                if world.get(winch, Winch).turns == 60:
                    world.tiles[DOOR, 1] = Tile.EMPTY

        world = keyless()
        winch = world.spawn(Position(18, 20), AABB(4, 8), Winch())
        world.on(Pressed, turn)
        return world

    assert win(build).solved


@dataclass
class Mood:
    facing: float = 1
    sunny: bool = False


def test_fields_that_come_and_go_anywhere_make_no_more_states():
    def build(is_moody):
        def brood():
            for entity, (mood,) in world.query(Mood):
                mood.facing = world.get(1, Controls).x or mood.facing
                mood.sunny ^= world.tick % (150 + 17 * entity) == 0

        world = long_corridor(30)
        for _ in range(5 * is_moody):
            world.spawn(Mood())
        world.add_system(brood)
        return world

    plain, moody = (explore(partial(build, one), budget=15_000, escape=0).states for one in (False, True))
    assert moody < 1.5 * plain


def test_a_crowd_of_changing_values_takes_a_bounded_number_of_bits():
    facts, situation = Facts(60.0), 0
    for entity in range(5 * MOST_FACTS):
        situation |= facts.bit(facts.variable("Spark.size", entity, STATUS), 0.5)
    assert situation.bit_length() == MOST_FACTS
