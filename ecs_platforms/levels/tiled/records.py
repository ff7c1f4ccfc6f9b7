"""The fields that Tiled's maps, layers, tiles and objects have in common."""

from collections.abc import Callable
from typing import Any

from ...components.scenery import Rgba
from .._limits import MAX_NESTING
from .._model import Members, Point, Reference, Size
from .._values import Record, color, flag, label, number, whole


class FilePath(str):
    """A property's value that is a path from the file that holds it."""


def _sprite_color(text: str) -> str:
    """Tiled puts alpha first, and pygame last."""
    if not (len(text) == 9 and text.startswith("#")):
        return text
    return f"#{text[3:]}{'' if color(text)[3] == 255 else text[1:3]}"


_TYPES: dict[str, Callable[[Any], object]] = {"int": int, "float": float, "bool": flag, "object": Reference}
_TYPES |= {"color": _sprite_color, "file": FilePath}


def labels_of(record: Record, class_key: str = "class") -> dict[str, Any]:
    """Return the fields of a `Labeled`."""
    name = label(record.get("name"))
    return {"name": name, "kind": class_of(record, class_key), "properties": properties_of(record)}


def class_of(record: Record, key: str) -> str:
    return label(record.get(key) or record.get("class"))  # Tiled 1.9 alone calls every type a class


def color_of(record: Record, key: str) -> Rgba | None:
    return color(record[key]) if record.get(key) else None


def count_of(record: Record, key: str) -> int:
    return whole(key, record.get(key) or 0, 0)


def image_size_of(record: Record) -> Size:
    """Return the size that the file states, with 0 for a side that it leaves out."""
    return count_of(record, "imagewidth"), count_of(record, "imageheight")


def point_of(record: Record, x: str = "x", y: str = "y") -> Point:
    return number(x, record.get(x, 0)), number(y, record.get(y, 0))


def properties_of(record: Record) -> dict[str, object]:
    if not (listed := record.get("properties")):
        return {}
    if isinstance(listed, dict):  # from XML, or from before Tiled 1.2
        types = record.get("propertytypes") or {}
        return {label(name): typed(types.get(name), value) for name, value in listed.items()}
    return {label(entry["name"]): _entry(entry, 0) for entry in listed}


def _entry(entry: Record, depth: int) -> object:
    return typed(entry.get("type"), entry.get("value", ""), depth, entry.get("propertytype"))


def typed(kind: str | None, value: object, depth: int = 0, class_name: object = None) -> object:
    """Return a property's value as the type that the file gives it."""
    if depth > MAX_NESTING:
        raise ValueError(f"properties are nested more than {MAX_NESTING} deep")
    if isinstance(value, dict):
        members = Members({name: typed(None, member, depth + 1) for name, member in value.items()})
        members.kind = label(class_name) or getattr(value, "kind", "")
        members.bare = getattr(value, "bare", not value)
        members.has_types = getattr(value, "has_types", False)
        return members
    if isinstance(value, list):
        # Within a class's value nothing says that a list is one, but each item still has its type.
        is_typed = kind == "list" or all(
            type(item) is dict and {"type", "value"} <= item.keys() for item in value
        )
        return [_entry(item if is_typed else {"value": item}, depth + 1) for item in value]
    try:
        return _TYPES[kind](value) if kind in _TYPES else value
    except (TypeError, ValueError, OverflowError, AttributeError):
        return value  # whatever needs it says what is wrong with it
