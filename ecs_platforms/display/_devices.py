"""Turning key and gamepad events, which come by the frame, into controls, which are read by the tick."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ..components.characters import Controls, action_names
from ._bindings import (
    COMMANDS,
    MOUSE_INPUTS,
    MOVES,
    PAD_BUTTONS,
    STICK,
    TRIGGERS,
    ActionMap,
    Bindings,
    InputName,
    Keys,
    position_of,
)
from ._pygame import pygame

UNKNOWN_PADS_BUTTONS = {"a": "b0", "b": "b1", "x": "b2", "y": "b3"}
DEAD_ZONES = (0.25, 0.5)  # wider up and down, or a thumb that runs would drop through floors
FULL_TILT = 0.9  # worn sticks never reach 1
PRESSED_AT, RELEASED_AT = 0.6, 0.4  # apart, so that a trembling axis does not press again and again
IN_MENUS = {"up": "up", "down": "down", "left": "left", "right": "right", "jump": "choose"}
RIGHT_STICK = (2, 3)  # SDL's numbers of its axes
AIMED_AT, STICK_REACH = 0.5, 64.0  # the least tilt that aims, and the px from the player at which it does

Source = tuple[int | None, InputName]  # the gamepad, or None for the keyboard and mouse, and its input


class ButtonEvent(NamedTuple):
    """A key or a button went down or up. It may go by several names, of which the last never changes."""

    pad: int | None
    names: tuple[int | str, ...]
    down: bool


class KeyPress(NamedTuple):
    source: Source
    actions: list[str]
    in_menus: str | None  # what it means there


class VirtualButton:
    """An action that several keys may hold. Each press lasts at least a tick, however short."""

    def __init__(self) -> None:
        self.holders: set[Source] = set()
        self.tapped = False  # and not yet seen by a tick
        self._was_down = False

    def sample(self) -> bool:
        """Return whether it is down for the coming tick."""
        if self.tapped and self._was_down:
            self._was_down = False  # let go and pressed again within a tick: show the release first
        else:
            self._was_down = self.tapped or bool(self.holders)
            self.tapped = False
        return self._was_down


class PlayerInput:
    def __init__(self, own: ActionMap, usual: ActionMap) -> None:
        self.own, self.usual = own, usual
        self.buttons: defaultdict[str, VirtualButton] = defaultdict(VirtualButton)
        bound = {action for table in (own, usual) for actions in table.values() for action in actions}
        self.stick: tuple[float, float] | None = None  # from the player to its aim, unless the mouse aims
        self.actions = bound - {*MOVES, *COMMANDS}


class Devices:
    """The keyboard, the mouse's buttons and every gamepad, shared out among the players."""

    def __init__(self, keys: Keys | Sequence[Keys] | None) -> None:
        self._bindings = Bindings(keys)
        self._pads = Gamepads()
        self._down: dict[Source, ButtonEvent] = {}
        self._consumed: set[Source] = set()  # down, but used up by a menu
        self._players: list[PlayerInput] = []
        self.mouse: tuple[int, int] | None = None  # once it has been used; it is the first player's
        self._row: int | None = None  # of a `Choice`, for the coming tick
        self._clicked = False
        self.share_among(1)

    def close(self) -> None:
        self._pads.close()

    def rebind(self, keys: Keys | Sequence[Keys] | None) -> None:
        self._bindings = Bindings(keys)
        self._assign(len(self._players))

    def share_among(self, players: int) -> None:
        if players != len(self._players):
            self._assign(players)

    def handle(self, event: pygame.Event) -> list[KeyPress]:
        """Take in an event, and return what it presses."""
        presses = []
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN) and hasattr(event, "pos"):
            self.mouse, self._players[0].stick = event.pos, None
        elif event.type == pygame.CONTROLLERAXISMOTION and event.axis in RIGHT_STICK:
            self._aim(self._pads.pad_of(event), event)
        for change in self._button_events(event):
            source = change.pad, change.names[-1]
            if not change.down:
                self._release(source)
                self._down.pop(source, None)
                self._consumed.discard(source)
            elif source not in self._down or change.pad is None:  # only a pad tells of one press twice
                self._down[source] = change
                actions = [] if source in self._consumed else self._hold(source, change)
                meanings = _look_up(self._bindings.menu, change)
                if event.type != pygame.MOUSEBUTTONDOWN:  # in a menu, a click means what it points at
                    meanings += [IN_MENUS[one] for one in actions if one in IN_MENUS]
                presses.append(KeyPress(source, actions, meanings[0] if meanings else None))
        return presses

    def _aim(self, pad: "Gamepad", event: pygame.Event) -> None:
        """A stick that is let go leaves the aim as it was."""
        pad.right[RIGHT_STICK.index(event.axis)] = event.value / 32767
        if (tilt := math.hypot(*pad.right)) >= AIMED_AT:
            x, y = (part / tilt * STICK_REACH for part in pad.right)
            self._players[pad.number % len(self._players)].stick = x, y

    def stick_of(self, index: int) -> tuple[float, float] | None:
        return self._players[index].stick

    def point_at(self, row: int | None, click: bool) -> None:
        """Have the first player's mark go to a row, if any, and with `click` choose that."""
        if not self._clicked:
            self._row, self._clicked = row, click
            self._players[0].buttons["jump"].tapped |= click

    def consume(self, press: KeyPress) -> None:
        """Have a key count for nothing until it is let go, so that choosing "Go on" is no jump."""
        self._consumed.add(press.source)
        self._release(press.source)
        self.forget_taps()

    def forget_taps(self) -> None:
        """Drop the presses that no tick has seen, but not what is still held."""
        self._row, self._clicked = None, False
        for player in self._players:
            for button in player.buttons.values():
                button.tapped = False

    def fill(self, index: int, controls: Controls, bound_before: Set[str]) -> Set[str]:
        """Write one player's controls for the coming tick, and return the user's actions that have keys.

        Those that had keys the last time are released, or they would be held for ever.
        """
        player = self._players[index]
        down = {action: player.buttons[action].sample() for action in (*MOVES, *player.actions)}
        controls.x = float(down["right"] - down["left"]) or self._tilt(index, 0)
        controls.y = float(down["down"] - down["up"]) or self._tilt(index, 1)
        controls.jump, controls.row = down["jump"], self._row if index == 0 else None
        if index == 0 and not player.buttons["jump"].tapped:
            self._row, self._clicked = None, False
        if player.actions or bound_before:  # those that no key is bound to are the program's to hold
            others = set(action_names("Controls.held", controls.held)) - player.actions - bound_before
            controls.held = action_names("keys", others | {one for one in player.actions if down[one]})
        return player.actions

    def rewinding(self) -> bool:
        return sum(player.buttons["rewind"].sample() for player in self._players) > 0

    def _assign(self, count: int) -> None:
        """What is down stays down, for whoever has it now."""
        self._players = [PlayerInput(*self._bindings.of_player(index, count)) for index in range(count)]
        for source, change in self._down.items():
            if source not in self._consumed:
                self._hold(source, change)
        self.forget_taps()

    def _button_events(self, event: pygame.Event) -> list[ButtonEvent]:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                return [ButtonEvent(None, (event.key, position_of(event)), event.type == pygame.KEYDOWN)]
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if getattr(event, "button", 0) in MOUSE_INPUTS:
                down = event.type == pygame.MOUSEBUTTONDOWN
                return [ButtonEvent(None, (MOUSE_INPUTS[event.button],), down)]
            case pygame.JOYDEVICEREMOVED:
                self._pads.handle(event)
                held = [one for one in self._down.values() if one.pad == event.instance_id]
                return [one._replace(down=False) for one in held]
        return self._pads.handle(event)

    def _hold(self, source: Source, change: ButtonEvent) -> list[str]:
        """An input that the user has bound loses its usual action, for every player who shares the device."""
        players = self._players
        if change.pad is not None:
            players = [players[self._pads.by_id[change.pad].number % len(players)]]
        rebound = any(_look_up(player.own, change) for player in players)
        pressed: list[str] = []
        for player in players:
            for action in _look_up(player.own if rebound else player.usual, change):
                button = player.buttons[action]
                button.tapped = button.tapped or not button.holders
                button.holders.add(source)
                pressed.append(action)
        return list(dict.fromkeys(pressed))

    def _release(self, source: Source) -> None:
        for player in self._players:
            for button in player.buttons.values():
                button.holders.discard(source)

    def _tilt(self, index: int, axis: int) -> float:
        pads = [pad for pad in self._pads.by_id.values() if pad.number % len(self._players) == index]
        return next((pad.tilt[axis] for pad in pads if pad.tilt[axis]), 0.0)


