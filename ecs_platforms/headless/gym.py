"""Worlds and levels as Gymnasium environments. Importing this registers `Level-v0` and `Level-v1`."""

try:
    import gymnasium
except ImportError:
    raise ImportError("the environment needs Gymnasium: pip install 'ecs-platforms[gym]'") from None

from ..components.episodes import LevelGoal
from ..envs.level_v0 import LevelEnv
from ..envs.level_v1 import LevelEnvV1
from ..envs.observers import BodyObserver, GridObserver, PictureObserver, RayObserver
from ..envs.snapshots import EnvSnapshot
from ..envs.vector import LevelVectorEnv
from ..envs.world_env import WorldEnv

__all__ = [
    "BodyObserver",
    "EnvSnapshot",
    "GridObserver",
    "LevelEnv",
    "LevelEnvV1",
    "LevelGoal",
    "LevelVectorEnv",
    "PictureObserver",
    "RayObserver",
    "WorldEnv",
]

gymnasium.register("ecs_platforms/Level-v0", entry_point=f"{__name__}:LevelEnv")
gymnasium.register(
    "ecs_platforms/Level-v1",
    entry_point=f"{__name__}:LevelEnvV1",
    vector_entry_point=f"{__name__}:LevelVectorEnv",
)
