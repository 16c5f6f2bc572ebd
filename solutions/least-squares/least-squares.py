# %% [markdown]
# # Least squares: exercises
#
# These go with the chapter *Least squares: what makes a line the best?* You will write your own
# `fit`, price errors with any loss, search a loss surface, put the normal equations to work twice,
# mend a fit to a tally, and choose the loss that answers a repair shop's questions.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.linear_model import HuberRegressor, LinearRegression, QuantileRegressor

# %% [markdown] exercise="own-fit" points=2 section="least-squares-lstsq"
# ## 1. A `fit` of your own
#
# Write `fit(X, y)` with NumPy alone. `X` is an array with a row for each example and a column for
# each feature, and `y` is a one-dimensional array of targets. Return a pair, `coef, intercept`: the
# array and the number that `LinearRegression` would store in `coef_` and `intercept_`.
#
# Real tables hold useless columns. The check includes daily heating bills with a "snow" column
# that is zero on every row, and your function must cope by giving it a coefficient of zero.


# %% role="answer"
def fit(X, y):
    ### BEGIN SOLUTION
    design = np.column_stack([np.ones(len(X)), X])
    weights = np.linalg.lstsq(design, y)[0]
    return weights[1:], weights[0]
    ### END SOLUTION


# %% role="test"
@check.exercise("own-fit", without="sklearn")
def _(observe):
    import numpy as np

    # The outdoor temperature, and the hours spent at home.
    days = np.array([[2.0, 14], [9, 10], [5, 22], [12, 16], [-1, 9], [7, 24]])
    bills = np.array([9.1, 5.2, 9.4, 5.0, 9.6, 8.7])
    coef, intercept = fit(days, bills)
    observe("`coef`", coef)
    observe("`intercept`", intercept)
    coef, intercept = fit(np.column_stack([days, np.zeros(6)]), bills)
    observe("`coef` with the snow column", coef)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(41)
    for count in (1, 5):
        coef, intercept = fit(rng.normal(3, 2, size=(20, count)), rng.normal(8, 4, size=20))
        observe(f"`coef` for another table (case {count})", coef)
        observe(f"`intercept` for another table (case {count})", intercept)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# NumPy's solvers find one weight for each column, and know nothing of intercepts. What kind of
# column has the intercept as its weight?

# %% [markdown] role="hint"
# The chapter solved for the weights in three ways. Only one of them still answers when several sets
# of weights are equally good, and it returns more than the weights.

# %% [markdown] role="reasoning"
# A column of ones turns the intercept into one more weight, which we split off at the end. Any
# weight at all fits a column of zeros, so the normal equations have no single solution. `lstsq`
# returns the solution with the smallest weights, and that gives the useless column 0.


# %% role="alternative"
def fit(X, y):
    coef = np.linalg.pinv(X - X.mean(axis=0)) @ (y - y.mean())
    return list(coef), y.mean() - X.mean(axis=0) @ coef


# %% role="mistake" name="forgotten-intercept"
# Your coefficients are those of a fit forced through zero. Unlike `LinearRegression`, `lstsq` adds
# no intercept, and working one out afterward is too late: it has to be fitted along with the rest.
def fit(X, y):
    coef = np.linalg.lstsq(X, y)[0]
    return coef, np.mean(y - X @ coef)


# %% role="mistake" name="forgotten-intercept"
def fit(X, y):
    return np.linalg.lstsq(X, y)[0], 0


# %% role="mistake" name="singular-normal-equations"
# You solved the normal equations directly, with an inverse or with `solve`. Both need a single best
# answer, and with a column of zeros there are endlessly many. Use the solver that works on the
# design matrix itself.
def fit(X, y):
    design = np.column_stack([np.ones(len(X)), X])
    weights = np.linalg.inv(design.T @ design) @ design.T @ y
    return weights[1:], weights[0]


# %% role="mistake" name="intercept-from-wrong-end"
# The weights are right, but you split them at the wrong end. They come in the order of the design
# matrix's columns, so the intercept is wherever you put the ones.
def fit(X, y):
    weights = np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y)[0]
    return weights[:-1], weights[-1]


# %% role="mistake" name="intercept-from-wrong-end"
def fit(X, y):
    weights = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)[0]
    return weights[1:], weights[0]


