import numpy as np
import pandas as pd
import pytest

from coursekit import tsp
from coursekit.figures import maps, style


def test_a_leg_over_the_date_line_goes_the_short_way():
    cities = tsp.from_table(pd.DataFrame({"lon": [170, 190], "lat": [0, 10]}))
    across, _ = maps.Map(style.panels()[1], cities).route([0, 1])
    np.testing.assert_array_equal(across, [170, 190, np.nan, -190, -170])


@pytest.mark.parametrize(
    "cities",
    [
        tsp.from_table(pd.DataFrame({"name": ["$x^$"], "lon": [0], "lat": [90]})),
        tsp.from_table(pd.DataFrame({"x": [0, 0, 0], "y": [1, 2, 3]})),
        tsp.from_matrix([[0, 2, 9], [2, 0, 8], [9, 8, 0]]),
    ],
    ids=repr,
)
def test_any_cities_that_can_be_read_can_be_shown(cities):
    shown = maps.show(cities, tsp.anneal(cities).x)
    assert shown.png.startswith(b"\x89PNG")
    assert str(cities.names[0]) in shown.alt
