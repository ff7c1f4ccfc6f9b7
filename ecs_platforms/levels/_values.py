"""Checking what a level's files hold: its values, its size, and the error that says where it is wrong."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..components.scenery import Rgba

# docs/level-files.md lists these limits. Each is checked before the work that it bounds.
MAX_COORDINATE = 1 << 30
MAX_FILE_BYTES = 1 << 26
MAX_ELEMENTS = 1 << 21  # XML tags, or JSON objects and arrays, in one file
MAX_JSON_VALUES = 1 << 24
MAX_CELLS = 1 << 24
MAX_LAYERS = 10_000
MAX_OBJECTS = 100_000
MAX_ROOMS = 10_000
MAX_PICKUPS = 100_000
MAX_NESTING = 64  # of groups, and of properties
MAX_COPIED = 1 << 18  # points and properties: a template repeats them at no cost in bytes
MAX_COVERED = 1 << 20  # cells under objects, and under one of each kind of tile
MAX_OFF_GRID = 1 << 22  # cells touched by tiles that do not keep to one each
MAX_CUTS = 1 << 20  # corners handled while cutting them into cells
MAX_CELL_SIDE = 1 << 12  # px
MAX_PICTURE_SIDE = 1 << 14  # px

Record = dict[str, Any]  # a JSON object, or an XML element in the shape of one


class LevelError(ValueError):
    """A level cannot be used. The message gives the file, the place in it and the cause."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place` before the message of any failure inside, so that nested places read as a path."""
    try:
        yield
    except KeyError as error:
        raise LevelError(f"{place}: {error} is missing") from None
    except OSError as error:
        raise LevelError(f"{place}: {error.strerror or error}") from None
    except RecursionError:
        raise LevelError(f"{place}: nested too deeply") from None
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not valid {error.encoding.upper()}"
        raise LevelError(f"{place}: {cause}: save the file as UTF-8") from None
    except (ValueError, ArithmeticError) as error:
        raise LevelError(f"{place}: {error}") from None
    except (TypeError, AttributeError, IndexError) as error:
        raise LevelError(f"{place}: a value has the wrong type or shape ({error})") from error


def number(name: str, value: Any) -> float:
    try:
        result = float(value)
    except (TypeError, ValueError, OverflowError):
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


def count_of(record: Record, key: str) -> int:
    """Return a whole number that is 0 if it is left out."""
    return whole(key, record.get(key) or 0, 0)


def size_of(record: Record, width: str = "width", height: str = "height", least: int = 0) -> tuple[int, int]:
    return whole(width, record[width], least), whole(height, record[height], least)


def point_of(record: Record, x: str = "x", y: str = "y", default: float = 0) -> tuple[float, float]:
    return number(x, record.get(x, default)), number(y, record.get(y, default))


def fraction(name: str, value: Any) -> float:
    return max(0.0, min(number(name, value), 1.0))


def flag(value: object) -> bool:
    """Old editors save every property as text."""
    return value.strip().lower() not in ("false", "no", "0", "") if isinstance(value, str) else bool(value)


def color(text: str) -> Rgba:
    """Read #rgb, #rrggbb or #aarrggbb."""
    digits = text.lstrip("#")
    if len(digits) == 3:
        digits = "".join(2 * digit for digit in digits)
    try:
        alpha, red, green, blue = bytes.fromhex(f"ff{digits}" if len(digits) == 6 else digits)
    except ValueError:
        raise ValueError(f"a color must look like #rrggbb, got {text!r:.60}") from None
    return red, green, blue, alpha


def printable(value: object) -> str:
    """Return a name that can be printed: JSON can spell half of a character."""
    return "" if value is None else str(value).encode(errors="replace").decode()


class Quota:
    """A running total that refuses to pass its limit."""

    def __init__(self, limit: int, what: str) -> None:
        self.left = limit
        self._refusal = f"more than the limit of {limit:,} {what}"

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise ValueError(self._refusal)


class Quotas:
    """What all of one level's layers may hold together, or all of a world's."""

    def __init__(self) -> None:
        self.layers = Quota(MAX_LAYERS, "layers")
        self.cells = Quota(MAX_CELLS, "cells in all layers")
        self.objects = Quota(MAX_OBJECTS, "objects")
        self.area = Quota(MAX_CELLS, "cells in all rooms")
        self.copies = Quota(MAX_OBJECTS, "copies of repeated pictures")


def cell_count(columns: int, rows: int) -> int:
    """Return the cells of a grid, or refuse it."""
    if max(columns, 1) * max(rows, 1) > MAX_CELLS:
        raise ValueError(f"{columns} by {rows} cells is more than the limit of {MAX_CELLS:,}")
    return columns * rows


def cell_side(name: str, value: object) -> int:
    side = whole(name, value, 1)
    if side > MAX_CELL_SIDE:
        raise ValueError(f"{name} is {side:,}, more than the limit of {MAX_CELL_SIDE:,} px")
    return side


def check_picture(width: float, height: float) -> None:
    if max(abs(width), abs(height)) > MAX_PICTURE_SIDE:
        raise ValueError(f"a picture of {width:g} by {height:g} is past the limit of {MAX_PICTURE_SIDE:,} px")
