"""Each named dataset's published features, label rule and split."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.cleaning import with_gaps
from mlp_tui.cells.opening import read_table
from mlp_tui.cells.spelling import positions_in
from mlp_tui.cells.tidy import as_numbers
from mlp_tui.cells.wording import Warn, listed
from mlp_tui.errors import MlpError
from mlp_tui.options import Group, Options
from mlp_tui.problem.ams import rescaled
from mlp_tui.problem.dataset import Dataset, Role
from mlp_tui.problem.features import Encoding, Feature
from mlp_tui.problem.fitting import fit_category, fit_published
from mlp_tui.problem.inputs import Columns
from mlp_tui.problem.splits import Indices, Split, stratified_split
from mlp_tui.problem.targets import Classes
from mlp_tui.readers.named.sources import Source
from mlp_tui.readers.named.subsets import balanced_images, check_has_subset, subset_rows
from mlp_tui.readers.tables.load import load_table, make_part
from mlp_tui.readers.tables.plan import Plan, column_weights
from mlp_tui.readers.tables.roles import describe

_CLOTHES = (
    "T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Boot",
)  # fmt: skip
_HIGGS_MISSING = ("-999",)
_HIGGS_TOTALS = np.array([411_000.0, 692.0])  # Background and signal in the whole file.
_RESONANCES = {"J/psi": (2.8, 3.4), "Upsilon": (9, 11), "Z": (60, 120)}  # Mass in GeV.
_FOREST_COLUMNS = (
    *("elevation", "aspect", "slope", "water_distance", "water_height", "road_distance"),
    *("shade_9am", "shade_noon", "shade_3pm", "fire_distance"),
    *(f"wilderness_{number}" for number in range(1, 5)),
    *(f"soil_{number}" for number in range(1, 41)),
    "cover_type",
)


@dataclass(frozen=True, eq=False)
class PublishedTable:
    """A table, and how its publication read it."""

    cells: pd.DataFrame
    published_rows: int
    target: str
    classes: tuple[str, ...]
    numbers: Sequence[str]
    categories: Sequence[str] = ()
    number_fills: dict[str, float] = field(default_factory=dict)
    category_fills: dict[str, str] = field(default_factory=dict)
    weight: str | None = None
    missing: tuple[str, ...] = ()
    split: tuple[Indices, Indices] | None = None  # None for the stratified one.
    recipe: str = "table"


def read_source(source: Source, options: Options) -> Dataset:
    files = source.files()
    if source.name == "penguins" and not options.balanced:  # An ordinary table, so every option applies.
        target = options.target or (None if options.labels else "species")
        return load_table(files[0], options.changed(target=target))
    if options.balanced:
        check_has_subset(source.name)
    if options.only(Group.READING, Group.SPLITTING).given.keys() - {"balanced"}:
        raise MlpError(
            f"{source.name} is read as it was published, so it takes no table options. "
            f"To read it your own way, give its file: {files[0]}"
        )
    if source.name == "fashion_mnist":
        from mlp_tui.readers.images.idx import read_idx_folder

        images = read_idx_folder(source.folder, source.name)
        if len(images.classes) == len(_CLOTHES):
            images = replace(images, target=Classes(_CLOTHES))
        return balanced_images(images) if options.balanced else images
    warnings: list[str] = []
    missing = _HIGGS_MISSING if source.name == "higgsml" else ()
    tables = [with_gaps(read_table(path, warnings.append, encoding="utf-8").cells, missing) for path in files]
    try:
        return _dataset(source.name, _TABLES[source.name](*tables), options.balanced, warnings)
    except KeyError as error:
        raise MlpError(
            f"The file in {source.folder} is not {source.name} as published: its columns differ. "
            f"Delete it and run `mlp-tui datasets download {source.name}`."
        ) from error


def _titanic(cells: pd.DataFrame) -> PublishedTable:
    order = np.random.RandomState(42).permutation(len(cells))
    tested = math.ceil(len(cells) / 5)
    return PublishedTable(
        cells.rename(columns=str.lower),
        891,
        "survived",
        ("0", "1"),
        numbers=("age", "sibsp", "parch", "fare"),
        categories=("pclass", "sex", "embarked"),
        number_fills={"age": 28.0},
        category_fills={"embarked": "S"},
        split=(order[tested:], order[:tested]),
        recipe="titanic",
    )


def _banknote(cells: pd.DataFrame) -> PublishedTable:
    names = ("variance", "skewness", "curtosis", "entropy", "class")
    return PublishedTable(_with_names(cells, names), 1372, "class", ("0", "1"), names[:-1])


def _covertype(cells: pd.DataFrame) -> PublishedTable:
    *features, target = _FOREST_COLUMNS
    return PublishedTable(_with_names(cells, _FOREST_COLUMNS), 581_012, target, tuple("1234567"), features)


def _wine_quality(red: pd.DataFrame, white: pd.DataFrame) -> PublishedTable:
    cells = pd.concat([red, white[red.columns]])
    grades = ("up to 5", "6", "from 7")
    quality = as_numbers(cells["quality"])
    cells["grade"] = _classified([quality <= 5, quality == 6, quality >= 7], grades)
    return PublishedTable(cells, 6497, "grade", grades, list(red.columns.drop("quality")))


def _dimuon(cells: pd.DataFrame) -> PublishedTable:
    mass, classes = as_numbers(cells["M"]), tuple(_RESONANCES)
    resonance = _classified([(low <= mass) & (mass <= high) for low, high in _RESONANCES.values()], classes)
    features = [name + muon for muon in "12" for name in ("E", "px", "py", "pz", "pt", "eta", "phi", "Q")]
    return PublishedTable(
        cells.assign(resonance=resonance)[resonance.notna()], 26_911, "resonance", classes, features
    )


def _higgsml(cells: pd.DataFrame) -> PublishedTable:
    """In `KaggleSet`, t marks the challenge's training rows, b and v its test rows, and u those unused."""
    classes = ("b", "s")
    whole = cells["KaggleSet"].isin(["b", "v"]).any()
    labels = positions_in(classes, cells["Label"])
    weights = column_weights(cells["Weight"])
    totals = np.bincount(labels.clip(0), weights) if whole else _HIGGS_TOTALS
    used = (cells["KaggleSet"] != "u").to_numpy() & (labels >= 0)
    cells = cells[used].assign(Weight=rescaled(weights[used], labels[used], totals))
    trains = (cells["KaggleSet"] == "t").to_numpy()
    return PublishedTable(
        cells,
        800_000,
        "Label",
        classes,
        [name for name in cells.columns if name.startswith(("DER_", "PRI_"))],
        weight="Weight",
        missing=_HIGGS_MISSING,
        split=(np.flatnonzero(trains), np.flatnonzero(~trains)) if whole and trains.any() else None,
    )


