"""Gamepads, by SDL's controller mapping where it has one, and otherwise as plain joysticks."""

import itertools
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from .._pygame import pygame

# SDL's names, in the order of its numbers.
BUTTONS = (
    *("a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick"),
    *("leftshoulder", "rightshoulder", "dpup", "dpdown", "dpleft", "dpright"),
)
TRIGGERS = {4: "lefttrigger", 5: "righttrigger"}
STICK = (("stickleft", "stickright"), ("stickup", "stickdown"))
PAD_INPUTS = [f"pad {name}" for name in (*BUTTONS, *TRIGGERS.values(), *STICK[0], *STICK[1])]

UNKNOWN_PADS_BUTTONS = {"a": "b0", "b": "b1", "x": "b2", "y": "b3"}
DEAD_ZONES = (0.25, 0.5)  # wider up and down, or a thumb that runs would drop through floors
FULL_TILT = 0.9  # worn sticks never reach 1
PRESSED_AT, RELEASED_AT = 0.6, 0.4  # apart, so that a trembling axis does not press again and again


class Switch(NamedTuple):
    """A key or a button went down or up. It may go by several names, of which the last never changes."""

    pad: int | None
    names: tuple[int | str, ...]
    down: bool


@dataclass
class Pad:
    number: int  # the lowest that was free when it came, so that unplugging one moves no other
    device: object = None  # a pad reports only while it is open
    mapping: dict[str, str] = field(default_factory=lambda: UNKNOWN_PADS_BUTTONS)
    tilt: list[float] = field(default_factory=lambda: [0.0, 0.0])


class Pads:
    """Every gamepad. They may be plugged in and pulled out at any time."""

    def __init__(self) -> None:
        from pygame._sdl2 import controller

        self._controller = controller
        self.by_id: dict[int, Pad] = {}
        self._started = [module for module in (controller, pygame.joystick) if not module.get_init()]
        with suppress(pygame.error):  # the keyboard is enough
            pygame.joystick.init()
            controller.init()
            for index in range(pygame.joystick.get_count()):
                self._plug(index)

    def close(self) -> None:
        self.by_id.clear()
        for module in self._started:
            module.quit()

    def handle(self, event: pygame.Event) -> list[Switch]:
        """A known pad tells all twice: as a joystick, and as a controller."""
        match event.type:
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if event.button < len(BUTTONS):
                name, down = BUTTONS[event.button], event.type == pygame.CONTROLLERBUTTONDOWN
                raw = self._pad(event).mapping.get(name, "")
                number = (f"button {raw[1:]}",) if raw.startswith("b") else ()
                return [Switch(event.instance_id, (*number, f"pad {name}"), down)]
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                mapping = self._pad(event).mapping
                names = [f"pad {name}" for name in BUTTONS if mapping.get(name) == f"b{event.button}"]
                down = event.type == pygame.JOYBUTTONDOWN
                return [Switch(event.instance_id, (f"button {event.button}", *names[:1]), down)]
            case pygame.JOYHATMOTION if not self._pad(event).mapping.get("dpleft"):
                x, y = event.value
                ways = {"dpleft": x < 0, "dpright": x > 0, "dpup": y > 0, "dpdown": y < 0}
                return [Switch(event.instance_id, (f"pad {name}",), down) for name, down in ways.items()]
            case pygame.CONTROLLERAXISMOTION if event.axis in TRIGGERS:
                self._pad(event)
                return _as_button(event.instance_id, TRIGGERS[event.axis], event.value / 32767)
            case pygame.CONTROLLERAXISMOTION if event.axis < len(STICK):
                return self._lean(event, event.value / 32767)
            case pygame.JOYAXISMOTION if event.axis < len(STICK):
                return [] if self._pad(event).mapping.get("leftx") else self._lean(event, event.value)
            case pygame.JOYDEVICEADDED:
                self._plug(event.device_index)
            case pygame.JOYDEVICEREMOVED:
                self.by_id.pop(event.instance_id, None)
        return []

    def _lean(self, event: pygame.Event, value: float) -> list[Switch]:
        dead, (back, forth) = DEAD_ZONES[event.axis], STICK[event.axis]
        tilt = min(max(abs(value) - dead, 0.0) / (FULL_TILT - dead), 1.0)
        self._pad(event).tilt[event.axis] = tilt if value > 0 else -tilt
        return _as_button(event.instance_id, back, -value) + _as_button(event.instance_id, forth, value)

    def _pad(self, event: pygame.Event) -> Pad:
        return self.by_id.get(event.instance_id) or self._add(event.instance_id)

    def _add(self, instance_id: int) -> Pad:
        taken = {pad.number for pad in self.by_id.values()}
        number = next(number for number in itertools.count() if number not in taken)
        return self.by_id.setdefault(instance_id, Pad(number))

    def _plug(self, index: int) -> None:
        with suppress(pygame.error):  # pulled out again already
            joystick = pygame.joystick.Joystick(index)
            pad = self._add(joystick.get_instance_id())
            if self._controller.is_controller(index):
                known = self._controller.Controller(index)
                pad.device, pad.mapping = (joystick, known), known.get_mapping()
            else:
                pad.device = joystick


def _as_button(pad: int, name: str, value: float) -> list[Switch]:
    return [] if RELEASED_AT < value < PRESSED_AT else [Switch(pad, (f"pad {name}",), value >= PRESSED_AT)]
