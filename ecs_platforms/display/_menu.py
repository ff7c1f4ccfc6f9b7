"""A list of choices, for keys, gamepads and the mouse."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .._engine.state.thawing import duplicate
from ..components import _checks
from ..components.interface import Bar, Choice, Panel, Text
from ..world import World
from ._audio import Audio
from ._camera import Camera
from ._font import HEIGHT
from ._frame import Frame
from ._images import Cache, Images, parse_color, pixels_in
from ._parts import Blit, Rows, letters, paint_bar, paint_panel, row_labels
from ._pygame import pygame
from ._scene import Scene

Label = str | Callable[[], str]
Callback = Callable[[], object]

SMALLEST = (320, 180)  # the letters grow by whole numbers with each multiple of this screen size
ROW, GAP, TRACK = 14, 8, 64  # in the font's pixels
SHADE, INK = (110, 106, 130), (20, 18, 31, 255)
BACKING = Panel(color=(20, 18, 31, 215), border=None, padding=8)


class Slider:
    """An item of a `Menu` that sets the attribute `name` of `owner` to a number from `least` to `most`."""

    def __init__(
        self, owner: object, name: str, *, least: float = 0, most: float = 1, step: float | None = None
    ) -> None:
        self._owner, self._name, self._least, self._most = owner, name, least, most
        if not _checks.finite("least", least) < _checks.finite("most", most):
            raise ValueError(f"a Slider's least must be below its most, got {least!r} and {most!r}")
        self._step = (most - least) / 10 if step is None else step
        _checks.positive("step", self._step)
        _checks.number(f"a Slider's {name}", getattr(owner, name))

    @property
    def _share(self) -> float:
        return float(getattr(self._owner, self._name) - self._least) / (self._most - self._least)

    def _set(self, share: float, steps: int = 0) -> None:
        steps += round(share * (self._most - self._least) / self._step)
        value = max(self._least, min(round(self._least + steps * self._step, 12), self._most))
        setattr(self._owner, self._name, value)


class Menu(Scene):
    """A title and a list of choices. `items` maps each label to the function that it calls, or a `Slider`.

    A label, the title and the `text` under it may be functions that return what to show. Behind them runs
    `world`, or else the scene beneath stands still. Esc or a gamepad's B calls `on_back`, or else pops it.
    """

    def __init__(
        self,
        title: Label,
        items: Mapping[str, Callback | Slider] | Iterable[tuple[Label, Callback | Slider]],
        *,
        text: Label = "",
        on_back: Callback | None = None,
        world: World | None = None,
        camera: Camera | None = None,
        on_frame: Callable[[Frame], object] | None = None,
        color: str | tuple[int, ...] = "white",
        accent: str | tuple[int, ...] = "gold",
        font: str | os.PathLike[str] | None = None,
        backing: Panel | None = BACKING,
        move_sound: str | os.PathLike[str] | None = None,
        choose_sound: str | os.PathLike[str] | None = None,
    ) -> None:
        super().__init__(world, players=[], camera=camera, on_frame=on_frame)
        self._items = list(items.items() if isinstance(items, Mapping) else items)
        if not self._items:
            raise ValueError("a menu needs at least one item")
        for item in self._items:
            if not (
                isinstance(item, tuple | list)
                and len(item) == 2
                and (callable(item[1]) or isinstance(item[1], Slider))
            ):
                raise TypeError(f"a menu's item is a label and a function to call, or a Slider, got {item!r}")
        if on_back is not None and not callable(on_back):
            raise TypeError(f"on_back must be callable, got {on_back!r}")
        if backing is not None:
            _checks.instance("backing", backing, Panel)
        self._title, self._text, self._on_back = title, text, on_back
        self._backing: Panel | None = None if backing is None else duplicate(backing)
        colors: dict[str, Any] = {
            "color": parse_color(color, "color"),
            "accent": parse_color(accent, "accent"),
        }
        self._choice = Choice(range(len(self._items)), font=font, **colors)
        self._images, self._panels = Images(None), Cache(pixels_in, 0)
        self._move_sound, self._choose_sound = move_sound, choose_sound
        self._reset()

    @property
    def selected(self) -> int:
        """The index of the highlighted item."""
        return self._choice.selected

    def _reset(self) -> None:
        self._choice.selected, self._rows = 0, Rows()
        self._tracks: dict[int, pygame.Rect] = {}  # where each slider's bar was last drawn
        self._dragging = False

    def _select(self, index: int, audio: Audio) -> None:
        if index != self.selected and self._move_sound is not None:
            audio.play(self._move_sound)
        self._choice.selected = index

    def _choose(self, audio: Audio) -> None:
        item = self._items[self.selected][1]
        if not isinstance(item, Slider):
            if self._choose_sound is not None:
                audio.play(self._choose_sound)
            item()

    def _follow_key(self, meaning: str | None, audio: Audio) -> bool:
        """Return whether the key means anything here."""
        item = self._items[self.selected][1]
        if meaning == "choose":
            self._choose(audio)
        elif meaning in ("up", "down"):
            self._select(self._choice._next(1 if meaning == "down" else -1), audio)
        elif meaning in ("left", "right") and isinstance(item, Slider):
            item._set(item._share, 1 if meaning == "right" else -1)
            if self._move_sound is not None:  # at the volume that it may just have set
                audio.play(self._move_sound)
        else:
            return False
        return True

    def _follow_mouse(self, event: pygame.Event, audio: Audio) -> None:
        if event.type == pygame.MOUSEWHEEL:  # a mouse's only way to what has scrolled out of sight
            self._select(max(0, min(self.selected - event.y, len(self._items) - 1)), audio)
        self._dragging &= event.type != pygame.MOUSEBUTTONUP
        if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            return
        index = self.selected if self._dragging else self._rows.at(*event.pos)
        if index is not None and event.type == pygame.MOUSEMOTION:
            self._select(index, audio)
        elif index is not None and event.button == pygame.BUTTON_LEFT:
            self._choice.selected = index
            self._dragging = index in self._tracks and event.pos[0] >= self._tracks[index].left - GAP
            self._choose(audio)
        item, track = self._items[self.selected][1], self._tracks.get(self.selected)
        if self._dragging and isinstance(item, Slider) and track is not None:
            item._set((event.pos[0] - track.left) / track.width)

    def _draw_over(self, frame: Frame) -> None:
        surface, choice = frame.surface, self._choice
        if self.world is None:
            surface.fill(SHADE, special_flags=pygame.BLEND_RGB_MULT)
        labels = [_words(label) for label, _ in self._items]
        sliders = {index: item for index, (_, item) in enumerate(self._items) if isinstance(item, Slider)}
        widths = [self._letters(f"> {label} <", 1)[-1][0].width for label in labels]
        column = max((widths[index] for index in sliders), default=0)  # of the sliders' labels
        widest = max(*widths, column + TRACK * bool(sliders))
        unit = max(1, min(surface.width // max(SMALLEST[0], widest), surface.height // SMALLEST[1]))
        blits, heading, across = self._heading(surface.width, unit)

        fitting = max(1, min(len(labels), (surface.height - heading) // (ROW * unit)))
        height = heading + fitting * ROW * unit
        top, middle = max(0, (surface.height - height) // 2), surface.width // 2
        blits = [(part, middle + x, top + y) for part, x, y in blits]
        first = pygame.Rect(middle - widest * unit // 2, top + heading, widest * unit, ROW * unit)
        self._rows.lay(len(labels), self.selected, fitting, first)
        marked = "> {}  " if self.selected in sliders else "> {} <"
        shown = [
            (one, marked.format(labels[one]) if one == self.selected else labels[one])
            for one in self._rows.boxes
        ]
        self._tracks = {}
        for (index, box), parts in zip(
            self._rows.boxes.items(), row_labels(choice, shown, unit, None, INK), strict=True
        ):
            center, y = middle - TRACK * unit // 2 * (index in sliders), box.top + (ROW - HEIGHT) // 2 * unit
            blits += [(part, center - part.width // 2 + dx, y + dy) for part, dx, dy in parts]
            if index in sliders:
                color = choice.accent if index == self.selected else choice.color
                bar = paint_bar(
                    Bar(sliders[index]._share, width=TRACK, height=7, color=color, back=SHADE), unit
                )
                self._tracks[index] = bar.get_rect(topleft=(center + column * unit // 2, y))
                blits.append((bar, *self._tracks[index].topleft))
        self._draw_backing(surface, pygame.Rect(0, top, max(across, first.width), height), unit)
        surface.fblits([(part, (x, y)) for part, x, y in blits])
        super()._draw_over(frame)

    def _heading(self, room: int, unit: int) -> tuple[list[Blit], int, int]:
        """Return the title and the text, from the top of the middle, with their height and their width."""
        title, text, large = _words(self._title), _words(self._text), 2 * unit
        while large > 1 and self._letters(title, large)[-1][0].width > room:
            large -= 1
        wrap = room / unit - 4 * GAP if self._letters(text, unit)[-1][0].width > room else None
        blits: list[Blit] = []
        y = 0
        for words, size, color in ((title, large, self._choice.accent), (text, unit, self._choice.color)):
            if words:
                parts = self._letters(
                    words, size, color, None if words is title or not wrap else max(wrap, 1)
                )
                blits += [(part, dx - part.width // 2, y + dy) for part, dx, dy in parts]
                y += parts[-1][0].height + GAP * unit
        return blits, y, max((part.width for part, _, _ in blits), default=0)

    def _draw_backing(self, surface: pygame.Surface, box: pygame.Rect, unit: int) -> None:
        if (backing := self._backing) is not None:
            box.centerx, rim = surface.width // 2, 2 * round(backing.padding * unit)
            box.inflate_ip(rim, rim)
            width, height = box.size
            panel = self._panels.fetch(
                (width, height, unit), lambda: paint_panel(backing, width, height, unit, self._images)
            )
            surface.blit(panel, box)

    def _letters(self, words: str, unit: int, color: Any = INK, width: float | None = None) -> list[Blit]:
        """With a shadow, so that it can be read on any picture."""
        text = Text(words, color=color, font=self._choice.font, width=width, align="center", shadow=INK)
        return letters(text, unit, None)


def _words(label: Label) -> str:
    return str(label() if callable(label) else label)
