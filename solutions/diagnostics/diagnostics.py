# %% [markdown]
# # Diagnostics: exercises
#
# These go with the chapter *Diagnostics: can you trust this line?* You will put numbers on a
# residual plot, hunt down the rows and columns that unsettle a fit, make intervals that keep their
# promise, and advise a school. All the data are simulated.

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

# %% [markdown] exercise="residual-profile" points=2 section="diagnostics-residuals"
# ## 1. A residual plot in numbers
#
# Eyes can find a curve in almost any cloud, so it helps to back a plot with numbers.
#
# Write `residual_profile(X, y, n_groups)`. `X` is a two-dimensional array of features and `y` a
# one-dimensional array of targets. Fit a `LinearRegression` to all the rows, put the rows in order
# from the lowest prediction to the highest, and cut them into `n_groups` groups of equal size. (The
# rows will divide evenly, and no two predictions will tie.) Return a pair of arrays, each with one
# number for each group, from the lowest predictions to the highest:
#
# 1. the mean of the group's residuals, actual minus predicted;
# 2. their standard deviation, as `np.std` computes it (`ddof=0`).
#
# Then try four groups on the cars below. Which array reveals a curve, and which a funnel?

# %% role="given"
rng = np.random.default_rng(0)
speed = rng.uniform(20, 130, size=(200, 1))  # km/h
braking_distance = speed[:, 0] ** 2 / 170 * rng.normal(1, 0.12, size=200)  # meters


# %% role="answer"
def residual_profile(X, y, n_groups):
    ### BEGIN SOLUTION
    predicted = LinearRegression().fit(X, y).predict(X)
    groups = (y - predicted)[np.argsort(predicted)].reshape(n_groups, -1)
    return groups.mean(axis=1), groups.std(axis=1)
    ### END SOLUTION


# %% role="test"
@check.exercise("residual-profile")
def _(observe):
    import numpy as np

    rng = np.random.default_rng(1)
    car = rng.uniform([0, 20], [8, 130], size=(60, 2))  # tread in mm, speed in km/h
    distance = car[:, 1] ** 2 / (130 + 10 * car[:, 0]) * rng.normal(1, 0.12, size=60)
    means, spreads = residual_profile(car, distance, 4)
    observe("the array of means", means)
    observe("the array of standard deviations", spreads)
    ### BEGIN HIDDEN TESTS
    X = rng.normal(size=(90, 3))
    y = np.exp(X @ [-0.5, 0.2, 0.4] + rng.normal(0, 0.3, size=90))
    means, spreads = residual_profile(X, y, 6)
    observe("the array of means for other data", means)
    observe("the array of standard deviations for other data", spreads)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# You need to put one array in the order of another. `np.argsort` gives the positions that would
# sort an array, and you can index any array of the same length with them.

# %% [markdown] role="hint"
# Once the residuals are in order, each group is a run of consecutive values. Look at `np.split`, or
# think of a table with one row for each group.

# %% [markdown] role="reasoning"
# The groups are vertical slices of a residual plot. For the cars, the means go positive, negative,
# negative, positive: a curve. The standard deviation is largest in the last group: a funnel. A
# healthy fit has means near zero and about the same spread in every slice.


# %% role="alternative"
def residual_profile(X, y, n_groups):
    predicted = LinearRegression().fit(X, y).predict(X)
    groups = pd.Series(y - predicted).groupby(pd.qcut(predicted, n_groups))
    return groups.mean(), groups.std(ddof=0)


# %% role="mistake" name="grouped-by-actual"
# The rows are grouped by their actual values. An actual value contains its own residual, so these
# means would rise from group to group even for a healthy model. Group by what the model said.
def residual_profile(X, y, n_groups):
    predicted = LinearRegression().fit(X, y).predict(X)
    groups = (y - predicted)[np.argsort(y)].reshape(n_groups, -1)
    return groups.mean(axis=1), groups.std(axis=1)


# %% role="mistake" name="residual-sign"
# Your means have the wrong sign. A residual is positive when the model guessed too low.
def residual_profile(X, y, n_groups):
    predicted = LinearRegression().fit(X, y).predict(X)
    groups = (predicted - y)[np.argsort(predicted)].reshape(n_groups, -1)
    return groups.mean(axis=1), groups.std(axis=1)


# %% role="mistake" name="wrong-ddof"
# Your standard deviations are slightly too large. pandas divides by one less than the number of
# rows unless you tell it otherwise, and the exercise asks for NumPy's convention.
def residual_profile(X, y, n_groups):
    predicted = LinearRegression().fit(X, y).predict(X)
    groups = pd.Series(y - predicted).groupby(pd.qcut(predicted, n_groups))
    return groups.mean(), groups.std()


