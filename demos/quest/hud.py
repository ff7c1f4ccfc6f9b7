"""What is drawn over a level: hearts, coins, its title and the keys."""

import pygame

from ecs_platforms import World
from ecs_platforms.display import Frame

from .levels import TITLES
from .parts import ASSETS, Health, King, middle, quest_of

CREAM, GOLD, INK = "#fff4d6", "#ffd453", "#1d1530"
HEART, COIN = (pygame.image.load(ASSETS / name) for name in ("heart.png", "coin.png"))
FULL, EMPTY = (0, 0, 12, 12), (24, 0, 12, 12)  # parts of those sheets
KEYS = {
    1: "Arrows: move   Space: jump   X: attack   Esc: pause",
    2: "Red: WASD, Space, X   Blue: arrows, Return, right Shift",
}
TITLE_SECONDS, KEYS_SECONDS = 3, 20


def draw(world: World, frame: Frame) -> None:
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
