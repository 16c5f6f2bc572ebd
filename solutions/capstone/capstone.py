# %% [markdown]
# # Capstone: what will it rent for?
#
# A rental site wants to suggest a rent the moment an owner lists an apartment. It has sent you its
# records of apartments that were let last year, just as people typed them in. You will audit the
# table, clean it, set a baseline, build a model, and write a short report. No chapter goes with
# this assignment: use whatever you have learned.
#
# **The data are simulated.** The city and its apartments do not exist, but every kind of mess in
# the table is one that you will meet in real ones.
#
# | Column | Meaning |
# |---|---|
# | `listing_id` | The site's number for the listing. |
# | `district` | One of five districts, typed by the owner. |
# | `area` | Floor area, as text, in square meters (`"54 m2"`) or square feet (`"581 sqft"`). |
# | `rooms` | Number of rooms. |
# | `floor` | The floor, with 0 for the ground floor. |
# | `elevator`, `furnished` | `"yes"` or `"no"`. |
# | `year_built` | The year of the building. The form stores 0 if the owner skips it. |
# | `km_to_center` | Distance to the city center, in kilometers. |
# | `photos` | Number of photos in the listing. |
# | `deposit` | The deposit in the signed lease, in dollars. |
# | `rent` | **The target:** the rent in the signed lease, in dollars a month. |
#
# The site adds two warnings. Some records were saved twice. And no apartment in the city rents for
# more than 6,000 dollars a month, but a few owners entered a whole year's rent.

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)

from course_data import load_listings

# %% [markdown] exercise="audit" points=2 section="workflow-describe"
# ## 1. Audit the table
#
# Look before you mend. Add a cell, and try `listings.head(10)`, `listings.describe()` and
# `listings["district"].value_counts()`.
#
# Then write `audit(table)`, for any table with these columns. It returns a dict of five counts:
#
# - `"repeats"`: the rows that are exact copies of an earlier row;
# - `"spellings"`: the different strings in `district`, exactly as typed;
# - `"no_distance"`: the listings whose distance to the center is unknown;
# - `"no_year"`: the listings whose year is unknown;
# - `"yearly_rents"`: the listings with a rent above 6,000.
#
# In the last three, count a listing once even if it was saved twice. The pandas methods
# `duplicated`, `drop_duplicates`, `nunique` and `isna` will help.

# %% role="given"
listings = load_listings()


# %% role="answer"
def audit(table):
    ### BEGIN SOLUTION
    distinct = table.drop_duplicates()
    return {
        "repeats": len(table) - len(distinct),
        "spellings": distinct["district"].nunique(),
        "no_distance": distinct["km_to_center"].isna().sum(),
        "no_year": (distinct["year_built"] == 0).sum(),
        "yearly_rents": (distinct["rent"] > 6000).sum(),
    }
    ### END SOLUTION


# %% role="test"
@check.exercise("audit")
def _(observe):
    from course_data import load_listings

    counts = audit(load_listings())
    for name in ["repeats", "spellings", "no_distance", "no_year", "yearly_rents"]:
        observe(f'the count `"{name}"`', counts[name])
    ### BEGIN HIDDEN TESTS
    other = load_listings().sample(400, replace=True, random_state=3).reset_index(drop=True)
    observe("the audit of another table", audit(other))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Set the repeats aside first, and do the rest of the counting on what is left. The sum of a column
# of `True` and `False` is the number of `True`s.

# %% [markdown] role="hint"
# Look at the smallest `year_built` in `describe`. Not every hole in a table is marked `NaN`.

# %% [markdown] role="reasoning"
# Each count points to a different harm. A repeat can land on both sides of a split and flatter the
# score. Every spelling would get its own one-hot column. A year of 0 and a yearly rent are worse
# than a `NaN`, because they raise no error: the model simply believes them.


