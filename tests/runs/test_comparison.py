import shlex

import numpy as np
import pytest

VARIED = ("--vary", "rate=0.00001,0.02", "--vary", "hidden=none,8x4", "--epochs", 15)


def test_every_combination_is_ranked_and_each_run_can_be_repeated(cli, home):
    ranking = cli("compare", "circle", *VARIED, "--seeds", 3, "--json").json
    assert (
        len(ranking) == 4 and ranking[0]["options"] == {"rate": 0.02, "hidden": [8, 4]} and not home.exists()
    )
    assert [each["mean"] for each in ranking] == sorted(each["mean"] for each in ranking)
    runs = ranking[0]["runs"]
    assert (
        len({run["command"] for run in runs}) == 3 and "history" not in runs[0] and ranking[0]["spread"] > 0
    )
    again = cli(*shlex.split(runs[2]["command"])[1:], "--json").json
    assert again["confusion"] == runs[2]["confusion"] and again.keys() - runs[2].keys() == {"history"}
    assert "±" in cli("compare", "circle", *VARIED, "--seeds", 2).out


def test_the_test_rows_play_no_part_and_nor_do_the_cores(cli, patients):
    patients[:300].to_csv("a.csv", index=False), patients[300:].to_csv("b.csv", index=False)
    patients[300:].assign(sick=np.where(patients.sick[300:] == "no", "yes", "no")).to_csv(
        "lies.csv", index=False
    )
    true, false = (
        cli(
            "compare", "a.csv", "--target", "sick", "--test", test, *VARIED, "--threads", threads, "--json"
        ).json
        for test, threads in (("b.csv", 1), ("lies.csv", 3))
    )
    assert [(each["options"], each["mean"]) for each in true] == [
        (each["options"], each["mean"]) for each in false
    ]


def test_gates_are_ranked_by_their_own_error_and_then_by_speed(cli):
    ranking = cli("compare", "xor", "--vary", "rate=0.001,0.5,2", "--json").json
    assert [each["options"]["rate"] for each in ranking] == [2, 0.5, 0.001]


def test_a_diverged_run_comes_last_and_unlike_losses_are_ranked_by_accuracy(cli):
    ranking = cli(
        "compare", "sine", "--optimizer", "sgd", "--vary", "rate=1000,0.01", "--epochs", 5, "--json"
    ).json
    assert ranking[1]["runs"][0]["status"] == "diverged" and ranking[1]["mean"] is None
    assert (
        "validation accuracy"
        in cli("compare", "moons", "--vary", "loss=squared,cross-entropy", "--epochs", 3).out
    )


def test_the_verdict_claims_no_more_than_the_runs_show(cli):
    def verdict(words):
        return cli("compare", "sine", "--optimizer", "sgd", "--epochs", 20, *words.split()).out

    assert "Every run diverged" in verdict("--vary rate=100,1000") and "best" not in verdict("--rate 100")
    assert "--seeds 5" in verdict("--vary rate=0.01,0.02")
    assert "swap" in verdict("--vary rate=0.01,0.0101 --seeds 3")
    assert "swap" not in verdict("--vary rate=0.01,0.00001 --seeds 3")


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--vary rate", "NAME=VALUE"),
        ("--vary rat=1", "Did you mean rate"),
        ("--vary rate=1,fast", "'fast'"),
        ("--vary noise=0,1", "scored alike"),
        ("--vary class-weight=none,balanced", "scored alike"),
        ("--validation 0", "above 0"),
        ("--seeds 20000", "limit"),
    ],
)
def test_mistakes(cli, words, named):
    assert named in cli("compare", "moons", *words.split()).error()