# %% [markdown] exercise="far-rows" points=2 section="diagnostics-leverage"
# ## 2. Odd, with no odd number in it
#
# A height of 192 cm is ordinary, and so is a weight of 56 kg. Together they are not. A search for
# extreme values, one column at a time, would miss that person. Leverage does not.
#
# Write `far_rows(X, factor)`, where `X` is a two-dimensional array of features with no column of
# ones. Find each row's leverage in a linear model with an intercept. Return the positions (counting
# from 0) of the rows whose leverage is more than `factor` times the average leverage, as a list or
# an array, **highest leverage first**. It may be empty.
#
# Notice that the function is given no targets. Try it on `people` with a factor of 3, and mark the
# rows that it finds on a scatter plot.

# %% role="given"
rng = np.random.default_rng(2)
height = rng.normal(172, 10, size=60)
people = np.column_stack([height, 0.9 * height - 83 + rng.normal(0, 4, size=60)])
people[17] = [192, 56]


# %% role="answer"
def far_rows(X, factor):
    ### BEGIN SOLUTION
    design = np.column_stack([np.ones(len(X)), X])
    leverage = np.sum(design * np.linalg.pinv(design).T, axis=1)
    highest_first = np.argsort(-leverage)
    return highest_first[leverage[highest_first] > factor * leverage.mean()]
    ### END SOLUTION


# %% role="test"
@check.exercise("far-rows")
def _(observe):
    import numpy as np

    rng = np.random.default_rng(3)
    height = rng.normal(172, 10, size=40)
    people = np.column_stack([height, 0.9 * height - 83 + rng.normal(0, 4, size=40)])
    people[[4, 21, 30]] = [[152, 70], [192, 66], [206, 102]]
    observe("the list of rows for a factor of 2", far_rows(people, 2))
    observe("the list of rows for a factor of 1.2", far_rows(people, 1.2))
    ### BEGIN HIDDEN TESTS
    X = 20 + rng.standard_t(3, size=(70, 4))
    for case, factor in enumerate([1.5, 3, 50], 1):
        observe(f"the list of rows in other data (case {case})", far_rows(X, factor))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Check your leverages before you rank them. With p features and an intercept, they must add up to
# p + 1.

# %% [markdown] role="hint"
# Sort the positions first, and then keep those that pass the test. Take care to apply the test in
# the sorted order too.

# %% [markdown] role="reasoning"
# Leverage measures distance from the center of the data, allowing for the way that the features
# move together. A tall, light person lies off the band that everyone else occupies, so the fit has
# almost no other evidence in that direction and must follow that one row.


# %% role="alternative"
def far_rows(X, factor):
    # The definition: raise one target by 1, and see how far its own prediction moves.
    n, p = X.shape
    leverage = [LinearRegression().fit(X, np.eye(n)[i]).predict(X)[i] for i in range(n)]
    far = [i for i in range(n) if leverage[i] > factor * (p + 1) / n]
    return sorted(far, key=lambda i: leverage[i], reverse=True)


# %% role="mistake" name="forgot-intercept"
# These are the leverages of a model forced through the origin. The design matrix needs a column
# that stands for the intercept.
def far_rows(X, factor):
    leverage = np.sum(X * np.linalg.pinv(X).T, axis=1)
    highest_first = np.argsort(-leverage)
    return highest_first[leverage[highest_first] > factor * leverage.mean()]


# %% role="mistake" name="intercept-not-counted"
# Your ranking is right, but the bar is too low, so extra rows get in. The average leverage counts
# every parameter of the model, and there is one more parameter than there are features.
def far_rows(X, factor):
    design = np.column_stack([np.ones(len(X)), X])
    leverage = np.sum(design * np.linalg.pinv(design).T, axis=1)
    highest_first = np.argsort(-leverage)
    return highest_first[leverage[highest_first] > factor * X.shape[1] / len(X)]


# %% role="mistake" name="not-ranked"
# You found the right rows, but they are in the order of the table. The row with the highest
# leverage should come first.
def far_rows(X, factor):
    design = np.column_stack([np.ones(len(X)), X])
    leverage = np.sum(design * np.linalg.pinv(design).T, axis=1)
    return np.flatnonzero(leverage > factor * leverage.mean())


# %% [markdown] exercise="most-influential" points=2 section="diagnostics-leverage"
# ## 3. Who is steering the line?
#
# A garage fits price against mileage for its used cars. One car has an odd price, one has an odd
# mileage, and one is a little odd in both. Which of them matters most? Find out by experiment.
#
# Write `most_influential(x, y)` for two one-dimensional arrays. Leave out each row in turn, fit a
# least-squares line to the rest, and compare its slope with the slope from all the rows. Find the
# row whose removal changes the slope most, in either direction. Return a pair:
#
# 1. that row's position, counting from 0;
# 2. the change, with its sign: the slope without the row minus the slope with it.

