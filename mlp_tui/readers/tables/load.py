"""From a table to a dataset to train on, or to a preview of its columns."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mlp_tui.cells.opening import read_table
from mlp_tui.cells.table import Table, table_in_memory
from mlp_tui.cells.tidy import as_numbers, where
from mlp_tui.cells.wording import Warn, listed, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.ams import rescaled
from mlp_tui.problem.dataset import Column, Dataset, Part
from mlp_tui.problem.encoder import check_compound, check_numbers, check_size, encode_cells
from mlp_tui.problem.features import Compound, Encoding, Feature, Number
from mlp_tui.problem.fitting import Rows, fit_category, fit_date, fit_number, fit_pair, wild_values
from mlp_tui.problem.inputs import Columns
from mlp_tui.problem.splits import TEST_SHARE, Split
from mlp_tui.problem.targets import Classes, Quantity, Target
from mlp_tui.readers.tables.for_model import load_for_model, rows_for_model, unheard
from mlp_tui.readers.tables.label_file import with_labels
from mlp_tui.readers.tables.leaks import name_near_leaks
from mlp_tui.readers.tables.plan import Plan, column_weights, make_plan
from mlp_tui.readers.tables.splitting import check_unseen, split_rows, stretches, tied
from mlp_tui.readers.tables.target import DoubtfulTarget
from mlp_tui.readers.tables.ties.choice import Ties, find_ties
from mlp_tui.readers.tables.ties.columns import date_of, label_of
from mlp_tui.readers.tables.ties.order import is_one_round_of_seasons
from mlp_tui.readers.tables.ties.subjects import group_numbers
from mlp_tui.readers.tables.verdicts import columns_without_target

__all__ = ["DoubtfulTarget", "load_for_model", "load_rows", "load_table", "preview_columns", "rows_for_model"]


def load_table(path: Path, options: Options, test_rows: Any = None) -> Dataset:
    warnings: list[str] = []
    table = _read(path, options, warnings.append)
    return _dataset(table, Path(path.name.removesuffix(".gz")).stem, options, warnings, test_rows)


def load_rows(rows: Any, options: Options, test_rows: Any = None, tested: bool = True) -> Dataset:
    """As `load_table`, for a DataFrame, a list of dicts, a dict of lists or a 2-D array.

    Unless it is to be `tested`, every row trains, and the test part is empty.
    """
    warnings: list[str] = []
    table = table_in_memory(_with_text_names(rows), warnings.append)
    return _dataset(table, "table", options, warnings, _with_text_names(test_rows), tested)


def _read(path: Path, options: Options, warn: Warn) -> Table:
    return read_table(
        path,
        warn,
        header=options.header,
        encoding=options.encoding,
        sheet=options.sheet,
        target=options.target,
    )


def _with_text_names(rows: Any) -> Any:
    """A DataFrame's column 3 is the one that pandas calls 3, not the third."""
    return rows.set_axis(list(map(str, rows.columns)), axis=1) if isinstance(rows, pd.DataFrame) else rows


def preview_columns(path: Path, options: Options) -> tuple[tuple[Column, ...], pd.DataFrame]:
    """How each column would be read, and the cells. A doubtful or refused target does not get that role."""
    table = _read(path, options, unheard)
    table, options = _with_label_file(table, options, unheard)
    try:
        plan = make_plan(table, options, unheard)
        return _without_groups(plan, find_ties(plan, options)).columns, table.cells
    except MlpError:
        return columns_without_target(table, options), table.cells


def make_part(plan: Plan, encoding: Encoding, rows: Rows) -> Part:
    labels, events, counts = plan.labels[rows], None, None
    if plan.event_weights:
        every = column_weights(plan.cells[plan.event_weights])
        events = rescaled(every[rows], labels, np.bincount(plan.labels, every))
    if plan.row_weights:
        counts = column_weights(plan.cells[plan.row_weights])[rows]
    inputs = encode_cells(encoding, plan.cells, rows)
    positions = np.arange(len(plan.cells))[rows]
    return Part(inputs, labels, events, counts, cells=plan.cells, positions=positions)


def _with_label_file(table: Table, options: Options, warn: Warn) -> tuple[Table, Options]:
    if options.labels is None:
        return table, options
    table, target = with_labels(table, Path(options.labels), options.target, warn)
    return table, options.changed(target=target)


def _dataset(
    table: Table, name: str, options: Options, warnings: list[str], test_rows: Any, tested: bool = True
) -> Dataset:
    if options.test_labels is not None and options.test is None:
        raise MlpError("--test-labels needs --test, the file of rows that those labels belong to.")
    table, options = _with_label_file(table, options, warnings.append)
    warn, given = warnings.append, options.test is not None or test_rows is not None
    if given and options.test_share is not None:
        raise MlpError("--test gives the test rows, so there is no share to choose. Leave --test-share out.")
    plan = make_plan(table, options, warn)
    ties = find_ties(plan, options)
    plan = _without_groups(plan, ties)
    name_near_leaks(plan.cells, plan.columns, plan.labels, len(plan.classes), warn)
    train = np.arange(len(plan.labels))
    held_out = np.arange(0)
    split = Split("given", "the rows of --test")
    if tested and not given:
        train, held_out, split = split_rows(plan, ties, options.test_share or TEST_SHARE)
        if not len(held_out):
            raise MlpError(
                f"{table.source} has too few rows to hold some back for testing. Add rows, or give --test."
            )
    encoding = _fit(plan, train, options, warn)
    check_size(len(plan.labels), encoding.width)
    target = Classes(plan.classes) if plan.classes else _quantity(plan, encoding.target, train, warn)
    learned = tied(make_part(plan, encoding, train), ties, train)
    if given:
        test = _given_test(Columns(encoding), target, options, test_rows, warn)
        check_unseen(learned, test, ties, options.test or "test", warn)
        test = _with_groups(test, plan, ties, warn)
    else:
        test = tied(make_part(plan, encoding, held_out), ties, held_out)
    notes = tuple(dict.fromkeys(warnings))
    return Dataset(
        name, "table", Columns(encoding), target, learned, test, "table", split, plan.columns, notes
    )


