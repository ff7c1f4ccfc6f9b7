"""`python art/manual_pictures.py` illustrates the tutorial, concepts, laws, saving and the tools."""

import tempfile
from html import escape
from pathlib import Path

from physics_pictures import COLORS, DOCS, EVERY, ZOOM, code_of, hero, stage
from PIL import Image, ImageDraw, ImageFont

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Controls,
    Crushed,
    Kinematic,
    PathFollow,
    PathNode,
    Position,
    Sensor,
    Sprite,
    Tile,
    Velocity,
    display,
    systems,
)
from ecs_platforms.cli import main
from ecs_platforms.headless import Recording

FONT = ImageFont.load_default(15)
STEPS = {
    "ControlSystem": "Characters act on their controls",
    "PathSystem": "Paths and timers advance",
    "ScriptSystem": "Scripts wait, tween and signal",
    "WalkSystem": "Walkers follow their routes",
    "FlockSystem": "Boids steer and fly",
    "KinematicSystem": "Platforms with a velocity aim their move",
    "MountSystem": "Platforms move, carry riders and push",
    "CrushSystem": "Bodies that have no room are crushed",
    "PhysicsSystem": "Bodies fall, move and collide",
    "SensorSystem": "Sensors and hazards report",
    "RigidSystem": "Rigid items tumble",
}


def tick():
    yours, ours = "#ffe2cf", "#d9ebff"
    rows = [
        ("Your writes", "What you changed is checked and taken in", yours),
        *((system.__name__, STEPS[system.__name__], ours) for system in systems.TICK),
        ("Your systems", "Here, or wherever before= or after= puts them", yours),
        ("Your handlers", "They are called with the tick's events", yours),
    ]
    height = 36 * len(rows) + 4
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="560" height="{height}"',
        'font-family="sans-serif" font-size="14" fill="#161826">',
        f'<rect width="560" height="{height}" fill="white"/>',
    ]
    for index, (name, job, color) in enumerate(rows):
        y = 6 + 36 * index
        parts += [
            f'<rect x="6" y="{y}" width="548" height="27" rx="5" fill="{color}"/>',
            f'<text x="18" y="{y + 18}" font-weight="bold">{name}</text>',
            f'<text x="180" y="{y + 18}">{escape(job)}</text>',
        ]
        if index:
            parts.append(f'<path d="M64 {y - 8}h12l-6 7z"/>')
    (DOCS / "tick.svg").write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


def label(frame, text, x, y):
    """Write text with its middle at a point of the world."""
    ImageDraw.Draw(frame).text((x * ZOOM, y * ZOOM), text, "white", FONT, "mm")


def tutorial():
    names = {"__name__": "game"}
    exec(code_of((DOCS / "tutorial.md").read_text(encoding="utf-8").split("## The whole game")[1]), names)
    display.save_picture(names["build"](), DOCS / "tutorial.png", size=(960, 320))


def concepts():
    world = stage()
    world.tiles[17, 6], world.tiles[18, 6] = Tile.SLOPE_UP, Tile.SOLID
    world.spawn(Position(40, 96), AABB(16, 16), Body())
    world.spawn(Position(100, 64), AABB(56, 8), Kinematic())
    hero(world, 122, 48)
    world.spawn(Position(196, 80), AABB(32, 32), Sensor())
    world.step(3)
    for text, *place in (
        ("a body", 48, 88),
        ("a rider", 128, 40),
        ("a platform", 128, 80),
        ("a sensor", 212, 72),
        ("tiles", 284, 86),
    ):
        label(world.frames[0], text, *place)
    world.frames[0].save(DOCS / "concepts.png")


def laws():
    world = stage()
    world.spawn(AABB(32, 6), Kinematic(), PathFollow([PathNode(20, 90), PathNode(80, 90)], 120))
    for y in 78, 66, 54:
        world.spawn(Position(30, y), AABB(12, 12), Body())
    for x in 128, 208:
        world.spawn(Position(x, 40), AABB(1, 72), Kinematic())
    world.spawn(Position(140, 76), AABB(6, 6), Body(gravity_scale=0, bounce=1), Velocity(2000, 0))
    nodes = [PathNode(240, 30, delay=0.4), PathNode(240, 92, delay=0.1)]
    world.spawn(AABB(40, 20), Kinematic(), PathFollow(nodes, 124))
    crate = world.spawn(Position(252, 96), AABB(16, 16), Body())
    crushes = []
    world.on(Crushed, crushes.append)
    world.on(Crushed, lambda event: world.despawn(crate))
    for _ in range(40):
        world.step(3)
        for text, x in ("Carried", 66), ("Swept", 168), ("Crushed", 260):
            label(world.frames[-1], text, x, 14)
        if crushes:
            label(world.frames[-1], f"Crushed at tick {crushes[0].tick}", 260, 120)
    world.write("laws.gif")


