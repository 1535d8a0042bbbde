import pytest


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a list of lines to a file, and give its path."""

    def save(content, name="table.csv"):
        text = "\n".join(content) + "\n" if isinstance(content, list) else content
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


@pytest.fixture
def plants():
    """Forty clean rows under a header."""
    places, kinds = ("sun", "shade", "forêt"), ("fern", "moss")
    rows = [
        f"{5 + n * 7 % 13 / 4},{900 + n * 37 % 23 * 50},{places[n % 3]},{kinds[n % 2]}" for n in range(40)
    ]
    return ["height,seeds,place,kind", *rows]
