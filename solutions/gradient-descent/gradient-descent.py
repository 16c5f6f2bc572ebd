# %% [markdown]
# # Gradient descent: exercises
#
# These go with the chapter *Gradient descent: learning by small steps*. You will find the finish
# line, measure slopes and derive them, teach a descent when to stop, mend an epoch, pick a learning
# rate, and rescue a run that blows up.
#
# Throughout, `X` is a NumPy array of shape `(n, p)`, `y` has shape `(n,)`, the weights `w` are an
# array of shape `(p,)`, and the intercept `b` is one number. The predictions are `X @ w + b`. The
# cost is their mean squared error, unless an exercise says otherwise.

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import StandardScaler

# %% [markdown] exercise="left-to-gain" points=1 section="gradient-descent-closed-form"
# ## 1. How far is the finish line?
#
# A descent has stalled at a cost of 40. Is it stuck, or is 40 as good as a line can do? The cost
# alone cannot say.
#
# Write `left_to_gain(X, y, w, b)`. It returns one number: how far the cost at `w` and `b` lies above
# the lowest cost that **any** weights and intercept could reach on these rows. You may use
# scikit-learn.


# %% role="answer"
def left_to_gain(X, y, w, b):
    ### BEGIN SOLUTION
    best = LinearRegression().fit(X, y)
    return mean_squared_error(y, X @ w + b) - mean_squared_error(y, best.predict(X))
    ### END SOLUTION


# %% role="test"
@check.exercise("left-to-gain")
def _(observe):
    import numpy as np

    kilometers = np.array([[1.0], [2.0], [4.0], [7.0], [9.0]])
    fares = np.array([6.0, 9.5, 11.0, 19.0, 21.5])
    gap = left_to_gain(kilometers, fares, np.array([1.5]), 3.0)
    observe("what is left to gain on the taxi fares", gap)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(14)
    for columns in (2, 5):
        X = rng.normal(1, 2, size=(40, columns))
        y = X @ rng.normal(size=columns) + rng.normal(6, 2, size=40)
        gap = left_to_gain(X, y, rng.normal(size=columns), 2.5)
        observe(f"what is left to gain with {columns} features", gap)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# You need two costs on the same rows. One of them comes straight from the arguments.

# %% [markdown] role="hint"
# You do not have to walk to the bottom of the bowl to learn how deep it is. Which model jumps there?

# %% [markdown] role="reasoning"
# Least squares gives the lowest training MSE that a linear model can have, so its cost is the floor.
# A gap near zero means that the descent has arrived, however large the cost still is. A large gap
# under a flat curve means that it is creeping along a valley.


# %% role="alternative"
def left_to_gain(X, y, w, b):
    with_ones = np.column_stack([X, np.ones(len(X))])
    best = np.linalg.lstsq(with_ones, y)[0]
    return np.mean((with_ones @ (best - np.append(w, b))) ** 2)


# %% role="mistake" name="floor-of-zero"
# That is the whole cost, as if a perfect line could bring it to zero. Even the best line misses, and
# that part of the cost can never be gained.
def left_to_gain(X, y, w, b):
    return mean_squared_error(y, X @ w + b)


# %% role="mistake" name="forgotten-intercept"
# One of your two lines has lost its intercept, which pins it to the origin. Both the given line and
# the best line have one.
def left_to_gain(X, y, w, b):
    best = LinearRegression().fit(X, y)
    return mean_squared_error(y, X @ w) - mean_squared_error(y, best.predict(X))


# %% role="mistake" name="forgotten-intercept"
def left_to_gain(X, y, w, b):
    best = np.linalg.lstsq(X, y)[0]
    return mean_squared_error(y, X @ w + b) - mean_squared_error(y, X @ best)


# %% role="mistake" name="sum-for-mean"
# You added up the squared errors, so the gap grows with the number of rows. The cost is their mean.
def left_to_gain(X, y, w, b):
    best = LinearRegression().fit(X, y)
    return np.sum((y - X @ w - b) ** 2) - np.sum((y - best.predict(X)) ** 2)


# %% [markdown] exercise="nudge-any-cost" points=2 section="gradient-descent-nudge"
# ## 2. Nudge any cost
#
# The chapter nudged one weight of one model. Build a tool that measures the whole gradient of any
# cost at all.
#
# Write `slopes_by_nudge(cost, parameters, nudge)`. `parameters` is a one-dimensional array of
# floats, and `cost` is a function that takes such an array and returns a number. Return an array
# with one slope for each parameter: the change in cost when **that parameter alone** is raised by
# `nudge`, divided by `nudge`. Leave `parameters` unchanged.


# %% role="answer"
def slopes_by_nudge(cost, parameters, nudge):
    ### BEGIN SOLUTION
    before = cost(parameters)
    slopes = np.zeros(len(parameters))
    for position in range(len(parameters)):
        nudged = parameters.copy()
        nudged[position] += nudge
        slopes[position] = (cost(nudged) - before) / nudge
    return slopes
    ### END SOLUTION


