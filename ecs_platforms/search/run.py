"""One try, from a state of the archive: what it has played, and how that is going."""

from typing import Final, final

from ..world._players import Move
from .archive import Cell
from .atlas import Foothold, Spot
from .moves import IDLE, Hold, Route, released
from .places import Point
from .tree import Key, TreeNode

RUN_TICKS: Final = 60  # that a run goes on for, after its last new state
LONGEST_RUN: Final = 2000  # ticks, besides waiting
DELAY: Final = 240  # ticks within which a change is put down to the latest press


@final
class Run:
    def __init__(self, cell: Cell, node: TreeNode, raw: int, ticks: int) -> None:
        self.first: Final = cell
        self.cell = cell
        self.spot = cell.spot
        self.raw = raw  # the situation, with its noise
        self.past = node.past | raw
        self.progress = cell.situation.progress  # the most so far
        self.node = node  # the latest that was kept
        self.kept_at = node.depth  # of the latest snapshot
        self.since: Route = []
        self.depth = node.depth
        self.entered = node.entered
        self.end = node.depth + ticks
        self.limit = node.depth + LONGEST_RUN  # or a stream of news would outrun the budget
        self.move: Move = node.holds[-1][0] if node.holds else (IDLE,)
        self.footing: Key | None = None
        self.done: Final[list[Spot]] = []  # deeds
        self.floods = True  # it goes on for as long as it finds places that are new in this situation
        self.is_led = False  # by a leg, which has its own answers to any dialogue
        self.halted_at = node.depth  # where the latest stage of a cutscene began
        self.patience = 0  # with it, in ticks
        self._began: Final = node.depth
        # The ways from the latest foothold, and from the one before the latest press.
        self.foothold: Foothold | None = None
        self.leg: Route = []
        self.pressed_from: Foothold | None = None
        self.since_press: Route = []
        self._pressed_at = node.depth - DELAY
        # How the latest hold went.
        self.pushing = False  # it is getting to places that are new in this situation
        self.news = False
        self.gained = False

    def age(self) -> int:
        return self.depth - self._began

    def has_just_pressed(self) -> bool:
        return self.depth - self._pressed_at < DELAY

    def extend(self, ticks: int) -> None:
        self.end = max(self.end, min(self.depth + ticks, self.limit))

    def advance(self, hold: Hold) -> None:
        move, ticks = hold
        if not self.leg and move[0].jump and self.move[0].jump:
            self.foothold = None  # with a new press of jump, these controls would do something else
        self.depth, self.move = self.depth + ticks, move
        self.since.append(hold)
        self.leg.append(hold)
        if self.pressed_from is not None and self.has_just_pressed():
            # Once it has landed, a shot or a fuse needs only time.
            self.since_press.append(((IDLE,) * len(move) if len(self.leg) == 1 else released(move), ticks))

    def note_press(self) -> None:
        """The latest hold had a press, and changed something."""
        self.pressed_from, self.since_press, self._pressed_at = self.foothold, self.leg.copy(), self.depth

    def stand(self, point: Point) -> None:
        self.foothold, self.leg = Foothold(self.spot, point, self.move[0].x), []

    def branch(self, spot: Spot, situation: int) -> TreeNode:
        """Return a node for the present state."""
        node = self.node = TreeNode(self.node, tuple(self.since), self.depth)
        node.footing = self.footing if spot.airborne else (situation, spot)
        node.past, node.entered, self.since = self.past, self.entered, []
        return node
