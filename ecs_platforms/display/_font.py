"""A pixel font for ASCII and hearts, pygame's own for all else, and fonts of the user's choice."""

import functools
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from ._images import Cache, check_pixels, pixels_in, transparent
from ._pygame import pygame

WIDTH = 5
HEIGHT = 8
LINE = 10
SPACE = 3
# A character, then its rows from the top: each a base-32 digit whose bits are five pixels.
_DRAWINGS = r"""
    AEHHVHHH BUHHUHHU CEHGGGHE DUHHHHHU EVGGUGGV FVGGUGGG GEHGNHHF HHHHVHHH IE44444E J1111HHE KHIKOKIH
    LGGGGGGV MHRLLHHH NHPPLJJH OEHHHHHE PUHHUGGG QEHHHLID RUHHUKIH SFGGE11U TV444444 UHHHHHHE VHHHHAA4
    WHHHLLRH XHHA4AHH YHHA4444 ZV1248GV a00E1FHF bGGUHHHU c00FGGGF d11FHHHF e00EHVGF f34F4444 g00FHHF1E
    hGGUHHHH i4044444 j2022222C k889ACA9 l4444442 m00QLLLL n00UHHHH o00EHHHE p00UHHUGG q00FHHF11 r00BC888
    s00FGE1U t44F4443 u00HHHHF v00HHHA4 w00HHLLA x00HA4AH y00HHHF1E z00V248V 0EHJLPHE 14C4444V 2EH168GV
    3U11E11U 426AIV22 5VGU11HE 6EGGUHHE 7V122444 8EHHEHHE 9EHHF11E !4444404 "AA #AAVAVAA $4FKE5U4 %PP248JJ
    &CIK8LID '44 (2488842 )8422248 *0LEVEL +044V44 ,00000448 -000E .0000004 /11248GG :0040004 ;00400448
    <0248420 =00V0V >0842480 ?EH12404 @EHNLNGE [E88888E \GG84211 ]E22222E ^4AH _0000000V `84 {6448446
    |44444444 }C44244C ~008L2 ♥0AVVE4 ❤0AVVE4
"""
_ROWS = {drawing[0]: [int(row, 32) for row in drawing[1:]] for drawing in _DRAWINGS.split()}
_texts = Cache(pixels_in, 1 << 23)
_glyphs = Cache(pixels_in)


# The width to wrap at, the share of the spare room that is left of a line, the part that is typed so far,
# and whether the picture is only as wide as its lines.
Layout = tuple[int | None, float, str | None, bool]
PLAIN: Layout = None, 0.0, None, False


def render_text(
    text: str,
    height: float,
    color: tuple[int, ...],
    font: str | None = None,
    folder: Path | None = None,
    layout: Layout = PLAIN,
) -> pygame.Surface:
    """Return lines of text whose letters are `height` pixels high, or the nearest that keeps them crisp."""
    file = None if font is None else _font_file(font, Path(folder or "").absolute())
    size = max(1, round(height) if file else round(round(height) / HEIGHT))
    return _texts.fetch((text, size, color, file, layout), lambda: _set(text, size, color, file, layout))


