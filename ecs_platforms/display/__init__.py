"""Drawing a world and playing it in a window. All of pygame lives here."""

from ._camera import Camera
from ._frame import Frame
from ._pygame import DisplayError
from ._renderer import RenderSystem
from .pictures.notebooks import Movie, animate
from .pictures.screenshots import save_animation, save_picture
from .sound.audio import Audio
from .sprites.emitter import Emitter
from .window.menu import Menu
from .window.running import run
from .window.scene import Scene
from .window.video import has_display
from .window.window import Window

__all__ = [
    "Audio",
    "Camera",
    "DisplayError",
    "Emitter",
    "Frame",
    "Menu",
    "Movie",
    "RenderSystem",
    "Scene",
    "Window",
    "animate",
    "has_display",
    "run",
    "save_animation",
    "save_picture",
]
