"""What an interface is made of. Lengths are in world pixels, and one entity may have several parts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from . import _checks
from ._notices import Watched
from ._types import Color, FilePath, Loose
from .sprites import plain_area, plain_color, plain_font, plain_path

ALIGNS: Final = {"left": 0.0, "center": 0.5, "right": 1.0}
# Each point of a box, as shares of its width and its height.
SIDES: Final = {
    "top left": (0.0, 0.0),
    "top": (0.5, 0.0),
    "top right": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottom left": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottom right": (1.0, 1.0),
}


@dataclass(slots=True)
class Text(Watched):
    """Lines of text, with their top-left at the entity's `Position`."""

    text: Loose[object]  # shown as `str` gives it, so a score may stay a number
    size: float = field(default=8.0, kw_only=True)  # a letter's height, in world pixels
    color: Loose[Color] = field(default="white", kw_only=True)
    z: float = field(default=0.0, kw_only=True)
    # Placed from the view's top-left, over all else.
    on_screen: Loose[bool] = field(default=False, kw_only=True)
    # A font file's path or a system font's name.
    font: Loose[FilePath | None] = field(default=None, kw_only=True)
    width: Loose[float | None] = field(default=None, kw_only=True)  # at which lines wrap
    align: Loose[str] = field(default="left", kw_only=True)  # or "center" or "right"
    shadow: Loose[Color | None] = field(default=None, kw_only=True)
    speed: float = field(default=0.0, kw_only=True)  # letters typed in a second; 0 shows all at once

    _typed: float = field(default=0.0, init=False, repr=False, compare=False)  # letters
    _typing: Any = field(default=None, init=False, repr=False, compare=False)  # the text that those are of

    def __post_init__(self) -> None:
        self.size = _checks.positive("Text.size", self.size)
        self.color = plain_color(self.color, "Text.color")
        self.z = _checks.finite("Text.z", self.z)
        self.font = plain_font(self.font)
        self.width = _optional_length("Text.width", self.width)
        _checks.one_of("Text.align", self.align, ALIGNS)
        self.shadow = _optional_color("Text.shadow", self.shadow)
        self.speed = _checks.amount("Text.speed", self.speed)

    @property
    def shown(self) -> str:
        """The part of the text that is typed so far."""
        text = str(self.text)
        if self.speed == 0.0:
            return text
        return text[: int(self._typed + 1e-9)] if self._typing == text else ""

    @property
    def finished(self) -> bool:
        """Whether all of the text is typed."""
        return self.speed == 0.0 or len(self.shown) == len(str(self.text))

    def finish(self) -> None:
        """Type the rest at once."""
        self._typing = str(self.text)
        self._typed = float(len(self._typing))

    def _check_progress(self) -> None:
        _checks.amount("Text._typed", self._typed)


@dataclass(slots=True)
class Panel(Watched):
    """A box behind the entity's other parts. A side that is None fits them."""

    width: Loose[float | None] = None
    height: Loose[float | None] = None
    color: Loose[Color] = field(default="#14121f", kw_only=True)
    border: Loose[Color | None] = field(default="white", kw_only=True)
    image: Loose[FilePath | None] = field(default=None, kw_only=True)  # in place of the color and the border
    area: Loose[Sequence[float] | None] = field(default=None, kw_only=True)  # the part of the image to use
    # The size of the image's corners, which do not stretch; None for a third of it.
    corner: Loose[float | None] = field(default=None, kw_only=True)
    padding: float = field(default=6.0, kw_only=True)  # around the other parts
    z: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        self.width = None if self.width is None else _checks.amount("Panel.width", self.width)
        self.height = None if self.height is None else _checks.amount("Panel.height", self.height)
        self.color = plain_color(self.color, "Panel.color")
        self.border = _optional_color("Panel.border", self.border)
        self.image = plain_path(self.image, "Panel.image")
        self.area = plain_area(self.area, "Panel.area")
        self.corner = None if self.corner is None else _checks.whole("Panel.corner", self.corner, 0)
        self.padding = _checks.amount("Panel.padding", self.padding)
        self.z = _checks.finite("Panel.z", self.z)


@dataclass(slots=True)
class Bar(Watched):
    """A bar that is filled from the left by the share `value` of `most`."""

    value: float
    most: float = 1.0
    width: float = field(default=32.0, kw_only=True)
    height: float = field(default=4.0, kw_only=True)
    color: Loose[Color] = field(default="tomato", kw_only=True)
    back: Loose[Color] = field(default="#14121f", kw_only=True)  # of the empty part and the rim
    z: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        self.value = _checks.finite("Bar.value", self.value)
        self.most = _checks.not_negative("Bar.most", self.most)
        self.width = _checks.amount("Bar.width", self.width)
        self.height = _checks.amount("Bar.height", self.height)
        self.color = plain_color(self.color, "Bar.color")
        self.back = plain_color(self.back, "Bar.back")
        self.z = _checks.finite("Bar.z", self.z)


