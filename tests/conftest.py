import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from mlp_tui.cli import run

# `pytest --hypothesis-profile fuzz` searches far longer, and differently each time.
settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("fuzz", settings.get_profile("quick"), max_examples=20_000, derandomize=False)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a user folder of its own."""
    monkeypatch.setenv("MLP_TUI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    """Real data that may not be shipped, kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not strict JSON"))

    def error(self, status=1):
        """The message of a command that failed as it should: in one line, the last."""
        assert self.status == status and self.err.count("Error: ") == 1, self
        assert self.err.splitlines()[-1].startswith("Error: "), self
        return self.err.splitlines()[-1]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `mlp-tui` in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: Outcome(run([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a list of lines to a file, and give its path."""

    def save(content, name="table.csv"):
        text = "\n".join(content) + "\n" if isinstance(content, list) else content
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


@pytest.fixture
def read(save):
    from mlp_tui.options import Options
    from mlp_tui.readers.tables.load import load_table

    return lambda content, **options: load_table(save(content), Options(**options))


@pytest.fixture
def plants():
    """Forty clean rows under a header."""
    places, kinds = ("sun", "shade", "forêt"), ("fern", "moss")
    rows = [
        f"{5 + n * 7 % 13 / 4},{900 + n * 37 % 23 * 50},{places[n % 3]},{kinds[n % 2]}" for n in range(40)
    ]
    return ["height,seeds,place,kind", *rows]
