"""Drawing a world and playing it in a window. All of pygame lives here."""

from ._camera import Camera
from ._pygame import DisplayError
from ._renderer import RenderSystem
from ._screenshots import save_picture
from ._window import has_display, run

__all__ = ["Camera", "DisplayError", "RenderSystem", "has_display", "run", "save_picture"]
