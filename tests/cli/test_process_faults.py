"""Signals, pipes, locales and locked-down machines, each against a real process."""

import json
import os
import shutil
import signal
import time
from pathlib import Path

import pytest

import mlp_engine
import mlp_tui
from mlp_tui import paths

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
ENDLESS = ("train", "spiral", "--epochs", 200_000)  # About a minute, should nothing stop it.


def wait_for_checkpoint(process, home):
    deadline = time.monotonic() + 120
    while not any(file.stat().st_size for file in home.glob("models/*.mlp")):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.02)


def kept_examples(home):
    """How far the saved run had come, by the command that repeats it."""
    return int(mlp_tui.load(home / "models" / "spiral-1.mlp").record.command.partition("--stop-after ")[2])


def read_until(stream, text):
    assert any(text in line for line in stream)


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_an_interrupted_run_is_kept_and_replaces_nothing(cli, spawn, home, name, status):
    cli("train", "xor", "--epochs", 1, "--output", "net.mlp")
    earlier = Path("net.mlp").read_bytes()
    process = spawn(*ENDLESS, "--output", "net.mlp", "--json")
    wait_for_checkpoint(process, home)
    process.send_signal(signal.Signals[name])
    out, err = process.communicate(timeout=60)
    report = json.loads(out)
    assert (process.returncode, report["status"]) == (status, "interrupted")
    assert report["model"] == str(home / "models" / "spiral-1.mlp") and report["model"] in err
    assert cli("evaluate", report["model"], "spiral", "--json").json["confusion"] == report["confusion"]
    assert Path("net.mlp").read_bytes() == earlier
    repeated = cli(*report["command"].split()[1:], "--json")
    first, second = (mlp_tui.load(each["model"]).network.parameters for each in (report, repeated.json))
    assert repeated.status == 0 and (first == second).all()


def test_a_killed_run_leaves_its_last_checkpoint(spawn, home):
    process = spawn(*ENDLESS)
    wait_for_checkpoint(process, home)
    process.kill()
    process.wait()
    assert kept_examples(home) >= 300


@pytest.mark.parametrize(
    ("module", "pause"), [("numpy", 0), ("mlp_tui.runs.run", 0.5)], ids=["loading", "compiling"]
)
def test_ctrl_c_before_training_is_quiet(spawn, tmp_path, home, module, pause):
    empty_cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    process = spawn(*ENDLESS, python=("-X", "importtime", "-m", "mlp_tui"), env=empty_cache)
    read_until(process.stderr, f" {module}")
    time.sleep(pause)
    process.send_signal(signal.SIGINT)
    err = process.stderr.read()
    assert process.wait(60) == 130 and "Traceback" not in err and not home.exists()


def test_a_terminal_shows_progress_and_losing_it_keeps_the_run(spawn, home):
    ours, theirs = os.openpty()
    process = spawn(*ENDLESS, stdout=theirs, stderr=theirs)
    os.close(theirs)
    seen = b""
    while b"examples/s" not in seen or b"     10 " not in seen:
        seen += os.read(ours, 4096)
    os.close(ours)
    process.send_signal(signal.SIGHUP)
    assert process.wait(60) != 0
    assert kept_examples(home) >= 10 * 300


def test_a_closed_pipe_is_quiet_and_keeps_the_run(spawn, home):
    process = spawn(*ENDLESS, env={"PYTHONUNBUFFERED": None})
    read_until(process.stdout, "     10 ")
    process.stdout.close()
    assert process.stderr.read() == "" and process.wait(60) == 1
    assert kept_examples(home) >= 10 * 300


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_sentence(spawn):
    with Path("/dev/full").open("w") as full:
        process = spawn("--help", stdout=full, env={"PYTHONUNBUFFERED": None})
    err = process.communicate(timeout=60)[1]
    assert process.returncode == 1 and err.count("\n") == 1 and "No space left" in err


def test_the_c_locale_changes_nothing(cli, spawn):
    text = (paths.ASSETS / "penguins.csv").read_text("utf-8").replace("Adelie", "Adélie 企鹅")
    Path("données.csv").write_text(text, "utf-8")
    words = ("train", "données.csv", "--target", "species", "--epochs", 2, "--output")
    ascii_only = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = spawn(*words, "ç.mlp", env=ascii_only)
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0 and "Test accuracy" in out, err
    cli(*words, "usual.mlp")
    plain, usual = mlp_tui.load("ç.mlp"), mlp_tui.load("usual.mlp")
    assert plain.classes == usual.classes and "Adélie 企鹅" in plain.classes
    assert (plain.network.parameters == usual.network.parameters).all()


def test_a_read_only_install_and_an_unwritable_home_cost_only_time(spawn, tmp_path):
    # Permissions would not stop root, so a file stands wherever a folder would be made.
    site, wall = tmp_path / "site", tmp_path / "wall"
    wall.touch()
    for package in (mlp_tui, mlp_engine):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(package.__path__[0], site / package.__name__, ignore=ignored)
    shutil.copytree(paths.TRUTH_TABLES, site / "truth_tables")
    for module in list(site.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    before = set(site.rglob("*"))
    unset = dict.fromkeys(["MLP_TUI_HOME", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "XDG_DATA_HOME"])
    env = unset | {"PYTHONPATH": str(site), "HOME": str(wall / "home"), "TMPDIR": str(tmp_path)}
    out, err = spawn("train", "xor", "--json", env=env).communicate(timeout=300)
    assert json.loads(out)["learned"] and Path(json.loads(out)["model"]).is_file()
    assert err.count("\n") == 1 and "temporary folder" in err
    assert set(site.rglob("*")) == before


def test_permissions_are_respected_and_named(spawn):
    script = """if True:
        import os, tempfile
        from mlp_tui.cli import run

        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["MLP_TUI_HOME"] = "locked/home"
            with open("not.txt", "w") as file:
                file.write("exemples 2; entrees 1; 0/1; 1/0;")
            train = ["train", "not.txt", "--json"]
            run([*train, "--output", "fixed.mlp"])  # Also imports all that is needed, while that is allowed.
            os.mkdir("locked")
            for name, mode in [("locked", 0), ("fixed.mlp", 0o444), ("not.txt", 0o444), (".", 0o777)]:
                os.chmod(name, mode)
            tempfile.tempdir, user = folder, os.getuid()
            os.setresuid(user or 65534, user or 65534, user)  # Nothing is locked against root.
            for more in ([], ["--output", "fixed.mlp"], ["--output", "locked/new.mlp"]):
                print("status", run(train + more))
            os.setresuid(user, user, user)
    """
    if not hasattr(os, "setresuid"):
        pytest.skip("needs setresuid")
    out, err = spawn(python=("-c", script)).communicate(timeout=120)
    assert [line for line in out.splitlines() if line.startswith("status")] == [
        "status 0",
        *["status 1"] * 2,
    ], err
    kept, fixed, locked = err.splitlines()
    assert "temporary folder" in kept and "fixed.mlp is read-only" in fixed
    assert "locked/new.mlp: Permission denied" in locked
