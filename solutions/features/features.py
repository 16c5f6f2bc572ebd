# %% [markdown]
# # Features: exercises
#
# These go with the chapter *Features: teaching a line to bend*. You will fit a curve, build caps,
# ratios and landmarks by hand, mend a recipe for PyTorch, run an ablation, and design your own
# columns for the San Francisco Bay Area.

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from sklearn.compose import make_column_transformer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler

from course_data import load_california

# %% [markdown] exercise="best-dose" points=2 section="features-polynomials"
# ## 1. How much fertilizer?
#
# Fertilizer helps wheat up to a point and then harms it, and that point may depend on the rain. The
# next cell records 120 fields: `rain` in centimeters, `dose` in kilograms per hectare, and the
# harvest in tonnes per hectare.
#
# Make `model`, a pipeline that expands the two columns into a full degree-2 polynomial and fits
# least squares. Fit it to `X_fit` and `y_fit`. Then ask it for advice: of the values in `doses`,
# store the one with the highest predicted harvest in `best_dry` for 30 cm of rain, and in
# `best_wet` for 70 cm.

# %% role="given"
rng = np.random.default_rng(3)
X_fit = pd.DataFrame({"rain": rng.uniform(25, 75, 120), "dose": rng.uniform(0, 200, 120)})
y_fit = 2 + X_fit["rain"] / 12 - ((X_fit["dose"] - 20 - 1.8 * X_fit["rain"]) / 85) ** 2
y_fit += rng.normal(0, 0.4, 120)
doses = np.arange(0, 201, 5)

# %% role="answer"
### BEGIN SOLUTION
powers = PolynomialFeatures(2, include_bias=False)
model = make_pipeline(StandardScaler(), powers, LinearRegression()).fit(X_fit, y_fit)
best_dry = doses[model.predict(pd.DataFrame({"rain": 30, "dose": doses})).argmax()]
best_wet = doses[model.predict(pd.DataFrame({"rain": 70, "dose": doses})).argmax()]
### END SOLUTION


# %% role="test"
@check.exercise("best-dose")
def _(observe):
    import pandas as pd

    fields = pd.DataFrame({"rain": [30.0, 50.0, 70.0], "dose": [150.0, 100.0, 20.0]})
    observe("what `model` predicts for three fields", model.predict(fields))
    observe("`best_dry`", best_dry)
    ### BEGIN HIDDEN TESTS
    observe("`best_wet`", best_wet)
    others = pd.DataFrame({"rain": [27.0, 41.5, 58.0, 73.0], "dose": [12.0, 188.0, 64.0, 131.0]})
    observe("what `model` predicts for other fields", model.predict(others))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# A fitted pipeline takes the two plain columns and makes the powers itself. So you can ask it about
# any field that you care to invent.

# %% [markdown] role="hint"
# Invent one field for each dose, all with the same rain, and predict them together. Then find where
# the largest prediction is, and which dose that was.

# %% [markdown] role="reasoning"
# The square of the dose lets the curve rise and fall, so there is a best dose. The product of rain
# and dose lets that peak move with the rain. Without the product, dry and wet fields would get the
# same advice.

# %% role="alternative"
model = make_pipeline(PolynomialFeatures(2), LinearRegression()).fit(X_fit, y_fit)
best_dry, best_wet = (
    max(doses, key=lambda dose: model.predict(pd.DataFrame({"rain": [rain], "dose": [dose]}))[0])
    for rain in (30, 70)
)

# %% role="mistake" name="position-for-value"
# The model is right, but you stored the place of the best dose in the list. `argmax` tells you
# where the peak is, and the farmer wants kilograms.
model = make_pipeline(PolynomialFeatures(2), LinearRegression()).fit(X_fit, y_fit)
best_dry = model.predict(pd.DataFrame({"rain": 30, "dose": doses})).argmax()
best_wet = model.predict(pd.DataFrame({"rain": 70, "dose": doses})).argmax()

# %% role="mistake" name="harvest-for-dose"
# The model is right, but you stored the largest harvest. The question is which dose brings it.
model = make_pipeline(PolynomialFeatures(2), LinearRegression()).fit(X_fit, y_fit)
best_dry = model.predict(pd.DataFrame({"rain": 30, "dose": doses})).max()
best_wet = model.predict(pd.DataFrame({"rain": 70, "dose": doses})).max()

# %% role="mistake" name="no-squares"
# Your model has the product of rain and dose, but not their squares. At any one rainfall it is a
# straight line in the dose, so it can only ever advise none or the most.
model = make_pipeline(PolynomialFeatures(2, interaction_only=True), LinearRegression())
model.fit(X_fit, y_fit)
best_dry = doses[model.predict(pd.DataFrame({"rain": 30, "dose": doses})).argmax()]
best_wet = doses[model.predict(pd.DataFrame({"rain": 70, "dose": doses})).argmax()]