# %% role="alternative"
def audit(table):
    first = ~table.duplicated()
    faults = pd.DataFrame(
        {
            "yearly_rents": table["rent"].gt(6000),
            "no_year": table["year_built"].lt(1000),
            "no_distance": np.isnan(table["km_to_center"]),
        }
    )
    return {**faults[first].sum(), "repeats": sum(~first), "spellings": len(set(table["district"]))}


# %% role="mistake" name="placeholder-taken-for-a-value"
# You found no unknown years, because none of them is `NaN`. Read how the form stores a year that
# the owner skipped.
def audit(table):
    distinct = table.drop_duplicates()
    return {
        "repeats": len(table) - len(distinct),
        "spellings": distinct["district"].nunique(),
        "no_distance": distinct["km_to_center"].isna().sum(),
        "no_year": distinct["year_built"].isna().sum(),
        "yearly_rents": (distinct["rent"] > 6000).sum(),
    }


# %% role="mistake" name="repeats-counted"
# A listing that was saved twice has had its faults counted twice. Leave the copies out before you
# count.
def audit(table):
    return {
        "repeats": table.duplicated().sum(),
        "spellings": table["district"].nunique(),
        "no_distance": table["km_to_center"].isna().sum(),
        "no_year": (table["year_built"] == 0).sum(),
        "yearly_rents": (table["rent"] > 6000).sum(),
    }


# %% [markdown] exercise="clean" points=3 section="validation-categories"
# ## 2. Clean it
#
# Write `clean(table)`. It returns a new DataFrame with the same rows in the same order and the same
# columns, three of them mended:
#
# - `district` holds only `"old town"`, `"harbor"`, `"university"`, `"hillside"` and
#   `"mill quarter"`. Every spelling that you must handle appears in `listings`.
# - `area` is a number, in square meters. Take a square foot as 0.0929 square meters.
# - `year_built` is `NaN` where it is unknown.
#
# The function must also serve for new listings, each of which needs an answer. So it drops no rows,
# fills no holes, and works on a table with no `rent` column. Do not change the table that you are
# given.
#
# A column of text has string methods under `.str`, such as `.str.strip()`, `.str.lower()` and
# `.str.endswith("m2")`. `.str.split().str[0]` takes the first word, `.astype(float)` turns text into
# numbers, and `.replace({"this": "that"})` swaps whole values.

# %% role="given"
listings = load_listings()


# %% role="answer"
def clean(table):
    ### BEGIN SOLUTION
    nicknames = {"oldtown": "old town", "harbour": "harbor", "uni": "university"}
    size = table["area"].str.split().str[0].astype(float)
    return table.assign(
        district=table["district"].str.strip().str.lower().replace(nicknames),
        area=np.where(table["area"].str.endswith("sqft"), 0.0929 * size, size),
        year_built=table["year_built"].replace(0, np.nan),
    )
    ### END SOLUTION


# %% role="test"
@check.exercise("clean")
def _(observe):
    from course_data import load_listings

    table = load_listings()
    cleaned = clean(table)
    observe("the shape of the cleaned table", cleaned.shape)
    observe("the number of rows in each district", dict(cleaned["district"].value_counts()))
    observe("the list of the first 30 areas", list(cleaned["area"])[:30])
    for name in ["year_built", "km_to_center", "furnished", "floor"]:
        observe(f"the number of `NaN`s in `{name}`", cleaned[name].isna().sum())
    observe("whether the caller's table is unchanged", table.equals(load_listings()))
    ### BEGIN HIDDEN TESTS
    new = load_listings().drop(columns="rent").sample(80, random_state=4).reset_index(drop=True)
    cleaned = clean(new)
    for name in ["district", "area", "year_built"]:
        observe(f"`{name}` for new listings", list(cleaned[name]))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Deal with spaces and capitals first, and then run `value_counts` again. Only a few spellings will
# be left to replace by hand.

# %% [markdown] role="hint"
# Take the number and the unit out of `area` separately. `np.where` can then choose, row by row,
# between the number and its conversion. `assign` returns a new table.

