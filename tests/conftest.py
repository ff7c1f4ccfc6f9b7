import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import ecs_platforms
from ecs_platforms.world._context import LOCK

ROOT = Path(__file__).parent.parent

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
# Child processes must run the same build as this one, from whatever folder.
_PATHS = (
    Path(ecs_platforms.__file__).parent.parent,
    ROOT / "tests",
    ROOT / "tests" / "support",
    ROOT / "benchmarks",
)
os.environ["PYTHONPATH"] = os.pathsep.join(map(str, _PATHS))

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **_COMMON)
settings.register_profile("thorough", max_examples=5000, derandomize=False, **_COMMON)
settings.register_profile("find", max_examples=2000, derandomize=True, phases=[Phase.generate], **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_report_header():
    return f"ecs_platforms: {'compiled' if ecs_platforms.COMPILED else 'interpreted'}"


@pytest.fixture(scope="session")
def levels():
    folder = Path(os.environ.get("ECS_PLATFORMS_LEVELS", ROOT.parent / "shared" / "levels"))
    if not folder.is_dir():
        pytest.skip("third-party levels are absent: set ECS_PLATFORMS_LEVELS to their folder")
    return folder


@pytest.fixture(params=[1, -1], ids=["in order", "reversed"])
def stage(request):
    """Spawn several entities, in either creation order, and return their ids in the order given."""

    def spawn_all(world, *entities):
        return [world.spawn(*components) for components in entities[:: request.param]][:: request.param]

    return spawn_all


@pytest.fixture(autouse=True)
def esper_is_let_go():
    """A lock that one test keeps would hang a later one that uses threads."""
    yield
    if LOCK._is_owned():
        while LOCK._is_owned():
            LOCK.release()
        pytest.fail("this test left esper locked")
