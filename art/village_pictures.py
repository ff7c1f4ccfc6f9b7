"""`python art/village_pictures.py` draws the manual's picture of the village demo, as its test plays it."""

import sys
from pathlib import Path

import pygame

from ecs_platforms import Character, Choice, Text, Tint, Walk, display
from ecs_platforms.demos import village
from ecs_platforms.demos.village.parts import Ghost, Weapon

ROOT = Path(__file__).parent.parent
sys.path[:0] = [str(ROOT / "tests" / folder) for folder in ("demos", "support")]


def offers(world, row):
    return any(row in choice.options for _, (choice,) in world.query(Choice))


SHOTS = [
    lambda world: offers(world, "I will."),
    lambda world: world.get(1, Character).locked and world.query(Tint)[0][1][0].strength > 0.4,
    lambda world: offers(world, "Goodbye."),
    lambda world: world.query(Weapon) and world.query(Ghost, Walk),
]

if __name__ == "__main__":
    from test_village import walkthrough

    world, sheet = village.build(), pygame.Surface((644, 364))
    renderer, waiting = display.RenderSystem(world, camera=display.Camera(1, zoom=1)), dict(enumerate(SHOTS))
    for controls in walkthrough(world):
        world.add(1, controls)
        world.step()
        for place in [place for place, is_due in waiting.items() if is_due(world)]:
            del waiting[place]
            for _, (text,) in world.query(Text):
                text.finish()
            renderer.draw(sheet.subsurface(place % 2 * 324, place // 2 * 184, 320, 180))
    pygame.image.save(pygame.transform.scale_by(sheet, 2), ROOT / "docs" / "village.png")
