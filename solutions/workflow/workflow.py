# %% [markdown]
# # The whole workflow: exercises
#
# These go with the chapter *The whole workflow: pricing California*. You will prepare a table
# without leaking, rebuild the boxplot's rule and the scaler, put a model back into everyday units,
# mend an appraisal, watch overfitting fade, and decide where a model can be trusted.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from course_data import load_california

# %% [markdown] exercise="prepare" points=2 section="workflow-leakage"
# ## 1. Get any table ready
#
# Every project starts with the same steps, so write them once. `prepare(table, target, seed)` takes
# a DataFrame of numbers, the name of its target column, and a seed. All the other columns are
# features, and keep their order.
#
# Hold back a **quarter** of the rows with `train_test_split`, using `seed` as its `random_state`.
# Standardize the features, but not the target, without leaking anything from the test rows. Return
# `X_train_scaled, X_test_scaled, y_train, y_test`, as arrays or as pandas objects.


# %% role="answer"
def prepare(table, target, seed):
    ### BEGIN SOLUTION
    X_train, X_test, y_train, y_test = train_test_split(
        table.drop(columns=target), table[target], test_size=0.25, random_state=seed
    )
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test), y_train, y_test
    ### END SOLUTION


# %% role="test"
@check.exercise("prepare")
def _(observe):
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    measurements = rng.normal([30, 400, 18], [8, 90, 4], size=(20, 3))
    trees = pd.DataFrame(measurements, columns=["age", "timber", "height"])
    X_train, X_test, y_train, y_test = prepare(trees, "timber", 3)
    observe("the number of test rows", len(X_test))
    observe("`y_train`", np.ravel(y_train))
    observe("`y_test`", np.ravel(y_test))
    observe("`X_train_scaled`", np.asarray(X_train))
    observe("`X_test_scaled`", np.asarray(X_test))
    ### BEGIN HIDDEN TESTS
    other = pd.DataFrame(np.random.default_rng(21).gamma(2, 5, (24, 4)), columns=list("ydca"))
    X_train, X_test, y_train, y_test = prepare(other, "y", 77)
    observe("the training part of another table", np.column_stack([X_train, y_train]))
    observe("the test part of another table", np.column_stack([X_test, y_test]))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# There are three steps: part the features from the target, part the training rows from the test
# rows, and scale. Only one of them learns anything. What may it see?

# %% [markdown] role="hint"
# You need one scaler, one call to `fit` and two calls to `transform`. If your test columns come out
# with a mean of exactly 0, something has learned from them.

# %% [markdown] role="reasoning"
# The split comes first, so the means and standard deviations come from training rows alone. The
# test rows then pass through the same scaler, just as future rows will, and a given raw value gets
# the same z-score in either set.


# %% role="alternative"
def prepare(table, target, seed):
    train, test = train_test_split(table, train_size=0.75, random_state=seed)
    y_train, y_test = train.pop(target), test.pop(target)
    mean, std = train.mean(), train.std(ddof=0)
    return (train - mean) / std, (test - mean) / std, y_train, y_test


# %% role="mistake" name="scaled-before-split"
# The scaler was fitted on the whole table, so the test rows helped to set its means and standard
# deviations. That is leakage. Nothing may be learned until the test rows are out of the way.
def prepare(table, target, seed):
    scaled = StandardScaler().fit_transform(table.drop(columns=target))
    return train_test_split(scaled, table[target], test_size=0.25, random_state=seed)


# %% role="mistake" name="scaler-refitted-on-test"
# The test rows were scaled by their own means and standard deviations, so a z-score means one thing
# in training and another in testing. Remember that `fit_transform` fits afresh each time.
def prepare(table, target, seed):
    X_train, X_test, y_train, y_test = train_test_split(
        table.drop(columns=target), table[target], test_size=0.25, random_state=seed
    )
    scaler = StandardScaler()
    return scaler.fit_transform(X_train), scaler.fit_transform(X_test), y_train, y_test


# %% role="mistake" name="target-among-features"
# The target is still among the feature columns, so any model could simply copy the answer.
def prepare(table, target, seed):
    X_train, X_test, y_train, y_test = train_test_split(
        table, table[target], test_size=0.25, random_state=seed
    )
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test), y_train, y_test


# %% role="mistake" name="wrong-test-size"
# You held back a fifth of the rows, as the chapter did. This exercise asks for a quarter.
def prepare(table, target, seed):
    X_train, X_test, y_train, y_test = train_test_split(
        table.drop(columns=target), table[target], test_size=0.2, random_state=seed
    )
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test), y_train, y_test


