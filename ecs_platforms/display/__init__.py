"""Drawing a world and playing it in a window. All of pygame lives here."""

from ._audio import Audio
from ._camera import Camera
from ._emitter import Emitter
from ._menu import Menu
from ._pictures import Movie, animate, save_animation, save_picture
from ._pygame import DisplayError
from ._renderer import RenderSystem
from ._scene import Frame, Scene
from ._screen import has_display
from ._window import Window, run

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
