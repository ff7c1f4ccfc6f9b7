"""A small platform game: collect the coins, and reach the flag. Run it with `python game.py`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ecs_platforms import (
    AABB,
    Action,
    Anchor,
    Character,
    Contacts,
    Entered,
    Event,
    LevelObject,
    Position,
    Pressed,
    Sensor,
    Sprite,
    Text,
    Velocity,
    World,
    display,
    load_level,
)

HERE = Path(__file__).parent
KEYS = {"pound": ["x", "pad x"]}  # an action of our own; running and jumping have keys already
POUND_SPEED = 500  # px/s


# Components hold all the state, so that it is saved, rewound and replayed.


@dataclass
class Coin:
    pass


@dataclass
class Flag:
    pass


@dataclass
class Purse:
    coins: int = 0


@dataclass
class Collected(Event):
    """The player picked up a coin."""


@dataclass
class Won(Event):
    """The player reached the flag."""


# The world needs no window, so the tests use it too.


def add_coin(world: World, obj: LevelObject) -> None:
    x, y, width, height = obj.box
    world.spawn(Position(x, y), AABB(width, height), obj.sprite or Sprite(color="gold"), Sensor(), Coin())


def add_flag(world: World, obj: LevelObject) -> None:
    x, y, width, height = obj.box
    world.spawn(Position(x, y), AABB(width, height), obj.sprite or Sprite(color="red"), Sensor(), Flag())


def build() -> World:
    """Return a new world: the level, and the rules."""
    world = load_level(HERE / "level.tmx", objects={"coin": add_coin, "flag": add_flag}).build()
    world.add(world.single(Character), Purse())
    score = Text("Coins: 0", color="gold", shadow="black")
    world.spawn(Anchor("top left"), Position(4, 4), score)

    def collect(event: Entered) -> None:
        if world.has(event.other, Purse):
            purse = world.get(event.other, Purse)
            purse.coins += 1
            score.text = f"Coins: {purse.coins}"
            world.remove(event.entity, Coin)
            world.start(
                event.entity, [Action.tween(Sprite, 0.25, alpha=0, offset=(0, -12)), Action.despawn()]
            )
            world.emit(Collected(event.other))

    def win(event: Entered) -> None:
        if world.has(event.other, Purse):
            world.emit(Won(event.other))

    def pound(event: Pressed) -> None:
        if event.action == "pound" and not world.get(event.entity, Contacts).bottom:
            world.get(event.entity, Velocity).y = POUND_SPEED

    world.on(Entered, collect, having=Coin)
    world.on(Entered, win, having=Flag)
    world.on(Pressed, pound)
    return world


# The scenes


def show_title(window: display.Window) -> None:
    choices = {"Play": lambda: show_level(window), "Quit": window.quit}
    keys = "Arrows: run    Space: jump\nX: pound the ground    Esc: pause"
    window.show(display.Menu("MY GAME", choices, text=keys), fade=0.4)


def show_level(window: display.Window) -> None:
    world = build()

    def show_ending(event: Won) -> None:
        choices = {"Play again": lambda: show_level(window), "Title": lambda: show_title(window)}
        window.push(display.Menu("You made it!", choices, on_back=lambda: show_title(window)))

    world.on(Won, show_ending)
    volume = display.Slider(window.audio, "volume")
    choices: dict[str, Any] = {"Go on": window.pop, "Volume": volume, "Give up": lambda: show_title(window)}
    pause = display.Menu("Paused", choices)
    window.show(world, menu=pause, rewind=True, fade=0.4)


def main() -> None:
    with display.Window(title="My game", resolution=(320, 180), keys=KEYS) as window:
        window.audio.on(Collected, HERE / "coin.wav")
        show_title(window)
        window.play()


if __name__ == "__main__":
    main()
