"""Draw the cut-off chart of docs/characteristic.md.

Usage: python scripts/chart_cutoffs.py > docs/images/cutoffs.svg
"""

from collections.abc import Iterator
from math import log10

import numpy as np

from upwell.characteristic import cutoff

MEDLINE = 11_853_237
COLOURS = {100: "#0072b2", 1000: "#009e73", 10_000: "#d55e00", 100_000: "#882255"}  # by the literature's size
FIRST_DECADE, LAST_DECADE = 1, 6  # of F
WIDTH, HEIGHT, LEFT, TOP = 300, 240, 65, 35


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "black") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def line(points: list[tuple[float, float]], colour: str = "#ddd", width: int = 1) -> str:
    path = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def panel(left: int, title: str, measure: str, decades: int) -> Iterator[str]:
    def x(F: float) -> float:
        return left + WIDTH * (log10(F) - FIRST_DECADE) / (LAST_DECADE - FIRST_DECADE)

    def y(value: float) -> float:
        return TOP + HEIGHT * (1 - log10(value) / decades)

    yield text(left + WIDTH / 2, TOP - 15, title)
    yield text(left + WIDTH / 2, TOP + HEIGHT + 36, f"F, of {MEDLINE:,} documents")
    for F in (10**n for n in range(FIRST_DECADE, LAST_DECADE + 1)):
        yield line([(x(F), TOP), (x(F), TOP + HEIGHT)]) + text(x(F), TOP + HEIGHT + 17, f"{F:,}")
    for value in (10**n for n in range(decades + 1)):
        yield line([(left, y(value)), (left + WIDTH, y(value))]) + text(left - 6, y(value) + 4, f"{value:,}", "end")
    frequencies = np.logspace(FIRST_DECADE, LAST_DECADE, 120).round().astype(int).tolist()
    for size, colour in COLOURS.items():
        yield line([(x(F), y(getattr(cutoff(F, size, MEDLINE), measure))) for F in frequencies], colour, 2)


def main() -> None:
    print('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 790 350" font-family="sans-serif" font-size="12">')
    print('<rect width="790" height="350" fill="white"/>')
    print(*panel(LEFT, "Least count in the literature", "documents", 4), sep="\n")
    print(*panel(2 * LEFT + WIDTH + 20, "Least ratio to the expected count", "ratio", 5), sep="\n")
    print(text(LEFT + 180, 338, "Documents in the literature:", "end"))
    for n, (size, colour) in enumerate(COLOURS.items()):
        print(text(LEFT + 200 + 85 * n, 338, f"— {size:,}", "start", colour))
    print("</svg>")


if __name__ == "__main__":
    main()
