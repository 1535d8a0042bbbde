"""Choosing the test rows, so that they are as new to the network as the user's next rows will be."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mlp_tui.cells.wording import Warn
from mlp_tui.errors import MlpError
from mlp_tui.problem.dataset import Part
from mlp_tui.problem.splits import Indices, Split, front_of, queue_places, strata, stratified_split
from mlp_tui.readers.tables.plan import Plan
from mlp_tui.readers.tables.ties.choice import Ties
from mlp_tui.readers.tables.ties.copies import row_keys
from mlp_tui.readers.tables.ties.likeness import Array, Trait

_STRETCHES = 12  # The test rows of a series count as so many groups, for a score's interval.


def split_rows(plan: Plan, ties: Ties, share: float) -> tuple[Indices, Indices, Split]:
    """The training and the test rows, each in file order."""
    amount = "quarter" if share == 0.25 else f"{100 * share:.3g}%"
    if ties.kind == "random":
        tested = np.zeros(len(plan.labels), bool)
        tested[stratified_split(plan.labels if plan.classes else strata(plan.labels), share)[1]] = True
        why = f"a {amount} of the rows, at random" if share == 0.25 else f"{amount} of the rows, at random"
    else:
        tested = front_of(queue_places(plan.labels, ties.groups, ties.times), share)
        why = f"{ties.why}, so the latest {amount} is for testing" if ties.kind == "time" else ties.why
    tested &= ~plan.wild  # One mistyped quantity would make up the whole error.
    return np.flatnonzero(~tested), np.flatnonzero(tested), Split(ties.kind, why)


def tied(part: Part, ties: Ties, rows: Indices) -> Part:
    """The part that holds these rows of the table, with their groups and times."""
    groups, times = (None if each is None else each[rows] for each in (ties.groups, ties.times))
    if times is not None and ties.drifting:
        groups = stretches(times)
    return replace(part, groups=groups, times=times, group_column=ties.column, drifting=ties.drifting)


def stretches(times: Array) -> Array:
    """Rows that are close in time err together, so each stretch of time is one group."""
    edges = np.sort(times)[np.arange(1, _STRETCHES) * len(times) // _STRETCHES] if len(times) else times
    return np.searchsorted(edges, times, "right")


def check_unseen(train: Part, test: Part, ties: Ties, source: str, warn: Warn) -> None:
    """Refuse test rows that the network will have learned, unless such a table repeats its rows by nature."""
    ours, theirs = (row_keys(_encoded_traits(part)) for part in (train, test))
    learned = pd.Series(theirs).isin(ours).to_numpy()
    # By nature, a test row is about as likely to have a twin in training as a training row is.
    usual = 1.5 * pd.Series(ours).duplicated(keep=False).mean() + 0.02
    problem = f"{learned.sum():,} of the {len(learned):,} rows of {source} are training rows"
    refused = learned.mean() > (0.5 if ties.copied else max(0.1, usual))
    if refused or np.array_equal(np.sort(ours), np.sort(theirs)):
        raise MlpError(f"{problem}, so they would test nothing. Give other rows, or leave --test out.")
    if learned.mean() > (0.02 if ties.copied else usual):
        warn(f"{problem}, which flatters the score.")


def _encoded_traits(part: Part) -> list[Trait]:
    return [Trait(str(position), values) for position, values in enumerate([*part.inputs.T, part.labels])]
