import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def patients(cli):
    """A table in p.csv, in which the dose and the ward decide both who is sick and what the stay costs."""
    generator = np.random.default_rng(5)
    dose, height = generator.normal(size=(2, 400)).round(3)
    ward = generator.choice(["north", "south", "east"], 400)
    effect = dose + (ward == "north")
    table = pd.DataFrame({"dose": dose, "height": height, "ward": ward})
    table["sick"] = np.where(effect + generator.normal(0, 0.5, 400) > 0.3, "yes", "no")
    table.to_csv("p.csv", index=False)
    costs = table.drop(columns="sick").assign(
        cost=(5000 + 900 * effect**2 + generator.normal(0, 100, 400)).round()
    )
    costs.to_csv("costs.csv", index=False)
    return table
