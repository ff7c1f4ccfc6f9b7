"""Opening any kind of level file, and loading its levels with one set of options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ._atlas import Atlas, Room
from ._model import Layout
from ._options import ChoicesFile, Options
from .ldtk.worlds import open_ldtk
from .roles.choices import AN_OPTION
from .tiled.worlds import LoneMap, TiledWorld


class Source:
    """A file that has been parsed, with the choices that are kept beside it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        is_world = path.suffix.lower() == ".world"
        self.atlas: Atlas = TiledWorld(path) if is_world else open_ldtk(path) or LoneMap(path)
        is_apart = path.suffix.lower() == ".ldtkl"  # it lies in a folder that is named after its project
        self._project = Path(f"{path.absolute().parent}.ldtk") if is_apart else path
        self._choices = ChoicesFile(self._project.parent)

    def read(self, room: Room, given: Mapping[str, Any], shared: bool) -> tuple[Layout, Options]:
        """With `shared`, the options are for all rooms, and may name what this one lacks."""
        layout = self.atlas.read(room)
        options = self._choices.options(self._project, room.name)
        options.add(given, AN_OPTION, shared)
        return layout, options
