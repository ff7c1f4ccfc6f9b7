"""A pixel font for ASCII and hearts, pygame's own for all else, and fonts of the user's choice."""

import functools
import unicodedata
import warnings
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
_texts = Cache(pixels_in)
_glyphs = Cache(pixels_in)


def render_text(
    text: str, height: float, color: tuple[int, ...], font: str | None = None, folder: Path | None = None
) -> pygame.Surface:
    """Return lines of text whose letters are `height` pixels high, or the nearest that keeps them crisp."""
    file = None if font is None else _font_file(font, Path(folder or "").absolute())
    if file is not None:
        size = max(1, round(height))
        return _texts.fetch((text, size, color, file), lambda: _set_in_font(text, size, color, file))
    scale = max(1, round(round(height) / HEIGHT))
    return _texts.fetch((text, scale, color), lambda: _set_in_pixels(text, scale, color))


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


def _set_in_font(text: str, size: int, color: tuple[int, ...], file: Path) -> pygame.Surface:
    lines = _lines_of(text)
    check_pixels(max(size, max(map(len, lines)) * size // 2), len(lines) * size)  # before any glyph is made
    pygame.font.init()
    font = pygame.Font(file, size)  # not kept, since it would not outlive `pygame.quit`
    widths, spacing = [font.size(line)[0] for line in lines], font.get_linesize()
    surface = transparent(max(widths), (len(lines) - 1) * spacing + max(spacing, font.get_height()))
    for number, line in enumerate(lines):
        if widths[number]:  # SDL_ttf refuses text of no width
            surface.blit(font.render(line, True, "white"), (0, number * spacing))
    surface.fill(color, special_flags=pygame.BLEND_RGBA_MULT)
    return surface


def _takes_room(character: str) -> bool:
    """A joiner or a variation selector has no picture, and an accent that is left over has no letter."""
    return unicodedata.category(character) not in ("Cf", "Mn", "Me")


def _set_in_pixels(text: str, scale: int, color: tuple[int, ...]) -> pygame.Surface:
    texts = _lines_of(text)
    check_pixels(max(map(len, texts)) * WIDTH * scale, len(texts) * LINE * scale)  # before any glyph is made
    lines = [[_glyph(character, scale) for character in line if _takes_room(character)] for line in texts]
    width = max(sum(glyph.width + scale for glyph in line) for line in lines)
    surface = transparent(width, len(lines) * LINE * scale)
    for number, line in enumerate(lines):
        x = 0
        for glyph in line:
            surface.blit(glyph, (x, number * LINE * scale))
            x += glyph.width + scale
    surface.fill(color, special_flags=pygame.BLEND_RGBA_MULT)
    return surface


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
