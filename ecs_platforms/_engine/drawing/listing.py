"""The renderer's per-sprite loops: remembering places, culling, ordering and listing what to blit."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.bodies import Body, Kinematic
from ...components.flocks import Boid
from ...components.items import Rigid
from ...components.motion import AABB, Attach, Position, Velocity
from ...components.sprites import Sprite
from ...components.walking import Elevation
from ..collision.space import Space
from ..core.roster import Roster
from ..core.stage import Kinds, Stage, require
from .art import Art, Look, View, snapped
from .draw_list import UNSORTED, DrawList
from .drawables import Drawable, Shortlist
from .playback import Animating

_TALLEST: Final = 64  # riders and attachments, one on another, that are rounded as one


@final
class Drawables(Stage):
    """One world's drawables. It holds no state of the simulation, and all its renderers share it."""

    binds: ClassVar[Kinds] = (Position,)

    def __init__(self, space: Space) -> None:
        self.space: Final = space
        self.roster: Roster[Drawable] = Roster()
        self.shortlist: Final = Shortlist()
        self.draw_list: Final = DrawList()
        self.painter: object = None
        self.painters: i64 = 0  # how often it has changed
        self.no_sprite = Sprite()
        self.animating: Final[Animating] = space.part(Animating)

    def bind(self, entity: int, components: dict[type, Any]) -> None:
        if Position not in components:
            self._drop(entity)
            return
        position: Position = components[Position]
        drawable = self.roster.get(entity)
        if drawable is None:
            drawable = Drawable(entity, position, self.no_sprite, self.shortlist)
            self.roster.put(drawable)
        elif drawable.position is not position:
            drawable.position = position
            drawable.jumped = True
        size, rigid, elevation = components.get(AABB), components.get(Rigid), components.get(Elevation)
        playback = self.animating.playbacks.get(entity)
        flight = components.get(Velocity) if Boid in components else None
        same_shape = size is drawable.size and rigid is drawable.rigid and flight is drawable.flight
        if not (same_shape and playback is drawable.playback and elevation is drawable.elevation):
            drawable.art = None
        if elevation is not None and elevation is not drawable.elevation:
            drawable.last_height = elevation.height
        drawable.size, drawable.rigid, drawable.elevation = size, rigid, elevation
        drawable.playback, drawable.flight = playback, flight
        drawable.box = self.space.box_of(entity)
        drawable.body = None if self.space.top_down else components.get(Body)
        drawable.attach = components.get(Attach)
        drawable.kinematic = components.get(Kinematic)
        drawable.sprite = components.get(Sprite, self.no_sprite)
        has_files = playback is not None and playback.animation.frame_size is None
        drawable.has_sprite = Sprite in components or has_files
        drawable.settled = False
        if not drawable.has_sprite:
            self.shortlist.remove(drawable)
        drawable.entry = self.space.changes.subscribe(entity, drawable)

    def _drop(self, entity: int) -> None:
        drawable = self.roster.drop(entity)
        if drawable is not None:
            self.shortlist.remove(drawable)
            self.shortlist.moving.drop(drawable)
            drawable.carrier = None
            drawable.proxy.retire()

    def before_tick(self) -> None:
        moving, stopped = self.shortlist.moving.ordered(), False
        for drawable in moving:
            # A platform whose position was written has yet to go there, together with its riders.
            drawable.last_x = drawable.position.x if drawable.box is None else drawable.box.synced_x
            drawable.last_y = drawable.position.y if drawable.box is None else drawable.box.synced_y
            drawable.had_fraction = drawable.box is not None and drawable.box.has_fraction()
            if drawable.elevation is not None:
                drawable.last_height = drawable.elevation.height
            drawable.jumped = False
            drawable.restless = drawable.is_restless()
            if not drawable.restless:
                drawable.awake, stopped = False, True
        if stopped:
            self.shortlist.moving.prune()

    def restored(self) -> None:
        for drawable in self.shortlist.moving.ordered():
            drawable.jumped = True

    def teleported(self, entity: int) -> None:
        drawable = self.roster.get(entity)
        if drawable is not None:
            drawable.jumped = True
            drawable.notice()

    def validate(self) -> None:
        for drawable in self.roster.items:
            moved_asleep = not drawable.awake and drawable.has_moved()
            require(not moved_asleep, drawable.entity, "its sprite moved in its sleep")
            if drawable.settled:
                same = drawable.same_bounds() and drawable.same_look(self.space)
                require(same, drawable.entity, "its sprite changed without notice")
            if drawable.has_sprite and not drawable.listed and drawable.sprite.visible:
                filed = drawable.proxy.home is not None and drawable.same_bounds()
                require(filed, drawable.entity, "its sprite changed while it was put away")

    def locate(self, drawable: Drawable, alpha: float, zoom: float) -> None:
        """Set a drawable's `x` and `y` to where a frame shows it."""
        drawable.locate(alpha)
        if drawable.attach is not None and drawable.box is None and not drawable.jumped:
            root = self._base_of(drawable, False)
            if root.box is not None and (root.had_fraction or root.box.has_fraction()):  # which is not drawn
                root.locate(alpha)
                drawable.x = drawable.position.x + root.x - root.position.x
                lag = drawable.position.y - drawable.ground_y(alpha)
                drawable.y += lag + root.ground_y(alpha) - root.position.y
        if drawable.attach is not None or (drawable.box is not None and drawable.box.parent is not None):
            base = self._base_of(drawable, True)
            if base is not drawable:
                drawable.ride(base, alpha, zoom)

    def _base_of(self, drawable: Drawable, riding: bool) -> Drawable:
        """Return the end of its chain of attachments and, with `riding`, of what they ride."""
        for _ in range(_TALLEST):
            parent: i64 = 0
            if drawable.attach is not None:
                given = drawable.attach.parent  # the next tick reports a bad one
                parent = int(given) if hasattr(given, "__index__") and 0 < given < _checks.SMALL else 0
            elif riding and drawable.box is not None and drawable.box.parent is not None:
                parent = drawable.box.parent.entity
            known = drawable.carrier
            if known is None or known.gone or known.entity != parent:
                known = drawable.carrier = None if parent == 0 else self.roster.get(int(parent))
            if known is None:
                break
            drawable = known
        return drawable

    def _foot(self, drawable: Drawable, art: Art, alpha: float, zoom: float) -> float:
        """Return the y of the ground that it stands on: its box's bottom, or else its picture's."""
        if drawable.attach is not None:  # a hat stands where its wearer does
            drawable = self._base_of(drawable, False)
            self.locate(drawable, alpha, zoom)
            if drawable.size is None and drawable.art is None:
                return drawable.ground_y(alpha)
            art = drawable.art or art
        below = (art.top + art.height) / zoom if drawable.size is None else drawable.size.height
        return drawable.ground_y(alpha) + below

    def boxes_in(self, view: View, alpha: float) -> list[Drawable]:
        """Return the located drawables whose box is in view."""
        found: list[Drawable] = []
        for drawable in self.roster.items:
            size = drawable.size
            if size is not None:
                self.locate(drawable, alpha, view.zoom)
                x = drawable.x * view.zoom - float(view.left)
                y = drawable.y * view.zoom - float(view.top)
                across = -size.width * view.zoom < x < float(view.width)
                if across and -size.height * view.zoom < y < float(view.height):
                    found.append(drawable)
        return found

    def blits(
        self, view: View, alpha: float, depths: list[float], painter: object, paint: Callable[[Look], Art]
    ) -> list[Iterator[Any]]:
        """Return the visible sprites' blits: those behind each of `depths`, and then the rest.

        `depths` ascend. What `paint` returns is kept for as long as `painter` is the same object.
        """
        shortlist = self.shortlist
        self.space.changes.deliver()
        if painter is not self.painter:
            self.painter = painter
            self.painters += 1
            shortlist.recall_all()
            for drawable in self.roster.items:
                drawable.settled = False
        shortlist.look_at(view)
        idle: list[Drawable] = []
        by_foot = False
        zoom, width, height = view.zoom, float(view.width), float(view.height)
        view_left, view_top = float(view.left), float(view.top)
        draw_list = self.draw_list
        draw_list.count = 0
        for drawable in shortlist.sprites:
            settled = drawable.settled
            if not settled and drawable.sprite.z != drawable.z:
                shortlist.sort()
                return self.blits(view, alpha, depths, painter, paint)
            art = drawable.art if settled else self._art_for_culling(drawable, paint)
            if art is None:
                idle.append(drawable)
                continue
            self.locate(drawable, alpha, zoom)
            left, top = view_left, view_top
            if drawable.parallax != 1.0:
                left, top = snapped(left * drawable.parallax), snapped(top * drawable.parallax)
            x, y = snapped(drawable.x * zoom) - left, snapped(drawable.y * zoom) - top
            slack = drawable.slack * zoom
            across = -art.width - slack < x + art.left < width + slack  # never NaN
            if across and -art.height - slack < y + art.top < height + slack:
                if not settled:
                    if not drawable.sprite.visible:
                        continue
                    art = self._art_for_drawing(drawable, art, paint)
                foot = UNSORTED
                if drawable.y_sorted:
                    foot, by_foot = self._foot(drawable, art, alpha, zoom), True
                if drawable.elevation is not None and art.shadow is not None:
                    draw_list.add(art.shadow, x, y, drawable.z, foot)
                if drawable.flight is not None:
                    art = art.along(drawable.flight)
                draw_list.add(art, x, y, drawable.z, foot)
            elif not drawable.restless and drawable.is_still() and not shortlist.is_near(drawable, art, zoom):
                idle.append(drawable)
            elif not settled and drawable.gives_notice() and drawable.same_look(self.space):
                self._art_for_drawing(drawable, art, paint)  # which settles it, and paints nothing
        shortlist.put_away(idle, zoom)
        return draw_list.bands(depths, by_foot)

    def _art_for_culling(self, drawable: Drawable, paint: Callable[[Look], Art]) -> Art | None:
        """Return art that covers the right pixels, or None for a hidden sprite that would need new art."""
        drawable.parallax = drawable.sprite.parallax
        if drawable.art is not None and drawable.painter == self.painters and drawable.same_bounds():
            return drawable.art
        return self._repaint(drawable, paint) if drawable.sprite.visible else None

    def _art_for_drawing(self, drawable: Drawable, art: Art, paint: Callable[[Look], Art]) -> Art:
        """Return art that is right in all else too."""
        if not drawable.same_look(self.space):
            art = self._repaint(drawable, paint)
        elif drawable.gives_notice() and drawable.same_bounds():
            drawable.settled = bool(drawable.sprite.visible)
        y_sort = drawable.sprite.y_sort
        if y_sort is None:  # a platform that others pass over is part of the floor
            is_floor = drawable.kinematic is not None and drawable.kinematic.one_way
            y_sort = self.space.top_down and not is_floor
        drawable.y_sorted = bool(y_sort)
        return art

    def _repaint(self, drawable: Drawable, paint: Callable[[Look], Art]) -> Art:
        try:
            art = paint(drawable.read_look(self.space))
        except (ValueError, TypeError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"entity {drawable.entity}: {error}") from None
        drawable.art, drawable.settled = art, False
        drawable.painter = self.painters
        return art