# %% [markdown] exercise="any-loss" points=2 section="least-squares-cost"
# ## 2. Error, loss, cost
#
# A courier promises delivery times from a line. Arriving **later** than promised costs it 3 dollars
# a minute in refunds. Arriving earlier costs 1 dollar a minute in waiting. Write two functions.
#
# - `courier_loss(errors)` takes a one-dimensional array of errors in minutes, each actual minus
#   predicted. It returns an array with the loss of each, in dollars.
# - `cost(loss, w, b, x, y)` returns the cost $J$ of the line with slope `w` and intercept `b`, on
#   the one-dimensional arrays `x` and `y`. Here `loss` is any function which, like yours, turns an
#   array of errors into an array of losses.


# %% role="answer"
def courier_loss(errors):
    ### BEGIN SOLUTION
    return np.where(errors > 0, 3 * errors, -errors)
    ### END SOLUTION


def cost(loss, w, b, x, y):
    ### BEGIN SOLUTION
    return np.mean(loss(y - (w * x + b)))
    ### END SOLUTION


# %% role="test"
@check.exercise("any-loss")
def _(observe):
    import numpy as np

    def only_lateness(errors):
        return np.maximum(errors, 0)

    observe("the array of the courier's losses", courier_loss(np.array([-4.0, 0.0, 2.5, 10.0])))
    km, minutes = np.array([1.0, 2.0, 4.0, 7.0]), np.array([15.0, 12.0, 27.0, 29.0])
    observe("the cost under squared loss", cost(np.square, 3, 9, km, minutes))
    observe("the cost when only lateness counts", cost(only_lateness, 3, 9, km, minutes))
    ### BEGIN HIDDEN TESTS
    x, y = np.random.default_rng(42).normal(1, 3, size=(2, 11))
    observe("the array of the courier's losses for other errors", courier_loss(y.copy()))
    observe("the cost of another line", cost(lambda e: np.abs(e - 1) ** 1.5, -0.4, 2, x, y))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# You promise 20 minutes and take 25. What is the sign of that error, and what should it cost? And if
# you take 15? `np.where` chooses between two formulas, row by row.

# %% [markdown] role="hint"
# `cost` is the chapter's three steps in order: an error for each row, a loss for each error, and one
# number for the line. Call `loss` as you would any function.

# %% [markdown] role="reasoning"
# A late trip has an actual time above its prediction, so the positive errors get the steep side.
# Keeping the loss apart from the cost means that one `cost` serves every loss. With a lopsided loss
# the order of the subtraction matters, which squaring had always hidden.


# %% role="alternative"
def courier_loss(errors):
    return [max(3 * error, -error) for error in errors]


def cost(loss, w, b, x, y):
    return sum(loss(y - w * x - b)) / len(y)


# %% role="mistake" name="early-for-late"
# `courier_loss` charges the 3 dollars for being early. Work out the sign of actual minus predicted
# for a trip that takes longer than promised.
def courier_loss(errors):
    return np.where(errors > 0, errors, -3 * errors)


def cost(loss, w, b, x, y):
    return np.mean(loss(y - (w * x + b)))


# %% role="mistake" name="kept-the-sign"
# `courier_loss` is negative for early trips, as if the courier were paid for them. They would cancel
# the late ones. A miss in either direction has a positive price.
def courier_loss(errors):
    return np.where(errors > 0, 3 * errors, errors)


def cost(loss, w, b, x, y):
    return np.mean(loss(y - (w * x + b)))


# %% role="mistake" name="flipped-residual"
# `cost` passes predicted minus actual to the loss. A square cannot tell, but a lopsided loss now
# takes every late trip for an early one.
def courier_loss(errors):
    return np.maximum(3 * errors, -errors)


def cost(loss, w, b, x, y):
    return np.mean(loss(w * x + b - y))


# %% role="mistake" name="sum-for-mean"
# `cost` returns the total loss, which would double if every trip were listed twice. The cost is the
# average loss of a row.
def courier_loss(errors):
    return np.maximum(3 * errors, -errors)


def cost(loss, w, b, x, y):
    return np.sum(loss(y - (w * x + b)))


