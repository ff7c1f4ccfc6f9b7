import os
import subprocess
import sys

CHAIN = """
from ecs_platforms import AABB, Body, Position, World

world, chain = World(), None
world.spawn(Position(0, 0), AABB(4, 4), Body())
for _ in range(500):
    world.step()
    chain = [world.snapshot(), chain]
del chain
print("freed")
"""


def test_a_long_chain_of_snapshots_is_freed_without_harm_to_memory():
    checking = {**os.environ, "PYTHONMALLOC": "debug"}
    result = subprocess.run(
        [sys.executable, "-c", CHAIN], env=checking, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stdout) == (0, "freed\n"), result.stderr
