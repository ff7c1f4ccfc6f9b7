"""Opening Tiled's files. XML is put into the shape of its JSON, so that one reader serves both."""

import codecs
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ._model import Reference
from ._values import flag, read_file

Record = dict[str, Any]

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_TYPES: dict[str, Callable[[Any], object]] = {"int": int, "float": float, "bool": flag, "object": Reference}
_LISTS = {"tile": "tiles", "object": "objects", "chunk": "chunks"}


def read_record(path: Path, expected: str) -> Record:
    """Return a file's map, tileset or template, whatever its extension."""
    data = read_file(path).removeprefix(codecs.BOM_UTF8).strip()
    if data.startswith(b"<"):
        root = _parse_xml(data)
        record, found = _convert(root), root.tag
    elif data.startswith(b"{"):
        try:
            record = json.loads(data)
        except json.JSONDecodeError as error:
            raise ValueError(f"line {error.lineno}: invalid JSON ({error.msg})") from None
        found = "LDtk project" if "defs" in record else record.get("type", expected)
    else:
        raise ValueError(f"expected a Tiled {expected} in XML or JSON" if data else "the file is empty")
    if found != expected:
        raise ValueError(f"expected a Tiled {expected}, found {found!r}")
    return record


def properties_of(record: Record) -> dict[str, object]:
    listed = record.get("properties") or {}
    if isinstance(listed, dict):  # before Tiled 1.2
        return dict(listed)
    return {str(entry["name"]): _typed(entry.get("type"), entry.get("value", "")) for entry in listed}


def _typed(kind: str | None, value: object) -> object:
    try:
        return _TYPES[kind](value) if kind in _TYPES else value
    except (TypeError, ValueError):
        return value  # whatever needs it says what is wrong with it


def _parse_xml(data: bytes) -> Element:
    def refuse_entity(*_: object) -> None:
        raise ValueError("XML entities are not allowed")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise ValueError(f"line {error.lineno}: invalid XML ({expat.ErrorString(error.code)})") from None
    except LookupError as error:
        raise ValueError(str(error)) from None
    return builder.close()


def _convert(element: Element) -> Record:
    record: Record = dict(element.attrib)
    if element.tag in ("map", "group"):
        record["layers"] = []
    for child in element:
        tag = child.tag
        if tag == "properties":
            record[tag] = _properties(child)
        elif tag == "image":
            record["image"] = child.get("source")
            record.update({f"image{side}": child.get(side) for side in ("width", "height")})
        elif tag == "data":
            record.update(child.attrib, data=_cells(child))
            if chunks := child.findall("chunk"):
                record["chunks"] = [{**chunk.attrib, "data": _cells(chunk)} for chunk in chunks]
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            record[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag in ("point", "ellipse", "text"):
            record[tag] = True
        elif tag in _LAYER_TYPES and "layers" in record:
            record["layers"].append({**_convert(child), "type": _LAYER_TYPES[tag]})
        elif tag == "tileset" and element.tag == "map":
            record.setdefault("tilesets", []).append(_convert(child))
        elif tag in _LISTS and element.tag != "template":
            record.setdefault(_LISTS[tag], []).append(_convert(child))
        elif tag in ("tileset", "object", "objectgroup", "tileoffset"):
            record[tag] = _convert(child)
    return record


def _cells(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""


def _properties(element: Element) -> dict[str, object]:
    result: dict[str, object] = {}
    for entry in element:
        members = entry.find("properties")
        if entry.get("type") == "class":
            result[entry.attrib["name"]] = {} if members is None else _properties(members)
        else:
            result[entry.attrib["name"]] = _typed(entry.get("type"), entry.get("value", entry.text or ""))
    return result
