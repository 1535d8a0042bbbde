"""Any picture file as upright grey bytes."""

import math
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from mlp_tui.errors import MlpError, explained
from mlp_tui.pictures.filters import Grey

MAX_PIXELS = 120_000_000
WORKING_PIXELS = 2_000_000  # Enough for ballpoint on a whole page.


def open_picture(path: Path) -> Grey:
    """Told by content, not by name. A file that is cut short is an error, so it can be tried again."""
    too_large = MlpError(f"{path} has more than {MAX_PIXELS:,} pixels, the limit. Crop or shrink it.")
    with explained("read", path), path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file)
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.draft(None, _working_size(image))  # A JPEG can be decoded straight to a smaller size.
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
        except Image.DecompressionBombError:
            raise too_large from None
        except UnidentifiedImageError:
            raise MlpError(
                f"{path} is not a picture that can be read. Save it as PNG, JPEG or PGM."
            ) from None
        except Exception as error:  # Pillow's decoders share no error type.
            raise MlpError(f"{path} is a damaged or incomplete picture. Save or copy it again.") from error
    return to_grey(image)


def to_grey(image: Image.Image) -> Grey:
    """The picture with its ink told from its paper by brightness alone, in at most WORKING_PIXELS."""
    if image.mode.startswith(("I", "F")):
        image = _to_bytes(image)
    elif image.mode == "LAB":
        image = image.getchannel("L")
    elif image.has_transparency_data:
        image = _flattened(image.convert("RGBA"))
    if image.mode not in ("L", "RGB"):
        image = image.convert("RGB")
    if image.mode == "RGB":
        image = _clearest_channel(image)
    return np.asarray(image.resize(_working_size(image), Image.Resampling.BOX))


def _working_size(image: Image.Image) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(WORKING_PIXELS / (image.width * image.height)))
    return math.ceil(image.width * scale), math.ceil(image.height * scale)


def _to_bytes(image: Image.Image) -> Image.Image:
    """Pillow would clip deep pictures at 255. They seldom use their whole range, so the lightest is white."""
    values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    return Image.fromarray(np.rint(values * (255 / (values.max() or 1))).astype(np.uint8))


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
