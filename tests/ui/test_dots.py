from mlp_tui.ui.paint.curves import Series, curves
from mlp_tui.ui.paint.dots import SOLID, Dots


def text_in(lines, role):
    return "".join(text for line in lines for text, its_role in line if its_role == role)


def test_a_line_can_be_solid_for_a_stretch_and_dotted_for_the_next():
    dots = Dots(20, 3)
    dots.line([0, 0.45], [0.5, 0.5], "blue", SOLID)
    dots.line([0.55, 1], [0.5, 0.5], "blue")
    row = text_in(dots.lines()[1:2], "blue")
    assert set(row[:8]) <= set("▀▄█")
    assert all("⠁" <= character <= "⣿" for character in row[-8:])


def test_a_curve_takes_turns_with_a_thick_one_and_covers_a_thin_one():
    level, apart = [(0, 1), (10, 1)], [(0, 0.2), (10, 0.2)]

    def orange_cells(thin, train):
        series = [
            Series("", "faint", thin, thin=True),
            Series("", "blue", train),
            Series("", "orange", level),
        ]
        return len(text_in(curves(series, "linear", 10, 40, 6), "orange"))

    assert orange_cells(level, apart) == orange_cells(apart, apart) > 1.5 * orange_cells(apart, level)
