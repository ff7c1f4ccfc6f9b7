"""All that is drawn besides sprites and text: the background, the scenery and the tiles."""

from ...components.scenery import DecalLayer, Layer, TileLayer
from ...world import World
from .._images import Images
from .._pygame import pygame
from .changed import Changes
from .chunks import ChunkedLayer
from .edits import Edits
from .plain import PlainTiles
from .relief import Heights, Relief
from .scenery import Decals, PictureLayer, TileImages

SKY_BANDS = 48
SKY = [pygame.Color("#27335c").lerp("#7f9cc4", band / SKY_BANDS) for band in range(SKY_BANDS)]
FLOOR = "#2b2d42"


class Layers:
    """One world's layers. They are made anew for another zoom, other scenery or other heights."""

    def __init__(self, world: World) -> None:
        self._world, self._tiles, self._was_top_down = world, world.tiles, world.top_down
        self._edits = None if world.tiles is None else Edits(world.tiles._grid)
        self._heights = None if world.tiles is None else Heights(world.tiles._grid)
        # Settled now, so that a spell of weightlessness does not repaint a platformer.
        self.top_down = world.top_down or (world.tiles is not None and world.gravity == 0)
        self._layers: list[ChunkedLayer] = []
        self._changes: Changes | None = None
        self._made_of: tuple[Images, float, list[Layer]] | None = None

    def is_outdated(self) -> bool:
        """Whether a restore has brought another map, or another point of view."""
        return self._world.tiles is not self._tiles or self._world.top_down != self._was_top_down

    def catch_up(self) -> None:
        """Take in changes to the tile map."""
        if self._edits is None or self._heights is None:
            return
        changed = self._edits.catch_up()
        if self._heights.catch_up() or changed is None:
            self._made_of = None
            return
        width, height = int(self._edits.grid.tile_width), int(self._edits.grid.tile_height)
        for column, row in changed:
            for layer in self._layers:
                if not isinstance(layer, Decals):
                    layer.forget(column * width, row * height, (column + 1) * width, (row + 1) * height)

    def reach(self) -> tuple[float, float]:
        """Return how far the map is drawn above its top, and below its bottom."""
        heights = self._relief()
        return (0.0, 0.0) if heights is None else (heights.highest, -heights.lowest)

    def at(self, images: Images, zoom: float) -> list[ChunkedLayer]:
        """Return the layers as they look on this tick."""
        made_of = images, zoom, list(self._world.scenery._layers)
        if made_of != self._made_of:
            self._layers, self._made_of = self._make(*made_of), made_of
            self._changes = None
        if self._changes is None:
            self._changes = Changes(self._world, self._layers, images, zoom)
        layers = [*self._layers, *self._changes.catch_up()]
        for layer in layers:
            if isinstance(layer, PictureLayer):
                layer.animate(int(self._world.tick * 1000 / self._world.tick_rate))
        return layers

    def draw_background(self, surface: pygame.Surface) -> None:
        background = self._world.scenery.background
        if background is not None:
            surface.fill(background[:3])
        elif self.top_down or self._relief() is not None:
            surface.fill(FLOOR)
        else:
            for band, color in enumerate(SKY):
                top, bottom = (surface.height * edge // SKY_BANDS for edge in (band, band + 1))
                surface.fill(color, (0, top, surface.width, bottom - top))

    def _relief(self) -> Heights | None:
        """Return the map's heights, if it has any and no art of its own to show them."""
        heights = self._heights
        return heights if heights is not None and heights.hilly and not self._world.scenery._layers else None

    def _make(self, images: Images, zoom: float, scenery: list[Layer]) -> list[ChunkedLayer]:
        layers: list[ChunkedLayer] = []
        for layer in scenery:
            if isinstance(layer, TileLayer):
                layers.append(TileImages(layer, images, self._edits, zoom))
            elif isinstance(layer, DecalLayer):
                layers.append(Decals(layer, images, zoom))
        if (heights := self._relief()) is not None:
            layers.append(Relief(heights, zoom))
        elif self._edits is not None:
            layers.append(
                PlainTiles(
                    self._edits,
                    zoom,
                    only_edited=bool(layers),
                    from_above=self.top_down,
                    bare=self._world.scenery._bare,
                )
            )
        return layers
