"""Collecting frames, and writing them as an animated GIF."""

import io
import os
import zlib
from collections import deque
from pathlib import Path

from .._files import write_atomically
from ._pygame import pygame

FPS = 30  # browsers slow a GIF down whose frames last under 1/50 s


def is_gif(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".gif"


class Film:
    """Frames taken by the world's clock. With `seconds`, only the latest so many are kept."""

    def __init__(self, tick_rate: float, seconds: int | None = None) -> None:
        self._tick_rate = tick_rate
        self._size: tuple[int, int] | None = None
        self._frames: deque[tuple[int, bytes]] = deque(maxlen=seconds and seconds * FPS)

    def wants(self, tick: int) -> bool:
        return not self._frames or self._slot(tick) != self._frames[-1][0]

    def take(self, surface: pygame.Surface, tick: int) -> None:
        self._size = self._size or surface.size
        if surface.size != self._size:  # the window was resized
            surface = pygame.transform.scale(surface, self._size)
        self._frames.append((self._slot(tick), zlib.compress(pygame.image.tobytes(surface, "RGB"), 1)))

    def save(self, path: str | os.PathLike[str]) -> None:
        from PIL import Image

        size = self._size or (0, 0)
        pictures = (  # this quantizer keeps pixel art's colors exactly
            Image.frombytes("RGB", size, zlib.decompress(pixels)).quantize(255, Image.Quantize.MAXCOVERAGE)
            for _, pixels in self._frames
        )
        # A GIF counts in 1/100 s. Rounding the times, not the lengths, keeps its pace true.
        slots = [slot for slot, _ in self._frames]
        ends = [*slots[1:], slots[-1] + 1]
        lengths = [10 * (end * 100 // FPS - slot * 100 // FPS) for slot, end in zip(slots, ends, strict=True)]
        encoded = io.BytesIO()
        duration = lengths if len(lengths) > 1 else lengths[0]
        next(pictures).save(encoded, "GIF", save_all=True, append_images=pictures, duration=duration, loop=0)
        write_atomically(path, encoded.getvalue())

    def _slot(self, tick: int) -> int:
        return int(tick * FPS / self._tick_rate)