# %% [markdown] exercise="clip-both-tails" points=2 section="features-clipping"
# ## 2. Clip both tails
#
# A faulty sensor can read far too low as well as far too high. Write
# `clip_tails(train, new, columns, share)`. `train` and `new` are DataFrames with the same columns,
# `columns` lists the names of those to clip, and `share` is a fraction such as 0.05.
#
# Each listed column gets a floor at its `share` quantile and a cap at its `1 - share` quantile, as
# pandas' `quantile` computes them. Decide for yourself which rows those limits should come from:
# a model will be fitted to `train` and then used on `new`.
#
# Return a pair of DataFrames, the clipped `train` and the clipped `new`, each with all its rows and
# columns. Leave the two inputs unchanged.


# %% role="answer"
def clip_tails(train, new, columns, share):
    ### BEGIN SOLUTION
    clipped_train, clipped_new = train.copy(), new.copy()
    for name in columns:
        floor, cap = train[name].quantile([share, 1 - share])
        clipped_train[name] = train[name].clip(floor, cap)
        clipped_new[name] = new[name].clip(floor, cap)
    return clipped_train, clipped_new
    ### END SOLUTION


# %% role="test"
@check.exercise("clip-both-tails")
def _(observe):
    import numpy as np
    import pandas as pd

    train = pd.DataFrame({"celsius": [-40.0, 17, 18, 20, 21, 85], "hour": [0.0, 4, 8, 12, 16, 20]})
    new = pd.DataFrame({"celsius": [19.0, 120, -5], "hour": [1.0, 9, 23]}, index=[6, 7, 8])
    clipped_train, clipped_new = clip_tails(train, new, ["celsius"], 0.2)
    observe("the clipped `train`", clipped_train)
    observe("the clipped `new`", clipped_new)
    observe("what your inputs hold afterward", [*train["celsius"], *new["celsius"]])
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(14)
    readings = pd.DataFrame(
        rng.standard_t(2, (45, 3)) * [1, 9, 70], columns=["wind", "dust", "lux"]
    )
    pair = clip_tails(readings[:30].copy(), readings[30:].copy(), ["lux", "wind"], 0.07)
    observe("other training rows, once clipped,", pair[0])
    observe("other new rows, once clipped,", pair[1])
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Imagine that `new` holds a single row. What would its own quantiles be, and would clipping to them
# do anything?

# %% [markdown] role="hint"
# Each column needs two numbers, worked out once and used twice. A Series' `clip` takes a `lower`
# as well as an `upper`.

# %% [markdown] role="reasoning"
# The limits are learned, like the weights, so they come from the training rows alone and then apply
# to every row. A new reading is treated the same whichever others arrive with it, and the model
# never meets a value outside the range that it was fitted on.


# %% role="alternative"
def clip_tails(train, new, columns, share):
    low, high = np.percentile(train[columns], [100 * share, 100 - 100 * share], axis=0)
    tables = [train.copy(), new.copy()]
    for table in tables:
        table[columns] = np.minimum(np.maximum(table[columns].to_numpy(), low), high)
    return tables


# %% role="mistake" name="caps-from-test-rows"
# The new rows had a say in the limits. Then how one row is treated depends on which others came
# with it, and a test score is no longer a fair one. Limits are learned from training rows alone.
def clip_tails(train, new, columns, share):
    tables = [train.copy(), new.copy()]
    for table in tables:
        for name in columns:
            table[name] = table[name].clip(*table[name].quantile([share, 1 - share]))
    return tables


# %% role="mistake" name="caps-from-test-rows"
def clip_tails(train, new, columns, share):
    tables, both = [train.copy(), new.copy()], pd.concat([train, new])
    for table in tables:
        for name in columns:
            table[name] = table[name].clip(*both[name].quantile([share, 1 - share]))
    return tables


# %% role="mistake" name="one-side-only"
# The high readings are capped, but the low ones pass untouched. A value far below the rest has just
# as much leverage as one far above.
def clip_tails(train, new, columns, share):
    tables = [train.copy(), new.copy()]
    for table in tables:
        for name in columns:
            table[name] = table[name].clip(upper=train[name].quantile(1 - share))
    return tables


# %% role="mistake" name="clipped-every-column"
# Columns that were not listed got clipped too. Their extremes may be perfectly good values, such as
# midnight among the hours.
def clip_tails(train, new, columns, share):
    low, high = train.quantile(share), train.quantile(1 - share)
    return train.clip(low, high, axis=1), new.clip(low, high, axis=1)


# %% role="mistake" name="changed-the-input"
# The results are right, but you wrote them into the tables that you were given, so the raw readings
# are gone. Work on copies.
def clip_tails(train, new, columns, share):
    for name in columns:
        floor, cap = train[name].quantile([share, 1 - share])
        train[name], new[name] = train[name].clip(floor, cap), new[name].clip(floor, cap)
    return train, new


# %% [markdown] exercise="follow-the-units" points=2 section="features-ratios"
# ## 3. Follow the units
#
# A courier's table has one row for each van, and four columns: `km_per_trip`, `parcels_per_trip`,
# `km_per_hour` and `km_per_liter`. Write `add_rates(vans, fallback)`. It returns a new DataFrame
# with those four columns and two more:
#
# - `parcels_per_hour`, the parcels delivered in an hour of driving;
# - `liters_per_parcel`, the fuel burned for each parcel.
#
# Some vans only collect, so their `parcels_per_trip` is 0. Give them the number `fallback` as their
# `liters_per_parcel`. The other three columns are always above zero. Leave `vans` unchanged.


