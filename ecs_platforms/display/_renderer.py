"""Drawing a world on a surface."""

import esper

from .._engine.drawing import Figures, View
from ..components import _checks
from ..components.scenery import DecalLayer, Layer, TileLayer
from ..world import World
from ._camera import Camera
from ._chunks import ChunkedLayer
from ._debug import draw_debug
from ._edits import Edits
from ._images import Images
from ._plain_tiles import PlainTiles
from ._pygame import pygame
from ._relief import Heights, Relief
from ._scenery import Art, Decals, TileImages
from ._sprites import SpritePainter
from ._text import Label

SKY_TOP, SKY_BOTTOM = "#27335c", "#7f9cc4"
SKY_BANDS = 48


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
        if not isinstance(world, World):
            raise TypeError(f"world must be a World, got a {type(world).__name__}")
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, such as Camera(player), got {camera!r}")
        self.surface = surface
        self.camera = camera
        self.debug = debug
        self.clear = clear
        self._world = world
        self._figures = world._watch(Figures(world._space))
        self._edits = None if world.tiles is None else Edits(world.tiles._grid)
        self._heights = None if world.tiles is None else Heights(world.tiles._grid)
        self._images = Images(world.scenery.folder)
        self._painter: SpritePainter | None = None
        self._layers: list[ChunkedLayer] = []
        self._layers_made_of: tuple[float, list[Layer]] | None = None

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
        self._world._refresh()
        if self._heights is not None and self._heights.catch_up():
            self._layers_made_of = None
        view = self._view(surface, alpha)
        painter = self._prepare(view)
        for art in self._layers:
            if isinstance(art, Art):
                art.animate(int(self._world.tick * 1000 / self._world.tick_rate))
        labels = [Label(figure, text) for figure, text in self._figures.texts_in(view, alpha)]
        labels.sort(key=lambda label: label.z)
        layers: list[ChunkedLayer | Label] = [*self._layers, *(one for one in labels if not one.on_screen)]
        layers.sort(key=lambda layer: layer.z)
        depths = [float(layer.z) for layer in layers]
        behind, *in_front = self._figures.blits(view, alpha, depths, painter, painter.paint)
        if self.clear:
            self._draw_background(surface)
        surface.fblits(behind)
        for layer, sprites in zip(layers, in_front, strict=True):
            layer.draw(surface, view)
            surface.fblits(sprites)
        if self.debug:
            draw_debug(surface, self._world, self._figures, view, alpha)
        for label in labels:
            if label.on_screen:
                label.draw(surface, view)

    def _view(self, surface: pygame.Surface, alpha: float) -> View:
        camera = self.camera
        if camera is None:
            return View(0, 0, surface.width, surface.height, 1.0)
        target = None if camera.target is None else self._figures.roster.get(int(camera.target))
        if target is not None:
            target.locate(alpha)
        heights = self._relief()
        reach = (0.0, 0.0) if heights is None else (heights.highest, -heights.lowest)
        return camera._frame(self._world.tiles, target, surface.width, surface.height, reach)

    def _relief(self) -> Heights | None:
        """Return the map's heights, if it has any and no art of its own to show them."""
        heights = self._heights
        return heights if heights is not None and heights.hilly and not self._world.scenery.layers else None

    def _prepare(self, view: View) -> SpritePainter:
        """Drop whatever was painted for another zoom, other scenery or other tiles."""
        scenery, size = self._world.scenery, (view.width, view.height)
        if scenery.folder != self._images.folder:
            self._images = Images(scenery.folder)
            self._painter = self._layers_made_of = None
        if self._painter is None or (self._painter.zoom, self._painter.size) != (view.zoom, size):
            self._painter = SpritePainter(self._images, view.zoom, size)
        self._show_edits()
        if self._layers_made_of != (view.zoom, scenery.layers):
            self._layers = self._make_layers(view.zoom)
            self._layers_made_of = view.zoom, list(scenery.layers)
        return self._painter

    def _show_edits(self) -> None:
        if self._edits is None:
            return
        changed = self._edits.catch_up()
        if changed is None:
            self._layers_made_of = None
        width, height = int(self._edits.grid.tile_width), int(self._edits.grid.tile_height)
        for column, row in changed or ():
            for layer in self._layers:
                if not isinstance(layer, Decals):
                    layer.forget(column * width, row * height, (column + 1) * width, (row + 1) * height)

    def _make_layers(self, zoom: float) -> list[ChunkedLayer]:
        layers: list[ChunkedLayer] = []
        for layer in self._world.scenery.layers:
            if isinstance(layer, TileLayer):
                layers.append(TileImages(layer, self._images, self._edits, zoom))
            elif isinstance(layer, DecalLayer):
                layers.append(Decals(layer, self._images, zoom))
        if (heights := self._relief()) is not None:
            layers.append(Relief(heights, zoom))
        elif self._edits is not None:
            layers.append(PlainTiles(self._edits, zoom, only_edited=bool(layers)))
        return sorted(layers, key=lambda layer: layer.z)

    def _draw_background(self, surface: pygame.Surface) -> None:
        background = self._world.scenery.background
        if background is not None:
            surface.fill(background[:3])
            return
        for band in range(SKY_BANDS):
            top, bottom = (surface.height * edge // SKY_BANDS for edge in (band, band + 1))
            surface.fill(_SKY[band], (0, top, surface.width, bottom - top))


_SKY = [pygame.Color(SKY_TOP).lerp(SKY_BOTTOM, band / SKY_BANDS) for band in range(SKY_BANDS)]
