"""Where `train` saves, and what it never replaces."""

import os
import signal
import stat
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import mlp_tui

resource = pytest.importorskip("resource")
QUICK = ("train", "moons", "--epochs", 3)


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    return tmp_path / "tmp"


@pytest.fixture
def earlier(cli):
    """The bytes of a network that is already in net.mlp."""
    cli("train", "xor", "--epochs", 1, "--output", "net.mlp")
    return Path("net.mlp").read_bytes()


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def files(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())


def test_every_run_gets_a_new_name(cli, home):
    saved = [cli(*QUICK, "--seed", seed, "--json").json["model"] for seed in (1, 2)]
    assert saved == [str(home / "models" / f"moons-{number}.mlp") for number in (1, 2)]
    assert files(home) == ["models/moons-1.mlp", "models/moons-2.mlp"]
    assert [mlp_tui.load(path).record.command[-8:] for path in saved] == ["--seed 1", "--seed 2"]


def test_with_output_the_network_goes_there_instead(cli, home, earlier):
    assert cli(*QUICK, "--output", "net.mlp", "--json").json["model"] == "net.mlp"
    assert mlp_tui.load("net.mlp").classes == ("blue", "orange") and not files(home)


def test_output_may_be_gzipped_in_a_new_folder_under_the_users_home(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    assert cli(*QUICK, "--output=~/new/net.mlp.gz").status == 0
    assert (tmp_path / "me/new/net.mlp.gz").read_bytes()[:2] == b"\x1f\x8b"


@pytest.mark.parametrize("content", [b"my thesis", b"", b"mlp 1 is the course", b"\x1f\x8b broken"])
def test_output_never_replaces_what_is_not_a_network(cli, content):
    Path("precious.mlp").write_bytes(content)
    result = cli(*QUICK, "--output", "precious.mlp")
    assert "precious.mlp is not a network" in result.error() and not result.out
    assert Path("precious.mlp").read_bytes() == content


@pytest.mark.parametrize("output", [".", "net.mlp/inside.mlp", os.devnull, "long" * 100, "loop/net.mlp"])
def test_an_impossible_output_is_refused_before_training(cli, earlier, output):
    Path("loop").symlink_to("loop")
    result = cli(*QUICK, "--output", output)
    assert output in result.error() and not result.out


def test_watch_refuses_an_output_before_the_app_opens(cli):
    Path("notes.txt").write_text("notes")
    assert "not a network" in cli("watch", "xor", "--output", "notes.txt").error()


def test_replacing_keeps_a_link_a_link_and_a_private_file_private(cli, earlier):
    Path("net.mlp").chmod(0o600)
    Path("link.mlp").symlink_to("net.mlp")
    cli(*QUICK, "--output", "link.mlp")
    assert Path("link.mlp").is_symlink() and Path("net.mlp").read_bytes() != earlier
    assert stat.S_IMODE(Path("net.mlp").stat().st_mode) == 0o600


def test_a_diverged_run_replaces_nothing(cli, earlier):
    assert "Diverged" in cli("train", "penguins", "--rate", 1e6, "--output", "net.mlp").error()
    assert Path("net.mlp").read_bytes() == earlier


def test_a_full_disk_leaves_the_earlier_file_whole_and_still_gives_the_results(cli, tmp_path, earlier):
    with full_disk():
        result = cli(*QUICK, "--output", "net.mlp")
    assert "Cannot write net.mlp" in result.error()
    assert "Test accuracy" in result.out and "Saved" not in result.out
    assert Path("net.mlp").read_bytes() == earlier and files(tmp_path) == ["net.mlp"]


def test_a_kill_in_mid_write_leaves_the_earlier_file_whole_and_the_next_run_clears_up(
    cli, spawn, home, earlier
):
    script = """if True:
        import resource, signal, sys, mlp_tui.files, mlp_tui.paths
        model = mlp_tui.load("net.mlp")
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # Kills at the 101st byte.
        if sys.argv[1] == "again":
            model.save("net.mlp")
        mlp_tui.files.write_numbered(mlp_tui.paths.models(), "new", ".mlp", model.to_bytes())
    """
    for process in [spawn(kind, python=("-B", "-c", script)) for kind in ("again", "first")]:
        assert process.wait(120) == -signal.SIGXFSZ
    assert Path("net.mlp").read_bytes() == earlier and not list(home.rglob("*.mlp"))
    assert len(list(home.rglob("*.part"))) == 1
    cli(*QUICK)
    assert files(home) == ["models/moons-1.mlp"]


def test_two_copies_at_once_do_not_disturb_each_other(cli, spawn):
    words = [("train", "spiral", "--seed", seed, "--json") for seed in (1, 2)]
    copies = [spawn(*each) for each in words]
    assert [copy.communicate(timeout=120)[1] for copy in copies] == [cli(*each).err for each in words]
    saved = [file.read_bytes() for file in sorted(Path("home/models").iterdir())]
    assert set(saved[:2]) == set(saved[2:]) and len(set(saved)) == 2 and len(saved) == 4


def test_with_an_unwritable_home_the_run_goes_to_a_private_temporary_folder(cli, home, temporary):
    home.write_text("a file where the folder should be")
    result = cli(*QUICK, "--json")
    saved = Path(result.json["model"])
    assert result.status == 0 and "temporary folder" in result.err
    assert saved.parent.parent == temporary and stat.S_IMODE(saved.parent.stat().st_mode) == 0o700
    assert mlp_tui.load(saved).classes == ("blue", "orange")
    assert cli(*QUICK, "--output", "net.mlp").err == "" and len(files(temporary)) == 1
    assert len(list(temporary.iterdir())) == 1