# %% role="mistake" name="seed-ignored"
# Your split always uses the chapter's seed of 42. It should use the one that the caller passes in.
def prepare(table, target, seed):
    X_train, X_test, y_train, y_test = train_test_split(
        table.drop(columns=target), table[target], test_size=0.25, random_state=42
    )
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test), y_train, y_test


# %% [markdown] exercise="count-outliers" points=2 section="workflow-target"
# ## 2. Count the boxplot's circles
#
# A boxplot's box runs from the 25th to the 75th percentile. A value gets a circle of its own if it
# lies **more than** one and a half box lengths beyond either end of the box. In a large table the
# circles merge, so it is better to count them.
#
# Write `count_outliers(table)`. It takes a DataFrame of numbers, with none missing, and returns a
# Series or a dict that gives the count for each column name. Use the percentiles that `describe` or
# `quantile` gives.
#
# Then try it on `load_california()`. Does the column with the wildest maximum also have the most
# outliers?


# %% role="answer"
def count_outliers(table):
    ### BEGIN SOLUTION
    low, high = table.quantile(0.25), table.quantile(0.75)
    reach = 1.5 * (high - low)
    return ((table < low - reach) | (table > high + reach)).sum()
    ### END SOLUTION


# %% role="test"
@check.exercise("count-outliers")
def _(observe):
    import numpy as np
    import pandas as pd

    patients = pd.DataFrame(
        {
            "pulse": [0, 62, 64, 66, 70, 72, 74, 86, 190],
            "nights": [1, 1, 2, 2, 3, 3, 4, 7, 30],
            "age": [23, 31, 38, 45, 52, 58, 64, 71, 80],
        }
    )
    observe("the count of outliers among nine patients", count_outliers(patients))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(22)
    other = pd.DataFrame({"a": rng.standard_t(2, 200), "b": -rng.lognormal(size=200)})
    other["c"] = rng.poisson(2, 200)
    observe("the count of outliers in another table", count_outliers(other))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Start with one column. If its box runs from 10 to 14, how long is the box, and past which two
# values do the circles begin?

# %% [markdown] role="hint"
# A comparison gives a True or False for each row, and `sum` counts the Trues. You can count the low
# outliers and the high ones separately, since no value is both.

# %% [markdown] role="reasoning"
# The limits are built from percentiles, which a wild value hardly moves, so an outlier cannot hide
# by stretching the yardstick. The count says how many values are unusual, and not how unusual. In
# California, `AveBedrms` has the most, though the maximum of `AveOccup` is far wilder.


# %% role="alternative"
def count_outliers(table):
    counts = {}
    for name in table:
        low, high = np.percentile(table[name], [25, 75])
        counts[name] = sum(
            abs(value - (low + high) / 2) > 2 * (high - low) for value in table[name]
        )
    return counts


# %% role="mistake" name="one-side-only"
# You counted only the values that are too high. A pulse of 0 is an outlier too.
def count_outliers(table):
    low, high = table.quantile(0.25), table.quantile(0.75)
    return (table > high + 1.5 * (high - low)).sum()


# %% role="mistake" name="measured-from-the-median"
# You measured the one and a half box lengths from the median, which flags too many values. They are
# measured from the ends of the box.
def count_outliers(table):
    reach = 1.5 * (table.quantile(0.75) - table.quantile(0.25))
    return ((table - table.median()).abs() > reach).sum()


# %% role="mistake" name="limit-counted"
# A value that lies exactly on a limit was counted. The whisker still reaches that one, and only
# values beyond it get a circle.
def count_outliers(table):
    low, high = table.quantile(0.25), table.quantile(0.75)
    reach = 1.5 * (high - low)
    return ((table <= low - reach) | (table >= high + reach)).sum()


# %% [markdown] exercise="z-scores" points=2 section="workflow-scaling"
# ## 3. A scaler from scratch
#
# Write `z_scores(train, new)` without scikit-learn. Both arguments are DataFrames with the same
# columns in the same order, and no column of `train` is constant. Return the z-scores of `new`, as a
# DataFrame or an array of the same shape. They must equal what a `StandardScaler` gives after it has
# been fitted to `train`.
#
# `new` may be a single row. Leave both tables unchanged.


# %% role="answer"
def z_scores(train, new):
    ### BEGIN SOLUTION
    return (new - train.mean()) / train.std(ddof=0)
    ### END SOLUTION