# %% [markdown] role="reasoning"
# Each repair looks at one row at a time and learns nothing from the others, so it is safe before a
# split and works unchanged on new listings. Filling holes is different: a median is learned, and
# belongs in the pipeline. Dropping bad rows is for the training table alone.


# %% role="alternative"
def clean(table):
    names = {name[:2]: name for name in ["old town", "harbor", "university", "hillside"]}
    names["mi"] = "mill quarter"
    factors = {"m2": 1, "sqft": 0.0929}
    table = table.copy()
    table["district"] = pd.Categorical([names[text.strip().lower()[:2]] for text in table.district])
    table["area"] = [float(size) * factors[unit] for size, unit in map(str.split, table.area)]
    table["year_built"] = table.year_built.astype("Int64").where(table.year_built > 0)
    return table


# %% role="mistake" name="mixed-units"
# The areas are numbers now, but some are still in square feet. To a model, those apartments look
# eleven times their real size.
def clean(table):
    nicknames = {"oldtown": "old town", "harbour": "harbor", "uni": "university"}
    return table.assign(
        district=table["district"].str.strip().str.lower().replace(nicknames),
        area=table["area"].str.split().str[0].astype(float),
        year_built=table["year_built"].replace(0, np.nan),
    )


# %% role="mistake" name="spellings-left"
# Spaces and capitals are dealt with, but there are still more than five districts. Print the
# `value_counts` of your cleaned column to see the other names that owners use.
def clean(table):
    size = table["area"].str.split().str[0].astype(float)
    return table.assign(
        district=table["district"].str.strip().str.lower(),
        area=np.where(table["area"].str.endswith("sqft"), 0.0929 * size, size),
        year_built=table["year_built"].replace(0, np.nan),
    )


# %% role="mistake" name="changed-the-input"
# The result is right, but the caller's table was changed too, so cleaning it a second time would
# crash. Work on a copy.
def clean(table):
    nicknames = {"oldtown": "old town", "harbour": "harbor", "uni": "university"}
    size = table["area"].str.split().str[0].astype(float)
    table["district"] = table["district"].str.strip().str.lower().replace(nicknames)
    table["area"] = np.where(table["area"].str.endswith("sqft"), 0.0929 * size, size)
    table["year_built"] = table["year_built"].replace(0, np.nan)
    return table


# %% [markdown] exercise="rule-of-thumb" points=2 section="baselines-gain"
# ## 3. The rule to beat
#
# Without you, the site would use an agent's rule of thumb: the apartment's area, times the going
# rate for a square meter in its district. That is the baseline that your model has to beat.
#
# Write `rule_of_thumb(train, new)`. Both are DataFrames with a clean `district` and a numeric
# `area`, and `train` also has `rent`. Each training row has a rate, its rent divided by its area.
# A district's going rate is the **median** of its rows' rates. For a district that is not in
# `train`, use the median rate of all the training rows. Return one predicted rent for each row of
# `new`, in order, as an array or a Series.
#
# Then measure the rule's MAE on listings that you have held out. You will need it for your report.

# %% role="given"
listings = load_listings()


# %% role="answer"
def rule_of_thumb(train, new):
    ### BEGIN SOLUTION
    rates = train["rent"] / train["area"]
    going_rate = rates.groupby(train["district"]).median()
    return new["area"] * new["district"].map(going_rate).fillna(rates.median())
    ### END SOLUTION