def _without_groups(plan: Plan, ties: Ties) -> Plan:
    """New subjects have new names, so the network is not to learn the old ones, unless the user asks."""
    columns = list(plan.columns)
    for position, column in enumerate(columns):
        if column.name == ties.column and not column.why.startswith("as asked"):
            columns[position] = replace(
                column, role="dropped", why="names the groups that the split keeps whole"
            )
    return replace(plan, columns=tuple(columns))


def _given_test(inputs: Columns, target: Target, options: Options, rows: Any, warn: Warn) -> Part:
    if rows is not None:
        return rows_for_model(rows, inputs, target, Options(), warn)
    wanted = inputs.encoding.target if options.test_labels else None
    reading = Options(
        target=wanted, labels=options.test_labels, header=options.header, encoding=options.encoding
    )
    return load_for_model(Path(options.test), inputs, target, reading, warn)


def _with_groups(test: Part, plan: Plan, ties: Ties, warn: Warn) -> Part:
    """Given test rows, with their subjects if they name them."""
    if ties.drifting:
        test = replace(test, groups=stretches(np.arange(len(test))), drifting=True)
    if ties.column is None or test.rows is None or ties.column not in test.rows:
        return test
    names = test.rows[ties.column]
    if (known := names.isin(plan.cells[ties.column].dropna().unique()).mean()) > 0.1:
        warn(
            f"{known:.0%} of the test rows share their {quoted(ties.column)} with training rows, "
            "so the score may not hold for new ones."
        )
    return replace(test, groups=group_numbers(names))


def _quantity(plan: Plan, name: str, train: Rows, warn: Warn) -> Quantity:
    tame = plan.labels[train][~plan.wild[train]]
    if not plan.wild.any():
        return Quantity.fitted(name, tame)
    warn(
        f"{quoted(name)} is {plan.labels[plan.wild][0]:.6g} on {where(plan.cells[name], plan.wild)}, "
        "far from all its other values. That is taken for a slip, and learned as the nearest usual value."
    )
    return replace(Quantity.fitted(name, tame), bounds=(float(tame.min()), float(tame.max())))


def _name_wild_values(column: pd.Series, number: Number, warn: Warn) -> None:
    values, (floor, ceiling) = as_numbers(column), number.plausible
    if ((values < floor) | (values > ceiling)).any() and (wild := wild_values(values)).any():
        warn(
            f"{quoted(column.name)} is {values[wild][0]:.6g} on {where(column, wild)}, far from all its "
            "other values. Its pull is limited; if it stands for a gap, say so with --missing."
        )


def _fit(plan: Plan, train: Rows, options: Options, warn: Warn) -> Encoding:
    features: list[Feature] = []
    for column in plan.columns:
        cells = plan.cells[column.name]
        if column.role == "number":
            check_numbers(cells, warn)
            number = fit_number(cells, train, plan.signs.get(column.name))
            _name_wild_values(cells, number, warn)
            features.append(number)
        elif column.role == "category" and (category := fit_category(cells, train)).values:
            features.append(category)
        elif column.role in ("date", "pair"):
            compound = (
                _fit_date(plan, column.name, train) if column.role == "date" else fit_pair(cells, train)
            )
            check_compound(compound, cells, warn)
            features.append(compound)
    if not features:
        reasons = [f"{quoted(c.name)}: {c.why}" for c in plan.columns if c.role == "dropped"]
        advice = f" ({listed(reasons, str)}). --number or --category brings one back" if reasons else ""
        raise MlpError(f"No column is left to learn from{advice}.")
    if len(features) == 2 and all(isinstance(feature, Number) for feature in features):
        features = [_as_axis(feature, plan.cells[feature.name], options) for feature in features]
    by_role = {column.role: column.name for column in plan.columns}
    names = tuple(column.name for column in plan.columns)
    missing = tuple(dict.fromkeys(options.missing))
    return Encoding(tuple(features), names, by_role["target"], plan.event_weights, missing)


def _fit_date(plan: Plan, name: str, train: Rows) -> Compound:
    """Within one year, a network would learn the season from the day itself, and so get next year's wrong."""
    date = fit_date(plan.cells[name], train, plan.day_first[name])
    day, *others = date.parts
    has_season = any(part.name.startswith("season") for part in others)
    if has_season and is_one_round_of_seasons(date_of(plan, name), label_of(plan)):
        return replace(date, parts=(replace(others[0], gaps=day.gaps), *others[1:]))
    return date


def _as_axis(feature: Feature, column: pd.Series, options: Options) -> Feature:
    """Two numbers can be drawn on a map and take extra inputs. An input for a few gaps is not worth that."""
    if isinstance(feature, Number) and (options.inputs or np.isnan(as_numbers(column)).mean() < 0.03):
        return replace(feature, gaps=False)
    return feature