# %% role="test"
@check.exercise("z-scores", without="sklearn")
def _(observe):
    import numpy as np
    import pandas as pd

    train = pd.DataFrame({"grams": [150.0, 170, 180, 220], "sugar": [10.0, 14, 11, 13]})
    new = pd.DataFrame({"grams": [180.0, 240, 130], "sugar": [9.0, 12, 16]})
    observe("the table of z-scores for three new apples", z_scores(train, new))
    observe("the content of the two tables afterward", pd.concat([train, new]))
    observe("the table of z-scores for a lone apple", z_scores(train, new[:1].copy()))
    ### BEGIN HIDDEN TESTS
    rows = pd.DataFrame(np.random.default_rng(23).gamma(3, [1, 40, 900], (18, 3)))
    rows.columns = ["c", "a", "b"]
    observe("the table of z-scores for other rows", z_scores(rows[:12].copy(), rows[12:].copy()))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# One table supplies the two numbers that describe each column, and the other supplies the values to
# convert. Would your code still make sense if `new` had one row?

# %% [markdown] role="hint"
# If you are close but not equal, look at what the standard deviation divides by. pandas and the
# scaler have different habits.

# %% [markdown] role="reasoning"
# `train.mean()` holds one number for each column, and pandas matches them to the columns of `new`
# by name. Nothing is learned from `new`, so a row gets the same z-scores alone as in a crowd. The
# scaler's standard deviation divides by n, which is what `ddof=0` asks for.


# %% role="alternative"
def z_scores(train, new):
    known = train.to_numpy()
    center = known.sum(axis=0) / len(known)
    return (new.to_numpy() - center) / np.sqrt(((known - center) ** 2).mean(axis=0))


# %% role="mistake" name="scaler-refitted-on-test"
# You measured the new rows against their own mean and spread. Then an apple's z-score depends on
# which others arrive with it, and a lone apple has none at all.
def z_scores(train, new):
    return (new - new.mean()) / new.std(ddof=0)


# %% role="mistake" name="scaler-refitted-on-test"
def z_scores(train, new):
    return (new - new.mean()) / new.std()


# %% role="mistake" name="sample-std"
# Very close: each z-score is a little too near zero. The `std` of pandas divides by n − 1 unless you
# tell it otherwise, while `StandardScaler` divides by n.
def z_scores(train, new):
    return (new - train.mean()) / train.std()


# %% role="mistake" name="one-mean-for-all-columns"
# You used one mean and one standard deviation for the whole table, mixing grams with sugar. Each
# column needs its own. On a NumPy array, `mean` and `std` take in every cell unless given an axis.
def z_scores(train, new):
    return (new.to_numpy() - train.to_numpy().mean()) / train.to_numpy().std()


# %% role="mistake" name="changed-the-input"
# Your function overwrites a table that it was given, so the caller has lost the raw values. Build
# the result in a new table.
def z_scores(train, new):
    for name in new:
        new[name] = (new[name] - train[name].mean()) / train[name].std(ddof=0)
    return new


# %% [markdown] exercise="raw-units" points=3 section="workflow-scaling-predictions"
# ## 4. Back to everyday units
#
# You have fitted a model of electricity bills to standardized features. A colleague wants it as a
# spreadsheet formula that works on the **raw** features: so many dollars for each square meter, so
# many for each resident, plus a constant. The training rows are no longer at hand.
#
# Write `raw_units(scaler, model)`. It takes the fitted `StandardScaler`, and the `LinearRegression`
# that was fitted to its output. Return a pair, `coefficients, intercept`: a one-dimensional array
# and a number, such that for any raw rows
#
# ```python
# rows @ coefficients + intercept
# ```
#
# gives the same as `model.predict(scaler.transform(rows))`. Leave the scaler and model unchanged.


# %% role="answer"
def raw_units(scaler, model):
    ### BEGIN SOLUTION
    coefficients = model.coef_ / scaler.scale_
    return coefficients, model.intercept_ - scaler.mean_ @ coefficients
    ### END SOLUTION


# %% role="test"
@check.exercise("raw-units")
def _(observe):
    import numpy as np
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import StandardScaler

    def fitted(X, y):
        scaler = StandardScaler().fit(X)
        return scaler, LinearRegression().fit(scaler.transform(X), y)

    homes = np.array([[45, 1], [60, 3], [85, 2], [110, 5], [140, 3]])
    scaler, model = fitted(homes, [62, 101, 98, 166, 151])
    coefficients, intercept = raw_units(scaler, model)
    observe("the array of coefficients", coefficients)
    observe("the intercept", intercept)
    observe("`model.coef_` afterward", model.coef_)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(24)
    X = rng.normal([5, -40, 300, 0.5], [2, 6, 70, 0.1], size=(25, 4))
    coefficients, intercept = raw_units(*fitted(X, rng.normal(50, 20, size=25)))
    observe("the array of coefficients of another model", coefficients)
    observe("the intercept of another model", intercept)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Take one feature, on paper. The model says `w * z + b`. Replace `z` with its formula, multiply out,
