# %% [markdown]
# # Ensembles: exercises
#
# These go with the chapter *Ensembles, and the final contest*. You will question a forest's trees,
# get a free validation score out of bagging, mend one booster and build a tougher one, shuffle
# columns in groups, and run a contest that opens the test rows only once.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.tree import DecisionTreeRegressor

from course_data import load_california

# %% [markdown] exercise="ask-every-tree" points=2 section="ensembles-forest"
# ## 1. Ask every tree
#
# A forest reports the average of its trees, and hides how much they disagree. Write
# `forest_opinion(X, y, X_new)`, for NumPy arrays. Fit a `RandomForestRegressor` with 20 trees, 2
# features to choose from at each split, at least 5 rows in each leaf, `random_state=0`, and defaults
# for the rest.
#
# Return a pair of arrays, each with one number for each row of `X_new`: the forest's prediction, and
# the standard deviation (`ddof=0`) of its trees' predictions for that row.


# %% role="answer"
def forest_opinion(X, y, X_new):
    ### BEGIN SOLUTION
    forest = RandomForestRegressor(20, max_features=2, min_samples_leaf=5, random_state=0)
    forest.fit(X, y)
    each = np.array([tree.predict(X_new) for tree in forest.estimators_])
    return forest.predict(X_new), each.std(axis=0)
    ### END SOLUTION


# %% role="test"
@check.exercise("ask-every-tree")
def _(observe):
    import numpy as np

    def deliveries(seed, new):
        # Kilometers, stops, millimeters of rain and hour of the day, against whole minutes.
        rng = np.random.default_rng(seed)
        X = rng.uniform([1, 1, 0, 6], [30, 12, 8, 20], size=(80 + new, 4))
        minutes = X[:, 0] * (2 + X[:, 2] / 4) + 4 * X[:, 1] + rng.normal(0, 5, len(X))
        return X[:80], minutes[:80].round(), X[80:]

    predictions, spreads = forest_opinion(*deliveries(0, 4))
    observe("the array of predictions", predictions)
    observe("the array of standard deviations", spreads)
    ### BEGIN HIDDEN TESTS
    predictions, spreads = forest_opinion(*deliveries(23, 9))
    observe("the array of predictions for other deliveries", predictions)
    observe("the array of standard deviations for other deliveries", spreads)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# A fitted forest keeps its trees in a list, and each of them has a `predict` of its own.

# %% [markdown] role="hint"
# Stack the trees' predictions and print the shape. One axis runs over trees and one over rows. Which
# of them should be left at the end?

# %% [markdown] role="reasoning"
# With one line of the array for each tree, the mean down the lines is the forest's prediction and
# the standard deviation is their disagreement. It shows where the answer hangs on the luck of the
# sample. It is no prediction interval: trees can agree and all be wrong, as they are beyond the data.


# %% role="alternative"
def forest_opinion(X, y, X_new):
    settings = {"n_estimators": 20, "max_features": 2, "min_samples_leaf": 5, "random_state": 0}
    trees = RandomForestRegressor(**settings).fit(X, y).estimators_
    votes = pd.DataFrame({number: tree.predict(X_new) for number, tree in enumerate(trees)})
    return [votes.mean(axis=1), votes.std(axis=1, ddof=0)]


# %% role="mistake" name="wrong-axis"
# You have one number for each tree: how much its predictions vary from row to row. The question is
# how much the trees differ on each row.
def forest_opinion(X, y, X_new):
    forest = RandomForestRegressor(20, max_features=2, min_samples_leaf=5, random_state=0).fit(X, y)
    return forest.predict(X_new), np.std([tree.predict(X_new) for tree in forest], axis=1)


# %% role="mistake" name="every-feature-at-every-split"
# Your trees could choose among all the features at every split, which is the default. That is plain
# bagging, and its trees are more alike than those asked for.
def forest_opinion(X, y, X_new):
    forest = RandomForestRegressor(20, min_samples_leaf=5, random_state=0).fit(X, y)
    return forest.predict(X_new), np.std([tree.predict(X_new) for tree in forest], axis=0)


# %% role="mistake" name="wrong-ddof"
# The standard deviations are slightly too large. They use `ddof=1`, which is the default in pandas.
def forest_opinion(X, y, X_new):
    forest = RandomForestRegressor(20, max_features=2, min_samples_leaf=5, random_state=0).fit(X, y)
    return forest.predict(X_new), np.std([tree.predict(X_new) for tree in forest], axis=0, ddof=1)


