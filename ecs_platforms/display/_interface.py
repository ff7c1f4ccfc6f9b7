"""Laying out one entity's parts: an icon at the left of a text, a bar and a list, all in a panel."""

from typing import Any

from .._engine.drawing.art import snap
from .._engine.drawing.widgets import Widget
from .._engine.state.thawing import duplicate
from ..components.interface import SIDES, Anchor, Bar, Choice, Icon, Panel, Text
from ._images import Images
from ._parts import Blit, Rows, letters, paint_bar, paint_icons, paint_panel, row_labels
from ._pygame import pygame

GAP = 4  # world pixels between two parts
MARK = "> "
WORTH_PACKING = 2048  # pixels


class WidgetPainter:
    """Paints widgets for one zoom and one kind of surface."""

    def __init__(self, images: Images, zoom: float, size: tuple[int, int], is_opaque: bool) -> None:
        self._images, self._zoom, self._size, self.is_opaque = images, zoom, size, is_opaque

    def paint(self, widget: Widget) -> None:
        try:
            self._paint(widget, {kind: _checked(part) for kind, part in widget.parts.items()})
        except (ValueError, TypeError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"entity {widget.entity}: {error}") from None

    def _paint(self, widget: Widget, parts: dict[type, Any]) -> None:
        zoom, panel, text = self._zoom, parts.get(Panel), parts.get(Text)
        padding, gap = 0 if panel is None else int(snap(panel.padding * zoom)), int(snap(GAP * zoom))
        icon = paint_icons(parts[Icon], zoom, self._images) if Icon in parts else None
        left = padding + (0 if icon is None else icon.width + gap)
        blocks: list[tuple[list[Blit], int, int]] = []  # one under another, each with its size
        if text is not None:
            if text.width is None and panel is not None and panel.width is not None:
                text.width = max(1.0, panel.width - (left + padding) / zoom)
            blits = letters(text, zoom, self._images.folder, most=self._size[1])
            blocks.append((blits, *blits[-1][0].size))
        if Bar in parts:
            bar = paint_bar(parts[Bar], zoom)
            blocks.append(([(bar, 0, 0)], *bar.size))
        if Choice in parts:
            most = self._size[1] if panel is None or panel.height is None else snap(panel.height * zoom)
            room = most - 2 * padding - sum(height + gap for _, _, height in blocks)
            blocks.append(self._list(widget, parts[Choice], room))

        width = max((left + width for _, width, _ in blocks), default=left - gap * (icon is not None))
        height = max(sum(height + gap for _, _, height in blocks) - gap, 0)
        top = padding + (0 if icon is None else max(0, (icon.height - height + round(2 * zoom)) // 2))
        laid: list[Blit] = [] if icon is None else [(icon, padding, padding)]
        for blits, _, tall in blocks:
            laid += [(surface, left + x, top + y) for surface, x, y in blits]
            last_top, top = top, top + tall + gap
        if Choice in parts:
            widget.rows.boxes = {index: box.move(left, last_top) for index, box in widget.rows.boxes.items()}
        size = (
            width + padding,
            max(top - gap if blocks else top, padding + (icon.height if icon else 0)) + padding,
        )
        if panel is not None:
            size, laid = self._in_panel(panel, size, laid)
        widget.blits = [(self._packed(surface), float(x), float(y)) for surface, x, y in laid]
        widget.width, widget.height = float(size[0]), float(size[1])
        widget.side_x, widget.side_y = SIDES[parts[Anchor].side] if Anchor in parts else (0.0, 0.0)
        widget.z = max((part.z for kind, part in parts.items() if kind is not Anchor), default=0.0)

    def _list(self, widget: Widget, choice: Choice, room: int) -> tuple[list[Blit], int, int]:
        zoom, folder, rows = self._zoom, self._images.folder, widget.rows or Rows()
        choice.size = min(choice.size, self._size[1] / zoom)
        [[(mark, _, _)]] = row_labels(choice, [(choice.selected, MARK)], zoom, folder)
        labels = [str(option) for option in choice.options]
        step = (mark.height + round(2 * zoom)) * max(label.count("\n") + 1 for label in labels)
        rows.lay(len(labels), choice.selected, room // step, pygame.Rect(0, 0, 0, step))
        painted = row_labels(choice, [(index, labels[index]) for index in rows.boxes], zoom, folder)
        width = mark.width + max(surface.width for [(surface, _, _)] in painted)
        blits: list[Blit] = [(mark, 0, rows.boxes[choice.selected].top)]
        for box, [(surface, _, _)] in zip(rows.boxes.values(), painted, strict=True):
            box.width = width
            blits.append((surface, mark.width, box.top))
        widget.rows = rows
        return blits, width, len(painted) * step - round(2 * zoom)

    def _in_panel(
        self, panel: Panel, needed: tuple[int, int], laid: list[Blit]
    ) -> tuple[tuple[int, int], list[Blit]]:
        width = needed[0] if panel.width is None else int(snap(panel.width * self._zoom))
        height = needed[1] if panel.height is None else int(snap(panel.height * self._zoom))
        surface = paint_panel(panel, width, height, self._zoom, self._images)
        if needed[0] > width or needed[1] > height:
            return (width, height), [(surface, 0, 0), *laid]
        surface.fblits([(part, (x, y)) for part, x, y in laid])
        return (width, height), [(surface, 0, 0)]

    def _packed(self, surface: pygame.Surface) -> pygame.Surface:
        """Runs of like pixels are quick to draw, but SDL blends them right only onto an opaque surface."""
        if self.is_opaque and surface.get_masks()[3] and surface.width * surface.height > WORTH_PACKING:
            surface = surface.copy()  # letters are shared
            surface.set_alpha(255, pygame.RLEACCEL)
        return surface


def _checked(part: Any) -> Any:
    """A check tidies what it judges, and drawing must only read."""
    twin = duplicate(part)
    twin._check()
    return twin
