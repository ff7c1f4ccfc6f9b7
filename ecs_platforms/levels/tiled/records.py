"""Tiled's files, and the properties in them. XML is put into the shape of JSON, so one reader serves both."""

import re
import warnings
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...components.scenery import Rgba
from .._files import ImageFinder, check_element_count, locate, parse_json, read_bytes
from .._model import ClassValue, Reference, TileKind
from .._values import (
    MAX_COPIED,
    MAX_NESTING,
    MAX_OBJECTS,
    LevelError,
    Quota,
    Record,
    color,
    flag,
    printable,
    within,
)

_BLANKS = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"  # with the bytes of any byte order mark
_MAX_XML_DEPTH = 4 * MAX_NESTING
_PORTION = 1 << 18  # bytes that are parsed between two looks at the depth
_FOLDERS_UP = 4  # in which a map's project is looked for
_LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")


def parse_record(data: bytes) -> Record:
    """Return what a file holds, whatever its extension."""
    first = data.lstrip(_BLANKS)[:1]
    if first == b"<":
        root = _parse_xml(re.sub(rb"\A\s+(?=<\?xml)", b"", data))  # expat wants the declaration first
        return _convert(root) | {"type": root.tag}
    if first not in (b"{", b""):
        raise ValueError("expected a file of Tiled's or LDtk's, in XML or JSON")
    return parse_json(data)


def expect(record: Record, kind: str) -> Record:
    """Refuse a file that is not a map, a tileset or a template, as `kind` says."""
    found = "LDtk project" if "defs" in record else record.get("type", kind)
    if found != kind:
        raise ValueError(f"expected a Tiled {kind}, found {found!r}")
    return record


def _parse_xml(data: bytes) -> Element:
    tags = data.count(b"<")
    check_element_count(tags)
    if tags > MAX_OBJECTS:  # counting is much cheaper than parsing
        Quota(MAX_OBJECTS, "objects").spend(data.count(b"<object") - data.count(b"<objectgroup"))
    # An editor that adds the mark leaves the old declaration, which expat would go by.
    builder, parser = TreeBuilder(), expat.ParserCreate("UTF-8" if data.startswith(BOM_UTF8) else None)
    document = builder.start("document", {})  # a handle on the tree while it grows

    def refuse(*_: object) -> None:
        line = parser.CurrentLineNumber
        raise LevelError(f"line {line}: XML entities and attribute declarations are not allowed")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        for start in range(0, len(data), _PORTION):
            parser.Parse(data[start : start + _PORTION], False)
            _check_depth(document)
        parser.Parse(b"", True)
    except LevelError:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are about its encoding
        raise ValueError(f"invalid XML ({error}); if it is in another encoding, save it as UTF-8") from None
    return document[0]


def _check_depth(element: Element) -> None:
    """The elements that are still open are each their parent's last."""
    for _ in range(_MAX_XML_DEPTH):
        if not len(element):
            return
        element = element[-1]
    raise LevelError("nested too deeply")


def _convert(element: Element) -> Record:
    record: Record = element.attrib  # the tree is not kept
    if element.tag in ("map", "group"):
        record["layers"] = []
    for child in element:
        tag = child.tag
        if tag == "properties":
            record[tag] = list(map(_property, child))
        elif tag == "image":
            record["image"], record["transparentcolor"] = child.get("source"), child.get("trans")
            record["imagewidth"], record["imageheight"] = child.get("width"), child.get("height")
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
        elif tag in _LAYER_TAGS and "layers" in record:
            record["layers"].append({**_convert(child), "type": "tilelayer" if tag == "layer" else tag})
        elif tag in ("tileset", "tile", "object") and element.tag != "template":
            record.setdefault(f"{tag}s", []).append(_convert(child))
        elif tag in ("tileset", "object", "objectgroup", "tileoffset"):
            record[tag] = _convert(child)
    return record