# %% role="given"
rng = np.random.default_rng(4)
mileage = np.append(rng.uniform(20, 120, size=25), [70, 260, 190])  # thousands of km
price = 24_000 - 80 * mileage + rng.normal(0, 600, size=28)  # dollars
price[[25, 27]] += [9000, 6000]


# %% role="answer"
def most_influential(x, y):
    ### BEGIN SOLUTION
    def slope(x, y):
        return LinearRegression().fit(x.reshape(-1, 1), y).coef_[0]

    without = [slope(np.delete(x, row), np.delete(y, row)) for row in range(len(x))]
    changes = np.array(without) - slope(x, y)
    row = np.argmax(np.abs(changes))
    return row, changes[row]
    ### END SOLUTION


# %% role="test"
@check.exercise("most-influential")
def _(observe):
    import numpy as np

    def cars(seed, surprise):
        rng = np.random.default_rng(seed)
        mileage = np.append(rng.uniform(20, 120, size=17), [70, 260, 190])
        price = 24_000 - 80 * mileage + rng.normal(0, 300, size=20)
        price[17:] += [9000, 0.3 * surprise, surprise]
        order = rng.permutation(20)
        return mileage[order], price[order]

    row, change = most_influential(*cars(5, 6000))
    observe("the position", row)
    observe("the change in slope", change)
    ### BEGIN HIDDEN TESTS
    for case, surprise in enumerate([-5000, 7000], 1):
        row, change = most_influential(*cars(50 + case, surprise))
        observe(f"the position for other cars (case {case})", row)
        observe(f"the change in slope for other cars (case {case})", change)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Write a small function that returns the slope for any `x` and `y`. `np.delete` returns a copy of
# an array with one position left out.

# %% [markdown] role="hint"
# Collect all the changes in an array. You choose among them by size, but report the chosen one as
# it is.

# %% [markdown] role="reasoning"
# The car with the oddest price sits near the mean mileage, where it lifts the line without tilting
# it. The car with the oddest mileage agrees with the trend. The one that steers the slope has both
# leverage and disagreement, though it leads neither list.


# %% role="alternative"
def most_influential(x, y):
    whole = np.polyfit(x, y, 1)[0]
    others = ~np.eye(len(x), dtype=bool)
    changes = [np.polyfit(x[keep], y[keep], 1)[0] - whole for keep in others]
    return list(max(enumerate(changes), key=lambda pair: abs(pair[1])))


# %% role="mistake" name="largest-residual"
# That is the row with the largest residual. It is an outlier, but it sits near the middle of the
# seesaw and hardly tilts it. Compare the slopes themselves.
def most_influential(x, y):
    line = np.polyfit(x, y, 1)
    row = np.argmax(np.abs(y - np.polyval(line, x)))
    return row, np.polyfit(np.delete(x, row), np.delete(y, row), 1)[0] - line[0]


# %% role="mistake" name="kept-the-sign"
# You picked the largest rise in the slope, and overlooked a larger fall. Compare the sizes of the
# changes.
def most_influential(x, y):
    others = ~np.eye(len(x), dtype=bool)
    changes = np.array([np.polyfit(x[k], y[k], 1)[0] for k in others]) - np.polyfit(x, y, 1)[0]
    return changes.argmax(), changes.max()


# %% role="mistake" name="direction-lost"
# The row is right and so is the size of the change, but not its sign. Report the slope without the
# row minus the slope with it, which can be negative.
def most_influential(x, y):
    others = ~np.eye(len(x), dtype=bool)
    changes = np.array([np.polyfit(x[k], y[k], 1)[0] for k in others]) - np.polyfit(x, y, 1)[0]
    return np.abs(changes).argmax(), np.abs(changes).max()


# %% [markdown] exercise="prune-collinear" points=2 section="diagnostics-collinearity"
# ## 4. Thin out the overlap
#
# A greenhouse logs six sensors, and several of them say nearly the same thing. The grower wants
# coefficients that can be read, so some sensors must go. The next cell gives you the chapter's
# `vif`.
#
# Write `prune(features, limit)`, where `features` is a DataFrame. As long as the largest VIF among
# the remaining columns is above `limit`, remove that one column. Return the names of the columns
# that are left, as a list in their original order. Do not change the DataFrame that you are given.
# You may assume that at least three columns will be left.
#
# Look at `vif(sensors)` first. How many sensors are above 5, and how many does `prune` remove?


