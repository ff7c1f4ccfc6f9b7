"""Effects that are bound to events, and music. Sound only reads a world."""

import math
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .._engine.dispatch import Handler
from .._engine.entities import classes
from ..components import _checks
from ..components.events import Event
from ..components.motion import AABB, Position
from ..world import World
from ..world._world import internals
from ._camera import Camera
from ._pygame import pygame

E = TypeVar("E", bound=Event)
File = str | os.PathLike[str]

CHANNELS = 32  # effects at once
PAN_AT_THE_EDGE = 0.7  # what the far ear loses; all of it would be tiring on headphones


class Cue(NamedTuple):
    kind: type[Event]
    file: Path
    having: tuple[type, ...]
    when: Callable[[Any], object] | None
    volume: float


class Track(NamedTuple):
    file: Path
    loop: bool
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
        self._muted = False

    @property
    def volume(self) -> float:
        """Of all sound, from 0 to 1."""
        return self._volume

    @volume.setter
    def volume(self, value: float) -> None:
        self._volume = _checks.share("volume", value)

    @property
    def music_volume(self) -> float:
        """Of the music, as a share of `volume`."""
        return self._music_volume

    @music_volume.setter
    def music_volume(self, value: float) -> None:
        self._music_volume = _checks.share("music_volume", value)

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
        cue = Cue(kind, self._find(file), classes("having", having), when, _checks.share("volume", volume))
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
        self._play(self._find(file), _checks.share("volume", volume), self._loudness(at))

    def music(self, file: File | None, *, fade: float = 0.0, loop: bool = True, volume: float = 1.0) -> None:
        """Change the music, over `fade` seconds. `None` ends it, and the same piece is not restarted."""
        track = None if file is None else Track(self._find(file), bool(loop), _checks.share("volume", volume))
        self._music.change(track, _checks.not_negative("fade", fade))
        self._update(0.0)

    def _find(self, file: File) -> Path:
        if not isinstance(file, str | os.PathLike):
            raise TypeError(f"a sound is the path of a file, got {file!r}")
        return Path(self.folder, file).absolute()

    def _play(self, file: Path, volume: float, ears: tuple[float, float]) -> None:
        effect, volume = self._mixer.effect(file), volume * self._volume
        if effect is not None and not self._muted and volume * max(ears) > 0.0:
            channel = pygame.mixer.find_channel(True)  # with none free, the oldest effect makes way
            channel.play(effect)
            channel.set_volume(volume * ears[0], volume * ears[1])

    def _loudness(self, at: Sequence[float] | None) -> tuple[float, float]:
        """Return it for each ear. Off the screen a sound grows fainter, and one screen away it is gone."""
        view = None if self._camera is None else self._camera._view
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
            has_all = all(world.has(event.entity, kind) for kind in cue.having)
            if has_all and (not cue.when or cue.when(event)):
                ears = self._loudness(_middle(world, event.entity))
                if max(ears) > 0.0:
                    self._heard.add(cue.file)
                    self._play(cue.file, cue.volume, ears)

    def _mute(self, muted: bool) -> None:
        if muted != self._muted:
            self._muted = muted
            self._music.pause(muted)
            if muted:
                self._mixer.stop_effects()

    def _update(self, seconds: float) -> None:
        self._music.update(seconds, self._volume * self._music_volume)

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


class Mixer:
    """pygame's mixer, which is opened for the first sound. What goes wrong there is a warning, given once."""

    def __init__(self, audible: bool) -> None:
        self._audible = audible
        self._started = False  # by us
        self._ready = False
        self._effects: dict[Path, pygame.mixer.Sound | None] = {}
        self._refused: set[Path] = set()

    def can_play(self, file: Path) -> bool:
        """A missing file is reported even where nobody listens, so that a game's tests can notice."""
        if file not in self._refused and not file.is_file():
            self.refuse(file, "there is no such file")
        return file not in self._refused and self._open()

    def refuse(self, file: Path, reason: object) -> None:
        self._refused.add(file)
        warnings.warn(f"going on without the sound {file}: {reason}", stacklevel=1)

    def effect(self, file: Path) -> pygame.mixer.Sound | None:
        if file not in self._effects:
            self._effects[file] = None
            try:
                self._effects[file] = pygame.mixer.Sound(file) if self.can_play(file) else None
            except (pygame.error, OSError) as error:
                self.refuse(file, error)
        return self._effects[file] if self.is_open() else None

    def is_open(self) -> bool:
        return self._ready and pygame.mixer.get_init() is not None

    def stop_effects(self) -> None:
        for effect in self._effects.values():
            if effect is not None and self.is_open():
                effect.stop()

    def close(self) -> None:
        self.stop_effects()
        self._effects.clear()
        if self._started:
            pygame.mixer.quit()
        self._audible = self._ready = self._started = False

    def _open(self) -> bool:
        if self._audible and not self._ready:
            try:
                if pygame.mixer.get_init() is None:
                    pygame.mixer.init()
                    self._started = True
                    pygame.mixer.set_num_channels(CHANNELS)
                self._ready = True
            except pygame.error as error:
                self._audible = False
                warnings.warn(f"going on without sound: {error}", stacklevel=1)
        return self.is_open()


class Music:
    """One track at a time. Fades go by the frame, since pygame's own would block the next track."""

    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self._wanted: Track | None = None
        self._playing: Track | None = None
        self._level = 0.0  # how far it has faded in
        self._fade = 0.0  # s from silence to full, or back
        self._paused = False

    def change(self, track: Track | None, fade: float) -> None:
        self._wanted = track if track is not None and self._mixer.can_play(track.file) else None
        out_and_in = self._wanted is not None and self._playing is not None
        self._fade = fade / 2 if out_and_in else fade
        if self._is_playing() and not (self._paused or pygame.mixer.music.get_busy()):
            self._playing = None  # it has ended, so it may begin again

    def update(self, seconds: float, volume: float) -> None:
        if not self._mixer.is_open():
            return
        step = seconds / self._fade if self._fade else 1.0
        wanted, playing = self._wanted, self._playing
        if playing is not None and (wanted is None or wanted[:2] != playing[:2]):  # the volume may differ
            self._level -= step
            if self._level <= 0.0:
                self.stop()
        elif playing is not None:
            self._playing, self._level = wanted, min(self._level + step, 1.0)
        if self._playing is None and wanted is not None and not self._paused:
            self._start(wanted)
        if self._playing is not None:
            pygame.mixer.music.set_volume(self._level * self._playing.volume * volume)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        if self._is_playing():
            (pygame.mixer.music.pause if paused else pygame.mixer.music.unpause)()

    def stop(self) -> None:
        if self._is_playing():
            pygame.mixer.music.stop()
            pygame.mixer.music.unload()
        self._playing = None

    def _is_playing(self) -> bool:
        return self._playing is not None and self._mixer.is_open()

    def _start(self, track: Track) -> None:
        try:
            pygame.mixer.music.load(track.file)
            pygame.mixer.music.set_volume(0.0)
            pygame.mixer.music.play(-1 if track.loop else 0)
        except (pygame.error, OSError) as error:
            self._wanted = None
            self._mixer.refuse(track.file, error)
        else:
            self._playing, self._level = track, 0.0 if self._fade else 1.0
