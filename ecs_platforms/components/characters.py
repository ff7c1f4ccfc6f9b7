"""A hero, and the controls that drive it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from . import _checks
from ._types import Loose
from .choices import CharacterState, Inherit

LENGTHS: tuple[str, ...] = ("run_speed", "jump_height", "corner_correction", "climb_speed")  # in px
# A compiled `float | None` keeps an int as it is, so copies of the state convert these.
OPTIONAL_FLOATS: tuple[str, ...] = ("time_to_peak", "wall_slide_speed", "swim_speed")

# What a character holds on to, or is in.
FREE: Final = 0
CLIMBING: Final = 1
SLIDING: Final = 2
HANGING: Final = 3
SWIMMING: Final = 4

# What `Controls` have besides named actions that can be pushed, as bits.
JUMP: Final = 1
UP: Final = 2
DOWN: Final = 4
PRESSED: Final = 0.5  # how far a stick is tilted before up or down counts


@dataclass(slots=True)
class Controls:
    """What a player asks for this tick. A keyboard, a replay or a planner fills it in."""

    x: float = 0.0  # -1 left to 1 right
    y: float = 0.0  # -1 up to 1 down: climbs ladders, and down drops through a one-way floor
    jump: Loose[bool] = False  # true for as long as the button is held
    # The names of your own actions that are down.
    held: Loose[Collection[str]] = field(default=(), kw_only=True)
    aim: Loose[Sequence[float] | None] = field(default=None, kw_only=True)  # the world point that is aimed at
    row: Loose[int | None] = field(default=None, kw_only=True)  # of a `Choice`, as the mouse comes onto it

    _reported: Any = field(default=(), init=False, repr=False, compare=False)  # pressed, and not yet released
    # The buttons that were down in the latest tick, and those of them that were new in it.
    _down: int = field(default=0, init=False, repr=False, compare=False)
    _pushed: int = field(default=0, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.held = action_names("Controls.held", self.held)
        self.aim, self.row = plain_aim(self.aim), plain_row(self.row)

    def _check(self) -> None:
        action_names("Controls.held", self.held)
        plain_aim(self.aim)
        plain_row(self.row)

    def _has_new_jump(self) -> bool:
        return self._pushed & JUMP != 0

    def _buttons(self) -> int:
        return JUMP * bool(self.jump) | UP * (self.y < -PRESSED) | DOWN * (self.y > PRESSED)

    def _check_progress(self) -> None:
        _checks.sound(self, "_down", 0 <= self._down | self._pushed < 2 * DOWN)
        if self._reported != action_names("Controls._reported", self._reported):
            raise ValueError(f"Controls._reported must be a sorted tuple, got {self._reported!r:.80}")


@dataclass(slots=True, kw_only=True)
class Character:
    """Runs, jumps and climbs as its `Controls` ask. The defaults suit 16 px tiles."""

    run_speed: float = 120.0  # px/s
    time_to_run: float = 0.08  # s from rest to `run_speed`, and back
    air_control: float = 0.7  # the share of that acceleration that it has in the air
    jump_height: float = 56.0  # px: over a wall of three tiles, not four
    time_to_peak: float | None = None  # s; gives it a gravity of its own, in place of the world's
    short_hop: float = 0.25  # about the share of the height that a tap gives; 1 for a fixed jump
    coyote_time: float = 0.1  # s after leaving a ledge in which a jump still counts
    jump_buffer: float = 0.1  # s before landing in which a jump is remembered
    corner_correction: float = 4.0  # px that it slips aside rather than bump its head
    climb_speed: float = 70.0  # px/s; 0 ignores ladders
    inherit: Inherit = Inherit.NOT_DOWNWARD  # what a jump keeps of its platform's velocity
    extra_jumps: float = 0.0  # in the air
    wall_slide_speed: float | None = None  # px/s at which it sinks while pushing a wall
    wall_jump: Loose[bool] = False  # it can jump away from a wall that it touches
    ledge_grab: Loose[bool] = False  # it catches a ledge that it pushes against while falling
    swim_speed: float | None = None  # px/s; None is 0.6 of `run_speed`, and 0 cannot swim
    locked: Loose[bool] = False  # it acts as if no control were touched

    state: CharacterState = field(default=CharacterState.IDLE, init=False)
    facing: int = field(default=1, init=False)  # 1 right, -1 left

    _mode: int = field(default=0, init=False, repr=False)
    _jump_held: bool = field(default=False, init=False, repr=False)
    _down_held: bool = field(default=False, init=False, repr=False)
    _cuttable: bool = field(default=False, init=False, repr=False)  # rising from a jump that is held
    _jumps_used: float = field(default=0.0, init=False, repr=False)
    # Ticks left.
    _coyote: float = field(default=0.0, init=False, repr=False)
    _buffer: float = field(default=0.0, init=False, repr=False)
    _kick: float = field(default=0.0, init=False, repr=False)  # without steering, after a wall jump
    # The velocity of what it last stood on or held, and the part of that in its own.
    _support_x: float = field(default=0.0, init=False, repr=False)
    _support_y: float = field(default=0.0, init=False, repr=False)
    _drift_x: float = field(default=0.0, init=False, repr=False)
    _drift_y: float = field(default=0.0, init=False, repr=False)
    # A dash or a knockback: whether it is a dash, its velocity, the seconds left, and whether it has begun.
    _move: tuple[Any, ...] = field(default=(), init=False, repr=False)
    # For telling a jump from a velocity that users' code gave it: see _engine/motion/character_moves.py.
    _left_vy: float | None = field(default=None, init=False, repr=False)
    _spare: float = field(default=math.inf, init=False, repr=False)
    _nudges: int = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        self._check()

    @staticmethod
    def for_tiles(tile_size: float, **tuning: Any) -> "Character":
        """Return a character that crosses `tile_size` tiles as the default one crosses 16 px ones."""
        scale = _checks.positive("tile_size", tile_size) / 16.0
        plain = Character()
        scaled = {name: getattr(plain, name) * scale for name in LENGTHS}
        return Character(**{**scaled, "time_to_peak": 0.35, **tuning})

    def knock_back(self, x: float, y: float = 0.0, *, time: float = 0.25) -> None:
        """Throw it at this velocity from the coming tick, and ignore its controls for `time` seconds."""
        self._move = _forced_move("knock_back", False, x, y, time)

    def dash(self, x: float, y: float = 0.0, *, time: float = 0.15) -> None:
        """Hold this velocity for `time` seconds from the coming tick, free of gravity and its controls."""
        self._move = _forced_move("dash", True, x, y, time)

    def _looks_sound(self) -> bool:
        """The same as `_check`, quick enough for every tick."""
        least = min(min(self.run_speed, self.time_to_run), min(self.air_control, self.jump_height))
        least = min(min(least, self.short_hop), min(self.coyote_time, self.jump_buffer))
        least = min(min(least, self.corner_correction), min(self.climb_speed, self.extra_jumps))
        total = self.run_speed + self.time_to_run + self.air_control + self.jump_height + self.short_hop
        total += self.coyote_time + self.jump_buffer + self.corner_correction + self.climb_speed
        peak, slide = self.time_to_peak, self.wall_slide_speed
        optional = (peak is None or 0.0 < peak < math.inf) and (slide is None or slide >= 0.0)
        swim = self.swim_speed
        optional = optional and (swim is None or 0.0 <= swim <= _checks.LIMIT)
        return least >= 0.0 and total <= _checks.LIMIT and self.extra_jumps >= 0.0 and optional

    def _check(self) -> None:
        for name in (*LENGTHS, "time_to_run", "air_control", "short_hop", "coyote_time", "jump_buffer"):
            _checks.amount(f"Character.{name}", getattr(self, name))
        _checks.speed_limit("Character.extra_jumps", self.extra_jumps)
        if self.time_to_peak is not None:
            _checks.positive("Character.time_to_peak", self.time_to_peak)
        if self.wall_slide_speed is not None:
            _checks.speed_limit("Character.wall_slide_speed", self.wall_slide_speed)
        if self.swim_speed is not None:
            _checks.amount("Character.swim_speed", self.swim_speed)
        _checks.member("Character.inherit", self.inherit, Inherit)

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        _checks.member("Character.state", self.state, CharacterState)
        _checks.within("Character._mode", self._mode, 0.0, float(SWIMMING))
        _checks.coordinate("Character.facing", self.facing)
        _checks.each(_checks.not_negative, self, "_jumps_used", "_coyote", "_buffer", "_kick")
        _checks.each(_checks.finite, self, "_support_x", "_support_y", "_drift_x", "_drift_y")
        _checks.speed_limit("Character._spare", self._spare)
        if len(self._move) > 0:
            is_dash, x, y, seconds, _ = self._move
            _forced_move("Character._move", is_dash, x, y, abs(_checks.finite("Character._move", seconds)))


def _forced_move(name: str, is_dash: Any, x: Any, y: Any, time: Any) -> tuple[Any, ...]:
    speed_x, speed_y = _checks.coordinate(f"{name}: x", x), _checks.coordinate(f"{name}: y", y)
    move: Any = (is_dash, speed_x, speed_y, _checks.amount(f"{name}: time", time), False)
    return tuple(move)


def plain_aim(aim: Any) -> Any:
    return None if aim is None else _checks.point("Controls.aim", aim)


def plain_row(row: Any) -> Any:
    return None if row is None else _checks.whole("Controls.row", row, 0)


def action_names(name: str, held: Any) -> Any:
    """Return some actions as a sorted tuple, in which each stands once."""
    if type(held) is tuple and len(held) == 0:
        return held
    if not isinstance(held, (tuple, list, set, frozenset)):
        raise TypeError(
            f'{name} must be a tuple, list or set of names, such as ("attack",), got {held!r:.80}'
        )
    for action in held:
        if not isinstance(action, str):
            raise TypeError(f"{name} must hold names, which are strings, got {action!r:.80}")
    return tuple(sorted({str.__str__(action) for action in held}))  # a StrEnum's member counts by its value