# %% role="test"
@check.exercise("rule-of-thumb")
def _(observe):
    import numpy as np
    import pandas as pd

    def apartments(seed, n, districts):
        rng = np.random.default_rng(seed)
        where, area = rng.integers(len(districts), size=n), rng.uniform(25, 120, size=n)
        rent = area * rng.normal(18 + 4 * where, 3) * rng.choice([1, 12], size=n, p=[0.9, 0.1])
        table = {"district": np.array(districts)[where], "area": area, "rent": rent}
        return pd.DataFrame(table, index=rng.permutation(n))

    train = apartments(1, 60, ["hillside", "harbor"])
    new = pd.DataFrame({"district": ["hillside", "harbor", "old town"], "area": [40.0, 85.0, 60.0]})
    observe("the prediction for districts in `train`", rule_of_thumb(train.copy(), new[:2].copy()))
    observe("the prediction for a new district", list(rule_of_thumb(train, new))[2])
    ### BEGIN HIDDEN TESTS
    districts = ["university", "old town", "mill quarter", "harbor"]
    new = apartments(21, 15, districts).drop(columns="rent")
    train = apartments(20, 90, districts[:3])
    observe("the prediction for other apartments", rule_of_thumb(train, new))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Divide first and summarize afterward. `groupby` can give you one number for each district.

# %% [markdown] role="hint"
# `map` looks up each value of a column in a Series or a dict, and gives `NaN` where it finds
# nothing.

# %% [markdown] role="reasoning"
# The rule is a small model: it learns its rates from the training rows and applies them to new
# ones. A median shrugs off the few yearly rents. The fallback matters because a baseline, like any
# model, owes an answer for every row.


# %% role="alternative"
def rule_of_thumb(train, new):
    predictions = []
    for district, area in zip(new["district"], new["area"], strict=True):
        alike = train[train["district"] == district]
        alike = train if alike.empty else alike
        predictions.append(area * np.median(alike["rent"] / alike["area"]))
    return predictions


# %% role="mistake" name="mean-for-median"
# These rates are means. One rent that is twelve times too large drags a mean a long way, and this
# table has several.
def rule_of_thumb(train, new):
    rates = train["rent"] / train["area"]
    going_rate = rates.groupby(train["district"]).mean()
    return new["area"] * new["district"].map(going_rate).fillna(rates.mean())


# %% role="mistake" name="ratio-of-medians"
# You divided the median rent by the median area, and those may belong to different apartments. Work
# out each apartment's own rate first.
def rule_of_thumb(train, new):
    medians = train.groupby("district")[["rent", "area"]].median()
    rate = new["district"].map(medians["rent"] / medians["area"])
    return new["area"] * rate.fillna(train["rent"].median() / train["area"].median())


# %% role="mistake" name="no-fallback"
# An apartment in a district that `train` lacks gets `NaN`. It needs a prediction too.
def rule_of_thumb(train, new):
    going_rate = (train["rent"] / train["area"]).groupby(train["district"]).median()
    return new["area"] * new["district"].map(going_rate)


# %% [markdown] exercise="predict-rent" section="validation-cross-validation"
# ## 4. The model
#
# Fit the best model that you can to `listings`, and write `predict_rent(rows)` to use it.
#
# - `rows` is a DataFrame of a few hundred or a few thousand **new listings, as their owners typed
#   them**. It has every column but `rent`, with the same spellings, units and kinds of hole as
#   `listings`. No lease has been signed yet, so `deposit` is `NaN` in every row.
# - Return one finite number for each row, in order and in dollars a month, as an array or a Series.
#
# It is scored by its MAE on 2,000 listings from the same city that you never see. Their rents were
# recorded correctly. Each tier that you reach earns its points:
#
# | Tier | MAE on the unseen listings | Points | It takes about |
# |---|---|---|---|
# | 1 | at most 200 dollars | 4 | a plain linear model, on well-cleaned data |
# | 2 | at most 140 dollars | 3 | a model that can bend where the rents do |
# | 3 | at most 110 dollars | 3 | careful feature work, or a strong ensemble |
#
# **The checks below cannot tell you which tier you have reached.** All three check the form of your
# answer, and the first also asks for an MAE of at most 250 on listings that you already have. To
# know where you stand, validate your model yourself, and leave a margin for luck.
#
# Fit in the answer cell, outside the function, and fix any random seeds. You may call your `clean`
# from above. Keep the whole notebook quick, since the grader stops a slow cell: a few seconds of
# fitting is ample. Once a slow search has found its settings, type them
# in and remove the search.

