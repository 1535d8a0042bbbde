"""Finding the column that says whose row it is: a patient's, a speaker's, a machine's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlp_tui.cells.tidy import is_text
from mlp_tui.problem.dataset import Column
from mlp_tui.readers.tables.identifiers import is_named_id, is_named_place, is_named_subject
from mlp_tui.readers.tables.ties.likeness import Array, Trait, likeness, mean_likeness, some_of

_FEWEST_GROUPS, _FEW_GROUPS = 5, 10  # The fewer, the likelier that new rows come from the same groups.
_ENOUGH_ROWS = 20_000
_END_COLUMNS = 12  # Of a wide table, only the columns at either end are tried.
_CODE = re.compile(r"\D{0,12}\d[\w-]*")
_SUFFIX = re.compile(r"(?<=.)[-_./ ][^-_./ ]+(?:\.[a-zA-Z]\w{1,3})?$")


@dataclass(frozen=True, eq=False)
class Subjects:
    column: str
    groups: Array
    lasting: bool  # Whether they are people, or each keeps its label: then new rows mean new subjects.


class _Partners(NamedTuple):
    """Rows that share their group, each with a row of that group, of the next group, and of any."""

    own: Array
    mate: Array
    neighbour: Array
    stranger: Array


def find_subjects(
    cells: pd.DataFrame, columns: list[Column], traits: list[Trait], label: Trait
) -> Subjects | None:
    """Of several such columns, the one with the fewest groups: a patient's rows include each visit's."""
    if len(columns) > 2 * _END_COLUMNS:
        middle = [column for column in columns[_END_COLUMNS:-_END_COLUMNS] if is_named_id(column.name)]
        columns = columns[:_END_COLUMNS] + middle[:_END_COLUMNS] + columns[-_END_COLUMNS:]
    rows, found = some_of(np.arange(len(cells)), _ENOUGH_ROWS), []
    for column in columns:
        others = [trait for trait in traits if trait.name != column.name]
        if not others:  # The only feature cannot be given up.
            continue
        for names in _readings(cells[column.name], column, rows):
            if (lasting := _judge(column, names, rows, others, label)) is not None:
                found.append(Subjects(column.name, group_numbers(names), lasting))
    return min(found, key=lambda each: (not is_named_subject(each.column), each.groups.max()), default=None)


def group_numbers(column: pd.Series) -> Array:
    """From 0. A row with a gap is a group of its own."""
    codes, values = pd.factorize(column)
    return np.where(codes < 0, len(values) - 1 + np.cumsum(codes < 0), codes)


def _readings(cells: pd.Series, column: Column, rows: Array) -> Iterator[pd.Series]:
    """The column, and for ids such as S01_3 also the part before the number of the recording."""
    if not is_text(cells):
        if cells.dtype.kind != "f" or not (cells.iloc[rows] % 1 > 0).any():
            yield cells
        return
    yield cells
    if column.role == "dropped" and cells.iloc[rows].is_unique:
        words = cells.cat.categories
        if all(_SUFFIX.search(word) and re.search(r"\d", word) for word in words[:100]):
            codes, stems = pd.factorize(np.array([_SUFFIX.sub("", word) for word in words], object))
            yield pd.Series(pd.Categorical.from_codes(np.append(codes, -1)[cells.cat.codes], pd.Index(stems)))


def _judge(column: Column, names: pd.Series, rows: Array, traits: list[Trait], label: Trait) -> bool | None:
    """None unless the names are those of subjects. If they are, whether the subjects are `lasting`."""
    if len(rows) < len(names) and names.iloc[rows].nunique() > len(rows) / 4:
        # A sample of rows breaks up small groups, so whole groups are sampled.
        rows = np.flatnonzero(group_numbers(names) % (1 + len(names) // len(rows)) == 0)
    codes, values = pd.factorize(names.iloc[rows], sort=not is_text(names))
    person, anonymous = is_named_subject(column.name), column.role == "dropped"
    classes = int(label.values.max()) + 1 if label.coded else 1
    fewest = _FEW_GROUPS if anonymous and not person else _FEWEST_GROUPS
    if len(values) < max(fewest, classes + 1):
        return None
    sizes = np.bincount(codes[codes >= 0])
    repeated = sizes[sizes > 1].sum() / len(rows)
    if repeated < 0.1:
        return None
    rows, codes = rows[codes >= 0], codes[codes >= 0]
    partners = _Partners(*(rows[each] for each in partners_in(codes)))
    together = int(np.count_nonzero(np.diff(codes))) < 1.1 * len(values)
    crowd = len(values) >= 30 and len(rows) <= 20 * len(values)  # Many groups, of few rows each.
    if column.role == "number":
        few = len(values) < _FEW_GROUPS
        return _judge_numbers(partners, few, crowd, together, traits, label) if repeated >= 0.5 else None

    same_label = likeness(label, partners.own, partners.mate, partners.stranger)
    lasting = person or same_label >= 0.9
    named = is_named_id(column.name) and not is_named_place(column.name)
    if person or (named and anonymous):
        return lasting
    if repeated < (0.3 if anonymous and lasting else 0.5):
        return None
    same_features = mean_likeness(traits, partners.own, partners.mate, partners.stranger)
    coded = is_text(names) and all(_CODE.fullmatch(value) for value in values[:100])
    # Grouping by a column gives it up as a feature, so the more it looks like one, the more proof it takes.
    if anonymous:
        subjects = max(same_features, same_label) >= 0.3 or (same_features >= 0.15 and together)
    elif len(values) < _FEW_GROUPS:
        subjects = (named or coded) and lasting and same_features >= 0.6
    elif crowd and (lasting or (same_label >= 0.3 and same_features >= 0.25)):
        subjects = True
    elif named or coded or together:
        subjects = same_features >= 0.5 or (lasting and len(values) >= 15)
    elif label.coded and same_label == 1 and len(values) >= 15:
        subjects = same_features >= 0.3
    else:
        subjects = same_features >= 0.6 and (lasting or len(rows) <= 20 * len(values))
    return lasting if subjects else None


def _judge_numbers(
    partners: _Partners, few: bool, crowd: bool, together: bool, traits: list[Trait], label: Trait
) -> bool | None:
    """A measurement also gathers like rows, but then the rows with the next value are like them too."""
    own, mate, neighbour, stranger = partners
    same_label = likeness(label, own, mate, neighbour)
    lasting = same_label >= 0.9
    if lasting and crowd and together and likeness(label, own, neighbour, stranger) < 0.3:
        return True
    if few and not likeness(label, own, mate, stranger) >= 0.9:
        return None
    enough = 0.25 if not few and (lasting or (crowd and same_label >= 0.3)) else 0.6
    alike = mean_likeness(traits, own, mate, stranger)
    if alike < enough:
        return None
    smooth = mean_likeness(traits, own, neighbour, stranger)
    return lasting if smooth < 0.4 and alike - smooth >= enough * (1 - smooth) else None


def partners_in(codes: Array) -> tuple[Array, Array, Array, Array]:
    generator = np.random.default_rng(0)
    order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
    starts = sizes.cumsum() - sizes
    at = some_of(np.flatnonzero(sizes[codes[order]] > 1))
    group = codes[order[at]]
    mate = starts[group] + (at - starts[group] + generator.integers(1, sizes[group])) % sizes[group]
    beside = np.where(group + 1 < len(sizes), group + 1, group - 1)
    neighbour = starts[beside] + generator.integers(sizes[beside])
    return order[at], order[mate], order[neighbour], generator.integers(len(codes), size=len(at))
