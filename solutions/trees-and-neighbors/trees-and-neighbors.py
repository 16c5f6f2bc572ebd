# %% [markdown]
# # Trees and neighbors: exercises
#
# These go with the chapter *Trees and neighbors: prediction without a line*. You will grow a tree to
# order, build both methods from scratch, mend a bad measure of distance, choose a leaf size, and
# teach a tree to forecast. All the data are simulated.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor, plot_tree

# %% [markdown] exercise="price-card" points=2 section="trees-and-neighbors-depth"
# ## 1. A tree for the front desk
#
# A moving company wants a card from which its staff can quote a price over the phone. It has two
# rules. No customer is asked more than `questions` questions, and every price on the card is the
# mean of at least `jobs` past jobs.
#
# Write `price_card(X, y, questions, jobs)`, which returns a fitted `DecisionTreeRegressor` that
# obeys both rules. Use `random_state=0`, and add no other limits.
#
# Then make a card for the moves below, with 2 questions and 20 jobs, and draw it with `plot_tree`.
# What would you quote for 30 cubic meters, going 200 km?

# %% role="given"
rng = np.random.default_rng(0)
moves = pd.DataFrame({"volume": rng.uniform(5, 60, size=200), "km": rng.exponential(80, size=200)})
price = 200 + moves["volume"] * (15 + 0.15 * moves["km"]) + rng.normal(0, 80, size=200)


# %% role="answer"
def price_card(X, y, questions, jobs):
    ### BEGIN SOLUTION
    tree = DecisionTreeRegressor(max_depth=questions, min_samples_leaf=jobs, random_state=0)
    return tree.fit(X, y)
    ### END SOLUTION


# %% role="test"
@check.exercise("price-card")
def _(observe):
    import numpy as np

    def moves(seed):
        rng = np.random.default_rng(seed)
        X = np.column_stack([rng.uniform(5, 60, size=200), rng.exponential(80, size=200)])
        return X, 200 + X[:, 0] * (15 + 0.15 * X[:, 1]) + rng.normal(0, 80, size=200)

    X, y = moves(1)
    card = price_card(X, y, questions=3, jobs=12)
    observe("the depth of the tree", card.get_depth())
    observe("the list of prices on the card", np.unique(card.predict(X)))
    ### BEGIN HIDDEN TESTS
    card = price_card(*moves(10), questions=4, jobs=9)
    observe("what another card quotes", card.predict(moves(11)[0][:20]))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Put the two rules in a tree's terms. A customer follows one path from the top. Where does a price
# live?

# %% [markdown] role="hint"
# Several settings have similar names. In your drawing, check `samples` in the bottom boxes, and
# count the questions on the longest path.

# %% [markdown] role="reasoning"
# The questions that one customer hears are a path, so their number is the depth. Each price is the
# mean of a leaf, so the second rule is a smallest leaf size. Limits that make a tree easy to read
# also keep it from memorizing.


# %% role="alternative"
def price_card(X, y, questions, jobs):
    share = (jobs - 0.5) / len(y)  # a fraction of the rows, which scikit-learn rounds up
    tree = DecisionTreeRegressor(random_state=0)
    return tree.set_params(max_depth=questions, min_samples_leaf=share).fit(X, y)


# %% role="mistake" name="split-size-for-leaf-size"
# Some prices rest on too few jobs. `min_samples_split` says how large a group must be before it is
# split, and the split may still cut off a tiny leaf. The rule is about the leaves.
def price_card(X, y, questions, jobs):
    tree = DecisionTreeRegressor(max_depth=questions, min_samples_split=jobs, random_state=0)
    return tree.fit(X, y)


# %% role="mistake" name="leaves-for-depth"
# You limited the number of prices on the card. The rule limits the questions that one customer is
# asked, and each question can double the number of prices.
def price_card(X, y, questions, jobs):
    tree = DecisionTreeRegressor(max_leaf_nodes=questions, min_samples_leaf=jobs, random_state=0)
    return tree.fit(X, y)