# %% [markdown] exercise="search-the-surface" points=2 section="least-squares-surface"
# ## 3. Search the surface
#
# Most losses have no closed form. With only two parameters, you can still find a good line by trying
# many.
#
# Write `lowest_point(loss, slopes, intercepts, x, y)`. `loss` turns a one-dimensional array of
# errors (actual minus predicted) into an array of losses. `slopes` and `intercepts` are arrays of
# values to try, and `x` and `y` are the data. Among all the lines that can be made from one of those
# slopes and one of those intercepts, find the one with the lowest average loss. Return its slope,
# its intercept and that average, in this order. There are no ties.
#
# Then try it on the deliveries below, with `np.square` and with `np.abs` as the loss. Which line
# takes more notice of the 6 km trip?

# %% role="given"
km = np.array([1.0, 2, 3, 4, 5, 6, 7])
minutes = np.array([11.2, 15.1, 16.9, 21.3, 23.6, 55.0, 30.4])
slopes, intercepts = np.arange(0, 8, 0.25), np.arange(0, 15, 0.5)


# %% role="answer"
def lowest_point(loss, slopes, intercepts, x, y):
    ### BEGIN SOLUTION
    best = (None, None, np.inf)
    for w in slopes:
        for b in intercepts:
            height = np.mean(loss(y - (w * x + b)))
            if height < best[2]:
                best = (w, b, height)
    return best
    ### END SOLUTION


# %% role="test"
@check.exercise("search-the-surface")
def _(observe):
    import numpy as np

    def huber(errors):
        return np.where(np.abs(errors) <= 2, errors**2 / 2, 2 * (np.abs(errors) - 1))

    def lopsided(errors):
        return np.where(errors < 0, 3, 1) * errors**2

    km = np.array([1.0, 2, 3, 4, 5, 6, 7])
    minutes = np.array([11.2, 15.1, 16.9, 21.3, 23.6, 55.0, 30.4])
    slopes, intercepts = np.arange(0, 8, 0.5), np.arange(0.0, 15)
    for name, loss in (("squared", np.square), ("Huber", huber), ("lopsided", lopsided)):
        w, b, height = lowest_point(loss, slopes, intercepts, km, minutes)
        observe(f"the slope and intercept pair under {name} loss", (w, b))
        observe(f"the lowest average {name} loss", height)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(43)
    x = rng.uniform(0, 10, size=15)
    y = 900 - 70 * x + rng.normal(0, 150, size=15)
    slopes, intercepts = rng.uniform(-120, 0, size=9), rng.uniform(600, 1300, size=13)
    w, b, height = lowest_point(lambda e: np.where(e > 0, 4, 1) * e**2, slopes, intercepts, x, y)
    observe("the slope and intercept pair under another loss", (w, b))
    observe("the lowest average of another loss", height)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Each point on the chapter's contour map is one pair of a slope and an intercept. With 16 slopes and
# 15 intercepts, how many points must you visit?

# %% [markdown] role="hint"
# Remember the best line so far, and replace it whenever you meet a lower one. Start from `np.inf`,
# which any real cost will beat, however large.

# %% [markdown] role="reasoning"
# The valley is tilted, so the best slope depends on the intercept and every pair has to be tried.
# That works for any loss, but the answer is only as fine as the grid, and each extra parameter
# multiplies the work. The normal equations and gradient descent both avoid that.


# %% role="alternative"
def lowest_point(loss, slopes, intercepts, x, y):
    surface = np.array([[loss(y - w * x - b).mean() for w in slopes] for b in intercepts])
    row, column = np.unravel_index(surface.argmin(), surface.shape)
    return slopes[column], intercepts[row], surface.min()


# %% role="mistake" name="one-parameter-at-a-time"
# You settled the slope first and the intercept afterward. But the best slope depends on the
# intercept, because the valley is tilted, so the two have to be searched together.
def lowest_point(loss, slopes, intercepts, x, y):
    w = min(slopes, key=lambda w: np.mean(loss(y - w * x - intercepts[0])))
    b = min(intercepts, key=lambda b: np.mean(loss(y - w * x - b)))
    return w, b, np.mean(loss(y - w * x - b))


# %% role="mistake" name="flipped-residual"
# You pass predicted minus actual to the loss. That makes no difference to a loss that treats both
# directions alike, but it turns a lopsided one around.
def lowest_point(loss, slopes, intercepts, x, y):
    height, w, b = min((np.mean(loss(w * x + b - y)), w, b) for w in slopes for b in intercepts)
    return w, b, height


