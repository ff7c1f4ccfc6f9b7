"""Telling whether a replay matches its recording, and if not, how they differ."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from .._documents import SaveError
from .._engine.state.digests import VALUE_DIGITS
from .._engine.state.forms import Schema
from .._engine.state.freezing import Freezer
from .._engine.state.hiding import hide_fields, names_of
from .._engine.state.world_state import State
from ..world import Difference, World
from ..world._differences import differences
from ..world._world import internals
from ..world.saving.content import Content, encode
from ..world.saving.files import VERSION, refusing, state_from
from ..world.saving.migrations.digest_text import Fields
from ..world.saving.names import Directory

FIRST_STRIDE, MOST_KEYFRAMES = 30, 6  # the stride doubles as they fill up
MOST_ENTITIES = 20_000  # a larger world keeps no keyframes, which could fill the file


def short_digest(world: World, state: State) -> str:
    """A difference goes unseen for a tick once in four billion."""
    return internals(world).history.digest(state)[:VALUE_DIGITS]


def note_fields(schemas: Iterable[Schema], fields: Fields) -> None:
    """Add what digests have seen of each class. A field that it gains later must not count."""
    for schema in schemas:
        if "." not in schema.form.name or schema.form.ours:
            fields[schema.form.name] = sorted({*fields.get(schema.form.name, ()), *names_of(schema)})


def as_recorded(world: World, state: State, fields: Fields) -> State:
    """Return a state of a world without the fields that its classes have gained."""
    gained = any(
        not set(names_of(schema)) <= set(fields[schema.form.name])
        for schema in internals(world).history.freezer.schemas
        if schema.form.name in fields
    )
    return hide_fields(state, fields) if gained else state


class Keyframes:
    """The whole state after a few steps, and after the last. A digest says only that something differs."""

    def __init__(self, stored: list[Any]) -> None:
        self._by_step: dict[int, Any] = {int(step): (version, content) for step, version, content in stored}
        self._stride = FIRST_STRIDE
        self._latest: int | None = None  # kept only until there is a later one

    def add(self, step: int, state: State) -> None:
        if self._latest is not None and self._latest % self._stride:
            self._by_step.pop(self._latest, None)
        while len(self._by_step) > MOST_KEYFRAMES:
            self._stride *= 2
            self._by_step = {at: one for at, one in self._by_step.items() if at % self._stride == 0}
        if len(state.entities) <= MOST_ENTITIES:
            self._latest = step
            self._by_step[step] = state

    def cut(self, step: int) -> None:
        self._by_step = {at: one for at, one in self._by_step.items() if at <= step}

    def stored(self, start: Content) -> list[Any]:
        """Return them as saves' content. A map that is as it was at the start is left out."""
        rows = []
        for step, one in self._by_step.items():
            with suppress(TypeError):  # it may hold code
                version, content = (VERSION, encode(one)) if isinstance(one, State) else one
                rows.append(
                    [step, version, {k: v for k, v in content.items() if k != "tiles" or v != start["tiles"]}]
                )
        return rows

    def compare(
        self, step: int, world: World, start: Content, classes: list[type], fields: Fields
    ) -> list[Difference]:
        """Return how a world differs from the keyframe of this step, if there is one."""
        recorded, history = self._by_step.get(step), internals(world).history
        if recorded is None:
            return []
        try:
            state = history.state()
        except TypeError:  # an old recording left out what cannot be stored
            return []
        if not isinstance(recorded, State):
            version, content = recorded
            directory = Directory([*classes, *(schema.kind for schema in history.freezer.schemas)])
            try:
                with refusing("a keyframe"):
                    recorded = state_from({"tiles": start["tiles"], **content}, version, directory, Freezer())
            except (
                SaveError
            ):  # it holds a class that this world has never had, or the run ended in a bad value
                return []
        return differences(hide_fields(state, fields), hide_fields(recorded, fields), by_value=True)
