"""Installed fonts for the letters that the charts' own font lacks, such as Korean ones."""

from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

OWN_FONT = "DejaVu Sans"  # it comes with matplotlib


def add_fallback_fonts(figure: Figure) -> str:
    """Give each text the fonts that it needs. Returns the letters that no installed font has."""
    needs = {text: lacking for text in figure.findobj(Text) if (lacking := _lacking(text.get_text()))}
    if not needs:
        return ""
    families, unknown = _fonts_for(frozenset().union(*needs.values()))
    for text in needs:
        text.set_fontfamily([OWN_FONT, *families])
    return unknown


def _lacking(text: str) -> set[str]:
    if text.isascii():
        return set()
    font = font_manager.get_font(font_manager.findfont(OWN_FONT))
    return {letter for letter in text if letter.isprintable() and not font.get_char_index(ord(letter))}


@cache
def _fonts_for(letters: frozenset[str]) -> tuple[tuple[str, ...], str]:
    """Font families that have the letters, and the letters that are left."""
    families, left = [], set(letters)
    for path in _font_files():
        try:
            font = FT2Font(path)
            if found := {letter for letter in left if font.get_char_index(ord(letter))}:
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                left -= found
        except (OSError, RuntimeError):  # damaged, or made of bitmaps
            continue
        if not left:
            break
    return tuple(families), "".join(sorted(left))


def _font_files() -> list[str]:
    """Sans-serif fonts first. matplotlib's own list lacks those installed since it was made."""
    paths = {font.fname for font in font_manager.fontManager.ttflist} | set(font_manager.findSystemFonts())
    names = {path: Path(path).name.lower() for path in paths}
    real = [path for path in paths if "lastresort" not in names[path]]  # which has a box for every letter
    return sorted(real, key=lambda path: ("sans" not in names[path], path))
