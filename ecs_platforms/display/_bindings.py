"""Which key or button does what, and for which player."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ._pygame import pygame

InputName = int | str  # a pygame key code or name, "position w", "mouse left", "pad a" or "button 0"
Keys = Mapping[str, InputName | Sequence[InputName]]
ActionMap = dict[InputName, list[str]]

MAX_PLAYERS = 4
DIRECTIONS = ("left", "right", "up", "down")
MOVES = (*DIRECTIONS, "jump")
MOUSE_INPUTS = {1: "mouse left", 2: "mouse middle", 3: "mouse right"}
# SDL's names, in the order of its numbers.
PAD_BUTTONS = (
    *("a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick"),
    *("leftshoulder", "rightshoulder", "dpup", "dpdown", "dpleft", "dpright"),
)
TRIGGERS = {4: "lefttrigger", 5: "righttrigger"}
STICK = (("stickleft", "stickright"), ("stickup", "stickdown"))
PAD_INPUTS = [f"pad {name}" for name in (*PAD_BUTTONS, *TRIGGERS.values(), *STICK[0], *STICK[1])]
COMMANDS: Keys = {
    "quit": "escape",
    "menu": ("escape", "pad start"),
    "fullscreen": "f11",
    "debug": "f1",
    "pause": "f2",
    "step": "f3",
    "slow": "f4",
    "costs": "f5",
    "rewind": "backspace",
}
DEBUG_KEYS = ("debug", "pause", "step", "slow", "costs")
PAD_MOVES = ("pad dpleft", "pad dpright", "pad dpup", "pad dpdown", "pad a")
ARROWS = DIRECTIONS  # as pygame names those keys
WASD = ("position a", "position d", "position w", "position s", "space")
KEYS_OF_EACH_PLAYER = (
    WASD,
    (*ARROWS, "return"),
    ("position j", "position l", "position i", "position k", "position u"),
    ("[4]", "[6]", "[8]", "[5]", "[0]"),
)
# Rebinding leaves these alone, so that no choice of keys makes a menu useless.
MENU: Keys = {
    "up": ("up", "position w", "pad dpup", "pad stickup"),
    "down": ("down", "position s", "pad dpdown", "pad stickdown"),
    "left": ("left", "position a", "pad dpleft", "pad stickleft"),
    "right": ("right", "position d", "pad dpright", "pad stickright"),
    "choose": ("return", "enter", "space", "pad a", "pad start"),
    "back": ("escape", "pad b"),
}


class Bindings:
    """What a user gave as `keys`: one mapping, or one for each player."""

    def __init__(self, keys: Keys | Sequence[Keys] | None) -> None:
        several = isinstance(keys, Sequence) and not isinstance(keys, str)
        given: Any = keys if keys and several else [keys or {}]
        if len(given) > MAX_PLAYERS:
            raise ValueError(f"keys: there may be {MAX_PLAYERS} players at most, got {len(given)}")
        self._given = [_checked(one) for one in given] + [{}] * (MAX_PLAYERS - len(given))
        self.menu = _inverted(_parsed(MENU))

    def of_player(self, index: int, players: int) -> tuple[ActionMap, ActionMap]:
        """Return a player's own inputs, and the usual ones of the actions that those leave."""
        usual: dict[str, list[InputName]] = {
            action: [pad] for action, pad in zip(MOVES, PAD_MOVES, strict=True)
        }
        for keyboard in (WASD, ARROWS) if players == 1 else (KEYS_OF_EACH_PLAYER[index],):
            for action, key in zip(MOVES, keyboard, strict=False):
                usual[action].append(key)
        shipped = getattr(sys, "frozen", False)  # as PyInstaller and its like set it
        commands = {
            action: keys for action, keys in COMMANDS.items() if not (shipped and action in DEBUG_KEYS)
        }
        own, defaults = dict(self._given[index]), _parsed({**usual, **commands})
        rest = {action: codes for action, codes in defaults.items() if action not in own}
        # The first player's pad buttons and commands hold for all.
        for action, codes in self._given[0].items():
            if action not in own:
                own[action] = [one for one in codes if _on_pad(one)]
                kept = [] if action in COMMANDS else rest.get(action, [])
                rest[action] = [one for one in kept if not _on_pad(one)]
        return _inverted(own), _inverted(rest)


def position_of(event: pygame.Event) -> InputName:
    """Name the place of a key. An event that a program made without one counts as a US keyboard's."""
    scancode = getattr(event, "scancode", 0) or _scancode(pygame.key.name(event.key))
    return f"position {scancode}" if scancode else int(event.key)


def _scancode(name: str) -> int:
    return int(getattr(pygame, f"KSCAN_{name.upper()}", 0))


def _on_pad(code: InputName) -> bool:
    return isinstance(code, str) and code.startswith(("pad ", "button "))


def _checked(keys: Keys) -> dict[str, list[InputName]]:
    if not isinstance(keys, Mapping):
        raise TypeError(f"keys must map actions to keys, such as {{'jump': 'z'}}, got {keys!r}")
    for action in keys:
        if not isinstance(action, str):
            raise TypeError(f"keys: an action's name must be a string, got {action!r}")
        for known in (*MOVES, *COMMANDS):
            if action != known and sorted(action.strip().lower()) == sorted(known):
                raise ValueError(f"keys: {action!r} looks like a misspelling of {known!r}")
    return _parsed(keys)


def _parsed(keys: Keys) -> dict[str, list[InputName]]:
    parsed = {}
    for action, inputs in keys.items():
        names = [inputs] if isinstance(inputs, str) or not isinstance(inputs, Iterable) else inputs
        parsed[action] = [_code(name) for name in names]
    return parsed


def _inverted(keys: dict[str, list[InputName]]) -> ActionMap:
    table: ActionMap = {}
    for action, inputs in keys.items():
        for one in inputs:
            table.setdefault(one, []).append(action)
    return table


def _code(name: InputName) -> InputName:
    if isinstance(name, int):
        return name
    if isinstance(name, str):
        plain = name.lower()
        kind, _, rest = plain.partition(" ")
        if plain in PAD_INPUTS or plain in MOUSE_INPUTS.values() or re.fullmatch(r"button \d+", plain):
            return plain
        if kind == "position" and _scancode(rest):
            return f"position {_scancode(rest)}"
        if kind == "pad":
            raise ValueError(f"keys: a gamepad has no {name!r}; choose from {', '.join(PAD_INPUTS)}")
    try:
        return pygame.key.key_code(name)
    except (TypeError, ValueError):
        raise ValueError(
            f"keys: {name!r} is not a key, such as 'z', pygame.K_z or 'position z', nor a button, "
            "such as 'pad a', 'button 0' or 'mouse left'"
        ) from None
