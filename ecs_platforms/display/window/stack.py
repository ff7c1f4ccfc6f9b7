"""The scenes of a window, the still pictures beneath them, and the fades between them."""

from dataclasses import dataclass

from .._pygame import pygame
from .menu import Menu
from .recent import Recent
from .scene import Scene

EMPTY = "#2b2d42"


@dataclass
class Fade:
    """The old picture goes to black, and then the new scene comes out of it."""

    half: float  # s
    old: pygame.Surface | None
    time: float = 0.0

    @property
    def leaving(self) -> bool:
        return self.old is not None and self.time < self.half

    @property
    def light(self) -> float:
        return min(abs(self.time - self.half) / self.half, 1.0)


class Stack:
    def __init__(self, usual_zoom: float | None) -> None:
        self._usual_zoom, self._recent = usual_zoom, Recent()
        self.scenes: list[Scene] = []
        self.fade: Fade | None = None
        self.changed = False  # since the latest `settle`
        self._fade_wanted = 0.0
        self._stills: dict[Scene, pygame.Surface] = {}  # of those that lie beneath another
        # What the canvas holds, how large, and whether undimmed.
        self._drawn: tuple[Scene | None, tuple[int, int], bool] | None = None

    @property
    def top(self) -> Scene | None:
        return self.scenes[-1] if self.scenes else None

    @property
    def leaving(self) -> bool:
        return self.fade is not None and self.fade.leaving

    def take_in(self, scene: Scene) -> None:
        if scene.world is not None and scene._renderer is not None:
            self._recent.keep(scene.world, scene._renderer)
        if scene.camera.zoom is None:
            scene.camera.zoom = self._usual_zoom

    def change(self, scenes: list[Scene], fade: float = 0.0) -> None:
        top = scenes[-1]
        if isinstance(top, Menu) and top not in self.scenes:
            top._selected, top._rows = 0, {}
        self.take_in(top)
        self._fade_wanted = max(fade, self._fade_wanted)
        self.scenes, self.changed = scenes, True

    def settle(self, canvas: pygame.Surface) -> None:
        """After a change, keep what is needed of the old picture, which the canvas still holds."""
        scene, size, undimmed = self._drawn or (None, None, False)
        intact = size == canvas.size
        self._stills = {one: still for one, still in self._stills.items() if one in self.scenes[:-1]}
        if intact and undimmed and scene in self.scenes[:-1] and scene and not isinstance(scene, Menu):
            self._stills[scene] = canvas.copy()
        if self._fade_wanted:
            old = canvas.copy() if intact else None
            self.fade = Fade(self._fade_wanted / 2, old, 0.0 if intact else self._fade_wanted / 2)
        self.changed, self._fade_wanted = False, 0.0

    def pass_time(self, seconds: float) -> None:
        if self.fade is not None:
            self.fade.time += seconds
            if self.fade.time >= 2 * self.fade.half:
                self.fade = None

    def draw_beneath(self, canvas: pygame.Surface, other_debug: bool) -> None:
        """Draw what stands still: the picture that is fading out, or that behind a scene without a world."""
        if self.fade is not None and self.fade.old is not None and self.leaving:
            pygame.transform.scale(self.fade.old, canvas.size, canvas)
            return
        for scene in reversed(self.scenes[:-1]):
            still = self._stills.get(scene)
            if still is not None and still.size == canvas.size:
                canvas.blit(still)
                return
            if scene.world is not None and not scene._closed:
                scene._draw_world(canvas, whole_tick=False, other_debug=other_debug)
                self._stills[scene] = canvas.copy()
                return
        canvas.fill(EMPTY)

    def finish(self, canvas: pygame.Surface, drawn: Scene | None) -> None:
        """Dim a frame by the fade."""
        if self.fade is not None:
            canvas.fill([round(255 * self.fade.light)] * 3, special_flags=pygame.BLEND_RGB_MULT)
        self._drawn = drawn, canvas.size, self.fade is None

    def clear(self) -> None:
        self.scenes, self._stills, self._drawn, self.fade = [], {}, None, None
        self._recent.clear()
