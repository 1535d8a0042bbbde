"""The recipe `table` against gradient boosting, each with its defaults, on a folder of tables.

The folder has NAME-train.csv.gz and NAME-test.csv.gz for each table, and losses.csv with the columns
name, target and task (classes or number).
"""

import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import mlp_tui

Answers = tuple[list[Any], Any]  # The classes, if any, and the probabilities or values.


class Outcome(NamedTuple):
    loss: float  # Log loss or RMSE.
    error: float | None  # The share of wrong classes.
    seconds: float


def ours(train: pd.DataFrame, test: pd.DataFrame, target: str, classes: bool) -> Answers:
    estimator = mlp_tui.TableClassifier() if classes else mlp_tui.TableRegressor()
    return _answers(
        estimator.fit(train.drop(columns=target), train[target]), test.drop(columns=target), classes
    )


def catboost(train: pd.DataFrame, test: pd.DataFrame, target: str, classes: bool) -> Answers:
    from catboost import CatBoostClassifier, CatBoostRegressor

    words = _text_columns(train, target)
    X, X_test = (rows.drop(columns=target).fillna(dict.fromkeys(words, "missing")) for rows in (train, test))
    kind = CatBoostClassifier if classes else CatBoostRegressor
    booster = kind(verbose=False, allow_writing_files=False, thread_count=_cores())
    return _answers(booster.fit(X, train[target], cat_features=words), X_test, classes)


def lightgbm(train: pd.DataFrame, test: pd.DataFrame, target: str, classes: bool) -> Answers:
    from lightgbm import LGBMClassifier, LGBMRegressor

    rows = pd.concat([train, test]).astype(dict.fromkeys(_text_columns(train, target), "category"))
    rows = rows.drop(columns=target)
    rows.columns = [f"x{number}" for number in range(rows.shape[1])]  # It refuses punctuation in names.
    booster = (LGBMClassifier if classes else LGBMRegressor)(verbose=-1, n_jobs=_cores())
    return _answers(booster.fit(rows[: len(train)], train[target]), rows[len(train) :], classes)


LEARNERS: dict[str, Callable[..., Answers]] = {"mlp-tui": ours, "CatBoost": catboost, "LightGBM": lightgbm}


def suite_table(folder: Path) -> list[tuple[str, ...]]:
    """Rows of a Markdown table. The time is from DataFrames to test answers, encoding included."""
    warnings.simplefilter("ignore")
    tables = list(pd.read_csv(folder / "losses.csv").itertuples())
    for learner in LEARNERS.values():  # Imports and compiling are timed for nobody.
        for classes in (True, False):
            few = pd.DataFrame({"x": np.arange(60) % 7, "z": np.arange(60) % 5, "y": np.arange(60) % 2})
            learner(few, few, "y", classes)
    outcomes = {table.name: _race(folder, table) for table in tables}
    lines = [
        ["Table", *(f"{name}: loss (error rate)" for name in LEARNERS), "Loss against CatBoost", "Seconds"]
    ]
    for name, (own, boosted, _) in outcomes.items():
        cells = [
            f"{each.loss:.5g}" + ("" if each.error is None else f" ({each.error:.1%})")
            for each in outcomes[name]
        ]
        seconds = " / ".join(f"{each.seconds:.1f}" for each in outcomes[name])
        lines.append([name, *cells, f"{own.loss / boosted.loss:.3f}", seconds])
    ratios = [
        geometric_mean(row[at].loss / row[1].loss for row in outcomes.values()) for at in range(len(LEARNERS))
    ]
    totals = [sum(row[at].seconds for row in outcomes.values()) for at in range(len(LEARNERS))]
    speed = (
        f"{' / '.join(f'{total:.1f}' for total in totals)}: **{totals[1] / totals[0]:.1f}x** CatBoost's speed"
    )
    return [
        *lines,
        ["Geometric mean; sum", *(f"{ratio:.3f}" for ratio in ratios), f"**{ratios[0]:.3f}**", speed],
    ]


def _race(folder: Path, table: Any) -> list[Outcome]:
    train, test = (pd.read_csv(folder / f"{table.name}-{part}.csv.gz") for part in ("train", "test"))
    truth, outcomes = test[table.target].to_numpy(), []
    for learner in LEARNERS.values():
        began = time.perf_counter()
        classes, answers = learner(train, test, table.target, table.task == "classes")
        seconds = time.perf_counter() - began
        if classes:
            labels = np.array([classes.index(label) for label in truth])
            chances = answers[np.arange(len(labels)), labels].clip(1e-15)
            outcomes.append(
                Outcome(-np.log(chances).mean(), (answers.argmax(axis=1) != labels).mean(), seconds)
            )
        else:
            outcomes.append(Outcome(np.sqrt(((answers - truth) ** 2).mean()), None, seconds))
    return outcomes


def _answers(estimator: Any, rows: pd.DataFrame, classes: bool) -> Answers:
    return (
        (list(estimator.classes_), estimator.predict_proba(rows))
        if classes
        else ([], estimator.predict(rows))
    )


def _text_columns(rows: pd.DataFrame, target: str) -> list[str]:
    return [name for name in rows if name != target and not pd.api.types.is_numeric_dtype(rows[name])]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
