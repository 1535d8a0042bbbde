"""Any picture file as upright grey bytes."""

import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from mlp_tui import paths
from mlp_tui.errors import MlpError, explained
from mlp_tui.pictures.filters import Grey

Source = str | os.PathLike[str] | Image.Image | np.ndarray

MAX_PIXELS = 120_000_000  # Of one page.
MAX_PAGES = 100
WORKING_PIXELS = 2_000_000  # Enough for ballpoint on a whole page.

# Pillow's own `exif_transpose` also rewrites the tags, and fails on those that some cameras store wrongly.
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True, eq=False)
class Page:
    grey: Grey
    shape: tuple[int, ...]  # Its own height and width, upright. A large page's `grey` is smaller.


def open_pages(path: Path) -> Iterator[Page]:
    """Told by content, not by name. A file that is cut short is an error, so it can be tried again."""
    with explained("read", path):
        if not path.is_file() and path.exists():
            raise MlpError(f"Cannot read {path}: it is a folder, a pipe or a device, not a picture.")
        with path.open("rb") as file:
            with _decoding(path):
                image = _identified(file)
                numbers = _page_numbers(image, path)
            for number in numbers:
                with _decoding(path):
                    image.seek(number)
                    page = _page(image)
                yield page


def pages_of(source: Source) -> Iterator[Page]:
    if isinstance(source, str | os.PathLike):
        return open_pages(paths.typed(source))
    if isinstance(source, np.ndarray) and _holds_a_picture(source):
        source = Image.fromarray(source)
    if not isinstance(source, Image.Image):
        raise MlpError("A picture must be a file, a Pillow image, or a uint8 array of grey or RGB pixels.")
    return iter([_page(source)])


def _holds_a_picture(array: np.ndarray) -> bool:
    return array.dtype == np.uint8 and array.size > 0 and (array.ndim == 2 or array.shape[2:] in ((3,), (4,)))


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MlpError:
        raise
    except Image.DecompressionBombError:
        raise MlpError(f"{path} has more than {MAX_PIXELS:,} pixels, the limit. Crop or shrink it.") from None
    except UnidentifiedImageError:
        raise MlpError(f"{path} is not a picture that can be read. Save it as PNG, JPEG or PGM.") from None
    except MemoryError:
        raise MlpError(f"There is not enough memory for {path}. Crop or shrink it.") from None
    except Exception as error:  # Pillow's decoders share no error type.
        raise MlpError(f"{path} is a damaged or incomplete picture. Save or copy it again.") from error


def _identified(file: IO[bytes]) -> Image.Image:
    try:
        return Image.open(file)
    except UnidentifiedImageError:
        from pillow_heif import register_heif_opener

        register_heif_opener()
        return Image.open(file)


def _page_numbers(image: Image.Image, path: Path) -> list[int]:
    """Only a TIFF has pages. The other frames of a photo or an animation show the same thing again."""
    if image.format != "TIFF":
        return [image.tell()]
    numbers = [0]
    for number in range(1, 2 * MAX_PAGES + 1):
        try:
            image.seek(number)
        except EOFError:
            if len(numbers) <= MAX_PAGES:
                return numbers
            break
        is_thumbnail = image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
        if not is_thumbnail:
            numbers.append(number)
    raise MlpError(f"{path} has more than {MAX_PAGES} pages, the limit. Split it.")


def _page(image: Image.Image) -> Page:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError
    image.draft(None, _working_size(image))  # A JPEG can be decoded straight to a smaller size.
    image.load()
    grey = _to_grey(image)
    orientation = image.getexif().get(ExifTags.Base.Orientation)
    if orientation in _TO_UPRIGHT:
        grey = np.asarray(Image.fromarray(grey).transpose(_TO_UPRIGHT[orientation]))
        if orientation > 4:
            width, height = height, width
    return Page(grey, (height, width))


def _to_grey(image: Image.Image) -> Grey:
    """The picture with its ink told from its paper by brightness alone, in at most WORKING_PIXELS."""
    if image.mode.startswith(("I", "F")):
        image = _to_bytes(image)
    elif image.mode == "LAB":
        image = image.getchannel("L")
    elif image.has_transparency_data:
        image = _flattened(image.convert("RGBA"))
    if image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    if image.mode == "RGB":
        image = _clearest_channel(image)
    return np.asarray(image.resize(_working_size(image), Image.Resampling.BOX))


def _working_size(image: Image.Image) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(WORKING_PIXELS / (image.width * image.height)))
    return math.ceil(image.width * scale), math.ceil(image.height * scale)


def _to_bytes(image: Image.Image) -> Image.Image:
    """Pillow would clip deep pictures at 255. They seldom use their whole range, so the lightest is white."""
    values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
    values -= min(values.min(), 0)
    values *= 255 / (values.max() or 1)
    return Image.fromarray(np.rint(values, out=values).astype(np.uint8))


def _flattened(image: Image.Image) -> Image.Image:
    """What is opaque is either the ink, of whatever colour, or paper with the ink on it."""
    alpha = image.getchannel("A")
    if alpha.getextrema()[0] == alpha.getextrema()[1]:
        return image.convert("RGB")
    opacity = np.asarray(alpha)
    opaque = opacity > opacity.max() // 2
    grey = image.convert("L")
    shades = np.asarray(grey)[opaque]
    paper = int(np.median(shades))
    solid = opaque.sum() > 0.7 * opaque.any(axis=0).sum() * opaque.any(axis=1).sum()
    if solid and (opaque.mean() > 0.7 or np.ptp(shades) > 64):
        return Image.composite(grey, Image.new("L", image.size, paper), alpha)
    if np.mean(shades < 96) > 0.1:  # Beside dark ink, white is a canvas's eraser.
        alpha.paste(0, mask=grey.point(lambda shade: 255 * (shade > 240)))
    return ImageOps.invert(alpha)


def _clearest_channel(image: Image.Image) -> Image.Image:
    """Brightness, unless the ink differs from the paper mainly in hue, as yellow does from white."""
    sample = image.reduce(math.ceil(max(image.size) / 400))

    def contrast(channel: Image.Image) -> float:
        steps = np.diff(np.asarray(channel, np.float32))
        return float(np.square(np.square(steps)).sum() ** 0.25)

    contrasts = [contrast(channel) for channel in sample.split()]
    if max(contrasts) > 2 * contrast(sample.convert("L")):
        return image.getchannel(int(np.argmax(contrasts)))
    return image.convert("L")
