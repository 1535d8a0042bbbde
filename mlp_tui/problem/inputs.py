"""What goes in: pixels, a table's columns, or plain numbers. Each encodes, describes and saves itself."""

from __future__ import annotations

import math
import os
import warnings
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlp_tui.errors import MlpError
from mlp_tui.notes import Notes, damaged, note, noted_list
from mlp_tui.pictures.preparation import GROUNDS, METHODS, Preparation
from mlp_tui.problem.arithmetic import Arithmetic
from mlp_tui.problem.extras import EXTRA_INPUTS, expand, extra_names
from mlp_tui.problem.feature_notes import encoding_from_notes, encoding_to_notes
from mlp_tui.problem.features import Encoding, Number
from mlp_tui.text import counted

Warn = Callable[[str], None]
_BRIGHTEST_SCALED = 8  # A picture of fractions with nothing above this runs from 0 to 1, not to 255.


class Inputs(ABC):
    extras: tuple[str, ...] = ()  # Functions of two features, which follow them.

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """A name for each of the network's inputs."""

    @property
    def width(self) -> int:
        return len(self.names)

    @abstractmethod
    def encode(self, rows: Any, warn: Warn = warnings.warn) -> NDArray[Any]:
        """A row of the network's inputs for each of the user's."""

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def to_notes(self) -> Notes: ...

    def as_columns(self) -> Columns | None:
        """How a table's file feeds these inputs, if one can."""
        return None


@dataclass(frozen=True)
class Pixels(Inputs):
    """Grey pictures, row by row. They stay bytes, which the engine divides by 255."""

    shape: tuple[int, int]
    preparation: Preparation = field(default=Preparation(), compare=False)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"pixel {row},{column}" for row, column in np.ndindex(self.shape))

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    def encode(self, rows: Any, warn: Warn = warnings.warn) -> NDArray[Any]:
        """Files and Pillow images are prepared. Arrays are too, if the training pictures were."""
        if _is_picture(rows):
            return self.prepare([rows])
        if isinstance(rows, list | tuple) and rows and (_is_picture(rows[0]) or self._is_unprepared(rows[0])):
            return self.prepare(rows)
        pixels = _as_array(rows, keep_bytes=True)
        if self._is_unprepared(pixels):
            is_one = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))
            return self.prepare(pixels[None] if is_one else pixels)
        pixels = np.atleast_2d(pixels.reshape(-1, self.width) if pixels.shape[-2:] == self.shape else pixels)
        if pixels.ndim != 2 or not pixels.size:
            return pixels
        # Each picture speaks for itself, so that one odd picture cannot change how the others are read.
        brightest = pixels.max(axis=1)
        if pixels.dtype == np.uint8:
            binary = brightest == 1
            return pixels * np.where(binary, 255, 1).astype(np.uint8)[:, None] if binary.any() else pixels
        to_255 = brightest > _BRIGHTEST_SCALED
        faint = np.flatnonzero((brightest >= 2) & ~to_255)
        to_255[faint] = (pixels[faint] == pixels[faint].round()).all(axis=1)
        if to_255.any():
            pixels = pixels * np.where(to_255, np.float32(1 / 255), np.float32(1))[:, None]
        return pixels

    def prepare(self, pictures: Iterable[Any]) -> NDArray[np.uint8]:
        """A row for each picture of one symbol, made to look like the training images."""
        from mlp_tui.pictures.network_input import prepared

        rows = [prepared(picture, self.shape, self.preparation) for picture in pictures]
        return np.array(rows, np.uint8).reshape(-1, self.width)

    def _is_unprepared(self, array: Any) -> bool:
        """Flat rows of the network's own width are its inputs already."""
        return self.preparation.applied and np.ndim(array) > 1 and np.shape(array)[1:] != (self.width,)

    def describe(self) -> str:
        return f"{self.shape[1]}x{self.shape[0]} pixels"

    def to_notes(self) -> Notes:
        return {"image_shape": self.shape, "preparation": asdict(self.preparation)}