# %% role="test"
@check.exercise("nudge-any-cost")
def _(observe):
    import numpy as np

    def bowl(place):
        return (place[0] - 3) ** 2 + 2 * place[1] ** 2 + place[0] * place[1]

    place = np.array([1.0, 2.0])
    observe("the gradient of the bowl", slopes_by_nudge(bowl, place, 0.01))
    observe("`parameters` afterward", place)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(23)
    X, y = rng.normal(size=(30, 4)), rng.normal(size=30)
    for power, nudge in ((1, 0.05), (4, 1e-5)):
        slopes = slopes_by_nudge(
            lambda w, power=power: np.mean(np.abs(y - X @ w) ** power), rng.normal(size=4), nudge
        )
        observe(f"the gradient of another cost (case {power})", slopes)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# The cost where you stand is the same for every slope. Beyond that, you need one call to `cost` for
# each parameter.

# %% [markdown] role="hint"
# Print the array that you hand to `cost` each time. In how many places does it differ from the one
# that you started with?

# %% [markdown] role="reasoning"
# Each slope asks what happens when one parameter moves and the rest stand still, so each needs a
# fresh copy of the starting point. The function knows nothing about the cost, which makes it an
# independent check on any gradient formula. The price is one pass through the data per parameter.


# %% role="alternative"
def slopes_by_nudge(cost, parameters, nudge):
    neighbors = parameters + nudge * np.eye(len(parameters))
    return [(cost(neighbor) - cost(parameters)) / nudge for neighbor in neighbors]


# %% role="mistake" name="nudges-pile-up"
# The first slope is right, but its nudge is still in place when you measure the second. Every slope
# must be measured from the same starting point.
def slopes_by_nudge(cost, parameters, nudge):
    nudged, slopes = parameters.copy(), []
    for position in range(len(parameters)):
        nudged[position] += nudge
        slopes.append((cost(nudged) - cost(parameters)) / nudge)
    return slopes


# %% role="mistake" name="changed-the-input"
# Your nudges land in the caller's own array and stay there. Giving an array a second name does not
# make a second array.
def slopes_by_nudge(cost, parameters, nudge):
    before, slopes = cost(parameters), []
    for position in range(len(parameters)):
        nudged = parameters
        nudged[position] += nudge
        slopes.append((cost(nudged) - before) / nudge)
    return slopes


# %% role="mistake" name="changed-the-input"
def slopes_by_nudge(cost, parameters, nudge):
    slopes = []
    for position in range(len(parameters)):
        before = cost(parameters)
        parameters[position] += nudge
        slopes.append((cost(parameters) - before) / nudge)
    return slopes


# %% role="mistake" name="rise-without-run"
# These are changes in cost, which shrink along with the nudge. A slope is rise over run.
def slopes_by_nudge(cost, parameters, nudge):
    neighbors = parameters + nudge * np.eye(len(parameters))
    return [cost(neighbor) - cost(parameters) for neighbor in neighbors]


# %% role="mistake" name="nudged-all-at-once"
# You raised all the parameters together, which mixes their slopes into one number. Each needs a
# nudge of its own.
def slopes_by_nudge(cost, parameters, nudge):
    return (cost(parameters + nudge) - cost(parameters)) / nudge


# %% [markdown] exercise="counted-gradient" points=2 section="gradient-descent-gradient"
# ## 3. The gradient of a new cost
#
# A water company has one row for each street. A street of 80 homes should matter more than a street
# of 4, so it counts each street's squared error once for every home:
#
# $$
# J = \frac{\sum_i c_i \, e_i^2}{\sum_i c_i},
# $$
#
# where $c_i$ is the number of homes in street $i$, and $e_i = y_i - \hat{y}_i$ is its error.
#
# Work out the gradient of this cost on paper. Then write `counted_gradient(X, y, counts, w, b)`,
# where `counts` is an array of shape `(n,)` that holds the $c_i$ as positive integers. Return a
# pair: the slopes for the weights, with shape `(p,)`, and the slope for the intercept.


# %% role="answer"
def counted_gradient(X, y, counts, w, b):
    ### BEGIN SOLUTION
    errors = y - (X @ w + b)
    shares = counts / counts.sum()
    return -2 * X.T @ (shares * errors), -2 * np.sum(shares * errors)
    ### END SOLUTION


# %% role="test"
@check.exercise("counted-gradient")
def _(observe):
    import numpy as np

    X = np.array([[1.0, 0.5], [2.0, -1.0], [0.0, 1.5], [3.0, 2.0]])
    y, counts = np.array([4.0, 3.0, 6.0, 5.0]), np.array([80, 4, 10, 26])
    slopes_w, slope_b = counted_gradient(X, y, counts, np.array([0.5, 1.0]), 1.0)
    observe("the gradient for the weights", slopes_w)
    observe("the slope for the intercept", slope_b)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(37)
    for columns in (1, 4):
        X, y = rng.normal(size=(25, columns)), rng.normal(3, 2, size=25)
        slopes = counted_gradient(X, y, rng.integers(1, 60, 25), rng.normal(size=columns), -0.7)
        observe(f"the gradient for other streets (case {columns})", slopes)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# The slope of one row's squared error has not changed. What has changed is how much say each row
