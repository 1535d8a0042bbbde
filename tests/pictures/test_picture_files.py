import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mlp_tui.errors import MlpError
from mlp_tui.handwriting import read_picture
from mlp_tui.pictures.opening import open_pages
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
    assert np.array_equal(next(open_pages(tmp_path / "new" / "2.pgm")).grey, pixels)


@pytest.mark.parametrize("suffix", ["pgm", "png", "jpg", "gif", "bmp", "tiff", "webp"])
@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.9])
def test_a_file_that_is_still_being_copied_is_an_error(suffix, share, tmp_path):
    path = tmp_path / f"half.{suffix}"
    PAGE.save(path)
    whole = path.read_bytes()
    path.write_bytes(whole[: int(len(whole) * share)])
    with pytest.raises(MlpError, match=path.name):
        next(open_pages(path))


@pytest.mark.parametrize("side", [11_000, 1_000_000])
def test_a_header_that_claims_too_many_pixels_is_refused(side, tmp_path):
    (tmp_path / "vast.pgm").write_bytes(b"P5 %d %d 255 " % (side, side))
    with pytest.raises(MlpError, match="120,000,000 pixels"):
        next(open_pages(tmp_path / "vast.pgm"))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path in (tmp_path / "missing.png", tmp_path):
        with pytest.raises(MlpError, match=f"Cannot read .*{path.name}"):
            next(open_pages(path))


def test_a_large_photo_is_shrunk_and_its_boxes_fit_the_preview(reader, tmp_path):
    photo = Image.new("L", (4000, 3000), 255)
    photo.paste(PAGE.resize((300, 300)), (3000, 600))
    photo.save(tmp_path / "large.jpg")
    reading = read_picture(tmp_path / "large.jpg", reader)
    rows, columns = np.nonzero(reading.preview < 200)
    assert (reading.text, reading.preview.shape) == ("5", (240, 320))
    assert reading.digits[0].box == pytest.approx((min(columns), min(rows), max(columns), max(rows)), abs=2)
    rows, columns = np.nonzero(np.asarray(photo) < 200)
    assert reading.digits[0].picture_box == pytest.approx(
        (min(columns), min(rows), max(columns), max(rows)), abs=8
    )


def test_an_orientation_tag_is_obeyed_though_another_tag_is_stored_wrongly(reader, tmp_path):
    tags = struct.pack("<HHII", 0x0112, 3, 1, 6) + struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)
    upright = Image.new("L", (200, 400), 255)
    upright.paste(PAGE, (0, 250))
    upright.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=exif)
    (found,) = read_picture(tmp_path / "turned.jpg", reader).digits
    assert found.text == "5" and found.picture_box[1] > 250


def test_every_page_of_a_tiff_is_read_but_only_one_frame_of_an_animation(reader, tmp_path):
    later = [Image.new("L", (90, 90), 255), Image.fromarray(~np.hstack([draw(9), draw(0)]))]
    for name in ("pages.tif", "film.gif"):
        PAGE.save(tmp_path / name, save_all=True, append_images=later)
    reading = read_picture(tmp_path / "pages.tif", reader)
    assert (reading.text, [found.page for found in reading.digits]) == ("5\n90", [0, 2, 2])
    assert reading.digits[1].picture_box[3] < 150 < 240 < reading.digits[1].box[1]
    assert read_picture(tmp_path / "film.gif", reader).text == "5"


def test_too_many_pages_are_refused(tmp_path):
    dot = Image.new("L", (1, 1))
    dot.save(tmp_path / "book.tif", save_all=True, append_images=[dot] * 100)
    with pytest.raises(MlpError, match="more than 100 pages"):
        next(open_pages(tmp_path / "book.tif"))


def test_heic_is_read(reader):
    assert read_picture(Path(__file__).with_name("472.heic"), reader).text == "472"
