import random
import subprocess
import sys

import esper
import pytest
from cast import field
from hypothesis import given, settings
from make_recording import scene

from ecs_platforms import AABB, Body, Controls, Kinematic, Landed, Position, Velocity, World, demos
from ecs_platforms.headless import trace
from ecs_platforms.systems import CrushSystem
from ecs_platforms.testing import LawBroken, check_laws, check_repeatable, strategies


class Each(esper.Processor):
    def __init__(self, action):
        self.action, self.count = action, 0

    def process(self, dt):
        self.count += 1
        self.action(self.count)


def test_a_press_that_crushes_in_silence_is_named_and_drawn(tmp_path):
    world = field()
    crate = world.spawn(Position(40, 144), AABB(16, 16), Body())
    press = world.spawn(Position(32, 100), AABB(32, 16), Kinematic(), Velocity(0, 60))
    world.remove_system(CrushSystem)
    with pytest.raises(LawBroken, match="Apart") as caught:
        check_laws(world, 600)
    assert (caught.value.tick, caught.value.entities) == (29, (crate, press))
    caught.value.draw(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_demo_of_the_laws_finds_its_faulty_system():
    assert demos.load("laws").verdict().startswith("Repeatable is broken")


def test_a_bad_value_that_keeps_the_engine_from_mending_an_overlap_is_named():
    world = field()
    first, second = (world.spawn(Position(x, 144), AABB(16, 16), Body()) for x in (0, 60))

    def spoil():
        world.teleport(second, 4, 144)
        world.get(first, Velocity).x = float("nan")

    world.add_system(spoil)
    with pytest.raises(ValueError, match=f"entity {first}: Velocity.x"):
        check_laws(world, 1)


@pytest.mark.parametrize("chance", [random.random, lambda: random.Random().random()])
def test_unseeded_randomness_is_caught(chance):
    def build():
        world = World()
        point = world.spawn(Position(0, 0))
        world.add_system(Each(lambda _: world.add(point, Velocity(chance(), 0))))
        return world

    with pytest.raises(LawBroken, match="Repeatable") as caught:
        check_repeatable(build, 5)
    assert caught.value.entities == (1,)


def test_lawful_systems_and_handlers_act_once():
    def run(step):
        world, log = scene(), []

        def meddle(count):
            log.append(count)
            if count % 20 == 0:
                world.teleport(2, 20 + world.random.randrange(30), 16)
                world.despawn(count // 20 * 2 - 1)
                world.spawn(Position(20, 20), AABB(2, 2), Body())

        world.add_system(Each(meddle))
        world.on(Landed, lambda event: (log.append(event), world.teleport(2, 40, 20)))
        return step(world, 70), log, world.digest()

    assert run(check_laws) == run(World.step)


@pytest.mark.parametrize("name", ["quest", "platforms", "sandbox", "tactics"])
def test_demos_are_lawful(name):
    checked, plain = demos.load(name).build(), demos.load(name).build()
    assert check_laws(checked, 40) == plain.step(40)
    assert checked.digest() == plain.digest()


@settings(max_examples=15)
@given(strategies.bodies(), strategies.paths(), strategies.control_sequences(max_ticks=20))
def test_strategies_combine(body, path, controls):
    world = scene()
    world.spawn(*body)
    world.spawn(path)
    check_laws(world, 20, controls=controls)
    assert world.tick == 20


def test_only_strategies_need_hypothesis():
    code = "import sys; sys.modules['hypothesis'] = None; import ecs_platforms.testing; print('fine')\n"
    code += "from ecs_platforms.testing import strategies"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert result.stdout == "fine\n"
    assert "ecs-platforms[testing]" in result.stderr


def test_one_controls_in_place_of_a_list_is_explained():
    with pytest.raises(TypeError, match=r"write \[Controls"):
        check_laws(World(), 1, controls=Controls(x=1))


def test_a_trace_holds_each_checked_tick_once(tmp_path):
    for name, step in (("plain.csv", World.step), ("checked.csv", check_laws)):
        world = World()
        world.spawn(Position(0, 0), AABB(8, 8), Body())
        with trace(world, tmp_path / name):
            step(world, 5)
    assert (tmp_path / "checked.csv").read_text() == (tmp_path / "plain.csv").read_text()
