"""A small game with classes and code of its own. The files in data/ that start "own-" are of it."""

import enum
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import esper
from make_recording import scene

from ecs_platforms import AABB, Entered, Event, Position, Sensor, Velocity


class Mood(enum.Enum):
    CALM = 1
    CROSS = 2


class Spot(NamedTuple):
    x: int
    y: int


@dataclass
class Purse:
    mood: Mood = Mood.CALM
    finds: list[Spot] = field(default_factory=list)
    misc: object = None


@dataclass
class Spark:
    age: int = 0


@dataclass
class Ping(Event):
    note: str


class Label:
    def __init__(self, text):
        self.text = text


CLASSES = [Purse, Spark, Ping, Label]


class Aging(esper.Processor):
    def __init__(self, spark):
        self.spark = spark

    def process(self, dt):
        for _, spark in esper.get_component(self.spark):
            spark.age += 1


def build():
    world = scene()
    world.add(2, Purse(misc={"b": {1, 2}, "a": deque([b"\0"], 3), (1, 2): 2.5}))
    world.spawn(Position(40, 30), AABB(8, 16), Sensor(), Label("coin"))
    return wired(world)


def wired(world, purse=Purse, spark=Spark):
    def collect(event):
        world.get(event.other, purse).finds.append(Spot(event.tick, event.entity))
        world.get(event.other, purse).mood = Mood.CROSS
        world.despawn(event.entity)
        world.spawn(Position(0, 0), Velocity(world.random.random(), 0), spark())

    world.on(Entered, collect)
    world.add_system(Aging(spark))
    return world