# %% [markdown] exercise="best-split" points=3 section="trees-and-neighbors-split"
# ## 2. The best split, exactly
#
# The chapter tried a grid of thresholds. A real tree does better: the groups change only when the
# threshold passes a value in the data, so it tries just one threshold in each gap.
#
# Write `best_split(x, y, min_leaf)` with NumPy alone. `x` and `y` are one-dimensional arrays. `x` is
# not sorted, and may repeat values.
#
# - The candidates lie halfway between each two neighboring *distinct* values of `x`.
# - A candidate is allowed only if it leaves at least `min_leaf` rows on each side. One always will.
# - The best has the lowest squared error over all rows, when each side predicts its own mean. There
#   will be no ties.
#
# Return three numbers: the threshold, the prediction at or below it, and the prediction above it.


# %% role="answer"
def best_split(x, y, min_leaf):
    ### BEGIN SOLUTION
    values = np.unique(x)
    best, lowest_rss = None, np.inf
    for threshold in (values[:-1] + values[1:]) / 2:
        left, right = y[x <= threshold], y[x > threshold]
        rss = np.sum((left - left.mean()) ** 2) + np.sum((right - right.mean()) ** 2)
        if min(len(left), len(right)) >= min_leaf and rss < lowest_rss:
            best, lowest_rss = (threshold, left.mean(), right.mean()), rss
    return best
    ### END SOLUTION


# %% role="test"
@check.exercise("best-split", without="sklearn")
def _(observe):
    import numpy as np

    age = np.array([5.0, 1.0, 8.0, 2.0, 12.0, 2.0, 4.0, 9.0, 7.0, 5.0])
    repairs = np.array([260.0, 90.0, 410.0, 120.0, 640.0, 60.0, 150.0, 380.0, 350.0, 200.0])
    observe("the split with `min_leaf=1`", best_split(age, repairs, 1))
    repairs[4] = 1500  # one huge bill, which would like a leaf of its own
    observe("the split with a huge bill and `min_leaf=4`", best_split(age, repairs, 4))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(21)
    x = rng.integers(0, 25, size=50).astype(float)
    y = np.exp(-x / 4) * 30 + rng.normal(0, 2, size=50)
    for case, min_leaf in enumerate([1, 20], 1):
        observe(f"the split of other data (case {case})", best_split(x, y, min_leaf))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# `np.unique` returns the distinct values in order. Two slices of that array, one shifted by a
# place, give you both ends of every gap.

# %% [markdown] role="hint"
# Loop over the candidates and remember the best so far. Every row should count equally in the cost,
# whether it is in a large group or a small one.

# %% [markdown] role="reasoning"
# All thresholds in one gap make the same two groups, so one for each gap is a complete search, and
# the middle is the fairest guess for new values. Adding the two sums of squares gives each row one
# vote. This is the split that `DecisionTreeRegressor` makes with `max_depth=1`.


# %% role="alternative"
def best_split(x, y, min_leaf):
    order = np.argsort(x)
    x, y = x[order], y[order]
    cuts = [i for i in range(min_leaf, len(x) - min_leaf + 1) if x[i - 1] < x[i]]
    i = min(cuts, key=lambda i: i * y[:i].var() + (len(y) - i) * y[i:].var())
    return [x[i - 1 : i + 1].mean(), y[:i].mean(), y[i:].mean()]


# %% role="mistake" name="unweighted-sides"
# You added the two sides' mean squared errors, so a side with one row counts as much as a side with
# nine. That rewards cutting off a single odd row. Each row should count once.
def best_split(x, y, min_leaf):
    x, y = np.sort(x), y[np.argsort(x)]
    cuts = [i for i in range(min_leaf, len(x) - min_leaf + 1) if x[i - 1] < x[i]]
    i = min(cuts, key=lambda i: y[:i].var() + y[i:].var())
    return (x[i - 1] + x[i]) / 2, y[:i].mean(), y[i:].mean()


# %% role="mistake" name="threshold-on-a-value"
# The groups are right, but your threshold sits on a value of `x`. A new value just above it would
# join the farther group. The threshold belongs in the middle of the gap.
def best_split(x, y, min_leaf):
    x, y = np.sort(x), y[np.argsort(x)]
    cuts = [i for i in range(min_leaf, len(x) - min_leaf + 1) if x[i - 1] < x[i]]
    i = min(cuts, key=lambda i: i * y[:i].var() + (len(y) - i) * y[i:].var())
    return x[i - 1], y[:i].mean(), y[i:].mean()


