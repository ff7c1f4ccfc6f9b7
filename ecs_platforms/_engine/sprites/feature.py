"""What pictures are made of."""

from typing import Final

from ...components.sprites import Animation, Clip, Sprite, Text
from ..core.stage import Feature

SPRITES: Final = Feature(
    components=(Sprite, Animation, Text),
    values=(Clip,),
)