@dataclass(slots=True)
class Icon(Watched):
    """A picture to the left of the entity's other parts, or a row of `count` of them."""

    image: Loose[FilePath]
    area: Loose[Sequence[float] | None] = field(default=None, kw_only=True)  # the part of the image to show
    count: float = field(default=1.0, kw_only=True)
    most: float = field(default=0.0, kw_only=True)  # the row is filled up to so many with `empty`
    # The part of the image for those; None for a faint `area`.
    empty: Loose[Sequence[float] | None] = field(default=None, kw_only=True)
    z: float = field(default=0.0, kw_only=True)

    def __post_init__(self) -> None:
        self.image = plain_path(self.image or 0, "Icon.image")
        self.area = plain_area(self.area, "Icon.area")
        self.count = _checks.within("Icon.count", self.count, -_checks.LIMIT, 1000.0)
        self.most = _checks.within("Icon.most", self.most, 0.0, 1000.0)
        self.empty = plain_area(self.empty, "Icon.empty")
        self.z = _checks.finite("Icon.z", self.z)


@dataclass(slots=True)
class Choice(Watched):
    """A list on the screen. A player's `Controls` move its mark, and choose with `jump`, even in a pause."""

    options: Loose[Sequence[object]]  # each is shown as `str` gives it
    player: Loose[int | None] = field(default=None, kw_only=True)  # None for the default player
    selected: Loose[int] = field(default=0, kw_only=True)  # the row that has the mark
    disabled: Loose[Collection[int]] = field(default=(), kw_only=True)  # the rows that cannot be chosen
    size: float = field(default=8.0, kw_only=True)  # a letter's height
    color: Loose[Color] = field(default="white", kw_only=True)
    accent: Loose[Color] = field(default="gold", kw_only=True)  # of the row that has the mark
    font: Loose[FilePath | None] = field(default=None, kw_only=True)
    z: float = field(default=0.0, kw_only=True)

    _rank: int = field(
        default=0, init=False, repr=False, compare=False
    )  # higher if newer; 0 before its first tick

    def __post_init__(self) -> None:
        self._check()
        if self.selected in self.disabled:
            self.selected = self._next(1)

    def _check(self) -> None:
        options: Any = self.options
        disabled: Any = self.disabled
        if isinstance(options, (str, set, frozenset)) or not hasattr(options, "__iter__"):
            raise TypeError(f'Choice.options must be a list, such as ["Yes", "No"], got {options!r:.80}')
        if not hasattr(disabled, "__iter__"):
            raise TypeError(f"Choice.disabled must be a list of the rows' numbers, got {disabled!r:.80}")
        self.options = tuple(options)  # so that an edit in place cannot go unnoticed
        if len(self.options) == 0:
            raise ValueError("Choice.options must hold at least one row")
        self.disabled = tuple(sorted({_row("Choice.disabled", one) for one in disabled}))
        self.selected = min(_row("Choice.selected", self.selected), len(self.options) - 1)
        self.player = None if self.player is None else _checks.entity_id("Choice.player", self.player)
        self.size = _checks.positive("Choice.size", self.size)
        self.color = plain_color(self.color, "Choice.color")
        self.accent = plain_color(self.accent, "Choice.accent")
        self.font = plain_font(self.font)
        self.z = _checks.finite("Choice.z", self.z)

    def _next(self, step: int) -> int:
        """Return the first row in a direction that can be chosen, or else the present one."""
        count, selected = len(self.options), int(self.selected)
        for distance in range(1, count):
            row = (selected + step * distance) % count
            if row not in self.disabled:
                return row
        return selected


@dataclass(slots=True)
class Anchor(Watched):
    """Lays the entity's parts against a side of the view, or of its parent. `Position` shifts them."""

    side: Loose[str] = "top left"  # or "top", "top right", "left", "center" and so on

    def __post_init__(self) -> None:
        _checks.one_of("Anchor.side", self.side, SIDES)


def is_constant(value: object) -> bool:
    """Whether its text can change only by a write, which gives notice."""
    return value is None or isinstance(value, (str, int, float))


def _row(name: str, value: Any) -> int:
    if _checks.is_flag(value):
        raise TypeError(f"{name} takes the numbers of rows, from 0, got {value!r}")
    return _checks.whole(name, value, 0)


def _optional_length(name: str, value: Any) -> Any:
    return None if value is None else _checks.length(name, value)


def _optional_color(name: str, value: Any) -> Any:
    return None if value is None else plain_color(value, name)