# gets in the average.

# %% [markdown] role="hint"
# Two checks will tell you if you are right. With every count equal to 7, you should get the
# chapter's gradient. And with any counts, your formula should agree with a tiny nudge.

# %% [markdown] role="reasoning"
# The counts do not depend on the parameters, so a nudge passes straight through them. The cost is a
# weighted mean of squared errors, and its slope is the same weighted mean of their slopes: -2 times
# error times feature for a weight, and -2 times error for the intercept.


# %% role="alternative"
def counted_gradient(X, y, counts, w, b):
    homes, usage = np.repeat(X, counts, axis=0), np.repeat(y, counts)
    excess = homes @ w + b - usage
    return [2 * (homes * excess[:, None]).mean(axis=0), 2 * excess.mean()]


# %% role="mistake" name="flipped-sign"
# The sizes are right and the signs are not, so a descent would walk uphill. When the predictions
# are too low, raising the intercept lowers the cost, so that slope must be negative.
def counted_gradient(X, y, counts, w, b):
    pulls = counts * (y - X @ w - b) / counts.sum()
    return 2 * X.T @ pulls, 2 * pulls.sum()


# %% role="mistake" name="dropped-the-two"
# Every slope is half of what a nudge would measure. Expand the square of the nudged error again,
# and look at the middle term.
def counted_gradient(X, y, counts, w, b):
    pulls = counts * (y - X @ w - b) / counts.sum()
    return -X.T @ pulls, -pulls.sum()


# %% role="mistake" name="divided-by-rows"
# You divided by the number of streets, but this cost is a mean over homes. Doubling every count
# should leave the gradient as it is.
def counted_gradient(X, y, counts, w, b):
    pulls = counts * (y - X @ w - b)
    return -2 * X.T @ pulls / len(y), -2 * pulls.mean()


# %% role="mistake" name="ignored-the-counts"
# In the slope for the intercept, every street has an equal say. The counts belong in every slope.
def counted_gradient(X, y, counts, w, b):
    errors = y - X @ w - b
    return -2 * X.T @ (counts * errors) / counts.sum(), -2 * errors.mean()


# %% [markdown] exercise="know-when-to-stop" points=2 section="gradient-descent-closed-form"
# ## 4. Know when to stop
#
# The chapter's loop takes a fixed number of steps, needed or not. Write one that stops when the
# ground is flat: `descend_until_flat(X, y, rate, tolerance, max_steps)`.
#
# Start with the weights and the intercept at zero. Before each step, look at the full-batch
# gradient, which the next cell computes for you. Stop if **every** slope, the intercept's included,
# is smaller in size than `tolerance`, or if you have already taken `max_steps` steps. Otherwise
# take a step with the learning rate `rate`.
#
# Return `(w, b, steps)`, where `steps` is the number of steps that you took. It may be 0.


# %% role="given"
def gradient(X, y, w, b):
    """Return the slopes of the MSE: an array for the weights, and a number for the intercept."""
    errors = y - (X @ w + b)
    return -2 * X.T @ errors / len(y), -2 * errors.mean()


# %% role="answer"
def descend_until_flat(X, y, rate, tolerance, max_steps):
    ### BEGIN SOLUTION
    w, b = np.zeros(X.shape[1]), 0.0
    for steps in range(max_steps):
        slopes_w, slope_b = gradient(X, y, w, b)
        if np.abs(slopes_w).max() < tolerance and abs(slope_b) < tolerance:
            return w, b, steps
        w = w - rate * slopes_w
        b = b - rate * slope_b
    return w, b, max_steps
    ### END SOLUTION


# %% role="test"
@check.exercise("know-when-to-stop")
def _(observe):
    import numpy as np

    def look_at(case, result):
        w, b, steps = result
        observe(f"the number of steps {case}", steps)
        observe(f"the pair `(w, b)` {case}", (w, b))

    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(40, 2)), rng.normal(size=40)
    y = X @ [6, -1] + 0.5 + noise
    look_at("with steep weights", descend_until_flat(X, y, 0.1, 0.01, 500))
    look_at("on a budget of 5", descend_until_flat(X, y, 0.1, 0.01, 5))
    wide = 2 * (X - X.mean(axis=0))
    look_at("with a high intercept", descend_until_flat(wide, y + 30, 0.1, 0.01, 500))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(44)
    X, noise = rng.normal(size=(60, 3)), rng.normal(size=60)
    y = X @ [-4, 2, 1] - 9 + noise
    look_at("on other data", descend_until_flat(X, y, 0.05, 0.002, 900))
    look_at("on another budget", descend_until_flat(X, -y, 0.2, 1e-6, 7))
    look_at("when the start is flat enough", descend_until_flat(X, noise, 0.1, 5.0, 50))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Each time round the loop there are three things to do, and their order matters: feel the ground,
# decide whether to stop, and move.

# %% [markdown] role="hint"
# A slope of -8 is less than 0.01, but is that ground flat? And if one slope is tiny while another
# is not, have you arrived?

