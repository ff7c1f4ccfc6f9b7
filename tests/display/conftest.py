import pygame
import pytest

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
