"""Clips of frames, and the component that plays them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from mypy_extensions import mypyc_attr

from . import _checks, _clip_files
from ._directions import Views, views_of
from ._notices import Inbox, Watched
from ._numbers import sign_of
from ._types import FilePath, Frame, Loose
from .characters import Character
from .sprites import has_length, is_path, plain_area
from .walking import Facing

TOLERANCE: Final = 1e-9  # of a frame, or of a second
# The clip that is shown for a character's state that has none.
STAND_INS: Final = {
    "slide": "fall",
    "hang": "climb",
    "climb": "jump",
    "knocked": "fall",
    "swim": "fall",
    "fall": "jump",
    "dash": "run",
    "jump": "idle",
    "run": "idle",
}


@dataclass(slots=True)
class Clip(Watched):
    """Frames to show in turn: numbers in a sheet, or image files. Without `loop` it stays on the last."""

    frames: Loose[Sequence[Frame]]
    fps: float = 8.0
    loop: Loose[bool] = field(default=True, kw_only=True)
    # The seconds of each frame, in place of `fps`.
    durations: Loose[Sequence[float] | None] = field(default=None, kw_only=True)
    # By place in the clip, the name of a Signal to emit.
    signals: Loose[Mapping[int, str] | None] = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if not has_length(self.frames, 1, _checks.SMALL):
            raise ValueError(f"Clip.frames must list one or more frame numbers or files, got {self.frames!r}")
        self.frames = tuple([plain_frame(frame) for frame in self.frames])
        self.fps = _checks.positive("Clip.fps", self.fps)
        if self.durations is not None:
            self._check_durations()
            self.durations = tuple([_checks.positive("Clip.durations", one) for one in self.durations])
        if self.signals is not None:
            self.signals = self._plain_signals()

    @staticmethod
    def from_folder(
        folder: FilePath, fps: Loose[float] = 8.0, *, root: FilePath | None = None, **options: Any
    ) -> "Clip":
        """Return a clip of a folder's images, in the order of the numbers in their names."""
        return Clip(_clip_files.frames_in(folder, root), fps, **options)

    @property
    def duration(self) -> float:
        """The seconds that it takes to play once."""
        if self.durations is None:
            return len(self.frames) / _checks.positive("Clip.fps", self.fps)
        self._check_durations()
        total = 0.0
        for one in self.durations:
            total += _checks.positive("Clip.durations", one)
        return total

    def _passed(self, seconds: float) -> int:
        """Return how many frames have had their time. Without `loop`, that is at most all of them."""
        count = len(self.frames)
        if self.durations is None:
            passed = int(seconds * _checks.positive("Clip.fps", self.fps) + TOLERANCE)
        else:
            length = self.duration
            laps = int((seconds + TOLERANCE) / length)
            left, passed = seconds + TOLERANCE - laps * length, laps * count
            for one in self.durations:
                left -= float(one)
                if left < 0.0:
                    break
                passed += 1
        return passed if self.loop else min(passed, count)

    def _place(self, seconds: float) -> int:
        """Return the index in `frames` of the one that shows."""
        passed, count = self._passed(seconds), len(self.frames)
        return passed % count if self.loop else min(passed, count - 1)

    def _check_durations(self) -> None:
        durations: Any = self.durations
        count = len(self.frames)
        if not (len(durations) == count if type(durations) is tuple else has_length(durations, count, count)):
            raise ValueError(
                f"Clip.durations must list the seconds of each of its {count} frames, got {durations!r}"
            )

    def _plain_signals(self) -> Any:
        signals: Any = self.signals
        count = len(self.frames)
        if not (hasattr(signals, "items") and all(isinstance(name, str) for name in signals.values())):
            raise ValueError(f"Clip.signals must map places to names, such as {{2: 'hit'}}, got {signals!r}")
        plain = {_checks.whole("Clip.signals", place, 0): name for place, name in signals.items()}
        if max(plain, default=0) >= count:
            raise ValueError(f"Clip.signals counts the clip's frames from 0 to {count - 1}, got {signals!r}")
        return plain


