"""Drawing a world and playing it in a window. All of pygame lives here."""

from ._audio import Audio
from ._camera import Camera
from ._emitter import Emitter
from ._frame import Frame
from ._menu import Menu, Slider
from ._parts import measure
from ._pictures import Movie, animate, save_animation, save_picture
from ._pygame import DisplayError
from ._renderer import RenderSystem, add_drawing, remove_drawing
from ._scene import Scene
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
    "Slider",
    "Window",
    "add_drawing",
    "animate",
    "has_display",
    "measure",
    "remove_drawing",
    "run",
    "save_animation",
    "save_picture",
]