# and sort the terms into those with `x` and those without.

# %% [markdown] role="hint"
# Suppose that a standard deviation is 30 square meters and is worth 15 dollars. What is one square
# meter worth? For the constant, note that the old intercept is the bill of the average home, and the
# new one is that of a home whose raw features are all zero.

# %% [markdown] role="reasoning"
# `w * (x - mean) / scale` is `w / scale` times `x`, less `w / scale` times the mean. The first part
# is the raw coefficient, and the second is a constant that joins the intercept. So a linear model of
# z-scores is a linear model of the raw features, which is why scaling left the predictions alone.


# %% role="alternative"
def raw_units(scaler, model):
    count = len(model.coef_)
    at_zero = model.predict(scaler.transform(np.zeros((1, count))))[0]
    return model.predict(scaler.transform(np.eye(count))) - at_zero, at_zero


# %% role="mistake" name="intercept-not-converted"
# The intercept is still the prediction for the average home, where every z-score is 0. In the raw
# formula it has to be the prediction where every raw feature is 0.
def raw_units(scaler, model):
    return model.coef_ / scaler.scale_, model.intercept_


# %% role="mistake" name="multiplied-by-scale"
# You converted the coefficients as if they were z-scores. They are dollars per standard deviation.
# If a standard deviation is many square meters, should one square meter be worth more, or less?
def raw_units(scaler, model):
    coefficients = model.coef_ * scaler.scale_
    return coefficients, model.intercept_ - scaler.mean_ @ coefficients


# %% role="mistake" name="multiplied-by-scale"
def raw_units(scaler, model):
    return model.coef_ * scaler.scale_, model.intercept_


# %% role="mistake" name="multiplied-by-scale"
def raw_units(scaler, model):
    return model.coef_ * scaler.scale_ + scaler.mean_, model.intercept_


# %% role="mistake" name="scaled-weights-on-raw-means"
# To move the intercept, you multiplied the raw means by the coefficients for z-scores. Raw values go
# with raw coefficients.
def raw_units(scaler, model):
    return model.coef_ / scaler.scale_, model.intercept_ - scaler.mean_ @ model.coef_


# %% [markdown] exercise="appraisal" points=2 section="workflow-predict"
# ## 5. Mend an appraisal
#
# A bank has a `scaler` and a `model`, fitted as in the chapter: the model takes z-scores, and
# predicts in units of 100,000 dollars. Now the bank has surveyed some new `districts`, a DataFrame
# of raw features. `surveyed_dollars` holds their true values **in dollars**.
#
# `average_miss` should return the model's MAE on those districts, in dollars, and leave its
# arguments unchanged. It runs without complaint, yet it has **two** faults. Mend both.


# %% role="starter"
def average_miss(scaler, model, districts, surveyed_dollars):
    scaled = scaler.fit_transform(districts)
    predictions = model.predict(scaled)
    return mean_absolute_error(surveyed_dollars, predictions)


# %% role="answer"
def average_miss(scaler, model, districts, surveyed_dollars):
    ### BEGIN SOLUTION
    scaled = scaler.transform(districts)
    predicted_dollars = 100_000 * model.predict(scaled)
    return mean_absolute_error(surveyed_dollars, predicted_dollars)
    ### END SOLUTION


# %% role="test"
@check.exercise("appraisal")
def _(observe):
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import StandardScaler

    def survey(seed, income):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal([4, 28], [1, 8], size=(60, 2)), columns=["MedInc", "HouseAge"])
        X.loc[50:, "MedInc"] += income
        y = X @ [0.4, 0.015] + rng.normal(0, 0.3, size=60)
        scaler = StandardScaler().set_output(transform="pandas").fit(X[:50])
        model = LinearRegression().fit(scaler.transform(X[:50]), y[:50])
        return scaler, model, X[50:].copy(), 100_000 * y[50:]

    scaler, model, districts, dollars = survey(0, income=3)
    observe("the MAE in a wealthy suburb", average_miss(scaler, model, districts, dollars))
    observe("`scaler.mean_` afterward", scaler.mean_)
    ### BEGIN HIDDEN TESTS
    observe("the MAE in another survey", average_miss(*survey(25, income=-1.5)))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Go through the three lines, and say what unit each value is in. Which line compares two values that
# are in different units?

