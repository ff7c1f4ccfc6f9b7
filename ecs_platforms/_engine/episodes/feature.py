"""What episodes are made of."""

from typing import Final

from ...components.episodes import LevelGoal, LevelProgress
from ..core.stage import Feature

EPISODES: Final = Feature(components=(LevelProgress, LevelGoal))
