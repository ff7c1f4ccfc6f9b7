"""Reading numbers, flags, colors and paths from files that may hold anything."""

import json
import math
import os
import re
import stat
import unicodedata
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import charset_normalizer

from ..components.scenery import Rgba
from ._files import use

MAX_COORDINATE = 1 << 30
MAX_FILE_BYTES = 1 << 26
MAX_ELEMENTS = 1 << 21  # XML tags, or JSON objects and arrays, in one file
MAX_JSON_VALUES = 1 << 24
_UNICODE = ("utf_8", "utf_16", "utf_16_be", "utf_16_le", "utf_32", "utf_32_be", "utf_32_le")
_WINDOWS = ("cp1252", "latin_1")  # the second has the five bytes that the first lacks
_DECLARED_CODE_PAGE = re.compile(rb"""\s*<\?xml[^>]{0,80}encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)

Record = dict[str, Any]  # a JSON object, or an XML element in the shape of one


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


def label(value: object) -> str:
    """Return a name that can be printed: JSON can spell half of a character."""
    return "" if value is None else str(value).encode(errors="replace").decode()


def locate(folder: Path, reference: str) -> Path:
    """Follow a path as its author's system would, whatever its slashes, letter case and form of accents."""
    if os.path.lexists(path := folder / reference.replace("\\", "/")):
        return path
    written, path = PureWindowsPath(reference), folder
    for part in Path(reference.replace("\\", "/")).parts:
        if not os.path.lexists(path / part):
            with suppress(OSError, ValueError):
                wanted = _folded(part)
                part = min((one.name for one in path.iterdir() if _folded(one.name) == wanted), default=part)
        path /= part
    if written.anchor and written.name and not os.path.lexists(path):  # a place on the author's computer
        beside = locate(folder, written.name) if not PureWindowsPath(written.name).anchor else path
        return beside if os.path.lexists(beside) else path
    return path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def read_file(path: Path) -> bytes:
    status = use(path).stat()
    if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
        raise ValueError("not a regular file")
    if status.st_size > MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    with path.open("rb") as file:
        return file.read(status.st_size)


def read_text(path: Path) -> str:
    return decode(read_file(path))


def decode(data: bytes) -> str:
    """Read Unicode in any form, or else the encoding that XML declares, or else that of Windows."""
    declared = _DECLARED_CODE_PAGE.match(data)
    found = charset_normalizer.from_bytes(
        data,
        # A few accents cannot tell one code page from another, so it gets no choice among them.
        cp_isolation=[*_UNICODE, *([declared[1].decode()] if declared else _WINDOWS)],
        preemptive_behaviour=False,  # editors save as UTF-8 and leave an old declaration in place
        # Only the opening markup is judged: cells, base64 and names need not look like prose.
        steps=1,
        chunk_size=16,
        threshold=math.inf,
    ).best()
    if found is None:
        raise ValueError("the text is not in the encoding that it declares: save it as UTF-8")
    return str(found).lstrip("\ufeff").rstrip("\0\x1a")


def parse_json(text: str) -> Any:
    check_element_count(text.count("{") + text.count("["))
    if text.count(",") > MAX_JSON_VALUES:
        raise ValueError(f"more values than the limit of {MAX_JSON_VALUES:,}")
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: invalid JSON ({error.msg})") from None


def check_element_count(count: int) -> None:
    if count > MAX_ELEMENTS:
        raise ValueError(f"more elements than the limit of {MAX_ELEMENTS:,}")
