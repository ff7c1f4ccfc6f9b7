import pygame
import pytest
from screens import BLUE, GREEN, RED, WHITE

from ecs_platforms import display


@pytest.fixture
def window():
    """A small window on the dummy driver, in which x attacks."""
    with display.Window(size=(320, 180), keys={"attack": ["x", "pad x"]}) as window:
        yield window


@pytest.fixture
def keyboard():
    """Post "+name" as a key going down, "-name" as it going up, and a bare name as both."""

    def post(*strokes):
        for stroke in strokes:
            kinds = {"+": [pygame.KEYDOWN], "-": [pygame.KEYUP]}.get(
                stroke[0], [pygame.KEYDOWN, pygame.KEYUP]
            )
            for kind in kinds:
                pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(stroke.lstrip("+-"))))

    return post


@pytest.fixture
def quarters(tmp_path):
    """An 8 by 8 image: red and green above blue and white."""
    image = pygame.Surface((8, 8))
    for color, corner in ((RED, (0, 0)), (GREEN, (4, 0)), (BLUE, (0, 4)), (WHITE, (4, 4))):
        image.fill(color, (corner, (4, 4)))
    pygame.image.save(image, tmp_path / "quarters.png")
    return str(tmp_path / "quarters.png")


@pytest.fixture
def sheet(tmp_path):
    """Three by two frames of 8 px. Green tells the number, and blue marks the right half."""
    image = pygame.Surface((24, 16))
    for number in range(6):
        x, y = number % 3 * 8, number // 3 * 8
        image.fill((255, number, 0), (x, y, 4, 8))
        image.fill((255, number, 255), (x + 4, y, 4, 8))
    pygame.image.save(image, tmp_path / "sheet.png")
    return str(tmp_path / "sheet.png")
