"""Settling each column's role, with the reason: the user's word first, then the guesses."""

from typing import Any

import pandas as pd
from numpy.typing import NDArray

from mlp_tui.cells.cleaning import with_gaps
from mlp_tui.cells.header import unnamed
from mlp_tui.cells.meaning import mixed_units
from mlp_tui.cells.table import Table
from mlp_tui.cells.tidy import is_text
from mlp_tui.cells.wording import Warn, quoted
from mlp_tui.errors import MlpError
from mlp_tui.options import Options
from mlp_tui.problem.dataset import Column, Role
from mlp_tui.problem.features import MAX_CATEGORIES
from mlp_tui.readers.tables.identifiers import is_named_id
from mlp_tui.readers.tables.leaks import REPEATS, WEIGHS, unless_leaking
from mlp_tui.readers.tables.roles import AMOUNTS, FEATURE_ROLES, describe, guess_role

Verdicts = dict[str, tuple[Role, str]]  # By name, a column's role and why it has it.
_NO_TARGETS = ("dropped", "weight")


def chosen_roles(table: Table, options: Options) -> Verdicts:
    """The roles that the options give."""
    asked: dict[Role, list[str]] = {
        "number": table.find_all(options.number),
        "category": table.find_all(options.category),
        "dropped": table.find_all(options.drop),
        "weight": [table.find(name) for name in (options.weight, options.event_weight) if name is not None],
    }
    target = None if options.target is None else table.find(options.target)
    verdicts: Verdicts = {}
    for role, names in asked.items():
        for name in names:
            earlier = verdicts[name][0] if name in verdicts else role
            if earlier != role or (name == target and role in _NO_TARGETS):
                other = "target" if earlier == role else earlier
                raise MlpError(f"{quoted(name)} was given two roles, {other} and {role}. Choose one.")
            verdicts[name] = (role, "as asked")
    return verdicts


def columns_without_target(table: Table, options: Options) -> tuple[Column, ...]:
    """What can be said of the columns while the target is in doubt or refused."""
    verdicts = chosen_roles(table, options)
    return tuple(
        describe(column, *(verdicts.get(str(name)) or _guess(column, position, table.has_header)))
        for position, (name, column) in enumerate(with_gaps(table.cells, options.missing).items())
    )


def with_role(verdicts: Verdicts, wanted: Role) -> list[str]:
    return [name for name, (role, _) in verdicts.items() if role == wanted]


def mixture(column: pd.Series, signs: tuple[str, ...]) -> str:
    kinds = "units" if any(sign == "%" or sign.islower() for sign in signs) else "currencies"
    return f"{quoted(column.name)} mixes the {kinds} {' and '.join(signs)}, which share no scale"


def guessed_roles(table: Table, chosen: Verdicts, labels: NDArray[Any], classes: int, warn: Warn) -> Verdicts:
    """For the columns whose role was not `chosen`. `classes` is their number, or 0 for a quantity."""
    guesses = {
        name: _guess_in(table, table.cells[name], position, warn)
        for position, name in enumerate(table.names)
        if name not in chosen
    }
    return _without_leaks(table.cells, guesses, chosen, labels, classes, warn)


def _guess(column: pd.Series, position: int, has_header: bool) -> tuple[Role, str]:
    """R and pandas write row names under an empty name, which pandas reads back as "Unnamed: 0"."""
    if has_header and str(column.name).split(".")[0] in (unnamed(0), "Unnamed: 0") and column.is_unique:
        return "dropped", "a row index"
    return guess_role(column, position == 0)


def _guess_in(table: Table, column: pd.Series, position: int, warn: Warn) -> tuple[Role, str]:
    """The guess, given what the file itself says of the column."""
    guess = _guess(column, position, table.has_header)
    signs = table.signs.get(position, ())
    if guess[0] != "number":
        signs = mixed_units(list(column.cat.categories[:500])) if is_text(column) else ()
    if len(signs) > 1:
        asking = "number" if guess[0] == "number" else "category"
        warn(f"{mixture(column, signs)}, so it was set aside. Convert it to one, or insist with --{asking}.")
        return "dropped", f"{AMOUNTS} {' and '.join(signs)}"
    if column.name in table.categories and not is_text(column) and 1 < column.nunique() <= MAX_CATEGORIES:
        return "category", f"{column.nunique()} categories, as declared"
    return guess


def _without_leaks(
    cells: pd.DataFrame, guesses: Verdicts, chosen: Verdicts, labels: NDArray[Any], classes: int, warn: Warn
) -> Verdicts:
    """With nothing else to learn from, a copy of the label is kept, and a row index is a curve's x."""
    verdicts = {name: unless_leaking(cells[name], guess, labels, classes) for name, guess in guesses.items()}
    if not any(role in FEATURE_ROLES for role, _ in (chosen | verdicts).values()):
        axes = [name for name in guesses if not classes and _may_be_axis(cells[name], guesses[name][1])]
        axis: tuple[Role, str] = ("number", "the only numbers to learn from")
        return guesses | dict.fromkeys(axes, axis)
    for name, (_, why) in verdicts.items():
        if why in (REPEATS, WEIGHS):
            warn(f"{quoted(name)} {why}, so it was set aside. --{guesses[name][0]} brings it back.")
    return verdicts


def _may_be_axis(column: pd.Series, why: str) -> bool:
    return not is_text(column) and why not in ("constant", "empty") and not is_named_id(str(column.name))
