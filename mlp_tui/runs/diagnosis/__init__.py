"""What went wrong with a run, in one line, with what to try. A healthy run gets none."""

from mlp_engine.frames import Frame
from mlp_tui.problem.dataset import Dataset
from mlp_tui.runs.diagnosis.finding import Diagnosis
from mlp_tui.runs.diagnosis.gradients import diverged, exploding, vanishing
from mlp_tui.runs.diagnosis.held_out import at_baseline, overfitting, rare_class_missed
from mlp_tui.runs.diagnosis.stalls import badly_paced, dead_neurons, not_separable, short_of_the_goal, stuck

__all__ = ["Diagnosis", "diagnose"]

# A cause comes before what it leads to: exploding gradients kill neurons, and then the run is stuck.
_CHECKS = (
    not_separable,
    exploding,
    vanishing,
    dead_neurons,
    stuck,
    overfitting,
    rare_class_missed,
    at_baseline,
    badly_paced,
    short_of_the_goal,
)


def diagnose(frame: Frame, dataset: Dataset) -> Diagnosis | None:
    if frame.status == "diverged":
        return diverged(frame, dataset)
    if frame.status == "learned" or not frame.epoch:
        return None
    return next(filter(None, (check(frame, dataset) for check in _CHECKS)), None)
