"""Turning key and gamepad events, which come by the frame, into controls, which are read by the tick."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from ...components.characters import Controls
from .._pygame import pygame

Input = int | str  # a pygame key code or name, or a gamepad's "button N"
Source = tuple[int | None, Input]  # the gamepad, or None for the keyboard, and its input
Keys = Mapping[str, Input | Sequence[Input]]

BINDINGS: Keys = {
    "left": ("left", "a"),
    "right": ("right", "d"),
    "up": ("up", "w"),
    "down": ("down", "s"),
    "jump": ("space", "button 0"),
    "quit": "escape",
    "debug": "f1",
    "pause": "f2",
    "step": "f3",
    "slow": "f4",
    "costs": "f5",
    "rewind": "backspace",
}
HELD = ("left", "right", "up", "down", "jump")
DEAD_ZONES = (0.25, 0.5)  # wider up and down, or a thumb that runs would drop through floors
FULL_TILT = 0.9  # worn sticks never reach 1


class Button:
    """An action that several keys may hold. Each press lasts at least a tick, however short."""

    def __init__(self) -> None:
        self._holders: set[Source] = set()
        self._pressed = False  # and not yet seen by a tick
        self._was_down = False

    def hold(self, source: Source, down: bool) -> None:
        if down:
            self._pressed = self._pressed or not self._holders
            self._holders.add(source)
        else:
            self._holders.discard(source)

    def release_pad(self, pad: int) -> None:
        self._holders = {source for source in self._holders if source[0] != pad}

    def sample(self) -> bool:
        """Return whether it is down for the coming tick."""
        if self._pressed and self._was_down:
            self._was_down = False  # let go and pressed again within a tick: show the release first
        else:
            self._was_down = self._pressed or bool(self._holders)
            self._pressed = False
        return self._was_down


class Devices:
    """The keyboard and every gamepad, which may be plugged in and pulled out at any time."""

    def __init__(self, keys: Keys) -> None:
        self._actions = _actions_by_input(keys)
        self._buttons = {action: Button() for action in (*HELD, "rewind")}
        self._pads: dict[int, pygame.joystick.JoystickType] = {}  # a pad reports only while it is open
        self._sticks: dict[tuple[int, int], float] = {}  # by pad and axis
        self._started_pads = not pygame.joystick.get_init()
        with suppress(pygame.error):  # the keyboard is enough
            pygame.joystick.init()
            for index in range(pygame.joystick.get_count()):
                self._plug(index)

    def close(self) -> None:
        if self._started_pads:
            pygame.joystick.quit()

    def handle(self, event: pygame.Event) -> list[str]:
        """Take in an event, and return the actions that it presses."""
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                return self._switch(None, event.key, event.type == pygame.KEYDOWN)
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                return self._switch(
                    event.instance_id, f"button {event.button}", event.type == pygame.JOYBUTTONDOWN
                )
            case pygame.JOYHATMOTION:
                x, y = event.value
                for action, down in (("left", x < 0), ("right", x > 0), ("up", y > 0), ("down", y < 0)):
                    self._buttons[action].hold((event.instance_id, "hat"), down)
            case pygame.JOYAXISMOTION if event.axis < len(DEAD_ZONES):
                dead = DEAD_ZONES[event.axis]
                tilt = min(max(abs(event.value) - dead, 0.0) / (FULL_TILT - dead), 1.0)
                self._sticks[event.instance_id, event.axis] = tilt if event.value > 0 else -tilt
            case pygame.JOYDEVICEADDED:
                self._plug(event.device_index)
            case pygame.JOYDEVICEREMOVED:
                self._unplug(event.instance_id)
        return []

    def fill(self, controls: Controls) -> None:
        """Write the coming tick's controls."""
        down = {action: self._buttons[action].sample() for action in HELD}
        controls.x = float(down["right"] - down["left"]) or self._tilt(0)
        controls.y = float(down["down"] - down["up"]) or self._tilt(1)
        controls.jump = down["jump"]

    def rewinding(self) -> bool:
        return self._buttons["rewind"].sample()

    def _tilt(self, axis: int) -> float:
        return next((tilt for (_, one), tilt in self._sticks.items() if one == axis and tilt), 0.0)

    def _switch(self, pad: int | None, code: Input, down: bool) -> list[str]:
        actions = self._actions.get(code, [])
        for action in actions:
            if action in self._buttons:
                self._buttons[action].hold((pad, code), down)
        return actions if down else []

    def _plug(self, index: int) -> None:
        with suppress(pygame.error):  # pulled out again already
            pad = pygame.joystick.Joystick(index)
            self._pads[pad.get_instance_id()] = pad

    def _unplug(self, pad: int) -> None:
        self._pads.pop(pad, None)
        self._sticks = {key: tilt for key, tilt in self._sticks.items() if key[0] != pad}
        for button in self._buttons.values():
            button.release_pad(pad)


def _actions_by_input(keys: Keys) -> dict[Input, list[str]]:
    """An action in `keys` loses its usual inputs, and an input in `keys` its usual action."""
    if not isinstance(keys, Mapping):
        raise TypeError(f"keys must map actions to keys, such as {{'jump': 'z'}}, got {keys!r}")
    for action in keys:
        if action not in BINDINGS:
            raise ValueError(f"keys: there is no action {action!r}; choose from {', '.join(BINDINGS)}")
    usual = {action: inputs for action, inputs in BINDINGS.items() if action not in keys}
    return _inverted(usual) | _inverted(keys)


def _inverted(keys: Keys) -> dict[Input, list[str]]:
    actions: dict[Input, list[str]] = {}
    for action, inputs in keys.items():
        for one in [inputs] if isinstance(inputs, str) or not isinstance(inputs, Iterable) else inputs:
            actions.setdefault(_code(one), []).append(action)
    return actions


def _code(name: Input) -> Input:
    if isinstance(name, int) or (isinstance(name, str) and re.fullmatch(r"button \d+", name)):
        return name
    try:
        return pygame.key.key_code(name)
    except (TypeError, ValueError):
        raise ValueError(
            f"keys: {name!r} is not a key, such as 'z' or pygame.K_z, or a gamepad's 'button 0'"
        ) from None