_TABLES: dict[str, Callable[..., PublishedTable]] = {
    "titanic": _titanic,
    "banknote": _banknote,
    "covertype": _covertype,
    "wine_quality": _wine_quality,
    "dimuon": _dimuon,
    "higgsml": _higgsml,
}


def _with_names(cells: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    if cells.shape[1] != len(names):
        raise KeyError(names)
    return cells.set_axis(list(names), axis=1)


def _classified(conditions: list[NDArray[np.bool_]], classes: tuple[str, ...]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(np.select(conditions, range(len(classes)), -1), pd.Index(classes))


def _dataset(name: str, table: PublishedTable, balanced: bool, warnings: list[str]) -> Dataset:
    cells = table.cells
    labels = _labels(name, table, warnings.append)
    train, test = table.split or stratified_split(labels)
    if not (len(train) and len(test)):
        raise MlpError(f"This copy of {name} has too few rows to train and test on.")
    if balanced:
        train_rows, test_rows = subset_rows(name, labels[train], labels[test])
        train, test = train[train_rows], test[test_rows]
    # The published protocol standardises flags too. On the whole of covertype that costs two points.
    features: list[Feature] = []
    roles: dict[str | None, Role] = {}
    for column in table.numbers:
        fill = table.number_fills.get(column)
        features.append(fit_published(cells[column], train, fill, keep_flags=not balanced))
        roles[column] = "number"
    for column in table.categories:
        features.append(fit_category(cells[column], train, table.category_fills.get(column), as_flag=False))
        roles[column] = "category"
    roles |= {table.target: "target", table.weight: "weight"}
    columns = tuple(describe(cells[n], roles.get(n, "dropped"), "as published") for n in cells.columns)
    encoding = Encoding(tuple(features), tuple(cells.columns), table.target, table.weight, table.missing)
    plan = Plan(cells, columns, table.classes, labels, event_weights=table.weight)
    return Dataset(
        name,
        "table",
        Columns(encoding),
        Classes(table.classes),
        make_part(plan, encoding, train),
        make_part(plan, encoding, test),
        table.recipe,
        Split("given" if name == "higgsml" and table.split else "random", "as published"),
        columns=columns,
        warnings=tuple(warnings),
    )


def _labels(name: str, table: PublishedTable, warn: Warn) -> NDArray[np.int32]:
    labels = positions_in(table.classes, table.cells[table.target])
    if (labels < 0).any():
        raise MlpError(f"This copy of {name} has labels other than {listed(table.classes)}. Fetch it again.")
    if len(labels) != table.published_rows:
        warn(f"This is not the published {name}: it has {len(labels):,} rows, not {table.published_rows:,}.")
    return labels