@dataclass
class Gamepad:
    number: int  # the lowest that was free when it came, so that unplugging one moves no other
    device: object = None  # a pad reports only while it is open
    mapping: dict[str, str] = field(default_factory=lambda: UNKNOWN_PADS_BUTTONS)
    tilt: list[float] = field(default_factory=lambda: [0.0, 0.0])
    right: list[float] = field(default_factory=lambda: [0.0, 0.0])  # the right stick's


class Gamepads:
    """Every gamepad. They may be plugged in and pulled out at any time."""

    def __init__(self) -> None:
        from pygame._sdl2 import controller  # documented, and pygame's only way to SDL's mappings

        self._controller = controller
        self.by_id: dict[int, Gamepad] = {}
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

    def handle(self, event: pygame.Event) -> list[ButtonEvent]:
        """A known pad tells all twice: as a joystick, and as a controller."""
        match event.type:
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if event.button < len(PAD_BUTTONS):
                name, down = PAD_BUTTONS[event.button], event.type == pygame.CONTROLLERBUTTONDOWN
                raw = self.pad_of(event).mapping.get(name, "")
                number = (f"button {raw[1:]}",) if raw.startswith("b") else ()
                return [ButtonEvent(event.instance_id, (*number, f"pad {name}"), down)]
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                mapping = self.pad_of(event).mapping
                names = [f"pad {name}" for name in PAD_BUTTONS if mapping.get(name) == f"b{event.button}"]
                down = event.type == pygame.JOYBUTTONDOWN
                return [ButtonEvent(event.instance_id, (f"button {event.button}", *names[:1]), down)]
            case pygame.JOYHATMOTION if not self.pad_of(event).mapping.get("dpleft"):
                x, y = event.value
                ways = {"dpleft": x < 0, "dpright": x > 0, "dpup": y > 0, "dpdown": y < 0}
                return [ButtonEvent(event.instance_id, (f"pad {name}",), down) for name, down in ways.items()]
            case pygame.CONTROLLERAXISMOTION if event.axis in TRIGGERS:
                self.pad_of(event)
                return _as_button(event.instance_id, TRIGGERS[event.axis], event.value / 32767)
            case pygame.CONTROLLERAXISMOTION if event.axis < len(STICK):
                return self._lean(event, event.value / 32767)
            case pygame.JOYAXISMOTION if event.axis < len(STICK):
                return [] if self.pad_of(event).mapping.get("leftx") else self._lean(event, event.value)
            case pygame.JOYDEVICEADDED:
                self._plug(event.device_index)
            case pygame.JOYDEVICEREMOVED:
                self.by_id.pop(event.instance_id, None)
        return []

    def _lean(self, event: pygame.Event, value: float) -> list[ButtonEvent]:
        dead, (back, forth) = DEAD_ZONES[event.axis], STICK[event.axis]
        tilt = min(max(abs(value) - dead, 0.0) / (FULL_TILT - dead), 1.0)
        self.pad_of(event).tilt[event.axis] = tilt if value > 0 else -tilt
        return _as_button(event.instance_id, back, -value) + _as_button(event.instance_id, forth, value)

    def pad_of(self, event: pygame.Event) -> Gamepad:
        return self.by_id.get(event.instance_id) or self._add(event.instance_id)

    def _add(self, instance_id: int) -> Gamepad:
        taken = {pad.number for pad in self.by_id.values()}
        number = next(number for number in itertools.count() if number not in taken)
        return self.by_id.setdefault(instance_id, Gamepad(number))

    def _plug(self, index: int) -> None:
        with suppress(pygame.error):  # pulled out again already
            joystick = pygame.joystick.Joystick(index)
            pad = self._add(joystick.get_instance_id())
            if self._controller.is_controller(index):
                known = self._controller.Controller(index)
                pad.device, pad.mapping = (joystick, known), known.get_mapping()
            else:
                pad.device = joystick


def _as_button(pad: int, name: str, value: float) -> list[ButtonEvent]:
    if RELEASED_AT < value < PRESSED_AT:
        return []
    return [ButtonEvent(pad, (f"pad {name}",), value >= PRESSED_AT)]


def _look_up(table: ActionMap, change: ButtonEvent) -> list[str]:
    return [action for name in change.names for action in table.get(name, ())]
