"""Learning the names of a game's own actions, by pressing one that notes what it is compared with."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from ..components.characters import Controls, action_names
from ..components.events import Pressed, Released
from ..world import World
from ..world._world import internals

MOST_ACTIONS = 12
FIRST_PROBES, PROBE_TICKS = 6, 10  # enough for a player that starts in the air to land
_PARSING = {"startswith", "endswith", "lower", "casefold", "split", "partition", "removeprefix"}
_NAME_THEM = "Name them with actions=[...], or with --action on the command line"


class Probe:
    """It sees `==`, `in` on a tuple and `match`. A dict, a set or `startswith` tells it no name."""

    TEXT = "<any action>"

    def __init__(self, text: str) -> None:
        self.compared: set[str] = set()
        self.looked_up = False

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            self.compared.add(str.__str__(other))  # a StrEnum's member counts by its value
        return other is self

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        self.looked_up = True
        return hash(self.TEXT)

    def __getattribute__(self, name: str) -> Any:
        if name in _PARSING:
            self.looked_up = True
            return getattr(self.TEXT, name)
        return super().__getattribute__(name)


class TextProbe(Probe, str):
    """It passes for a name, but a `StrEnum` on the left of `==` does not ask it."""


class Actions:
    """The names to press. Unless the caller gave them, more may turn up as a search gets further."""

    def __init__(self, names: tuple[str, ...] = ()) -> None:
        self.names = names
        self.learning = self._heard = self._looked_up = False
        self._probes = 0

    @classmethod
    def learnt_from(cls, world: World, players: Sequence[int]) -> "Actions":
        """This plays the world for a moment, so give it a build of its own."""
        actions, parts = cls(), internals(world)
        actions.learning = bool(parts.events.handlers or parts.schedule.users_systems())
        for _ in range(FIRST_PROBES):
            actions.probe(world, players, PROBE_TICKS)
        return actions

    def probe(self, world: World, players: Sequence[int], ticks: int = 1) -> None:
        """Hold a probe for some ticks, after which the world is fit only to be restored."""
        if not self.learning:
            return
        self._probes += 1
        probe: Any = (TextProbe if self._probes % 3 else Probe)(Probe.TEXT)
        held = (probe,) if self._probes % 2 else (probe, *self.names)  # one may count only with another
        self._heard |= listens(world)
        pressed = {player: world.get(player, Controls) for player in players if world.has(player, Controls)}
        with suppress(Exception):  # a game may well choke on a name that it does not have
            for player, controls in pressed.items():
                controls.held = controls._reported = held  # the engine would report a plain copy of the name
                world.emit(Pressed(player, probe))
                world.emit(Released(player, probe))
            world.step(ticks)
        for controls in pressed.values():
            controls.held = controls._reported = ()
        self._looked_up |= probe.looked_up
        new = sorted(probe.compared - {"", Probe.TEXT, *self.names})
        self.names = tuple(sorted([*self.names, *new][:MOST_ACTIONS]))

    def is_hopeless(self) -> bool:
        """Whether the game looks names up, and none is known. No search will do better."""
        return self._looked_up and not self.names

    def report(self) -> str:
        is_unsure = self._looked_up or (self._heard and not self.names)
        return tried(self.names) + f" The game may have others. {_NAME_THEM}." * is_unsure

    def check(self) -> tuple[str, ...]:
        """Return the names, or raise if the game listens for presses and none is known."""
        if not self.names and (self._heard or self._looked_up):
            raise ValueError(
                f"the game listens for presses, but the names of its actions are not known. {_NAME_THEM}."
                " If it needs none, give actions=[], or --action ''"
            )
        if self._looked_up:
            known = ", ".join(self.names)
            doing = "parses actions or looks them up in a dict or a set"
            message = f"the game {doing}, so it may have more than {known}"
            warnings.warn(f"{message}. {_NAME_THEM}", stacklevel=2)
        return self.names


def given_names(actions: Iterable[str]) -> tuple[str, ...]:
    names: tuple[str, ...] = action_names("actions", actions if isinstance(actions, str) else tuple(actions))
    return names


def tried(names: Sequence[str]) -> str:
    if not names:
        return "It tried no action of the game's own, only moving and jumping."
    return f"It tried the action{'s' * (len(names) > 1)} {', '.join(map(repr, names))}."


def listens(world: World) -> bool:
    return any(one.kind in (Pressed, Released) for one in internals(world).events.handlers)