# %% [markdown] exercise="out-of-bag" points=3 section="ensembles-bagging"
# ## 2. Bagging, with validation for free
#
# Each bootstrap sample misses about a third of the rows. For a tree, those rows are as good as new.
# So every training row can get an honest prediction from just the trees that never saw it. This is
# called its **out-of-bag** prediction.
#
# Write `out_of_bag(X, y, samples, depth)`. `X` is an array of shape `(n, 1)`, and `y` one of shape
# `(n,)`. The samples are already drawn: each row of the array `samples` holds `n` row numbers, with
# repeats. Fit a `DecisionTreeRegressor(max_depth=depth)` to each sample, repeats included.
#
# Return an array of shape `(n,)`: for each row, the mean prediction of the trees whose samples did
# not hold it. A row that is in every sample gets `np.nan`.


# %% role="answer"
def out_of_bag(X, y, samples, depth):
    ### BEGIN SOLUTION
    totals, counts = np.zeros(len(y)), np.zeros(len(y))
    for rows in samples:
        tree = DecisionTreeRegressor(max_depth=depth).fit(X[rows], y[rows])
        unseen = ~np.isin(np.arange(len(y)), rows)
        totals += tree.predict(X) * unseen
        counts += unseen
    return totals / np.where(counts > 0, counts, np.nan)
    ### END SOLUTION


# %% role="test"
@check.exercise("out-of-bag")
def _(observe):
    import numpy as np

    def seedlings(seed, n, trees):
        rng = np.random.default_rng(seed)
        days = rng.uniform(0, 40, size=(n, 1))
        heights = 30 / (1 + np.exp(4 - days[:, 0] / 5)) + rng.normal(3, 1, n)
        samples = rng.integers(n, size=(trees, n))
        samples[:, 0] = 2  # so that one row is in every sample
        return days, heights, samples

    observe("the array of out-of-bag predictions", out_of_bag(*seedlings(0, 12, 6), 1))
    ### BEGIN HIDDEN TESTS
    for depth in (2, 3):
        predictions = out_of_bag(*seedlings(30 + depth, 40, 9), depth)
        observe(f"the array for other seedlings (case {depth})", predictions)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# For one sample, work out which row numbers are missing from it. `np.isin` can tell you, or a set.

# %% [markdown] role="hint"
# Rows are left out different numbers of times. Keep two running arrays: the sum of the predictions
# that count for each row, and how many there were.

# %% [markdown] role="reasoning"
# A tree votes on a row only if it never trained on it, so no prediction has seen its own target.
# Each row has its own number of voters, and is divided by that. Scoring these predictions estimates
# the error on new rows without setting any aside, as a forest does with `oob_score=True`.


# %% role="alternative"
def out_of_bag(X, y, samples, depth):
    votes = [[] for _ in y]
    for rows in samples:
        tree = DecisionTreeRegressor(max_depth=depth, random_state=7)
        predictions = tree.fit(X, y, sample_weight=np.bincount(rows, minlength=len(y))).predict(X)
        for row in set(range(len(y))) - set(rows):
            votes[row].append(predictions[row])
    return [np.mean(each) if each else np.nan for each in votes]


# %% role="mistake" name="scored-on-training-rows"
# Trees are voting on rows that they were fitted to, so the predictions look better than they are.
# A tree may vote only on the rows that its sample missed.
def out_of_bag(X, y, samples, depth):
    trees = [DecisionTreeRegressor(max_depth=depth).fit(X[rows], y[rows]) for rows in samples]
    return np.mean([tree.predict(X) for tree in trees], axis=0)


# %% role="mistake" name="divided-by-all-trees"
# The right trees vote, but the sum is divided by the number of all the trees. Those that sat out
# then count as votes for zero. Each row has its own number of voters.
def out_of_bag(X, y, samples, depth):
    votes = np.array(
        [DecisionTreeRegressor(max_depth=depth).fit(X[s], y[s]).predict(X) for s in samples]
    )
    unseen = np.array([~np.isin(np.arange(len(y)), rows) for rows in samples])
    return np.where(unseen.any(axis=0), (votes * unseen).mean(axis=0), np.nan)


# %% role="mistake" name="repeats-dropped"
# Each tree saw its rows once each, as happens when you select them with a mask. In a bootstrap
# sample, a row that was drawn three times counts three times.
def out_of_bag(X, y, samples, depth):
    seen = np.array([np.isin(np.arange(len(y)), rows) for rows in samples])
    votes = [DecisionTreeRegressor(max_depth=depth).fit(X[s], y[s]).predict(X) for s in seen]
    return pd.DataFrame(votes).mask(seen).mean()


