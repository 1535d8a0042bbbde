import numpy as np
import pytest
from PIL import Image

from mlp_tui.errors import MlpError
from mlp_tui.handwriting import read_picture
from mlp_tui.pictures.opening import open_picture
from mlp_tui.pictures.pgm import write_pgm
from mlp_tui.rebuild.samples import draw

INK = Image.fromarray(draw(5))
PAGE = Image.fromarray(~draw(5))


def inked(mode, ink, paper):
    return Image.composite(Image.new(mode, INK.size, ink), Image.new(mode, INK.size, paper), INK)


def with_clear_margin():
    image = Image.new("RGBA", (260, 260))
    image.paste(PAGE, (50, 50))
    return image


def with_erased_scribble():
    image = inked("RGBA", "black", (0, 0, 0, 0))
    image.paste("white", (5, 5, 20, 140))
    return image


PICTURES = {
    "plain.pgm": PAGE,
    "one-bit.pbm": PAGE.convert("1", dither=Image.Dither.NONE),
    "colour.ppm": inked("RGB", "blue", "white"),
    "16-bit.png": Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 200 + 9000),
    "12-bit.pgm": Image.fromarray(np.asarray(PAGE).astype(np.uint16) * 16),
    "float.tiff": Image.fromarray(np.asarray(PAGE, np.float32) / 255),
    "cmyk.jpg": PAGE.convert("CMYK"),
    "palette.gif": PAGE.convert("P"),
    "lossy.webp": PAGE,
    "yellow-on-white.png": inked("RGB", "yellow", "white"),
    "red-on-equally-bright-green.png": inked("RGB", (255, 0, 0), (0, 130, 0)),
    "white-on-clear.png": inked("RGBA", "white", (255, 255, 255, 0)),
    "black-on-clear.png": inked("RGBA", "black", (0, 0, 0, 0)),
    "faint-red-on-clear.png": inked("RGBA", (255, 0, 0, 90), (0, 0, 0, 0)),
    "grey-on-clear.png": inked("LA", (128, 255), (128, 0)),
    "paper-with-clear-margin.png": with_clear_margin(),
    "erased-in-white.png": with_erased_scribble(),
}


@pytest.mark.parametrize("name", PICTURES)
def test_each_kind_of_file_is_read_whatever_its_name(name, reader, tmp_path):
    PICTURES[name].save(tmp_path / name)
    assert read_picture((tmp_path / name).rename(tmp_path / "picture.txt"), reader).text == "5"


def test_a_photo_is_turned_upright(reader, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    PAGE.rotate(90).save(tmp_path / "turned.jpg", exif=exif)
    assert read_picture(tmp_path / "turned.jpg", reader).text == "5"


def test_a_saved_pgm_opens_unchanged(tmp_path):
    pixels = draw(2)[:100]
    write_pgm(tmp_path / "new" / "2.pgm", pixels)
    assert np.array_equal(open_picture(tmp_path / "new" / "2.pgm"), pixels)


@pytest.mark.parametrize("suffix", ["pgm", "png", "jpg", "gif", "bmp", "tiff", "webp"])
@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.9])
def test_a_file_that_is_still_being_copied_is_an_error(suffix, share, tmp_path):
    path = tmp_path / f"half.{suffix}"
    PAGE.save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[: int(len(whole) * share)])
    with pytest.raises(MlpError, match=path.name):
        open_picture(path)


@pytest.mark.parametrize("side", [11_000, 1_000_000])
def test_a_header_that_claims_too_many_pixels_is_refused(side, tmp_path):
    (tmp_path / "vast.pgm").write_bytes(b"P5 %d %d 255 " % (side, side))
    with pytest.raises(MlpError, match="120,000,000 pixels"):
        open_picture(tmp_path / "vast.pgm")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "missing.png", tmp_path):
        with pytest.raises(MlpError, match=f"Cannot read .*{path.name}"):
            open_picture(path)


def test_a_large_photo_is_shrunk_and_its_boxes_fit_the_preview(reader, tmp_path):
    photo = Image.new("L", (4000, 3000), 255)
    photo.paste(PAGE.resize((300, 300)), (3000, 600))
    photo.save(tmp_path / "large.jpg")
    reading = read_picture(tmp_path / "large.jpg", reader)
    rows, columns = np.nonzero(reading.preview < 200)
    assert (reading.text, reading.preview.shape) == ("5", (240, 320))
    assert reading.digits[0].box == pytest.approx((min(columns), min(rows), max(columns), max(rows)), abs=2)
