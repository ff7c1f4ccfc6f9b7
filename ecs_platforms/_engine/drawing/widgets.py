"""The entities that make up an interface: where each goes in a frame, and when it must be painted anew."""

from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components.interface import Anchor, Bar, Choice, Icon, Panel, Text, is_constant
from ..collision.space import Space
from ..core.roster import Record, Roster
from ..core.stage import Components, Kinds, Stage
from .art import View, snapped
from .drawables import Drawable
from .listing import Drawables

PARTS: Final[Kinds] = (Text, Panel, Bar, Icon, Choice, Anchor)
_FIELDS: Final[dict[Any, Any]] = {
    kind: attrgetter(*[one.name for one in fields(kind) if one.name[0] != "_"]) for kind in PARTS
}
_DEEPEST: Final = 64  # widgets, one attached to another
_BY_Z: Final[Any] = attrgetter("depth")


@final
class Widget(Record):
    """One entity's parts. The display paints them, and fills in the fields that follow `is_stale`."""

    def __init__(self, drawable: Drawable, parts: dict[Any, Any]) -> None:
        self.entity = drawable.entity
        self.drawable: Final = drawable
        self.parts: Final = parts
        self.text: Final[Text | None] = parts.get(Text)
        self.looks: list[Any] = []  # what it was painted from
        self.is_stale = True
        self.blits: list[tuple[Any, float, float]] = []  # from its top-left
        self.width = self.height = 0.0
        self.side_x = self.side_y = 0.0
        self.z = 0.0
        self.rows: Any = None  # of its `Choice`
        # Where the latest frame put it, in that frame's pixels.
        self.frame: i64 = 0
        self.on_screen = False
        self.left = self.top = self.depth = 0.0

    def notice(self) -> None:
        self.is_stale = True

    def refresh(self, paint: Callable[["Widget"], None]) -> None:
        """Game code often writes the same values again, so those are compared first."""
        looks: list[Any] = [] if self.text is None else [self.text.shown]
        gives_notice = True
        for kind, part in self.parts.items():
            gives_notice = _note(_FIELDS[kind](part), looks) and gives_notice
        if looks != self.looks:
            self.looks = []  # in case it raises
            paint(self)
        self.looks, self.is_stale = looks, not gives_notice


def _note(value: object, looks: list[Any]) -> bool:
    """Add what decides how a value looks, and return whether that can change only by a write."""
    looks.append(type(value))  # 1, 1.0 and True are equal, but read differently
    if is_constant(value):
        looks.append(value)
        return True
    if isinstance(value, tuple):
        looks.append(len(value))
        return all([_note(one, looks) for one in value])  # noqa: C419 - each one must be noted
    looks.append(str(value))
    return False


@final
class Widgets(Stage):
    binds: ClassVar[Kinds] = PARTS

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.drawables: Final[Drawables] = space.part(Drawables)
        self.roster: Final[Roster[Widget]] = Roster()
        self._painter: object = None
        self._frame: i64 = 0

    def bind(self, entity: int, components: Components) -> None:
        known, drawable = self.roster.drop(entity), self.drawables.roster.get(entity)
        parts = {kind: components[kind] for kind in PARTS if kind in components}
        if drawable is not None and len(parts) > 0:
            widget = Widget(drawable, parts)
            widget.rows = None if known is None else known.rows
            self.roster.put(widget)
            self.space.changes.subscribe(entity, widget)

    def blits(
        self, view: View, alpha: float, painter: object, paint: Callable[[Widget], None]
    ) -> tuple[dict[float, list[Any]], list[Any]]:
        """Return the blits that are in the world, by their z, and then those that are on the screen."""
        self.space.changes.deliver()
        self._frame += 1
        if painter is not self._painter:
            self._painter = painter
            for widget in self.roster.items:
                widget.is_stale, widget.looks = True, []
        seen = [widget for widget in self.roster.items if self._place(widget, view, alpha, paint, 0)]
        if len(seen) > 1:
            seen.sort(key=_BY_Z)
        in_world: dict[float, list[Any]] = {}
        on_screen: list[Any] = []
        for widget in seen:
            blits = on_screen if widget.on_screen else in_world.setdefault(widget.depth, [])
            for surface, x, y in widget.blits:
                blits.append((surface, (widget.left + x, widget.top + y)))
        return in_world, on_screen

    def _place(
        self, widget: Widget, view: View, alpha: float, paint: Callable[[Widget], None], level: i64
    ) -> bool:
        """Work out where it goes, and return whether it may be in view."""
        width, height = float(view.width), float(view.height)
        if widget.frame != self._frame:
            widget.frame = self._frame
            drawable, attach, text, zoom = widget.drawable, widget.drawable.attach, widget.text, view.zoom
            self.drawables.locate(drawable, alpha, zoom)
            x, y, room_x, room_y = snapped(drawable.x * zoom), snapped(drawable.y * zoom), width, height
            widget.on_screen = text is not None and bool(text.on_screen)
            parent = self._parent_of(drawable) if level < _DEEPEST else None
            if parent is not None:
                self._place(parent, view, alpha, paint, level + 1)
            if attach is None:
                widget.on_screen = widget.on_screen or Anchor in widget.parts or Choice in widget.parts
            elif parent is not None and parent.on_screen:
                widget.on_screen, room_x, room_y = True, parent.width, parent.height
                x, y = parent.left + snapped(attach.x * zoom), parent.top + snapped(attach.y * zoom)
            elif not widget.on_screen:
                room_x, room_y = self._size_of(attach.parent, parent, zoom)
            if not widget.on_screen:
                x, y = x - float(view.left), y - float(view.top)
            if widget.is_stale and not _is_far(widget, x, y, view):
                widget.refresh(paint)
            widget.left = x + snapped((room_x - widget.width) * widget.side_x)
            widget.top = y + snapped((room_y - widget.height) * widget.side_y)
            widget.depth = widget.z if parent is None else max(widget.z, parent.depth)
        reach = 2.0 * max(widget.width, widget.height) + 64.0  # its parts may stick out of its panel
        return -reach < widget.left < width + reach and -reach < widget.top < height + reach

    def _parent_of(self, drawable: Drawable) -> Widget | None:
        parent: Any = None if drawable.attach is None else drawable.attach.parent
        return self.roster.get(int(parent)) if hasattr(parent, "__index__") else None

    def _size_of(self, entity: Any, widget: Widget | None, zoom: float) -> tuple[float, float]:
        drawable = self.drawables.roster.get(int(entity)) if hasattr(entity, "__index__") else None
        if drawable is not None and drawable.size is not None:
            return drawable.size.width * zoom, drawable.size.height * zoom
        return (0.0, 0.0) if widget is None else (widget.width, widget.height)


def _is_far(widget: Widget, x: float, y: float, view: View) -> bool:
    """Whether a plain text is out of view, whatever its letters take, and so need not be painted."""
    text = widget.text
    if text is None or len(widget.parts) > 1 or text.width is not None:
        return False
    reach = float(len(str(text.text)) + 1) * (text.size * view.zoom + 8.0) * 2.0
    if -reach < x < float(view.width) and -reach < y < float(view.height):
        return False
    widget.blits, widget.looks = [], []
    return True