# %% role="mistake" name="leaf-size-ignored"
# That is the best split of all, but one of its sides has fewer than `min_leaf` rows. Check both
# sides before you accept a candidate.
def best_split(x, y, min_leaf):
    x, y = np.sort(x), y[np.argsort(x)]
    cuts = [i for i in range(1, len(x)) if x[i - 1] < x[i]]
    i = min(cuts, key=lambda i: i * y[:i].var() + (len(y) - i) * y[i:].var())
    return (x[i - 1] + x[i]) / 2, y[:i].mean(), y[i:].mean()


# %% [markdown] exercise="other-neighbors" points=2 section="trees-and-neighbors-k"
# ## 3. Neighbors from scratch, without the cheat
#
# The training score of a neighbors model is too good, because every row is its own nearest
# neighbor. Forbid that, and you have an honest prediction for every row, with no split at all. It
# lets a weather service ask how well each station could be replaced by the others.
#
# Write `from_the_others(X, y, k)` with NumPy alone. `X` is a two-dimensional array, already scaled,
# and `y` is a one-dimensional array. For each row, find the `k` nearest **other** rows by
# straight-line distance, and take the mean of their targets. Return these means as a
# one-dimensional array, in the order of the rows. You need not worry about ties.


# %% role="answer"
def from_the_others(X, y, k):
    ### BEGIN SOLUTION
    predictions = np.zeros(len(X))
    for row in range(len(X)):
        distance = np.sqrt(((X - X[row]) ** 2).sum(axis=1))
        distance[row] = np.inf
        predictions[row] = y[np.argsort(distance)[:k]].mean()
    return predictions
    ### END SOLUTION


# %% role="test"
@check.exercise("other-neighbors", without="sklearn")
def _(observe):
    import numpy as np

    rng = np.random.default_rng(3)
    stations = rng.uniform(0, 100, size=(15, 2))  # km east and north
    rainfall = 900 - 4 * stations[:, 0] + rng.normal(0, 30, size=15)
    for k in (1, 3):
        observe(f"the array of predictions with `k={k}`", from_the_others(stations, rainfall, k))
    ### BEGIN HIDDEN TESTS
    X, y = rng.normal(size=(25, 4)), rng.normal(10, 3, size=25)
    for case, k in enumerate([5, 24], 1):
        observe(f"the array of predictions for other data (case {case})", from_the_others(X, y, k))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Solve it for one row first. `X - X[0]` holds the differences from row 0 to every row, and you want
# one distance for each row of that.

# %% [markdown] role="hint"
# `np.argsort` lists positions from the smallest distance to the largest. Which row always comes
# first, and how many do you need after it?

# %% [markdown] role="reasoning"
# Giving a row an infinite distance from itself keeps its own target out of its prediction. This is
# cross-validation with one row in each fold, and it is cheap here because there is nothing to refit.
# Scored this way, k = 1 no longer looks perfect.


# %% role="alternative"
def from_the_others(X, y, k):
    squared = ((X[:, None] - X[None]) ** 2).sum(axis=2)
    return y[squared.argsort(axis=1)[:, 1 : k + 1]].mean(axis=1)


# %% role="mistake" name="own-neighbor"
# Each row is among its own neighbors, at a distance of zero. With `k=1` you simply get `y` back.
def from_the_others(X, y, k):
    squared = ((X[:, None] - X[None]) ** 2).sum(axis=2)
    return y[squared.argsort(axis=1)[:, :k]].mean(axis=1)


# %% role="mistake" name="city-block-distance"
# You added up the sizes of the differences, which is the distance along a grid of streets. The
# straight line needs Pythagoras's rule.
def from_the_others(X, y, k):
    distance = np.abs(X[:, None] - X[None]).sum(axis=2)
    return y[distance.argsort(axis=1)[:, 1 : k + 1]].mean(axis=1)