# %% [markdown] exercise="mend-the-booster" points=2 section="ensembles-boosting"
# ## 3. Mend a booster
#
# `boost` should run `rounds` rounds of gradient boosting on the arrays `X` and `y`, with trees of
# depth 2 and the learning rate `rate`, and return its predictions for `X_new`.
#
# Inside the first loop all is well, and the residuals shrink round by round. Yet the predictions are
# wild, even when `X_new` is `X` itself. Mend the **two** faults.


# %% role="starter"
def boost(X, y, X_new, rounds, rate):
    tree = DecisionTreeRegressor(max_depth=2, random_state=0)
    trees, fitted = [], np.full(len(y), y.mean())
    for _ in range(rounds):
        tree.fit(X, y - fitted)
        fitted += rate * tree.predict(X)
        trees.append(tree)

    predictions = np.full(len(X_new), y.mean())
    for tree in trees:
        predictions += tree.predict(X_new)
    return predictions


# %% role="answer"
def boost(X, y, X_new, rounds, rate):
    ### BEGIN SOLUTION
    trees, fitted = [], np.full(len(y), y.mean())
    for _ in range(rounds):
        tree = DecisionTreeRegressor(max_depth=2, random_state=0).fit(X, y - fitted)
        fitted += rate * tree.predict(X)
        trees.append(tree)

    predictions = np.full(len(X_new), y.mean())
    for tree in trees:
        predictions += rate * tree.predict(X_new)
    return predictions
    ### END SOLUTION


# %% role="test"
@check.exercise("mend-the-booster")
def _(observe):
    import numpy as np

    def power_use(seed):
        rng = np.random.default_rng(seed)
        celsius = rng.uniform(-5, 35, size=(66, 1))
        kilowatt_hours = 9 + np.abs(celsius[:, 0] - 17) + rng.normal(0, 1, 66)
        return celsius[:60], kilowatt_hours[:60], celsius[60:]

    observe("the array of predictions after 8 rounds", boost(*power_use(0), 8, 0.3))
    ### BEGIN HIDDEN TESTS
    for rounds, rate in ((3, 0.6), (15, 0.1)):
        predictions = boost(*power_use(40 + rounds), rounds, rate)
        observe(f"the array of predictions for other days (case {rounds})", predictions)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# When `X_new` is `X`, the second loop should rebuild `fitted` exactly. Compare the line that adds a
# tree in each loop.

# %% [markdown] role="hint"
# After the first loop, print `trees[0] is trees[-1]`. What does `fit` do to a model that was already
# fitted?

# %% [markdown] role="reasoning"
# `fit` overwrites a model in place, so the list held one tree many times, and it remembered only the
# last round. Each round needs a new tree. And each tree was fitted to what remained after a fraction
# of the earlier ones, so prediction must add that same fraction.


# %% role="alternative"
def boost(X, y, X_new, rounds, rate):
    residuals, predictions = y - y.mean(), y.mean()
    tree = DecisionTreeRegressor(max_depth=2, random_state=5)
    for _ in range(rounds):
        residuals = residuals - rate * tree.fit(X, residuals).predict(X)
        predictions = predictions + rate * tree.predict(X_new)
    return predictions


# %% role="mistake" name="one-tree-refitted"
# The learning rate is in place now. But every entry of `trees` is still the same object, and each
# `fit` wipes out the round before, so you add the last tree over and over.
def boost(X, y, X_new, rounds, rate):
    tree, fitted = DecisionTreeRegressor(max_depth=2), np.full(len(y), y.mean())
    for _ in range(rounds):
        fitted += rate * tree.fit(X, y - fitted).predict(X)
    return y.mean() + rounds * rate * tree.predict(X_new)


# %% role="mistake" name="rate-left-out"
# Each round has its own tree now. But training took only a fraction of each tree, while prediction
# takes all of it, and overshoots.
def boost(X, y, X_new, rounds, rate):
    trees, fitted = [], np.full(len(y), y.mean())
    for _ in range(rounds):
        trees.append(DecisionTreeRegressor(max_depth=2).fit(X, y - fitted))
        fitted += rate * trees[-1].predict(X)
    return y.mean() + sum(tree.predict(X_new) for tree in trees)


