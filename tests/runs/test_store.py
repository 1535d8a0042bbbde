"""What is kept, and when."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import mlp_tui
from mlp_tui import MlpError
from mlp_tui.options import Options
from mlp_tui.runs import store as store_module
from mlp_tui.runs.history import list_runs
from mlp_tui.runs.run import Run
from mlp_tui.runs.store import FIRST_MOMENTS, Store


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 100.0

        @classmethod
        def monotonic(cls):
            return cls.now

    monkeypatch.setattr(store_module, "time", Clock)
    return Clock


def begun(store, data="moons", examples=50, **details):
    run = Run(Options(data, **details.pop("options", {})))
    keeper = store.follow(run, **details)
    return keeper, further(keeper, examples)


def further(keeper, examples=50):
    keeper.run.trainer.advance(examples)
    return keeper.run.trainer.frame()


def finished(keeper):
    keeper.run.trainer.run()
    return keeper.run.trainer.frame()


def names():
    return sorted(run.name for run in list_runs()[0])


def test_a_run_is_kept_as_it_goes_in_one_file_at_most_once_a_second(clock):
    keeper, frame = begun(Store())
    assert keeper.offer(frame) is None
    clock.now += FIRST_MOMENTS
    assert keeper.offer(frame) and list_runs()[0][0].record.status == "interrupted"
    clock.now += 0.9
    assert keeper.offer(further(keeper)) is None
    clock.now += 0.1
    assert keeper.offer(further(keeper))
    assert keeper.offer(finished(keeper))
    assert names() == ["moons-1"] and list_runs()[0][0].record.status == "finished"


def test_forty_restarts_keep_nothing_but_the_last_run_is_kept(clock):
    store = Store()
    for seed in range(40):
        keeper, frame = begun(store, options={"seed": seed})
        clock.now += 0.5
        keeper.leave(frame, for_another=True)
    assert names() == []
    assert keeper.leave(frame).name == "moons-1.mlp"


def test_a_run_left_for_another_is_kept_once_it_is_older_or_changed_by_hand(clock):
    store = Store()
    old, frame = begun(store)
    clock.now += FIRST_MOMENTS
    assert old.leave(frame, for_another=True)
    touched, _ = begun(store)
    touched.run.adjust(rate=0.5)
    saved = mlp_tui.load(touched.leave(further(touched), for_another=True))
    assert saved.record.command.endswith("# changed by hand") and saved.record.changes == {"rate": "0.5"}


def test_an_untouched_demonstration_and_a_diverged_run_are_not_kept():
    demonstration, _ = begun(Store(), "xor", demonstration=True)
    wild, _ = begun(Store(), "sine", options={"optimizer": "sgd", "rate": 1e6})
    assert demonstration.leave(finished(demonstration)) is None and wild.leave(finished(wild)) is None
    assert wild.run.trainer.status == "diverged" and names() == []


def test_the_very_same_run_is_kept_once_in_a_launch():
    store = Store()
    keepers = [begun(store, "or")[0] for _ in range(3)]
    assert len({keeper.offer(finished(keeper)) for keeper in keepers}) == 1 and names() == ["or-1"]


def test_weights_that_the_user_saved_stay_as_they_were():
    keeper, frame = begun(Store())
    pinned = keeper.pin(frame)
    content = pinned.read_bytes()
    assert keeper.pin(frame) == pinned != keeper.offer(finished(keeper)) and pinned.read_bytes() == content


def test_a_run_that_is_renamed_as_it_goes_keeps_its_new_name():
    store = Store()
    keeper, frame = begun(store)
    keeper.leave(frame)
    store.rename("moons-1", "my best")
    keeper.offer(finished(keeper))
    assert names() == ["my best"] and list_runs()[0][0].record.status == "finished"


@pytest.mark.parametrize("name", ["../out", "a/b", "", ".hidden", "or-2", "x" * 81, "a\0b"])
def test_a_new_name_is_no_path_and_takes_nobodys_place(cli, name):
    cli("train", "or"), cli("train", "or")
    with pytest.raises(MlpError):
        Store().rename("or-1", name)
    assert names() == ["or-1", "or-2"]


def test_a_file_that_appears_during_the_run_is_not_replaced_and_the_run_is_kept(cli):
    keeper, _ = begun(Store(), "xor", output=Path("late.mlp"))
    Path("late.mlp").write_text("notes")
    with pytest.raises(MlpError, match=r"not a network.*kept in .*xor-1\.mlp"):
        keeper.offer(finished(keeper))
    assert Path("late.mlp").read_text() == "notes" and names() == ["xor-1"]


def test_runs_saving_at_once_each_get_a_file():
    keepers = [begun(Store(), options={"seed": seed})[0] for seed in range(8)]
    with ThreadPoolExecutor(8) as pool:
        saved = list(pool.map(lambda keeper: keeper.leave(further(keeper)), keepers))
    assert [mlp_tui.load(path).record.options.seed for path in saved] == list(range(8)) and len(names()) == 8


@pytest.mark.parametrize("refusals", [2, 4])
def test_a_file_that_is_locked_for_a_while_ends_up_current_and_at_home(monkeypatch, tmp_path, home, refusals):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    keeper, frame = begun(Store())
    path, replace, left = keeper.leave(frame), os.replace, [refusals]

    def locked(source, target):
        if Path(target) == path and left[0]:
            left[0] -= 1
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(Path, "replace", lambda source, target: locked(source, target) or Path(target))
    assert (keeper.leave(further(keeper)) == path) == (refusals == 2)
    assert keeper.offer(finished(keeper)) == path and not keeper.warnings
    assert list(tmp_path.iterdir()) == [home] and mlp_tui.load(path).record.status == "finished"