# %% [markdown] role="reasoning"
# At the bottom of the bowl all the slopes are zero together, so the test looks at the largest size
# among them. It comes before the move, so the place returned is the place that was tested. The
# budget matters too: at a rate that is too high, the ground never gets flat.


# %% role="alternative"
def descend_until_flat(X, y, rate, tolerance, max_steps):
    with_ones = np.column_stack([X, np.ones(len(X))])
    place, steps = np.zeros(with_ones.shape[1]), 0
    while True:
        slopes = 2 * with_ones.T @ (with_ones @ place - y) / len(y)
        if steps == max_steps or all(abs(slopes) < tolerance):
            return place[:-1], place[-1], steps
        place -= rate * slopes
        steps += 1


# %% role="mistake" name="kept-the-sign"
# A steep negative slope passes your test for flat ground, so the descent stops too soon. Compare
# the sizes of the slopes with the tolerance.
def descend_until_flat(X, y, rate, tolerance, max_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for steps in range(max_steps):
        slopes_w, slope_b = gradient(X, y, w, b)
        if slopes_w.max() < tolerance and slope_b < tolerance:
            return w, b, steps
        w, b = w - rate * slopes_w, b - rate * slope_b
    return w, b, max_steps


# %% role="mistake" name="intercept-not-checked"
# You stop once the weights have settled, although the intercept may still be on its way. Its slope
# is part of the gradient too.
def descend_until_flat(X, y, rate, tolerance, max_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for steps in range(max_steps):
        slopes_w, slope_b = gradient(X, y, w, b)
        if np.abs(slopes_w).max() < tolerance:
            return w, b, steps
        w, b = w - rate * slopes_w, b - rate * slope_b
    return w, b, max_steps


# %% role="mistake" name="one-step-too-many"
# You take one more step after finding that the ground is flat. Decide whether to stop before you
# move.
def descend_until_flat(X, y, rate, tolerance, max_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for steps in range(max_steps):
        slopes_w, slope_b = gradient(X, y, w, b)
        w, b = w - rate * slopes_w, b - rate * slope_b
        if np.abs([*slopes_w, slope_b]).max() < tolerance:
            return w, b, steps + 1
    return w, b, max_steps


# %% role="mistake" name="miscounted-steps"
# When the budget runs out, your count is one short. A loop variable that starts at 0 ends one below
# the number of times that the loop ran.
def descend_until_flat(X, y, rate, tolerance, max_steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for steps in range(max_steps):  # noqa: B007
        slopes_w, slope_b = gradient(X, y, w, b)
        if np.abs([*slopes_w, slope_b]).max() < tolerance:
            break
        w, b = w - rate * slopes_w, b - rate * slope_b
    return w, b, steps


# %% [markdown] exercise="mend-the-epoch" points=2 section="gradient-descent-batches"
# ## 5. Mend an epoch
#
# `one_epoch` should run one epoch of mini-batch descent from the given `w` and `b`, and return the
# new pair. `order` is a shuffled array of the row numbers. The rows are to be dealt out in that
# order, `batch_size` at a time, with any left over forming a short last batch. Each batch gives one
# step against the gradient of **that batch's** MSE. The arguments must be left unchanged.
#
# The version below never crashes, but over many epochs its weights drift toward zero, as if the
# features told it nothing. It also has a second, quieter fault. Mend both.


# %% role="starter"
def one_epoch(X, y, w, b, order, batch_size, rate):
    X = X[order]
    for start in range(0, len(y), batch_size):
        X_batch = X[start : start + batch_size]
        y_batch = y[start : start + batch_size]
        errors = y_batch - (X_batch @ w + b)
        slopes_w = -2 * X_batch.T @ errors / batch_size
        slope_b = -2 * errors.sum() / batch_size
        w = w - rate * slopes_w
        b = b - rate * slope_b
    return w, b


# %% role="answer"
def one_epoch(X, y, w, b, order, batch_size, rate):
    ### BEGIN SOLUTION
    X, y = X[order], y[order]
    for start in range(0, len(y), batch_size):
        X_batch = X[start : start + batch_size]
        y_batch = y[start : start + batch_size]
        errors = y_batch - (X_batch @ w + b)
        slopes_w = -2 * X_batch.T @ errors / len(errors)
        slope_b = -2 * errors.mean()
        w = w - rate * slopes_w
        b = b - rate * slope_b
    return w, b
    ### END SOLUTION


# %% role="test"
@check.exercise("mend-the-epoch")
def _(observe):
    import numpy as np

    def run(seed, rows, batch_size):
        rng = np.random.default_rng(seed)
        X, w = rng.normal(size=(rows, 2)), rng.normal(size=2)
        y = X @ [3, -2] + rng.normal(5, 1, size=rows)
        arguments = [X, y, w, 0.5, rng.permutation(rows)]
        copies = [np.copy(argument) for argument in arguments]
        result = one_epoch(*arguments, batch_size, 0.1)
        return result, all(map(np.array_equal, arguments, copies))

    observe("the pair for 12 rows in batches of 4", run(1, 12, 4)[0])
    result, unchanged = run(2, 10, 4)
    observe("the pair for 10 rows in batches of 4", result)
    observe("whether the arguments are unchanged", unchanged)
    ### BEGIN HIDDEN TESTS
    observe("the pair for other rows", run(51, 45, 8)[0])
    observe("the pair for batches of one row", run(52, 9, 1)[0])
    observe("the pair when one batch holds every row", run(53, 20, 64)[0])
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Take `order = [2, 0, 1]` and follow the first row of the first batch. Where do its features come
# from, and where does its target come from?

# %% [markdown] role="hint"
# Now deal 10 rows into batches of 4. Is each of the three gradients really a mean?

# %% [markdown] role="reasoning"
# Shuffling only the features paired each row with a stranger's target. In such data there is nothing
# to learn but the mean, so the weights faded. And dividing by `batch_size` is a mean only for a full
# batch: the short last one took too small a step.


# %% role="alternative"
def one_epoch(X, y, w, b, order, batch_size, rate):
    for rows in np.split(order, range(batch_size, len(order), batch_size)):
        excess = X[rows] @ w + b - y[rows]
        w, b = w - 2 * rate * (X[rows].T * excess).mean(axis=1), b - 2 * rate * excess.mean()
    return [list(w), b]


# %% role="mistake" name="short-batch-diluted"
# The rows keep their targets now, and full batches are right. But a short last batch is still
# treated as if it were full, so it takes too small a step.
def one_epoch(X, y, w, b, order, batch_size, rate):
    for start in range(0, len(y), batch_size):
        rows = order[start : start + batch_size]
        errors = y[rows] - X[rows] @ w - b
        w = w + 2 * rate * X[rows].T @ errors / batch_size
        b = b + 2 * rate * errors.sum() / batch_size
    return w, b


# %% role="mistake" name="targets-not-shuffled"
# The quiet fault is mended: every gradient is a true mean. But after the shuffle, each row of
# features is still compared with some other row's target.
def one_epoch(X, y, w, b, order, batch_size, rate):
    for start in range(0, len(y), batch_size):
        X_batch = X[order[start : start + batch_size]]
        errors = y[start : start + batch_size] - X_batch @ w - b
        w, b = w + 2 * rate * X_batch.T @ errors / len(errors), b + 2 * rate * errors.mean()
    return w, b


# %% role="mistake" name="shuffle-removed"
# Features and targets match again, but only because nothing is shuffled. A sorted table would now
# drag the model toward one kind of row after another. Deal the rows in the given `order`.
def one_epoch(X, y, w, b, order, batch_size, rate):
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size)
        errors = y[rows] - X[rows] @ w - b
        w, b = w + 2 * rate * X[rows].T @ errors / len(errors), b + 2 * rate * errors.mean()
    return w, b


# %% role="mistake" name="short-batch-dropped"
# The rows left over after the last full batch are never used. An epoch visits every row, so they
# get a step of their own.
def one_epoch(X, y, w, b, order, batch_size, rate):
    for batch in range(len(y) // batch_size):
        rows = order[batch * batch_size : (batch + 1) * batch_size]
        errors = y[rows] - X[rows] @ w - b
        w, b = w + 2 * rate * X[rows].T @ errors / len(errors), b + 2 * rate * errors.mean()
    return w, b


# %% [markdown] exercise="race-the-rates" points=2 section="gradient-descent-learning-rate"
# ## 6. Race the learning rates
#
# Write `best_rate(X, y, rates, steps)`. For each learning rate in the list `rates`, start with the
# weights and the intercept at zero, and take `steps` full-batch steps on `X` as it is. Return a
# pair: the rate with the lowest cost **after its last step**, and that cost.
#
# The list may be in any order. Some rates will diverge, as far as a cost of `inf` or `nan`, and
# those must never win. Compute the cost with NumPy, whose overflow warnings are harmless here:
# scikit-learn's `mean_squared_error` raises an error on such values. You may assume that at least
# one cost is finite, and that there is no tie for first place. You may use `gradient` from the next
# cell.


# %% role="given"
def gradient(X, y, w, b):
    """Return the slopes of the MSE: an array for the weights, and a number for the intercept."""
    errors = y - (X @ w + b)
    return -2 * X.T @ errors / len(y), -2 * errors.mean()


# %% role="answer"
def best_rate(X, y, rates, steps):
    ### BEGIN SOLUTION
    winner, lowest = None, np.inf
    for rate in rates:
        w, b = np.zeros(X.shape[1]), 0.0
        for _ in range(steps):
            slopes_w, slope_b = gradient(X, y, w, b)
            w, b = w - rate * slopes_w, b - rate * slope_b
        cost = np.mean((y - (X @ w + b)) ** 2)
        if cost < lowest:  # never true of nan or inf
            winner, lowest = rate, cost
    return winner, lowest
    ### END SOLUTION


# %% role="test"
@check.exercise("race-the-rates")
def _(observe):
    import numpy as np

    def rows(seed, spreads):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(50, len(spreads))) * spreads
        return X, X @ rng.uniform(1, 3, len(spreads)) + rng.normal(20, 1, size=50)

    with np.errstate(all="ignore"):
        result = best_rate(*rows(0, [1, 1]), [0.01, 0.03, 0.3, 0.8], 4)
        observe("the result of a short race", result)
        result = best_rate(*rows(1, [1, 9]), [30, 0.001, 0.003], 150)
        observe("the result of a race with a runaway", result)
        ### BEGIN HIDDEN TESTS
        result = best_rate(*rows(61, [2, 1, 1]), [0.03, 0.1, 0.001, 1, 0.01], 6)
        observe("the result of another race", result)
        result = best_rate(*rows(62, [20]), [9, 3e-4, 1e-3, 50, 1e-4], 200)
        observe("the result with other runaways", result)
        ### END HIDDEN TESTS


# %% [markdown] role="hint"
# In a fair race, every runner starts from the same place and is judged at the same moment. Which of
# your lines belong inside the loop over rates?

# %% [markdown] role="hint"
# Try `np.argmin([3.0, np.nan, 1.0])`, `min([np.nan, 1.0])` and `np.nan < 1.0`. Which of them behaves
# as you need?

# %% [markdown] role="reasoning"
# Each rate gets a fresh start, so that none inherits the progress or the wreckage of the one before.
# Every comparison with `nan` is false, so asking whether a cost beats the best so far passes over
# the runaways. The winner need not be the largest stable rate, which may waste its steps bouncing.


# %% role="alternative"
def best_rate(X, y, rates, steps):
    with_ones = np.column_stack([X, np.ones(len(X))])
    places = np.zeros((with_ones.shape[1], len(rates)))
    for _ in range(steps):
        places += np.array(rates) * 2 * (with_ones.T @ (y[:, None] - with_ones @ places)) / len(y)
    costs = ((y[:, None] - with_ones @ places) ** 2).mean(axis=0)
    return rates[np.nanargmin(costs)], np.nanmin(costs)


# %% role="mistake" name="nan-wins"
# A run that diverged has won the race. `min` and `np.argmin` can both pick a `nan`, because it is
# neither larger nor smaller than any number. Keep such costs out of the contest.
def best_rate(X, y, rates, steps):
    costs = []
    for rate in rates:
        w, b = np.zeros(X.shape[1]), 0.0
        for _ in range(steps):
            slopes_w, slope_b = gradient(X, y, w, b)
            w, b = w - rate * slopes_w, b - rate * slope_b
        costs.append(np.mean((y - X @ w - b) ** 2))
    return rates[np.argmin(costs)], np.min(costs)


# %% role="mistake" name="no-fresh-start"
# Each rate carries on from where the one before it stopped, so later rates get a head start, or
# inherit a wreck. Every run must begin at zero.
def best_rate(X, y, rates, steps):
    winner, lowest = None, np.inf
    w, b = np.zeros(X.shape[1]), 0.0
    for rate in rates:
        for _ in range(steps):
            slopes_w, slope_b = gradient(X, y, w, b)
            w, b = w - rate * slopes_w, b - rate * slope_b
        cost = np.mean((y - X @ w - b) ** 2)
        if cost < lowest:
            winner, lowest = rate, cost
    return winner, lowest


# %% role="mistake" name="cost-before-last-step"
# Your cost is one step out of date: it was measured before the last move. Measure it where the run
# ends.
def best_rate(X, y, rates, steps):
    winner, lowest = None, np.inf
    for rate in rates:
        w, b = np.zeros(X.shape[1]), 0.0
        for _ in range(steps):
            cost = np.mean((y - X @ w - b) ** 2)
            slopes_w, slope_b = gradient(X, y, w, b)
            w, b = w - rate * slopes_w, b - rate * slope_b
        if cost < lowest:
            winner, lowest = rate, cost
    return winner, lowest


# %% role="mistake" name="metric-refuses-nan"
# A run diverged, and scikit-learn's metrics raise an error when a prediction is `nan` or `inf`.
# Compute the cost with NumPy, which lets a runaway finish the race and lose it.
def best_rate(X, y, rates, steps):
    costs = []
    for rate in rates:
        w, b = np.zeros(X.shape[1]), 0.0
        for _ in range(steps):
            slopes_w, slope_b = gradient(X, y, w, b)
            w, b = w - rate * slopes_w, b - rate * slope_b
        costs.append(mean_squared_error(y, X @ w + b))
    return rates[np.nanargmin(costs)], np.nanmin(costs)


# %% [markdown] exercise="real-units" points=3 section="gradient-descent-scaling"
# ## 7. An answer in real units
#
# A car dealer wants a price formula that works on a pocket calculator: so many dollars for each
# kilometer driven, each year of age and each liter of engine size. You must use the firm's routine,
# `descend(X, y)`, whose learning rate and number of steps are fixed. On the raw columns it returns
# nothing but `nan`.
#
# Write `fit_in_real_units(X, y, descend)`. It must get its fit by calling the `descend` that it is
# handed, and return a pair `(w, b)` **for the raw columns**: `X @ w + b` should be the least-squares
# predictions, with each weight and the intercept right to within 0.1%. It must work for any number
# of columns in any units, none of them constant. Leave `X` and `y` unchanged.
#
# Then try it on the cars below. Which costs a seller more: one more year, or 10,000 more kilometers?


# %% role="given"
def descend(X, y):
    """Take 500 full-batch steps from zero at a rate of 0.1, and return (w, b)."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(500):
        errors = y - (X @ w + b)
        w, b = w + 0.1 * 2 * X.T @ errors / len(y), b + 0.1 * 2 * errors.mean()
    return w, b


def used_cars():
    """Return simulated cars (kilometers, years, liters) and their prices in dollars."""
    rng = np.random.default_rng(3)
    cars = rng.uniform([10_000, 1, 1.0], [180_000, 12, 3.0], size=(80, 3))
    return cars, 24_000 + cars @ [-0.06, -850, 2_500] + rng.normal(0, 900, size=80)


cars, prices = used_cars()


# %% role="answer"
def fit_in_real_units(X, y, descend):
    ### BEGIN SOLUTION
    scaler = StandardScaler().fit(X)
    scaled_w, scaled_b = descend(scaler.transform(X), y)
    w = scaled_w / scaler.scale_
    return w, scaled_b - scaler.mean_ @ w
    ### END SOLUTION


# %% role="test"
@check.exercise("real-units")
def _(observe):
    import numpy as np

    calls = []

    def watched(X, y):
        with np.errstate(all="ignore"):
            w, b = descend(X, y)
        calls.append(np.isfinite(b))
        return w, b

    X, y = used_cars()
    w, b = fit_in_real_units(X, y, watched)
    observe("whether `descend` was called", bool(calls))
    observe("`w` for the cars", w, rtol=1e-3)
    observe("`b` for the cars", b, rtol=1e-3)
    observe("whether `X` and `y` are unchanged", all(map(np.array_equal, (X, y), used_cars())))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(71)
    for means, spreads in (([1990, 0.004], [15, 0.001]), ([300, -40, 7, 9e4], [60, 9, 2, 2e4])):
        X = rng.normal(means, spreads, size=(70, len(means)))
        y = X @ (rng.uniform(2, 5, len(means)) / spreads) + rng.normal(50, 1, size=70)
        fit = fit_in_real_units(X, y, watched)
        observe(f"the fit to {len(means)} columns in other units", fit, rtol=1e-3)
    observe("whether any call to `descend` gave a usable fit", any(calls))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# You cannot change the walk, but you can change the ground that it walks on. The weights that come
# back will then belong to the columns that you handed over.

# %% [markdown] role="hint"
# On paper, write the prediction for one feature as `weight * (x - mean) / std + intercept`, and
# multiply it out. What multiplies `x`, and what is left over?

# %% [markdown] role="reasoning"
# Z-scores make the bowl nearly round, so the fixed rate converges. A weight per standard deviation,
# divided by that standard deviation, is a weight per raw unit. The scaled intercept is the
# prediction for an average car, so we take off what the average features contribute to get the
# prediction at zero. Here a year costs more than 10,000 kilometers.


# %% role="alternative"
def fit_in_real_units(X, y, descend):
    spread = X.std(axis=0, ddof=1)
    scaled_w, _ = descend((X - X.mean(axis=0)) / spread, (y - y.mean()) / y.std())
    w = scaled_w * y.std() / spread
    return w, np.mean(y - X @ w)


# %% role="mistake" name="unscaled-features"
# The descent blew up, because the columns that reached it make the bowl far too steep for its rate.
# It needs every column centered near zero, with a spread of about 1.
def fit_in_real_units(X, y, descend):
    return descend(X, y)


# %% role="mistake" name="weights-left-scaled"
# The descent converged, but these weights are per standard deviation, so they work only on z-scores.
# The dealer will type in raw kilometers.
def fit_in_real_units(X, y, descend):
    return descend(StandardScaler().fit_transform(X), y)


# %% role="mistake" name="intercept-not-converted"
# The weights are right. The intercept is still the prediction where every z-score is zero, which is
# an average row. For raw columns it must be the prediction where every raw feature is zero.
def fit_in_real_units(X, y, descend):
    w, b = descend(StandardScaler().fit_transform(X), y)
    return w / X.std(axis=0), b


# %% role="mistake" name="multiplied-by-scale"
# The conversion goes the wrong way. One standard deviation is many kilometers, so should the weight
# for a single kilometer be larger than the scaled weight, or smaller?
def fit_in_real_units(X, y, descend):
    w, b = descend(StandardScaler().fit_transform(X), y)
    w = w * X.std(axis=0)
    return w, b - X.mean(axis=0) @ w


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="shrinking-steps" section="gradient-descent-loop"
# ### Question 1
#
# In a full-batch run with a fixed learning rate, the first step moves a weight by 0.8 and the
# twentieth moves it by 0.01. Why?
#
# - **a.** Each step is divided by the number of steps taken so far.
# - **b.** The cost is nearly zero by then, and a step is the rate times the cost.
# - **c.** The slope is smaller near the bottom.
# - **d.** Most of the rows have been used up by then.

# %% [markdown] role="key" answer="c"
# - **a.** That would be a learning rate schedule. The plain update does not know how many steps
#   came before it.
# - **b.** The height of the cost is not in the update. A descent comes to rest even where the best
#   line still misses badly.
# - **c.** A step is the rate times the slope, so it shortens by itself as the ground flattens.
# - **d.** Rows are not used up. A full-batch step reads all of them, every time.

# %% [markdown] quiz="doubled-table" section="gradient-descent-gradient"
# ### Question 2
#
# By accident, every row of your table appears twice. You run full-batch descent on the MSE with the
# same start and the same learning rate as before. How does the path change?
#
# - **a.** The first step is twice as long, so the run may diverge.
# - **b.** The first step is half as long, so the run needs more steps.
# - **c.** It is smoother, because a larger batch has less noise.
# - **d.** It does not change at all.

# %% [markdown] role="key" answer="d"
# - **a.** That would happen if the cost were a sum of squared errors. Look at what the M in MSE
#   does to the gradient.
# - **b.** You do divide by twice as many rows, but think about what happens to the sum above that
#   division.
# - **c.** A full-batch gradient is exact, so there was no noise to remove.
# - **d.** The gradient is a mean over the rows, and repeating every row leaves a mean as it was.

# %% [markdown] quiz="flat-but-high" section="gradient-descent-scaling"
# ### Question 3
#
# After 1,000 full-batch steps on raw features, the training cost is 9.1 and barely falling. Tripling
# the rate makes it diverge. On the same rows, `LinearRegression` has an MSE of 4.0. What is going on?
#
# - **a.** The descent is caught in a side hollow, and needs another starting point.
# - **b.** The descent is creeping along a narrow valley.
# - **c.** The descent has converged, and only the formula can get as low as 4.0.
# - **d.** Gradient noise keeps the descent hovering above the minimum.

# %% [markdown] role="key" answer="b"
# - **a.** The squared error of a linear model is a single bowl. It has no side hollows.
# - **b.** The steep walls limit the rate, which leaves it far too small for the gentle floor.
#   Standardizing the features makes the bowl rounder.
# - **c.** Where every slope is zero, the normal equations hold. A descent that has converged has
#   the same cost as the formula.
# - **d.** Noise comes from sampling rows, and these steps use all of them.

# %% [markdown] quiz="larger-batches" section="gradient-descent-batches"
# ### Question 4
#
# With a million training rows, you raise the batch size from 25 to 100. What happens to the noise
# (the standard deviation) of each gradient, and to the number of steps in an epoch?
#
# - **a.** Both fall to about a quarter.
# - **b.** The noise halves, and the number of steps stays the same.
# - **c.** The noise halves, and there are a quarter as many steps.
# - **d.** The noise doubles, and there are a quarter as many steps.

# %% [markdown] role="key" answer="c"
# - **a.** Noise does not fall in proportion to the batch size. In the chapter, it took sixteen times
#   the rows to cut it to a quarter.
# - **b.** An epoch deals out each row once, so the number of batches depends on their size.
# - **c.** Noise falls with the square root of the batch size, while the steps in an epoch fall in
#   proportion to it.
# - **d.** That is true of a sum. The gradient is a mean, in which the rows' quirks partly cancel.

# %% [markdown] quiz="bouncing-weight" section="gradient-descent-learning-rate"
# ### Question 5
#
# Under full-batch descent with a fixed rate, a weight takes the values 0, 9, 1.8, 7.56 and 2.95. If
# the pattern holds, what comes next?
#
# - **a.** It diverges, because every step overshoots.
# - **b.** It settles near 5, and a smaller rate could get there sooner.
# - **c.** It settles near 5, and only a larger rate could get there sooner.
# - **d.** It hovers around 5 forever, because the rate never shrinks.

# %% [markdown] role="key" answer="b"
# - **a.** Overshooting is fatal only if each landing is farther from the bottom than the last.
#   Compare the lengths of these steps.
# - **b.** Each step crosses the bottom and leaves 0.8 of the distance. A shorter step would land
#   nearer the middle.
# - **c.** These steps already carry the weight past the bottom. Longer ones would bounce more.
# - **d.** Endless hovering comes from mini-batch noise. With exact gradients, swings that shrink
#   like these die away.

# %% [markdown] quiz="failed-gradient-check" section="gradient-descent-gradient"
# ### Question 6
#
# On 200 rows, nudges give the slopes 1.5 and -0.4. Your formula gives 300 and -80. What is the
# likely slip?
#
# - **a.** The formula sums where it should average.
# - **b.** The formula has lost its factor of 2.
# - **c.** The features were not standardized.
# - **d.** The nudge was too large.

# %% [markdown] role="key" answer="a"
# - **a.** Both slopes are too large by a factor of 200, which is the number of rows.
# - **b.** That would make the formula's slopes half of the measured ones. Work out the ratio here.
# - **c.** Scaling changes the slopes, but formula and nudge see the same features, so they would
#   still agree.
# - **d.** A large nudge adds an error that comes from the curve's bend. It would not shrink a
#   positive and a negative slope by the very same factor.