# %% role="given"
listings = load_listings()


# %% role="answer"
### BEGIN SOLUTION
def features_of(rows):
    nicknames = {"oldtown": "old town", "harbour": "harbor", "uni": "university"}
    size = rows["area"].str.split().str[0].astype(float)
    elevator = rows["elevator"] == "yes"
    return pd.DataFrame(
        {
            "district": rows["district"].str.strip().str.lower().replace(nicknames),
            "furnished": rows["furnished"],
            "log_area": np.log(size * np.where(rows["area"].str.endswith("sqft"), 0.0929, 1)),
            "floors_ridden": rows["floor"] * elevator,
            "floors_climbed": rows["floor"] * ~elevator,
            "year_built": rows["year_built"].replace(0, np.nan),
            "log_km": np.log(rows["km_to_center"]),
        }
    )


curves = make_pipeline(SimpleImputer(strategy="median"), SplineTransformer(n_knots=5))
prepare = make_column_transformer(
    (OneHotEncoder(handle_unknown="ignore"), ["district", "furnished"]),
    (curves, ["year_built", "log_km"]),
    remainder="passthrough",
)
rent_model = make_pipeline(FunctionTransformer(features_of), prepare, Ridge(alpha=0.1))

sound = listings.drop_duplicates().query("rent <= 6000")
rent_model.fit(sound.drop(columns="rent"), np.log(sound["rent"]))
### END SOLUTION


def predict_rent(rows):
    ### BEGIN SOLUTION
    return np.exp(rent_model.predict(rows))
    ### END SOLUTION


# %% role="test" name="tier-1" points=4
@check.exercise("tier-1")
def _(observe):
    import numpy as np

    from course_data import load_listings

    rows = load_listings().query("rent <= 6000").head(300).reset_index(drop=True)
    rents = rows.pop("rent").to_numpy()
    predictions = np.ravel(predict_rent(rows.assign(deposit=np.nan)))

    symptom = "none"
    if len(predictions) != len(rows) or not np.isfinite(predictions).all():
        symptom = "rows without a prediction"
    elif np.abs(predictions - rents).mean() > 250:
        if np.abs(np.ravel(predict_rent(rows)) - rents).mean() < 100:
            symptom = "good only with the deposit"
        elif 5 < predictions.mean() < 10:
            symptom = "the size of logarithms"
        elif 1.1 < predictions.mean() / rents.mean() < 1.4:
            symptom = "too high on average"
    observe("the search for common faults", symptom)
    if symptom != "none":
        return
    observe("`predict_rent` on 300 of your own listings", predictions)
    ### BEGIN HIDDEN TESTS
    new = check.unseen("new listings").astype(rows.dtypes)
    observe("`predict_rent` on the unseen listings, for tier 1,", predict_rent(new))
    ### END HIDDEN TESTS


# %% role="test" name="tier-2" points=3
@check.exercise("tier-2")
def _(observe):
    import numpy as np

    from course_data import load_listings

    # Only the form is checked here. The score for tier 2 is measured after you hand in.
    rows = load_listings().drop(columns="rent").head(300).assign(deposit=np.nan)
    predictions = np.ravel(predict_rent(rows.copy()))
    complete = len(predictions) == len(rows) and np.isfinite(predictions).all()
    observe("whether every row gets one finite prediction", complete)
    if not complete:
        return
    ### BEGIN HIDDEN TESTS
    new = check.unseen("new listings").astype(rows.dtypes)
    observe("`predict_rent` on the unseen listings, for tier 2,", predict_rent(new))
    ### END HIDDEN TESTS