# %% role="answer"
def add_rates(vans, fallback):
    ### BEGIN SOLUTION
    hours_per_trip = vans["km_per_trip"] / vans["km_per_hour"]
    liters_per_trip = vans["km_per_trip"] / vans["km_per_liter"]
    parcels = vans["parcels_per_trip"]
    return vans.assign(
        parcels_per_hour=parcels / hours_per_trip,
        liters_per_parcel=(liters_per_trip / parcels).where(parcels > 0, fallback),
    )
    ### END SOLUTION


# %% role="test"
@check.exercise("follow-the-units")
def _(observe):
    import numpy as np
    import pandas as pd

    names = ["km_per_trip", "parcels_per_trip", "km_per_hour", "km_per_liter"]
    vans = pd.DataFrame([[60.0, 40, 30, 10], [90, 0, 45, 9], [24, 50, 16, 8]], columns=names)
    table = add_rates(vans, 0.5)
    observe("the `parcels_per_hour` column", table["parcels_per_hour"])
    observe("the `liters_per_parcel` column", table["liters_per_parcel"])
    observe("the four old columns of the result", table[names])
    observe("the number of columns in `vans` afterward", vans.shape[1])
    ### BEGIN HIDDEN TESTS
    numbers = np.random.default_rng(9).uniform([20, 5, 15, 6], [150, 90, 70, 14], size=(12, 4))
    numbers[[2, 7], 1] = 0
    table = add_rates(pd.DataFrame(numbers, columns=names, index=range(40, 16, -2)), 1.75)
    observe("the parcels per hour of other vans", table["parcels_per_hour"])
    observe("the liters per parcel of other vans", table["liters_per_parcel"])
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Write each column's unit as a fraction on paper. Neither new column is one old column over
# another: each needs three. Start with how long a trip takes, and how much fuel it burns.

# %% [markdown] role="hint"
# pandas does not stop at a division by zero. Print the row of the van with no parcels and see what
# it holds. Is that a missing value, or something else?

# %% [markdown] role="reasoning"
# Kilometers per trip over kilometers per hour is hours per trip, and over kilometers per liter it
# is liters per trip. Dividing by or into parcels per trip then cancels the trips. A positive number
# over zero is infinite, which `fit` refuses, so those rows need a value of their own.


# %% role="alternative"
def add_rates(vans, fallback):
    table = vans.copy()
    table["liters_per_parcel"] = [
        van.km_per_trip / (van.km_per_liter * van.parcels_per_trip)
        if van.parcels_per_trip
        else fallback
        for van in vans.itertuples()
    ]
    table["parcels_per_hour"] = vans.eval("parcels_per_trip * km_per_hour / km_per_trip")
    return table


# %% role="mistake" name="infinite-ratio"
# A van with no parcels still has an infinite `liters_per_parcel`, and `fit` would refuse the table.
# Infinity is not a missing value, so `fillna` does not touch it.
def add_rates(vans, fallback):
    return vans.assign(
        parcels_per_hour=vans.eval("parcels_per_trip * km_per_hour / km_per_trip"),
        liters_per_parcel=vans.eval("km_per_trip / km_per_liter / parcels_per_trip"),
    )


# %% role="mistake" name="units-do-not-cancel"
# A rate was multiplied where it should divide, or the reverse, so the kilometers do not cancel. Try
# one van by hand: does a higher speed make a trip longer, and does a thriftier van burn more?
def add_rates(vans, fallback):
    fuel = vans.eval("km_per_trip * km_per_liter / parcels_per_trip")
    return vans.assign(
        parcels_per_hour=vans.eval("parcels_per_trip * km_per_hour / km_per_trip"),
        liters_per_parcel=fuel.replace(np.inf, fallback),
    )


# %% role="mistake" name="units-do-not-cancel"
def add_rates(vans, fallback):
    fuel = vans.eval("km_per_trip / km_per_liter / parcels_per_trip")
    return vans.assign(
        parcels_per_hour=vans.eval("parcels_per_trip / km_per_hour / km_per_trip"),
        liters_per_parcel=fuel.replace(np.inf, fallback),
    )


# %% role="mistake" name="changed-the-input"
# The new columns were added to the caller's own table. An ablation that then tried the "raw" table
# would get your ratios without knowing it. Return a new table.
def add_rates(vans, fallback):
    fuel = vans.eval("km_per_trip / km_per_liter / parcels_per_trip")
    vans["parcels_per_hour"] = vans.eval("parcels_per_trip * km_per_hour / km_per_trip")
    vans["liters_per_parcel"] = fuel.replace(np.inf, fallback)
    return vans


# %% [markdown] exercise="landmarks-by-hand" points=2 section="features-location"
# ## 4. Landmarks from scratch
#
# In the chapter, `Nystroem` made the location columns for us. Make them yourself, with NumPy alone,
# so that you can put landmarks where you like: at the station, the park or the beach.
#
# Write `closeness(places, landmarks, reach)`. `places` is an array of shape `(n, 2)` and `landmarks`
# one of shape `(k, 2)`. Each row is a position on a flat map, in kilometers east and north. Return
# an array of shape `(n, k)` that holds $e^{-\gamma d^2}$, where $d$ is the straight-line distance
# from the place to the landmark.
#
# You are not given $\gamma$. Choose it so that closeness falls to $e^{-1}$, about 0.37, at a
# distance of `reach` kilometers.


