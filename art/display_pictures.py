"""`python art/display_pictures.py` films the pages on sprites, animation, effects and the camera."""

from pathlib import Path

from ecs_platforms import (
    AABB,
    Animation,
    Character,
    Clip,
    Controls,
    Landed,
    Position,
    Signal,
    Sprite,
    Text,
    TileMap,
    Velocity,
    World,
    display,
)

ROOT = Path(__file__).parent.parent
SIZE = (576, 168)
CLIPS = {"idle": Clip([0, 1], fps=2), "run": Clip([3, 4, 5], fps=12), "jump": Clip([6]), "fall": Clip([7])}


def stage(tiles=None):
    world = World(tiles)
    world.scenery.folder = ROOT / "demos" / "assets"
    world.scenery.background = (39, 51, 92, 255)
    return world


def film(world, name, ticks, script=None, camera=None):
    """Call `script` with the number of each tick."""
    if script is not None:
        world.add_system(lambda dt: script(world.tick))
    camera = camera or display.Camera(zoom=2, center=(SIZE[0] / 4, SIZE[1] / 4))
    display.save_animation(world, ROOT / "docs" / f"{name}.gif", ticks=ticks, size=SIZE, camera=camera)


def exhibit(world, x, label, *parts):
    world.spawn(Position(x + 8 - 2.5 * len(label), 68), Text(label))
    return world.spawn(Position(x, 44), AABB(16, 16), *parts)


def hero(**looks):
    return Sprite(image="hero.png", **{"scale": 2, **looks})


def sprites():
    world = stage()
    for x, y_sort in ((60, False), (204, True)):
        label = f"y_sort={y_sort}"
        world.spawn(Position(x + 8 - 2.5 * len(label), 72), Text(label))
        world.spawn(Position(x, 34), AABB(16, 16), Sprite(image="crate.png", scale=2, y_sort=y_sort))
        walk = Animation((16, 16), CLIPS, playing="run")
        world.spawn(Position(x + 10, 18), AABB(16, 16), Velocity(0, 16), hero(y_sort=y_sort), walk)
    film(world, "sprites", 118)


def animation():
    world = stage()
    exhibit(world, 30, "fps=12", hero(), Animation((16, 16), CLIPS, playing="run"))
    blink = Clip([0, 2], durations=[0.85, 0.15])
    exhibit(world, 100, "durations", hero(), Animation((16, 16), {"blink": blink}))
    exhibit(world, 170, "speed=0.25", hero(), Animation((16, 16), CLIPS, playing="run", speed=0.25))
    spin = Clip(range(6), fps=6, signals={3: "glint"})
    exhibit(world, 240, "signals", Sprite(image="coin.png", scale=2), Animation((12, 12), {"spin": spin}))
    glints = display.Emitter(Sprite(color="gold", size=(2, 2)))
    world.on(Signal, lambda event: glints.burst(world, 248, 48))
    film(world, "animation", 118)


def effects():
    world = stage()
    looks = {"plain": hero(), "tint": hero(tint="tomato"), "flash": hero(), "alpha": hero(), "scale": hero()}
    for column, (label, sprite) in enumerate(looks.items()):
        sprite.area = (0, 0, 16, 16)
        exhibit(world, 14 + 40 * column, label, sprite)
    colors = [Sprite(color=color, size=(2, 2)) for color in ("gold", "orange")]
    sparks = display.Emitter(*colors, speed=(40, 110), spread=70, gravity=220, life=(0.5, 0.8))
    smoke = display.Emitter(Sprite(color="gray80"), speed=(30, 40), spread=30, life=1.2, shrink=True)
    exhibit(world, 214, "burst")
    smoke.stream(world, exhibit(world, 254, "stream"), 20)

    def script(tick):
        wave = abs(tick % 60 - 30) / 30
        looks["alpha"].alpha, looks["scale"].scale = wave, (2.4 - 0.8 * wave, 1.4 + 1.2 * wave)
        if tick % 60 == 0:
            looks["flash"].flash(seconds=0.2)
            sparks.burst(world, 222, 58, 30)

    world.step(60)
    film(world, "effects", 118, script)


def camera():
    world = stage(TileMap.from_text("\n".join(["." * 48] * 9 + ["#" * 48])))
    players = [
        world.spawn(Position(x, 128), AABB(12, 16), Character(), hero(scale=1), Animation((16, 16), CLIPS))
        for x in (360, 396)
    ]
    for x in range(24, 768, 64):
        world.spawn(Position(x, 128), AABB(16, 16), Sprite(image="crate.png", z=-1))
    view = display.Camera(players, zoom=3, min_zoom=1, margin=24, smoothing=0.15)
    world.on(Landed, lambda event: view.shake())

    def script(tick):
        left, right = (world.get(player, Controls) for player in players)
        right.x = 1 if 10 < tick < 70 else -1 if 110 < tick < 170 else 0
        left.x, right.jump = -right.x, 60 < tick < 68

    film(world, "camera", 200, script, view)


if __name__ == "__main__":
    for picture in (sprites, animation, effects, camera):
        picture()