# %% role="test" name="tier-3" points=3
@check.exercise("tier-3")
def _(observe):
    import numpy as np

    from course_data import load_listings

    # Only the form is checked here. The score for tier 3 is measured after you hand in.
    rows = load_listings().drop(columns="rent").head(300).assign(deposit=np.nan)
    predictions = np.ravel(predict_rent(rows.copy()))
    complete = len(predictions) == len(rows) and np.isfinite(predictions).all()
    observe("whether every row gets one finite prediction", complete)
    if not complete:
        return
    ### BEGIN HIDDEN TESTS
    new = check.unseen("new listings").astype(rows.dtypes)
    observe("`predict_rent` on the unseen listings, for tier 3,", predict_rent(new))
    ### END HIDDEN TESTS


# %% role="secret"
def simulate(n, first_id, rng):
    """Listings as their owners typed them, with the rent that was really agreed."""
    districts = np.array(["old town", "harbor", "university", "hillside", "mill quarter"])
    where = rng.choice(5, size=n, p=[0.17, 0.18, 0.22, 0.18, 0.25])
    km = np.round(0.2 + rng.gamma(2.5, np.array([0.8, 1.4, 1.3, 2.2, 2.0])[where]), 1)
    area = np.round(np.clip(rng.lognormal(4.1, 0.36, size=n), 20, 170))
    year = rng.integers(1900, 2025, size=n)
    floor = rng.integers(0, 8, size=n)
    elevator = rng.random(n) < 0.35 + 0.3 * (year > 1970)
    furnished = rng.random(n) < 0.3

    rent = 1000 * (area / 60) ** 0.8 * np.array([1.08, 1.2, 0.98, 1.15, 0.88])[where]
    rent *= 1 + 0.6 * np.exp(-km / 2)  # a steep premium near the center
    rent *= 1 + 0.28 * ((year - 1965) / 60) ** 2  # old and new both beat mid-century
    rent *= 1 + floor * np.where(elevator, 0.025, -0.03)  # a view, or a climb
    rent *= (1 + 0.1 * furnished) * rng.lognormal(0, 0.05, size=n)

    def respelled(words):
        styles = [str.title, str.lower, str.upper, lambda word: f" {word.title()} "]
        chosen = rng.choice(4, size=n, p=[0.7, 0.15, 0.08, 0.07])
        return [styles[style](str(word)) for style, word in zip(chosen, words, strict=True)]

    nicknames = np.array(["oldtown", "harbour", "uni", "hillside", "mill quarter"])
    in_feet = rng.random(n) < 0.2
    return pd.DataFrame(
        {
            "listing_id": np.arange(first_id, first_id + n),
            "district": respelled(
                np.where(rng.random(n) < 0.15, nicknames[where], districts[where])
            ),
            "area": [
                f"{size / 0.0929:.0f} sqft" if feet else f"{size:.0f} m2"
                for size, feet in zip(area, in_feet, strict=True)
            ],
            "rooms": np.clip(np.round(area / 26 + rng.normal(0, 0.5, size=n)), 1, 7).astype(int),
            "floor": floor,
            "elevator": np.where(elevator, "yes", "no"),
            "furnished": pd.Series(np.where(furnished, "yes", "no")).mask(rng.random(n) < 0.05),
            "year_built": np.where(rng.random(n) < 0.04, 0, year),
            "km_to_center": np.where(rng.random(n) < 0.04, np.nan, km),
            "photos": rng.poisson(8, size=n),
            "deposit": np.round(2 * rent * rng.normal(1, 0.02, size=n), -1),
            "rent": np.round(rent),
        }
    )


rng = np.random.default_rng(2024)
simulated = simulate(1500, 10_001, rng)
simulated.loc[rng.choice(1500, size=24, replace=False), "rent"] *= 12  # a year's rent, by mistake
simulated = pd.concat([simulated, simulated.iloc[rng.choice(1500, size=60, replace=False)]])
simulated = simulated.iloc[rng.permutation(len(simulated))].reset_index(drop=True)
future = simulate(2000, 20_001, rng)

