"""A list of choices, for keys, gamepads and the mouse."""

import os
from collections.abc import Callable, Iterable, Mapping

from ..world import World
from ._audio import Audio
from ._camera import Camera
from ._font import HEIGHT, LINE, render_text
from ._images import parse_color
from ._pygame import pygame
from ._scene import Frame, Scene

Label = str | Callable[[], str]
Callback = Callable[[], object]

SMALLEST = (320, 180)  # the letters grow by whole numbers with each multiple of this screen size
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
        items: Mapping[str, Callback] | Iterable[tuple[Label, Callback]],
        *,
        text: Label = "",
        on_back: Callback | None = None,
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
        self._reset()

    @property
    def selected(self) -> int:
        """The index of the highlighted item."""
        return self._selected

    def _reset(self) -> None:
        self._selected = 0
        self._first = 0  # of the items that fit on the screen
        self._rows: dict[int, pygame.Rect] = {}  # where each item was last drawn

    def _select(self, index: int, audio: Audio) -> None:
        index %= len(self._items)
        if index != self._selected and self._move_sound is not None:
            audio.play(self._move_sound)
        self._selected = index

    def _choose(self, audio: Audio) -> None:
        if self._choose_sound is not None:
            audio.play(self._choose_sound)
        self._items[self._selected][1]()

    def _follow_key(self, meaning: str | None, audio: Audio) -> bool:
        """Return whether the key means anything here."""
        if meaning == "choose":
            self._choose(audio)
        elif meaning in ("up", "down"):
            self._select(self._selected + (1 if meaning == "down" else -1), audio)
        return meaning in ("choose", "up", "down")

    def _follow_mouse(self, event: pygame.Event, audio: Audio) -> None:
        if event.type == pygame.MOUSEWHEEL:  # a mouse's only way to what has scrolled out of sight
            self._select(max(0, min(self._selected - event.y, len(self._items) - 1)), audio)
        if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            return
        index = next((index for index, row in self._rows.items() if row.collidepoint(event.pos)), None)
        if index is not None and event.type == pygame.MOUSEMOTION:
            self._select(index, audio)
        elif index is not None and event.button == pygame.BUTTON_LEFT:
            self._selected = index
            self._choose(audio)

    def _draw_over(self, frame: Frame) -> None:
        surface = frame.surface
        if self.world is None:
            surface.fill(SHADE, special_flags=pygame.BLEND_RGB_MULT)
        title, text = _words(self._title).splitlines(), _words(self._text).splitlines()
        labels = [_words(label) for label, _ in self._items]
        widest = max(self._letters(f"> {line} <", 1, self._color).width for line in (*labels, *text))
        unit = max(1, min(surface.width // max(SMALLEST[0], widest), surface.height // SMALLEST[1]))
        large = 2 * unit
        while large > 1 and any(self._letters(line, large, INK).width > surface.width for line in title):
            large -= 1
        heading = len(title) * LINE * large + (len(text) * LINE + GAP * (bool(title) + bool(text))) * unit
        fitting = max(1, min(len(labels), (surface.height - heading) // (ROW * unit)))
        first = min(self._first, self._selected, len(labels) - fitting)
        self._first = max(first, self._selected - fitting + 1)
        y = max(0, (surface.height - heading - fitting * ROW * unit) // 2)
        for lines, size, color in ((title, large, self._accent), (text, unit, self._color)):
            for line in lines:
                self._write(surface, line, y, size, color)
                y += LINE * size
            y += GAP * unit * bool(lines)
        self._rows, left = {}, (surface.width - widest * unit) // 2
        for index in range(self._first, self._first + fitting):
            label, color = labels[index], self._color
            if index == self._selected:
                label, color = f"> {label} <", self._accent
            self._write(surface, label, y + (ROW - HEIGHT) // 2 * unit, unit, color)
            self._rows[index] = pygame.Rect(left, y, widest * unit, ROW * unit)
            y += ROW * unit
        super()._draw_over(frame)

    def _letters(self, line: str, unit: int, color: tuple[int, ...]) -> pygame.Surface:
        return render_text(line, HEIGHT * unit, color, self._font)

    def _write(self, surface: pygame.Surface, line: str, y: int, unit: int, color: tuple[int, ...]) -> None:
        """Centered, and with a shadow, so that it can be read on any picture."""
        letters = self._letters(line, unit, color)
        x = (surface.width - letters.width) // 2
        surface.blit(self._letters(line, unit, INK), (x + unit, y + unit))
        surface.blit(letters, (x, y))


def _words(label: Label) -> str:
    return str(label() if callable(label) else label)
