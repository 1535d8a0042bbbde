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
