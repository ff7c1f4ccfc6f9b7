"""Effects that are bound to events, and music. Sound only reads a world."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ...components import _checks
from ...components.events import Event
from ...components.motion import AABB, Position
from ...world import World
from ...world._entities import classes
from ...world._events import Handler
from ...world._world import internals
from .._camera import Camera
from .._pygame import pygame
from .mixer import Mixer
from .music import Music, Piece

E = TypeVar("E", bound=Event)
File = str | os.PathLike[str]

PAN_AT_THE_EDGE = 0.7  # what the far ear loses; all of it would be tiring on headphones


class Cue(NamedTuple):
    kind: type[Event]
    file: Path
    having: tuple[type, ...]
    when: Callable[[Any], object] | None
    volume: float


class Audio:
    """A window's sound effects and music, as `window.audio`. A relative path starts at `folder`.

    It is silent where nobody sees the window, and while rewinding.
    """

    def __init__(self, *, audible: bool = True) -> None:
        self.folder: File = ""
        self._mixer = Mixer(audible)
        self._music = Music(self._mixer)
        self._volume = self._music_volume = 1.0
        self._cues: list[Cue] = []
        self._camera: Camera | None = None  # of the latest tick
        self._heard: set[Path] = set()  # in that tick
        self._hushed = False

    @property
    def volume(self) -> float:
        """Of all sound, from 0 to 1."""
        return self._volume

    @volume.setter
    def volume(self, value: float) -> None:
        self._volume = _share("volume", value)

    @property
    def music_volume(self) -> float:
        """Of the music, as a share of `volume`."""
        return self._music_volume

    @music_volume.setter
    def music_volume(self, value: float) -> None:
        self._music_volume = _share("music_volume", value)

    def on(
        self,
        kind: type[E],
        file: File,
        *,
        having: type | Iterable[type] = (),
        when: Callable[[E], object] | None = None,
        volume: float = 1.0,
    ) -> None:
        """Play an effect for each event of this class, in whichever world is shown, from its entity's place.

        With `having`, only if the entity has those components; with `when`, only if `when(event)` is true.
        """
        if not (isinstance(kind, type) and issubclass(kind, Event)):
            raise TypeError(f"on() takes an Event class, such as Landed, got {kind!r}")
        if when is not None and not callable(when):
            raise TypeError(f"when must be callable, got {when!r}")
        cue = Cue(kind, self._find(file), classes("having", having), when, _share("volume", volume))
        self._cues.append(cue)
        self._mixer.effect(cue.file)  # now, rather than in the middle of the game

    def off(self, kind: type[Event], file: File | None = None) -> None:
        """Undo `on` for a class of events: for one file, or for all."""
        found = None if file is None else self._find(file)
        self._cues = [cue for cue in self._cues if cue.kind is not kind or found not in (None, cue.file)]

    def play(self, file: File, *, at: Sequence[float] | None = None, volume: float = 1.0) -> None:
        """Play an effect now: from the world point `at`, or else from the middle."""
        if at is not None:
            at = [_checks.finite("at", value) for value in _checks.pair("at", at)]
        self._play(self._find(file), _share("volume", volume), self._loudness(at))

    def music(self, file: File | None, *, fade: float = 0.0, loop: bool = True, volume: float = 1.0) -> None:
        """Change the music, over `fade` seconds. `None` ends it, and the same piece is not restarted."""
        piece = None if file is None else Piece(self._find(file), bool(loop), _share("volume", volume))
        self._music.change(piece, _checks.not_negative("fade", fade))
        self._pass_time(0.0)

    def _find(self, file: File) -> Path:
        if not isinstance(file, str | os.PathLike):
            raise TypeError(f"a sound is the path of a file, got {file!r}")
        return Path(self.folder, file).absolute()

    def _play(self, file: Path, volume: float, ears: tuple[float, float]) -> None:
        effect, volume = self._mixer.effect(file), volume * self._volume
        if effect is not None and not self._hushed and volume * max(ears) > 0.0:
            channel = pygame.mixer.find_channel(True)  # with none free, the oldest effect makes way
            channel.play(effect)
            channel.set_volume(volume * ears[0], volume * ears[1])

    def _loudness(self, at: Sequence[float] | None) -> tuple[float, float]:
        """Return it for each ear. Off the screen a sound grows fainter, and one screen away it is gone."""
        view = None if self._camera is None else self._camera._latest
        if at is None or view is None:
            return 1.0, 1.0
        across = (at[0] * view.zoom - int(view.left)) / int(view.width) * 2 - 1  # the edges are -1 and 1
        down = (at[1] * view.zoom - int(view.top)) / int(view.height) * 2 - 1
        near = max(0.0, 1 - math.hypot(max(abs(across) - 1, 0), max(abs(down) - 1, 0)) / 2)
        pan = PAN_AT_THE_EDGE * max(-1.0, min(across, 1.0))
        return near * min(1 - pan, 1.0), near * min(1 + pan, 1.0)

    @contextmanager
    def _listening(self, world: World | None, camera: Camera) -> Iterator[None]:
        """Hear a tick's events before the world's own handlers do, since those may despawn the entity."""
        self._camera = camera
        if world is None or not self._cues:
            yield
            return
        events, hear = internals(world).events, partial(self._hear, world)
        events.handlers = [Handler(Event, hear, ()), *events.handlers]
        self._heard.clear()
        try:
            yield
        finally:
            events.off(Event, hear)

    def _hear(self, world: World, event: Event) -> None:
        for cue in self._cues:
            if not isinstance(event, cue.kind) or cue.file in self._heard:  # copies at once would only clip
                continue
            if all(world.has(event.entity, kind) for kind in cue.having) and (
                not cue.when or cue.when(event)
            ):
                ears = self._loudness(_middle(world, event.entity))
                if max(ears) > 0.0:
                    self._heard.add(cue.file)
                    self._play(cue.file, cue.volume, ears)

    def _hush(self, hushed: bool) -> None:
        if hushed != self._hushed:
            self._hushed = hushed
            self._music.pause(hushed)
            if hushed:
                self._mixer.stop_effects()

    def _pass_time(self, seconds: float) -> None:
        self._music.pass_time(seconds, self._volume * self._music_volume)

    def _close(self) -> None:
        self._music.stop()
        self._mixer.close()


def _middle(world: World, entity: int) -> tuple[float, float] | None:
    if not world.has(entity, Position):
        return None
    place = world.get(entity, Position)
    if not world.has(entity, AABB):
        return place.x, place.y
    size = world.get(entity, AABB)
    return place.x + size.width / 2, place.y + size.height / 2


def _share(name: str, value: float) -> float:
    if not 0.0 <= _checks.number(name, value) <= 1.0:
        raise ValueError(f"{name} must be from 0 to 1, got {value!r}")
    return float(value)
