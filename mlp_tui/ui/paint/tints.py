"""Colours that fade towards the paper, for what is weak or in the background."""

from functools import cache

from rich.style import Style

from mlp_tui.ui.paint.look import Look

STEPS = 6


def tint(look: Look, role: str, strength: float) -> Style:
    """From 0, which is faint but still visible, to 1."""
    return _tint(look, role, round(STEPS * strength))


@cache
def _tint(look: Look, role: str, step: int) -> Style:
    if look.coarse:  # Among 16 colours, a faint one would be the paper itself.
        return look.style(role)
    colour = look.colours["paper"].blend(look.colours[role], 0.25 + 0.75 * step / STEPS)
    return look.style(role) + Style(color=colour.rich_color)