def _set(text: str, size: int, color: tuple[int, ...], file: Path | None, layout: Layout) -> pygame.Surface:
    (width, align, shown, trim), texts = layout, _lines_of(text)
    letter = (max(1, size // 2), size) if file else (WIDTH * size, LINE * size)
    check_pixels(max(1, *map(len, texts)) * letter[0], len(texts) * letter[1])  # before any glyph is made
    face = _FontFace(file, size) if file else _PixelFace(size)
    lines = [line for one in texts for line in _wrapped(one + "\n", face.width_of, width)]
    widths = [face.width_of(_bare(line, width)) for line in lines]
    room = max(widths) if trim else max(*widths, width or 0)
    surface = transparent(room, (len(lines) - 1) * face.spacing + face.height)
    left = math.inf if shown is None else len("\n".join(_lines_of(shown)))  # letters to draw
    for number, (line, wide) in enumerate(zip(lines, widths, strict=True)):
        face.draw(
            surface,
            _bare(line, width)[: int(min(left, len(line)))],
            int((room - wide) * align),
            number * face.spacing,
        )
        left = max(0, left - len(line))
    surface.fill(color, special_flags=pygame.BLEND_RGBA_MULT)
    return surface


def _bare(line: str, width: int | None) -> str:
    return line.removesuffix("\n") if width is None else line.rstrip("\n ")


def _wrapped(line: str, width_of: Callable[[str], int], width: int | None) -> Iterator[str]:
    """Break after spaces or, in a word that is too long, anywhere. The pieces add up to the line."""
    piece = ""
    for word in re.findall(r" *[^ \n]+[ \n]*|[ \n]+", line) if width else [line]:
        if width and piece and width_of(_bare(piece + word, width)) > width:
            yield piece
            piece = ""
        fits = not width or width_of(_bare(word, width)) <= width
        for part in [word] if fits else word:
            if (
                not fits
                and piece.strip()
                and width_of(_bare(piece + part, width)) > (width or 0)
                and part.strip()
            ):
                yield piece
                piece = ""
            piece += part
    yield piece


class _FontFace:
    def __init__(self, file: Path, size: int) -> None:
        pygame.font.init()
        self._font = pygame.Font(file, size)  # not kept, since it would not outlive `pygame.quit`
        self.spacing = self._font.get_linesize()
        self.height = max(self.spacing, self._font.get_height())

    def width_of(self, line: str) -> int:
        return self._font.size(line)[0]

    def draw(self, surface: pygame.Surface, line: str, x: int, y: int) -> None:
        if self.width_of(line):  # SDL_ttf refuses text of no width
            surface.blit(self._font.render(line, True, "white"), (x, y))


class _PixelFace:
    def __init__(self, scale: int) -> None:
        self._scale = scale
        self._glyph = functools.cache(functools.partial(_glyph, scale=scale))
        self.spacing = self.height = LINE * scale

    def width_of(self, line: str) -> int:
        return sum(self._glyph(character).width + self._scale for character in line if _takes_room(character))

    def draw(self, surface: pygame.Surface, line: str, x: int, y: int) -> None:
        for glyph in map(self._glyph, filter(_takes_room, line)):
            surface.blit(glyph, (x, y))
            x += glyph.width + self._scale


@functools.lru_cache(maxsize=256)
def _font_file(font: str, folder: Path) -> Path | None:
    """Return the file that a path or a system font's name stands for; or, after one warning, None."""
    pygame.font.init()
    file = folder / font
    try:
        if not file.is_file() and not file.suffix and (installed := pygame.font.match_font(font)):
            file = Path(installed)
        if not file.is_file():
            raise ValueError("there is no such file, and no such font is installed")
        pygame.Font(file, HEIGHT).size("a")
    except (OSError, ValueError, pygame.error) as error:
        warnings.warn(f"drawing the pixel font in place of {file}: {error}", stacklevel=1)
        return None
    return file


def _lines_of(text: str) -> list[str]:
    """Accents are joined to their letters, and control characters become spaces."""
    lines = unicodedata.normalize("NFC", text).replace("\r\n", "\n").expandtabs(4).split("\n")
    return [
        "".join(" " if unicodedata.category(one) in ("Cc", "Cs") else one for one in line) for line in lines
    ]


def _takes_room(character: str) -> bool:
    """A joiner or a variation selector has no picture, and an accent that is left over has no letter."""
    return unicodedata.category(character) not in ("Cf", "Mn", "Me")


def _glyph(character: str, scale: int) -> pygame.Surface:
    return _glyphs.fetch((character, scale), lambda: _draw_glyph(character, scale))


def _draw_glyph(character: str, scale: int) -> pygame.Surface:
    if character == " " or not character.isprintable():
        return transparent(SPACE * scale, 1)
    if character not in _ROWS:
        pygame.font.init()
        font = pygame.Font(None, 13 * scale)
        return font.render(character, False, "white") if font.size(character)[0] else transparent(0, 1)
    glyph = transparent(WIDTH * scale, HEIGHT * scale)
    for y, row in enumerate(_ROWS[character]):
        for x in range(WIDTH):
            if row & (16 >> x):
                glyph.fill("white", (x * scale, y * scale, scale, scale))
    used = glyph.get_bounding_rect()
    return glyph.subsurface(used.x, 0, used.width, glyph.height)
