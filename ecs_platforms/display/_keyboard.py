"""Turning key events, which come by the frame, into controls, which are read by the tick."""

from ..components.character import Controls
from ._pygame import pygame

BINDINGS = {
    "left": (pygame.K_LEFT, pygame.K_a),
    "right": (pygame.K_RIGHT, pygame.K_d),
    "up": (pygame.K_UP, pygame.K_w),
    "down": (pygame.K_DOWN, pygame.K_s),
    "jump": (pygame.K_SPACE,),
}


class Button:
    """An action that several keys may hold. Each press lasts at least a tick, however short."""

    def __init__(self) -> None:
        self._holders: set[object] = set()
        self._pressed = False  # and not yet seen by a tick
        self._was_down = False

    def press(self, source: object) -> None:
        self._pressed = self._pressed or not self._holders
        self._holders.add(source)

    def release(self, source: object) -> None:
        self._holders.discard(source)

    def sample(self) -> bool:
        """Return whether it is down for the coming tick."""
        if self._pressed and self._was_down:
            self._was_down = False  # let go and pressed again within a tick: show the release first
        else:
            self._was_down = self._pressed or bool(self._holders)
            self._pressed = False
        return self._was_down


class Keyboard:
    def __init__(self) -> None:
        self._buttons = {action: Button() for action in BINDINGS}
        self._by_key = {key: self._buttons[action] for action, keys in BINDINGS.items() for key in keys}

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in self._by_key:
            self._by_key[event.key].press(event.key)
        elif event.type == pygame.KEYUP and event.key in self._by_key:
            self._by_key[event.key].release(event.key)

    def fill(self, controls: Controls) -> None:
        """Write the coming tick's controls."""
        down = {action: button.sample() for action, button in self._buttons.items()}
        controls.x = float(down["right"] - down["left"])
        controls.y = float(down["down"] - down["up"])
        controls.jump = down["jump"]