# %% [markdown] role="hint"
# Suppose that every new district is wealthy. What should their z-scores for income look like, and
# what will this code make them?

# %% [markdown] role="reasoning"
# Refitting made a wealthy suburb look average, and overwrote the bank's scaler as well. The other
# fault compared hundreds of thousands with numbers near 2, so the "error" was about the whole price.
# Both sides must be in one unit before they are subtracted.


# %% role="alternative"
def average_miss(scaler, model, districts, surveyed_dollars):
    predictions = model.predict((districts - scaler.mean_) / scaler.scale_)
    return 100_000 * np.mean(np.abs(surveyed_dollars / 100_000 - predictions))


# %% role="mistake" name="dollars-and-units"
# The scaling is mended, but you still subtract predictions in units of 100,000 dollars from values
# in dollars. Converting the result afterward cannot undo that: the two must agree first.
def average_miss(scaler, model, districts, surveyed_dollars):
    return mean_absolute_error(surveyed_dollars, model.predict(scaler.transform(districts)))


# %% role="mistake" name="dollars-and-units"
def average_miss(scaler, model, districts, surveyed_dollars):
    predictions = model.predict(scaler.transform(districts))
    return 100_000 * mean_absolute_error(surveyed_dollars, predictions)


# %% role="mistake" name="dollars-and-units"
# Both sides now share a unit, but it is the model's. The bank asked for its answer in dollars.
def average_miss(scaler, model, districts, surveyed_dollars):
    predictions = model.predict(scaler.transform(districts))
    return mean_absolute_error(surveyed_dollars / 100_000, predictions)


# %% role="mistake" name="scaler-refitted-on-test"
# The units are mended, but a scaler is still being fitted to the new districts. That makes any batch
# look average, however wealthy it is. The model understands only the scale that it was trained on.
def average_miss(scaler, model, districts, surveyed_dollars):
    predictions = model.predict(scaler.fit_transform(districts))
    return mean_absolute_error(surveyed_dollars, 100_000 * predictions)


# %% role="mistake" name="scaler-refitted-on-test"
def average_miss(scaler, model, districts, surveyed_dollars):
    predictions = model.predict((districts - districts.mean()) / districts.std(ddof=0))
    return mean_absolute_error(surveyed_dollars, 100_000 * predictions)


# %% role="mistake" name="raw-rows-to-scaled-model"
# The districts now reach the model unscaled, so it reads an age of 30 years as 30 standard
# deviations. They do need scaling, only not a new fit.
def average_miss(scaler, model, districts, surveyed_dollars):
    return mean_absolute_error(surveyed_dollars, 100_000 * model.predict(districts))


# %% [markdown] exercise="closing-gap" points=2 section="workflow-overfitting"
# ## 6. Watch the gap close
#
# Twelve rows made a model overfit, and thousands did not. What happens in between?
#
# Write `scores_by_size(X_train, X_test, y_train, y_test, sizes)`. The first four are pandas objects,
# as `train_test_split` returns them, and `sizes` is a list of whole numbers. For each size, fit a
# linear model to that many rows from the top of the training set. Return two lists, each in the
# order of `sizes`:
#
# 1. each model's $R^2$ on the rows that **it** was fitted to;
# 2. each model's $R^2$ on the whole test set.
#
# The next cell simulates 400 fields, each with eight soil readings and a harvest. Try your function
# on them, with sizes from 10 to 300. Which score *falls* as the model gets better?

# %% role="given"
rng = np.random.default_rng(1)
soil = pd.DataFrame(rng.normal(size=(400, 8))).add_prefix("reading_")
harvest = 7 + soil @ np.linspace(-0.5, 0.5, 8) + rng.normal(0, 0.8, size=400)
X_train, X_test, y_train, y_test = train_test_split(soil, harvest, random_state=0)


# %% role="answer"
def scores_by_size(X_train, X_test, y_train, y_test, sizes):
    ### BEGIN SOLUTION
    train_scores, test_scores = [], []
    for size in sizes:
        X_few, y_few = X_train.iloc[:size], y_train.iloc[:size]
        model = LinearRegression().fit(X_few, y_few)
        train_scores.append(model.score(X_few, y_few))
        test_scores.append(model.score(X_test, y_test))
    return train_scores, test_scores
    ### END SOLUTION