# %% role="mistake" name="positions-shifted"
# You removed the row from `X`, and then used positions in that shorter array to look up the full
# `y`. Every row after the removed one is off by a place.
def from_the_others(X, y, k):
    distances = [np.linalg.norm(np.delete(X, i, axis=0) - X[i], axis=1) for i in range(len(X))]
    return y[np.argsort(distances, axis=1)[:, :k]].mean(axis=1)


# %% [markdown] exercise="strange-neighbors" points=2 section="trees-and-neighbors-scaling"
# ## 4. Mend the distance
#
# `appraise` should price each used car in `new` from the `k` most similar cars in `sold`. Both
# DataFrames have the columns `age` (years), `km`, `engine` (liters) and `lot`, a number drawn from a
# hat at the auction. `sold` also has `price`. Each feature that says something about the car should
# have an equal voice, by standardizing.
#
# The dealer has two complaints. A car's appraisal depends on which other cars are in `new`. And two
# identical cars can get different appraisals, even side by side. Find the **two** faults and mend
# them. Return an array with one price for each row of `new`.


# %% role="starter"
def appraise(sold, new, k):
    features = sold.columns.drop("price")
    known = StandardScaler().fit_transform(sold[features])
    model = KNeighborsRegressor(k).fit(known, sold["price"])
    return model.predict(StandardScaler().fit_transform(new[features]))


# %% role="answer"
def appraise(sold, new, k):
    ### BEGIN SOLUTION
    features = ["age", "km", "engine"]
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(k))
    return model.fit(sold[features], sold["price"]).predict(new[features])
    ### END SOLUTION


# %% role="test"
@check.exercise("strange-neighbors")
def _(observe):
    import numpy as np
    import pandas as pd

    def auction(seed, n_new):
        rng = np.random.default_rng(seed)
        values = rng.uniform([1, 5000, 1], [15, 200_000, 3], size=(120, 3))
        cars = pd.DataFrame(values, columns=["age", "km", "engine"])
        cars["lot"] = rng.permutation(120)
        price = 22_000 + values @ [-700, -0.05, 3000] + rng.normal(0, 500, size=120)
        return cars.assign(price=price)[n_new:], cars[:n_new]

    observe("the array of appraisals", appraise(*auction(4, 6), k=5))
    ### BEGIN HIDDEN TESTS
    observe("the array of appraisals at another auction", appraise(*auction(40, 12), k=3))
    observe("the appraisal of a single car", appraise(*auction(41, 1), k=8))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Imagine that `new` holds a single car. What are its z-scores in this code, whatever the car?

# %% [markdown] role="hint"
# List the columns that go into the distance. In which of them can two identical cars differ?

# %% [markdown] role="reasoning"
# Distances mean something only if both cars are measured with one ruler, so the scaler learns from
# the sold cars and is merely applied to the new ones. And neighbors cannot learn to ignore a column.
# Once scaled, the lot number had as loud a voice as the car's age.


# %% role="alternative"
def appraise(sold, new, k):
    known = sold.drop(columns=["lot", "price"])
    cars = new[known.columns].to_numpy()
    distances = [(((known - car) / known.std()) ** 2).sum(axis=1) for car in cars]
    return [sold["price"][distance.nsmallest(k).index].mean() for distance in distances]


# %% role="mistake" name="useless-feature"
# The scaling is mended. But one column says nothing about the car, and it still helps to decide
# which cars count as similar.
def appraise(sold, new, k):
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(k))
    return model.fit(sold.drop(columns="price"), sold["price"]).predict(new)


# %% role="mistake" name="scaler-refitted-on-test"
# The columns are now right. But the new cars are still scaled by their own means and standard
# deviations, so the oldest of a batch of young cars looks ancient.
def appraise(sold, new, k):
    features = ["age", "km", "engine"]
    known = StandardScaler().fit_transform(sold[features])
    model = KNeighborsRegressor(k).fit(known, sold["price"])
    return model.predict(StandardScaler().fit_transform(new[features]))


# %% role="mistake" name="unscaled-features"
# With no scaling, differences of thousands of kilometers drown out years and liters. Your neighbors
# are just the cars with the closest mileage.
def appraise(sold, new, k):
    features = ["age", "km", "engine"]
    return KNeighborsRegressor(k).fit(sold[features], sold["price"]).predict(new[features])


