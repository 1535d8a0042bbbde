"""A session's state in words."""

from mlp_tui.options import OPTIONS
from mlp_tui.ui.paint.lines import Line
from mlp_tui.ui.state.session import Session
from mlp_tui.ui.state.worker import Snapshot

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
    if role == "good" and session.snapshot and session.snapshot.diagnosis:  # Reaching the end is no success.
        mark, role = "!", "warn"
    return [(f"{mark} {session.state}", f"bold {role}")]


def trouble(session: Session) -> Line:
    """Why it could not start, or its diagnosis. Empty if all is well."""
    if session.error:
        return [(session.error, "bad")]
    if not (diagnosis := session.snapshot and session.snapshot.diagnosis):
        return []
    name, _, rest = str(diagnosis).partition(": ")
    return [(f"{name}: ", "bold warn"), (rest, "text")]


def spelled_changes(changes: dict[str, str]) -> str:
    labels = {name: OPTIONS[name].label.lower() if name in OPTIONS else name for name in changes}
    return ", ".join(f"{labels[name]} {value}" for name, value in changes.items() if name != "recipe")


def recipe_and_changes(snapshot: Snapshot) -> Line:
    """The recipe, and all that makes this run differ from it."""
    run = snapshot.run
    changes = spelled_changes(run.changes)
    differences = f" with {changes}" if changes else ""
    if run.changed_by_hand:
        differences += ", changed by hand"
    return [(run.recipe, "dim"), (differences, "warn")]


def one_member(count: int) -> Line:
    """A panel's note that it shows only the first member of an ensemble."""
    return [(f"member 1 of {count}", "warn")] if count > 1 else []