# %% role="answer"
def closeness(places, landmarks, reach):
    ### BEGIN SOLUTION
    gamma = 1 / reach**2
    columns = []
    for landmark in landmarks:
        squared_distances = ((places - landmark) ** 2).sum(axis=1)
        columns.append(np.exp(-gamma * squared_distances))
    return np.column_stack(columns)
    ### END SOLUTION


# %% role="test"
@check.exercise("landmarks-by-hand", without="sklearn")
def _(observe):
    import numpy as np

    flats = np.array([[0.0, 0.0], [3.0, 4.0], [6.0, 1.0], [-2.0, 2.0]])
    sights = np.array([[0.0, 0.0], [5.0, 2.0], [1.0, -3.0]])
    observe("the closeness of four flats to three landmarks", closeness(flats, sights, 5.0))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(21)
    for n, k, reach in ((7, 1, 2.5), (5, 5, 0.8)):
        table = closeness(rng.normal(size=(n, 2)), rng.normal(size=(k, 2)), reach)
        observe(f"the closeness of other places (case {k})", table)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Take one landmark at a time: it gives one column. By Pythagoras, the squared distance comes from
# the gap to the east and the gap to the north.

# %% [markdown] role="hint"
# When the distance equals `reach`, the exponent must be exactly -1. Solve that for gamma. To check:
# the place (3, 4) is 5 km from the landmark (0, 0).

# %% [markdown] role="reasoning"
# Setting gamma times the squared reach to 1 gives gamma as one over the squared reach, so a large
# gamma means a narrow bump. Each column is 1 at its landmark and fades in every direction, which is
# a shape that no weighted sum of the two coordinates can make.


# %% role="alternative"
def closeness(places, landmarks, reach):
    distances = np.linalg.norm(places[:, None] - landmarks[None], axis=2)
    return np.exp(-((distances / reach) ** 2)).tolist()


# %% role="mistake" name="reach-for-gamma"
# Your bumps have the wrong width. Gamma multiplies a squared distance, and a longer reach must make
# it smaller. Check that a place exactly `reach` away gets about 0.37.
def closeness(places, landmarks, reach):
    return np.exp(-((places[:, None] - landmarks) ** 2).sum(axis=2) / reach)


# %% role="mistake" name="reach-for-gamma"
def closeness(places, landmarks, reach):
    return np.exp(-reach * ((places[:, None] - landmarks) ** 2).sum(axis=2))


# %% role="mistake" name="distance-not-squared"
# The exponent holds the distance, where the formula has its square. That makes a sharp spike with
# long tails instead of a rounded bump.
def closeness(places, landmarks, reach):
    return np.exp(-np.linalg.norm(places[:, None] - landmarks, axis=2) / reach)


# %% role="mistake" name="distance-not-squared"
def closeness(places, landmarks, reach):
    return np.exp(-np.linalg.norm(places[:, None] - landmarks, axis=2) / reach**2)


# %% role="mistake" name="summed-before-squaring"
# You added the two gaps and then squared. A place 3 km east and 3 km south of a landmark then seems
# to be right on top of it.
def closeness(places, landmarks, reach):
    return np.exp(-((places[:, None] - landmarks).sum(axis=2) ** 2) / reach**2)


# %% role="mistake" name="transposed"
# The numbers are right, but each landmark has a row. A model wants one row for each place, and one
# column for each feature.
def closeness(places, landmarks, reach):
    return np.exp(-((landmarks[:, None] - places) ** 2).sum(axis=2) / reach**2)


# %% [markdown] exercise="mend-the-recipe" points=2 section="features-pytorch"
# ## 5. Mend a recipe for PyTorch
#
# A colleague predicts the takings of cafés from two columns, `visitors` and `seats`. Their
# `to_tensors(train, test)` should follow the chapter's recipe. It caps both columns at their 95th
# percentiles, adds visitors per seat as a third column, standardizes all three, and returns a pair
# of `float32` tensors for `nn.Linear(3, 1)`. The inputs must stay unchanged.
#
# It runs, and the tensors have the right shapes. Yet one café with a mistyped visitor count still
# stands far out from the rest, and the *training* tensor changes whenever the test rows do. Find
# the **two** faults and mend them.


# %% role="starter"
def to_tensors(train, test):
    caps = pd.concat([train, test]).quantile(0.95)

    def prepare(cafes):
        table = cafes.assign(per_seat=cafes["visitors"] / cafes["seats"])
        for name, cap in caps.items():
            table[name] = table[name].clip(upper=cap)
        return table

    scaler = StandardScaler().fit(prepare(train))
    scaled = [scaler.transform(prepare(cafes)) for cafes in (train, test)]
    return [torch.tensor(array, dtype=torch.float32) for array in scaled]


