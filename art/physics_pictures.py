"""`python art/physics_pictures.py` films the manual's recipes, and pictures for the pages on physics."""

import re
from pathlib import Path

import pygame
from PIL import Image

import ecs_platforms
from ecs_platforms import (
    AABB,
    Attach,
    Body,
    Character,
    Controls,
    Halted,
    Hazard,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Rigid,
    Sensor,
    Sprite,
    Tile,
    TileMap,
    Velocity,
    Zone,
    circle_path,
    display,
    pendulum_path,
)

DOCS = Path(__file__).parent.parent / "docs"
ZOOM, EVERY = 2, 3  # ticks to a frame
COLORS = {
    Character: "#ff9d6b",
    Zone: "#274a86",
    Hazard: "#ff4a5e",
    Sensor: "#ffe08a",
    Kinematic: "#c9a36b",
    Rigid: "#7dc8ff",
    Body: "#8be0c8",
}


class Filmed(ecs_platforms.World):
    """Colors whatever has a box, and keeps a picture of every third tick."""

    debug = False

    def step(self, ticks=1):
        if not hasattr(self, "frames"):
            _, _, width, height = self.tiles.bounds
            self.frames, self.scenery.background = [], (22, 24, 38, 255)
            self.surface = pygame.Surface((width * ZOOM, height * ZOOM), 0, 32)
            camera = display.Camera(center=(width / 2, height / 2), zoom=ZOOM)
            self.renderer = display.RenderSystem(self, camera=camera, debug=self.debug)
        events = []
        for _ in range(ticks):
            events += super().step()
            for entity, _ in self.query(AABB, without=Sprite):
                kind = next(kind for kind in COLORS if self.has(entity, kind))
                self.add(entity, Sprite(color=COLORS[kind], z=-1 if kind is Zone else 0))
            if self.tick % EVERY == 0:
                self.renderer.draw(self.surface)
                pixels = pygame.image.tobytes(self.surface, "RGB")
                self.frames.append(Image.frombytes("RGB", self.surface.get_size(), pixels))
        return events

    def write(self, name):
        first, *rest = self.frames
        first.save(DOCS / name, save_all=True, append_images=rest, duration=1000 * EVERY // 60, loop=0)


def recipes():
    start, *sections = (DOCS / "recipes.md").read_text(encoding="utf-8").split("\n## ")
    names = {}
    exec(code_of(start), names)
    names["World"] = Filmed
    for section in sections:
        exec(code_of(section), names)
        names["world"].write(re.search(r"\((recipe-\w+\.gif)\)", section)[1])


def code_of(text):
    return re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]


def stage(floor="#" * 20, debug=False, **legend):
    world = Filmed(TileMap.from_text(("#" + "." * 18 + "#\n") * 7 + floor, legend=legend))
    world.debug = debug
    return world


def hero(world, x, y=96):
    return world.spawn(Position(x, y), AABB(12, 16), Character())


def materials():
    world = stage("######s#############", True, s=Tile(solid=Tile.SOLID.solid, spring=380))
    for x, bounce in (24, 0.5), (44, 0.75), (64, 1):
        world.spawn(Position(x, 16), AABB(10, 10), Body(bounce=bounce))
    world.spawn(Position(98, 60), AABB(12, 12), Body())
    world.spawn(Position(140, 48), AABB(80, 64), Zone(gravity_scale=-0.4, drag=3, swim=True))
    world.spawn(Position(170, 0), AABB(14, 14), Body())
    world.spawn(Position(240, 40), AABB(48, 72), Zone(push_y=-1500, drag=0.5))
    world.spawn(Position(258, 100), AABB(12, 12), Body())
    world.step(180)
    world.write("materials.gif")


def paths():
    world = stage(debug=True)
    for quarter in range(4):
        world.spawn(AABB(24, 5), Kinematic(), circle_path(52, 54, 34, 34 * 6.2832 / 3, phase=quarter / 4))
    world.spawn(Position(92, 42), AABB(10, 12), Body())
    world.spawn(AABB(24, 5), Kinematic(), pendulum_path(170, 0, 76, 35, 3))
    door = PathFollow([PathNode(260, 10, delay=0.3), PathNode(260, 72)], 60)
    world.spawn(AABB(14, 40), Kinematic(halt=True), door)
    hero(world, 261)
    world.on(Halted, lambda event: door.turn_back())
    world.step(180)
    world.write("paths.gif")


def attachments():
    world = stage(debug=True)
    knight = hero(world, 40)
    world.spawn(Attach(knight, 12, 6, mirror=True), AABB(16, 4), Sensor())
    lift = world.spawn(AABB(48, 6), Kinematic(), PathFollow([PathNode(180, 20), PathNode(240, 60)], 72))
    world.spawn(Attach(lift, 16, 22), AABB(16, 16), Hazard())
    for way in 1, -1:
        world.get(knight, Controls).x = way * 0.7
        world.step(60)
    world.write("attachments.gif")


def character():
    world = stage()
    for row in range(3, 7):
        world.tiles[8, row], world.tiles[9, row] = Tile.LADDER, Tile.SOLID
    for row in range(2, 7):
        world.tiles[15, row] = Tile.SOLID
    world.tiles[4, 6], world.tiles[5, 6] = Tile.SLOPE_UP, Tile.SLOPE_DOWN
    runner = hero(world, 18)
    world.get(runner, Character).ledge_grab = True
    for ticks, *controls in (
        (60, 1, 0, 0),
        (58, 0, -1, 0),
        (12, 1, 0, 0),
        (70, 1, 0, 1),
        (2, 1, 0, 0),
        (50, 1, 0, 1),
    ):
        world.add(runner, Controls(*controls))
        world.step(ticks)
    world.write("character.gif")


def triggers():
    world = stage(debug=True)
    world.add(hero(world, 18), Controls(x=1))
    world.spawn(Position(70, 80), AABB(40, 32), Sensor())
    world.spawn(AABB(14, 14), Hazard(), circle_path(200, 70, 30, 94))
    world.step(120)
    world.write("triggers.gif")


def items():
    world = stage()
    for index in range(6):
        shape = ("box", "circle", [(0, 1), (0.5, 0), (1, 1)])[index % 3]
        world.spawn(
            Position(150 + index % 2 * 9, 90 - 20 * index), AABB(18, 18), Rigid(shape=shape, pushable=True)
        )
    world.spawn(Position(18, 96), AABB(12, 16), Body(), Velocity(80, 0))
    world.step(170)
    world.write("rigid.gif")


if __name__ == "__main__":
    for film in recipes, materials, paths, attachments, character, triggers, items:
        film()