# %% role="given"
def vif(features):
    factors = {}
    for name in features.columns:
        others, column = features.drop(columns=name), features[name]
        factors[name] = 1 / (1 - LinearRegression().fit(others, column).score(others, column))
    return pd.Series(factors, name="VIF")


rng = np.random.default_rng(6)
warmth, light, damp = rng.normal([22, 400, 60], [3, 90, 8], size=(150, 3)).T
readings = np.column_stack([warmth, warmth + 2, warmth - 3, light, 0.7 * light, damp])
sensors = pd.DataFrame(
    readings + rng.normal(0, [0.2, 0.5, 0.7, 20, 20, 2], size=(150, 6)),
    columns=["air_temp", "roof_temp", "soil_temp", "roof_light", "bench_light", "humidity"],
)


# %% role="answer"
def prune(features, limit):
    ### BEGIN SOLUTION
    factors = vif(features)
    while factors.max() > limit:
        features = features.drop(columns=factors.idxmax())
        factors = vif(features)
    return list(features.columns)
    ### END SOLUTION


# %% role="test"
@check.exercise("prune-collinear")
def _(observe):
    import numpy as np
    import pandas as pd

    def overlapping(seed, sources, noise):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(120, 4))[:, sources]
        values += rng.normal(0, noise, size=values.shape)
        return pd.DataFrame(values, columns=list("gfedcba")[: len(sources)])

    table = overlapping(7, [0, 0, 1, 1, 1, 2], [0.05, 0.08, 0.1, 0.25, 0.3, 0.1])
    observe("the list of columns kept", list(prune(table, 5)))
    observe("the number of columns still in the caller's table", table.shape[1])
    ### BEGIN HIDDEN TESTS
    for case, limit in enumerate([4, 30, 5000], 1):
        table = overlapping(70, [3, 0, 1, 0, 2, 1, 1], [0.1, 0.04, 0.3, 0.1, 0.1, 0.1, 0.2])
        observe(
            f"the list of columns kept from other data (case {case})", list(prune(table, limit))
        )
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# A column's VIF depends on which other columns are in the table. What happens to one twin's VIF
# when the other twin leaves?

# %% [markdown] role="hint"
# You cannot know beforehand how many rounds it takes, which suggests a `while` loop. A Series has
# `max` for its largest value and `idxmax` for that value's label.

# %% [markdown] role="reasoning"
# A high VIF belongs to a group of columns, and each member is redundant only while the others stay.
# Five of the six sensors start above 5, yet removing three is enough. Removing all five at once
# would leave the grower with no measure of temperature or light at all.


# %% role="alternative"
def prune(features, limit):
    # The VIFs are also the diagonal of the inverse of the correlation matrix.
    factors = np.diag(np.linalg.inv(features.corr()))
    if factors.max() <= limit:
        return features.columns
    return prune(features[features.columns.delete(factors.argmax())], limit)


# %% role="mistake" name="stale-vifs"
# You removed every column whose VIF was high at the start. Columns that overlap all have high VIFs,
# so that throws out the whole group and what it knew. After each removal, the VIFs change.
def prune(features, limit):
    return list(features.columns[vif(features) <= limit])


# %% role="mistake" name="stopped-early"
# You removed the worst column and stopped, but some of the others are still above the limit. Keep
# going until none is.
def prune(features, limit):
    factors = vif(features)
    return list(features.columns.drop(factors.idxmax() if factors.max() > limit else []))


# %% role="mistake" name="changed-the-input"
# The list is right, but the caller's table has lost columns too. `inplace=True`, `del` and `pop`
# all change the original DataFrame.
def prune(features, limit):
    while (factors := vif(features)).max() > limit:
        features.drop(columns=factors.idxmax(), inplace=True)
    return list(features.columns)


# %% [markdown] exercise="broken-interval" points=2 section="diagnostics-intervals"
# ## 5. Mend the interval
#
# `interval` should fit a line to the fitting rows, and return a pair of arrays `(lower, upper)`
# with one number for each row of `X_new`. With `coverage=0.9`, about 90% of new targets should fall
# between them, with 5% below and 5% above. It should follow the chapter's recipe, with `np.quantile`
# at its default settings.
#
# A builder tried it on repair costs, which sometimes run far over the estimate and never far under.
# It caught much less than 90%, and left its widest margin on the cheap side. There are **three**
# faults. Mend them all. Every input but `coverage` is a NumPy array.


# %% role="starter"
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    model = LinearRegression().fit(X_fit, y_fit)
    errors = model.predict(X_fit) - y_fit
    low, high = np.quantile(errors, [1 - coverage, coverage])
    predictions = model.predict(X_new)
    return predictions + low, predictions + high


