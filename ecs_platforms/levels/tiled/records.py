"""The fields that Tiled's maps, layers, tiles and objects have in common."""

from collections.abc import Callable
from typing import Any

from ...components.scenery import Rgba
from .._limits import MAX_NESTING
from .._model import Point, Reference, Size
from .._values import Record, color, flag, label, number, whole

_TYPES: dict[str, Callable[[Any], object]] = {"int": int, "float": float, "bool": flag, "object": Reference}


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
    return {label(entry["name"]): typed(entry.get("type"), entry.get("value", "")) for entry in listed}


def typed(kind: str | None, value: object, depth: int = 0) -> object:
    """Return a property's value as the type that the file gives it."""
    if depth > MAX_NESTING:
        raise ValueError(f"properties are nested more than {MAX_NESTING} deep")
    if isinstance(value, dict):
        return {name: typed(None, member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        items = value if kind == "list" else ({"value": item} for item in value)
        return [typed(item.get("type"), item.get("value", ""), depth + 1) for item in items]
    try:
        return _TYPES[kind](value) if kind in _TYPES else value
    except (TypeError, ValueError, OverflowError):
        return value  # whatever needs it says what is wrong with it
