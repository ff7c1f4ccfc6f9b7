"""What controls are made of, and report."""

from typing import Final

from ...components.controls import Controls
from ...components.events import Pressed, Released
from ..core.stage import Feature

CONTROLS: Final = Feature(components=(Controls,), events=(Pressed, Released))