# %% role="mistake" name="diagonal-only"
# You paired the first slope with the first intercept, the second with the second, and so on. That
# walks one diagonal of the map. Every slope has to meet every intercept.
def lowest_point(loss, slopes, intercepts, x, y):
    pairs = zip(slopes, intercepts, strict=False)
    height, w, b = min((np.mean(loss(y - w * x - b)), w, b) for w, b in pairs)
    return w, b, height


# %% role="mistake" name="sum-for-mean"
# You found the right line, since a total and an average always agree on the winner. But the number
# that you return is the total loss.
def lowest_point(loss, slopes, intercepts, x, y):
    height, w, b = min((np.sum(loss(y - w * x - b)), w, b) for w in slopes for b in intercepts)
    return w, b, height


# %% [markdown] exercise="known-fee" points=2 section="least-squares-normal-equations"
# ## 4. When the intercept is known
#
# A plumber's call-out fee is printed on her van, but her hourly rate is not. You have some of her
# bills, which also hold small, unpredictable extras. So the intercept $b$ is known, and only the
# slope is yours to choose.
#
# Write `best_rate(hours, bills, fee)`. It takes two one-dimensional arrays and a number, and returns
# the slope $w$ that makes the MSE of `w * hours + fee` as small as possible. The chapter has no
# formula for this, but it has the reasoning. Work one out on paper, rather than searching.


# %% role="answer"
def best_rate(hours, bills, fee):
    ### BEGIN SOLUTION
    return np.sum(hours * (bills - fee)) / np.sum(hours**2)
    ### END SOLUTION


# %% role="test"
@check.exercise("known-fee")
def _(observe):
    import numpy as np

    hours, bills = np.array([0.5, 1.0, 2.0, 3.5, 5.0]), np.array([104.0, 121, 193, 262, 371])
    observe("the rate when the fee is 50", best_rate(hours.copy(), bills.copy(), 50))
    observe("the rate when the fee is 80", best_rate(hours, bills, 80))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(44)
    hours = rng.uniform(0.5, 8, size=14)
    bills = 35 + 47 * hours + rng.normal(0, 25, size=14)
    observe("the rate of another plumber", best_rate(hours, bills, 22.5))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# There were two ways to change a line, and each gave one normal equation. Which of the two changes
# are you still allowed to make?

# %% [markdown] role="hint"
# In that one equation, write each error out as the bill minus its prediction. Split the sum in two,
# so that the slope stands in front of one part, and solve for it.

# %% [markdown] role="reasoning"
# The line may tilt but not shift, so only the tilt condition holds: hours times errors must add up
# to zero. With each error written as `bill - fee - w * hours`, that is one equation for `w`. The
# errors need no longer average to zero, and the line need not pass through the point of means.


# %% role="alternative"
def best_rate(hours, bills, fee):
    return np.linalg.lstsq(hours.reshape(-1, 1), bills - fee)[0]


# %% role="alternative"
def best_rate(hours, bills, fee):
    bills -= fee
    return hours @ bills / (hours @ hours)


# %% role="mistake" name="free-intercept"
# That is the slope of the ordinary least-squares line, which chooses its own intercept. Notice that
# your answer is the same whatever the fee is. A line that starts lower has to climb faster.
def best_rate(hours, bills, fee):
    return np.polyfit(hours, bills - fee, 1)[0]


# %% role="mistake" name="forgotten-intercept"
# The fee plays no part in your answer, so you have fitted a line through zero. The hourly rate has
# to account only for the part of each bill that the fee does not.
def best_rate(hours, bills, fee):
    return np.sum(hours * bills) / np.sum(hours**2)


# %% role="mistake" name="wrong-normal-equation"
# Your slope makes the errors add up to zero. That is the condition for shifting a line, which is the
# one thing that you cannot do here.
def best_rate(hours, bills, fee):
    return (bills.mean() - fee) / hours.mean()


# %% role="mistake" name="mean-of-ratios"
# You averaged the rates of the separate jobs. That lets a small extra on a very short job swing the
# answer, and does not minimize the squared errors in dollars.
def best_rate(hours, bills, fee):
    return np.mean((bills - fee) / hours)


