"""Every option of a run, declared once. The command, Python, lessons and the app's form all read this table.

An option with the name of a field of the engine's `Settings` replaces the recipe's value for that field.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from mlp_engine.settings import ACTIVATIONS, INITS, LOSSES, MAX_EPOCHS, MAX_MEMBERS, OPTIMIZERS, SCHEDULES
from mlp_tui.errors import MlpError
from mlp_tui.options.kinds import Amount, Choice, Choices, File, Kind, Sizes, Switch, Whole, Word, Words
from mlp_tui.options.recipes import RECIPES
from mlp_tui.problem.extras import EXTRA_INPUTS
from mlp_tui.text import shortened

MAX_POINTS = 10_000


class Group(Enum):
    NETWORK = auto()  # What is built.
    LEARNING = auto()  # How it learns.
    READING = auto()  # How the data is read. `evaluate` takes these too.
    SPLITTING = auto()  # Which rows are for testing.
    OCCASION = auto()  # True of this one run, and not passed on to a run that goes on from it.


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    group: Group
    kind: Kind
    help: str
    notches: tuple[Any, ...] = ()  # Where a dial stops. Any other value may be typed.
    live: bool = False  # Whether it can change in mid-run.
    only_for: tuple[str, ...] = ()  # Kinds of dataset. Empty for all.
    recorded: bool = True  # False if it cannot change the result.

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    @property
    def stops(self) -> tuple[Any, ...]:
        """The values that a dial steps through. An option that can only be typed has none."""
        if isinstance(self.kind, Choice):
            return self.kind.names
        return (False, True) if isinstance(self.kind, Switch) else self.notches

    def suits(self, dataset_kind: str) -> bool:
        return not self.only_for or dataset_kind in self.only_for

    def parse(self, value: Any) -> Any:
        try:
            return self.kind.parse(value)
        except ValueError:
            raise MlpError(
                f"{self.name} must be {self.kind.wanted}, not {shortened(repr(value), 30)}."
            ) from None


_SHARE = Amount(below=1)
_TABLES, _MADE = ("table",), ("points", "curve")
_NETWORK, _LEARNING, _READING, _SPLITTING, _OCCASION = Group

# fmt: off
_TABLE = (
    Option("recipe", "Recipe", _NETWORK, Choice(tuple(RECIPES)),
           "Settings to start from."),
    Option("hidden", "Hidden layers", _NETWORK, Sizes(),
           "Neurons in each hidden layer, such as 64,32, or none.",
           ((), (2,), (3,), (6,), (16,), (100,), (8, 8), (16, 16), (64, 32), (128, 128), (256, 128, 64))),
    Option("activation", "Activation", _NETWORK, Choice(ACTIVATIONS),
           "What a hidden neuron does with its sum."),
    Option("init", "Weights", _NETWORK, Choice(INITS),
           "The first weights."),
    Option("members", "Members", _NETWORK, Whole(1, MAX_MEMBERS),
           "Networks that learn side by side, and whose answers are averaged.", (1, 2, 4, 8, 16)),
    Option("inputs", "Extra inputs", _NETWORK, Choices(tuple(EXTRA_INPUTS)),
           "More inputs, made from two features.",
           ((), *((name,) for name in EXTRA_INPUTS), tuple(EXTRA_INPUTS)),
           only_for=("gate", "points", "table")),
    Option("ramps", "Ramps", _NETWORK, Whole(0, 256),
           "Inputs that rise through each number's quantiles; 0 for none.", (0, 4, 8, 16, 32),
           only_for=("table",)),

    Option("loss", "Loss", _LEARNING, Choice(LOSSES),
           "What to minimise."),
    Option("optimizer", "Optimiser", _LEARNING, Choice(OPTIMIZERS),
           "How a gradient becomes a step."),
    Option("rate", "Rate", _LEARNING, Amount(positive=True),
           "How far each step moves the weights.",
           (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 100.0),
           live=True),
    Option("schedule", "Schedule", _LEARNING, Choice(SCHEDULES),
           "How the rate moves during the run."),
    Option("momentum", "Momentum", _LEARNING, _SHARE,
           "The share of each step that is carried to the next.", (0.0, 0.5, 0.8, 0.9, 0.95, 0.99),
           live=True),
    Option("l2", "L2", _LEARNING, Amount(),
           "Pulls the weights towards 0. With adam, a decoupled decay.",
           (0.0, 1e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3), live=True),
    Option("shrink", "Shrink", _LEARNING, Amount(),
           "Pulls all of an input's weights towards 0 together, so that useless inputs drop out.",
           (0.0, 0.003, 0.01, 0.03, 0.1), only_for=("table",)),
    Option("dropout", "Dropout", _LEARNING, _SHARE,
           "The share of hidden neurons silenced for each example.", (0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7),
           live=True),
    Option("batch_size", "Batch", _LEARNING, Whole(1),
           "Examples in each update; 1 is online.", (1, 4, 8, 16, 32, 64, 128, 256)),
    Option("epochs", "Epochs", _LEARNING, Whole(0, MAX_EPOCHS),
           "Passes over the training examples.",
           (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000)),
    Option("validation", "Validation", _LEARNING, _SHARE,
           "The share of training examples held back to steer the run.", (0.0, 0.05, 0.1, 0.2, 0.3),
           only_for=("points", "curve", "images", "table")),
    Option("patience", "Early stopping", _LEARNING, Whole(1),
           "Stop after N epochs without a lower validation loss, and keep the best.",
           (1, 2, 3, 5, 10, 20, 50, 100), only_for=("points", "curve", "images", "table")),
    Option("class_weight", "Class weight", _LEARNING, Choice(("none", "balanced")),
           "With balanced, rare classes count as much as common ones.", only_for=("images", "table")),
    Option("augment", "Augment", _LEARNING, Switch(),
           "Distort each image before learning it.", only_for=("images",)),
    Option("limit", "Examples", _LEARNING, Whole(1),
           "Learn from only N examples.", (100, 300, 1000, 3000, 10_000, 30_000),
           only_for=("images", "table")),
    Option("seed", "Seed", _LEARNING, Whole(0),
           "The same seed gives the same weights.", tuple(range(10))),

    Option("from", "From", _OCCASION, File("MODEL"),
           "Go on from a saved network's weights."),
    Option("stop_after", "Stop after", _OCCASION, Whole(0),
           "Stop after N examples, as if by hand."),
    Option("threads", "Threads", _OCCASION, Whole(1, 1024),
           "At most this many cores. Never changes the result.", recorded=False),

    Option("noise", "Noise", _READING, Amount(below=100),
           "The scatter of a shape's or a curve's points.", (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8),
           only_for=_MADE),
    Option("points", "Points", _READING, Whole(2, MAX_POINTS),
           "How many of a shape's or a curve's points to learn from.",
           (5, 10, 15, 20, 30, 50, 100, 300, 1000), only_for=_MADE),
    Option("balanced", "Balanced subset", _READING, Switch(opposite=False),
           "Use a named dataset's class-balanced subset.", only_for=("images", "table")),
    Option("target", "Target", _READING, Word("COLUMN"),
           "The column to predict, by name or by number from 1.", only_for=_TABLES),
    Option("drop", "Drop", _READING, Words("COLUMNS"),
           "Columns to leave out.", only_for=_TABLES),
    Option("number", "Numbers", _READING, Words("COLUMNS"),
           "Columns to use as numbers; the target, to predict a quantity.", only_for=_TABLES),
    Option("category", "Categories", _READING, Words("COLUMNS"),
           "Columns to use as categories; the target, as classes.", only_for=_TABLES),
    Option("weight", "Row weights", _READING, Word("COLUMN"),
           "How much each row counts in training.", only_for=_TABLES),
    Option("event_weight", "Event weights", _READING, Word("COLUMN"),
           "Weights for the AMS score, which steer nothing.", only_for=_TABLES),
    Option("missing", "Missing", _READING, Words("MARK"),
           "A further value that means missing, such as -999.", only_for=_TABLES),
    Option("header", "Header", _READING, Switch(),
           "Whether the first row names the columns.", only_for=_TABLES),
    Option("encoding", "Encoding", _READING, Word("NAME"),
           "The file's encoding, such as cp1250, if the guess is wrong.", only_for=_TABLES),
    Option("sheet", "Sheet", _READING, Word("NAME"),
           "A workbook's sheet, by name or by number from 1.", only_for=_TABLES),
    Option("labels", "Labels file", _READING, File(),
           "The labels, if they have a file of their own.", only_for=_TABLES),

    Option("split", "Split", _SPLITTING, Choice(("random", "time", "group")),
           "How to choose the test rows, in place of what the data suggests.", only_for=_TABLES),
    Option("group", "Group", _SPLITTING, Word("COLUMN"),
           "Rows with the same value here stay on one side of the split.", only_for=_TABLES),
    Option("test_share", "Test share", _SPLITTING, Amount(positive=True, below=1),
           "The share of the rows to test on; 0.25 by default.",
           (0.1, 0.2, 0.25, 0.3, 0.5), only_for=_TABLES),
    Option("test", "Test file", _SPLITTING, File(),
           "Test rows, in place of a split.", only_for=_TABLES),
    Option("test_labels", "Test labels", _SPLITTING, File(),
           "The test rows' labels, if they have a file of their own.", only_for=_TABLES),
)
# fmt: on
OPTIONS = {option.name: option for option in _TABLE}
