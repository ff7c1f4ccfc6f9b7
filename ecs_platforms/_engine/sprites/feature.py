"""What pictures are made of."""

from typing import Final

from ...components.animations import Animation, Clip
from ...components.events import ClipFinished
from ...components.scenery import CellPictures
from ...components.sprites import Sprite, Text
from ..core.stage import Feature

SPRITES: Final = Feature(
    components=(Sprite, Animation, Text, CellPictures),
    events=(ClipFinished,),
    values=(Clip,),
)
