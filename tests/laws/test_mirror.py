"""Upside down, all of a body's behavior is the mirror image."""

import dataclasses
import functools
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import rect_of

from ecs_platforms import (
    AABB,
    Body,
    Character,
    Collided,
    Contacts,
    Controls,
    FellOut,
    Mount,
    PathFollow,
    Position,
    Respawn,
    Tile,
    TileMap,
    Velocity,
    World,
    Zone,
)
from ecs_platforms.testing import _plans


@functools.cache
def flipped_tile(tile):
    shapes = {name: getattr(tile, name) for name in ("solid", "one_way", "hazard")}
    flipped = {name: [[(x, 1 - y) for x, y in one] for one in shape] for name, shape in shapes.items()}
    return dataclasses.replace(tile, **flipped)


def flipped_world(plan):
    upright, tiles = (
        _plans.room(plan._cells),
        TileMap(_plans.COLUMNS, _plans.ROWS, _plans.SIZE, origin=(0, -_plans.ROWS)),
    )
    for column, row in itertools.product(range(_plans.COLUMNS), range(_plans.ROWS)):
        tiles[column, -1 - row] = flipped_tile(upright[column, row])
    world = World(tiles)
    for components in plan._entities():
        parts = {type(part): part for part in components}
        top = -parts[AABB].height
        for kind in {Position, Respawn} & parts.keys():
            parts[kind].y = top - parts[kind].y
        if Body in parts:
            parts[Body].upside_down = not parts[Body].upside_down
            parts[Velocity].y *= -1
        if Zone in parts:
            parts[Zone].push_y *= -1
        if PathFollow in parts:
            parts[PathFollow].nodes = [
                dataclasses.replace(one, y=top - one.y, arc=-one.arc) for one in parts[PathFollow].nodes
            ]
        world.spawn(*components)
    return world


def flipped_event(event):
    if not isinstance(event, Collided):
        return event
    cell = event.cell and (event.cell[0], -1 - event.cell[1])
    return dataclasses.replace(event, cell=cell, normal=(event.normal[0], 0.0 - event.normal[1]))


axes = st.sampled_from([0, 1, -1])
inputs = st.lists(
    st.tuples(axes, axes, st.booleans(), st.sampled_from([False] * 5 + [True])), min_size=5, max_size=5
)


@given(_plans.plans, inputs)
def test_a_mirrored_world_runs_as_the_mirror_image(plan, inputs):
    plan._attachments = plan._clips = plan._walkers = ()
    world, mirror = plan.build(), flipped_world(plan)
    for x, y, jump, flip in inputs:
        for one in world, mirror:
            for _, (controls,) in one.query(Controls):
                controls.x, controls.y, controls.jump = x, y, jump
            _, (body,) = one.query(Body)[0]
            body.upside_down ^= flip
        events, mirrored = world.step(6), mirror.step(6)
        for entity, (velocity, contacts, mount) in world.query(Velocity, Contacts, Mount):
            rect = rect_of(world, entity)
            assert rect_of(mirror, entity) == rect._replace(y=-rect.y - rect.height)
            other = mirror.get(entity, Velocity)
            assert (other.x, -other.y) == pytest.approx((velocity.x, velocity.y), abs=1e-6)
            assert mirror.get(entity, Mount) == mount
            other = mirror.get(entity, Contacts)
            assert (other.top, other.bottom, other.left) == (contacts.bottom, contacts.top, contacts.left)
        assert [one.state for _, (one,) in world.query(Character)] == [
            one.state for _, (one,) in mirror.query(Character)
        ]
        assert sorted(map(summary, mirrored)) == sorted(summary(flipped_event(event)) for event in events)


def summary(event):
    values = [getattr(event, one.name) for one in dataclasses.fields(event) if one.compare]
    return repr([type(event), *(round(one, 3) + 0.0 if type(one) is float else one for one in values)])


def test_upside_down_it_falls_out_of_the_top():
    world = World(TileMap.from_rows([[Tile.EMPTY], [Tile.SOLID]]))
    body = world.spawn(Position(0, 0), AABB(8, 8), Body(upside_down=True))
    assert [type(event) for event in world.step(30)] == [FellOut]
    assert world.get(body, Position).y < -8