# %% role="test"
@check.exercise("closing-gap")
def _(observe):
    import numpy as np
    import pandas as pd
    from sklearn.model_selection import train_test_split

    def fields(seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(160, 5))).add_prefix("reading_")
        y = 7 + X @ rng.uniform(-1, 1, size=5) + rng.normal(size=160)
        return train_test_split(X, y, random_state=0)

    train_scores, test_scores = scores_by_size(*fields(0), [8, 25, 120])
    observe("the list of training scores", train_scores)
    observe("the list of test scores", test_scores)
    ### BEGIN HIDDEN TESTS
    train_scores, test_scores = scores_by_size(*fields(26), [60, 9, 33, 14])
    observe("the list of training scores on other data", train_scores)
    observe("the list of test scores on other data", test_scores)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Each size needs a fit of its own. The rows were shuffled, so their labels are out of order, and
# `iloc` is the way to take them by position.

# %% [markdown] role="hint"
# Three sets of rows are in play: the few that the model learned from, the whole training set, and
# the test set. One of the three should never be scored.

# %% [markdown] role="reasoning"
# With barely more rows than parameters, the model can follow the noise, so it scores well on its own
# rows and badly elsewhere. More rows are harder to memorize: with some wobbles, the training
# score falls, the test score rises, and both approach the best that a linear model can do.


# %% role="alternative"
def scores_by_size(X_train, X_test, y_train, y_test, sizes):
    scores = []
    for size in sizes:
        X_few, y_few = X_train.head(size), y_train.head(size)
        scaler = StandardScaler().fit(X_few)
        model = LinearRegression().fit(scaler.transform(X_few), y_few)
        pairs = [(X_few, y_few), (X_test, y_test)]
        scores.append([r2_score(y, model.predict(scaler.transform(X))) for X, y in pairs])
    return np.array(scores).T


# %% role="mistake" name="scored-on-unseen-training-rows"
# Your training scores use the whole training set, most of which a small model never saw. That makes
# them test scores in disguise, and hides the gap.
def scores_by_size(X_train, X_test, y_train, y_test, sizes):
    models = [LinearRegression().fit(X_train[:size], y_train[:size]) for size in sizes]
    return [m.score(X_train, y_train) for m in models], [m.score(X_test, y_test) for m in models]


# %% role="mistake" name="swapped-r2"
# The arguments of `r2_score` are swapped, so the errors are compared with the spread of the
# predictions. Every metric takes the true values first.
def scores_by_size(X_train, X_test, y_train, y_test, sizes):
    train_scores, test_scores = [], []
    for size in sizes:
        model = LinearRegression().fit(X_train[:size], y_train[:size])
        train_scores.append(r2_score(model.predict(X_train[:size]), y_train[:size]))
        test_scores.append(r2_score(model.predict(X_test), y_test))
    return train_scores, test_scores


# %% role="mistake" name="fitted-on-test"
# Your test scores come from a model that was fitted to the test rows, which is why they never
# change. Score the same model twice, with no new fit in between.
def scores_by_size(X_train, X_test, y_train, y_test, sizes):
    def own_score(X, y):
        return LinearRegression().fit(X, y).score(X, y)

    train_scores = [own_score(X_train[:size], y_train[:size]) for size in sizes]
    return train_scores, [own_score(X_test, y_test) for _ in sizes]


# %% [markdown] exercise="where-to-trust" points=3 section="workflow-error-distribution"
# ## 7. Where can the model be trusted?
#
# A lender will use the model in a region only if it can promise: "four in five of our predictions fall
# within so many dollars of the true value". Call that distance the region's **margin**. It is the
# 80th percentile of the sizes of the errors there, as `quantile` computes it.
#
# Write `where_to_trust(results, limit)`. `results` is a DataFrame of test districts with the columns
# `"region"`, `"actual"` and `"predicted"`, the last two in units of 100,000 dollars. `limit` is in
# dollars. Return a pair:
#
# 1. a dict or Series that gives each region's margin **in dollars**;
# 2. a list, in any order, of the regions whose margin is at most `limit`.
#
# Then try it on the California results below. Where could a lender with a limit of 75,000 dollars
# use the model? Would one margin for the whole state have told you?

# %% role="given"
housing = load_california()
train, test = train_test_split(housing, test_size=0.2, random_state=42)
features = housing.columns.drop("MedHouseVal")
model = LinearRegression().fit(train[features], train["MedHouseVal"])
bands = pd.cut(test["Latitude"], [32, 35, 37, 38, 42], labels=["south", "center", "bay", "north"])
results = pd.DataFrame(
    {
        "region": bands.astype(str),
        "actual": test["MedHouseVal"],
        "predicted": model.predict(test[features]),
    }
)