# After changing the simulation, run this cell in a notebook (the comparison below will fail), then
# write the students' table afresh from the repository's root, and check the tiers again:
#   simulated.to_csv("course_data/capstone_listings.csv.gz", index=False,
#                    compression={"method": "gzip", "mtime": 0})
pd.testing.assert_frame_equal(simulated, load_listings(), check_dtype=False)

unseen = {"new listings": future.drop(columns="rent").assign(deposit=np.nan)}
own_rents = load_listings().query("rent <= 6000")["rent"].head(300)
bounds = {
    "`predict_rent` on 300 of your own listings": {
        "targets": own_rents,
        "metric": "mae",
        "at_most": 250,
    }
}
for tier, limit in enumerate([200, 140, 110], 1):
    bounds[f"`predict_rent` on the unseen listings, for tier {tier},"] = {
        "targets": future["rent"],
        "metric": "mae",
        "at_most": limit,
    }

# %% [markdown] role="hint"
# Get a plain model working from end to end first. Decide which training rows you can trust, and
# which columns you will really have on the day. Send training rows and new rows through the same
# cleaning, and put whatever learns in a pipeline.

# %% [markdown] role="hint"
# Plot the plain model's residuals against each feature, and look for bends. Would you pay more to
# live on the sixth floor? Does your answer depend on another column? And if the errors grow with
# the rent, think about predicting its logarithm.

# %% [markdown] role="reasoning"
# The deposit is set from the rent, so it is a leak. Repeats and yearly rents are dropped from the
# training rows only. The residuals of a plain line show a steep premium near the center, a U in the
# year, and a floor that adds value with an elevator and costs without one. These act as
# percentages, so they add up neatly in the logarithm of the rent. Gradient boosting finds most of
# this unaided, and also reaches the top tier, but with only 1,500 rows the hand-made features win.


# %% role="alternative"
def tidy(rows):
    size = rows["area"].str.extract(r"(\d+)")[0].astype(float)
    numbers = rows[["rooms", "floor", "year_built", "km_to_center", "photos"]]
    start = rows["district"].str.strip().str.lower().str[:2]
    return numbers.assign(
        area=size.mask(rows["area"].str.contains("sqft"), size / 10.764),
        elevator=rows["elevator"] == "yes",
        furnished=rows["furnished"] == "yes",
        **{letters: start == letters for letters in ["ol", "ha", "un", "hi", "mi"]},
    )


train = listings.drop_duplicates()
monthly = train["rent"].where(train["rent"] < 6000, train["rent"] / 12)
booster = HistGradientBoostingRegressor(random_state=0).fit(tidy(train), monthly)


def predict_rent(rows):
    return pd.Series(booster.predict(tidy(rows)), index=rows.index)


# %% role="mistake" name="leaky-feature"
# Your model is good when it is told the deposit, and poor when it is not. The deposit is set from
# the rent, after the lease is signed, so no new listing has one. Fit the model without it.
train = listings.query("rent <= 6000")
model = make_pipeline(SimpleImputer(), LinearRegression())
model.fit(train[["rooms", "deposit"]], train["rent"])


def predict_rent(rows):
    return model.predict(rows[["rooms", "deposit"]])


# %% role="mistake" name="outliers-kept"
# Your predictions are too high on average. The likely cause is the yearly rents among the training
# targets: squared error lets those few rows pull every prediction upward.
model = LinearRegression().fit(listings[["rooms", "floor"]], listings["rent"])


def predict_rent(rows):
    return model.predict(rows[["rooms", "floor"]])


# %% role="mistake" name="log-not-undone"
# Your predictions are around 7, which is the logarithm of a rent. Turn them back into dollars
# before you return them.
train = listings.query("rent <= 6000")
model = LinearRegression().fit(train[["rooms", "floor"]], np.log(train["rent"]))


def predict_rent(rows):
    return model.predict(rows[["rooms", "floor"]])


