"""Finding the data and the options of a saved model's own run, trusting nothing but fingerprints."""

from __future__ import annotations

from pathlib import Path

from mlp_tui import paths
from mlp_tui.errors import DataNotFound, MlpError
from mlp_tui.options import OPTIONS, Group, Options
from mlp_tui.options.kinds import File
from mlp_tui.problem.inputs import Columns
from mlp_tui.readers.catalogue import BUILT_IN, table_file
from mlp_tui.readers.names import gates
from mlp_tui.runs.model import Model

DATA_GROUPS = Group.READING, Group.SPLITTING
_FILE_OPTIONS = [name for name, option in OPTIONS.items() if isinstance(option.kind, File)]
# The same words whether a file is absent, different or locked, so that they reveal nothing of any file.
NOT_FOUND = "The data that this network learned from is not on this computer as it was then."


def files_of(options: Options) -> dict[str, Path]:
    """The user's own files that these options read, by the option that names each, or "data"."""
    given = options.only(*DATA_GROUPS).given
    files = {name: Path(given[name]) for name in _FILE_OPTIONS if name in given}
    name = options.data.lower()
    if name not in BUILT_IN:
        files["data"] = gates().get(name) or paths.typed(options.data)
    return files


def own_data(model: Model, beside: Path | None = None) -> Options:
    """Options that read the model's data as its run did. Every file in them has passed its fingerprint."""
    record = model.record
    if record.options is None:
        raise DataNotFound("This network does not say what data it learned from.")
    options, found = record.options.only(*DATA_GROUPS), {}
    for name in {*files_of(options), *record.files}:
        path = record.files[name].find(*likely_folders(beside)) if name in record.files else None
        if path is None or (name != "data" and name not in options.given):
            raise DataNotFound(NOT_FOUND)
        found[name] = str(path.absolute())
    return options.changed(found.pop("data", None), **found)


def likely_folders(beside: Path | None) -> list[Path]:
    """Where data that has moved may be: the current folder, and that of the network's file."""
    return [Path(), beside.parent] if beside else [Path()]


def is_own_file(model: Model, path: Path) -> bool:
    """Whether this is, byte for byte, the table that the model learned from."""
    own = model.record.files.get("data")
    return own is not None and bool(model.record.tables) and own.matches(path)


def read_as_before(model: Model, options: Options) -> Options:
    """With the way that the model's run read this same data. A file is named only if it is unchanged."""
    record = model.record
    earlier = dict(record.options.only(*DATA_GROUPS).given) if record.options else {}
    for name in earlier.keys() & _FILE_OPTIONS:
        earlier[name] = record.files[name].find(Path()) if name in record.files else None
    return Options(options.data, **earlier | dict(options.given))


def going_on(model: Model, options: Options, beside: Path | None) -> Options:
    """The options of a run that goes on from a model: those of its own run, unless others are given."""
    if fixed := [name for name in options.only(Group.NETWORK).given if name != "recipe"]:
        raise MlpError(
            f"{OPTIONS[fixed[0]].flag} cannot change a network that is already built. Leave it out."
        )
    earlier = model.record.options or Options()
    if not options.data:
        options = own_data(model, beside).changed(**options.given)
    elif options.data.lower() == earlier.data.lower() or is_own_file(model, paths.typed(options.data)):
        options = read_as_before(model, options)
    names_target = options.target or options.labels
    if isinstance(model.inputs, Columns) and table_file(options.data) and not names_target:
        name, role = model.inputs.encoding.target, "category" if model.classes else "number"
        options = options.changed(target=name, **{role: (*options[role], name)})
    if options.recipe:
        return options
    inherited = {**earlier.only(Group.LEARNING).given, "recipe": earlier.recipe}
    if options.optimizer not in (None, model.record.settings.get("optimizer")):
        inherited |= {"rate": None, "momentum": None, "l2": None}  # They suited the other optimiser.
    return Options(options.data, **inherited | dict(options.given))
