"""Routes, which are moves that are held for a while, and making them up at random."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Final, final

from ..world._players import Input, Move
from .actions import Actions
from .places import Point

Hold = tuple[Move, int]  # and for how many ticks
Route = list[Hold]

IDLE: Final = Input()
LEANS: Final = [(1.0, -1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
LONGEST_HOLD: Final = 16  # ticks between two looks at the state


def length(route: Iterable[Hold]) -> int:
    return sum(ticks for _, ticks in route)


def released(move: Move) -> Move:
    """Return a move without the game's own actions."""
    return tuple([Input(one.x, one.y, one.jump) for one in move])


def somewhere_round(center: Point, size: float, dice: Callable[[], float]) -> Point:
    """Return a pixel to aim at, from one to six cells away."""
    angle, reach = dice() * math.tau, size * (1.0 + 5.0 * dice() ** 2)
    return float(round(center[0] + reach * math.cos(angle))), float(
        round(center[1] + reach * math.sin(angle))
    )


def moves_of(route: Iterable[Hold]) -> Iterator[Move]:
    """Yield a move for each tick."""
    for move, ticks in route:
        yield from repeat(move, ticks)


def route_of(moves: Iterable[Move]) -> Route:
    """Return moves, one a tick, as holds."""
    route: Route = []
    for move in moves:
        if route and route[-1][0] == move and route[-1][1] < LONGEST_HOLD:
            route[-1] = move, route[-1][1] + 1
        else:
            route.append((move, 1))
    return route


@final
class RandomPlayer:
    """Holds keys for a while, and leans one way in each run, or it would never leave the spot."""

    def __init__(
        self, chance: random.Random, side_on: Sequence[bool], actions: Actions, aim: Callable[[], Point]
    ) -> None:
        """`side_on` says of each player whether it runs and jumps."""
        self._random, self._side_on, self._actions, self._aim = chance.random, side_on, actions, aim

    def idle(self) -> Iterator[Hold]:
        return repeat(((IDLE,) * len(self._side_on), LONGEST_HOLD))

    def run(self, lean: Point | None = None, acting: float | None = None) -> Iterator[Hold]:
        """Yield holds without end. `acting` is about the share of them in which an action is pressed."""
        dice, count = self._random, len(self._side_on)
        styles: list[Iterator[Input]] = [self._style(side_on, lean, acting) for side_on in self._side_on]
        if count > 1 and dice() < 0.6:  # one plays while the others keep their places
            active = int(dice() * count)
            styles = [style if index == active else repeat(IDLE) for index, style in enumerate(styles)]
        while True:
            move, roll = tuple([next(style) for style in styles]), dice()
            if roll < 0.08:
                yield move, 1 + int(dice() * 4)
            elif roll < 0.92:
                yield move, 5 + int(dice() * (LONGEST_HOLD - 4))
            else:  # a wait for a lift, a long push or a climb
                if roll > 0.97:
                    move = (IDLE,) * count
                for _ in range(2 + int(dice() * 4)):
                    yield move, LONGEST_HOLD

    def _style(self, side_on: bool, lean: Point | None, acting: float | None) -> Iterator[Input]:
        dice, actions = self._random, () if acting == 0.0 else self._actions.names
        lean_x, lean_y = lean or LEANS[int(dice() * len(LEANS))]
        jumping = [0.0, 0.3, 0.5, 0.7][int(dice() * 4)] if side_on else [0.0, 0.1, 0.4][int(dice() * 3)]
        climbing = [0.05, 0.2, 0.7][int(dice() * 3)]
        share = [0.05, 0.3, 0.6][int(dice() * 3)] if acting is None else acting
        steady = actions[int(dice() * len(actions))] if actions and dice() < 0.2 else None
        share /= math.sqrt(max(len(actions), 1))
        pointing = dice() < 0.05  # without a press, as for a torch
        while True:
            roll = dice()
            x = lean_x if roll < 0.65 else 0.0 if roll < 0.83 else -lean_x
            y = lean_y if dice() < 0.75 else -lean_y
            if side_on:
                y = y if dice() < climbing else 0.0
            elif (roll := dice()) < 0.7:
                x, y = (x, 0.0) if roll < 0.35 else (0.0, y)
            held = (
                tuple([one for one in actions if dice() < (0.9 if one is steady else share)]) if share else ()
            )
            yield Input(x, y, dice() < jumping, held, self._aim() if held or pointing else None)
