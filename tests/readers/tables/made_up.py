"""Made-up tables whose rows are tied by subject or by time, and healthy twins of them."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

DAYS = pd.date_range("2020-01-01", periods=400).strftime("%Y-%m-%d")


def independent(random, rows=400, columns=5):
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(2)).add_prefix("x")
    return frame.assign(y=np.where(frame.x0 + random.normal(size=rows) > 0, "yes", "no"))


def shuffled(frame):
    return frame.sample(frac=1, random_state=0, ignore_index=True)


def subjects(random, name="who", spell="S{:03}".format, count=40, each=8, noise=0.2, lasting=True):
    owner = np.repeat(np.arange(count), each)
    values = random.normal(size=(count, 5))[owner] + noise * random.normal(size=(len(owner), 5))
    labels = random.permutation(count)[owner] % 2 if lasting else random.integers(2, size=len(owner))
    return pd.DataFrame(values.round(2)).add_prefix("x").assign(**{name: [*map(spell, owner)]}, y=labels)


def word(number):
    return "".join("aeioubcdfg"[int(digit)] for digit in f"{number * 37 % 1000:03}")


def series(random, rows=400, memory=0.95, columns=5):
    values = random.normal(size=(rows, columns + 1))
    for row in range(1, rows):
        values[row] += memory * values[row - 1]
    frame = pd.DataFrame(values[:, 1:].round(2)).add_prefix("x")
    return frame.assign(y=(values[:, 0] > np.median(values[:, 0])) * 1)


def correlated(random):
    size = random.normal(size=400)
    frame = pd.DataFrame((size[:, None] + 0.15 * random.normal(size=(400, 4))).round(2)).add_prefix("x")
    return frame.assign(y=(size + 0.3 * random.normal(size=400)).round(3))


def spiral(random):
    arm = np.repeat([1, -1], 200)
    turn = np.tile(np.linspace(0, 9, 200), 2)
    across, up = arm * turn * [np.cos(turn), np.sin(turn)] + random.normal(0, 0.2, (2, 400))
    return pd.DataFrame({"across": across, "up": up, "y": arm})


def with_effect(random, values, strength=1.0):
    """A column that shifts the label and one feature, as a town or an age would."""
    frame, codes = independent(random), random.integers(len(values), size=400)
    effect = strength * random.normal(size=len(values))[codes]
    labels = (effect + frame.x0 + random.normal(size=400) > 0) * 1
    return frame.assign(kind=np.array(values)[codes], x1=(frame.x1 + effect).round(2), y=labels)


def turning(random, rows=400):
    """No column drifts, but the rule passes from one to another."""
    frame, angle = independent(random, rows), np.linspace(0, 3, rows)
    return frame.assign(y=(frame.x0 * np.cos(angle) + frame.x1 * np.sin(angle) > 0) * 1)


def clusters(random, **options):
    seed = int(random.integers(1000))
    values, labels = make_classification(
        600, 8, n_informative=5, class_sep=2, shuffle=False, random_state=seed, **options
    )
    return pd.DataFrame(values).add_prefix("x").assign(y=labels)


def by_age(random, name, years):
    ages = random.random(400)
    dates = pd.Timestamp("2005-01-01") - pd.to_timedelta((ages * years * 365).astype(int), "D")
    return independent(random).assign(**{name: dates}, y=lambda f: f.x0 + 4 * ages > 2)


def by_kind(random):
    kinds = np.arange(400) // 50
    frame = independent(random)
    frame.iloc[:, :5] += 1.5 * random.normal(size=(8, 5))[kinds]
    return frame.assign(kind=[*map(word, kinds)], y=frame.x0 > frame.x0.median())


def passengers(random):
    """Many have no known age and paid the usual fare, and so look the same."""
    frame = pd.DataFrame({"age": random.integers(80, size=400), "fare": random.random(400).round(3)})
    frame = frame.assign(deck=random.choice([*"abc"], 400), y=random.integers(2, size=400))
    frame.loc[:59] = pd.DataFrame({"age": -1, "fare": np.arange(60) % 10 / 7, "deck": "d", "y": 0})
    return shuffled(frame)


GROUPED = {
    "named": lambda r: subjects(r, "patient_id"),
    "named, and nothing alike": lambda r: subjects(r, "Subject", int, 12, 30, noise=9, lasting=False),
    "codes": lambda r: shuffled(subjects(r)),
    "codes, only the label alike": lambda r: shuffled(subjects(r, noise=9)),
    "codes, only the features alike": lambda r: shuffled(subjects(r, lasting=False)),
    "words": lambda r: shuffled(subjects(r, spell=word)),
    "numbers": lambda r: shuffled(subjects(r, "编号", int)),
    "numbers, in blocks": lambda r: subjects(r, spell=int, noise=1.5),
    "long numbers, in pairs": lambda r: shuffled(
        subjects(r, spell=lambda n: 70_001 + 13 * n, count=150, each=2)
    ),
    "faint traits, and a label that may change": lambda r: shuffled(
        subjects(r, spell=int, count=200, noise=1.2).assign(y=lambda f: f.y ^ (r.random(1600) < 0.1))
    ),
    "eight numbers": lambda r: shuffled(subjects(r, spell=int, count=8, each=40)),
    "words, with many rows that are faintly alike": lambda r: shuffled(
        subjects(r, spell=word, each=30, noise=1)
    ),
    "few, with many rows": lambda r: shuffled(subjects(r, count=12, each=40)),
    "many": lambda r: shuffled(subjects(r, spell=int, count=16_000, each=5)),
    "a quantity": lambda r: shuffled(
        subjects(r).assign(y=np.repeat(r.normal(size=40), 8) + r.normal(0, 0.2, 320))
    ),
    "with dates": lambda r: subjects(r).assign(seen=np.tile(DAYS[:8], 40)),
}
TIMED = {
    "dates": lambda r: independent(r).assign(day=DAYS),
    "dates, newest first": lambda r: series(r).assign(day=DAYS)[::-1],
    "dates, shuffled": lambda r: shuffled(series(r).assign(day=DAYS)),
    "dates, shuffled, where only the rule changes": lambda r: shuffled(turning(r).assign(day=DAYS)),
    "dates, shuffled, where nothing changes": lambda r: shuffled(independent(r).assign(day=DAYS)),
    "dates, shuffled, beside births": lambda r: shuffled(by_age(r, "born", 60).assign(day=DAYS)),
    "numbered days, shuffled": lambda r: shuffled(turning(r).assign(day=np.arange(400) + 1000)),
    "four years": lambda r: independent(r).assign(year=np.arange(400) // 100 + 2020),
    "neighbours, in a few long runs of a class": lambda r: series(r).assign(y=np.arange(400) // 70 % 2),
    "shops whose sales differ widely": lambda r: subjects(r, count=10, each=40).assign(
        day=np.tile(DAYS[:40], 10), y=np.arange(400) // 40 + r.normal(0, 0.4, 400)
    ),
    "serial dates": lambda r: series(r).assign(date=np.arange(400) + 44_000),
    "seconds": lambda r: independent(r).assign(time=np.arange(400) / 4),
    "neighbours": series,
    "neighbours, one column": lambda r: series(r, columns=1),
    "neighbours, a quantity": lambda r: series(r).assign(y=r.normal(size=400).cumsum()),
    "neighbours, among noise": lambda r: independent(r).assign(**series(r, columns=2, memory=0.98)),
    "neighbours, through much noise": lambda r: series(r, memory=0.98).pipe(
        lambda f: f.assign(**(f.iloc[:, :5] + r.normal(0, 5, (400, 5))).round(2))
    ),
    "neighbours, beside a counter": lambda r: series(r).assign(wear=r.random(400).cumsum().round(2)),
    "dates, shuffled, where only the label drifts": lambda r: shuffled(
        independent(r).assign(y=series(r).y, day=pd.date_range("2020-01-01", periods=400, freq="h"))
    ),
    "shops over the same days, shuffled": lambda r: shuffled(
        independent(r).assign(day=DAYS[:40].repeat(10), shop=[*"abcdefghij"] * 40)
    ),
    "shops over the same days": lambda r: independent(r).assign(
        day=DAYS[:40].repeat(10), shop_id=[*range(10)] * 40
    ),
}
HEALTHY = {
    "plain": independent,
    "small": lambda r: independent(r, 45, 2),
    "sorted by class": lambda r: independent(r).sort_values("y"),
    "sorted by a feature": lambda r: independent(r).sort_values("x0"),
    "sorted by class and feature": lambda r: independent(r, columns=2).sort_values(["y", "x0"]),
    "sorted by one of several sizes": lambda r: correlated(r).sort_values("x0"),
    "sorted by the quantity": lambda r: correlated(r).sort_values("y"),
    "a grid": lambda r: pd.DataFrame(
        {"a": np.arange(400) // 20 / 2, "b": np.arange(400) % 20 / 2, "y": np.arange(400) % 20 > 7}
    ),
    "few distinct rows": lambda r: pd.DataFrame(r.integers(3, size=(400, 4))).assign(y=lambda f: f[0] > f[1]),
    "few distinct rows, in step": lambda r: (correlated(r) * 2).round().assign(y=lambda f: f.x0 > 0),
    "towns": lambda r: with_effect(r, [*map(word, range(30))]),
    "sorted by town": lambda r: with_effect(r, [*map(word, range(12))]).sort_values("kind"),
    "product codes": lambda r: with_effect(r, [f"P{n}" for n in range(25)]),
    "an age that decides": lambda r: independent(r).assign(
        age=r.integers(18, 80, 400), y=lambda f: f.age > 50
    ),
    "sorted by such an age": lambda r: independent(r).assign(
        age=np.sort(r.integers(18, 80, 400)), y=lambda f: f.age > 50
    ),
    "an hour that decides": lambda r: independent(r).assign(
        hour=r.integers(24, size=400), y=lambda f: f.hour % 3 == 0
    ),
    "a mass with its unit that decides": lambda r: independent(r, columns=1).assign(
        mass=[f"{n} kg" for n in r.integers(100, 190, 400)], y=lambda f: f.mass > "130"
    ),
    "a spiral, drawn in order": spiral,
    "whole sizes": lambda r: (correlated(r) * 12).round().assign(y=r.integers(2, size=400)),
    "a summer in one year": lambda r: independent(r).assign(
        day=r.choice(DAYS[:365], 400), y=lambda f: f.day.between("2020-06", "2020-09")
    ),
    "sorted by sex, which shows in everything": lambda r: (
        independent(r).iloc[:, :5] + np.arange(400)[:, None] // 200 * 1.5
    ).assign(sex=np.repeat(["f", "m"], 200), y=lambda f: f.x0 + f.x1),
    "sorted, beside a few dates": lambda r: (
        correlated(r).assign(joined=r.choice(DAYS[:12], 400)).sort_values("x0")
    ),
    "ids in no order": lambda r: independent(r).assign(id=r.permutation(400)),
    "twenty tight classes": lambda r: (
        subjects(r, count=20, each=20, noise=0.02).drop(columns="y").rename(columns={"who": "y"})
    ),
    "an age, its square and its tax": lambda r: independent(r).assign(
        age=r.integers(10, 90, 400),
        square=lambda f: f.age**2,
        tax=lambda f: f.age * 0.19,
        y=lambda f: f.age > 50,
    ),
    "clusters, one after another": clusters,
    "clusters of three classes, with stray labels": lambda r: clusters(r, n_classes=3, flip_y=0.1),
    "sorted by a kind that shows in everything": by_kind,
    "sorted by one of several close sizes": lambda r: (correlated(r)[:150]).sort_values(
        "x0", ascending=False
    ),
    "common rows that coincide": passengers,
    "a town that decides": lambda r: shuffled(subjects(r, "town", word)).assign(
        **independent(r, 320).drop(columns="y")
    ),
    "births, in another language": lambda r: by_age(r, "Geburtsdatum", 12),
    "births, under any name": lambda r: by_age(r, "d1", 60),
    "dates of hiring": lambda r: by_age(r, "hire_date", 12),
    "a date that most rows lack": lambda r: independent(r).assign(
        repaired=np.where(r.random(400) < 0.4, r.choice(DAYS, 400), None)
    ),
    "a duration named time": lambda r: independent(r).assign(time=r.integers(1, 300, 400)),
    "dates of joining": lambda r: independent(r).assign(joined=r.choice(DAYS, 400)),
    "births in order": lambda r: independent(r).assign(born=DAYS),
    "an id for each row": lambda r: independent(r).assign(patient_id=[f"P-{n}" for n in range(400)]),
}
