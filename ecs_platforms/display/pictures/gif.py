"""Collecting frames, and writing them as an animated GIF."""

import io
import math
import os
import zlib
from collections import deque
from itertools import pairwise
from pathlib import Path

from ..._files import write_atomically
from .._pygame import pygame

FPS = 30  # browsers slow a GIF down whose frames last under 1/50 s
LONGEST_FRAME = 655_350  # ms: all that the format can say


def is_gif(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".gif"


class Film:
    """Frames by the ticks since the film began: a world's own tick goes back when it is restored.

    With `seconds`, only the latest so many are kept.
    """

    def __init__(self, tick_rate: float, seconds: float = math.inf) -> None:
        self._tick_rate = tick_rate
        self._most_slots = seconds * FPS
        self._size: tuple[int, int] | None = None
        self._frames: deque[tuple[int, bytes]] = deque()  # each one's first slot, and its pixels
        self._end = 0  # the slot after the last that is filled

    def __len__(self) -> int:
        return len(self._frames)

    def wants(self, tick: int) -> bool:
        return self._slot(tick) >= self._end

    def take(self, surface: pygame.Surface, tick: int) -> None:
        self._size = self._size or surface.size
        if surface.size != self._size:  # the window was resized
            surface = pygame.transform.scale(surface, self._size)
        frames, pixels = self._frames, zlib.compress(pygame.image.tobytes(surface, "RGB"), 1)
        if not frames or pixels != frames[-1][1]:
            frames.append((self._slot(tick), pixels))
        self._end = self._slot(tick) + 1
        while len(frames) > 1 and frames[1][0] <= self._end - self._most_slots:
            frames.popleft()

    def save(self, path: str | os.PathLike[str]) -> None:
        from PIL import Image

        size = self._size or (0, 0)
        pictures = (  # this quantizer keeps pixel art's colors exactly
            Image.frombytes("RGB", size, zlib.decompress(pixels)).quantize(255, Image.Quantize.MAXCOVERAGE)
            for _, pixels in self._frames
        )
        # A GIF counts in 1/100 s. Rounding the times, not the lengths, keeps its pace true.
        slots = [int(max(slot, self._end - self._most_slots)) for slot, _ in self._frames]
        times = [10 * (slot * 100 // FPS) for slot in (*slots, self._end)]
        lengths = [min(end - start, LONGEST_FRAME) for start, end in pairwise(times)]
        encoded = io.BytesIO()
        duration = lengths if len(lengths) > 1 else lengths[0]
        next(pictures).save(encoded, "GIF", save_all=True, append_images=pictures, duration=duration, loop=0)
        write_atomically(path, encoded.getvalue())

    def _slot(self, tick: int) -> int:
        return int(tick * FPS / self._tick_rate)
