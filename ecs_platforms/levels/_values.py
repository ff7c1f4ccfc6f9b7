"""Reading numbers, flags, colors and paths from files that may hold anything."""

import math
import struct
from pathlib import Path
from typing import Any

from ..components.scenery import Rgba

MAX_COORDINATE = 1 << 30
MAX_FILE_BYTES = 1 << 28
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def number(name: str, value: Any) -> float:
    try:
        result = float(value)
    except (TypeError, ValueError):
        result = math.nan
    if not abs(result) <= MAX_COORDINATE:
        raise ValueError(f"{name} must be a number within ±2^30, got {value!r:.60}")
    return result


def whole(name: str, value: Any, least: int = -MAX_COORDINATE) -> int:
    result = number(name, value)
    if not result.is_integer() or result < least:
        limit = f" of at least {least}" if least > -MAX_COORDINATE else ""
        raise ValueError(f"{name} must be a whole number{limit}, got {value!r:.60}")
    return int(result)


def flag(value: object) -> bool:
    """Old editors save every property as text."""
    return value.strip().lower() not in ("false", "no", "0", "") if isinstance(value, str) else bool(value)


def color(text: str) -> Rgba:
    """Read #rrggbb or #aarrggbb."""
    try:
        alpha, red, green, blue = bytes.fromhex(text.lstrip("#").rjust(8, "f"))
    except ValueError:
        raise ValueError(f"a color must look like #rrggbb, got {text!r:.60}") from None
    return red, green, blue, alpha


def locate(folder: Path, reference: str) -> Path:
    """Follow a path as its author's system would, where backslashes and letter case may not matter."""
    path = folder
    for part in Path(reference.replace("\\", "/")).parts:
        if not (path / part).exists() and path.is_dir():
            part = min((one.name for one in path.iterdir() if one.name.lower() == part.lower()), default=part)
        path /= part
    return path


def read_file(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise ValueError("not a file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"larger than {MAX_FILE_BYTES >> 20} MB")
    return path.read_bytes()


def png_size(path: Path) -> tuple[int, int] | None:
    """Read the size from a PNG's header, for files that do not record it."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        header = file.read(24)
    if len(header) < 24 or not header.startswith(_PNG_SIGNATURE):
        return None
    width, height = struct.unpack(">II", header[16:])
    return width, height
