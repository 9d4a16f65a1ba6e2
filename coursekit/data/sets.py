"""The course's own data sets. Their sources and licences are in data/README.md."""

import pandas as pd

from coursekit.resources import DATA

NAMES = ("age_height", "cities", "coastlines", "growth", "penguins")


def load(name: str) -> pd.DataFrame:
    """Load one of the course's data sets, as a fresh table each time.

    Parameters
    ----------
    name
        ``"age_height"``: age (years) and height (cm), nine rows.

        ``"growth"``: sex, age (years), and the percentiles p3, p25, median, p75 and p97 of
        height (cm), from the CDC's growth charts.

        ``"penguins"``: species, island, bill_length, bill_depth, flipper_length (all in mm),
        body_mass (g), sex and year. Two birds have no measurements, and eleven no sex.

        ``"cities"``: name, country (two-letter code), continent, latitude, longitude,
        population and capital (true or false), largest first.

        ``"coastlines"``: line, longitude and latitude. Join the points of each line in order.
    """
    if name not in NAMES:
        raise ValueError(
            f"There is no data set called {name!r}. Choose from {', '.join(NAMES)}; "
            "for a file of your own, use data.read_table(path)."
        )
    # Only an empty cell is missing: NA is Namibia.
    return pd.read_csv(
        DATA / f"{name}.csv", encoding="utf-8", keep_default_na=False, na_values=[""]
    )
