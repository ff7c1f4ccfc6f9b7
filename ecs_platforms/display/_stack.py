"""The scenes of a window, the still pictures of those beneath the top, and the fades between them."""

import weakref

from ..components import _checks
from ..world import World
from ..world._world import internals
from ._menu import Menu
from ._pygame import pygame
from ._renderer import FLOOR
from ._scene import Scene

WORLDS_KEPT = 4  # whose painted art outlasts their scenes


class SceneStack:
    def __init__(self, default_zoom: float | None) -> None:
        self.scenes: list[Scene] = []
        self.changed = False  # since `finish_change`
        self._default_zoom = default_zoom
        self._recent: list[weakref.ref[World]] = []  # the longest unseen first
        self._stills: dict[Scene, pygame.Surface] = {}
        # What the canvas holds, how large, and whether undimmed.
        self._drawn: tuple[Scene | None, tuple[int, int], bool] | None = None
        # A fade's time runs from `-_half_fade`, while the old picture darkens, through black at 0.
        self._fade_wanted = self._half_fade = self._fade_time = 0.0
        self._old_picture: pygame.Surface | None = None

    @property
    def top(self) -> Scene | None:
        return self.scenes[-1] if self.scenes else None

    @property
    def fading_out(self) -> bool:
        return self._old_picture is not None

    def adopt(self, scene: Scene) -> None:
        """The world holds its own art, so that keeping the art keeps no world alive."""
        if scene.camera.zoom is None:
            scene.camera.zoom = self._default_zoom
        if (world := scene.world) is not None:
            internals(world).painted = scene._renderer
            self._recent = [*(one for one in self._recent if one() is not world), weakref.ref(world)]
            self._drop_art(WORLDS_KEPT)

    def change(self, scenes: list[Scene], fade: float = 0.0) -> None:
        self._fade_wanted = max(_checks.not_negative("fade", fade), self._fade_wanted)
        top = scenes[-1]
        if isinstance(top, Menu) and top not in self.scenes:
            top._reset()
        self.adopt(top)
        self.scenes, self.changed = scenes, True

    def finish_change(self, canvas: pygame.Surface) -> None:
        """Keep what is needed of the old picture, which the canvas still holds."""
        scene, size, undimmed = self._drawn or (None, None, False)
        intact = size == canvas.size
        self._stills = {one: still for one, still in self._stills.items() if one in self.scenes[:-1]}
        if intact and undimmed and scene in self.scenes[:-1] and scene and not isinstance(scene, Menu):
            self._stills[scene] = canvas.copy()
        if self._fade_wanted:
            self._half_fade = self._fade_wanted / 2
            self._old_picture, self._fade_time = (canvas.copy(), -self._half_fade) if intact else (None, 0.0)
        self.changed, self._fade_wanted = False, 0.0

    def update(self, seconds: float) -> None:
        self._fade_time += seconds
        if self._fade_time >= 0:
            self._old_picture = None

    def draw_backdrop(self, canvas: pygame.Surface, flip_debug: bool) -> None:
        """Draw what stands still: the picture that is fading out, or that behind a scene without a world."""
        if self._old_picture is not None:
            pygame.transform.scale(self._old_picture, canvas.size, canvas)
            return
        for scene in reversed(self.scenes[:-1]):
            still = self._stills.get(scene)
            if still is not None and still.size == canvas.size:
                canvas.blit(still)
                return
            if scene.world is not None and not scene._closed:
                scene._draw_world(canvas, whole_tick=False, flip_debug=flip_debug)
                self._stills[scene] = canvas.copy()
                return
        canvas.fill(FLOOR)

    def finish_frame(self, canvas: pygame.Surface, drawn: Scene | None) -> None:
        """Dim a frame by the fade."""
        fading = self._fade_time < self._half_fade
        if fading:
            light = abs(self._fade_time) / self._half_fade
            canvas.fill([round(255 * light)] * 3, special_flags=pygame.BLEND_RGB_MULT)
        self._drawn = drawn, canvas.size, not fading

    def clear(self) -> None:
        self.scenes, self._stills, self._drawn, self._old_picture = [], {}, None, None
        self._drop_art(0)

    def _drop_art(self, worlds_kept: int) -> None:
        while len(self._recent) > worlds_kept:
            if (world := self._recent.pop(0)()) is not None:
                internals(world).painted = None