# %% role="answer"
def to_tensors(train, test):
    ### BEGIN SOLUTION
    caps = train.quantile(0.95)

    def prepare(cafes):
        table = cafes.copy()
        for name, cap in caps.items():
            table[name] = table[name].clip(upper=cap)
        return table.assign(per_seat=table["visitors"] / table["seats"])

    scaler = StandardScaler().fit(prepare(train))
    scaled = [scaler.transform(prepare(cafes)) for cafes in (train, test)]
    return [torch.tensor(array, dtype=torch.float32) for array in scaled]
    ### END SOLUTION


# %% role="test"
@check.exercise("mend-the-recipe")
def _(observe):
    import numpy as np
    import pandas as pd

    def cafes(seed):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.lognormal([5, 3.3], 0.4, (36, 2)), columns=["visitors", "seats"])
        table.loc[[1, 32], "visitors"] *= 10
        return table[:30].round(), table[30:].round()

    train, test = cafes(0)
    train_tensor, test_tensor = to_tensors(train, test)
    observe("the first five training rows", train_tensor[:5], atol=1e-4)
    observe("the test tensor", test_tensor, atol=1e-4)
    observe("the pair of dtypes", [str(train_tensor.dtype), str(test_tensor.dtype)])
    observe("the largest counts in your inputs afterward", [train.max(), test.max()])
    ### BEGIN HIDDEN TESTS
    train_tensor, test_tensor = to_tensors(*cafes(17))
    observe("the training tensor for other cafés", train_tensor, atol=1e-4)
    observe("the test tensor for other cafés", test_tensor, atol=1e-4)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Two things are learned here: the caps and the scaler. Which rows does each one see?

# %% [markdown] role="hint"
# Follow a café with 2,000 visitors in place of 200 through `prepare`, line by line. Which of its
# three columns still remembers the 2,000 at the end?

# %% [markdown] role="reasoning"
# Caps taken from both tables let the test rows shape the training data. And a ratio worked out
# before clipping carries the outlier into a column that has no cap. So learn the caps on the
# training rows, and keep the order: clip, divide, scale.


# %% role="alternative"
def to_tensors(train, test):
    caps = np.percentile(train, 95, axis=0)
    arrays = [np.minimum(table.to_numpy(), caps) for table in (train, test)]
    first, second = (np.column_stack([each, each[:, 0] / each[:, 1]]) for each in arrays)
    mean, std = first.mean(axis=0), first.std(axis=0)
    return tuple(torch.from_numpy((each - mean) / std).float() for each in (first, second))


# %% role="mistake" name="caps-from-test-rows"
# The steps are now in the right order, but test rows still help to set the caps. Every row should
# be clipped with caps that were fixed before any test row was seen.
def to_tensors(train, test):
    caps = pd.concat([train, test]).quantile(0.95)
    tables = [each.clip(upper=caps, axis=1) for each in (train, test)]
    tables = [each.assign(per_seat=each["visitors"] / each["seats"]) for each in tables]
    scaler = StandardScaler().fit(tables[0])
    return [torch.tensor(scaler.transform(each)).float() for each in tables]


# %% role="mistake" name="caps-from-test-rows"
def to_tensors(train, test):
    tables = [each.clip(upper=each.quantile(0.95), axis=1) for each in (train, test)]
    tables = [each.assign(per_seat=each["visitors"] / each["seats"]) for each in tables]
    scaler = StandardScaler().fit(tables[0])
    return [torch.tensor(scaler.transform(each)).float() for each in tables]


# %% role="mistake" name="divided-before-clipping"
# The leak is mended. But the ratio is still made from the raw counts, so the mistyped number lives
# on in the third column.
def to_tensors(train, test):
    tables = [
        each.clip(upper=train.quantile(0.95), axis=1).assign(
            per_seat=each["visitors"] / each["seats"]
        )
        for each in (train, test)
    ]
    scaler = StandardScaler().fit(tables[0])
    return [torch.tensor(scaler.transform(each)).float() for each in tables]


# %% role="mistake" name="capped-the-ratio"
# You gave the ratio a cap of its own. That tames the outlier, but it is another recipe: a café's
# third column no longer equals its first over its second. Only the two counts get caps.
def to_tensors(train, test):
    tables = [each.assign(per_seat=each["visitors"] / each["seats"]) for each in (train, test)]
    tables = [each.clip(upper=tables[0].quantile(0.95), axis=1) for each in tables]
    scaler = StandardScaler().fit(tables[0])
    return [torch.tensor(scaler.transform(each)).float() for each in tables]


# %% [markdown] exercise="ablation" points=2 section="features-ablation"
# ## 6. What can we do without?
#
# Columns come in groups that cost money together: everything from the weather service, say. Write
# `ablate(X_fit, y_fit, X_valid, y_valid, groups)`. The two `X` are DataFrames, and `groups` is a
# dict from a group's name to a list of its columns. Columns in no group are always kept.
#
# Return a dict from each group's name to the **validation $R^2$ lost** when a `LinearRegression` is
# fitted without that group, and with all the other columns. The loss is positive if the group
# helps, and negative if the model is better off without it. Leave the inputs unchanged.
#
# Then try it on the districts below. Which group would you give up first?