# %% [markdown] exercise="five-totals" points=3 section="least-squares-matrix"
# ## 5. A line from five totals
#
# A sensor on a solar panel measures sunlight, $x$, and power, $y$, every second. It has no room to
# store the readings, and keeps only five running totals:
#
# | Argument | `n` | `sum_x` | `sum_y` | `sum_xx` | `sum_xy` |
# |---|---|---|---|---|---|
# | Holds | the number of readings | $\sum x_i$ | $\sum y_i$ | $\sum x_i^2$ | $\sum x_i y_i$ |
#
# That is enough. Write `line_from_totals(n, sum_x, sum_y, sum_xx, sum_xy)`, which returns the pair
# `slope, intercept` of the least-squares line through all the readings. You may assume that the
# $x_i$ are not all equal.


# %% role="answer"
def line_from_totals(n, sum_x, sum_y, sum_xx, sum_xy):
    ### BEGIN SOLUTION
    intercept, slope = np.linalg.solve([[n, sum_x], [sum_x, sum_xx]], [sum_y, sum_xy])
    return slope, intercept
    ### END SOLUTION


# %% role="test"
@check.exercise("five-totals")
def _(observe):
    import numpy as np

    def totals(x, y):
        return len(x), x.sum(), y.sum(), (x * x).sum(), (x * y).sum()

    sunlight, power = np.array([2.0, 4.0, 5.0, 9.0]), np.array([31.0, 78.0, 91.0, 176.0])
    slope, intercept = line_from_totals(*totals(sunlight, power))
    observe("the slope", slope)
    observe("the intercept", intercept)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(45)
    x = rng.uniform(-2, 10, size=500)
    line = line_from_totals(*totals(x, 40 - 3 * x + rng.normal(0, 5, size=500)))
    observe("the line through other readings", line)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Write out the two normal equations with `y - w * x - b` in place of each error, and split each sum
# into three. Which totals appear? What do you get from adding up `b` once for every reading?

# %% [markdown] role="hint"
# You now have two linear equations in two unknowns. Solve them on paper, or hand their numbers to
# `np.linalg.solve`. To test yourself, make the totals of three points that lie on a line you know.

# %% [markdown] role="reasoning"
# The normal equations read `n * b + sum_x * w = sum_y` and `sum_x * b + sum_xx * w = sum_xy`. The
# rows enter only through those totals, which is why the system stays the same size for a billion
# rows. The price is precision: when x varies little beside its mean, `lstsq` on the rows is safer.


# %% role="alternative"
def line_from_totals(n, sum_x, sum_y, sum_xx, sum_xy):
    mean_x, mean_y = sum_x / n, sum_y / n
    slope = (sum_xy / n - mean_x * mean_y) / (sum_xx / n - mean_x**2)
    return [slope, mean_y - slope * mean_x]


# %% role="mistake" name="not-centered"
# Your slope is `sum_xy` over `sum_xx`, which is the best slope for a line through zero. The chapter's
# formula uses distances from the means, and these totals are of the raw readings.
def line_from_totals(n, sum_x, sum_y, sum_xx, sum_xy):
    slope = sum_xy / sum_xx
    return slope, (sum_y - slope * sum_x) / n


# %% role="mistake" name="sum-for-mean"
# The slope is right, but the intercept is `n` times too large. The line passes through the point of
# the means, and you have put it through the point of the totals.
def line_from_totals(n, sum_x, sum_y, sum_xx, sum_xy):
    slope = (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2)
    return slope, sum_y - slope * sum_x


# %% role="mistake" name="intercept-first"
# Both numbers are right, but they are in each other's places. `solve` returns the unknowns in the
# order of your columns, and the exercise wants the slope first.
def line_from_totals(n, sum_x, sum_y, sum_xx, sum_xy):
    return np.linalg.solve([[n, sum_x], [sum_x, sum_xx]], [sum_y, sum_xy])


# %% [markdown] exercise="tally" points=3 section="least-squares-rss-mse"
# ## 6. Mend a fit to a tally
#
# A shoe shop keeps a tally instead of a list. One row says "12 customers were 170 cm tall and took
# size 40". `fit_tally(x, y, counts)` takes three one-dimensional arrays, the last of whole numbers.
# It should return the `slope, intercept` that least squares would find on the full list, with one
# row for every customer.
#
# Its author had a good idea: multiply a row by some factor, and its error is multiplied too, so it
# counts for more in the RSS. But the idea is carried out wrongly in **two** ways. Mend both.