# %% role="answer"
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    ### BEGIN SOLUTION
    model = LinearRegression().fit(X_fit, y_fit)
    errors = y_valid - model.predict(X_valid)
    tail = (1 - coverage) / 2
    low, high = np.quantile(errors, [tail, 1 - tail])
    predictions = model.predict(X_new)
    return predictions + low, predictions + high
    ### END SOLUTION


# %% role="test"
@check.exercise("broken-interval")
def _(observe):
    import numpy as np

    def repairs(seed):
        rng = np.random.default_rng(seed)
        X = rng.uniform(0, 10, size=(165, 8))
        cost = 500 + X @ rng.uniform(20, 90, size=8) + rng.exponential(300, size=165)
        return X[:40], cost[:40], X[40:160], cost[40:160], X[160:]

    observe("the 90% interval", interval(*repairs(8), coverage=0.9))
    observe("the 60% interval", interval(*repairs(8), coverage=0.6))
    ### BEGIN HIDDEN TESTS
    observe("the interval for other repairs", interval(*repairs(80), coverage=0.75))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Two of the arguments are never used. Then take one job that cost 500 more than predicted, and
# follow its error through the code. Which end of the interval does it stretch?

# %% [markdown] role="hint"
# Put 0.9 into the `np.quantile` line by hand. What share of the errors lies between those two
# quantiles?

# %% [markdown] role="reasoning"
# The fit was chosen to make its own residuals small, so only held-out errors show what new rows
# will do. An error is added to a prediction to get an actual value, so it must be actual minus
# predicted. And the 10% that may be missed has to be shared between two tails.


# %% role="alternative"
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    model = LinearRegression().fit(X_fit, y_fit)
    outcomes = model.predict(X_new)[:, None] + (y_valid - model.predict(X_valid))
    return np.percentile(outcomes, [50 - 50 * coverage, 50 + 50 * coverage], axis=1)


# %% role="mistake" name="scored-on-training-rows"
# The errors still come from the rows that the model was fitted to. Those flatter it, so the
# interval is too narrow for new rows.
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    model = LinearRegression().fit(X_fit, y_fit)
    ends = np.quantile(y_fit - model.predict(X_fit), [0.5 - coverage / 2, 0.5 + coverage / 2])
    return model.predict(X_new) + ends[:, None]


# %% role="mistake" name="scored-on-training-rows"
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    model = LinearRegression().fit(X_fit, y_fit)
    ends = np.quantile(model.predict(X_fit) - y_fit, [0.5 - coverage / 2, 0.5 + coverage / 2])
    return model.predict(X_new) + ends[:, None]


# %% role="mistake" name="residual-sign"
# The width is now right, but the interval is mirrored: its long side points down, while the
# surprises go up. Check which way round the errors are taken.
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    model = LinearRegression().fit(X_fit, y_fit)
    ends = np.quantile(model.predict(X_valid) - y_valid, [0.5 - coverage / 2, 0.5 + coverage / 2])
    return model.predict(X_new) + ends[:, None]


# %% role="mistake" name="tails-not-shared"
# You now use held-out errors, but each tail still takes the whole allowance for misses. Asked for
# 90%, this leaves out 10% below and another 10% above.
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    model = LinearRegression().fit(X_fit, y_fit)
    ends = np.quantile(y_valid - model.predict(X_valid), [1 - coverage, coverage])
    return model.predict(X_new) + ends[:, None]


# %% role="mistake" name="tails-not-shared"
def interval(X_fit, y_fit, X_valid, y_valid, X_new, coverage):
    model = LinearRegression().fit(X_fit, y_fit)
    ends = np.quantile(model.predict(X_valid) - y_valid, [1 - coverage, coverage])
    return model.predict(X_new) + ends[:, None]


# %% [markdown] exercise="delivery-promise" points=3 section="diagnostics-intervals"
# ## 6. A promise for near and far
#
# A courier predicts each delivery time, adds a margin, and promises "with you within so many
# minutes". Arriving early breaks no promise. Long trips are far less predictable than short ones,
# so one margin for all would let down the distant customers. The courier wants two.
#
# Write `promise(valid, predicted, cut, share)`.
#
# - `valid` is a DataFrame of validation trips, with the columns `"predicted"` and `"actual"`.
# - `predicted` is an array of predictions for new trips.
# - A trip is *short* if its prediction is at most `cut` minutes, and *long* otherwise.
# - The promise should be kept on a fraction `share`, such as 0.9, of short trips, and on the same
#   fraction of long ones.
#
# Learn each margin from the validation errors of its own group, with `np.quantile` at its default
# settings. Return an array of promised times, in the order of `predicted`.
#
# Then try a cut of 30 on the trips below. How often is the promise kept for the long trips in
# `later`, and how often would it be with a single margin?