# %% role="mistake" name="rows-without-a-prediction"
# The result does not hold one finite number for each row. You may drop training rows, but every new
# listing needs an answer, even one with holes or one that repeats another.
train = listings.query("rent <= 6000").dropna()
model = LinearRegression().fit(train[["rooms", "km_to_center"]], train["rent"])


def predict_rent(rows):
    return model.predict(rows[["rooms", "km_to_center"]].dropna())


# %% role="mistake" name="holes-not-filled"
# A `NaN` reached a model that cannot take one. New listings have holes too, so fill them with
# values learned from the training rows. And `deposit` is always empty, so it cannot be a feature.
train = listings.query("rent <= 6000").dropna()
model = LinearRegression().fit(train[["rooms", "km_to_center"]], train["rent"])


def predict_rent(rows):
    return model.predict(rows[["rooms", "km_to_center"]])


# %% [markdown] written="report" points=8 section="workflow-limits"
# ## 5. Your report
#
# Write 250 to 400 words for the site's manager, who knows the rental business and has not taken
# this course. Put them in the cell below. A person marks this part, with 2 points for each of these:
#
# 1. **The data.** What was wrong with the table and what you did about it. Any column that you
#    refused to use, and why.
# 2. **The evidence.** How large an error to expect, in dollars, beside the rule of thumb and one
#    other model that you tried. How you measured that, and why it should hold for new listings.
# 3. **The findings.** Two things that the model shows about rents, with their direction and rough
#    size, in words that claim no more than the data can.
# 4. **The limits.** One kind of listing where your model does worse, with a number to show it, and
#    one situation in which it should not be used.
#
# Every number should come from code in this notebook. A modest model, honestly measured and clearly
# explained, can earn all 8 points.

# %% [markdown] role="answer"
# **A model-written answer.**
#
# The table had 60 records saved twice and 24 rents entered for a whole year. I removed both kinds,
# which left 1,476 listings. I merged 32 spellings into five districts, converted square feet to
# square meters, and treated a year of 0 as unknown. An unknown year or distance is filled with the
# middle value of the training listings. I did not use the deposit. It is about twice the rent, so
# it gives the answer away, but it does not exist until the lease is signed.
#
# Expect a suggestion to miss by about 64 dollars a month on average, where a typical rent is 1,300.
# The rule of thumb misses by 213, and a plain straight-line model by 162. To measure this, I dealt
# the listings into five random piles, and predicted each pile with a model built from the other
# four. So every listing was priced by a model that had not seen it, as a new one will be. I chose
# my features with these same listings, so the true error may be a little higher.
#
# Among otherwise similar apartments, those 1 km from the center rent for about 29% more than those
# 5 km out. Height cuts both ways: each floor up goes with 2% more rent if there is an elevator, and
# 3% less if there is not. These are patterns in last year's leases. They do not prove that
# installing an elevator would raise the rent.
#
# The model does worse when the distance to the center is missing: it misses by 139 dollars, against
# 60 when the distance is known. Making that field compulsory would be a cheap improvement. It has
# seen only one year of one city, and apartments of about 20 to 170 square meters. Do not use it for
# another city or for large houses, and fit it again as rents change.
#
# **How to mark it.** Give each point 2 if both halves are there, 1 for one half, and 0 for neither.
# Accept other choices and other numbers if the notebook supports them. Do not mark the model's
# accuracy again: the tiers have done that.
#
# 1. **The data.** At least three faults, each with its treatment. The deposit is refused because it
#    is unknown when predicting, and not merely because it is "too correlated".
# 2. **The evidence.** An error in dollars beside the rule of thumb and another model. All are
#    measured on the same held-out rows, with repeats removed before the split. A training score
#    offered as the expected error earns 0.
# 3. **The findings.** Two findings with a direction and a size that the model supports. They are
#    worded as associations, and importance is not read from the size of raw coefficients.
# 4. **The limits.** A weak group with a measured error, such as missing distances or high rents. A
#    specific situation outside the data, such as another city or a later year.
