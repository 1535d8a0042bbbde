"""Finding the column that says whose row it is: a patient's, a speaker's, a machine's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlp_tui.cells.tidy import as_numbers, is_text
from mlp_tui.problem.dataset import Column
from mlp_tui.readers.tables.identifiers import is_named_id, is_named_place, is_named_subject
from mlp_tui.readers.tables.ties.likeness import Array, Trait, likeness, mean_likeness, partners_in, some_of

_FEWEST_GROUPS, _FEW_GROUPS = 5, 10  # The fewer, the likelier that new rows come from the same groups.
_ENOUGH_ROWS = 20_000
_END_COLUMNS = 12  # Of a wide table, only the columns at either end are tried.
_CODE = re.compile(r"\D{0,12}\d[\w-]*")
_SUFFIX = re.compile(r"(?<=.)[-_./ ][^-_./ ]+(?:\.[a-zA-Z]\w{1,3})?$")


@dataclass(frozen=True, eq=False)
class Subjects:
    column: str
    groups: Array


class _Evidence:
    """What is known of the groups that a column's values make. `codes` number them, for each of `rows`."""

    def __init__(self, codes: Array, rows: Array, traits: list[Trait], label: Trait) -> None:
        sizes = np.bincount(codes[codes >= 0])
        self.count = len(sizes)
        self.repeated = sizes[sizes > 1].sum() / len(rows)  # The share of the rows that have company.
        rows, codes = rows[codes >= 0], codes[codes >= 0]
        self.small = len(rows) <= 20 * self.count
        self.crowd = self.small and self.count >= 30
        self.together = np.count_nonzero(np.diff(codes)) < 1.1 * self.count  # One group follows another.
        self.own, self.mate, self.neighbour, self.stranger = (rows[each] for each in partners_in(codes))
        self._traits, self._label = traits, label

    def same_label(self, near: Array, far: Array) -> float:
        return likeness(self._label, self.own, near, far)

    def same_features(self, near: Array) -> float:
        return mean_likeness(self._traits, self.own, near, self.stranger)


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
        if not others or is_named_place(column.name):  # The only feature cannot be given up.
            continue
        for names in _readings(cells[column.name], column, rows):
            if _are_subjects(column, names, rows, others, label):
                found.append(Subjects(column.name, group_numbers(names)))
    return min(found, key=_preference, default=None)


def group_numbers(column: pd.Series) -> Array:
    """From 0. A row with a gap is a group of its own."""
    codes, values = pd.factorize(column)
    return np.where(codes < 0, len(values) - 1 + np.cumsum(codes < 0), codes)


def _preference(subjects: Subjects) -> tuple[bool, float]:
    """An id beats a column with slightly fewer groups, such as a height that two subjects share."""
    count = subjects.groups.max() + 1
    return not is_named_subject(subjects.column), count * (0.8 if is_named_id(subjects.column) else 1)


def _readings(cells: pd.Series, column: Column, rows: Array) -> Iterator[pd.Series]:
    """The column, and for ids such as S01_3 also the part before the number of the recording."""
    if column.role == "number":  # Even "163 kg" has a next value.
        cells = pd.Series(as_numbers(cells))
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


def _are_subjects(column: Column, names: pd.Series, rows: Array, traits: list[Trait], label: Trait) -> bool:
    """Grouping gives a column up as a feature. The more it looks like one, the more proof that takes."""
    if len(rows) < len(names) and names.iloc[rows].nunique() > len(rows) / 4:
        # A sample of rows breaks up small groups, so whole groups are sampled.
        rows = np.flatnonzero(group_numbers(names) % (1 + len(names) // len(rows)) == 0)
    codes, values = pd.factorize(names.iloc[rows], sort=not is_text(names))
    person = is_named_subject(column.name)
    no_feature = column.role == "dropped"
    classes = int(label.values.max()) + 1 if label.coded else 1
    if len(values) < max(classes + 1, _FEW_GROUPS if no_feature and not person else _FEWEST_GROUPS):
        return False
    groups = _Evidence(codes, rows, traits, label)
    if groups.repeated < 0.1:
        return False
    if column.role == "number":
        return _numbers_are_subjects(groups)
    if person or (no_feature and is_named_id(column.name)):
        return True
    if no_feature:
        return _names_are_subjects(groups)
    codes_only = is_text(names) and all(_CODE.fullmatch(value) for value in values[:100])
    return _categories_are_subjects(groups, like_ids=codes_only or is_named_id(column.name))


def _names_are_subjects(groups: _Evidence) -> bool:
    """Such a column is no feature anyway, so any clear likeness will do."""
    label = groups.same_label(groups.mate, groups.stranger)
    if groups.repeated < (0.3 if label >= 0.9 else 0.5):
        return False
    return label >= 0.3 or groups.same_features(groups.mate) >= (0.15 if groups.together else 0.3)


def _categories_are_subjects(groups: _Evidence, like_ids: bool) -> bool:
    """A brand shifts the label and a feature or two. A subject fixes the label, or most features."""
    if groups.repeated < 0.5:
        return False
    label = groups.same_label(groups.mate, groups.stranger)
    features = groups.same_features(groups.mate)
    fixes_label = label >= 0.9
    if groups.count < _FEW_GROUPS:
        return like_ids and fixes_label and features >= 0.6
    if groups.crowd and (fixes_label or (label >= 0.3 and features >= 0.25)):
        return True
    if like_ids or groups.together:
        return features >= 0.5 or (fixes_label and (groups.count >= 15 or features >= 0.3))
    if fixes_label:
        return features >= (0.3 if label == 1 else 0.6)
    return groups.small and features >= 0.6


def _numbers_are_subjects(groups: _Evidence) -> bool:
    """A measurement also gathers like rows, but then the rows with the next value are like them too."""
    if groups.repeated < 0.5:
        return False
    label = groups.same_label(groups.mate, groups.neighbour)
    if label >= 0.9 and groups.count >= 25 and groups.same_label(groups.neighbour, groups.stranger) < 0.3:
        return True
    if groups.count < _FEW_GROUPS:
        if not groups.same_label(groups.mate, groups.stranger) >= 0.9:
            return False
        enough = 0.6
    else:
        enough = 0.25 if label >= (0.3 if groups.crowd else 0.9) else 0.6
    within = groups.same_features(groups.mate)
    if within < enough:
        return False
    beside = groups.same_features(groups.neighbour)
    return beside < 0.4 and within - beside >= enough * (1 - beside)