# %% [markdown] exercise="simplest-good-tree" points=3 section="trees-and-neighbors-depth"
# ## 5. The simplest tree that is good enough
#
# Near its best point, a validation curve is almost flat, and which setting wins is largely luck. A
# hospital that must explain its tree would gladly give up a little accuracy for far fewer leaves.
#
# Write `simplest_good(X, y, leaf_sizes, folds, slack)`. For each number in the list `leaf_sizes`,
# which may be in any order, take a `DecisionTreeRegressor` with that `min_samples_leaf` and
# `random_state=0`, and find its mean RMSE over `folds`, a `KFold`. A tree is *good enough* if its
# RMSE is at most `1 + slack` times the lowest. Return a pair:
#
# 1. the leaf size of the simplest tree that is good enough;
# 2. that tree's cross-validated RMSE.
#
# Then try the hospital stays below, with a slack of 0 and of 0.1. Fit both trees, and compare their
# `get_n_leaves()`.

# %% role="given"
rng = np.random.default_rng(5)
patients = rng.uniform([20, 0], [90, 10], size=(400, 2))  # age, and severity out of 10
nights = 4 + patients[:, 1] * (0.4 + 0.7 * (patients[:, 0] > 65)) + rng.normal(0, 1.2, size=400)
leaf_sizes = [1, 5, 10, 20, 40, 80]
folds = KFold(4, shuffle=True, random_state=0)


# %% role="answer"
def simplest_good(X, y, leaf_sizes, folds, slack):
    ### BEGIN SOLUTION
    rmses = {}
    for size in leaf_sizes:
        tree = DecisionTreeRegressor(min_samples_leaf=size, random_state=0)
        scores = cross_val_score(tree, X, y, cv=folds, scoring="neg_root_mean_squared_error")
        rmses[size] = -scores.mean()
    limit = (1 + slack) * min(rmses.values())
    chosen = max(size for size in leaf_sizes if rmses[size] <= limit)
    return chosen, rmses[chosen]
    ### END SOLUTION


# %% role="test"
@check.exercise("simplest-good-tree")
def _(observe):
    import numpy as np
    from sklearn.model_selection import KFold

    def stays(seed):
        rng = np.random.default_rng(seed)
        X = rng.uniform([20, 0], [90, 10], size=(300, 2))
        return X, 4 + X[:, 1] * (0.4 + 0.7 * (X[:, 0] > 65)) + rng.normal(0, 1.5, size=300)

    folds = KFold(3, shuffle=True, random_state=1)
    size, rmse = simplest_good(*stays(6), [20, 60, 4, 10], folds, slack=0.15)
    observe("the chosen leaf size", size)
    observe("its cross-validated RMSE", rmse)
    ### BEGIN HIDDEN TESTS
    for case, slack in enumerate([0, 0.25], 1):
        choice = simplest_good(*stays(50), [12, 35, 90, 3], folds, slack)
        observe(f"the choice for another hospital (case {case})", choice)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Work in two passes. You cannot tell which trees are good enough until you have scored them all.

# %% [markdown] role="hint"
# Picture a tree whose leaves must each hold half of the rows, and one whose leaves may hold a single
# row. Which is simpler?

# %% [markdown] role="reasoning"
# Larger leaves mean fewer leaves, so the simplest tree has the largest leaf size: this dial turns the
# opposite way from depth. Among trees that validation can hardly tell apart, that one is easier to
# explain and changes less from one sample to the next.


# %% role="alternative"
def simplest_good(X, y, leaf_sizes, folds, slack):
    from sklearn.model_selection import GridSearchCV

    sizes = sorted(leaf_sizes, reverse=True)
    tree, grid = DecisionTreeRegressor(random_state=0), {"min_samples_leaf": sizes}
    search = GridSearchCV(tree, grid, cv=folds, scoring="neg_root_mean_squared_error").fit(X, y)
    rmses = -search.cv_results_["mean_test_score"]
    first = np.argmax(rmses <= rmses.min() * (1 + slack))
    return sizes[first], rmses[first]