# %% role="given"
rng = np.random.default_rng(9)
trips = pd.DataFrame({"predicted": rng.uniform(8, 50, size=2000)})
trips["actual"] = trips["predicted"] * rng.lognormal(0, 0.25, size=2000)
valid, later = trips[:1000], trips[1000:]


# %% role="answer"
def promise(valid, predicted, cut, share):
    ### BEGIN SOLUTION
    errors = valid["actual"] - valid["predicted"]
    short = valid["predicted"] <= cut
    short_margin = np.quantile(errors[short], share)
    long_margin = np.quantile(errors[~short], share)
    return predicted + np.where(predicted <= cut, short_margin, long_margin)
    ### END SOLUTION


# %% role="test"
@check.exercise("delivery-promise")
def _(observe):
    import numpy as np
    import pandas as pd

    def trips(seed):
        rng = np.random.default_rng(seed)
        predicted = rng.integers(8, 50, size=300).astype(float)
        actual = predicted * rng.lognormal(0, 0.25, size=300)
        return pd.DataFrame({"actual": actual, "predicted": predicted}, index=range(500, 800))

    new = np.array([41.0, 12.0, 30.0, 30.5, 22.0])
    observe("the array of promised times", promise(trips(10), new, 30, 0.9))
    ### BEGIN HIDDEN TESTS
    new = np.random.default_rng(100).uniform(8, 50, size=12)
    observe("the array of promised times for other trips", promise(trips(101), new, 21, 0.75))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Only lateness breaks the promise. Which single quantile of the errors has 90% of trips at or below
# it?

# %% [markdown] role="hint"
# Sort the validation trips into groups by the same rule that you will use for the new ones. Then
# `np.where` can give each new trip its group's margin.

# %% [markdown] role="reasoning"
# The promise has one side, so all the allowed misses go in the upper tail. The groups are formed by
# prediction because that is all you know when you make the promise. Each margin then comes from
# trips like the ones it will serve, and the funnel no longer shortchanges the long trips.


# %% role="alternative"
def promise(valid, predicted, cut, share):
    margins = (valid.actual - valid.predicted).groupby(valid.predicted > cut).quantile(share)
    return [minutes + margins[bool(minutes > cut)] for minutes in predicted]


# %% role="mistake" name="grouped-by-actual"
# You grouped the validation trips by how long they really took. That moves the badly delayed short
# trips into the long group, and nobody knows it about a new trip. Group by the prediction.
def promise(valid, predicted, cut, share):
    margins = (valid.actual - valid.predicted).groupby(valid.actual > cut).quantile(share)
    return predicted + np.where(predicted > cut, margins[True], margins[False])


# %% role="mistake" name="two-sided-margin"
# That is the upper end of a two-sided interval, which saves half of the allowed misses for early
# arrivals. Nobody complains about those, so your promises are slower than they need to be.
def promise(valid, predicted, cut, share):
    groups = (valid.actual - valid.predicted).groupby(valid.predicted > cut)
    margins = groups.quantile((1 + share) / 2)
    return predicted + np.where(predicted > cut, margins[True], margins[False])


# %% role="mistake" name="one-margin-for-all"
# Every trip got the same margin. That keeps the promise on average, by keeping it too often on
# short trips and too seldom on long ones.
def promise(valid, predicted, cut, share):
    return predicted + np.quantile(valid.actual - valid.predicted, share)


# %% [markdown] exercise="does-tutoring-help" points=3 section="diagnostics-cause"
# ## 7. Does tutoring do harm?
#
# At one school, students with more tutoring get *lower* final scores, and the board wants to end
# it. Here is how each column of the records comes about.
#
# | Column | How it arises |
# |---|---|
# | `entry_score` | A test before the year starts. Students who do well on it tend to do well in the final. |
# | `commute` | Minutes from home. A long trip leaves less time for homework. |
# | `hours` | Hours of tutoring. Students with low entry scores are offered more, and those with long commutes attend less. |
# | `final_score` | The exam at the end of the year, in points. |
# | `prize` | Dollars awarded after the exam, mostly according to the final score. |
#
# Write `tutoring(students, needed)` for a DataFrame with these columns, in any order. Using linear
# models of `final_score`, return three things:
#
# 1. the coefficient of `hours` when it is the only feature;
# 2. its coefficient with every confounder, and nothing else, held fixed;
# 3. `True` if your best estimate of what an hour of tutoring *does* is at least `needed` points, and
#    `False` if not.