# %% role="starter"
def fit_tally(x, y, counts):
    factors = counts
    design = np.column_stack([np.ones(len(x)), factors * x])
    intercept, slope = np.linalg.lstsq(design, factors * y)[0]
    return slope, intercept


# %% role="answer"
def fit_tally(x, y, counts):
    ### BEGIN SOLUTION
    factors = np.sqrt(counts)
    design = np.column_stack([factors, factors * x])
    intercept, slope = np.linalg.lstsq(design, factors * y)[0]
    return slope, intercept
    ### END SOLUTION


# %% role="test"
@check.exercise("tally")
def _(observe):
    import numpy as np

    heights, sizes = np.array([155.0, 162, 170, 178, 191]), np.array([38.0, 37, 40, 43, 44])
    slope, intercept = fit_tally(heights, sizes, np.array([1, 7, 12, 9, 2]))
    observe("the slope", slope)
    observe("the intercept", intercept)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(46)
    x, y = rng.normal(4, 2, size=(2, 10))
    slope, intercept = fit_tally(x, x + y, rng.integers(1, 30, size=10))
    observe("the slope for another tally", slope)
    observe("the intercept for another tally", intercept)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# A row that stands for 9 customers should add its squared error to the RSS 9 times. If you multiply
# its error by 9, how many times does it add?

# %% [markdown] role="hint"
# A row's error is `y - w * x - b * 1`. To multiply that by a factor, how many of its three terms
# must be multiplied? You can test a mend against `np.repeat(x, counts)`, which makes the full list.

# %% [markdown] role="reasoning"
# The RSS squares each error, so the factor must be the square root of the count. And the intercept
# is a weight like any other, so its column of ones is multiplied with the rest of the row. This is
# called weighted least squares, and `LinearRegression` does it if you give `fit` a `sample_weight`.


# %% role="alternative"
def fit_tally(x, y, counts):
    model = LinearRegression().fit(np.repeat(x, counts).reshape(-1, 1), np.repeat(y, counts))
    return model.coef_[0], model.intercept_


# %% role="mistake" name="counts-squared"
# One fault is mended: the whole row is multiplied. But the RSS squares your factor along with the
# error, so a row of 12 customers now counts as 144.
def fit_tally(x, y, counts):
    return np.linalg.lstsq(np.column_stack([counts * x, counts]), counts * y)[0]


# %% role="mistake" name="ones-not-weighted"
# One fault is mended: the factors are right. But they reach only a part of each row of the design
# matrix, so the intercept's share of the error is left out.
def fit_tally(x, y, counts):
    factors = np.sqrt(counts)
    return np.linalg.lstsq(np.column_stack([factors * x, np.ones(len(x))]), factors * y)[0]


# %% role="mistake" name="counts-ignored"
# The counts no longer play any part, so a lone customer pulls on the line as hard as twelve do.
def fit_tally(x, y, counts):
    return np.polyfit(x, y, 1)


# %% [markdown] exercise="two-questions" points=3 section="least-squares-robust"
# ## 7. Two questions, two losses
#
# A bicycle shop has records of its repairs. Most go smoothly, but now and then a seized bolt adds
# hours. Those records are true, and it will happen again. For next week's jobs, the shop wants:
#
# 1. a time to tell each customer, such that about half of such jobs finish sooner and half later;
# 2. the total hours of work to plan for, right on average over many weeks.
#
# Write `plan(X, hours, X_next)`. `X` and `X_next` are two-dimensional arrays of features, for past
# and coming jobs, and `hours` holds the past times. Answer each question with a linear model fitted
# to all the past jobs, with no penalty, under the loss that suits the question. Return a pair: an
# array with the time to tell each customer, and the total as one number. Use scikit-learn's models,
# because a general-purpose optimizer can stop short of the lowest cost.
#
# Then try it on the records below. How many hours short would the shop be if it planned its week by
# adding up what it told the customers?

# %% role="given"
rng = np.random.default_rng(7)
parts_to_replace = rng.integers(1, 7, size=(141, 1))
seized = rng.random(141) < 0.15
times = 0.5 + 0.4 * parts_to_replace[:, 0] + rng.normal(0, 0.15, size=141) + 4 * seized
X, hours, X_next = parts_to_replace[:121], times[:121], parts_to_replace[121:]


