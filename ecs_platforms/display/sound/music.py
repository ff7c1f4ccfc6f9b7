"""One piece of music at a time. Fades go by the frame, since pygame's own would block the next piece."""

from pathlib import Path
from typing import NamedTuple

from .._pygame import pygame
from .mixer import Mixer


class Piece(NamedTuple):
    file: Path
    loop: bool
    volume: float


class Music:
    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self._wanted: Piece | None = None
        self._playing: Piece | None = None
        self._level = 0.0  # how far it has faded in
        self._fade = 0.0  # s from silence to full, or back
        self._paused = False

    def change(self, piece: Piece | None, fade: float) -> None:
        self._wanted = piece if piece is not None and self._mixer.can_play(piece.file) else None
        out_and_in = self._wanted is not None and self._playing is not None
        self._fade = fade / 2 if out_and_in else fade
        if (
            self._playing is not None
            and self._mixer.is_open()
            and not (self._paused or pygame.mixer.music.get_busy())
        ):
            self._playing = None  # it has ended, so it may begin again

    def pass_time(self, seconds: float, volume: float) -> None:
        if not self._mixer.is_open():
            return
        step = seconds / self._fade if self._fade else 1.0
        wanted, playing = self._wanted, self._playing
        if playing is not None and (
            wanted is None or (wanted.file, wanted.loop) != (playing.file, playing.loop)
        ):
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
        if self._playing is not None and self._mixer.is_open():
            (pygame.mixer.music.pause if paused else pygame.mixer.music.unpause)()

    def stop(self) -> None:
        if self._playing is not None and self._mixer.is_open():
            pygame.mixer.music.stop()
            pygame.mixer.music.unload()
        self._playing = None

    def _start(self, piece: Piece) -> None:
        try:
            pygame.mixer.music.load(piece.file)
            pygame.mixer.music.set_volume(0.0)
            pygame.mixer.music.play(-1 if piece.loop else 0)
        except (pygame.error, OSError) as error:
            self._wanted = None
            self._mixer.refuse(piece.file, error)
        else:
            self._playing, self._level = piece, 0.0 if self._fade else 1.0