# %% role="mistake" name="averaged-like-a-forest"
# You averaged the trees, as a forest would. A forest's trees each predict the whole target. These
# each predict a correction, and corrections add up.
def boost(X, y, X_new, rounds, rate):
    trees, fitted = [], np.full(len(y), y.mean())
    for _ in range(rounds):
        trees.append(DecisionTreeRegressor(max_depth=2).fit(X, y - fitted))
        fitted += rate * trees[-1].predict(X)
    return y.mean() + np.mean([tree.predict(X_new) for tree in trees], axis=0)


# %% [markdown] exercise="huber-boosting" points=3 section="ensembles-boosting"
# ## 4. Boosting that shrugs off typos
#
# Boosting chases its largest residuals, so one mistyped target can claim tree after tree. But the
# residual is only minus the slope of the *squared* loss, and we may follow another. Under the Huber
# loss of the least-squares chapter, a row pulls with its residual while that is at most `delta` in
# size. Beyond that it pulls the same way, with a size of just `delta`.
#
# Write `huber_boost(X, y, X_valid, y_valid, rounds, rate, delta)`, for NumPy arrays. Start from the
# constant that typos disturb least, the median of `y`. In each round, fit a
# `DecisionTreeRegressor(max_depth=1)` to the rows' pulls, and add `rate` times that tree.
#
# Return the learning curve: an array of `rounds + 1` validation **MAEs**, first that of the constant,
# and then one after each round.


# %% role="answer"
def huber_boost(X, y, X_valid, y_valid, rounds, rate, delta):
    ### BEGIN SOLUTION
    fitted = np.full(len(y), np.median(y))
    predictions = np.full(len(y_valid), np.median(y))
    curve = [np.abs(y_valid - predictions).mean()]
    for _ in range(rounds):
        pulls = np.clip(y - fitted, -delta, delta)
        tree = DecisionTreeRegressor(max_depth=1).fit(X, pulls)
        fitted += rate * tree.predict(X)
        predictions += rate * tree.predict(X_valid)
        curve.append(np.abs(y_valid - predictions).mean())
    return np.array(curve)
    ### END SOLUTION


# %% role="test"
@check.exercise("huber-boosting")
def _(observe):
    import numpy as np

    def taxi_fares(seed):
        rng = np.random.default_rng(seed)
        km = rng.uniform(1, 20, size=(90, 1))
        fares = 4 + 2 * km[:, 0] + rng.normal(0, 1.5, 90)
        fares[[3, 20, 41]] *= [100, 10, -10]
        return km[:60], fares[:60], km[60:], fares[60:]

    observe("the learning curve on taxi fares", huber_boost(*taxi_fares(0), 8, 0.5, 6.0))
    ### BEGIN HIDDEN TESTS
    for rounds, rate, delta in ((5, 0.9, 9.0), (14, 0.3, 7.5)):
        curve = huber_boost(*taxi_fares(50 + rounds), rounds, rate, delta)
        observe(f"the learning curve on other fares (case {rounds})", curve)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Keep two running predictions, one for the fitting rows and one for the validation rows. Every tree
# updates both, but only the first decides what the next tree learns.

# %% [markdown] role="hint"
# With a delta of 6, residuals of 2, 900 and -40 become pulls of 2, 6 and -6. You met an operation
# like that in the chapter on features.

# %% [markdown] role="reasoning"
# Gradient boosting fits each tree to minus the slope of the loss, which for Huber is the residual
# clipped on both sides. A typo of 900 dollars then pulls no harder than an honest miss of delta, so
# the trees spend their splits on the trend. Nothing else in the algorithm changes.


# %% role="alternative"
def huber_boost(X, y, X_valid, y_valid, rounds, rate, delta):
    residuals, errors = y - np.median(y), [y_valid - np.median(y)]
    for _ in range(rounds):
        pulls = np.sign(residuals) * np.minimum(abs(residuals), delta)
        tree = DecisionTreeRegressor(max_depth=1, random_state=3).fit(X, pulls)
        residuals = residuals - rate * tree.predict(X)
        errors.append(errors[-1] - rate * tree.predict(X_valid))
    return [abs(each).mean() for each in errors]


# %% role="mistake" name="one-side-only"
# Large positive residuals are limited, but large negative ones still pull with their whole size. A
# typo can be too low as well as too high.
def huber_boost(X, y, X_valid, y_valid, rounds, rate, delta):
    residuals, errors = y - np.median(y), [y_valid - np.median(y)]
    for _ in range(rounds):
        tree = DecisionTreeRegressor(max_depth=1).fit(X, np.minimum(residuals, delta))
        residuals = residuals - rate * tree.predict(X)
        errors.append(errors[-1] - rate * tree.predict(X_valid))
    return np.abs(errors).mean(axis=1)


