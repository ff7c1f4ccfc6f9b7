"""A list of choices, for keys, gamepads and the mouse."""

import os
from collections.abc import Callable, Iterable, Mapping

from ...world import World
from .._camera import Camera
from .._font import HEIGHT, LINE, lettering
from .._frame import Frame
from .._pygame import pygame
from .._surfaces import parse_color
from ..sound.audio import Audio
from .scene import Scene

Label = str | Callable[[], str]
Choice = Callable[[], object]

SMALLEST_SCREEN = (320, 180)  # the letters grow by whole numbers with each multiple of this
ROW, GAP = 14, 8  # in the font's pixels
SHADE, INK = (110, 106, 130), (20, 18, 31, 255)


class Menu(Scene):
    """A title and a list of choices. `items` maps each label to the function that choosing it calls.

    A label, the title and the `text` under it may be functions that return what to show. Behind them runs
    `world`, or else the scene beneath stands still. Esc or a gamepad's B calls `on_back`, or else pops it.
    """

    def __init__(
        self,
        title: Label,
        items: Mapping[str, Choice] | Iterable[tuple[Label, Choice]],
        *,
        text: Label = "",
        on_back: Choice | None = None,
        world: World | None = None,
        camera: Camera | None = None,
        on_frame: Callable[[Frame], object] | None = None,
        color: str | tuple[int, ...] = "white",
        accent: str | tuple[int, ...] = "gold",
        font: str | os.PathLike[str] | None = None,
        move_sound: str | os.PathLike[str] | None = None,
        choose_sound: str | os.PathLike[str] | None = None,
    ) -> None:
        super().__init__(world, players=[], camera=camera, on_frame=on_frame)
        self._items = list(items.items() if isinstance(items, Mapping) else items)
        if not self._items:
            raise ValueError("a menu needs at least one item")
        for item in self._items:
            if not (isinstance(item, tuple | list) and len(item) == 2 and callable(item[1])):
                raise TypeError(f"a menu's item is a label and a function to call, got {item!r}")
        if on_back is not None and not callable(on_back):
            raise TypeError(f"on_back must be callable, got {on_back!r}")
        self._title, self._text, self._on_back = title, text, on_back
        self._color, self._accent = tuple(parse_color(color, "color")), tuple(parse_color(accent, "accent"))
        self._font = None if font is None else os.fspath(font)
        self._move_sound, self._choose_sound = move_sound, choose_sound
        self._selected = 0
        self._first = 0  # of the items that fit on the screen
        self._rows: dict[int, pygame.Rect] = {}  # where each item was last drawn

    @property
    def selected(self) -> int:
        """The index of the highlighted item."""
        return self._selected

    def _select(self, index: int, audio: Audio) -> None:
        index %= len(self._items)
        if index != self._selected and self._move_sound is not None:
            audio.play(self._move_sound)
        self._selected = index

    def _choose(self, audio: Audio) -> None:
        if self._choose_sound is not None:
            audio.play(self._choose_sound)
        self._items[self._selected][1]()

    def _follow_mouse(self, event: pygame.Event, audio: Audio) -> None:
        if (
            event.type == pygame.MOUSEWHEEL
        ):  # the only way for a mouse to reach what has scrolled out of sight
            self._select(max(0, min(self._selected - event.y, len(self._items) - 1)), audio)
        if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            return
        index = next((index for index, row in self._rows.items() if row.collidepoint(event.pos)), None)
        if index is not None and event.type == pygame.MOUSEMOTION:
            self._select(index, audio)
        elif index is not None and event.button == pygame.BUTTON_LEFT:
            self._selected = index
            self._choose(audio)

    def _draw(self, surface: pygame.Surface) -> None:
        if self.world is None:
            surface.fill(SHADE, special_flags=pygame.BLEND_RGB_MULT)
        title, text = _words(self._title).splitlines(), _words(self._text).splitlines()
        labels = [_words(label) for label, _ in self._items]
        widest = max(self._letters(f"> {line} <", 1, self._color).width for line in (*labels, *text))
        unit = max(
            1, min(surface.width // max(SMALLEST_SCREEN[0], widest), surface.height // SMALLEST_SCREEN[1])
        )
        large = 2 * unit
        while large > 1 and any(
            self._letters(line, large, self._accent).width > surface.width for line in title
        ):
            large -= 1
        heading = len(title) * LINE * large + (len(text) * LINE + GAP * (bool(title) + bool(text))) * unit
        fitting = max(1, min(len(labels), (surface.height - heading) // (ROW * unit)))
        self._first = max(
            self._selected - fitting + 1, min(self._first, self._selected, len(labels) - fitting)
        )
        y = max(0, (surface.height - heading - fitting * ROW * unit) // 2)
        for lines, size, color in ((title, large, self._accent), (text, unit, self._color)):
            for line in lines:
                self._write(surface, line, y, size, color)
                y += LINE * size
            y += GAP * unit * bool(lines)
        self._rows = {}
        for index in range(self._first, self._first + fitting):
            chosen = index == self._selected
            label = f"> {labels[index]} <" if chosen else labels[index]
            self._write(
                surface, label, y + (ROW - HEIGHT) // 2 * unit, unit, self._accent if chosen else self._color
            )
            self._rows[index] = pygame.Rect(
                (surface.width - widest * unit) // 2, y, widest * unit, ROW * unit
            )
            y += ROW * unit

    def _letters(self, line: str, unit: int, color: tuple[int, ...]) -> pygame.Surface:
        return lettering(line, HEIGHT * unit, color, self._font)

    def _write(self, surface: pygame.Surface, line: str, y: int, unit: int, color: tuple[int, ...]) -> None:
        """Centered, and with a shadow, so that it can be read on any picture."""
        letters = self._letters(line, unit, color)
        x = (surface.width - letters.width) // 2
        surface.blit(self._letters(line, unit, INK), (x + unit, y + unit))
        surface.blit(letters, (x, y))


def _words(label: Label) -> str:
    return str(label() if callable(label) else label)
