"""What tweens, waiting scripts, a pause and an interface cost."""

import os
from dataclasses import dataclass

import pygame
from rooms import our_rooms
from timing import Row, race, report, timed

from ecs_platforms import Action, Anchor, Choice, Easing, Position, Script, Signal, Sprite, World, display
from ecs_platforms.demos import village
from ecs_platforms.demos.village.story import ask, open_box

COUNT = 10_000
os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"


@dataclass
class Glow:
    level: float = 0.0


def scripted(parts, chain):
    world = World()
    for index in range(COUNT):
        world.spawn(*parts(), Script(chain(index)))
    world.step()
    return world


def to_and_fro(kind, **ends):
    """Their times differ, so that some turn round in every tick."""

    def chain(index):
        seconds, back = 1 + index / COUNT, dict.fromkeys(ends, 1)
        return Action.repeat(
            [Action.tween(kind, seconds, easing=Easing.COSINE, **one) for one in (ends, back)]
        )

    return chain


def villages():
    """Return the demo with its HUD and a dialogue, and without any interface."""
    shown, bare = village.build(), village.build()
    open_box(shown, *ask("Our fire is out, and night is near. Will you go?", Choice(["I will.", "Not yet."])))
    for entity, _ in bare.query(Anchor):
        bare.despawn(entity)
    bare.paused = True
    for world in (shown, bare):
        world.step(120)
    return shown, bare


def rows():
    bodies, drive = our_rooms(COUNT)
    for what, parts, chain in (
        ("`Position`", lambda: [Position(0, 0)], to_and_fro(Position, x=300, y=200)),
        ("a user's field", lambda: [Glow()], to_and_fro(Glow, level=5)),
        ("`Sprite.alpha`", lambda: [Position(0, 0), Sprite()], to_and_fro(Sprite, alpha=0)),
    ):
        ours, peer = race(timed(scripted(parts, chain).step), timed(bodies.step, drive), calls=15)
        yield Row(f"A tick of 10,000 tweens of {what}", ours, "10,000 moving bodies", peer, 1)

    waits = [Action.wait(1e4), Action.wait_for("never"), Action.wait_for_press()]
    idle, lone = scripted(list, lambda index: waits[index % 3]), World()
    lone.spawn(Script(*([one] for one in waits)))
    ticks = [timed(world.step, lambda world=world: world.emit(Signal(1, "other"))) for world in (idle, lone)]
    ours, peer = race(*ticks, calls=2000)
    yield Row("A tick of 10,000 scripts that wait", 1000 * ours, "one", 1000 * peer, 1.1, "µs")

    worlds = villages()
    for size in ((320, 180), (1280, 720)):
        camera = display.Camera(1, zoom=size[0] // 320)
        renderers = [display.RenderSystem(world, pygame.Surface(size), camera=camera) for world in worlds]
        ours, peer = race(
            *(timed(one.process, world.step) for one, world in zip(renderers, worlds, strict=True)), calls=100
        )
        yield Row(
            f"Drawing the village with a HUD and a dialogue, {size[0]} x {size[1]}",
            ours,
            "without them",
            peer,
            1.1,
        )
    with display.Window(**village.WINDOW) as window:

        def frame_of(world):
            scene = display.Scene(world)
            return timed(
                lambda: window.frame(seconds=1 / 60), lambda: window.scene is scene or window.show(scene)
            )

        ours, peer = race(*map(frame_of, worlds), calls=50)
        yield Row("A whole frame of it, 320 x 180 enlarged to 1280 x 720", ours, "without them", peer, 1.1)


if __name__ == "__main__":
    report(rows())