# %% role="mistake" name="stale-residuals"
# Every round fits the same tree, because the residuals are never brought up to date. Each tree must
# see what is left after all those before it.
def huber_boost(X, y, X_valid, y_valid, rounds, rate, delta):
    tree = DecisionTreeRegressor(max_depth=1).fit(X, np.clip(y - np.median(y), -delta, delta))
    step = rate * tree.predict(X_valid)
    return [np.abs(y_valid - np.median(y) - m * step).mean() for m in range(rounds + 1)]


# %% role="mistake" name="started-from-the-mean"
# You started from the mean, which the typos have already dragged far from a typical target. With
# limited pulls, it takes many rounds just to walk back.
def huber_boost(X, y, X_valid, y_valid, rounds, rate, delta):
    residuals, errors = y - y.mean(), [y_valid - y.mean()]
    for _ in range(rounds):
        tree = DecisionTreeRegressor(max_depth=1).fit(X, np.clip(residuals, -delta, delta))
        residuals = residuals - rate * tree.predict(X)
        errors.append(errors[-1] - rate * tree.predict(X_valid))
    return np.abs(errors).mean(axis=1)


# %% [markdown] exercise="shuffle-together" points=3 section="ensembles-correlated"
# ## 5. Shuffle them together
#
# Shuffling latitude alone moved districts out to sea. If latitude and longitude are shuffled
# *together*, every district lands at another real address.
#
# Write `group_importance(model, X, y, groups, orders)`. `model` is already fitted, `X` is a
# DataFrame of held-out rows, and `groups` is a dict from a name to a list of columns. The shuffles
# are already drawn: for an array `order` in the list `orders`, the row at position `i` takes the
# group's values from the row at position `order[i]`, and keeps its other values and its target.
#
# Return a dict from each group's name to the $R^2$ lost by shuffling it, averaged over the orders.
# Do not refit the model, and leave `X` unchanged.
#
# Then try it on the model below. Does the map matter as much as its two columns' separate
# importances add up to?

# %% role="given"
districts = load_california().sample(1500, random_state=0)
X, y = districts.drop(columns="MedHouseVal"), districts["MedHouseVal"]
model = HistGradientBoostingRegressor(max_iter=30, random_state=0).fit(X[:1000], y[:1000])
X_valid, y_valid = X[1000:], y[1000:]
groups = {"north": ["Latitude"], "east": ["Longitude"], "map": ["Latitude", "Longitude"]}
orders = [np.random.default_rng(seed).permutation(500) for seed in range(3)]


# %% role="answer"
def group_importance(model, X, y, groups, orders):
    ### BEGIN SOLUTION
    def shuffled_r2(columns, order):
        shuffled = X.copy()
        shuffled[columns] = X[columns].to_numpy()[order]
        return model.score(shuffled, y)

    intact = model.score(X, y)
    return {
        name: intact - np.mean([shuffled_r2(columns, order) for order in orders])
        for name, columns in groups.items()
    }
    ### END SOLUTION


# %% role="test"
@check.exercise("shuffle-together")
def _(observe):
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import LinearRegression

    def runners(seed, repeats):
        rng = np.random.default_rng(seed)
        names = ["height", "weight", "age", "weekly_km"]
        X = pd.DataFrame(rng.normal([172, 68, 38, 30], [8, 5, 9, 10], (70, 4)), columns=names)
        X["weight"] += X["height"] - 172
        y = 110 + X @ [-0.5, 1.2, 0.4, -0.7] + rng.normal(0, 3, 70)
        orders = [rng.permutation(30) for _ in range(repeats)]
        return LinearRegression().fit(X[:40], y[:40]), X[40:].copy(), y[40:], orders

    model, X, y, orders = runners(0, 2)
    groups = {"build": ["height", "weight"], "training": ["weekly_km"]}
    observe("the importance of each group", group_importance(model, X, y, groups, orders))
    observe("the first row of `X` afterward", X.iloc[0])
    ### BEGIN HIDDEN TESTS
    model, X, y, orders = runners(61, 4)
    groups = {"age": ["age"], "habits": ["weekly_km", "weight"], "body": ["weight", "age"]}
    observe("the importance of other groups", group_importance(model, X, y, groups, orders))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Write a small function for one group and one order, which starts from a fresh copy of `X`. Print
# the copy's first rows, to see that the values really moved.

# %% [markdown] role="hint"
# When you assign a Series or DataFrame to columns, pandas lines the rows up by their labels, which
# undoes a shuffle. A NumPy array has no labels.

