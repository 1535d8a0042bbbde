"""A session's state in words."""

from mlp_tui.ui.lines import Line
from mlp_tui.ui.session import Session

STARTING = "Starting. A first launch spends a few seconds compiling the engine, once."
_BADGES = {
    "starting": ("…", "dim"),
    "failed": ("✗", "bad"),
    "learning": ("▸", "accent"),
    "paused": ("■", "warn"),
    "stopped": ("■", "text"),
    "finished": ("✓", "good"),
    "learned": ("✓", "good"),
    "stopped early": ("✓", "good"),
    "gave up": ("✗", "bad"),
    "diverged": ("✗", "bad"),
}


def badge(session: Session) -> Line:
    mark, role = _BADGES[session.state]
    return [(f"{mark} {session.state}", f"bold {role}")]


def trouble(session: Session) -> Line:
    """Why it could not start, or its diagnosis. Empty if all is well."""
    if session.error:
        return [(session.error, "bad")]
    if not (diagnosis := session.snapshot and session.snapshot.diagnosis):
        return []
    name, _, rest = str(diagnosis).partition(": ")
    return [(f"{name}: ", "bold warn"), (rest, "text")]
