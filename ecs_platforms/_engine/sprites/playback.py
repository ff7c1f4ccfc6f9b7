"""Working out which frame of a sheet an animation shows. None of this is state."""

from typing import Any, Final, final

from mypy_extensions import i64

from ...components import _checks
from ...components.characters import Character
from ...components.sprites import Animation, Clip

TOLERANCE: Final = 1e-9  # frames
STAND_INS: Final = {
    "slide": "fall",
    "hang": "climb",
    "climb": "jump",
    "fall": "jump",
    "jump": "idle",
    "run": "idle",
}


@final
class Playback:
    """Remembers the tick on which an entity's clip began."""

    def __init__(self, animation: Animation, character: Character | None, tick: i64) -> None:
        self.animation = animation
        self.character = character
        self.cue: object = self._cue()
        self.start = tick

    def follow(self, tick: i64) -> None:
        """Start over if another clip is called for."""
        cue = self._cue()
        if cue is not self.cue:
            if self._name(cue) != self._name(self.cue):
                self.start = tick
            self.cue = cue

    def frame(self, tick: i64, tick_rate: float) -> i64:
        self.follow(tick)
        clip: Clip = self.animation._clip(self._name(self.cue))
        seconds = float(max(tick - self.start, i64(0))) / tick_rate
        passed, count = int(seconds * _checks.positive("Clip.fps", clip.fps) + TOLERANCE), len(clip.frames)
        return i64(int(clip.frames[passed % count if clip.loop else min(passed, count - 1)]))

    def mirrored(self) -> bool:
        return self.character is not None and self.character.facing < 0

    def _cue(self) -> object:
        if self.animation.playing is None and self.character is not None:
            return self.character.state
        return self.animation.playing

    def _name(self, cue: Any) -> Any:
        if self.animation.playing is not None:
            return cue
        clips = self.animation.clips
        while cue is not None and cue not in clips:
            cue = STAND_INS.get(cue)
        return next(iter(clips), None) if cue is None else cue
