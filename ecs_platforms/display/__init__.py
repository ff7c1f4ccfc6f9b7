"""Drawing a world and playing it in a window. All of pygame lives here."""

from ._camera import Camera
from ._frame import Frame
from ._pygame import DisplayError
from ._renderer import RenderSystem
from .pictures.screenshots import save_animation, save_picture
from .sprites.emitter import Emitter
from .window.running import run
from .window.video import has_display

__all__ = [
    "Camera",
    "DisplayError",
    "Emitter",
    "Frame",
    "RenderSystem",
    "has_display",
    "run",
    "save_animation",
    "save_picture",
]