# %% role="answer"
def plan(X, hours, X_next):
    ### BEGIN SOLUTION
    median_model = QuantileRegressor(quantile=0.5, alpha=0).fit(X, hours)
    mean_model = LinearRegression().fit(X, hours)
    return median_model.predict(X_next), mean_model.predict(X_next).sum()
    ### END SOLUTION


# %% role="test"
@check.exercise("two-questions")
def _(observe):
    import numpy as np

    def repairs(seed, rates):
        rng = np.random.default_rng(seed)
        X = rng.uniform(1, 6, size=(66, len(rates)))
        hours = 0.5 + X @ rates + rng.normal(0, 0.3, size=66) + 4 * (rng.random(66) < 0.2)
        return X[:61], hours[:61], X[61:]

    told, total = plan(*repairs(0, [0.4]))
    observe("the array of times to tell the customers", told, rtol=1e-3)
    observe("the total to plan for", total)
    ### BEGIN HIDDEN TESTS
    told, total = plan(*repairs(47, [0.7, 0.2]))
    observe("the array of times at another shop", told, rtol=1e-3)
    observe("the total at another shop", total)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Each loss aims at some summary of the times. Which summary has half of the jobs on either side?
# Which one, multiplied by the number of jobs, gives their total?

# %% [markdown] role="hint"
# You need two models from the chapter's last section. One of them applies a penalty unless you tell
# it not to.

# %% [markdown] role="reasoning"
# "Half sooner, half later" is the median, which absolute loss aims at. Medians do not add up: they
# leave out the seized bolts, and the mechanics still have to work those hours. Means do add up, so
# the total comes from squared loss. Neither model is better, as they answer different questions.


# %% role="alternative"
def plan(X, hours, X_next):
    center = X.mean(axis=0)
    told = QuantileRegressor(alpha=0).fit(X - center, hours).predict(X_next - center)
    weights = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), hours)[0]
    return list(told), X_next.sum(axis=0) @ weights[:-1] + len(X_next) * weights[-1]


# %% role="mistake" name="medians-added-up"
# Your total adds up predictions from a robust fit, which all but ignores the seized bolts. They
# still take real hours, so the shop would run short week after week.
def plan(X, hours, X_next):
    told = QuantileRegressor(alpha=0).fit(X, hours).predict(X_next)
    return told, told.sum()


# %% role="mistake" name="mean-for-median"
# The customers' times come from least squares, which aims at the mean. The rare long jobs pull that
# up, so far more than half of the repairs would finish sooner than you said.
def plan(X, hours, X_next):
    told = LinearRegression().fit(X, hours).predict(X_next)
    return told, told.sum()


# %% role="mistake" name="huber-for-median"
# Huber loss is robust, but it is a blend, and aims somewhere between the mean and the median. Only
# one loss puts half of the jobs on each side.
def plan(X, hours, X_next):
    told = HuberRegressor().fit(X, hours).predict(X_next)
    return told, LinearRegression().fit(X, hours).predict(X_next).sum()


# %% role="mistake" name="penalty-left-on"
# Every customer is told the same time. `QuantileRegressor` has a penalty that is on by default, and
# here it has flattened the line.
def plan(X, hours, X_next):
    told = QuantileRegressor().fit(X, hours).predict(X_next)
    return told, LinearRegression().fit(X, hours).predict(X_next).sum()


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="same-winner" section="least-squares-rss-mse"
# ### Question 1
#
# Four people fit a line to the same rows, each by minimizing a different cost. Whose line can differ
# from the other three?
#
# - **a.** The one who minimizes the MAE.
# - **b.** The one who minimizes half of the MSE.
# - **c.** The one who minimizes the RSS.
# - **d.** The one who minimizes the square root of the MSE.

# %% [markdown] role="key" answer="a"
# - **a.** It changes the loss of each row, and so how the rows are traded against each other. The
#   other three costs all rank lines as the MSE does.
# - **b.** Halving lowers the whole surface, and its lowest point stays over the same spot.
# - **c.** The RSS is the MSE times the number of rows. Multiplying every line's score by one number
#   leaves their order alone.
# - **d.** This root is taken after the averaging, so it does not undo the squares. A smaller MSE
#   always has a smaller root.

