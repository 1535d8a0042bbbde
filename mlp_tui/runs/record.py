"""What is known of a past run. It is saved in the notes of the run's network."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from mlp_tui.errors import MlpError
from mlp_tui.notes import Notes, are_numbers, as_base64, damaged, is_number, note, noted_bytes, noted_list
from mlp_tui.options import OPTIONS, Options
from mlp_tui.options.kinds import Switch
from mlp_tui.problem.splits import Split
from mlp_tui.runs.fingerprints import FilePrint, RowsPrint
from mlp_tui.runs.grouping import Grouping
from mlp_tui.shells import for_posix

HistoryEntry = dict[str, float | None]  # One epoch's scores. What was not measured is None.
Curves = Mapping[str, list[float | None]]  # For each key of those entries, its value in each epoch.
HEADLINE_SCORES = (
    *("test_examples", "test_accuracy", "baseline_accuracy", "test_balanced_accuracy", "test_auc"),
    *("test_rmse", "test_mae", "test_r2", "baseline_rmse"),
)
_CHANGED_BY_HAND = " # changed by hand"


@dataclass(frozen=True, eq=False)
class Record:
    """A file from release 0.1 has only a command and its options. Another program's has nothing."""

    options: Options | None = None  # As asked, with files as they were typed.
    command: str = ""  # For people to read and repeat. Nothing is ever taken from it.
    data: str = ""  # The dataset's name.
    status: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # The engine's, as they were at the end.
    changes: Mapping[str, str] = field(default_factory=dict)  # What differed from the recipe, spelt out.
    curves: Curves = field(default_factory=dict)  # Thinned in a long run.
    scores: Mapping[str, float | None] = field(default_factory=dict)  # The HEADLINE_SCORES.
    split: Split | None = None
    files: Mapping[str, FilePrint] = field(default_factory=dict)  # By the option that named each, or "data".
    tables: tuple[RowsPrint, ...] = ()  # Each table that it learned from, through --from too.
    test_rows_crc: int | None = None  # All that release 0.1 knew of a table.
    images: bytes = b""  # Four bytes of hash for each of the user's own images that it learned.
    grouping: Grouping | None = None

    @property
    def loss(self) -> str | None:
        """What the losses of `history` measure. Curves share an axis only if this is the same."""
        return self.settings.get("loss")

    @property
    def changed(self) -> str:
        """The `changes` on one line."""
        return ", ".join(f"{name} {value}" for name, value in self.changes.items())

    @property
    def history(self) -> list[HistoryEntry]:
        """As in `--json`."""
        return by_epoch(self.curves)

    def curve(self, key: str) -> list[tuple[float, float]]:
        """Epochs and values, for a key such as "train_loss"."""
        points = zip(self.curves.get("epoch", ()), self.curves.get(key, ()), strict=False)
        return [(epoch, value) for epoch, value in points if epoch is not None and value is not None]

    def to_notes(self) -> Notes:
        record = {
            "options": self.options and {"data": self.options.data, **self.options.recorded},
            "data": self.data,
            "status": self.status,
            "settings": dict(self.settings),
            "changes": dict(self.changes),
            "scores": dict(self.scores),
            "split": self.split and asdict(self.split),
            "files": {name: asdict(file) for name, file in self.files.items()},
            "tables": [table.to_notes() for table in self.tables],
            "images": as_base64(self.images),
            "history": dict(self.curves),
        }
        if self.grouping:
            record["grouping"] = self.grouping.to_notes()
        return {"command": self.command, "held_out": self.test_rows_crc, "record": record}

    @classmethod
    def from_notes(cls, notes: Notes) -> Record:
        command = str(notes.get("command") or "")
        stored = note(notes, "record", dict, None)
        crc = notes["held_out"] if type(notes.get("held_out")) is int else None
        if stored is None:
            options = _options_of_version_1(command)
            return cls(options, command, options.data if options else "", test_rows_crc=crc)
        split = note(stored, "split", dict, None)
        settings = note(stored, "settings", dict, {})
        note(settings, "loss", str, None)
        changes = note(stored, "changes", dict, {})
        grouping = note(stored, "grouping", dict, None)
        images = noted_bytes(stored, "images")
        if len(images) % 4:
            raise damaged("images")
        scores = note(stored, "scores", dict, {})
        files = note(stored, "files", dict, {})
        return cls(
            options=_options(note(stored, "options", dict, None)),
            command=command,
            data=note(stored, "data", str, ""),
            status=note(stored, "status", str, None),
            settings=settings,
            changes={name: note(changes, name, str) for name in changes},
            curves=_curves(note(stored, "history", dict, {})),
            scores={key: _score(value, key) for key, value in scores.items()},
            split=split and Split(note(split, "kind", str), note(split, "why", str)),
            files={name: FilePrint.from_notes(file) for name, file in files.items()},
            tables=tuple(map(RowsPrint.from_notes, noted_list(stored, "tables", dict))),
            test_rows_crc=crc,
            images=images,
            grouping=Grouping.from_notes(grouping) if grouping else None,
        )


def by_epoch(curves: Curves) -> list[HistoryEntry]:
    return [dict(zip(curves, values, strict=True)) for values in zip(*curves.values(), strict=True)]


def command_of(options: Options, by_hand: bool) -> str:
    """Quoted for one shell, so that the file is the same on every platform."""
    return options.command(quote=for_posix) + (_CHANGED_BY_HAND if by_hand else "")


def _options(stored: Notes | None) -> Options | None:
    """Options that a later release added are passed over. With one that cannot be read, none is trusted."""
    with suppress(MlpError):
        return Options(
            note(stored, "data", str), **{name: stored[name] for name in OPTIONS if stored and name in stored}
        )
    return None


def _curves(stored: Notes) -> Curves:
    curves = {key: note(stored, key, list) for key in stored}
    if curves and ("epoch" not in curves or len(set(map(len, curves.values()))) > 1):
        raise damaged("history")
    if not all(map(are_numbers, curves.values())):
        raise damaged("history")
    return curves if curves.get("epoch") else {}


def _score(value: Any, key: str) -> float | None:
    if value is not None and not is_number(value):
        raise damaged(key)
    return value  # type: ignore[no-any-return]


def _options_of_version_1(command: str) -> Options | None:
    """Version 1 of the notes kept the options only as a command line."""
    flags = {option.flag: option for option in OPTIONS.values()}
    given: dict[str, Any] = {}
    try:
        _, _, data, *words = shlex.split(command, comments=True)
        while words:
            flag = words.pop(0)
            option = flags[flag.replace("--no-", "--")]
            if isinstance(option.kind, Switch):
                given[option.name] = flag == option.flag
            elif option.kind.repeated:
                given.setdefault(option.name, []).append(words.pop(0))
            else:
                given[option.name] = words.pop(0)
        given["event_weight"] = given.pop("weight", None)  # Its weights never steered training.
        return Options(data, **given)
    except (ValueError, LookupError):
        return None