# %% [markdown] role="reasoning"
# One order for the whole group keeps its columns consistent with each other, and breaks only their
# link to the rest of the row. Each experiment starts from the intact table, so its loss belongs to
# that group. The result is not the sum of the separate importances, since their effects overlap.


# %% role="alternative"
def group_importance(model, X, y, groups, orders):
    lost = pd.Series(0.0, index=list(groups))
    for order in orders:
        moved = X.iloc[order].set_axis(X.index)
        for name, columns in groups.items():
            shuffled = X.assign(**{column: moved[column] for column in columns})
            lost[name] += r2_score(y, model.predict(X)) - r2_score(y, model.predict(shuffled))
    return lost / len(orders)


# %% role="mistake" name="index-undid-the-shuffle"
# Every importance is zero, because nothing moved. pandas matched the shuffled rows to their old
# labels and put each one back where it came from.
def group_importance(model, X, y, groups, orders):
    lost = {}
    for name, columns in groups.items():
        shuffled = X.copy()
        shuffled[columns] = X[columns].iloc[orders[0]]
        lost[name] = model.score(X, y) - model.score(shuffled, y)
    return lost


# %% role="mistake" name="shuffled-one-at-a-time"
# You shuffled the group's columns one at a time and added up the losses. Each of those shuffles
# invents impossible rows. Move all the group's columns at once.
def group_importance(model, X, y, groups, orders):
    def lost(column):
        tables = [X.assign(**{column: X[column].to_numpy()[order]}) for order in orders]
        return model.score(X, y) - np.mean([model.score(table, y) for table in tables])

    return {name: sum(map(lost, columns)) for name, columns in groups.items()}


# %% role="mistake" name="never-put-back"
# One group is still shuffled when the next is tested, so later groups are blamed for earlier damage.
# Start each experiment from the intact table.
def group_importance(model, X, y, groups, orders):
    shuffled, lost = X.copy(), dict.fromkeys(groups, 0)
    for name, columns in groups.items():
        for order in orders:
            shuffled[columns] = X[columns].to_numpy()[order]
            lost[name] += (model.score(X, y) - model.score(shuffled, y)) / len(orders)
    return lost


# %% [markdown] exercise="simplest-that-ties" points=3 section="ensembles-ties"
# ## 6. The simplest model that ties
#
# Your team will maintain a complicated model only if it is clearly better. Write
# `choose(models, fit, valid, test, resamples)`. `models` is a dict of unfitted models by name, from
# the simplest to the most complicated. `fit`, `valid` and `test` are each a pair `(X, y)` of arrays.
# Each row of the array `resamples` is one bootstrap draw of validation row numbers.
#
# 1. Fit every model to the fitting rows. The *leader* has the lowest validation RMSE.
# 2. For each draw, take a model's RMSE minus the leader's, both on the drawn rows. The model is
#    *clearly behind* if the 2.5th percentile of those differences (`np.percentile`) is above zero.
# 3. Choose the simplest model that is not clearly behind. It may be the leader itself.
# 4. Refit that model to the fitting and validation rows together.
#
# Return a pair: its name, and its RMSE on the test rows.


# %% role="answer"
def choose(models, fit, valid, test, resamples):
    ### BEGIN SOLUTION
    (X_valid, y_valid), (X_test, y_test) = valid, test
    squared = {
        name: (y_valid - model.fit(*fit).predict(X_valid)) ** 2 for name, model in models.items()
    }
    leader = min(squared, key=lambda name: squared[name].mean())
    rmses = {name: np.sqrt(errors[resamples].mean(axis=1)) for name, errors in squared.items()}
    tied = [name for name in models if np.percentile(rmses[name] - rmses[leader], 2.5) <= 0]

    X_train, y_train = np.vstack([fit[0], X_valid]), np.concatenate([fit[1], y_valid])
    final = models[tied[0]].fit(X_train, y_train)
    return tied[0], root_mean_squared_error(y_test, final.predict(X_test))
    ### END SOLUTION