# %% role="given"
districts = load_california().sample(3000, random_state=0)
X, y = districts.drop(columns="MedHouseVal"), districts["MedHouseVal"]
X_fit, y_fit, X_valid, y_valid = X[:2000], y[:2000], X[2000:], y[2000:]
groups = {
    "map": ["Latitude", "Longitude"],
    "buildings": ["HouseAge", "AveRooms", "AveBedrms"],
    "head count": ["Population", "AveOccup"],
}


# %% role="answer"
def ablate(X_fit, y_fit, X_valid, y_valid, groups):
    ### BEGIN SOLUTION
    def r2_without(columns):
        model = LinearRegression().fit(X_fit.drop(columns=columns), y_fit)
        return model.score(X_valid.drop(columns=columns), y_valid)

    full = r2_without([])
    return {name: full - r2_without(columns) for name, columns in groups.items()}
    ### END SOLUTION


# %% role="test"
@check.exercise("ablation")
def _(observe):
    import numpy as np
    import pandas as pd

    def bike_rentals(seed):
        rng = np.random.default_rng(seed)
        names = ["celsius", "humidity", "daylight", "price", "posts", "likes"]
        X = pd.DataFrame(rng.normal([15, 60, 12, 9, 8, 70], [6, 9, 1, 2, 2, 9], (70, 6)))
        X.columns = names
        X["daylight"] += (X["celsius"] - 15) / 3
        y = 500 + X @ [9, -3, 20, -15, 0, 0] + rng.normal(0, 45, 70)
        return X[:30], y[:30], X[30:], y[30:]

    days = bike_rentals(2)
    groups = {"weather": ["celsius", "humidity"], "social media": ["posts", "likes"]}
    observe("the R² lost on bike rentals", ablate(*days, groups), atol=1e-5)
    observe("the numbers of columns afterward", [days[0].shape[1], days[2].shape[1]])
    ### BEGIN HIDDEN TESTS
    groups = {"sun": ["daylight"], "shop": ["likes", "price"], "air": ["humidity"]}
    observe("the R² lost on other days", ablate(*bike_rentals(33), groups), atol=1e-5)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# With three groups you need four models. One of them is the yardstick for the other three.

# %% [markdown] role="hint"
# Each experiment starts again from the full table. `drop(columns=...)` returns a new table, and
# the fitting and validation rows must lose the same columns.

# %% [markdown] role="reasoning"
# Each model differs from the full one by one group, so the change in score belongs to that group.
# Refitting lets the other columns take over what they can. Only held-out rows can show that a group
# does harm, since on the fitting rows an extra column never lowers the score.


# %% role="alternative"
def ablate(X_fit, y_fit, X_valid, y_valid, groups):
    def squared_error(kept):
        weights = np.linalg.lstsq(X_fit[kept].assign(ones=1), y_fit)[0]
        return np.mean((y_valid - X_valid[kept].assign(ones=1) @ weights) ** 2)

    extra = {
        name: squared_error([each for each in X_fit if each not in columns])
        for name, columns in groups.items()
    }
    return (pd.Series(extra) - squared_error(list(X_fit))) / np.var(y_valid)


# %% role="mistake" name="scored-on-training-rows"
# These losses come from the rows that the models were fitted to. There, even a column of pure noise
# seems to help a little. Score on the validation rows.
def ablate(X_fit, y_fit, X_valid, y_valid, groups):
    def r2(table):
        return LinearRegression().fit(table, y_fit).score(table, y_fit)

    return {name: r2(X_fit) - r2(X_fit.drop(columns=each)) for name, each in groups.items()}


# %% role="mistake" name="never-put-back"
# Once a group is dropped it stays dropped, so later groups are blamed for the earlier ones too.
# Start each experiment from all the columns.
def ablate(X_fit, y_fit, X_valid, y_valid, groups):
    full, lost = LinearRegression().fit(X_fit, y_fit).score(X_valid, y_valid), {}
    for name, columns in groups.items():
        X_fit, X_valid = X_fit.drop(columns=columns), X_valid.drop(columns=columns)
        lost[name] = full - LinearRegression().fit(X_fit, y_fit).score(X_valid, y_valid)
    return lost


# %% role="mistake" name="flipped-sign"
# The sizes are right and the signs are reversed. A group that helps should show a positive loss.
def ablate(X_fit, y_fit, X_valid, y_valid, groups):
    def r2_without(columns):
        model = LinearRegression().fit(X_fit.drop(columns=columns), y_fit)
        return model.score(X_valid.drop(columns=columns), y_valid)

    return {name: r2_without(columns) - r2_without([]) for name, columns in groups.items()}


# %% [markdown] exercise="forty-columns" points=3 section="features-location"
# ## 7. Forty columns for the Bay Area
#
# The next cell holds Bay Area districts with only four features. On those, least squares has a
# validation $R^2$ of about 0.65. You may not change the model, but you may give it up to **40
# columns** of your own design.
#
# Write `design(train, rows)`. Both are DataFrames with the four features. It returns the new
# columns for `rows`, as an array or DataFrame with one row for each. Whatever it needs to learn,
# such as caps, knots or landmarks, it learns from `train`. It uses no targets, and the same inputs
# must always give the same result, so fix any `random_state`. The check does this:
#
# ```python
# model = LinearRegression().fit(design(X_fit, X_fit), y_fit)
# model.score(design(X_fit, X_valid), y_valid)
# ```
#
# Reach **0.78**. The hidden test asks for **0.72** on other districts, which are harder to predict.
# Look at the residuals to decide where your columns are best spent.

