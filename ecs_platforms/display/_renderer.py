"""Drawing a world on a surface."""

import esper

from .._engine.sprites.listing import Drawables
from .._engine.sprites.view import View
from ..components import _checks
from ..world import World
from ..world._world import internals
from ._arguments import check_world
from ._camera import Camera
from ._images import Images
from ._pygame import pygame
from .debug.overlay import draw_debug
from .sprites.emitter import Cloud, clouds_in
from .sprites.painter import SpritePainter
from .sprites.text import Label
from .tiles.chunks import ChunkedLayer
from .tiles.layers import Layers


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
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, such as Camera(player), got {camera!r}")
        self.surface = surface
        self.camera = camera
        self.debug = debug
        self.clear = clear
        self._world = world
        internals(world).entities.sync()
        internals(world).space.part(Drawables)  # from now on it notes where things come from
        self._layers = Layers(world)
        self._images = Images(world.scenery.folder)
        self._painter: SpritePainter | None = None

    @property
    def _drawables(self) -> Drawables:
        drawables: Drawables = internals(self._world).space.part(Drawables)
        return drawables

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
        internals(self._world).entities.sync()
        if self._layers.is_outdated():
            self._layers = Layers(self._world)
        self._layers.catch_up()
        view = self._view(surface, alpha)
        painter = self._painter_for(view)
        labels = [Label(*pair, self._images.folder) for pair in self._drawables.texts_in(view, alpha)]
        labels.sort(key=lambda label: label.z)
        layers: list[ChunkedLayer | Cloud | Label] = [*self._layers.at(self._images, view.zoom)]
        layers += clouds_in(self._world, alpha, painter)
        layers += [label for label in labels if not label.on_screen]
        layers.sort(key=lambda layer: layer.z)
        depths = [float(layer.z) for layer in layers]
        behind, *in_front = self._drawables.blits(view, alpha, depths, painter, painter.paint)
        if self.clear:
            self._layers.draw_background(surface)
        surface.fblits(behind)
        for layer, sprites in zip(layers, in_front, strict=True):
            layer.draw(surface, view)
            surface.fblits(sprites)
        if self.debug:
            draw_debug(surface, self._world, self._drawables, view, alpha)
        for label in labels:
            if label.on_screen:
                label.draw(surface, view)

    def _view(self, surface: pygame.Surface, alpha: float) -> View:
        camera = self.camera
        if camera is None:
            return View(0, 0, surface.width, surface.height, 1.0)
        layers = self._layers
        return camera._frame(
            self._world.tiles, self._drawables, alpha, surface.size, layers.reach(), layers.top_down
        )

    def _painter_for(self, view: View) -> SpritePainter:
        """Drop whatever was painted for another zoom or size, or from another folder."""
        folder, size = self._world.scenery.folder, (view.width, view.height)
        if folder != self._images.folder:
            self._images, self._painter = Images(folder), None
        if self._painter is None or (self._painter.zoom, self._painter.size) != (view.zoom, size):
            self._painter = SpritePainter(self._images, view.zoom, size)
        return self._painter
