"""Sounds and particles for what happens, and the hearts, coins and words that are drawn over a level."""

from functools import partial

import pygame

from ecs_platforms import Landed, Sprite, World
from ecs_platforms.display import Audio, Camera, Emitter, Frame

from .levels import TITLES
from .parts import ASSETS, Happened, Health, Hero, King, middle, quest_of

CREAM, GOLD, INK = "#fff4d6", "#ffd453", "#1d1530"
HEART, COIN = (pygame.image.load(ASSETS / name) for name in ("heart.png", "coin.png"))
FULL, EMPTY = (0, 0, 12, 12), (24, 0, 12, 12)  # parts of those sheets
KEYS = {
    1: "Arrows: move   Space: jump   X: attack   Esc: pause",
    2: "Red: WASD, Space, X   Blue: arrows, Return, right Shift",
}
TITLE_SECONDS, KEYS_SECONDS = 3, 20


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


def draw_hud(world: World, frame: Frame) -> None:
    quest, seconds = quest_of(world), world.tick / world.tick_rate
    for number in range(quest.most_hearts):
        frame.surface.blit(HEART, (6 + 13 * number, 6), FULL if number < quest.hearts else EMPTY)
    frame.surface.blit(COIN, (6, 20), FULL)
    write(frame, str(quest.coins), 22, 22)
    if quest.lit:
        write(frame, "The light is lit!", 122, 36, 16, GOLD)
    elif seconds < TITLE_SECONDS:
        write(frame, f"{quest.level + 1}. {TITLES[quest.level]}", 96, 36, 16, GOLD)
    if seconds < KEYS_SECONDS and quest.level == 0:
        write(frame, KEYS[quest.players], 6, frame.surface.height - 13)
    for king, (_, health) in world.query(King, Health):
        x, y = frame.camera.to_screen(*middle(world, king))
        pygame.draw.rect(frame.surface, INK, (x - 16, y - 32, 32, 4))
        pygame.draw.rect(frame.surface, GOLD, (x - 15, y - 31, 6 * health.points, 2))


def write(frame: Frame, text: str, x: int, y: int, size: int = 8, color: str = CREAM) -> None:
    frame.write(text, x + 1, y + 1, size=size, color=INK)
    frame.write(text, x, y, size=size, color=color)