# %% role="given"
bay = load_california().query("37.2 <= Latitude <= 38.1 and -122.6 <= Longitude <= -121.7")
bay = bay.sample(frac=1, random_state=0)
X, y = bay[["MedInc", "AveOccup", "Latitude", "Longitude"]], bay["MedHouseVal"]
X_fit, y_fit, X_valid, y_valid = X[:1500], y[:1500], X[1500:1900], y[1500:1900]


# %% role="answer"
def design(train, rows):
    ### BEGIN SOLUTION
    place = ["Latitude", "Longitude"]
    landmarks = Nystroem(gamma=100, n_components=36, random_state=0).fit(train[place])
    occupancy = rows["AveOccup"].clip(upper=train["AveOccup"].quantile(0.99))
    return np.column_stack([rows.assign(AveOccup=occupancy), landmarks.transform(rows[place])])
    ### END SOLUTION


# %% role="secret"
bay = load_california().query("37.2 <= Latitude <= 38.1 and -122.6 <= Longitude <= -121.7")
bay = bay.sample(frac=1, random_state=0)
y = bay["MedHouseVal"]
bounds = {
    "the validation predictions": {"targets": y[1500:1900], "metric": "r2", "at_least": 0.78},
    "the other predictions": {"targets": y[1900:2900], "metric": "r2", "at_least": 0.72},
}


# %% role="test"
@check.exercise("forty-columns")
def _(observe):
    import numpy as np
    from sklearn.linear_model import LinearRegression

    from course_data import load_california

    bay = load_california().query("37.2 <= Latitude <= 38.1 and -122.6 <= Longitude <= -121.7")
    bay = bay.sample(frac=1, random_state=0)
    X, y = bay[["MedInc", "AveOccup", "Latitude", "Longitude"]], bay["MedHouseVal"]

    def columns(rows):
        return np.asarray(design(X[:1500].copy(), rows.copy()), dtype=float)

    valid = X[1500:1900]
    together, crowded = columns(valid), np.argsort(valid["AveOccup"].to_numpy())[-60:]
    repeats = np.allclose(together, columns(valid), atol=1e-4)
    alone = np.allclose(together[crowded], columns(valid.iloc[crowded]), atol=1e-4)
    observe("whether there are at most 40 columns", together.shape[1] <= 40)
    observe("whether the same inputs give the same columns twice", repeats)
    observe("whether a row's columns are free of the other `rows`", alone or not repeats)
    model = LinearRegression().fit(columns(X[:1500]), y[:1500])
    observe("the validation predictions", model.predict(together))
    ### BEGIN HIDDEN TESTS
    observe("the other predictions", model.predict(columns(X[1900:2900])))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Fit the four plain columns, and draw the residuals on a map. Do the colors form stripes, which a
# curve for each coordinate could follow, or patches?

# %% [markdown] role="hint"
# The whole region is less than one degree across, so the gamma that suited all of California may
# not be the best here. Try a few, a factor of three apart. And keep some columns for what is not
# on the map.

# %% [markdown] role="reasoning"
# The errors of the plain model come in patches, so most of the budget goes on landmarks. A gamma of
# 100 gives each a reach of a tenth of a degree, about the size of a town. Income and clipped
# occupancy stay as they are. The cap and the landmarks come from `train`, so each column means the
# same thing for every row.


# %% role="alternative"
def design(train, rows):
    cells = (train[["Latitude", "Longitude"]] / 0.08).round().value_counts().sort_index()
    table = pd.DataFrame({"income": rows["MedInc"], "log_income": np.log(rows["MedInc"])})
    table["space"] = 1 / rows["AveOccup"]
    for north, east in cells.nlargest(37).index:
        squared = (rows["Latitude"] - 0.08 * north) ** 2 + (rows["Longitude"] - 0.08 * east) ** 2
        table[f"{north} {east}"] = np.exp(-120 * squared)
    return table


# %% role="mistake" name="caps-from-test-rows"
# A row's columns change with the rows that arrive beside it, so something is being learned from
# `rows`: a cap, a scaler, knots or landmarks. Learn it from `train`, and only apply it to `rows`.
def design(train, rows):
    place = ["Latitude", "Longitude"]
    landmarks = Nystroem(gamma=100, n_components=36, random_state=0).fit(train[place])
    occupancy = rows["AveOccup"].clip(upper=rows["AveOccup"].quantile(0.99))
    return np.column_stack([rows.assign(AveOccup=occupancy), landmarks.transform(rows[place])])


# %% role="mistake" name="no-new-shape"
# These columns give exactly the predictions of the four plain ones. Rescaling columns, or adding
# and subtracting them, makes nothing that the weights could not already make.
def design(train, rows):
    return StandardScaler().fit(train).transform(rows)


