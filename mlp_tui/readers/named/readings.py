"""Each named dataset's published features, label rule and split."""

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
from mlp_tui.problem.features import Encoding, Feature, Number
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
    "T-shirt/top",
    "Trouser",
    "Pullover",
    "Dress",
    "Coat",
    "Sandal",
    "Shirt",
    "Sneaker",
    "Bag",
    "Boot",
)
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
class Reading:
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
        from mlp_tui.readers.idx import read_idx_folder

        images = read_idx_folder(source.folder, source.name)
        if len(images.classes) == len(_CLOTHES):
            images = replace(images, target=Classes(_CLOTHES))
        return balanced_images(images) if options.balanced else images
    warnings: list[str] = []
    missing = _HIGGS_MISSING if source.name == "higgsml" else ()
    tables = [with_gaps(read_table(path, warnings.append).cells, missing) for path in files]
    try:
        return _dataset(source.name, _READINGS[source.name](*tables), options.balanced, warnings)
    except KeyError as error:
        raise MlpError(
            f"The file in {source.folder} is not {source.name} as published: its columns differ. "
            f"Delete it and run `mlp-tui datasets download {source.name}`."
        ) from error


def _titanic(cells: pd.DataFrame) -> Reading:
    order = np.random.RandomState(42).permutation(len(cells))
    tested = -(-len(cells) // 5)
    return Reading(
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


def _banknote(cells: pd.DataFrame) -> Reading:
    names = ("variance", "skewness", "curtosis", "entropy", "class")
    return Reading(_with_names(cells, names), 1372, "class", ("0", "1"), names[:-1])


def _covertype(cells: pd.DataFrame) -> Reading:
    *features, target = _FOREST_COLUMNS
    return Reading(_with_names(cells, _FOREST_COLUMNS), 581_012, target, tuple("1234567"), features)


def _wine_quality(red: pd.DataFrame, white: pd.DataFrame) -> Reading:
    cells, grades = pd.concat([red, white[red.columns]]), ("up to 5", "6", "from 7")
    quality = as_numbers(cells["quality"])
    cells["grade"] = _classified([quality <= 5, quality == 6, quality >= 7], grades)
    return Reading(cells, 6497, "grade", grades, list(red.columns.drop("quality")))


def _dimuon(cells: pd.DataFrame) -> Reading:
    mass, classes = as_numbers(cells["M"]), tuple(_RESONANCES)
    resonance = _classified([(low <= mass) & (mass <= high) for low, high in _RESONANCES.values()], classes)
    features = [name + muon for muon in "12" for name in ("E", "px", "py", "pz", "pt", "eta", "phi", "Q")]
    return Reading(
        cells.assign(resonance=resonance)[resonance.notna()], 26_911, "resonance", classes, features
    )


def _higgsml(cells: pd.DataFrame) -> Reading:
    classes, whole = ("b", "s"), cells["KaggleSet"].isin(["b", "v"]).any()
    labels, weights = positions_in(classes, cells["Label"]), column_weights(cells["Weight"])
    totals = np.bincount(labels.clip(0), weights) if whole else _HIGGS_TOTALS
    used = (cells["KaggleSet"] != "u").to_numpy() & (labels >= 0)
    cells = cells[used].assign(Weight=rescaled(weights[used], labels[used], totals))
    trains = (cells["KaggleSet"] == "t").to_numpy()
    return Reading(
        cells,
        800_000,
        "Label",
        classes,
        [name for name in cells.columns if name.startswith(("DER_", "PRI_"))],
        weight="Weight",
        missing=_HIGGS_MISSING,
        split=(np.flatnonzero(trains), np.flatnonzero(~trains)) if whole and trains.any() else None,
    )


_READINGS: dict[str, Callable[..., Reading]] = {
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


def _dataset(name: str, reading: Reading, balanced: bool, warnings: list[str]) -> Dataset:
    cells = reading.cells
    labels = _labels(name, reading, warnings.append)
    train, test = reading.split or stratified_split(labels)
    if not (len(train) and len(test)):
        raise MlpError(f"This copy of {name} has too few rows to train and test on.")
    if balanced:
        train_rows, test_rows = subset_rows(name, labels[train], labels[test])
        train, test = train[train_rows], test[test_rows]
    # The published protocol standardises flags too. On the whole of covertype that costs two points.
    features: list[Feature] = [
        *(
            fit_published(cells[n], train, reading.number_fills.get(n), keep_flags=not balanced)
            for n in reading.numbers
        ),
        *(
            fit_category(cells[n], train, reading.category_fills.get(n), as_flag=False)
            for n in reading.categories
        ),
    ]
    roles: dict[str | None, Role] = {
        f.name: "number" if isinstance(f, Number) else "category" for f in features
    }
    roles |= {reading.target: "target", reading.weight: "weight"}
    columns = tuple(describe(cells[n], roles.get(n, "dropped"), "as published") for n in cells.columns)
    encoding = Encoding(
        tuple(features), tuple(cells.columns), reading.target, reading.weight, reading.missing
    )
    plan = Plan(cells, columns, reading.classes, labels, event_weights=reading.weight)
    return Dataset(
        name,
        "table",
        Columns(encoding),
        Classes(reading.classes),
        make_part(plan, encoding, train),
        make_part(plan, encoding, test),
        reading.recipe,
        Split("given" if name == "higgsml" and reading.split else "random", "as published"),
        columns=columns,
        warnings=tuple(warnings),
    )


def _labels(name: str, reading: Reading, warn: Warn) -> NDArray[np.int32]:
    labels = positions_in(reading.classes, reading.cells[reading.target])
    if (labels < 0).any():
        raise MlpError(
            f"This copy of {name} has labels other than {listed(reading.classes)}. Fetch it again."
        )
    if len(labels) != reading.published_rows:
        warn(
            f"This is not the published {name}: it has {len(labels):,} rows, not {reading.published_rows:,}."
        )
    return labels