# %% [markdown] quiz="same-contour" section="least-squares-surface"
# ### Question 2
#
# On a contour map of the MSE over slope and intercept, two points lie on the same ring. What do they
# stand for?
#
# - **a.** Two hollows, in either of which a search could get stuck.
# - **b.** Two rows of data with errors of the same size.
# - **c.** Two lines that make the same predictions.
# - **d.** Two different lines with the same MSE.

# %% [markdown] role="key" answer="d"
# - **a.** This surface is convex. From any point on a ring, you can walk downhill to the bottom.
# - **b.** No row appears on this map. Look at what its two axes measure.
# - **c.** The points differ in slope or intercept, so their predictions differ. A ring keeps
#   something else the same.
# - **d.** Each point is a whole line, and a ring joins lines of equal cost. They may earn that cost
#   by missing quite different rows.

# %% [markdown] quiz="spot-the-fit" section="least-squares-normal-equations"
# ### Question 3
#
# Three rows have $x = 1, 2, 3$. Which of these could be the errors, in that order, of their
# least-squares line with an intercept?
#
# - **a.** −1, 0, +1
# - **b.** +1, +1, +1
# - **c.** +1, −2, +1
# - **d.** +2, −1, 0

# %% [markdown] role="key" answer="c"
# - **a.** These add up to zero, but they rise with x, so a steeper line would do better. There are
#   two conditions to meet.
# - **b.** Every point lies above this line, so raising it would do better.
# - **c.** They add up to zero, and so do 1 × 1, 2 × −2 and 3 × 1. Neither a shift nor a tilt can
#   help.
# - **d.** Multiplied by x these add up to zero, but on their own they do not, so a shift would help.

# %% [markdown] quiz="size-of-the-system" section="least-squares-matrix"
# ### Question 4
#
# You fit a linear model with an intercept to 10,000 rows and 6 features. How many normal equations
# are there?
#
# - **a.** 6
# - **b.** 7
# - **c.** 2
# - **d.** 10,000

# %% [markdown] role="key" answer="b"
# - **a.** That gives each feature an equation, but the design matrix has a column that is not in
#   your table.
# - **b.** Each column of the design matrix gives one: six features, and the ones for the intercept.
# - **c.** One shift and one tilt are enough for one feature. This model can tilt in more directions.
# - **d.** An equation for each row would demand that every error be zero. The normal equations add
#   up over the rows.

# %% [markdown] quiz="pull" section="least-squares-robust"
# ### Question 5
#
# You fit with Huber loss and $\delta = 2$ minutes. One delivery lies 20 minutes above the fitted
# line. You change its time so that it lies 200 minutes above, and fit again with the same $\delta$.
# What happens to the line?
#
# - **a.** It moves ten times as far toward that delivery.
# - **b.** It moves away, since that delivery is now thrown out.
# - **c.** It stays where it was.
# - **d.** It moves a hundred times as far toward that delivery.

# %% [markdown] role="key" answer="c"
# - **a.** That is how a row pulls under squared loss. How steep is the Huber loss at 20, and at 200?
# - **b.** Huber loss never throws a row out. A far row goes on pulling.
# - **c.** Beyond the threshold the loss is a straight line, so the row pulls just as hard at 200 as
#   at 20. The cost goes up, but its lowest point does not move.
# - **d.** A squared loss would grow a hundredfold. But this row is far beyond the threshold at which
#   the squaring stops.

# %% [markdown] quiz="quiet-inverse" section="least-squares-lstsq"
# ### Question 6
#
# Two columns of a table are nearly, but not exactly, copies. You compute the weights with
# `np.linalg.inv`, and get no error or warning. What can you conclude?
#
# - **a.** The weights are accurate, or NumPy would have complained.
# - **b.** The weights may still have lost many digits to rounding.
# - **c.** The weights are exact, because they come from a closed form.
# - **d.** `lstsq` would have refused the table, so the inverse is safer.

# %% [markdown] role="key" answer="b"
# - **a.** NumPy complains only when it finds the matrix exactly singular. Nearly singular passes in
#   silence.
# - **b.** Nearly redundant columns use up digits, and forming the normal equations roughly doubles
#   the loss. Nothing announces it.
# - **c.** The formula is exact on paper. A computer carries it out with about 16 digits.
# - **d.** `lstsq` returns an answer even when two columns are exact copies.
