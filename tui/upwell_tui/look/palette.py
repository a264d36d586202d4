"""The themes. Text is styled by role, and every role that carries meaning also differs in weight or symbol."""

from functools import cache

from rich.style import Style

THEMES = ("dark", "light", "terminal")
COLOURLESS = "none"  # under NO_COLOR
SURFACES = frozenset({"cursor", "resting", "badge", "caret"})  # the roles that show on a blank

# Role: its style in each theme. Numbered colours look the same over SSH, where truecolor is rarely announced.
_ROLES = {
    "base": ("color(252) on color(234)", "color(235) on color(231)", "default on default"),
    "bar": ("color(252) on color(236)", "color(235) on color(254)", "default on default"),
    "cursor": ("color(231) on color(24)", "color(16) on color(153)", "reverse"),
    "resting": ("on color(237)", "on color(254)", "underline"),
    "badge": ("bold color(234) on color(80)", "bold color(231) on color(24)", "bold reverse"),
    "strong": ("bold color(231)", "bold color(16)", "bold"),
    "muted": ("color(247)", "color(241)", "dim"),
    "rule": ("color(240)", "color(249)", "dim"),
    "accent": ("color(80)", "color(24)", "cyan"),
    "chart": ("color(37)", "color(31)", "cyan"),
    "peak": ("color(179)", "color(166)", "yellow"),
    "key": ("bold color(80)", "bold color(24)", "bold cyan"),
    "match": ("bold color(222)", "bold color(130)", "bold yellow"),
    "alert": ("bold color(210)", "bold color(160)", "bold red"),
    "good": ("color(114)", "color(28)", "green"),
    "other": ("color(183)", "color(91)", "magenta"),
    "caret": ("reverse", "reverse", "reverse"),
}


@cache
def style_of(theme: str, roles: tuple[str, ...]) -> Style:
    """Later roles are laid over earlier ones."""
    if theme == COLOURLESS:
        return style_of("terminal", roles).without_color
    position = THEMES.index(theme)
    style = Style.combine(Style.parse(_ROLES[role][position]) for role in roles if role)
    # Under reverse video each colour would become a patch of background.
    return style.without_color + Style(dim=False) if theme == "terminal" and "cursor" in roles else style


def default_theme(colour_system: str | None, colorfgbg: str) -> str:
    """`colorfgbg` is the variable in which some terminals give their colours, such as "0;15" for black on white."""
    if colour_system not in ("256", "truecolor"):
        return "terminal"
    return "light" if colorfgbg.rpartition(";")[2] in ("7", "15") else "dark"
