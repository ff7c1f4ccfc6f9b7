"""Turning key and gamepad events, which come by the frame, into controls, which are read by the tick."""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

from ...components.controls import Controls, action_names
from .._pygame import pygame
from .bindings import COMMANDS, MOUSE_INPUTS, MOVES, Bindings, Input, Keys, Table, position_of
from .pads import Pads, Switch

Source = tuple[int | None, Input]  # the gamepad, or None for the keyboard and mouse, and its input
IN_MENUS = {"up": "up", "down": "down", "jump": "choose"}


class Press(NamedTuple):
    source: Source
    actions: list[str]
    in_menus: str | None  # what it means there


class Button:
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


class Player:
    def __init__(self, own: Table, usual: Table) -> None:
        self.own, self.usual = own, usual
        self.buttons: defaultdict[str, Button] = defaultdict(Button)
        bound = {action for table in (own, usual) for actions in table.values() for action in actions}
        self.actions = bound - {*MOVES, *COMMANDS}


class Devices:
    """The keyboard, the mouse's buttons and every gamepad, shared out among the players."""

    def __init__(self, keys: Keys | Sequence[Keys] | None) -> None:
        self._bindings = Bindings(keys)
        self._pads = Pads()
        self._down: dict[Source, Switch] = {}
        self._spent: set[Source] = set()  # down, but used up by a menu
        self._players: list[Player] = []
        self.share_among(1)

    def close(self) -> None:
        self._pads.close()

    def rebind(self, keys: Keys | Sequence[Keys] | None) -> None:
        self._bindings = Bindings(keys)
        self._deal(len(self._players))

    def share_among(self, players: int) -> None:
        if players != len(self._players):
            self._deal(players)

    def handle(self, event: pygame.Event) -> list[Press]:
        """Take in an event, and return what it presses."""
        presses = []
        for switch in self._switches(event):
            source = switch.pad, switch.names[-1]
            if not switch.down:
                self._let_go(source)
                self._down.pop(source, None)
                self._spent.discard(source)
            elif source not in self._down or switch.pad is None:  # only a pad tells of one press twice
                self._down[source] = switch
                actions = [] if source in self._spent else self._hold(source, switch)
                meanings = _look_up(self._bindings.menu, switch)
                if event.type != pygame.MOUSEBUTTONDOWN:  # in a menu, a click means what it points at
                    meanings += [IN_MENUS[one] for one in actions if one in IN_MENUS]
                presses.append(Press(source, actions, meanings[0] if meanings else None))
        return presses

    def spend(self, press: Press) -> None:
        """Have a key count for nothing until it is let go, so that choosing "Go on" is no jump."""
        self._spent.add(press.source)
        self._let_go(press.source)
        self.forget_taps()

    def forget_taps(self) -> None:
        """Drop the presses that no tick has seen, but not what is still held."""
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
        controls.jump = down["jump"]
        if player.actions or bound_before:  # those that no key is bound to are the program's to hold
            others = set(action_names("Controls.held", controls.held)) - player.actions - bound_before
            controls.held = action_names("keys", others | {one for one in player.actions if down[one]})
        return player.actions

    def rewinding(self) -> bool:
        return sum(player.buttons["rewind"].sample() for player in self._players) > 0

    def _deal(self, count: int) -> None:
        """What is down stays down, for whoever has it now."""
        self._players = [Player(*self._bindings.of_player(index, count)) for index in range(count)]
        for source, switch in self._down.items():
            if source not in self._spent:
                self._hold(source, switch)
        self.forget_taps()

    def _switches(self, event: pygame.Event) -> list[Switch]:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                return [Switch(None, (event.key, position_of(event)), event.type == pygame.KEYDOWN)]
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if getattr(event, "button", 0) in MOUSE_INPUTS:
                return [Switch(None, (MOUSE_INPUTS[event.button],), event.type == pygame.MOUSEBUTTONDOWN)]
            case pygame.JOYDEVICEREMOVED:
                self._pads.handle(event)
                return [
                    one._replace(down=False) for one in self._down.values() if one.pad == event.instance_id
                ]
        return self._pads.handle(event)

    def _hold(self, source: Source, switch: Switch) -> list[str]:
        """An input that the user has bound loses its usual action, for every player who shares the device."""
        players = self._players
        if switch.pad is not None:
            players = [players[self._pads.by_id[switch.pad].number % len(players)]]
        rebound = any(_look_up(player.own, switch) for player in players)
        pressed: list[str] = []
        for player in players:
            for action in _look_up(player.own if rebound else player.usual, switch):
                button = player.buttons[action]
                button.tapped = button.tapped or not button.holders
                button.holders.add(source)
                pressed += [action] * (action not in pressed)
        return pressed

    def _let_go(self, source: Source) -> None:
        for player in self._players:
            for button in player.buttons.values():
                button.holders.discard(source)

    def _tilt(self, index: int, axis: int) -> float:
        pads = [pad for pad in self._pads.by_id.values() if pad.number % len(self._players) == index]
        return next((pad.tilt[axis] for pad in pads if pad.tilt[axis]), 0.0)


def _look_up(table: Table, switch: Switch) -> list[str]:
    return [action for name in switch.names for action in table.get(name, ())]
