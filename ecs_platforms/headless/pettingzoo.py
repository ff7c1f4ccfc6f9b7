"""Any world with several players, as a PettingZoo parallel environment."""

try:
    import pettingzoo  # noqa: F401
except ImportError:
    raise ImportError("the environment needs PettingZoo: pip install 'ecs-platforms[pettingzoo]'") from None

from ..envs.parallel import ParallelWorldEnv

__all__ = ["ParallelWorldEnv"]
