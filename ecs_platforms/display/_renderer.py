"""Drawing a world on a surface: the background, then layers and sprites by depth, then what lies over all."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from time import perf_counter
from typing import Any

import esper

from .._engine.drawing.art import View
from .._engine.drawing.listing import Drawables
from .._engine.drawing.widgets import Widgets
from ..components import _checks
from ..components._grid import no_grid
from ..components.scenery import CellPictures, DecalLayer, Picture, SheetLayer, TileLayer
from ..world import World
from ..world._world import internals
from ._arguments import check_world
from ._camera import Camera, check_camera
from ._chunks import ChunkedLayer, MapEdits
from ._debug import draw_debug
from ._emitter import particle_layers
from ._frame import Frame
from ._images import Images
from ._interface import WidgetPainter
from ._lighting import Lighting
from ._plain_tiles import PlainTiles
from ._pygame import pygame
from ._relief import Heights, Relief
from ._scenery import Decals, PictureLayer, ReplacedCells, TileImages
from ._sheets import SheetCells, tile_layer_of
from ._sprites import SpritePainter, depth_over_sprites

SKY_BANDS = 48
SKY = [pygame.Color("#27335c").lerp("#7f9cc4", band / SKY_BANDS) for band in range(SKY_BANDS)]
FLOOR = "#2b2d42"

Draw = Callable[[pygame.Surface, View], object]


class RenderSystem(esper.Processor):
    """Draws scenery, tiles and sprites. It runs once a frame, not once a tick, and only reads.

    Without a `camera`, a world pixel is a surface pixel. `debug` adds boxes, contacts, mounts and
    paths. With `clear=False` it draws over what the surface holds, in place of a background.
    """

    def __init__(
        self,
        world: World,
        surface: pygame.Surface | None = None,
        *,
        camera: Camera | None = None,
        debug: bool = False,
        clear: bool = True,
    ) -> None:
        check_world(world)
        check_camera(camera)
        self.surface = surface
        self.camera = camera
        self.debug = debug
        self.clear = clear
        self._world = world
        self._drawables()  # from now on they note where things come from
        self._map = MapLayers(world)
        self._images = Images(world.scenery.folder)
        self._painter: SpritePainter | None = None
        self._widget_painter = WidgetPainter(self._images, 1.0, (0, 0), False)
        self._lighting = Lighting()
        self._own_seconds = 0.0  # that the user's drawings took in the latest frame

    def process(self, alpha: float = 1.0) -> None:
        """Draw on `surface`."""
        if self.surface is None:
            raise ValueError("this RenderSystem has no surface: give it one, or call draw(surface)")
        self.draw(self.surface, alpha)

    def draw(self, surface: pygame.Surface, alpha: float = 1.0) -> None:
        """Draw the world as it was at fraction `alpha` of the latest tick: 0 before it, 1 after."""
        if not isinstance(surface, pygame.Surface):
            raise TypeError(f"surface must be a pygame.Surface, got a {type(surface).__name__}")
        alpha = max(0.0, min(_checks.finite("alpha", alpha), 1.0))
        world, drawables = self._world, self._drawables()
        if self._map.is_outdated():
            self._map = MapLayers(world)
        self._map.follow_edits()
        if self.camera is None:
            view = View(0, 0, surface.width, surface.height, 1.0)
        else:
            view = self.camera._update(world, drawables, alpha, surface.size, self._map.overhang())
        painter = self._painter_for(view, not surface.get_masks()[3])

        layers: list[tuple[float, Draw]] = [
            (one.z, one.draw) for one in self._map.at(self._images, view.zoom)
        ]
        layers += particle_layers(world, alpha, painter)
        widgets: Widgets = drawables.space.part(Widgets)
        in_world, on_screen = widgets.blits(view, alpha, self._widget_painter, self._widget_painter.paint)
        layers += [(depth_over_sprites("z", z), partial(_blit_all, blits)) for z, blits in in_world.items()]
        layers += [(z, partial(self._draw_own, draw)) for z, draw in internals(world).drawings]
        layers += self._lighting.layers(world, drawables, alpha)
        self._own_seconds = 0.0
        layers.sort(key=itemgetter(0))
        depths = [float(z) for z, _ in layers]
        behind, *in_front = drawables.blits(view, alpha, depths, painter, painter.paint)

        if self.clear:
            self._map.draw_background(surface)
        surface.fblits(behind)
        for (_, draw_layer), sprites in zip(layers, in_front, strict=True):
            draw_layer(surface, view)
            surface.fblits(sprites)
        if self.debug:
            draw_debug(surface, world, drawables, view, alpha)
        surface.fblits(on_screen)

    def _draw_own(self, draw: Callable[[Frame], object], surface: pygame.Surface, view: View) -> None:
        camera, start = self.camera or Camera(), perf_counter()
        camera._view = view
        draw(Frame(surface, camera, []))
        self._own_seconds += perf_counter() - start

    def _drawables(self) -> Drawables:
        internals(self._world).entities.sync()
        drawables: Drawables = internals(self._world).space.part(Drawables)
        return drawables

    def _painter_for(self, view: View, is_opaque: bool) -> SpritePainter:
        """Drop whatever was painted for another zoom or size, or from another folder."""
        folder, size = self._world.scenery.folder, (view.width, view.height)
        if folder != self._images.folder:
            self._images, self._painter = Images(folder), None
        if self._painter is None or (self._painter.zoom, self._painter.size) != (view.zoom, size):
            self._painter = SpritePainter(self._images, view.zoom, size)
            self._widget_painter = WidgetPainter(self._images, view.zoom, size, is_opaque)
        elif is_opaque != self._widget_painter.is_opaque:
            self._widget_painter = WidgetPainter(self._images, view.zoom, size, is_opaque)
        return self._painter


def add_drawing(world: World, draw: Callable[[Frame], object], *, z: float = 0.0) -> None:
    """Have `draw(frame)` called in every picture of a world, just over the sprites of this `z`."""
    check_world(world)
    if not callable(draw):
        raise TypeError(f"draw must be callable, got {draw!r}")
    internals(world).drawings.append((depth_over_sprites("z", z), draw))


def remove_drawing(world: World, draw: Callable[[Frame], object]) -> None:
    """Undo `add_drawing`. Doing it twice is harmless."""
    check_world(world)
    internals(world).drawings = [one for one in internals(world).drawings if one[1] != draw]


def _blit_all(blits: list[Any], surface: pygame.Surface, _: View) -> None:
    surface.fblits(blits)


class MapLayers:
    """A world's background, scenery and tiles. They are made anew for another zoom, scenery or height."""

    def __init__(self, world: World) -> None:
        self._world, self._tiles, self._top_down = world, world.tiles, world.top_down
        grid = no_grid() if world.tiles is None else world.tiles._grid
        self._edits, self._heights = MapEdits(grid), Heights(grid)
        self._made_of: object = None
        self._layers: list[ChunkedLayer] = []
        self._replaced: dict[str, ReplacedCells] = {}  # by the name of the layer
        self._cell_pictures: dict[tuple[str, int, int], Any] = {}  # as those show them

    def is_outdated(self) -> bool:
        """Whether a restore has brought another map, or another point of view."""
        return self._world.tiles is not self._tiles or self._world.top_down != self._top_down

    def follow_edits(self) -> None:
        changed = self._edits.update()
        if self._heights.update() or changed is None:
            self._made_of = None
            return
        size = int(self._edits.grid.tile_width), int(self._edits.grid.tile_height)
        for cell in changed:
            for layer in self._layers:
                if not isinstance(layer, Decals):
                    layer.invalidate_cell(cell, size)

    def overhang(self) -> tuple[float, float]:
        """Return how far the map is drawn above its top, and below its bottom."""
        return (self._heights.highest, -self._heights.lowest) if self._has_relief() else (0.0, 0.0)

    def at(self, images: Images, zoom: float) -> list[ChunkedLayer]:
        """Return the layers as they look on this tick."""
        made_of = images, zoom, self._world.scenery.show_shapes, list(self._world.scenery._layers)
        if made_of != self._made_of:
            self._made_of, self._replaced, self._cell_pictures = made_of, {}, {}
            self._layers = self._make(images, zoom)
        self._follow_cell_pictures(images, zoom)
        layers = [*self._layers, *self._replaced.values()]
        for layer in layers:
            if isinstance(layer, PictureLayer):
                layer.animate(int((internals(self._world).space.clock() - 1) * 1000 / self._world.tick_rate))
        return layers

    def draw_background(self, surface: pygame.Surface) -> None:
        background = self._world.scenery.background
        if background is not None:
            surface.fill(background[:3])
        elif self._top_down or self._has_relief():
            surface.fill(FLOOR)
        else:
            for band, color in enumerate(SKY):
                top, bottom = (surface.height * edge // SKY_BANDS for edge in (band, band + 1))
                surface.fill(color, (0, top, surface.width, bottom - top))

    def _has_relief(self) -> bool:
        """Whether the map has heights, and no art of its own to show them."""
        return self._heights.hilly and self._world.scenery.show_shapes and not self._world.scenery._layers

    def _make(self, images: Images, zoom: float) -> list[ChunkedLayer]:
        if self._has_relief():
            return [Relief(self._heights, zoom)]
        scenery = self._world.scenery
        layers: list[ChunkedLayer] = []
        sheets: list[SheetCells] = []  # that stand in for the plain shapes
        for layer in scenery._layers:
            if isinstance(layer, SheetLayer):
                cells = SheetCells(layer, self._edits)
                sheets += [cells] * (layer.z >= 0)
                layer = tile_layer_of(layer, cells, self._edits, images)
            if isinstance(layer, TileLayer):
                layers.append(TileImages(layer, images, zoom, self._edits, self._replaced))
            elif isinstance(layer, DecalLayer):
                layers.append(Decals(layer, images, zoom))
        if self._tiles is not None and scenery.show_shapes:
            bare = None if all(isinstance(one, SheetLayer) for one in scenery._layers) else scenery._bare
            layers.append(PlainTiles(self._edits, zoom, self._top_down, bare, self._replaced, sheets))
        return layers

    def _follow_cell_pictures(self, images: Images, zoom: float) -> None:
        """Take in a world's `CellPictures`, which a restore may change as well as game code."""
        blanks = self._world.scenery._blanks
        found = self._world.query(CellPictures) if blanks else []
        wanted = found[0][1][0].cells if found else {}
        if wanted == self._cell_pictures:
            return
        for key in {key for key, _ in wanted.items() ^ self._cell_pictures.items() if key[0] in blanks}:
            name, cell, fields = key[0], key[1:], wanted.get(key)
            if name not in self._replaced:
                self._replaced[name] = ReplacedCells(blanks[name], images, zoom)
            self._replaced[name].remove(cell)
            if key in wanted:
                self._replaced[name].put(cell, None if fields is None else Picture(*fields))
            for layer in self._layers:
                if isinstance(layer, PlainTiles) or (isinstance(layer, TileImages) and layer.name == name):
                    layer.invalidate_cell(cell, blanks[name].tile_size)
        self._cell_pictures = dict(wanted)
