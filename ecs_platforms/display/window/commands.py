"""What an event means to the window itself: its menus, its tools and quitting."""

from .._pygame import pygame
from ..input.devices import Press
from .loop import Loop
from .menu import Menu
from .scene import Scene

DIRECTIONS = {"left", "right", "up", "down"}  # held in a menu, these count in the game afterwards


def handle(loop: Loop, event: pygame.Event) -> list[str]:
    """Act on an event, and return the actions that it presses."""
    if loop.closed:  # by a menu's choice
        return []
    loop.quitting |= event.type == pygame.QUIT
    stack, pressed = loop.stack, []
    scene = stack.top
    for press in loop.devices.handle(event):
        pressed += press.actions
        if scene is None or not _steer(loop, scene, press):
            for action in press.actions:
                _obey(loop, action)
    if isinstance(scene, Menu) and scene is stack.top and not stack.leaving:
        scene._follow_mouse(event, loop.audio)
    loop.settle()
    if loop.tools.paused or stack.leaving or not (stack.top and stack.top._players):
        loop.devices.forget_taps()
    return pressed


def _obey(loop: Loop, action: str) -> None:
    if action == "quit":
        loop.quitting = True
    elif action == "fullscreen":
        loop.canvas.set_fullscreen(not loop.canvas.fullscreen)
    elif action == "step" and loop.stack.top is not None and loop.going:
        loop.tools.paused = True
        loop.tick(loop.stack.top)
    else:
        loop.tools.obey(action)


def _steer(loop: Loop, scene: Scene, press: Press) -> bool:
    """Move in a menu, or open or leave one. Return whether the press meant any of that."""
    stack, menu = loop.stack, scene if isinstance(scene, Menu) else None
    opened = scene._menu if "menu" in press.actions else None
    if opened is None and menu is None and scene.world is not None:
        return False
    if opened is not None or press.in_menus == "choose" or not set(press.actions) & DIRECTIONS:
        loop.devices.spend(press)
    if stack.leaving:
        return opened is not None or press.in_menus is not None
    goes_back = press.in_menus == "back" or "menu" in press.actions
    if opened is not None:
        stack.change([*(one for one in stack.scenes if one is not opened), opened])
    elif goes_back and menu is not None and menu._on_back is not None:
        menu._on_back()
    elif goes_back and len(stack.scenes) > 1:
        stack.change(stack.scenes[:-1])
    elif menu is not None and press.in_menus == "choose":
        menu._choose(loop.audio)
    elif menu is not None and press.in_menus in ("up", "down"):
        menu._select(menu.selected + (1 if press.in_menus == "down" else -1), loop.audio)
    else:
        return False
    return True