# %% role="mistake" name="dial-backward"
# Of the trees that are good enough, you took the one with the smallest leaves. Small leaves mean
# many leaves, so that is the most complicated of them.
def simplest_good(X, y, leaf_sizes, folds, slack):
    trees = {n: DecisionTreeRegressor(min_samples_leaf=n, random_state=0) for n in leaf_sizes}
    options = {"cv": folds, "scoring": "neg_root_mean_squared_error"}
    rmses = {n: -cross_val_score(tree, X, y, **options).mean() for n, tree in trees.items()}
    return min(pair for pair in rmses.items() if pair[1] <= (1 + slack) * min(rmses.values()))


# %% role="mistake" name="scored-on-training-rows"
# These trees were scored on the rows that they were fitted to, where smaller leaves always look
# better. Use the folds.
def simplest_good(X, y, leaf_sizes, folds, slack):
    trees = {n: DecisionTreeRegressor(min_samples_leaf=n, random_state=0) for n in leaf_sizes}
    rmses = {n: root_mean_squared_error(y, tree.fit(X, y).predict(X)) for n, tree in trees.items()}
    return max(pair for pair in rmses.items() if pair[1] <= (1 + slack) * min(rmses.values()))


# %% role="mistake" name="slack-ignored"
# That is the most accurate tree. A simpler one comes within the slack, which is a share of the
# lowest RMSE, and the hospital would rather have that.
def simplest_good(X, y, leaf_sizes, folds, slack):
    trees = {n: DecisionTreeRegressor(min_samples_leaf=n, random_state=0) for n in leaf_sizes}
    options = {"cv": folds, "scoring": "neg_root_mean_squared_error"}
    rmses = {n: -cross_val_score(tree, X, y, **options).mean() for n, tree in trees.items()}
    return min(rmses.items(), key=lambda pair: pair[1])


# %% [markdown] exercise="growing-ferry" points=3 section="trees-and-neighbors-extrapolation"
# ## 6. A forecast that keeps growing
#
# A ferry gains passengers month after month. It is also packed on warm weekends, and only then. A
# line can follow the growth but not the warm weekends. A tree can find the warm weekends, but will
# forecast that the growth ends today. So give each the job that it is good at.
#
# Write `forecast(past, future)`. Both DataFrames have the columns `day`, `temperature` and `weekend`,
# and `past` also has `passengers`.
#
# 1. Fit a line to the passengers, from `day` alone.
# 2. Fit a tree, with `max_depth=3` and `random_state=0`, to what the line gets wrong in `past`. It
#    may ask only about `temperature` and `weekend`.
# 3. Combine the two, and return an array with the forecast passengers for each row of `future`.
#
# Then measure the RMSE on `future` below, beside those of a line alone and a tree alone, each given
# all three features. Which of the three would you hand to the ferry company?

# %% role="given"
rng = np.random.default_rng(7)
ferry = pd.DataFrame({"day": np.arange(500), "temperature": rng.uniform(5, 30, size=500)})
ferry["weekend"] = (ferry["day"] % 7 >= 5).astype(int)
outing = ferry["weekend"] * (ferry["temperature"] > 20)
ferry["passengers"] = 400 + 1.5 * ferry["day"] + 500 * outing + rng.normal(0, 30, size=500)
past, future = ferry[:365], ferry[365:]


# %% role="answer"
def forecast(past, future):
    ### BEGIN SOLUTION
    line = LinearRegression().fit(past[["day"]], past["passengers"])
    residuals = past["passengers"] - line.predict(past[["day"]])
    conditions = ["temperature", "weekend"]
    tree = DecisionTreeRegressor(max_depth=3, random_state=0).fit(past[conditions], residuals)
    return line.predict(future[["day"]]) + tree.predict(future[conditions])
    ### END SOLUTION


