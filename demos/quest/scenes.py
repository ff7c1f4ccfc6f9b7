"""The title, the levels and the menus, and how one leads to the next."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pygame

from ecs_platforms import SaveError, TimerFinished, World, display
from ecs_platforms.display import Camera, Menu, Slider, Window

from . import effects, levels
from .creatures import try_again
from .levels import TITLES, build
from .parts import Happened, Lighthouse, heroes_of, quest_of

WINDOW = {
    "title": "Three Lights",
    "resolution": (426, 240),
    "keys": [{"attack": ["position x", "position f", "pad x"]}, {"attack": ["right shift", "pad x"]}],
}
MUSIC = ("meadow.wav", "depths.wav", "depths.wav")
FADE = 0.5  # s


def usual_file() -> Path | None:
    """Return a file in the user's own data folder. A run that nobody sees, as in a test, has none."""
    if not display.has_display():
        return None
    try:
        return Path(pygame.system.get_pref_path("ecs_platforms", "three-lights"), "save.json")
    except pygame.error:  # the folder cannot be made, which is no reason not to play
        return None


def menu(title: str, items: Mapping[str, Any], **options: Any) -> Menu:
    options |= {"move_sound": "move.wav", "choose_sound": "coin.wav"}
    return Menu(title, items, color=effects.CREAM, accent=effects.GOLD, **options)


class Game:
    def __init__(self, window: Window, backdrop: World, save_file: Path | None) -> None:
        self.window, self.backdrop, self.save_file = window, backdrop, save_file
        effects.add_sounds(window.audio)

    def show_title(self, fade: float = FADE) -> None:
        items: dict[str, Callable[[], object]] = {}
        if self.save_file and self.save_file.exists():
            items["Continue"] = partial(self.load, self.save_file)
        items["New game"] = lambda: self.show_level(build())
        items["Two players"] = lambda: self.show_level(build(players=2))
        items["Quit"] = self.window.quit
        x, y = self.backdrop.center(self.backdrop.single(Lighthouse))
        camera = Camera(center=(x - 140, y - 6))
        text = "The coast is dark. Light it up again!"
        self.window.show(
            menu("THREE LIGHTS", items, text=text, world=self.backdrop, camera=camera), fade=fade
        )
        self.window.audio.music(MUSIC[0], fade=FADE)

    def show_level(self, world: World) -> None:
        heroes = heroes_of(world)
        camera = Camera(heroes, zoom=1, min_zoom=1, smoothing=0.15, look_ahead=0.35, dead_zone=(8, 48))
        effects.add_particles(world, camera)
        world.on(Happened, partial(self.watch, world))
        world.on(TimerFinished, lambda event: self.finish_level(world), having=Lighthouse)
        effects.add_hud(world)
        self.window.show(world, players=heroes, camera=camera, menu=self.pause_menu(world), fade=FADE)
        self.window.audio.music(MUSIC[quest_of(world).level], fade=FADE)

    def pause_menu(self, world: World) -> Menu:
        def save_and_leave() -> None:
            if self.save(world):
                self.show_title()

        items = {
            "Go on": self.window.pop,
            "Volume": Slider(self.window.audio, "volume"),
            "Save and leave": save_and_leave,
            "Quit": self.window.quit,
        }
        return menu("Paused", items, text=effects.KEYS[quest_of(world).players])

    def watch(self, world: World, event: Happened) -> None:
        def go_on() -> None:
            try_again(world)
            self.window.pop(fade=FADE)

        if event.what == "lantern" and quest_of(world).hearts:
            self.save(world)
        elif event.what == "lose":
            self.window.push(menu("Game over", {"Try again": go_on, "Title": self.show_title}, on_back=go_on))

    def finish_level(self, world: World) -> None:
        quest = quest_of(world)
        seconds = quest.earlier_seconds + world.tick / world.tick_rate
        if quest.level + 1 < len(TITLES):
            following = build(quest.level + 1, quest.players)
            quest_of(following).coins, quest_of(following).earlier_seconds = quest.coins, seconds
            self.show_level(following)
            self.save(following)
        else:
            text = f"All three lights are burning.\n{quest.coins} coins in {seconds:.0f} seconds"
            items = {"Title": self.show_title, "Quit": self.window.quit}
            self.window.push(menu("YOU WIN!", items, text=text, on_back=self.show_title))

    def save(self, world: World) -> bool:
        try:
            if self.save_file:
                world.save(self.save_file)
        except OSError as error:
            self.complain("Cannot save", error)
            self.save_file = None  # say so once, and play on without it
            return False
        return True

    def load(self, file: Path) -> None:
        try:
            self.show_level(levels.load(file))
        except (SaveError, OSError) as error:
            self.complain("Cannot continue", error)

    def complain(self, title: str, error: Exception) -> None:
        self.window.push(menu(title, {"Back": self.window.pop}, text=str(error)))
