"""Opening Tiled's files. XML is put into the shape of its JSON, so that one reader serves both."""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .._limits import MAX_NESTING, MAX_OBJECTS, Allowance
from .._model import Members
from .._values import MAX_FILE_BYTES, Record, check_element_count, parse_json, read_text
from .records import typed

_MAX_XML_DEPTH = 4 * MAX_NESTING
_PORTION = 1 << 18  # characters that are parsed between two looks at the depth

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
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


class LinkedFiles:
    """Reads each of a map's tilesets and templates once, by however many paths it is reached."""

    def __init__(self) -> None:
        self._records: dict[object, tuple[int, Record]] = {}
        self._bytes = Allowance(MAX_FILE_BYTES, "bytes of tilesets and templates")

    def read(self, path: Path, expected: str) -> tuple[int, Record]:
        """Return a number that is the file's alone, and what it holds."""
        status = path.stat()
        identity = (
            (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
        )  # some disks have no numbers
        if (identity, expected) not in self._records:
            self._bytes.spend(status.st_size)
            self._records[identity, expected] = len(self._records), read_record(path, expected)
        return self._records[identity, expected]


def _parse_xml(text: str, lines_before: int) -> Element:
    tags = text.count("<")
    check_element_count(tags)
    if tags > MAX_OBJECTS:  # counting is much cheaper than parsing
        Allowance(MAX_OBJECTS, "objects").spend(text.count("<object") - text.count("<objectgroup"))
    builder, parser = TreeBuilder(), expat.ParserCreate()
    document = builder.start("document", {})  # a handle on the tree while it grows

    def refuse(*_: object) -> None:
        line = parser.CurrentLineNumber + lines_before
        raise ValueError(f"line {line}: XML entities and attribute declarations are not allowed")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        for start in range(0, len(text), _PORTION):
            parser.Parse(text[start : start + _PORTION], False)
            _check_depth(document)
        parser.Parse("", True)
    except expat.ExpatError as error:
        line = error.lineno + lines_before
        raise ValueError(f"line {line}: invalid XML ({expat.ErrorString(error.code)})") from None
    return document[0]


def _check_depth(element: Element) -> None:
    """The elements that are still open are each their parent's last."""
    for _ in range(_MAX_XML_DEPTH):
        if not len(element):
            return
        element = element[-1]
    raise ValueError("nested too deeply")


def _convert(element: Element) -> Record:
    record: Record = element.attrib  # the tree is not kept
    if element.tag in ("map", "group"):
        record["layers"] = []
    for child in element:
        tag = child.tag
        if tag == "properties":
            record[tag] = _properties(child)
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
    kind = entry.get("type")
    if kind == "class":
        members = entry.find("properties")
        found = Members({} if members is None else _properties(members))
        found.kind, found.bare, found.has_types = entry.get("propertytype", ""), not found, True
        return found
    if kind == "list":
        return [_value(item) for item in entry]
    return typed(kind, entry.get("value", entry.text or ""))
