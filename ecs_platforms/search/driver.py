"""Playing one world tick by tick, and judging how each run goes."""

import traceback
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any, Final, NamedTuple, final

from .._engine.collision.space import Space
from .._engine.core.focus import choices_by_player
from .._engine.entities import Entities
from .._engine.episodes.deaths import DEATHS
from .._engine.laws.survey import apart
from .._engine.state.world_state import State
from .._engine.tick import Ticker
from .._laws.checker import LawBroken, watching
from ..components import _checks
from ..components.bodies import Respawn, Sensor
from ..components.characters import Character
from ..components.events import Entered, Event
from ..components.interface import Choice
from ..components.items import Rigid
from ..components.motion import Position
from ..world._players import Move, Players
from ..world._schedule import Code, Run
from ..world._world import internals
from .game import Game, Test
from .moves import Hold
from .places import Locator, Place, Point, has_reached, middle_of, middle_of_edges

LEAP: Final = 2.5  # cells in one tick: any further is a teleport
APART_EVERY: Final = 10  # ticks. That law is dearer to judge than a tick is to run.
WIN: Final = "win"


class Verdict(NamedTuple):
    """A win, or something that went wrong."""

    kind: str  # WIN, or a finding's kind
    signature: str  # two with the same are one fault
    message: str = ""
    details: str = ""


class Checkpoint(NamedTuple):
    """A snapshot, and the code that was in the world at the time."""

    state: State
    code: Code
    players: tuple[int, ...]