# %% role="answer"
def where_to_trust(results, limit):
    ### BEGIN SOLUTION
    misses = 100_000 * (results["actual"] - results["predicted"]).abs()
    margins = {}
    for region in results["region"].unique():
        margins[region] = misses[results["region"] == region].quantile(0.8)
    return margins, [region for region in margins if margins[region] <= limit]
    ### END SOLUTION


# %% role="test"
@check.exercise("where-to-trust")
def _(observe):
    import numpy as np
    import pandas as pd

    def districts(seed, spreads):
        rng = np.random.default_rng(seed)
        regions = pd.Series(rng.choice(list(spreads), size=90))
        actual = rng.uniform(1, 5, size=90)
        predicted = actual + rng.normal(0.1, regions.map(spreads))
        return pd.DataFrame({"region": regions, "actual": actual, "predicted": predicted})

    results = districts(0, {"coast": 0.9, "hills": 0.3, "valley": 0.2})
    margins, trusted = where_to_trust(results, 60_000)
    observe("the margin of each region", margins)
    observe("the list of trusted regions", sorted(trusted))
    ### BEGIN HIDDEN TESTS
    for case, limit in (("a strict", 5_000), ("an easygoing", 90_000)):
        results = districts(limit, {"w": 0.2, "x": 1.3, "y": 0.5, "z": 1.6})
        margins, trusted = where_to_trust(results, limit)
        observe(f"the margin of each region for {case} lender", margins)
        observe(f"the list of trusted regions for {case} lender", sorted(trusted))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Get the size of every district's miss, in dollars, before you think about regions. A prediction
# that is far too high breaks the promise just as one that is far too low does.

# %% [markdown] role="hint"
# A column's `unique` method lists its different values, and a comparison such as
# `results["region"] == "north"` picks out the rows of one of them.

# %% [markdown] role="reasoning"
# A percentile of the sizes of the errors is a promise that needs no bell curve. Taking it region by
# region shows what one score hides: the model is a good deal more accurate in some parts of the
# state than in others, so a statewide margin promises too much here and too little there.


# %% role="alternative"
def where_to_trust(results, limit):
    sizes = results.assign(miss=np.abs(results["predicted"] - results["actual"]))
    margins = sizes.groupby("region")["miss"].quantile(0.8) * 100_000
    return margins, margins.index[margins <= limit]


# %% role="mistake" name="dollars-and-units"
# Your margins are in units of 100,000 dollars, while the lender thinks in dollars. Against a limit
# in dollars, such small numbers would make every region look safe.
def where_to_trust(results, limit):
    misses = (results["actual"] - results["predicted"]).abs()
    margins = misses.groupby(results["region"]).quantile(0.8)
    return margins, list(margins.index[margins <= limit])


# %% role="mistake" name="dollars-and-units"
def where_to_trust(results, limit):
    misses = (results["actual"] - results["predicted"]).abs()
    margins = misses.groupby(results["region"]).quantile(0.8)
    return margins, list(margins.index[margins <= limit / 100_000])


# %% role="mistake" name="kept-the-sign"
# You took the percentile of the signed errors, so a huge overpricing counts as one of the smallest
# misses. The promise is about distance, in either direction.
def where_to_trust(results, limit):
    errors = 100_000 * (results["actual"] - results["predicted"])
    margins = errors.groupby(results["region"]).quantile(0.8)
    return margins, list(margins.index[margins <= limit])


# %% role="mistake" name="mean-for-percentile"
# Those are the regions' MAEs. Far more than one miss in five is usually larger than the average
# miss, so the lender could not keep that promise.
def where_to_trust(results, limit):
    misses = 100_000 * (results["actual"] - results["predicted"]).abs()
    margins = misses.groupby(results["region"]).mean()
    return margins, list(margins.index[margins <= limit])


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="seed-shopping" section="workflow-split"
# ### Question 1
#
# A classmate tries 50 values of `random_state`, and reports the one with the highest test $R^2$.
# Each model saw only its own training rows. What is wrong with the report?
#
# - **a.** Nothing, because no model was fitted to its test rows.
# - **b.** Nothing, as long as the seed is given so that others can repeat it.
# - **c.** It is too pessimistic, because every split holds some rows back.
# - **d.** It is too optimistic, because it picks an easy test set.

# %% [markdown] role="key" answer="d"
# - **a.** No fit saw the test rows, but the classmate did, and chose by what they said.
# - **b.** A seed makes a number repeatable. It does not make it typical.
# - **c.** Holding rows back costs a little accuracy, but equally in all 50 tries. Think about what
#   sets the winning try apart.
# - **d.** The 50 scores differ mostly by which rows landed in the test set. The best of them
#   measures luck that new rows will not share.

