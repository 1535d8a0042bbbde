"""The app's last act, once the terminal is restored: keep what is unsaved, and say what happened."""

from collections.abc import Collection, Sequence
from pathlib import Path

from mlp_tui.ui.state.bench import Bench
from mlp_tui.ui.state.saver import Saver


def save_and_sum_up(benches: Collection[Bench], saver: Saver, reports: Sequence[Path]) -> list[str]:
    for bench in benches:
        bench.leave()
    saver.wait()
    last_runs = [bench.subject for bench in benches if bench.subject]
    summed_up = {session.keeper.path for session in last_runs if session.keeper}
    lines = [f"Kept {path}" for path in saver.kept if path not in summed_up and path.exists()]
    lines += [f"Wrote {page}" for page in reports]
    lines += [line for session in last_runs for line in session.summary()]
    lines += [f"Not saved: {fault}" for fault in saver.faults]
    return lines