def saving():
    world = stage()
    for index in range(5):
        ball = Body(bounce=0.9), Velocity(150 - 70 * index, 0)
        world.spawn(Position(60 + 45 * index, 26 + 9 * index), AABB(10, 10), *ball)
    checkpoint = world.snapshot()
    for run in "First run", "After the restore":
        for _ in range(25):
            world.step(3)
            caption(world, run)
        world.frames += world.frames[-1:] * 20
        world.restore(checkpoint)
    world.write("saving.gif")


def recordings():
    played, replayed = stage(), stage()
    played.tiles[10, 6] = Tile.SOLID
    player = hero(played, 18)
    played.add(player, Sprite(color=COLORS[Character]))
    replayed.restore(played.snapshot())
    recording = Recording(played)
    for tick in range(135):
        recording.record(played, Controls(x=1, jump=50 <= tick < 70))
        caption(played, "Played")
    for controls in recording.controls:
        replayed.add(player, controls)
        replayed.step()
        caption(replayed, "Replayed")
    played.frames = [side_by_side(*pair) for pair in zip(played.frames, replayed.frames, strict=True)]
    played.write("recordings.gif")


def caption(world, run):
    if world.tick % EVERY == 0:
        label(world.frames[-1], f"{run}: tick {world.tick}, digest {world.digest()[:8]}", 160, 10)


def side_by_side(left, right):
    both = Image.new("RGB", (left.width + right.width, left.height))
    both.paste(left)
    both.paste(right, (left.width, 0))
    return both


def collisions():
    world = stage()
    world.tiles[14, 6], world.tiles[15, 6], world.tiles[15, 2] = Tile.SLOPE_UP, Tile.SOLID, Tile.SOLID
    eye = hero(world, 180)
    crate = world.spawn(Position(30, 30), AABB(16, 16), Body(gravity_scale=0))
    world.spawn(Position(100, 60), AABB(32, 52), Kinematic())
    world.step(3)
    [frame] = world.frames
    pen = ImageDraw.Draw(frame)
    for rise in range(-200, 1, 25):
        start, end = (186, 102), (186 + 200 + rise // 2, 102 + rise)
        if hit := world.raycast(start, end, ignore=[eye]):
            end = hit.x, hit.y
            pen.circle((hit.x * ZOOM, hit.y * ZOOM), 3, "#ff4a5e")
        pen.line([value * ZOOM for value in (*start, *end)], "#ffe08a")
    hit = world.sweep(crate, 100, 70)
    pen.line([value * ZOOM for value in (38, 38, hit.x + 8, hit.y + 8)], "#8be0c8")
    pen.rectangle([value * ZOOM for value in (hit.x, hit.y, hit.x + 16, hit.y + 16)], outline="#8be0c8")
    label(frame, "sweep", 60, 84)
    label(frame, "raycast", 164, 84)
    frame.save(DOCS / "collisions.png")


def gallery():
    width, height = 426, 240
    sheet = Image.new("RGB", (3 * width, 2 * height))
    with tempfile.TemporaryDirectory() as folder:
        for index, name in enumerate(("quest", "companion", "tactics", "cave", "evacuation", "sandbox")):
            path = Path(folder, f"{name}.png")
            main(["demo", name, "--ticks", "30", "--screenshot", str(path)], standalone_mode=False)
            small = Image.open(path).convert("RGB").resize((width, height), Image.Resampling.LANCZOS)
            sheet.paste(small, (index % 3 * width, index // 3 * height))
    sheet.quantize(256).save(DOCS / "demos.png", optimize=True)


def batch():
    main(["demo", "tuning", "--screenshot", str(DOCS / "headless.png")], standalone_mode=False)


if __name__ == "__main__":
    for picture in tick, tutorial, concepts, laws, saving, recordings, collisions, gallery, batch:
        picture()