@final
class Driver:
    """A broken invariant or law is reported once, and play goes on: more may lie behind it."""

    def __init__(self, game: Game) -> None:
        self.game, self.world = game, game.build()
        self.parts = internals(self.world)
        self.entities: Entities = self.parts.entities
        self.table: dict[Any, dict[Any, Any]] = self.parts.context.entities
        self.players = Players(self.world, game.players)
        self.locator = Locator(self.world, game.players[0])
        self.goal_point = middle_of_edges(game.goal) if isinstance(game.goal, tuple) else None
        self.ticks = self.restores = 0
        self.is_replaying = False  # what has been judged before
        self.over = False  # this run cannot go on
        self.events: list[Event] = []  # of the latest tick
        # Of the latest hold.
        self.verdicts: list[Verdict] = []
        self.restarted = False  # a death put the player back
        self.reborn = False  # as a new entity
        self.touched = False  # a player entered a sensor
        self.moved = False
        self.reported: set[str] = set()  # the signatures that are not reported again
        self.deaths: Counter[tuple[int, int]] = Counter()  # by cell
        self.entered: set[Any] = set()  # sensors
        self.after_tick: list[Run] = [] if game.invariant is None else [self._check_invariant]
        self._goal = None if game.goal is None else self._test_of(game.goal)
        self._lost = [self._test_of(one) for one in game.lost]
        self._leap = LEAP * max(self.locator.cell_size)
        self._ticker: Ticker = self.parts.ticker
        self._watching: ExitStack | None = None
        self._ends: Counter[Hashable] = Counter()  # of runs, by their last places and by their gists
        self._center = 0.0, 0.0
        # The hold under way.
        self.move: Move = ()
        self._left = self._unchecked = 0
        self._at = self._position()
        self._x = self._y = 0.0
        self._careful: Any = None
        self._home = Position(self._at.x, self._at.y)
        state = self.parts.history.state_to_keep("snapshot")  # as a recording does, and rigid items notice
        self.start = Checkpoint(state, self.parts.schedule.code(), game.players)
        if game.watcher is not None:
            self.after_tick.append(game.watcher(self))

    @property
    def space(self) -> Space:
        return self._ticker.simulation.space

    # Playing

    def hold(self, move: Move, ticks: int) -> int:
        """Play a move until its ticks are done or there is a verdict, and return how many were."""
        self.verdicts, self.restarted, self.reborn, self.touched = [], False, False, False
        if self.over:
            return 0
        ticker, usual = self._ticker, self._ticker.around_systems
        self.players.keep_up(self.world)
        is_press = any(one.held for one in move)
        self.move, self._left, self._at = move, ticks, self._position()
        x, y = self._x, self._y = self._at.x, self._at.y
        is_watched = usual is None and self.game.laws and not self.is_replaying
        self._careful = self._check_apart if is_watched else None
        ticker.around_systems = usual or (self._careful if is_press else None)
        try:
            self.players.steer(move)
            self.parts.schedule.step(ticks, self._judge)
            self.entities.check_open()
        except Exception as error:
            self.fail(error)
        finally:
            ticker.around_systems = usual
        done = ticks - self._left + (self._left > 0 and (self.over or len(self.verdicts) > 0))
        self.moved = len(move) > 1 or abs(self._at.x - x) + abs(self._at.y - y) > 0.5
        self.ticks += done
        return done

    def _judge(self, events: list[Event]) -> bool:
        """Look at the world after a tick. Return whether the hold ends, or else steer the next."""
        world, players, who, x, y = self.world, self.players, self.players.current, self._x, self._y
        players.keep_up(world)
        if events or self.events:
            self.events = events.copy()
            events.clear()
        if (
            self.events
            or abs(self._at.x - x) + abs(self._at.y - y) > self._leap
            or players.current is not who
        ):
            self._notice(who, x, y)
            self._at = self._position()
        is_won = self._goal is not None and bool(self._goal(world))
        for lost in self._lost:
            if not (is_won or self.over) and lost(world):
                self._count_death(x, y)
                self.over = self.restarted = True
        for look in self.after_tick:
            look()
        if is_won:
            self.end(Verdict(WIN, WIN))
        if self.over or self.verdicts:
            return True
        self._x, self._y, self._left = self._at.x, self._at.y, self._left - 1
        self._unchecked += 0 if self.is_replaying else 1
        if self._left > 0:
            if self._careful is not None:
                is_due = self._left == 1 and self._unchecked >= APART_EVERY
                self._ticker.around_systems = self._careful if is_due else None
            players.steer(self.move)
        return False

    def along(self, route: Iterable[Hold]) -> Iterator[Hold]:
        """Play for as long as the run lasts, and yield what was played after each hold and each verdict."""
        for move, ticks in route:
            while ticks > 0 and not self.over:
                done = self.hold(move, ticks)
                ticks -= done
                yield move, done

    def play(self, route: Iterable[Hold]) -> None:
        for _ in self.along(route):
            pass

    def end_run(self, gist: int) -> None:
        """Stop being strict, and look for actions that count only here. The world must then be restored."""
        self.be_strict(False)
        if not self.over and self.game.actions.learning:
            places = self.places()
            self._ends[places] += 1
            self._ends[gist] += 1
            # Ever more seldom in one place or situation, as it costs ticks.
            if self._ends[places].bit_count() == 1 or self._ends[gist].bit_count() == 1:
                self.game.actions.probe(self.world, self.players.current)

    def end(self, verdict: Verdict) -> None:
        self.verdicts.append(verdict)
        self.over = True

    def fail(self, error: Exception) -> None:
        if self.parts.entities.closed:
            raise RuntimeError("the game closed its world, which a search must be able to restore") from None
        self.end(verdict_on(error))

    # Snapshots

    def checkpoint(self) -> Checkpoint | None:
        """A snapshot changes how rigid items move, so a state that has any is got back by replay."""
        if self.has_rigid():
            return None
        return Checkpoint(self.parts.history.state(), self.parts.schedule.code(), self.players.current)

    def go_back(self, checkpoint: Checkpoint) -> None:
        self.restores += 1
        self.players.current, self.over, self.events = checkpoint.players, False, []
        self.parts.schedule.put_back(checkpoint.code)
        self.parts.history.restore(checkpoint.state)

    def state(self) -> State | None:
        """Return the state to compare a replay with, unless a bad value forbids that."""
        try:
            return self.parts.history.state()
        except (TypeError, ValueError):
            return None

    def has_rigid(self) -> bool:
        return bool(self.parts.entities.holders(Rigid))

    # Where the players are

    def places(self) -> tuple[Place, ...]:
        return tuple(map(self.locator.place, self.players.current))

    def side_on(self) -> list[bool]:
        return list(map(self.locator.is_side_on, self.players.current))

    def is_halted(self) -> bool:
        """Whether a pause or a cutscene keeps the first player still."""
        character: Character | None = self._first_player().get(Character)
        return self.space.pause != 0 or (character is not None and bool(character.locked))

    def choices(self) -> list[tuple[int, list[int]]]:
        """Return the index of each player who has a `Choice` to make, and the rows that can be chosen."""
        if Choice not in self.space.met or not self.entities.holders(Choice):
            return []
        found = []
        for player, entity in choices_by_player(self.space.changes, self.space.entities).items():
            choice: Choice = self.table[entity][Choice]
            rows = [row for row in range(len(choice.options)) if row not in choice.disabled]
            if rows and player in self.players.current:
                found.append((self.players.current.index(player), rows))
        return found

    def has_line(self) -> bool:
        return self._ticker.simulation.scripting.listeners.has_line()

    def middle(self, entity: int) -> Point | None:
        parts = self.table.get(entity)
        if parts is None or Position not in parts:
            return None
        place: Position = parts[Position]
        is_sound = abs(place.x) + abs(place.y) <= _checks.LIMIT  # and so not NaN
        return middle_of(parts, place.x, place.y) if is_sound else None

    def center(self) -> Point:
        """Return where the first player's middle is, or was last seen."""
        self._center = self.middle(self.players.current[0]) or self._center
        return self._center

    def _first_player(self) -> dict[type, Any]:
        return self.table.get(self.players.current[0], {})

    def _position(self) -> Position:
        position: Position = self._first_player().get(Position) or Position(0, 0)
        return position

    def _notice(self, steered: tuple[int, ...], was_x: float, was_y: float) -> None:
        """A game's own kind of death has no event that we know, but it too puts the player back."""
        died = False
        for one in self.events:
            event: Any = one  # a game's own may hold NumPy's integers
            if isinstance(one, Entered):
                if event.other in steered or not self._could_enter(event.entity):
                    self.entered.add(event.entity)
                self.touched = self.touched or event.other in steered
            elif isinstance(one, DEATHS) and event.entity in steered:
                died = True
        now, reach = self._position(), max(self.locator.cell_size)
        homes = self._home, self._first_player().get(Respawn) or self._home
        at_home = any(abs(now.x - home.x) + abs(now.y - home.y) <= reach for home in homes)
        leapt = abs(now.x - was_x) + abs(now.y - was_y) > self._leap
        restarted = (leapt and (died or at_home)) or (died and at_home) or self.players.current != steered
        if died or restarted:
            self._count_death(was_x, was_y)
            self.restarted = self.restarted or restarted
            self.reborn = self.reborn or self.players.current != steered
            self.over = self.over or self.game.mortal

    def _count_death(self, x: float, y: float) -> None:
        self.deaths[self.locator.cell(*middle_of(self._first_player(), x, y))] += 1

    def _could_enter(self, sensor: Any) -> bool:
        mask = getattr(self.table.get(sensor, {}).get(Sensor), "mask", -1)
        box = self.parts.space.box_of(self.players.current[0])
        return box is None or bool(mask & box.layer)

    # The caller's functions, and the laws

    def check_start(self) -> None:
        """A function of the caller's that raises before any tick is a mistake in the call, and no finding."""
        self.verdicts, self.reported = [], set()
        self._check_invariant()
        for lost in self._lost:
            lost(self.world)
        if self._goal is not None and self._goal(self.world):
            self.end(Verdict(WIN, WIN))

    def own_key(self) -> Hashable:
        key = None if self.game.key is None else self.game.key(self.world)
        try:
            hash(key)
        except TypeError:
            raise TypeError(f"key must return something hashable, such as a tuple, got {key!r:.80}") from None
        return key

    def check_key(self) -> None:
        try:
            if not self.over:
                self.own_key()
        except Exception as error:
            self.fail(error)

    def be_strict(self, strict: bool) -> None:
        """Watch every law in every tick. Otherwise only Apart is judged, at a press and as a hold ends."""
        if self._watching is not None:
            self._watching.close()
            self._watching = None
        if strict and self.game.laws:
            self._watching = ExitStack()
            self._watching.enter_context(watching(self.world, repeatable=False, report=self._report_law))

    def _test_of(self, given: Any) -> Test:
        if isinstance(given, tuple):
            return lambda world: has_reached(world, self.players.current[0], given)
        if isinstance(given, type):
            return lambda world: self.events and any(isinstance(event, given) for event in self.events)
        test: Test = given
        return test

    def _check_invariant(self) -> None:
        """One that is written with `assert` returns None, and each of its lines is a fault of its own."""
        try:
            holds = self.game.invariant is None or self.game.invariant(self.world)
        except AssertionError as error:
            *_, (_, line) = traceback.walk_tb(error.__traceback__)
            if f"invariant {line}" not in self.reported:
                message = f"the invariant is broken: {error}".removesuffix(": ")
                self._report(Verdict("invariant", f"invariant {line}", message, verdict_on(error).details))
        else:
            if holds is not None and not holds:
                self._report(Verdict("invariant", "invariant", "the invariant is broken"))

    def _check_apart(self, run_systems: Run) -> None:
        run_systems()
        self._unchecked = 0
        if not self.parts.entities.closed and self.parts.entities.sync_quietly():
            for breach in apart(self.parts.space):
                self._report_law(LawBroken(breach.law, self.world.tick, breach.entities, breach.detail))

    def _report_law(self, broken: LawBroken) -> None:
        self._report(Verdict("law", broken.law, str(broken)))

    def _report(self, verdict: Verdict) -> None:
        if verdict.signature not in self.reported:
            self.reported.add(verdict.signature)
            self.verdicts.append(verdict)


def verdict_on(error: BaseException) -> Verdict:
    """Two errors are the same if they are of one class, and came through the same line of the game."""
    lines = [one for one in traceback.walk_tb(error.__traceback__) if _is_the_games(one[0].f_globals)]
    frames = traceback.StackSummary.extract(iter(lines))
    where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else ""
    summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    details = "".join([*frames.format(), *traceback.format_exception_only(error)])
    return Verdict("error", f"{type(error).__name__} {where}", summary, details)


def _is_the_games(namespace: dict[str, Any]) -> bool:
    module = str(namespace.get("__name__"))
    return not module.startswith("ecs_platforms.") or module.startswith("ecs_platforms.demos.")
