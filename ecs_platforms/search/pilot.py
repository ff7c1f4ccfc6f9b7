"""Choosing the controls of one run: wandering, going on an errand, waiting, and answering dialogues."""

import math
import random
from collections.abc import Iterator
from typing import Final, final

from ..world._players import Input, Move
from .atlas import Foothold, Leg, Spot
from .errands import Errand
from .moves import IDLE, LONGEST_HOLD, Hold, RandomPlayer, Route, released, somewhere_round
from .places import Point
from .run import RUN_TICKS, Run
from .session import Session

ACTING: Final = [0.0, 0.0, 0.0, 0.0, 0.0, 0.1, 0.1, 0.3, 0.3, 0.6]  # a run's chance of a press in each hold
MOST_STUMBLES: Final = 3  # legs of an errand that bring it no nearer
SLIP_TICKS: Final = 60  # of the way lost at once, that end an errand
LONGEST_FALL: Final = 240  # ticks
RUN_UP: Final = 2.0  # ticks
SIGHT: Final = 14.0  # cells within which things are aimed at
ARMS_LENGTH: Final = 1.8  # cells


@final
class Pilot:
    """Each way of playing is a generator of holds, which sees in the `Run` how the last one went."""

    def __init__(self, session: Session, chance: random.Random) -> None:
        self._session: Final = session
        self._driver: Final = session.driver
        self._chance: Final = chance
        self._dice: Final = chance.random
        self._size: Final = max(session.driver.locator.cell_size)
        self._idle: Final[Move] = (IDLE,) * len(session.side_on)
        self.is_wasteful = False
        self._active = 0  # the player that steers, where only one does
        self.player: Final = RandomPlayer(chance, session.side_on, session.driver.game.actions, self._aim)

    def answer(self, run: Run) -> Hold | None:
        """Return what an open `Choice` or a cutscene calls for, most of the time."""
        if run.is_led:
            return None
        halted = self._driver.is_halted()
        for index, rows in self._driver.choices():
            if self._dice() < (0.85 if halted else 0.2):
                self._active, was_down = index, run.move[index % len(run.move)].jump
                return self._alone(Input(jump=not was_down, row=self._chance.choice(rows))), 2
        if not halted or self._dice() > 0.85:
            return None
        if not run.move[0].jump and self._driver.has_line():
            return (Input(jump=True),) * len(self._idle), 2
        return self._idle, 2 if run.move[0].jump else LONGEST_HOLD

    def wander(self, run: Run, first: Route) -> Iterator[Hold]:
        """Play at random, but keep on while that gets somewhere new, and press seldom: it may waste."""
        dice = self._dice
        yield from self._follow(run, first)
        self._active = self._below(len(self._idle))
        if dice() < (0.6 if self.is_wasteful else 0.3):
            yield from self._press(run, None, self._below(3) - 1.0)
        if dice() < 0.2:  # a gap that is one cell wide is easily run past
            x, y = self._driver.locator.middle((run.spot.column + self._below(3) - 1, run.spot.row))
            yield from self._line_up(run, Foothold(run.spot, (x, y), 0.0))
        for move, ticks in self.player.run(None, ACTING[self._below(len(ACTING))]):
            was = run.spot
            yield move, ticks
            while run.pushing and (run.news or (run.depth < run.end and dice() < 0.85)):
                move, was = _onward(move, was, run.spot), run.spot
                run.extend(1)
                yield move, LONGEST_HOLD if run.spot.airborne else 8 + self._below(8)
            if not self._driver.moved and move[self._active].x and dice() < 0.2:  # at a wall or a door
                yield from self._press(run, None, 0.0)

    def wait(self, run: Run, ticks: int, pending: int) -> Iterator[Hold]:
        """Stand still until one of the `pending` facts has ended."""
        end, run.limit = run.depth + ticks, run.limit + ticks
        while run.depth < end and run.raw & pending == pending:
            run.extend(RUN_TICKS)
            yield self._idle, 2 * LONGEST_HOLD
        yield from self.wander(run, [])

    def _follow(self, run: Run, route: Route) -> Iterator[Hold]:
        for hold in route:
            run.extend(hold[1] + RUN_TICKS)
            yield hold

    # Errands

    def pursue(self, run: Run, errand: Errand, first: Route) -> Iterator[Hold]:
        """Go to the end of an errand, and try what there is to try there."""
        end, point, push = errand.way.end, errand.target.point, errand.target.push
        self._active = self._below(len(self._idle))
        yield from self._follow(run, first)
        if not first and self._dice() < 0.2:  # or a lift or a guard would be just where it was before
            ticks = 1 + self._below(60 + 20 * min(errand.start.tries, 10))
            yield from self._follow(run, [(self._idle, ticks)])
        yield from self._travel(run, errand)
        if point is not None and push is None and math.dist(point, self._driver.center()) < 2.0 * self._size:
            errand.arrived = True  # if not by the way that was meant
        if not errand.arrived:
            return
        run.floods = False
        if point is not None and push is not None:
            behind = point[0] - push[0] * self._size, point[1] - push[1] * self._size
            yield from self._line_up(run, Foothold(run.spot, behind, 0.0))
            yield from self._follow(run, [(self._alone(Input(push[0], push[1])), 6)] * (3 + self._below(12)))
            return
        if point is not None and end not in run.done:
            yield from self._approach(run, errand.target.entity, point)
        elif end.wall:
            yield from self._follow(run, [(self._alone(Input(end.wall)), 8)])
            yield from self._press(run, None, 0.0)
            yield from self._press(run, None, 0.0)
        elif not end.places:
            run.end = run.depth + RUN_TICKS // 3
        yield from self.wander(run, [])

    def _travel(self, run: Run, errand: Errand) -> Iterator[Hold]:
        """Follow the atlas, from wherever each leg really leads, for as long as that gets nearer."""
        way, stumbles, least = errand.way, 0, 1 << 60
        while not errand.arrived:
            yield from self._land(run)
            leg = way.legs.get(run.spot)
            errand.arrived = run.spot is way.end or way.end in run.done
            if errand.arrived or leg is None:
                return
            cost = way.costs[run.spot]
            stumbles += 0 if cost < least else 1 if cost < least + SLIP_TICKS else MOST_STUMBLES
            least = min(least, cost)
            if stumbles >= MOST_STUMBLES:
                return
            yield from self._take(run, leg)
            errand.arrived = not leg.end.places

    def _take(self, run: Run, leg: Leg) -> Iterator[Hold]:
        holds, facts, before = leg.attempt(), self._session.facts, run.raw
        if not leg.is_walk or leg.failures:
            yield from self._line_up(run, leg.start)
        if run.move[0].jump and holds[0][0][0].jump:
            yield tuple([Input(one.x, one.y) for one in holds[0][0]]), 1
        run.is_led = True
        yield from self._follow(run, holds)
        run.is_led = False
        for _ in range(3 if leg.is_walk else 0):  # it may have begun nearer to the next cell
            if run.spot is leg.start.spot and self._driver.moved:
                yield holds[0][0], 6
        yield from self._land(run)
        wasted = len(leg.end.places) > 0 and run.has_just_pressed() and facts.is_waste(before, run.raw)
        leg.note(holds, leg.end in run.done or _has_led_to(leg, run.spot), wasted)

    def _land(self, run: Run) -> Iterator[Hold]:
        end = run.depth + LONGEST_FALL
        while run.spot.airborne and run.depth < end:
            run.extend(7)
            yield released(run.move), 6

    def _line_up(self, run: Run, start: Foothold) -> Iterator[Hold]:
        """Come to the very pixel from which a leg was played, and at the same speed."""
        stride, side_on = self._size / 8.0, self._session.side_on[0]  # about a tick's, as a rule
        heading = start.heading if side_on else 0.0
        for attempt in range(7 if len(self._idle) == 1 else 0):
            if run.spot.airborne:
                return
            x, y = self._driver.center()
            across, down = (start.point[0] - x) / stride, 0.0 if side_on else (start.point[1] - y) / stride
            far, ahead = max(abs(across), abs(down)), across * heading
            run.extend(RUN_TICKS)
            if heading and attempt == 0 and ahead < (-1.5 if run.move[0].x == heading else RUN_UP):
                yield (Input(-heading),), min(int(RUN_UP - ahead) + 1, 14)
            elif far >= 0.7 and ahead >= 0.0:
                toward = Input(float(round(across / far)), float(round(down / far)))
                yield (toward,), max(1, min(int(far * 0.7), 8))
            elif side_on and run.move[0].x and not heading:
                yield self._idle, 4
            else:
                return

    def _approach(self, run: Run, entity: int, point: Point) -> Iterator[Hold]:
        """Make for a thing as the crow flies, and try actions on it."""
        dice, side_on = self._dice, self._session.side_on[self._active]
        acting, done = [0.0, 0.15, 0.4][self._below(3)], len(run.done)
        for _ in range(4 + self._below(8)):
            point = self._driver.middle(entity) or point
            here = self._driver.middle(self._driver.players.current[self._active]) or point
            across, down = (point[0] - here[0]) / self._size, (point[1] - here[1]) / self._size
            x, y, is_stopped = _sign(across), _sign(down), not self._driver.moved
            run.extend(RUN_TICKS // 2)
            if dice() < (0.6 if is_stopped or abs(across) + abs(down) < ARMS_LENGTH else acting):
                yield from self._press(run, point, x if dice() < 0.6 else 0.0)
            elif side_on:
                jump = dice() < (0.7 if down < -0.5 or run.spot.airborne or is_stopped else 0.3)
                yield self._alone(Input(x, y if dice() < 0.2 else 0.0, jump)), 4 + self._below(12)
            else:
                axis = self._below(4) if x and y else 2
                yield (
                    self._alone(Input(0.0 if axis == 0 else x, 0.0 if axis == 1 else y)),
                    4 + self._below(12),
                )
            if len(run.done) > done:
                return

    # Pressing

    def _press(self, run: Run, aim: Point | None, x: float) -> Iterator[Hold]:
        """Press one action, and again for as long as that gains anything."""
        names = self._driver.game.actions.names
        count = len(names) + (0 if self._session.side_on[self._active] else 1)  # from above, jump is one too
        if count:
            index = self._below(count)
            press = self._alone(
                Input(x, 0.0, index == len(names), names[index : index + 1], aim or self._aim())
            )
            run.extend(RUN_TICKS // 2)
            yield press, 2 + self._below(14)
            while run.gained:
                run.extend(RUN_TICKS)
                yield self._idle, 2 + self._below(30)
                yield press, 4

    def squander(self, run: Run, action: str) -> Iterator[Hold]:
        """Press an action until that changes nothing, and wait for what comes of it. Traps lie that way."""
        before = -1
        while run.cell.situation.family.gist != before:
            before = run.cell.situation.family.gist
            yield from self._follow(run, [(self._alone(Input(held=(action,))), 2), (self._idle, 30)])
        yield from self.wander(run, [])

    def _aim(self) -> Point:
        """Return the middle of a thing nearby, or else a point round the player."""
        center, reader = self._driver.center(), self._session.reader
        things = reader.things() if self._dice() < 0.6 else []
        for _ in range(min(len(things), 4)):
            point = self._driver.middle(things[self._below(len(things))])
            if point is not None and math.dist(point, center) < SIGHT * self._size:
                return point
        return somewhere_round(center, self._size, self._dice)

    def _alone(self, one: Input) -> Move:
        return tuple([one if index == self._active else IDLE for index in range(len(self._idle))])

    def _below(self, count: int) -> int:
        return int(self._dice() * count)


def _onward(move: Move, was: Spot, spot: Spot) -> Move:
    """Let go of jump on the ground, and of a direction that only scrapes along a wall."""
    one = move[0]
    if spot.airborne or not (one.jump or (one.x and one.y)):
        return move
    across, down = abs(spot.column - was.column), abs(spot.row - was.row)
    x, y = 0.0 if down and not across else one.x, 0.0 if across and not down else one.y
    return (one._replace(x=x, y=y, jump=False), *move[1:])


def _has_led_to(leg: Leg, spot: Spot) -> bool:
    if spot is leg.start.spot or not leg.end.places:
        return False
    return abs(spot.column - leg.end.column) <= 1 and abs(spot.row - leg.end.row) <= (1 if leg.is_walk else 0)


def _sign(cells: float) -> float:
    return 0.0 if abs(cells) < 0.25 else math.copysign(1.0, cells)