# %% role="test"
@check.exercise("simplest-that-ties")
def _(observe):
    import numpy as np
    from sklearn.dummy import DummyRegressor
    from sklearn.ensemble import GradientBoostingRegressor
    from sklearn.linear_model import LinearRegression

    def contest(seed, slope, jump):
        # Minutes of delay against traffic, with a jump where the road jams.
        rng = np.random.default_rng(seed)
        X = rng.uniform(0, 10, size=(180, 1))
        y = 5 + slope * X[:, 0] + jump * (X[:, 0] > 7) + rng.normal(0, 2, 180)
        boosting = GradientBoostingRegressor(
            n_estimators=12, learning_rate=0.4, max_depth=1, random_state=0
        )
        models = {"mean": DummyRegressor(), "line": LinearRegression(), "boosting": boosting}
        parts = [(X[start : start + 60], y[start : start + 60]) for start in (0, 60, 120)]
        return choose(models, *parts, rng.integers(60, size=(100, 60)))

    observe("the pair for a road with a mild jam", contest(5, 0.5, 4))
    observe("the pair for a road with a worse jam", contest(3, 0.5, 6))
    ### BEGIN HIDDEN TESTS
    for case, road in enumerate([(72, 0.1, 0), (34, 0.5, 4), (46, 0.5, 6), (81, 0.3, 0)], 1):
        observe(f"the pair for another road (case {case})", contest(*road))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Predict the validation rows once for each model, and keep the squared errors. Every draw is then
# just a selection from those numbers, with no more fitting.

# %% [markdown] role="hint"
# Subtract draw by draw, and take the percentile afterward. What are the differences when the model
# is the leader itself, and does your rule let it through?

# %% [markdown] role="reasoning"
# Scoring both models on the same draw cancels the luck of which rows are hard, and leaves the luck
# of the difference. The choice is made on validation rows, which are then free to join the training.
# The test rows are used once, by one model, so the reported RMSE is fair.


# %% role="alternative"
def choose(models, fit, valid, test, resamples):
    from sklearn.base import clone

    errors = pd.DataFrame({n: clone(m).fit(*fit).predict(valid[0]) for n, m in models.items()})
    squared = errors.sub(valid[1], axis=0) ** 2
    draws = pd.DataFrame([squared.iloc[rows].mean() ** 0.5 for rows in resamples])
    behind = draws.sub(draws[squared.mean().idxmin()], axis=0).quantile(0.025) > 0
    name = behind.idxmin()
    final = clone(models[name]).fit(np.r_[valid[0], fit[0]], np.r_[valid[1], fit[1]])
    return [name, np.sqrt(np.mean((final.predict(test[0]) - test[1]) ** 2))]


# %% role="mistake" name="tuned-on-test"
# The test rows decided which model to keep, so its test RMSE is no longer a fair one. Every
# comparison belongs on the validation rows.
def choose(models, fit, valid, test, resamples):
    squared = {n: (test[1] - m.fit(*fit).predict(test[0])) ** 2 for n, m in models.items()}
    leader = min(squared, key=lambda name: squared[name].mean())
    rmses = {name: np.sqrt(each[resamples].mean(axis=1)) for name, each in squared.items()}
    name = next(n for n in models if np.percentile(rmses[n] - rmses[leader], 2.5) <= 0)
    final = models[name].fit(np.r_[fit[0], valid[0]], np.r_[fit[1], valid[1]])
    return name, root_mean_squared_error(test[1], final.predict(test[0]))


# %% role="mistake" name="luck-taken-for-a-lead"
# You always keep the leader, even when its lead is within the luck of the validation rows. A simpler
# model that is not clearly behind should win.
def choose(models, fit, valid, test, resamples):
    name = max(models, key=lambda name: models[name].fit(*fit).score(*valid))
    final = models[name].fit(np.r_[fit[0], valid[0]], np.r_[fit[1], valid[1]])
    return name, root_mean_squared_error(test[1], final.predict(test[0]))


# %% role="mistake" name="not-refitted"
# The choice is right, but the model that you scored learned from the fitting rows alone. Once the
# choosing is over, the validation rows can teach it too.
def choose(models, fit, valid, test, resamples):
    squared = {n: (valid[1] - m.fit(*fit).predict(valid[0])) ** 2 for n, m in models.items()}
    leader = min(squared, key=lambda name: squared[name].mean())
    rmses = {name: np.sqrt(each[resamples].mean(axis=1)) for name, each in squared.items()}
    name = next(n for n in models if np.percentile(rmses[n] - rmses[leader], 2.5) <= 0)
    return name, root_mean_squared_error(test[1], models[name].predict(test[0]))


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="gain-from-averaging" section="ensembles-bagging"
# ### Question 1
#
# Two models each have a validation MSE of 10. What can you say about the MSE of their averaged
# predictions, on the same rows?
#
# - **a.** It is exactly 10, the average of the two.
# - **b.** It is 10 or less, whatever the two predict.
# - **c.** It is exactly 5, since there are two models.
# - **d.** It can be above 10 if they disagree a lot.

