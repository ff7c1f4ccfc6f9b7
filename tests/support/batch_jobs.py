"""Runs for the batch tests, in a module that workers can import."""

import os
import time
from pathlib import Path


def moody(seed, scale=1):
    if seed == 2:
        raise ValueError("two")
    return {"value": seed * scale, "note": "=1+1"}


def fatal(seed):
    if seed == 1:
        os._exit(1)
    return {"value": seed}


def slow(seed):
    time.sleep(0.15)
    return {"value": seed}


def endless(seed, pipe):
    """Keep a named pipe open, so that its reader sees when this process ends."""
    with Path(pipe).open("w") as file:
        print("running", file=file, flush=True)
        time.sleep(60)


def drift(seed, speed):
    from ecs_platforms import Position, Velocity, World
    from ecs_platforms.headless import Collector

    world = World(tick_rate=1)
    world.spawn(Position(seed, 0), Velocity(speed, 0))
    with Collector(world, (Position, "x")) as track:
        world.step()
    return {"track": track, "frame": track.frame(), "lap": 1 / speed}


def marked(seed, scale=1):
    """Its rows tell which process made them."""
    return {"value": seed * scale, "process": os.getpid()}
