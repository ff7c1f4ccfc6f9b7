"""What each happening sounds and looks like. None of this changes the world."""

from functools import partial

from ecs_platforms import Landed, Sprite, World
from ecs_platforms.display import Audio, Camera, Emitter

from .parts import ASSETS, Happened, Hero, middle


def specks(*colors: str, size: int = 2) -> list[Sprite]:
    return [Sprite(color=color, size=(size, size), z=3) for color in colors]


SPARKS = Emitter(*specks("#ffd453", "#fff4d6"), speed=(30, 70), life=(0.2, 0.5))
DUST = Emitter(*specks("#e3d3d3"), speed=(10, 35), spread=170, life=(0.15, 0.35))
GOO = Emitter(*specks("#b4e070", "#fff4d6", size=3), speed=(50, 130), spread=200, gravity=400)
SPLINTERS = Emitter(*specks("#bd7548", "#eab070", size=3), speed=(50, 140), spread=200, gravity=500)
DROPS = Emitter(*specks("#bfe3ef", "#6fb7e0"), speed=(50, 120), spread=80, gravity=450)
PETALS = Emitter(*specks("#ff6b5c", "#fff4d6"), speed=(40, 90))
FIREWORKS = Emitter(*specks("#ffd453", "#ff6b5c", "#bfe3ef"), speed=(20, 150), life=(1, 2.2), gravity=50)

# Each happening has a sound of its own name, and may have particles and a shake in pixels.
EFFECTS = {
    "jump": (None, 0, 0),
    "swing": (None, 0, 0),
    "swim": (DROPS, 12, 0),
    "spring": (DUST, 8, 0),
    "coin": (SPARKS, 8, 0),
    "heart": (PETALS, 14, 0),
    "appear": (SPARKS, 14, 0),
    "lantern": (SPARKS, 30, 0),
    "hit": (GOO, 12, 2),
    "defeat": (GOO, 18, 2),
    "smash": (SPLINTERS, 16, 2),
    "thud": (DUST, 16, 3),
    "hurt": (PETALS, 16, 4),
    "lose": (PETALS, 30, 0),
    "win": (FIREWORKS, 220, 0),
}


def add_sounds(audio: Audio) -> None:
    audio.folder = ASSETS / "sounds"
    audio.music_volume = 0.5
    for what in EFFECTS:
        audio.on(Happened, f"{what}.wav", when=partial(is_about, what))


def is_about(what: str, event: Happened) -> bool:
    return event.what == what


def add_particles(world: World, camera: Camera) -> None:
    def show(event: Happened) -> None:
        emitter, count, shake = EFFECTS[event.what]
        if emitter:
            emitter.burst(world, event.x, event.y, count)
        if shake:
            camera.shake(shake, 0.2)

    def raise_dust(event: Landed) -> None:
        x, y = middle(world, event.entity)
        DUST.burst(world, x, y + 6, 5)

    world.on(Happened, show)
    world.on(Landed, raise_dust, having=Hero)