# %% [markdown] quiz="scaled-coefficient" section="workflow-fit"
# ### Question 2
#
# A model on standardized features predicts in units of 100,000 dollars. House age has a standard
# deviation of 12 years and a coefficient of 0.12. Two districts are alike, except that the houses in
# one are 24 years older. How much higher is its prediction?
#
# - **a.** 12,000 dollars.
# - **b.** 288,000 dollars.
# - **c.** 24,000 dollars.
# - **d.** It depends on the mean age in the training rows.

# %% [markdown] role="key" answer="c"
# - **a.** That is the worth of one standard deviation. How many lie between these districts?
# - **b.** That treats the coefficient as the worth of one year. The model never sees years.
# - **c.** The districts are two standard deviations apart, and each is worth 0.12 units, which is
#   12,000 dollars.
# - **d.** The same mean is subtracted from both ages, so it drops out of their difference.

# %% [markdown] quiz="spike-at-the-end" section="workflow-target"
# ### Question 3
#
# You want to predict the weights of parcels. Their histogram tails off smoothly to the right, and
# then has a tall spike at exactly 30.0 kg, the largest value. What is the best first guess?
#
# - **a.** The spike is an outlier, and standardizing will remove it.
# - **b.** The weights are skewed, and every long tail ends that way.
# - **c.** The scale stops at 30 kg, and those parcels may weigh more.
# - **d.** The spike is the mean, where values are expected to pile up.

# %% [markdown] role="key" answer="c"
# - **a.** Standardizing shifts and stretches the axis. The histogram keeps its shape, spike and all.
# - **b.** A long tail thins out. Skew does not give many parcels the very same weight.
# - **c.** Many identical values at the maximum are the mark of a cap. For those rows you know only
#   "at least 30".
# - **d.** The mean cannot be the largest value, unless all the values are equal.

# %% [markdown] quiz="two-poor-scores" section="workflow-overfitting"
# ### Question 4
#
# A linear model with 5 features and 50,000 training rows has an $R^2$ of 0.31 on those rows and 0.30
# on the test rows. Which step is most likely to raise the test score by a lot?
#
# - **a.** Finding more telling features.
# - **b.** Collecting another 50,000 rows of the same kind.
# - **c.** Standardizing the five features.
# - **d.** Dropping a feature, to curb the overfitting.

# %% [markdown] role="key" answer="a"
# - **a.** The model does poorly even on rows that it has seen, so it underfits. It needs more to go
#   on, or a shape that can bend.
# - **b.** More rows close the gap between the two scores. How much gap is there to close?
# - **c.** That changes the coefficients' units. Least squares makes the same predictions either way.
# - **d.** Overfitting shows as a training score far above the test score, and these two nearly agree.

# %% [markdown] quiz="long-bar" section="workflow-importance"
# ### Question 5
#
# On standardized features, left leg length has a coefficient of +9, right leg length −8, and weekly
# training +3, in a model of jumping distance. What can you conclude about importance?
#
# - **a.** Left leg length matters most, since its coefficient is the largest.
# - **b.** Little, until you refit without a feature and compare scores.
# - **c.** Each leg matters about three times as much as training does.
# - **d.** Right leg length matters least, since its coefficient is the lowest.

# %% [markdown] role="key" answer="b"
# - **a.** A person with a long left leg has a long right leg too. What do those two terms add up to?
# - **b.** The two lengths move together, so their large coefficients mostly cancel. Dropping either
#   might cost next to nothing.
# - **c.** Standardizing gives the coefficients one unit, but no real jumper has one leg that changes
#   while the other stays the same.
# - **d.** A minus sign gives the direction of a term, and says nothing about how much it matters.

# %% [markdown] quiz="fan" section="workflow-residual-plot"
# ### Question 6
#
# A model of repair bills has a test MAE of 80 dollars. Its residual plot is centered on zero
# throughout, but is narrow on the left and fans out to the right. What should you tell a customer
# whose predicted bill is among the highest?
#
# - **a.** Expect a miss of more than 80 dollars, in either direction.
# - **b.** Expect a miss of about 80 dollars, like any other customer.
# - **c.** Expect the real bill to be well above the predicted one.
# - **d.** Expect almost no miss, since the errors are centered on zero.

# %% [markdown] role="key" answer="a"
# - **a.** The MAE averages the small misses on the left with the large ones on the right, and this
#   customer is on the right.
# - **b.** That would be fair if the band had the same width all the way along.
# - **c.** That would show as a cloud that rises above zero on the right. This one stays centered.
# - **d.** Being centered means that high and low misses balance. It says nothing about their size.