# %% [markdown] role="key" answer="b"
# - **a.** That is the average of the scores. Try one row on which one model is 3 too high and the
#   other 3 too low.
# - **b.** The average's squared error is the members' mean squared error minus their spread, and a
#   spread is never negative.
# - **c.** That needs errors that are unrelated. Models fitted to the same rows tend to miss the same
#   ones.
# - **d.** For a fixed error of each member, disagreement is what lets their errors cancel.

# %% [markdown] quiz="remove-the-first-tree" section="ensembles-boosting"
# ### Question 2
#
# You have a random forest and a boosted model, each with 200 trees. You remove the **first** tree
# from each, without refitting, and the forest averages the other 199. What do you expect?
#
# - **a.** Both barely change, as each loses one tree in 200.
# - **b.** Both suffer, as later trees build on the first.
# - **c.** The forest suffers more, as its trees are deeper.
# - **d.** The boosted model suffers more, as its trees add up.

# %% [markdown] role="key" answer="d"
# - **a.** That treats all trees as interchangeable. In one of these models, the early trees make the
#   largest corrections.
# - **b.** A forest's trees are grown independently, and their order means nothing.
# - **c.** A deep tree matters little when 199 others estimate the very same thing.
# - **d.** Its first tree made a large correction, and every later tree was fitted on the assumption
#   that it was there. A forest's trees can stand in for each other.

# %% [markdown] quiz="lower-the-rate" section="ensembles-learning-rate"
# ### Question 3
#
# With a learning rate of 0.2, a booster's validation score peaks at 100 rounds. You lower the rate to
# 0.02, keep 100 rounds, and both the training and the validation score get worse. What should you try?
#
# - **a.** Many more rounds, to cut the bias.
# - **b.** Fewer rounds, to stop the overfitting.
# - **c.** Smaller trees, to cut the variance.
# - **d.** Standardizing the features first.

# %% [markdown] role="key" answer="a"
# - **a.** Steps a tenth as long need roughly ten times as many rounds to get as far. The model has
#   stopped short.
# - **b.** Overfitting would show as a better training score. This one got worse.
# - **c.** The model does not yet fit even its training rows. Weaker trees would slow it further.
# - **d.** That helps gradient descent on weights. A tree's splits depend only on the order of a
#   column's values, so nothing would change.

# %% [markdown] quiz="important-ticket-number" section="ensembles-permutation-importance"
# ### Question 4
#
# A forest of deep trees is given a column of random ticket numbers. Shuffling that column costs 0.08
# of $R^2$ on the training rows, and nothing on the validation rows. Why?
#
# - **a.** Tickets have a weak effect, which only the training rows are enough to detect.
# - **b.** The trees never split on it, and 0.08 is the luck of the shuffle.
# - **c.** The trees split on it to memorize the noise in the training rows.
# - **d.** Another column holds the same information as the tickets.

# %% [markdown] role="key" answer="c"
# - **a.** The numbers are random, so there is no effect to find. A real one worth 0.08 would help on
#   new rows too.
# - **b.** If no tree split on a column, shuffling it would change no prediction, and the loss would
#   be exactly zero.
# - **c.** A deep tree will use any column to tell rows apart. That pays only on the rows that it
#   memorized, which is why importance is measured on held-out rows.
# - **d.** Random numbers share nothing with other columns. And a twin would not explain why the two
#   sets of rows disagree.

# %% [markdown] quiz="forest-beyond-the-data" section="ensembles-choosing"
# ### Question 5
#
# A shop's sales rose steadily from 100 in month 1 to 460 in month 37. You fit a forest of 1,000 trees
# with the month as its only feature. What does it predict for month 49?
#
# - **a.** About 580, as averaging many steps makes a slope.
# - **b.** A little under 460, as for the latest months.
# - **c.** About 280, the mean of all the months.
# - **d.** It could be anything, as the trees scatter wildly.

# %% [markdown] role="key" answer="b"
# - **a.** Averaging smooths the steps within the data. Beyond the last split every tree is flat, and
#   an average of flat lines is flat.
# - **b.** Month 49 falls in each tree's last leaf, which holds the latest months in its sample. An
#   average of training targets cannot exceed the largest of them.
# - **c.** A tree does not fall back on the overall mean. The new row answers each question as month
#   37 would.
# - **d.** That is how a high-degree polynomial behaves. A tree can only return the mean of some
#   training targets.
