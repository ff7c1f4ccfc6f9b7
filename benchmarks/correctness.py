"""The same four scenes here, in Box2D v3, in pymunk and in arcade.

arcade pins an older pymunk, so it runs in an environment of its own: the Python that ARCADE_PYTHON
names, or else a temporary one. Each engine has its default settings.
"""

import json
import os
import pickle
import random
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

QUESTIONS = [
    "Rider's greatest drift in 600 ticks, on a platform that reverses at 120 px/s",
    "Ticks of 120 out of contact with a lift that starts down at 360 px/s",
    "Shots of 20, at 1,200 to 12,000 px/s, through a 4 px wall",
    "A pile of 30, copied in mid-fall, is the same 300 ticks later",
]


class Ours:
    def __init__(self, gravity):
        import ecs_platforms

        self.api, self.world = ecs_platforms, ecs_platforms.World(gravity=gravity)

    def add(self, x, y, width, height, kind):
        api = self.api
        part = api.Body() if kind == "body" else api.Kinematic()
        return self.world.spawn(api.Position(x, y), api.AABB(width, height), part, api.Velocity())

    def push(self, thing, x, y):
        self.world.add(thing, self.api.Velocity(x, y))

    def place(self, thing):
        position = self.world.get(thing, self.api.Position)
        return position.x, position.y

    def step(self):
        self.world.step()

    def copy(self):
        twin = Ours(0)
        twin.world.restore(self.world.snapshot())
        return twin


class Box2D:
    """Four substeps a tick, as its manual advises, with the same friction as pymunk's, and 16 px a meter."""

    METER = 16

    def __init__(self, gravity):
        import pyb2d3

        self.api, self.world = pyb2d3, pyb2d3.World(gravity=(0, gravity / self.METER))

    def add(self, x, y, width, height, kind):
        make = {
            "body": self.world.create_dynamic_body,
            "platform": self.world.create_kinematic_body,
            "wall": self.world.create_static_body,
        }[kind]
        body = make(position=(x / self.METER, y / self.METER), fixed_rotation=True)
        half = width / 2 / self.METER, height / 2 / self.METER
        surface = self.api.shape_def(material=self.api.surface_material(friction=1))
        body.create_shape(surface, self.api.box(*half, center=half))
        return body

    def push(self, thing, x, y):
        thing.linear_velocity = (x / self.METER, y / self.METER)

    def place(self, thing):
        return thing.position[0] * self.METER, thing.position[1] * self.METER

    def step(self):
        self.world.step(1 / 60, 4)

    copy = None


class Pymunk:
    """One step a tick, with friction, and bodies that do not turn."""

    def __init__(self, gravity):
        import pymunk

        self.space, self.things = pymunk.Space(), []
        self.space.gravity = (0, gravity)

    def add(self, x, y, width, height, kind):
        import pymunk

        body = (
            pymunk.Body(1, float("inf")) if kind == "body" else pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        )
        body.position = (x, y)
        shape = pymunk.Poly(body, [(0, 0), (width, 0), (width, height), (0, height)])
        shape.friction = 1
        self.space.add(body, shape)
        self.things.append(body)
        return len(self.things) - 1

    def push(self, thing, x, y):
        self.things[thing].velocity = (x, y)

    def place(self, thing):
        return tuple(self.things[thing].position)

    def step(self):
        self.space.step(1 / 60)

    def copy(self):
        return pickle.loads(pickle.dumps(self))  # its documented way, on our own data


class Arcade:
    """`PhysicsEnginePlatformer`, which moves one player, in px a frame and with y upward."""

    def __init__(self, gravity):
        import arcade

        self.api, self.gravity, self.engine = arcade, gravity / 3600, None
        self.walls, self.platforms = arcade.SpriteList(lazy=True), arcade.SpriteList(lazy=True)

    def add(self, x, y, width, height, kind):
        sprite = self.api.SpriteSolidColor(width, height, x + width / 2, -y - height / 2)
        if kind == "body":
            self.engine = self.api.PhysicsEnginePlatformer(
                sprite, self.platforms, self.gravity, walls=self.walls
            )
        else:
            (self.walls if kind == "wall" else self.platforms).append(sprite)
        return sprite

    def push(self, thing, x, y):
        thing.change_x, thing.change_y = x / 60, -y / 60

    def place(self, thing):
        return thing.left, -thing.top

    def step(self):
        self.engine.update()

    copy = None


def drift(engine):
    deck, rider = engine.add(0, 160, 200, 8, "platform"), engine.add(94, 144, 12, 16, "body")
    worst = 0
    for tick in range(600):
        engine.push(deck, -120 if tick // 60 % 2 else 120, 0)
        engine.step()
        worst = max(worst, abs(engine.place(rider)[0] - engine.place(deck)[0] - 94))
    return f"{worst:.1f} px"


def contact(engine):
    lift, rider = engine.add(0, 160, 48, 40, "platform"), engine.add(16, 144, 12, 16, "body")
    engine.push(lift, 0, 360)
    apart = 0
    for _ in range(120):
        engine.step()
        apart += engine.place(lift)[1] - engine.place(rider)[1] - 16 > 1
    return str(apart)


def tunnelling(kind):
    through = 0
    for shot in range(20):
        engine = kind(0)
        engine.add(300, -50, 4, 100, "wall")
        bullet = engine.add(0, 0, 4, 4, "body")
        engine.push(bullet, 1200 + shot * 10_800 / 19, 0)
        for _ in range(20):
            engine.step()
        through += engine.place(bullet)[0] > 302
    return str(through)


def restoring(engine):
    if engine.copy is None:
        return "not run"
    rng = random.Random(0)
    engine.add(-500, 160, 1000, 16, "wall")
    boxes = [engine.add(rng.randrange(40), 140 - 20 * index, 16, 16, "body") for index in range(30)]
    for _ in range(40):
        engine.step()
    twin = engine.copy()
    for _ in range(300):
        engine.step()
        twin.step()
    worst = max(abs(a - b) for box in boxes for a, b in zip(engine.place(box), twin.place(box), strict=True))
    return "yes" if worst == 0 else f"no, by up to {worst:.2g} px"


def answers(kind):
    return [drift(kind(900)), contact(kind(900)), tunnelling(kind), restoring(kind(900))]


def arcade_answers():
    with tempfile.TemporaryDirectory() as folder:
        python = os.environ.get("ARCADE_PYTHON")
        if python is None:
            venv.create(folder, with_pip=True)
            python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
            subprocess.run(
                [python, "-m", "pip", "install", "--quiet", "arcade>=3.3,<4"], check=True, stdout=sys.stderr
            )
        return json.loads(subprocess.check_output([python, __file__, "arcade"]))


if __name__ == "__main__":
    if sys.argv[1:] == ["arcade"]:
        print(json.dumps(answers(Arcade)))
    else:
        print("| Scene | Here | Box2D v3 | pymunk | arcade |\n|---|---|---|---|---|")
        columns = [*map(answers, (Ours, Box2D, Pymunk)), arcade_answers()]
        for cells in zip(QUESTIONS, *columns, strict=True):
            print(f"| {' | '.join(cells)} |")
