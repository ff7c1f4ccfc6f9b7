"""Drawing `Text` components."""

import math
from pathlib import Path

from ..._engine.sprites.drawables import Drawable
from ..._engine.sprites.view import View
from ...components import _checks
from ...components.sprites import Text, plain_color, plain_font
from .._font import lettering
from .._pygame import pygame
from .._surfaces import parse_color


class Label:
    """One located text, drawn in its turn among the layers."""

    def __init__(self, drawable: Drawable, text: Text, folder: Path | None) -> None:
        self._folder = folder
        self._drawable = drawable
        self._text = text
        self.on_screen = bool(text.on_screen)
        self.z = math.nextafter(_checks.finite("Text.z", text.z), math.inf)  # over sprites of the same z

    def draw(self, surface: pygame.Surface, view: View) -> None:
        text = self._text
        try:
            color = parse_color(plain_color(text.color, "Text.color"), "Text.color")
            height = min(_checks.positive("Text.size", text.size) * view.zoom, int(view.height))
            letters = lettering(str(text.text), height, tuple(color), plain_font(text.font), self._folder)
        except ValueError as error:
            raise ValueError(f"entity {self._drawable.entity}: {error}") from None
        x, y = view.to_screen(self._drawable.x, self._drawable.y)
        if self.on_screen:
            x, y = x + int(view.left), y + int(view.top)
        surface.blit(letters, (x, y))
