import threading
import time

import pytest

from mlp_engine import threads
from mlp_engine.settings import Settings
from tests.engine.problems import python, table, trainer_for


def test_jobs_run_at_once_and_share_the_cores_out(use_threads):
    use_threads(7)
    meeting = threading.Barrier(3, timeout=30)

    def job(item):
        meeting.wait()
        return item, threads.available()

    items, shares = zip(*threads.map_jobs(job, "abc"), strict=True)
    assert (items, sorted(shares), threads.available()) == (("a", "b", "c"), [2, 2, 3], 7)


def test_jobs_within_jobs_start_no_more_threads(use_threads):
    use_threads(2)
    workers = threads.map_jobs(
        lambda _: threads.map_jobs(lambda _: threading.get_ident(), range(9)), range(9)
    )
    assert all(len(set(inner)) == 1 for inner in workers)


def test_a_limit_lasts_for_its_with_statement(use_threads):
    use_threads(8)
    with threads.limit(3):
        assert threads.available() == 3
    with threads.limit(99):
        assert threads.available() == 8
    assert threads.available() == 8


def test_a_failure_ends_the_other_jobs(use_threads):
    use_threads(2)
    endless = trainer_for(table(500, 50, 2), Settings((200,), epochs=10**6))

    def interrupt():
        while not endless.seen:
            time.sleep(0.001)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        threads.map_jobs(lambda job: job(), [interrupt, endless.run])
    assert endless.status == "learning"


def test_a_joblib_worker_keeps_to_its_share():
    ask = "lambda: __import__('mlp_engine.threads').threads.available()"
    code = f"from joblib import *; print(*Parallel(max(2, cpu_count()))([delayed({ask})()]))"
    assert python("-c", code).split() == ["1"]
