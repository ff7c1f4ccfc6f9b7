"""Opening Tiled's files. XML is put into the shape of its JSON, so that one reader serves both."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ._model import Reference
from ._values import check_element_count, flag, label, parse_json, read_text

Record = dict[str, Any]

MAX_NESTING = 64  # of groups, and of properties
_MAX_XML_DEPTH = 4 * MAX_NESTING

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
    text = read_text(path).rstrip()
    data = text.lstrip()
    if data.startswith("<"):
        root = _parse_xml(data, text.count("\n", 0, len(text) - len(data)))
        record, found = _convert(root), root.tag
    elif data.startswith("{"):
        record = parse_json(text)
        found = "LDtk project" if "defs" in record else record.get("type", expected)
    else:
        raise ValueError(f"expected a Tiled {expected} in XML or JSON" if data else "the file is empty")
    if found != expected:
        raise ValueError(f"expected a Tiled {expected}, found {found!r}")
    return record


def properties_of(record: Record) -> dict[str, object]:
    listed = record.get("properties") or {}
    if isinstance(listed, dict):  # from XML, or from before Tiled 1.2
        types = record.get("propertytypes") or {}
        return {label(name): _typed(types.get(name), value) for name, value in listed.items()}
    return {label(entry["name"]): _typed(entry.get("type"), entry.get("value", "")) for entry in listed}


def _typed(kind: str | None, value: object, depth: int = 0) -> object:
    if depth > MAX_NESTING:
        raise ValueError(f"properties are nested more than {MAX_NESTING} deep")
    if isinstance(value, dict):
        return {name: _typed(None, member, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        items = value if kind == "list" else ({"value": item} for item in value)
        return [_typed(item.get("type"), item.get("value", ""), depth + 1) for item in items]
    try:
        return _TYPES[kind](value) if kind in _TYPES else value
    except (TypeError, ValueError, OverflowError):
        return value  # whatever needs it says what is wrong with it


def _parse_xml(text: str, lines_before: int) -> Element:
    check_element_count(text.count("<"))
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > _MAX_XML_DEPTH:
            raise ValueError(f"line {parser.CurrentLineNumber + lines_before}: nested too deeply")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse(*_: object) -> None:
        line = parser.CurrentLineNumber + lines_before
        raise ValueError(f"line {line}: XML entities and attribute declarations are not allowed")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        line = error.lineno + lines_before
        raise ValueError(f"line {line}: invalid XML ({expat.ErrorString(error.code)})") from None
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
            record.update(image=child.get("source"), transparentcolor=child.get("trans"))
            record.update({f"image{side}": child.get(side) for side in ("width", "height")})
        elif tag == "data":
            record.update(child.attrib, data=_cells(child))
            if chunks := child.findall("chunk"):
                record["chunks"] = [{**chunk.attrib, "data": _cells(chunk)} for chunk in chunks]
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            record[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag == "animation":
            record[tag] = [frame.attrib for frame in child]
        elif tag in ("point", "ellipse", "capsule", "text"):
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
    return {entry.attrib["name"]: _value(entry) for entry in element}


def _value(entry: Element) -> object:
    if entry.get("type") == "class":
        members = entry.find("properties")
        return {} if members is None else _properties(members)
    if entry.get("type") == "list":
        return [_value(item) for item in entry]
    return _typed(entry.get("type"), entry.get("value", entry.text or ""))