@mypyc_attr(acyclic=True)
class Played(Watched):
    """What an animation needs of its world to tell its frame. None of this is state."""

    _inbox: Inbox | None = None  # of the world whose time it keeps
    _character: Character | None = None
    _facing: Facing | None = None
    _views: dict[str, Views] | None = None  # of its clips, when their names were `_viewed`
    _viewed: Any = None
    _restarts: int = 0  # for the entities that share it


@dataclass(slots=True)
class Animation(Played):
    """Shows one clip at a time in place of the `Sprite`'s picture."""

    # The (width, height) of a sheet's frames; None if all frames are files.
    frame_size: Loose[Sequence[float] | None]
    clips: Loose[dict[str, Clip]]  # each name's Clip
    # None: the Character's state, or else the first clip.
    playing: Loose[str | None] = field(default=None, kw_only=True)
    speed: float = field(default=1.0, kw_only=True)  # 0 holds the frame
    report: Loose[bool] = field(default=False, kw_only=True)  # emit ClipFinished, and the clips' signals

    # (entity, cue, a tick, the ticks played by then, speed).
    _clock: Any = field(default=(), init=False, repr=False, compare=False)
    # With `report`, the ticks played as events were last emitted; -1 as a clip begins.
    _reported: float | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        clips = self.clips
        if not (hasattr(clips, "items") and clips and all(isinstance(one, Clip) for one in clips.values())):
            raise ValueError(f"Animation.clips must map one or more names to Clips, got {clips!r}")
        self.clips = {str(name): clip for name, clip in clips.items()}
        numbered = any(type(frame) is int for clip in clips.values() for frame in clip.frames)
        if numbered or self.frame_size is not None:
            self.frame_size = plain_frame_size(self.frame_size)
        if self.playing is not None:
            self._check_name(self.playing)
        self.speed = _checks.amount("Animation.speed", self.speed)
        if any(clip.signals for clip in clips.values()):
            self.report = True

    @staticmethod
    def from_folder(
        folder: FilePath, fps: Loose[float] = 8.0, *, root: FilePath | None = None, **options: Any
    ) -> "Animation":
        """Return a clip for each subfolder of images, and for each run of files such as `run_1.png`."""
        found = _clip_files.clips_in(folder, root)
        return Animation(None, {name: Clip(frames, fps) for name, frames in found.items()}, **options)

    @staticmethod
    def from_aseprite(path: FilePath, *, root: FilePath | None = None, **options: Any) -> "Animation":
        """Return a clip for each tag of a sprite sheet that Aseprite has exported with JSON data."""
        clips = {}
        for name, (frames, durations, loop) in _clip_files.aseprite_clips(path, root).items():
            clips[name] = Clip(frames, durations=durations, loop=loop)
        return Animation(None, clips, **options)

    @property
    def current(self) -> str:
        """The name of the clip that shows."""
        return self._view(self._character, self._facing)[0]

    @property
    def frame(self) -> int:
        """The place in that clip of the frame that shows, from 0."""
        return self._clip(self.current)._place(self._seconds())

    @property
    def finished(self) -> bool:
        """Whether a clip without `loop` has played to its end."""
        clip = self._clip(self.current)
        return not clip.loop and clip._passed(self._seconds()) == len(clip.frames)

    def play(self, name: str) -> None:
        """Show a clip from its first frame, even if it is showing already."""
        self._check_name(name)
        self.playing = name
        self.restart()

    def restart(self) -> None:
        """Go back to the first frame of the clip that shows."""
        self._clock, self._reported = (), None
        self._restarts += 1

    def _clip(self, name: Any) -> Clip:
        clip: Clip | None = self.clips.get(name)
        if clip is None:
            raise ValueError(f"Animation.playing must be one of {', '.join(self.clips)}, got {name!r}")
        return clip

    def _cue(self, character: Character | None) -> Any:
        """Return what calls for a clip: a name, a character's state, or None."""
        return character.state if self.playing is None and character is not None else self.playing

    def _check_name(self, name: Any) -> None:
        if name not in self._motions():
            self._clip(name)

    def _motions(self) -> dict[str, Views]:
        """Return its clips that have directions, by the rest of their names."""
        views, names = self._views, tuple(self.clips)
        if views is None or self._viewed != names:
            views = self._views = views_of(names)
            self._viewed = names
        return views

    def _view(self, character: Character | None, facing: Facing | None) -> tuple[str, bool]:
        """Return the clip that shows, and whether it is mirrored."""
        cue, motions = self._cue(character), self._motions()
        name = self._answer(cue) if self.playing is None else str(cue)
        side = -1 if character is not None and character.facing < 0 else 1
        if len(motions) == 0:
            return name, side < 0
        if name not in motions:  # it may have been named with its direction
            return name, side < 0 and not any(
                one.has_left and name in one.names.values() for one in motions.values()
            )
        x, y = (side, 0) if facing is None else (sign_of(facing.x), sign_of(facing.y))
        return motions[name].pick(x, y, side)

    def _answer(self, cue: Any) -> str:
        """Return the name of a cue's clip, or of its stand-in."""
        clips, motions = self.clips, self._motions()
        name = None if cue is None else str(cue)
        while name is not None:
            if name in clips or name in motions:
                return name
            if self.frame_size is None:  # artists name their tags and folders in any letter case
                for other in clips:
                    if other.lower() == name:
                        return str(other)
            name = STAND_INS.get(name)
        first = str(next(iter(clips), None))
        for motion, views in motions.items():
            if first in views.names.values():
                return motion
        return first

    def _runs_on(self, clock: tuple[Any, ...], cue: Any) -> bool:
        """Whether a clock is that of the clip that `cue` calls for."""
        return len(clock) > 0 and (
            clock[1] is cue or clock[1] == cue or self._answer(clock[1]) == self._answer(cue)
        )

    def _played(self, clock: tuple[Any, ...], cue: Any, tick: int) -> float:
        """Return the ticks for which a cue's clip has played."""
        if not self._runs_on(clock, cue):
            return 0.0
        return float(clock[3]) + float(max(tick - int(clock[2]), 0)) * float(clock[4])

    def _seconds(self) -> float:
        inbox = self._inbox
        if inbox is None:
            return 0.0
        return (
            self._played(self._clock, self._cue(self._character), inbox.tick - inbox.paused_ticks)
            / inbox.tick_rate
        )

    def _check_progress(self) -> None:
        """Check what only a file could have got wrong."""
        for clip in self.clips.values():
            clip.__post_init__()
        clock = self._clock
        _checks.sound(self, "_clock", type(clock) is tuple and len(clock) in (0, 5))
        for value in clock[2:]:
            _checks.sound(self, "_clock", _checks.not_negative("Animation._clock", value) <= _checks.SMALL)
        _checks.sound(self, "_reported", self._reported is None or -1.0 <= self._reported <= _checks.SMALL)


def plain_frame(frame: Any) -> Any:
    """Return a number in the sheet, a path, a (path, area) or a (path, area, canvas)."""
    if is_path(frame):
        return os.fsdecode(frame)
    if not isinstance(frame, (tuple, list)):
        return _checks.whole("Clip.frames", frame, 0)
    if len(frame) not in (2, 3) or not is_path(frame[0]):
        raise ValueError(f"Clip.frames must hold numbers, paths or (path, area) pairs, got {frame!r}")
    areas = [plain_area(area, "an area in Clip.frames") for area in frame[1:]]
    return os.fsdecode(frame[0]), *areas


def plain_frame_size(size: Any) -> Any:
    width, height = _checks.pair("Animation.frame_size", size)
    return _checks.whole("Animation.frame_size", width, 1), _checks.whole("Animation.frame_size", height, 1)