def _cells(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""


def _property(element: Element) -> Record:
    """Unlike JSON, XML gives the members of a class their types, so they keep the shape of properties."""
    if element.get("type") == "class":
        return {**element.attrib, "members": list(map(_property, element.findall("properties/*")))}
    if element.get("type") == "list":
        return {**element.attrib, "value": list(map(_property, element))}
    return {"value": element.text or "", **element.attrib}


def class_of(record: Record, key: str = "type") -> str:
    return printable(record.get(key) or record.get("class"))  # Tiled 1.9 alone calls every type a class


def color_of(record: Record, key: str) -> Rgba | None:
    return color(record[key]) if record.get(key) else None


def _sprite_color(text: str) -> str:
    """Tiled puts alpha first, and pygame last."""
    if not (len(text) == 9 and text.startswith("#")):
        return text
    return f"#{text[3:]}{'' if color(text)[3] == 255 else text[1:3]}"


_TYPES: dict[str, Callable[[Any], object]] = {"int": int, "float": float, "bool": flag}
_TYPES |= {"object": Reference, "color": _sprite_color}


class PropertyReader:
    """Reads properties as the editor shows them: typed, and with the defaults of the project's classes."""

    def __init__(self, map_folder: Path, images: ImageFinder) -> None:
        self._images = images
        self._copied = Quota(MAX_COPIED, "properties copied from classes")
        self._project_folder, self.classes = _find_classes(map_folder)
        self._defaults: dict[str, dict[str, object]] = {}

    def labels(
        self,
        record: Record,
        folder: Path,
        use: str,
        tile: TileKind | None = None,
        template: Record | None = None,
    ) -> dict[str, Any]:
        """Return the fields of a `Labeled` that a file in `folder` holds.

        An object's own properties win over its template's, those over its tile's, and those over defaults.
        """
        kind = class_of(record, "type" if use in ("object", "tile") else "class")
        properties = (template or {}) | self.own(record, folder)
        if kind in self.classes and use in self.classes[kind].get("useAs", (use,)):
            filled = self._over_defaults(kind, properties, 0) if properties else self._defaults_of(kind, 0)
            if tile and not tile.properties.keys().isdisjoint(filled):
                filled = {k: one for k, one in filled.items() if k in properties or k not in tile.properties}
            properties = filled
        return {"name": printable(record.get("name")), "kind": kind, "properties": properties}

    def own(self, record: Record, folder: Path) -> dict[str, object]:
        """Return the properties that a record sets itself."""
        if not (entries := record.get("properties")):
            return {}
        if isinstance(entries, dict):  # before Tiled 1.2
            types = record.get("propertytypes") or {}
            entries = [{"name": key, "type": types.get(key), "value": one} for key, one in entries.items()]
        return self._values(entries, folder, 0)

    def _over_defaults(self, kind: str, own: dict[str, object], depth: int) -> dict[str, object]:
        defaults = self._defaults_of(kind, depth)
        spend_copies(self._copied, defaults)
        return defaults | own

    def _defaults_of(self, kind: str, depth: int) -> dict[str, object]:
        if kind not in self._defaults:
            self._defaults[kind] = self._values(self._members(kind), self._project_folder, depth)
        return self._defaults[kind]

    def _members(self, kind: str) -> list[Record]:
        return self.classes.get(kind, {}).get("members") or []

    def _values(self, entries: Iterable[Record], folder: Path, depth: int) -> dict[str, object]:
        return {printable(entry["name"]): self._value(entry, folder, depth) for entry in entries}

    def _value(self, entry: Record, folder: Path, depth: int) -> object:
        if depth > MAX_NESTING:
            raise ValueError(f"properties are nested more than {MAX_NESTING} deep, or a class holds itself")
        kind, value = entry.get("type"), entry.get("value", "")
        if isinstance(value, dict) or "members" in entry:
            return self._class_value(entry, folder, depth + 1)
        if isinstance(value, list):
            # Within a class's value nothing says that a list is one, but each item still has its type.
            has_types = all(isinstance(item, dict) and {"type", "value"} <= item.keys() for item in value)
            is_typed = has_types or (kind == "list" and all(isinstance(item, dict) for item in value))
            return [self._value(item if is_typed else {"value": item}, folder, depth + 1) for item in value]
        if kind == "file":  # which is given from the level's folder
            return self._images.path_to(locate(folder, str(value))) if value else ""
        try:
            return _TYPES[kind](value) if kind in _TYPES else value
        except (TypeError, ValueError, OverflowError, AttributeError):
            return value  # whatever needs it says what is wrong with it

    def _class_value(self, entry: Record, folder: Path, depth: int) -> ClassValue:
        kind = printable(entry.get("propertytype") or entry.get("propertyType"))
        if (members := entry.get("members")) is None:  # JSON leaves their types to the class
            declared = {member["name"]: member for member in self._members(kind)}
            members = [
                declared.get(key, {"name": key}) | {"value": one} for key, one in entry["value"].items()
            ]
        value = ClassValue(self._over_defaults(kind, self._values(members, folder, depth), depth))
        value.is_tag = not members
        return value


def spend_copies(quota: Quota, properties: Mapping[str, object]) -> None:
    """Count members at any depth: classes in classes can double at each step."""
    quota.spend(len(properties))
    for value in properties.values():
        if isinstance(value, dict):
            spend_copies(quota, value)


def _find_classes(map_folder: Path) -> tuple[Path, dict[str, Record]]:
    """Take the nearest project that is beside the map, or lists a folder that holds it."""
    here = map_folder.resolve()
    for folder in [here, *here.parents][:_FOLDERS_UP]:
        with suppress(OSError):
            for path in sorted(folder.glob("*.tiled-project")):
                try:
                    with within(path):
                        project = parse_json(read_bytes(path))
                        held = (locate(folder, one).resolve() for one in project.get("folders") or ["."])
                        if folder == here or any(map(here.is_relative_to, held)):
                            types = project.get("propertyTypes") or ()
                            return folder, {printable(t["name"]): t for t in types if t["type"] == "class"}
                except LevelError as error:
                    warnings.warn(f"the defaults of classes are left out: {error}", stacklevel=1)
    return here, {}