# %% role="given"
rng = np.random.default_rng(11)
entry, commute = rng.normal(60, 12, size=400), rng.uniform(5, 60, size=400)
hours = 55 - 0.5 * entry - 0.15 * commute + rng.normal(0, 3, size=400)
final = 10 + 0.8 * entry - 0.15 * commute + 0.4 * hours + rng.normal(0, 4, size=400)
students = pd.DataFrame({"entry_score": entry, "commute": commute, "hours": hours})
students = students.assign(final_score=final, prize=2 * final + rng.normal(0, 4, size=400))


# %% role="answer"
def tutoring(students, needed):
    ### BEGIN SOLUTION
    def per_hour(held_fixed):
        features = students[["hours", *held_fixed]]
        return LinearRegression().fit(features, students["final_score"]).coef_[0]

    adjusted = per_hour(["entry_score", "commute"])
    return per_hour([]), adjusted, adjusted >= needed
    ### END SOLUTION


# %% role="test"
@check.exercise("does-tutoring-help")
def _(observe):
    import numpy as np
    import pandas as pd

    def school(seed, effect):
        rng = np.random.default_rng(seed)
        entry, commute = rng.normal(60, 12, size=300), rng.uniform(5, 60, size=300)
        hours = 55 - 0.5 * entry - 0.15 * commute + rng.normal(0, 3, size=300)
        final = 10 + 0.8 * entry - 0.15 * commute + effect * hours + rng.normal(0, 4, size=300)
        table = pd.DataFrame({"commute": commute, "hours": hours, "entry_score": entry})
        return table.assign(final_score=final, prize=2 * final + rng.normal(0, 4, size=300))

    alone, adjusted, worth_it = tutoring(school(12, 0.5), needed=0.25)
    observe("the coefficient of `hours` alone", alone)
    observe("the coefficient with the confounders held fixed", adjusted)
    observe("the decision", worth_it)
    ### BEGIN HIDDEN TESTS
    for case, (effect, needed) in enumerate([(0.0, 0.3), (0.7, 0.4), (0.6, 1.0)], 1):
        students = school(120 + case, effect).iloc[:, ::-1]
        alone, adjusted, worth_it = tutoring(students, needed)
        observe(f"the coefficient of `hours` alone at another school (case {case})", alone)
        observe(f"the adjusted coefficient at another school (case {case})", adjusted)
        observe(f"the decision at another school (case {case})", worth_it)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Draw the five columns, with an arrow from each cause to what it affects. A confounder has arrows
# going out to both the feature and the target.

# %% [markdown] role="hint"
# `coef_` follows the order of the columns that you passed to `fit`. Choose that order yourself, so
# that you know which entry belongs to `hours`.

# %% [markdown] role="reasoning"
# Tutoring goes to the weakest students, so on its own it is a sign of a low score. Among students
# with the same entry score and commute, more hours go with more points, and the coefficient lands
# near the effect that the simulation built in. The prize follows from the final score: holding it
# fixed nearly fixes the target, and hides the effect. With real records you could not be sure that
# no confounder was missing.


# %% role="alternative"
def tutoring(students, needed):
    alone = np.polyfit(students["hours"], students["final_score"], 1)[0]
    design = students[["commute", "entry_score", "hours"]].assign(one=1.0)
    adjusted = np.linalg.lstsq(design, students["final_score"])[0][2]
    return [alone, adjusted, bool(adjusted >= needed)]


# %% role="mistake" name="adjusted-for-a-consequence"
# You held the prize fixed too. It is a result of the final score, and no cause of it. Students with
# the same prize have almost the same score, which leaves tutoring little to explain.
def tutoring(students, needed):
    y = students["final_score"]
    alone = LinearRegression().fit(students[["hours"]], y).coef_[0]
    features = students[["hours", "entry_score", "commute", "prize"]]
    adjusted = LinearRegression().fit(features, y).coef_[0]
    return alone, adjusted, adjusted >= needed


# %% role="mistake" name="missed-a-confounder"
# The entry score is a confounder, but it is not the only one. Another column affects both how much
# tutoring a student gets and how well they do.
def tutoring(students, needed):
    y = students["final_score"]
    alone = LinearRegression().fit(students[["hours"]], y).coef_[0]
    adjusted = LinearRegression().fit(students[["hours", "entry_score"]], y).coef_[0]
    return alone, adjusted, adjusted >= needed


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="residuals-average-zero" section="diagnostics-residuals"
# ### Question 1
#
# A colleague fits a `LinearRegression` and reports: "The training residuals average zero, and their
# correlation with the predictions is zero." What does that show?
#
# - **a.** The true relationship is a straight line.
# - **b.** The errors have the same spread everywhere.
# - **c.** The model has memorized its training rows.
# - **d.** Nothing about whether a line suits the data.