# %% role="test"
@check.exercise("growing-ferry")
def _(observe):
    import numpy as np
    import pandas as pd

    def ferry(seed, growth):
        rng = np.random.default_rng(seed)
        days = pd.DataFrame({"day": np.arange(400), "temperature": rng.uniform(5, 30, size=400)})
        days["weekend"] = (days["day"] % 7 >= 5).astype(int)
        outing = days["weekend"] * (days["temperature"] > 20)
        passengers = 900 + growth * days["day"] + 500 * outing + rng.normal(0, 30, size=400)
        return days.assign(passengers=passengers)[:300], days[300::5].copy()

    observe("the forecast", forecast(*ferry(8, growth=1.5)))
    ### BEGIN HIDDEN TESTS
    observe("the forecast for another ferry", forecast(*ferry(60, growth=-0.8)))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# The tree's target is not the number of passengers. After the line has had its turn, what is left
# to explain on each past day?

# %% [markdown] role="hint"
# Write the definition of a residual, and rearrange it to give the actual value. For a future day you
# have an estimate of both terms.

# %% [markdown] role="reasoning"
# Taking out the trend leaves residuals that stay in the same range from year to year, so the tree
# never has to extrapolate. The line carries the growth forward, and the tree adds the interaction.
# Together they beat either alone, for as long as the growth stays straight. Fitting one model to
# another's errors is also the idea behind boosting, in the next chapter.


# %% role="alternative"
def forecast(past, future):
    trend = np.poly1d(np.polyfit(past.day, past.passengers, 1))
    tree = DecisionTreeRegressor(max_depth=3, random_state=0)
    tree.fit(past[["weekend", "temperature"]].to_numpy(), trend(past.day) - past.passengers)
    return trend(future.day) - tree.predict(future[["weekend", "temperature"]].to_numpy())


# %% role="mistake" name="counted-twice"
# Your forecasts are far too high. The tree was fitted to the passengers themselves, so the line and
# the tree each account for the whole crowd. The tree should learn only what the line missed.
def forecast(past, future):
    trend = np.poly1d(np.polyfit(past.day, past.passengers, 1))
    tree = DecisionTreeRegressor(max_depth=3, random_state=0)
    tree.fit(past[["temperature", "weekend"]], past.passengers)
    return trend(future.day) + tree.predict(future[["temperature", "weekend"]])


# %% role="mistake" name="residual-sign"
# Your forecast dips on warm weekends, when it should jump. The tree's correction goes the wrong way:
# check which way round you took the residuals.
def forecast(past, future):
    trend = np.poly1d(np.polyfit(past.day, past.passengers, 1))
    tree = DecisionTreeRegressor(max_depth=3, random_state=0)
    tree.fit(past[["temperature", "weekend"]], trend(past.day) - past.passengers)
    return trend(future.day) + tree.predict(future[["temperature", "weekend"]])


# %% role="mistake" name="trend-not-restored"
# These are the tree's corrections alone, which hover around zero. They say how far each day lies
# from the trend, so the trend has to go back in.
def forecast(past, future):
    trend = np.poly1d(np.polyfit(past.day, past.passengers, 1))
    tree = DecisionTreeRegressor(max_depth=3, random_state=0)
    tree.fit(past[["temperature", "weekend"]], past.passengers - trend(past.day))
    return tree.predict(future[["temperature", "weekend"]])


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="how-many-predictions" section="trees-and-neighbors-tree"
# ### Question 1
#
# A tree with `max_depth=4` is fitted to 1,000 rows with 10 features. At most how many different
# values can it ever predict?
#
# - **a.** 4
# - **b.** 16
# - **c.** 40
# - **d.** There is no limit, since the features are continuous.

# %% [markdown] role="key" answer="b"
# - **a.** That is the number of questions on one path. Different answers lead down different paths.
# - **b.** Each level can double the number of groups, and each leaf predicts one value.
# - **c.** More features give a tree more questions to choose from, but each split still makes two
#   groups.
# - **d.** A tree has no slopes. Every row that reaches a leaf gets the same prediction.

# %% [markdown] quiz="log-of-a-feature" section="trees-and-neighbors-depth"
# ### Question 2
#
# Income is a feature with a long right tail. You replace it with its logarithm, and refit a tree
# with the same settings. What happens to the predictions for the training rows?
#
# - **a.** They improve, because the rich no longer have high leverage.
# - **b.** They get worse, because the high incomes are squeezed too close to split.
# - **c.** They become logarithms, and have to be converted back.
# - **d.** They stay the same, because the rows fall into the same groups.

