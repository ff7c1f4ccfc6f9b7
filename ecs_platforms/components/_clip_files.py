"""Finding frames in folders, and in the JSON data of Aseprite's sprite sheets. No image is opened."""

import json
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any

from . import _checks
from .sprites import plain_area

IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tga", ".tif", ".tiff", ".qoi")
DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
MAX_BYTES = 64 << 20
MAX_FRAMES = 1 << 20  # in all the clips of one file, with their repeats
UNTAGGED = "all"

Tagged = tuple[list[Any], list[float], bool]  # frames, their seconds, and whether they loop


def frames_in(folder: Any, root: Any) -> list[str]:
    place = _located(folder, root)
    frames = [_stored(file, root) for file in _listed(place) if _is_image(file)]
    if not frames:
        raise ValueError(f"the folder {place} holds no images")
    return frames


def clips_in(folder: Any, root: Any) -> dict[str, list[str]]:
    place = _located(folder, root)
    nested: dict[str, list[str]] = {}
    loose: dict[str, list[str]] = {}
    for entry in _listed(place):
        if entry.is_dir():
            if frames := [_stored(file, root) for file in _listed(entry) if _is_image(file)]:
                nested[entry.name] = frames
        elif _is_image(entry):
            name = re.sub(r"[ _.-]*\(?\d+\)?$", "", entry.stem) or place.name
            loose.setdefault(name, []).append(_stored(entry, root))
    if not (nested or loose):
        raise ValueError(f"the folder {place} holds no images, and nor do its subfolders")
    for name in loose:
        if name in nested:
            raise ValueError(f"in {place}, both a subfolder and files beside it make a clip named {name!r}")
    return {**nested, **loose}


def aseprite_clips(path: Any, root: Any) -> dict[str, Tagged]:
    file = _located(path, root)
    if file.suffix.lower() in (".ase", ".aseprite") or file.suffix.lower() in IMAGES:
        raise ValueError(f"{file}: give the JSON data that Aseprite's File > Export Sprite Sheet writes")
    if file.exists() and not file.is_file():
        raise ValueError(f"{file} is not a regular file")
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(f"{file} is larger than {MAX_BYTES >> 20} MB")
    try:
        return _tagged(json.loads(file.read_bytes(), object_pairs_hook=_keep_repeats), file, root)
    except KeyError as error:
        raise ValueError(
            f"{file} is not a sprite sheet's JSON data from Aseprite: it lacks {error}"
        ) from None
    except (TypeError, AttributeError, RecursionError, json.JSONDecodeError, UnicodeError) as error:
        raise ValueError(f"{file} is not a sprite sheet's JSON data from Aseprite: {error}") from None
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{file}: {error}") from None


def _keep_repeats(pairs: list[tuple[str, Any]]) -> Any:
    """Frames are filed under names of the artist's making, which may all be the same."""
    are_frames = len(pairs) > 0 and all(isinstance(one, dict) and "frame" in one for _, one in pairs)
    return [one for _, one in pairs] if are_frames else dict(pairs)


def _tagged(data: Any, file: Path, root: Any) -> dict[str, Tagged]:
    records, meta = data["frames"], data["meta"]
    if not records:
        raise ValueError("it has no frames")
    image = _stored(_sheet_of(file, meta.get("image")), root)
    frames = [_frame(image, record) for record in records]
    seconds = [_checks.positive("a frame's duration", record["duration"]) / 1000.0 for record in records]
    clips: dict[str, Tagged] = {}
    room = MAX_FRAMES
    for tag in meta.get("frameTags") or [{"name": UNTAGGED, "from": 0, "to": len(frames) - 1}]:
        name = str(tag["name"])
        if name in clips:
            raise ValueError(f"two tags are named {name!r}")
        order, loop = _order(tag, len(frames), room)
        room -= len(order)
        clips[name] = [frames[index] for index in order], [seconds[index] for index in order], loop
    return clips


def _sheet_of(file: Path, named: Any) -> Path:
    """Old versions wrote the image's whole path on the artist's machine, and new ones a relative path."""
    if not named:
        return file.with_suffix(".png")
    written = PureWindowsPath(named)  # which takes either slash
    beside, relative = file.parent / written.name, file.parent / written.as_posix()
    return beside if written.anchor and (beside.exists() or not relative.exists()) else relative


def _frame(image: str, record: Any) -> Any:
    if record.get("rotated"):
        raise ValueError("its frames are rotated in the sheet: export it without rotation")
    name, area = "a frame's place and size", [record["frame"][key] for key in "xywh"]
    part, whole = record.get("spriteSourceSize"), record.get("sourceSize")
    if part is None or whole is None or [part["x"], part["y"], whole["w"], whole["h"]] == [0, 0, *area[2:]]:
        return image, plain_area(area, name)
    if area[2:] != [part["w"], part["h"]]:  # inner padding is counted in the frame, on both sides
        area = [area[0] + (area[2] - part["w"]) // 2, area[1] + (area[3] - part["h"]) // 2]
        area += [part["w"], part["h"]]
    return image, plain_area(area, name), plain_area([part["x"], part["y"], whole["w"], whole["h"]], name)


def _order(tag: Any, count: int, room: int) -> tuple[list[int], bool]:
    """Return the frames that a tag plays, and whether it loops."""
    name, direction = tag["name"], tag.get("direction", "forward")
    first, last = _checks.whole("a tag's start", tag["from"], 0), _checks.whole("a tag's end", tag["to"], 0)
    if not first <= last < count:
        raise ValueError(
            f"the tag {name!r} runs from frame {first} to {last}, but the sheet has {count} frames: "
            "export all frames, with Ignore Empty off"
        )
    if direction not in DIRECTIONS:
        raise ValueError(f"the tag {name!r} has the unknown direction {direction!r}")
    repeat = _checks.whole("a tag's repeat", float(tag.get("repeat", 0)), 0)
    if (last - first + 1) * max(repeat, 2) > room:
        raise ValueError(f"its tags play more than {MAX_FRAMES:,} frames")
    way = list(range(first, last + 1))
    if direction.endswith("reverse"):
        way.reverse()
    if not direction.startswith("pingpong") or len(way) == 1:
        return way * max(repeat, 1), repeat == 0
    if repeat == 0:
        return way + way[-2:0:-1], True
    order = way.copy()
    for _ in range(repeat - 1):  # each way counts as one repeat
        way.reverse()
        order += way[1:]
    return order, False


def _located(path: Any, root: Any) -> Path:
    return Path(root or "", path).absolute()


def _stored(file: Path, root: Any) -> str:
    """Return a path as a clip holds it: whole, or from `root` so that it is the same on every machine."""
    if root is None:
        return str(file)
    return Path(os.path.relpath(file, root)).as_posix()


def _listed(folder: Path) -> list[Path]:
    """Return all but hidden files, with `2.png` before `10.png`."""
    return sorted([entry for entry in folder.iterdir() if not entry.name.startswith(".")], key=_by_number)


def _by_number(file: Path) -> Any:
    parts = re.split(r"(\d+)", file.stem.casefold())
    return [int(parts[at]) if at % 2 else parts[at] for at in range(len(parts))], file.name


def _is_image(file: Path) -> bool:
    return file.suffix.lower() in IMAGES and file.is_file()
