"""Where the four panes go. A small screen gives most of its rows to the pane in use, and a line to each other."""

from textual.geometry import Region

TOPICS, RELATED, PROFILE, DOCUMENTS = range(4)
_ROOMY_WIDTH, _ROOMY_HEIGHT = 120, 32
_FEWEST_ROWS_FOR_FOUR = 16
_ROWS_FOR_STACKED_PREVIEWS = 12
_PREVIEW_ROWS = 5
_TALL_PREVIEW_ROWS = 8
_MOST_TOPIC_ROWS = 20
_LEAST_UPPER_ROWS = 16


def is_roomy(area: Region) -> bool:
    return area.width >= _ROOMY_WIDTH and area.height >= _ROOMY_HEIGHT


def arrange(
    area: Region, active: int, *, is_zoomed: bool, is_reading: bool, topic_rows: int, notice_lines: int
) -> list[Region]:
    """A region for each pane, empty for one that is hidden. The last two say what the first pane holds."""
    if is_zoomed or area.height < _FEWEST_ROWS_FOR_FOUR:
        return [area if pane == active else Region() for pane in range(4)]
    if is_roomy(area):
        upper, lower = area.split_horizontal(
            min(area.height // 2, max(2 * topic_rows + notice_lines + 3, _LEAST_UPPER_ROWS))
        )
        return [*upper.split_vertical(area.width * 72 // 100), *lower.split_vertical(area.width * 38 // 100)]
    if active == TOPICS:
        rows = min(topic_rows, max(area.height - 3 - _PREVIEW_ROWS, 0), _MOST_TOPIC_ROWS)
        height = rows + 2 + (min(notice_lines, 2) if rows < topic_rows else min(notice_lines, 3))
        topics, related, rest = _stack(area, height, 1)
        if rest.height >= _ROWS_FOR_STACKED_PREVIEWS:
            return [topics, related, *rest.split_horizontal(min(rest.height // 2 - 1, _TALL_PREVIEW_ROWS))]
        return [topics, related, *rest.split_vertical(area.width * 35 // 100)]
    if active == RELATED:
        topics, middle, documents = _stack(area, 1, area.height - 1 - _PREVIEW_ROWS)
        return [topics, *middle.split_vertical(area.width // 2), documents]
    if active == PROFILE:
        return _stack(area, 1, 1, area.height - 2 - _PREVIEW_ROWS)
    return _stack(area, 1, 0, 0) if is_reading else _stack(area, 1, 1, 1)


def _stack(area: Region, *heights: int) -> list[Region]:
    """Bands of these heights, and then what is left."""
    bands = []
    for height in heights:
        band, area = area.split_horizontal(height)
        bands.append(band)
    return [*bands, area]