@dataclass(frozen=True)
class Columns(Inputs):
    """A table's rows, encoded as the training rows were."""

    encoding: Encoding
    extras: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.encoding.feature_names, *extra_names(self.extras))

    def encode(self, rows: Any, warn: Warn = warnings.warn) -> NDArray[Any]:
        """From a DataFrame, a dict, a list of dicts or a dict of lists (by name), or an array (in order)."""
        inputs = self._arithmetic.plain_inputs(rows)
        if inputs is None:
            from mlp_tui.problem.encoder import encode_rows

            inputs = encode_rows(self.encoding, rows, warn)
        return expand(inputs, self.extras)

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return Arithmetic(self.encoding)

    def describe(self) -> str:
        return counted(len(self.encoding.features), "column")

    def to_notes(self) -> Notes:
        return {"encoding": encoding_to_notes(self.encoding), "extra_inputs": self.extras}

    def as_columns(self) -> Columns:
        return self


@dataclass(frozen=True)
class Numbers(Inputs):
    """Rows of numbers, taken as they are: a gate's inputs, a point in the plane, a row of an array."""

    count: int
    extras: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # If they were learned from a DataFrame.

    @property
    def names(self) -> tuple[str, ...]:
        plain = self.columns or (f"x{number + 1}" for number in range(self.count))
        return (*plain, *extra_names(self.extras))

    def encode(self, rows: Any, warn: Warn = warnings.warn) -> NDArray[Any]:
        if self.columns and hasattr(rows, "columns"):
            if absent := [name for name in self.columns if name not in rows.columns]:
                raise MlpError(f"The table lacks the column {absent[0]!r}, which the network needs.")
            rows = rows[list(self.columns)]
        numbers = _as_array(rows, keep_bytes=False)
        numbers = numbers[:, None] if numbers.ndim == 1 == self.count else np.atleast_2d(numbers)
        return expand(numbers, self.extras) if numbers.shape[1:] == (2,) else numbers

    def describe(self) -> str:
        return counted(self.count, "number")

    def to_notes(self) -> Notes:
        return {"extra_inputs": self.extras, "input_names": self.columns}

    def as_columns(self) -> Columns:
        names = self.columns or (("x",) if self.count == 1 else self.names[: self.count])
        features = tuple(Number(name, 0.0, 0.0, 1.0) for name in names)
        return Columns(Encoding(features, (*names, "y"), "y"), self.extras)


def inputs_from_notes(notes: Notes, width: int) -> Inputs:
    """For a network with `width` inputs. In a file without notes, 784 of them are a digit."""
    extras = noted_list(notes, "extra_inputs", str)
    if not set(extras) <= set(EXTRA_INPUTS):
        raise damaged("extra_inputs")
    inputs: Inputs
    shape = (28, 28) if not notes and width == 784 else noted_list(notes, "image_shape", int)
    if shape:
        if len(shape) != 2 or min(shape) < 1:
            raise damaged("image_shape")
        inputs = Pixels(shape, _preparation(note(notes, "preparation", dict, None)))
    elif encoding := note(notes, "encoding", dict, None):
        inputs = Columns(encoding_from_notes(encoding), extras)
    else:
        inputs = Numbers(2 if extras else width, extras, noted_list(notes, "input_names", str))
    if inputs.width != width or (extras and width != 2 + len(extra_names(extras))):
        raise MlpError("Its inputs do not fit its layers. Get a fresh copy of the file.")
    return inputs


def image_hashes(rows: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """The same for copies of an image, whatever their files are called."""
    return np.fromiter(map(zlib.crc32, np.ascontiguousarray(rows)), np.uint32, len(rows))


def _preparation(notes: Notes | None) -> Preparation:
    if notes is None:
        return Preparation()
    how = Preparation(
        **{name: note(notes, name, type(usual)) for name, usual in asdict(Preparation()).items()}
    )
    if not (
        how.method in METHODS and how.ground in GROUNDS and 0 < how.length <= 1 and 0 < how.brightest <= 255
    ):
        raise damaged("preparation")
    return how


def _is_picture(value: Any) -> bool:
    """A file's name, or a Pillow image."""
    return isinstance(value, str | os.PathLike) or hasattr(value, "getbands")


def _as_array(rows: Any, keep_bytes: bool) -> NDArray[Any]:
    try:
        array = np.asarray(rows)
        if keep_bytes and array.dtype == np.uint8:
            return array
        with np.errstate(over="ignore"):  # The network names the row.
            return array.astype(np.float32, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise MlpError(f"This network takes rows of numbers: {error}.") from error
