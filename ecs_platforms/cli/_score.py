"""Collecting coins and reaching the goal, in the picture alone."""

from collections.abc import Callable, Mapping

import click

from .. import Entered, Sprite, World
from ..levels.roles.words import COIN, GOAL


class Score:
    """A recording replays without handlers, so every tick runs with all of the coins shown."""

    def __init__(self, world: World, prizes: Mapping[int, str]) -> None:
        self._world, self._prizes = world, prizes
        # Each coin, and whether the level shows it.
        self._coins = {coin: world.get(coin, Sprite).visible for coin in prizes if prizes[coin] == COIN}
        self._touched: dict[int, int] = {}  # the tick, so that a rewind can take it back
        world.on(Entered, self._touch)

    def step(self, step: Callable[[], object]) -> None:
        self._show_taken_coins(True)
        step()
        self._show_taken_coins(False)

    def text(self) -> str:
        """Catch up with any rewind, and return what to tell the player."""
        self._show_taken_coins(True)
        self._touched = {one: tick for one, tick in self._touched.items() if tick <= self._world.tick}
        self._show_taken_coins(False)
        coins = f"Coins {len(self._touched.keys() & self._coins)}/{len(self._coins)}" if self._coins else ""
        return f"{coins}  {'Goal!' if self._at_goal() else ''}".strip()

    def _at_goal(self) -> bool:
        return any(self._prizes[one] == GOAL for one in self._touched)

    def _touch(self, event: Entered) -> None:
        if self._prizes.get(event.entity) == GOAL and not self._at_goal():
            click.echo(f"Reached the goal at tick {event.tick}.")
        if event.entity in self._prizes:
            self._touched.setdefault(event.entity, event.tick)

    def _show_taken_coins(self, shown: bool) -> None:
        for coin in self._touched.keys() & self._coins:
            self._world.get(coin, Sprite).visible = shown and self._coins[coin]