# %% [markdown] role="key" answer="d"
# - **a.** Leverage troubles a line. A split asks only which side a value is on, and not how far.
# - **b.** A threshold fits between any two different values, however close they are.
# - **c.** That would happen if you took the logarithm of the target. A leaf averages targets.
# - **d.** A logarithm keeps the incomes in the same order, so the same groups can be made.

# %% [markdown] quiz="far-from-the-data" section="trees-and-neighbors-extrapolation"
# ### Question 3
#
# Five apartments of 30, 40, 50, 60 and 70 m² rent for 600, 800, 1,000, 1,200 and 1,400 dollars. What
# does nearest neighbors, with $k = 3$, predict for one of 100 m²?
#
# - **a.** 1,200 dollars.
# - **b.** 1,400 dollars.
# - **c.** 2,000 dollars.
# - **d.** Nothing, because no apartment is near enough.

# %% [markdown] role="key" answer="a"
# - **a.** The three nearest are the three largest, and that is the mean of their rents. It is below
#   even the highest rent in the data.
# - **b.** That is the rent of the single nearest apartment, and this model consults three.
# - **c.** A line would continue the trend. An average of training targets cannot go beyond them.
# - **d.** Some rows are always the nearest, however far away. The model answers with no warning.

# %% [markdown] quiz="copied-column" section="trees-and-neighbors-dimensions"
# ### Question 4
#
# By accident, a table holds five identical copies of the `age` column, beside three other features.
# You standardize every column and fit nearest neighbors. What do the copies do?
#
# - **a.** Nothing, because they add no new information.
# - **b.** Nothing, because standardizing gives every feature an equal voice.
# - **c.** They make age count for more in choosing neighbors.
# - **d.** They make `fit` fail, because the columns are perfectly collinear.

# %% [markdown] role="key" answer="c"
# - **a.** A distance does not ask whether a column is news. It has one term for each column.
# - **b.** Standardizing gives every column an equal voice. How many columns speak for age?
# - **c.** The squared difference in age is added five times, so the neighbors are chosen mostly by
#   age.
# - **d.** Collinearity unsettles coefficients, and this model has none. Its `fit` only stores rows.

# %% [markdown] quiz="greedy-search" section="trees-and-neighbors-tree"
# ### Question 5
#
# You fit a tree of depth 2, and then one of depth 5, to the same rows. No two splits ever tie. How
# do their first questions compare?
#
# - **a.** The deeper tree's is better, since it can plan further ahead.
# - **b.** They are the same, since later splits play no part in choosing it.
# - **c.** They use the same feature, but the deeper tree finds a finer threshold.
# - **d.** They differ at random, unless `random_state` is fixed.

# %% [markdown] role="key" answer="b"
# - **a.** A tree does not plan. It judges each split only by the two groups that it makes at once.
# - **b.** The search is greedy, so it takes the best split now whatever may follow. The deeper tree
#   is the shallow one with more splits below.
# - **c.** Both trees try the same thresholds on the same rows. Depth adds later questions.
# - **d.** With the default settings, chance only settles ties, and here there are none.

# %% [markdown] quiz="when-the-line-wins" section="trees-and-neighbors-comparison"
# ### Question 6
#
# You have 150 rows and 12 features. The target really is a weighted sum of all 12, plus a little
# noise. Each model is tuned fairly. Which will probably predict new rows best?
#
# - **a.** A tree, since it can imitate a line and also do much more.
# - **b.** Nearest neighbors, since it assumes nothing about the shape.
# - **c.** All three will tie, since they learn from the same information.
# - **d.** The linear model, since it has the fewest numbers to learn.

# %% [markdown] role="key" answer="d"
# - **a.** A staircase needs many steps to imitate one slope, let alone twelve, and each step needs
#   rows of its own.
# - **b.** Assuming little has a price in data. With 12 features and 150 rows, even the nearest row is
#   far away.
# - **c.** They see the same rows, but they do not need equally many to learn this shape.
# - **d.** Its assumption is true here, so every row helps to settle just 13 numbers. Flexibility
#   pays only when there are bends to find.