# %% role="mistake" name="over-budget"
# There are more than 40 columns. Count them all: a transformer makes many from each feature, and
# any plain columns that you keep count too.
def design(train, rows):
    place = ["Latitude", "Longitude"]
    landmarks = Nystroem(gamma=100, n_components=40, random_state=0).fit(train[place])
    occupancy = rows["AveOccup"].clip(upper=train["AveOccup"].quantile(0.99))
    return np.column_stack([rows.assign(AveOccup=occupancy), landmarks.transform(rows[place])])


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="still-linear" section="features-polynomials"
# ### Question 1
#
# The $w$ and $b$ below are to be learned. Which model can `LinearRegression` **not** fit, whatever
# columns you prepare for it beforehand?
#
# - **a.** $\hat{y} = b + w_1 x + w_2 x^5$
# - **b.** $\hat{y} = b + w_1 \, x_1 / x_2$
# - **c.** $\hat{y} = b + w_1 e^{-3x^2}$
# - **d.** $\hat{y} = b + w_1 e^{-w_2 x^2}$

# %% [markdown] role="key" answer="d"
# - **a.** A fifth power can be worked out before fitting. It is then just another column with a
#   weight.
# - **b.** A weighted sum cannot divide, but you can do the division for it and hand over the result.
# - **c.** This bump has a fixed width, so its column is known before fitting. Only its height is
#   learned.
# - **d.** One weight sits inside the exponent, so the column cannot be made until that weight is
#   known. This is why gamma has to be chosen by validation.

# %% [markdown] quiz="clipped-target" section="features-clipping"
# ### Question 2
#
# A colleague caps the **target** at its training 95th percentile, in both the training and the test
# rows. The test RMSE falls by a fifth. What does that show?
#
# - **a.** The model is better, since the cap came from training rows.
# - **b.** Little, since the two scores are against different answers.
# - **c.** The earlier model was overfitting the largest targets.
# - **d.** The largest targets must have been recording errors.

# %% [markdown] role="key" answer="b"
# - **a.** That rule prevents a leak. It does not make a score on altered targets comparable with a
#   score on the real ones.
# - **b.** The hardest test targets were moved toward the predictions, so the exam got easier. Score
#   both models against the real targets.
# - **c.** Overfitting shows as a gap between training and held-out scores. Even an unchanged model
#   would usually score better after this.
# - **d.** Large values that are perfectly real are also hard to predict, and capping them lowers the
#   RMSE just as much.

# %% [markdown] quiz="interaction-slope" section="features-polynomials"
# ### Question 3
#
# A model predicts monthly rent as `200 + 8 * area + 30 * floor + 0.5 * area * floor`. How much does
# one more square meter add to its prediction for a flat on floor 10?
#
# - **a.** 8
# - **b.** 8.5
# - **c.** 13
# - **d.** 313

# %% [markdown] role="key" answer="c"
# - **a.** That is the slope on floor 0. You cannot raise the area and hold the product fixed.
# - **b.** One more square meter does not raise the product by one. It raises it by the floor number.
# - **c.** Area appears in two terms, which give 8 and 0.5 times 10. An interaction makes one
#   feature's slope depend on another.
# - **d.** That includes the term for the floor alone, which is the same before and after.

# %% [markdown] quiz="spline-beyond-the-data" section="features-splines"
# ### Question 4
#
# You fit `SplineTransformer`, with its default settings, and least squares to the heights of children
# aged 2 to 12. The curve is still rising at 12, where it reaches 150 cm. What does it predict at 40?
#
# - **a.** About 320 cm, continuing its last slope.
# - **b.** An absurd number, since the age gets cubed.
# - **c.** 150 cm, the same as at 12.
# - **d.** The mean height of the children.

# %% [markdown] role="key" answer="c"
# - **a.** A straight line would do that. The spline's columns do not keep changing past the last
#   knot.
# - **b.** That is the danger of a polynomial, whose columns grow without limit. A bump is never
#   taller than 1.
# - **c.** Outside the fitted range the columns are held at their edge values. The prediction is
#   tame, which does not make it right.
# - **d.** The model has no way to notice that it is lost and fall back on a baseline. It still
#   multiplies its columns by its weights.

# %% [markdown] quiz="narrow-landmarks" section="features-location"
# ### Question 5
#
# A model has a column for income, and 50 landmark columns. You raise $\gamma$ until each landmark's
# reach is a few meters, and refit. How does it price a new district a kilometer from any landmark?
#
# - **a.** By copying the price of the nearest landmark.
# - **b.** From its income and the intercept alone.
# - **c.** By averaging the prices of all 50 landmarks.
# - **d.** At zero, since it is close to nothing.

# %% [markdown] role="key" answer="b"
# - **a.** Being the nearest counts for nothing. Closeness depends on the distance measured against
#   the reach, and this is hundreds of reaches away.
# - **b.** All 50 closeness columns are zero there, so their weights drop out. Narrow bumps leave
#   gaps in which location says nothing.
# - **c.** Every landmark has a say when the bumps are very wide, which is a small gamma.
# - **d.** Columns that are zero add nothing to the sum, but they are not the only terms in it.
