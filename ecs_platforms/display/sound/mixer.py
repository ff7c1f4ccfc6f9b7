"""pygame's mixer, which is opened for the first sound. What goes wrong there is a warning, given once."""

import warnings
from pathlib import Path

from .._pygame import pygame

CHANNELS = 32  # effects at once


class Mixer:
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
