"""What characters are made of."""

from typing import Final

from ...components.bodies import Body
from ...components.characters import Character, Controls
from ...components.choices import CharacterState, Inherit
from ..core.stage import Feature

CHARACTERS: Final = Feature(
    components=(Character,),
    values=(CharacterState, Inherit),
    brings={Character: (Controls, Body)},
    personal=(Character,),
)
