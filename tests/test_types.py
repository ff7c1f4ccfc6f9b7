"""`help` and `dataclasses.fields` show each public field's true type, in both builds."""

import dataclasses
import inspect
import typing

import numpy as np
import pytest

import ecs_platforms
from ecs_platforms import AABB, Body, Character, Position, Walk, World

COMPONENTS = [
    kind
    for kind in (getattr(ecs_platforms, name) for name in ecs_platforms.__all__)
    if dataclasses.is_dataclass(kind) and ".components." in kind.__module__
]


@pytest.mark.parametrize("kind", COMPONENTS, ids=lambda kind: kind.__name__)
def test_no_public_field_is_untyped(kind):
    shown = [parameter.annotation for parameter in inspect.signature(kind).parameters.values()]
    shown += [field.type for field in dataclasses.fields(kind) if not field.name.startswith("_")]
    assert shown or not dataclasses.fields(kind)  # a tag has none
    assert [one for one in shown if one in (typing.Any, type) or "loose" in repr(one)] == []


def test_the_types_are_those_of_the_source():
    types = {**typing.get_type_hints(Body), **typing.get_type_hints(Character)}
    assert [types[name] for name in ("pushable", "layer", "time_to_peak")] == [bool, int, float | None]
    assert inspect.signature(Walk).parameters["diagonal"].annotation is bool


def test_help_shows_a_docstring():
    assert inspect.getdoc(Character).startswith("Runs, jumps and climbs")


def test_a_flag_takes_any_truth_value_and_a_layer_any_integer():
    world = World()
    world.spawn(Position(0, 0), AABB(4, 4), Body(pushable=1, report=np.True_, layer=np.int64(2)))
    world.step()
    assert (world.at_point(1, 1, mask=2), world.at_point(1, 1, mask=1)) == ([1], [])
    assert "layer" not in world.columns(Body)
