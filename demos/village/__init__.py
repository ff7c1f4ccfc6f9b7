"""The Last Ember, a game seen from above: talk, shop, and fetch a flame from among the ghosts.

All of it is in the world, its talk and its shop too, so it can be saved and rewound at any moment.
"""

from pathlib import Path
from typing import Any

import ecs_platforms
from ecs_platforms import Signal, World

from . import fights, parts, story
from .parts import ASSETS, CLASSES, Hero, paint_map, populate

__all__ = ["build", "play"]

KEYS = {"attack": ["position x", "pad x"], "throw": ["mouse left", "pad rightshoulder"]}
WINDOW: dict[str, Any] = {"title": "The Last Ember", "resolution": (320, 180), "scaling": "fit", "keys": KEYS}
SOUNDS = ("coin", "swing", "hit", "hurt", "win")


def build() -> World:
    """Return a new game."""
    return with_rules(populate())


def with_rules(world: World) -> World:
    paint_map(world)
    story.add_rules(world)
    fights.add_rules(world)
    return world


def play(world: World, *, ticks: int | None = None, screenshot: Path | None = None, **options: Any) -> None:
    """The other options are those of `display.Window`."""
    with ecs_platforms.display.Window(**{**WINDOW, **options}) as window:
        for name in SOUNDS:
            window.audio.on(Signal, ASSETS / "sounds" / f"{name}.wav", when=story.is_named(name))
        show(window, world, Path("last-ember.json"))
        window.play(ticks=ticks, screenshot=screenshot)


def show(window: "ecs_platforms.display.Window", world: World, file: Path) -> None:
    display = ecs_platforms.display  # which loads pygame only now

    def save() -> None:
        world.save(file)
        window.pop()

    def load() -> None:
        if file.exists():
            show(window, with_rules(World.load(file, components=CLASSES)), file)

    volume = display.Slider(window.audio, "volume")
    items: dict[str, Any] = {
        "Go on": window.pop,
        "Save": save,
        "Load": load,
        "Volume": volume,
        "Quit": window.quit,
    }
    camera = display.Camera(world.single(Hero), smoothing=0.1)
    window.show(world, camera=camera, menu=display.Menu("Paused", items, text=parts.KEYS), rewind=True)
