"""What a level is loaded with: the caller's options, over those in a TOML file beside it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ._errors import within
from ._files import use
from ._values import read_text
from .roles.choices import Choice
from .roles.words import COIN, GOAL, HAZARD, LADDER, MOVING, NONE, ONE_WAY, SOLID, SPAWN, plain

CHOICES_FILE = "ecs-platforms.toml"

_ROLES = {role: role for role in (SOLID, ONE_WAY, LADDER, HAZARD, COIN, GOAL, MOVING)} | {"decoration": NONE}
_SETTINGS = ("spawn", "player_scale", "materials", "top_down")


@dataclass(slots=True)
class Options:
    choices: list[Choice] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    def add(self, given: Mapping[str, Any], source: str, shared: bool) -> None:
        """Lay more options over these."""
        for key, value in given.items():
            if value is not None and key in _ROLES:
                self._choose(Choice(_ROLES[key], _names(key, value), source, shared))
            elif value is not None:
                self.settings[key] = _setting(key, value)
            if value is not None and key == SPAWN:
                self.choices = [choice for choice in self.choices if choice.role != SPAWN]
                if isinstance(value, str):
                    self.choices.append(Choice(SPAWN, [self.settings.pop(key)], source, shared))

    def _choose(self, new: Choice) -> None:
        if new.role != NONE and not (new.names and all(name.startswith("+") for name in new.names)):
            self.choices = [choice for choice in self.choices if choice.role != new.role]
        self.choices.append(new)


def _setting(key: str, value: Any) -> Any:
    if key in ("materials", "top_down") and value not in (True, False):
        raise ValueError(f"{key} must be true or false, got {value!r:.60}")
    return value


def _names(key: str, value: Any) -> Sequence[str]:
    names = [value] if isinstance(value, str) else list(value) if hasattr(value, "__iter__") else [value]
    if not all(isinstance(name, str) for name in names):
        raise ValueError(
            f"{key} must be a name or a list of names, such as 'Rock' or 'tile:7', got {value!r:.60}"
        )
    return names


class ChoicesFile:
    """Its top is for every level in its folder, and a table is for the file or the level that it names."""

    def __init__(self, folder: Path) -> None:
        self._common: dict[str, Any] = {}
        self._tables: dict[str, dict[str, Any]] = {}
        if use(folder / CHOICES_FILE).exists():
            with within(CHOICES_FILE):
                self._read(tomllib.loads(read_text(folder / CHOICES_FILE)))

    def options(self, file: Path, level: str) -> Options:
        options = Options()
        options.add(self._common, CHOICES_FILE, shared=True)
        for name in dict.fromkeys(map(plain, (file.stem, file.name, level.rpartition(".")[0], level))):
            options.add(self._tables.get(name, {}), CHOICES_FILE, shared=True)
        return options

    def _read(self, content: dict[str, Any]) -> None:
        self._common = _checked({key: one for key, one in content.items() if not isinstance(one, dict)})
        tables = [(name, table) for name, table in content.items() if isinstance(table, dict)]
        for name, table in tables:  # grows as it goes, because TOML reads [cave.tmx] as a table in a table
            tables += [(f"{name}.{key}", one) for key, one in table.items() if isinstance(one, dict)]
            with within(f"[{name}]"):
                own = _checked({key: one for key, one in table.items() if not isinstance(one, dict)})
            self._tables.setdefault(plain(name), {}).update(own)


def _checked(table: Mapping[str, Any]) -> dict[str, Any]:
    known = {plain(key): key for key in (*_ROLES, *_SETTINGS)}
    for key, value in table.items():
        if plain(key) not in known:
            near = get_close_matches(plain(key), known, 1)
            advice = f"did you mean {known[near[0]]}?" if near else f"they are {', '.join(known.values())}"
            raise ValueError(f"{key!r} is not a choice; {advice}")
        if known[plain(key)] in _ROLES:
            _names(key, value)
        _setting(known[plain(key)], value)
    return {known[plain(key)]: value for key, value in table.items()}
