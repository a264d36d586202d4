"""ASCII stand-ins that fill exactly the cells of what they replace, so that columns stay straight."""

from functools import lru_cache

from rich.cells import split_graphemes

from upwell_tui.plain import to_ascii

_SYMBOLS = dict(zip("▁▂▃▄▅▆▇█░─━│╭╮╰╯●★▲▼▸›·•…", "_-=++**#:-=|++++o*^v>>.o~", strict=True))


@lru_cache(maxsize=4096)
def cell_for_cell(text: str) -> str:
    if text.isascii():
        return text
    graphemes = ((text[start:end], width) for start, end, width in split_graphemes(text)[0])
    return "".join((_SYMBOLS.get(one) or to_ascii(one))[:width].ljust(width) for one, width in graphemes)
