"""Worlds and levels as Gymnasium environments. Importing this registers `Level-v1`."""

try:
    import gymnasium
except ImportError:
    raise ImportError("the environment needs Gymnasium: pip install 'ecs-platforms[gym]'") from None

from ..components.episodes import LevelGoal
from ..envs.episode import EnvSnapshot
from ..envs.level import LevelEnvV1, LevelVectorEnv
from ..envs.observers import BodyObserver, GridObserver, PictureObserver, RayObserver
from ..envs.world_env import WorldEnv

__all__ = [
    "BodyObserver",
    "EnvSnapshot",
    "GridObserver",
    "LevelEnvV1",
    "LevelGoal",
    "LevelVectorEnv",
    "PictureObserver",
    "RayObserver",
    "WorldEnv",
]

gymnasium.register(
    "ecs_platforms/Level-v1",
    entry_point=f"{__name__}:LevelEnvV1",
    vector_entry_point=f"{__name__}:LevelVectorEnv",
)
