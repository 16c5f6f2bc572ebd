"""Data shared by the chapters and the exercises. Nothing here uses the network."""

from importlib.resources import files

import pandas as pd


def load_california() -> pd.DataFrame:
    """Return California housing: 20,640 districts, eight features and the target `MedHouseVal`.

    The table equals `sklearn.datasets.fetch_california_housing(as_frame=True).frame`. It comes
    from the 1990 US census, through StatLib: R. Kelley Pace and Ronald Barry (1997), "Sparse
    Spatial Autoregressions", Statistics and Probability Letters 33, 291-297.
    """
    with (files(__name__) / "california_housing.csv.gz").open("rb") as table:
        return pd.read_csv(table, compression="gzip")


def load_listings() -> pd.DataFrame:
    """Return the capstone's rental listings, with the target `rent` in dollars a month.

    The table is simulated, and messy on purpose. The capstone notebook describes its columns.
    """
    with (files(__name__) / "capstone_listings.csv.gz").open("rb") as table:
        return pd.read_csv(table, compression="gzip")