# %% [markdown] role="key" answer="d"
# - **a.** A perfect U of residuals also averages zero, and has no straight-line trend.
# - **b.** A funnel that opens equally upward and downward passes both of these checks.
# - **c.** Memorizing would make every residual small. Large residuals can average zero too.
# - **d.** Least squares with an intercept forces both facts on any data. You have to look at the
#   shape of the residuals.

# %% [markdown] quiz="what-must-be-normal" section="diagnostics-assumptions"
# ### Question 2
#
# You predict household spending from income. The histogram of income has a long right tail. Which
# assumption of the linear model does that break?
#
# - **a.** Normality, because the features must follow a bell curve.
# - **b.** None: no assumption is about a feature's histogram.
# - **c.** Linearity, because a skewed feature cannot have a straight-line effect.
# - **d.** Independence, because most of the incomes are close to each other.

# %% [markdown] role="key" answer="b"
# - **a.** The bell curve is asked of the errors, and only for some rules about intervals.
# - **b.** The assumptions are about the shape of the relationship and about the errors. The richest
#   households will have high leverage, so they are still worth a look.
# - **c.** How the incomes are spread says nothing about how spending changes with them. Points can
#   bunch at one end of a perfectly straight line.
# - **d.** Independence is about whether one row's error tells you another's. Rows may have similar
#   features and unrelated errors.

# %% [markdown] quiz="mistyped-target" section="diagnostics-leverage"
# ### Question 3
#
# One house's *price*, the target, was typed with an extra zero. You correct it and refit. What
# happens to that row's leverage?
#
# - **a.** It stays exactly the same.
# - **b.** It falls, because the row is no longer an outlier.
# - **c.** It rises, because the line now passes closer to the row.
# - **d.** It falls only if the house is unusually large or small.

# %% [markdown] role="key" answer="a"
# - **a.** Leverage is computed from the features alone. The row's residual and its influence change,
#   but its place on the seesaw does not.
# - **b.** Being an outlier is about the target. Look at what goes into the formula for leverage.
# - **c.** High leverage can cause a small residual, but a small residual does not cause leverage.
# - **d.** An unusual size decides how much harm the typing error did. That is influence, which is
#   not the same as leverage.

# %% [markdown] quiz="hidden-overlap" section="diagnostics-collinearity"
# ### Question 4
#
# A shop's features are its sales on each of the seven days of last week, and their total. No two of
# these eight columns have a correlation above 0.5. What is the VIF of the total?
#
# - **a.** About 1.3 at most, since no correlation is above 0.5.
# - **b.** About 7, one for each column that it overlaps.
# - **c.** Infinite, or as near as rounding allows.
# - **d.** It depends on how well the total predicts the target.

# %% [markdown] role="key" answer="c"
# - **a.** That would be the answer with just one other feature. A VIF uses all the others at once.
# - **b.** A VIF does not count columns. It asks how well they predict this one together.
# - **c.** The seven days predict their total perfectly, so that fit has an R² of 1. A table of
#   pairwise correlations can miss even perfect collinearity.
# - **d.** The target plays no part in a VIF, which compares features with each other.

# %% [markdown] quiz="interval-with-more-rows" section="diagnostics-intervals"
# ### Question 5
#
# A line fitted to 5,000 bus trips has a healthy residual plot, and its 90% prediction interval is
# 20 minutes wide. You refit on 500,000 trips, with the same features. About how wide is it now?
#
# - **a.** 0.2 minutes.
# - **b.** 20 minutes.
# - **c.** 2 minutes.
# - **d.** 40 minutes.

# %% [markdown] role="key" answer="b"
# - **a.** More rows pin down the line. They do nothing to the traffic that the next bus will meet.
# - **b.** The width comes almost wholly from the noise in a single trip. To narrow it you need
#   features that explain some of that noise.
# - **c.** A confidence interval for the average trip shrinks like that. This interval has to hold
#   single trips.
# - **d.** More rows bring more extreme trips, but in proportion. The middle 90% stays where it was.

# %% [markdown] quiz="after-standardizing" section="diagnostics-scaling"
# ### Question 6
#
# A least-squares fit has a funnel in its residual plot, a VIF of 40, and one row with a leverage of
# 0.8. You standardize every feature and refit. Which of these can be different afterward?
#
# - **a.** The intercept.
# - **b.** The VIF.
# - **c.** That row's leverage.
# - **d.** The funnel.

# %% [markdown] role="key" answer="a"
# - **a.** It is the same model in other units. Only the coefficients change, and the intercept,
#   which is now the prediction for an average row.
# - **b.** A VIF comes from an R², which does not depend on the units of any column.
# - **c.** The row's numbers get smaller, but so do everyone else's. It is as far from the crowd as
#   before.
# - **d.** The residuals could change only if the predictions did.
