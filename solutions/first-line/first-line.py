# %% [markdown]
# # Your first line: exercises
#
# These go with the chapter *Your first line*. You will time a kettle, score and fit lines by hand,
# uncover a secret price list, mend a mover's quotes, and shop for a used car.
#
# Where you are asked for a function, the check calls it on data of its own. So work from the
# function's arguments, and `return` the result rather than printing it.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

# %% [markdown] exercise="kettle" points=2 section="first-line-fit"
# ## 1. How long will the kettle take?
#
# The table `boils` records seven uses of a kettle: the liters of water, and the seconds until it
# boiled. Fit a `LinearRegression` that predicts the time from the amount of water, and call it
# `kettle`. Then use it to store two numbers, unrounded:
#
# - `seconds_per_liter`, the extra time that each extra liter takes;
# - `seconds_for_teapot`, the predicted time for a teapot of 1.1 liters.

# %% role="given"
boils = pd.DataFrame(
    {
        "liters": [0.3, 0.5, 0.6, 0.9, 1.2, 1.4, 1.7],
        "seconds": [74, 101, 125, 166, 224, 249, 305],
    }
)

# %% role="answer"
### BEGIN SOLUTION
kettle = LinearRegression().fit(boils[["liters"]], boils["seconds"])
seconds_per_liter = kettle.coef_[0]
seconds_for_teapot = kettle.predict(pd.DataFrame({"liters": [1.1]}))[0]
### END SOLUTION


# %% role="test"
@check.exercise("kettle")
def _(observe):
    import numpy as np

    observe("`seconds_per_liter`", seconds_per_liter)
    observe("`seconds_for_teapot`", seconds_for_teapot)
    observe("whether `kettle` is a fitted model", hasattr(kettle, "coef_"))
    ### BEGIN HIDDEN TESTS
    predictions = np.array([[0.45], [1.55]]) @ np.ravel(kettle.coef_) + kettle.intercept_
    observe("what `kettle` predicts for other amounts", predictions)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Which column do you know before you switch the kettle on, and which do you want to find out? The
# first is the feature, and the second is the target.

# %% [markdown] role="hint"
# Both `fit` and `predict` want the features as a table, even for one column and one row. One of the
# two numbers needs no prediction: `fit` has already stored it.

# %% [markdown] role="reasoning"
# The slope is in target units per feature unit, so it is the seconds per liter. The prediction is
# 1.1 times that, plus the intercept. You can think of the intercept as the time that the kettle
# takes to warm itself, though we never boiled an empty one to find out.

# %% role="alternative"
kettle = LinearRegression()
kettle.fit(boils["liters"].to_numpy().reshape(-1, 1), boils[["seconds"]])
seconds_per_liter = kettle.predict([[2]]) - kettle.predict([[1]])
seconds_for_teapot = 1.1 * kettle.coef_ + kettle.intercept_

# %% role="mistake" name="one-dimensional-x"
# scikit-learn was given a bare column, list or number where it wants a table of features. Both
# `fit` and `predict` need rows and columns, even if there is only one of each. Print the shape of
# what you pass: it should hold two numbers.
kettle = LinearRegression().fit(boils["liters"], boils["seconds"])
seconds_per_liter = kettle.coef_[0]
seconds_for_teapot = kettle.predict([[1.1]])[0]

# %% role="mistake" name="one-dimensional-x"
kettle = LinearRegression().fit(boils[["liters"]].to_numpy(), boils["seconds"])
seconds_per_liter = kettle.coef_[0]
seconds_for_teapot = kettle.predict([1.1])[0]

# %% role="mistake" name="one-dimensional-x"
kettle = LinearRegression().fit(boils[["liters"]].to_numpy(), boils["seconds"])
seconds_per_liter = kettle.coef_[0]
seconds_for_teapot = kettle.predict(1.1)[0]

# %% role="mistake" name="feature-and-target-swapped"
# Your model predicts the liters from the seconds, so its slope is in liters per second. `fit` takes
# what you know first, and what you want to predict second.
kettle = LinearRegression().fit(boils[["seconds"]].to_numpy(), boils["liters"])
seconds_per_liter = kettle.coef_[0]
seconds_for_teapot = kettle.predict([[1.1]])[0]

# %% role="mistake" name="forgotten-intercept"
# Your teapot time is the slope times the liters, and nothing more. A line is two numbers, and the
# prediction needs both.
kettle = LinearRegression().fit(boils[["liters"]], boils["seconds"])
seconds_per_liter = kettle.coef_[0]
seconds_for_teapot = 1.1 * seconds_per_liter

# %% [markdown] exercise="score-a-line" points=2 section="first-line-residuals"
# ## 2. Score a rule of thumb
#
# Hikers like rules such as "12 minutes for each kilometer, plus 10 to get going". How good is such
# a rule on real walks?
#
# Write `score_line(slope, intercept, x, y)`. It takes the two numbers of a line, and two
# one-dimensional NumPy arrays: the feature and the actual targets. It returns a pair, as in
# `return first, second`:
#
# 1. an array with the line's residual on each row;
# 2. the line's mean squared error.


# %% role="answer"
def score_line(slope, intercept, x, y):
    ### BEGIN SOLUTION
    residuals = y - (slope * x + intercept)
    return residuals, np.mean(residuals**2)
    ### END SOLUTION


# %% role="test"
@check.exercise("score-a-line")
def _(observe):
    import numpy as np

    kilometers, minutes = np.array([2.0, 5.0, 8.0, 10.0]), np.array([31.0, 72.0, 115.0, 126.0])
    residuals, mse = score_line(12, 10, kilometers, minutes)
    observe("the array of residuals for four walks", residuals)
    observe("the MSE for four walks", mse)
    ### BEGIN HIDDEN TESTS
    x, y = np.random.default_rng(11).normal(5, 3, size=(2, 9))
    residuals, mse = score_line(-0.7, 6.5, x, y)
    observe("the array of residuals of another line", residuals)
    observe("the MSE of another line", mse)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Work out the predictions first, on a line of their own. Arithmetic on an array applies to every
# row at once.

# %% [markdown] role="hint"
# Test yourself on one walk: 2 km took 31 minutes. What does the rule predict? Is that walk above
# the line or below it, and which sign should its residual have?

# %% [markdown] role="reasoning"
# A residual is actual minus predicted, so a walk that beat the rule is negative. Squaring comes
# before averaging, or fast and slow walks would cancel. Averaging, unlike adding, lets you compare
# a score on four walks with a score on forty.


# %% role="alternative"
def score_line(slope, intercept, x, y):
    residuals = [y[row] - slope * x[row] - intercept for row in range(len(x))]
    return residuals, sum(miss * miss for miss in residuals) / len(residuals)


# %% role="mistake" name="flipped-residual"
# Every residual has the wrong sign, which the MSE cannot notice. A point above the line, where the
# truth is higher than the prediction, should have a positive residual.
def score_line(slope, intercept, x, y):
    residuals = slope * x + intercept - y
    return residuals, np.mean(residuals**2)


# %% role="mistake" name="forgotten-intercept"
# Your predictions leave out the intercept, so you have scored a line through zero.
def score_line(slope, intercept, x, y):
    residuals = y - slope * x
    return residuals, np.mean(residuals**2)


# %% role="mistake" name="missing-parentheses"
# The intercept was added to the residuals instead of being taken from them. The minus sign has to
# apply to the whole prediction.
def score_line(slope, intercept, x, y):
    residuals = y - slope * x + intercept
    return residuals, np.mean(residuals**2)


# %% role="mistake" name="sum-for-mean"
# The residuals are right, but you gave the total of their squares. A total grows with the number of
# rows, even if the line is no worse. The M in MSE stands for mean.
def score_line(slope, intercept, x, y):
    residuals = y - (slope * x + intercept)
    return residuals, np.sum(residuals**2)


# %% role="mistake" name="averaged-before-squaring"
# The residuals are right, but you averaged them before squaring. By then the high and low misses
# have already canceled.
def score_line(slope, intercept, x, y):
    residuals = y - (slope * x + intercept)
    return residuals, np.mean(residuals) ** 2


# %% [markdown] exercise="burn-out" points=2 section="first-line-by-hand"
# ## 3. When will the candle go out?
#
# You measure a burning candle now and then, with a shaky ruler. Write `burn_out(hours, heights)`,
# with NumPy alone. It takes two one-dimensional arrays: the times of the measurements, and the
# heights in centimeters. Find the least-squares line that predicts height from time, and return
# three numbers, in this order:
#
# 1. its slope;
# 2. its intercept;
# 3. the time, on the same clock as `hours`, at which the line reaches a height of zero.
#
# You may assume that the line runs downhill.


# %% role="answer"
def burn_out(hours, heights):
    ### BEGIN SOLUTION
    hours_from_mean = hours - hours.mean()
    heights_from_mean = heights - heights.mean()
    slope = np.sum(hours_from_mean * heights_from_mean) / np.sum(hours_from_mean**2)
    intercept = heights.mean() - slope * hours.mean()
    return slope, intercept, -intercept / slope
    ### END SOLUTION


# %% role="test"
@check.exercise("burn-out", without="sklearn")
def _(observe):
    import numpy as np

    hours, heights = np.array([1.0, 2.0, 3.5, 5.0, 6.0]), np.array([22.4, 19.1, 17.3, 13.0, 11.9])
    slope, intercept, end = burn_out(hours, heights)
    observe("the slope", slope)
    observe("the intercept", intercept)
    observe("the time at which the candle goes out", end)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(12)
    hours = rng.uniform(2, 14, size=12)
    heights = 31 - 1.3 * hours + rng.normal(0, 0.8, size=12)
    slope, intercept, end = burn_out(hours, heights)
    observe("the slope for another candle", slope)
    observe("the intercept for another candle", intercept)
    observe("the time at which another candle goes out", end)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# The formula for the slope works with each value's distance from its own mean. Once you have the
# slope, slide the line until it passes through the average measurement.

# %% [markdown] role="hint"
# The last number turns the line around: you know the prediction and want the feature. Write the
# line's equation on paper with 0 for the height, and solve it.

# %% [markdown] role="reasoning"
# The intercept is the height at hour 0, and the slope is the change in each hour, so the candle
# lasts for the intercept divided by the height lost in an hour. That is an extrapolation. It is a
# fair one for a straight candle, and would fail for one that widens toward its base.


# %% role="alternative"
def burn_out(hours, heights):
    slope, intercept = np.polyfit(hours, heights, 1)
    return [slope, intercept, hours.mean() - heights.mean() / slope]


# %% role="mistake" name="not-centered"
# The slope was computed from the raw times and heights. The formula wants their distances from
# their means: that is what lets a late, short measurement vote for downhill.
def burn_out(hours, heights):
    slope = np.sum(hours * heights) / np.sum(hours**2)
    intercept = heights.mean() - slope * hours.mean()
    return slope, intercept, -intercept / slope


# %% role="mistake" name="ruler-line"
# That line joins the first measurement to the last, and ignores the rest. The least-squares line
# listens to all of them.
def burn_out(hours, heights):
    slope = (heights[-1] - heights[0]) / (hours[-1] - hours[0])
    intercept = heights[0] - slope * hours[0]
    return slope, intercept, -intercept / slope


# %% role="mistake" name="lost-a-minus"
# The line is right, but your candle goes out before it was lit. The slope is negative, so watch the
# signs as you solve for the time.
def burn_out(hours, heights):
    slope, intercept = np.polyfit(hours, heights, 1)
    return slope, intercept, intercept / slope


# %% [markdown] exercise="secret-prices" points=2 section="first-line-many"
# ## 4. Uncover a secret price list
#
# A print shop's website will quote for any order, but does not show its prices. You know that it
# uses a linear model: a fixed fee, plus a price for each unit of each product. The next cell holds
# such a `quote` function, for posters, flyers and banners.
#
# Write `uncover(quote, n_products)`. `quote` takes a list of `n_products` quantities, which may be
# zero, and returns the exact cost of that order. Call it on any orders you like. Return a pair:
#
# 1. a list or array with the price of each product, in order;
# 2. the fixed fee.
#
# It must work for any shop, with any number of products.


# %% role="given"
def print_shop(order):
    return 4.5 * order[0] + 0.2 * order[1] + 38 * order[2] + 15


print_shop([2, 100, 0])


# %% role="answer"
def uncover(quote, n_products):
    ### BEGIN SOLUTION
    fee = quote([0] * n_products)
    prices = []
    for product in range(n_products):
        order = [0] * n_products
        order[product] = 1
        prices.append(quote(order) - fee)
    return prices, fee
    ### END SOLUTION


# %% role="test"
@check.exercise("secret-prices")
def _(observe):
    import numpy as np

    def shop(prices, fee):
        return lambda order: float(np.dot(order, prices) + fee)

    prices, fee = uncover(shop([4.5, 0.2, 38], 15), 3)
    observe("the print shop's price list", prices)
    observe("the print shop's fee", fee)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(13)
    for count in (1, 6):
        prices, fee = uncover(shop(rng.uniform(1, 20, size=count), rng.uniform(5, 50)), count)
        observe(f"another shop's price list (case {count})", prices)
        observe(f"another shop's fee (case {count})", fee)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# The fee is the model's intercept. For which order does a linear model return its intercept alone?

# %% [markdown] role="hint"
# A coefficient is the change in the prediction when one feature rises by one and the others stay
# put. Find two orders that differ in just that way. `[0] * 3` makes the list `[0, 0, 0]`.

# %% [markdown] role="reasoning"
# The empty order costs the intercept. Adding one unit of one product raises the quote by that
# product's coefficient. So a linear model with p features gives up all its secrets in p + 1
# questions, one for each parameter. Real data have noise, which is why fitting takes many more rows.


# %% role="alternative"
def uncover(quote, n_products):
    orders = np.random.default_rng(0).integers(0, 20, size=(5 * n_products, n_products))
    model = LinearRegression().fit(orders, [quote(list(order)) for order in orders])
    return model.coef_, model.intercept_


# %% role="mistake" name="forgotten-intercept"
# Each of your prices is too high by the same amount. The quote for a single poster pays for more
# than the poster.
def uncover(quote, n_products):
    return [quote(list(order)) for order in np.eye(n_products)], quote([0] * n_products)


# %% role="mistake" name="order-not-reset"
# The first price is right, but each later one includes those before it. Your trial order still
# holds the earlier products, so more than one feature differs from the empty order.
def uncover(quote, n_products):
    order = [0] * n_products
    fee, prices = quote(order), []
    for product in range(n_products):
        order[product] = 1
        prices.append(quote(order) - fee)
    return prices, fee


# %% [markdown] exercise="moving-quotes" points=2 section="first-line-column-order"
# ## 5. Mend the mover's quotes
#
# A moving company predicts the hours of a job from its past jobs. `past_jobs` is a DataFrame with
# the columns `"boxes"`, `"floors"`, `"km"` and `"hours"`. `new_jobs` comes from a web form. It has
# the three feature columns, in whatever order the form sent them.
#
# `quote_hours` should return one prediction for each new job, from the linear model with the lowest
# possible MSE on the past jobs. It runs without complaint, yet it has **two** faults. Mend both.
# The tables in the next cell let you see what it does now.

# %% role="given"
past_jobs = pd.DataFrame(
    {
        "boxes": [20, 45, 30, 80, 60, 15, 70],
        "floors": [0, 3, 1, 2, 4, 2, 0],
        "km": [5, 12, 40, 8, 25, 18, 30],
        "hours": [3.1, 6.2, 5.2, 7.3, 7.9, 4.1, 6.4],
    }
)
new_jobs = pd.DataFrame({"km": [10, 35], "boxes": [50, 25], "floors": [1, 3]})


# %% role="starter"
def quote_hours(past_jobs, new_jobs):
    features = ["boxes", "floors", "km"]
    model = LinearRegression(fit_intercept=False)
    model.fit(past_jobs[features].to_numpy(), past_jobs["hours"])
    return model.predict(new_jobs.to_numpy())


# %% role="answer"
def quote_hours(past_jobs, new_jobs):
    ### BEGIN SOLUTION
    features = ["boxes", "floors", "km"]
    model = LinearRegression().fit(past_jobs[features], past_jobs["hours"])
    return model.predict(new_jobs[features])
    ### END SOLUTION


# %% role="test"
@check.exercise("moving-quotes")
def _(observe):
    import numpy as np
    import pandas as pd

    def quotes(seed, form_order):
        rng = np.random.default_rng(seed)
        counts = rng.integers([10, 0, 2], [90, 5, 45], size=(23, 3))
        jobs = pd.DataFrame(counts, columns=["boxes", "floors", "km"])
        jobs["hours"] = 2 + counts @ [0.05, 0.5, 0.04] + rng.normal(0, 0.3, size=23)
        return np.ravel(quote_hours(jobs[:20].copy(), jobs[20:][form_order].copy()))

    observe("the array of hours for three new jobs", quotes(0, ["km", "boxes", "floors"]))
    observe("the array of hours from another form", quotes(1, ["floors", "boxes", "km"]))
    ### BEGIN HIDDEN TESTS
    observe("the array of hours for other jobs", quotes(14, ["km", "floors", "boxes"]))
    observe("the array of hours for yet other jobs", quotes(15, ["boxes", "km", "floors"]))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Call the function on the two tables. Are the hours believable beside those of similar past jobs?
# Print the array that `predict` receives, and say which number meets which coefficient.

# %% [markdown] role="hint"
# Even a tiny job takes time for parking and paperwork. Is this model able to learn that?

# %% [markdown] role="reasoning"
# `to_numpy` threw away the column names, so kilometers were priced as boxes and nothing complained.
# Selecting the columns by name puts them in the fitted order, and keeping the DataFrames lets
# scikit-learn check. The model was also pinned at zero, and a free intercept can only lower the MSE.


# %% role="alternative"
def quote_hours(past_jobs, new_jobs):
    model = LinearRegression().fit(past_jobs[new_jobs.columns], past_jobs["hours"])
    return new_jobs @ model.coef_ + model.intercept_


# %% role="mistake" name="reordered-columns"
# The fit is mended, but the new jobs still reach the model in a different column order from the
# past ones. The first coefficient multiplies the first column, whatever that column holds.
def quote_hours(past_jobs, new_jobs):
    features = ["boxes", "floors", "km"]
    model = LinearRegression().fit(past_jobs[features].to_numpy(), past_jobs["hours"])
    return model.predict(new_jobs.to_numpy())


# %% role="mistake" name="reordered-columns"
def quote_hours(past_jobs, new_jobs):
    features = ["km", "boxes", "floors"]
    model = LinearRegression().fit(past_jobs[features].to_numpy(), past_jobs["hours"])
    return model.predict(new_jobs.to_numpy())


# %% role="mistake" name="reordered-columns"
# Now that it can see the column names, scikit-learn has noticed that the new jobs have them in
# another order, and refuses. It will not rearrange them for you.
def quote_hours(past_jobs, new_jobs):
    model = LinearRegression().fit(past_jobs[["boxes", "floors", "km"]], past_jobs["hours"])
    return model.predict(new_jobs)


# %% role="mistake" name="forgotten-intercept"
# One fault is mended: the columns line up. But the model is still forced through zero, so it has to
# bend its slopes to cover the time that every job takes, however small.
def quote_hours(past_jobs, new_jobs):
    features = ["boxes", "floors", "km"]
    model = LinearRegression(fit_intercept=False).fit(past_jobs[features], past_jobs["hours"])
    return model.predict(new_jobs[features])


# %% [markdown] exercise="bargain" points=3 section="first-line-residuals"
# ## 6. Which car is the bargain?
#
# The cheapest car for sale is usually just the most worn out. A bargain is a car that costs much
# less than you would expect *for what it is*.
#
# Write `best_bargain(cars, features)`. `cars` is a DataFrame whose row labels name the cars. It has
# a column `"price"`, and `features` is a list of some of its other columns. Fit a linear model of
# price on those features, using every row. Return a pair:
#
# 1. the row label of the car whose price lies farthest **below** its prediction (there are no ties);
# 2. how many dollars below, as a positive number.
#
# Then try it on the cars below, with `["age"]` and with `["age", "km"]`. Why does the answer change,
# and which car would you go and see?

# %% role="given"
cars = pd.DataFrame(
    {
        "age": [2, 3, 3, 5, 6, 8, 9, 11],
        "km": [25_000, 160_000, 40_000, 60_000, 95_000, 70_000, 150_000, 140_000],
        "price": [21_300, 13_700, 21_100, 15_300, 14_400, 13_900, 9_000, 7_400],
    },
    index=["red", "black", "white", "green", "blue", "silver", "yellow", "brown"],
)


# %% role="answer"
def best_bargain(cars, features):
    ### BEGIN SOLUTION
    model = LinearRegression().fit(cars[features], cars["price"])
    residuals = cars["price"] - model.predict(cars[features])
    return residuals.idxmin(), -residuals.min()
    ### END SOLUTION


# %% role="test"
@check.exercise("bargain")
def _(observe):
    import numpy as np
    import pandas as pd

    def lot(seed):
        rng = np.random.default_rng(seed)
        specs = rng.uniform([1, 20_000, 60], [12, 180_000, 150], size=(15, 3))
        labels = [f"car {letter}" for letter in "ABCDEFGHIJKLMNO"]
        cars = pd.DataFrame(specs, index=labels, columns=["age", "km", "power"])
        cars["price"] = 21_000 + specs @ [-900, -0.05, 40] + rng.normal(0, 700, size=15)
        cars.loc["car D", "price"] += 6000
        return cars

    label, saving = best_bargain(lot(0), ["age", "km"])
    observe("the label of the bargain", label)
    observe("the saving", saving)
    ### BEGIN HIDDEN TESTS
    observe("the bargain on another lot", best_bargain(lot(16), ["power", "km", "age"]))
    observe("the bargain by one feature", best_bargain(lot(17), ["km"]))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# The prediction is what a car like this usually costs. Which number from the chapter compares the
# real price with that, and what sign does it have for a bargain?

# %% [markdown] role="hint"
# A column minus an array is still a Series, with the same row labels. Its `min` and `max` give a
# value, while `idxmin` and `idxmax` give the label at which that value sits.

# %% [markdown] role="reasoning"
# A bargain is the most negative residual. By age alone the black car looks like a steal, but it has
# been driven very far, and once the model knows that, the green one wins. A residual holds all that
# the features leave out, so go and see the green car, and look for rust.


# %% role="alternative"
def best_bargain(cars, features):
    X, prices = cars[features].to_numpy(), cars["price"].to_numpy()
    savings = LinearRegression().fit(X, prices).predict(X) - prices
    saving, label = max(zip(savings, cars.index, strict=True))
    return label, saving


# %% role="mistake" name="most-overpriced"
# You picked the car that is most overpriced. That happens if you take the largest residual, or the
# largest one regardless of sign. Which side of its prediction is a bargain on?
def best_bargain(cars, features):
    model = LinearRegression().fit(cars[features], cars["price"])
    residuals = cars["price"] - model.predict(cars[features])
    return residuals.idxmax(), residuals.max()


# %% role="mistake" name="kept-the-sign"
# The saving has a minus sign, because you returned the residual itself. The buyer wants to hear how
# many dollars she saves.
def best_bargain(cars, features):
    model = LinearRegression().fit(cars[features], cars["price"])
    residuals = cars["price"] - model.predict(cars[features])
    return residuals.idxmin(), residuals.min()


# %% role="mistake" name="position-for-label"
# You returned the car's position in the table. The buyer needs its row label.
def best_bargain(cars, features):
    model = LinearRegression().fit(cars[features], cars["price"])
    residuals = cars["price"] - model.predict(cars[features])
    return residuals.argmin(), -residuals.min()


# %% [markdown] exercise="know-your-limits" points=3 section="first-line-intercept"
# ## 7. A model that says "I don't know"
#
# A greenhouse predicts its tomato harvest from temperature and water. A linear model will happily
# promise a record crop at 90 degrees Celsius. Make one that refuses to extrapolate.
#
# Write `careful_predict(X, y, X_new)`. `X` and `X_new` are DataFrames with the same feature columns
# in the same order, and `y` holds the targets for `X`. Fit a linear model to `X` and `y`, and return
# an array with one number for each row of `X_new`:
#
# - the prediction, if **every** feature of that row lies within the range which that feature has in
#   `X`, ends included;
# - otherwise `np.nan`, which is NumPy's "not a number".


# %% role="answer"
def careful_predict(X, y, X_new):
    ### BEGIN SOLUTION
    predictions = LinearRegression().fit(X, y).predict(X_new)
    for name in X.columns:
        outside = (X_new[name] < X[name].min()) | (X_new[name] > X[name].max())
        predictions[outside] = np.nan
    return predictions
    ### END SOLUTION


# %% role="test"
@check.exercise("know-your-limits")
def _(observe):
    import numpy as np
    import pandas as pd

    X = pd.DataFrame({"celsius": [18, 20, 23, 25, 28], "liters": [4, 9, 5, 8, 6]})
    kilos = pd.Series([2.1, 3.4, 3.0, 4.0, 3.9])
    X_new = pd.DataFrame({"celsius": [22, 90, 21, 28, 5, 19], "liters": [7, 6, 1, 4, 30, 12]})
    observe("the array of predictions for six greenhouses", careful_predict(X, kilos, X_new))
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(18)
    rows = pd.DataFrame(rng.normal([50, 0, 7], [9, 2, 1], size=(30, 3)), columns=["a", "b", "c"])
    y = pd.Series(rng.normal(size=10)) + rows["b"][:10]
    predictions = careful_predict(rows[:10].copy(), y, rows[5:].reset_index(drop=True))
    observe("the array of predictions with three features", predictions)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Predict every row first. Then go through the features one at a time, and cross out the rows that
# this feature rules out.

# %% [markdown] role="hint"
# Comparing a column with a number gives a True or False for each row, and `values[those] = np.nan`
# changes just the True ones. Two plain loops, over rows and over columns, work as well.

# %% [markdown] role="reasoning"
# Each feature has its own range, which comes from the rows that the model learned from, and one
# unfamiliar feature is enough to leave it. This guard is a first defense only: a row can be within
# every range and still be a combination that was never seen, such as very hot and very dry.


# %% role="alternative"
def careful_predict(X, y, X_new):
    familiar = (X_new.ge(X.min()) & X_new.le(X.max())).all(axis=1)
    return pd.Series(LinearRegression().fit(X, y).predict(X_new)).where(familiar)


# %% role="mistake" name="any-for-all"
# You refuse a row only when all of its features are out of range. One is enough: 90 degrees is an
# extrapolation however ordinary the watering is.
def careful_predict(X, y, X_new):
    familiar = (X_new.ge(X.min()) & X_new.le(X.max())).any(axis=1)
    return np.where(familiar, LinearRegression().fit(X, y).predict(X_new), np.nan)


# %% role="mistake" name="one-side-only"
# You refuse values that are too high, but accept those that are too low. The data run out at both
# ends.
def careful_predict(X, y, X_new):
    familiar = X_new.le(X.max()).all(axis=1)
    return np.where(familiar, LinearRegression().fit(X, y).predict(X_new), np.nan)


# %% role="mistake" name="ends-left-out"
# You refuse a value that equals the smallest or largest in `X`. The model has seen that very value,
# so it is no extrapolation.
def careful_predict(X, y, X_new):
    familiar = (X_new.gt(X.min()) & X_new.lt(X.max())).all(axis=1)
    return np.where(familiar, LinearRegression().fit(X, y).predict(X_new), np.nan)


# %% role="mistake" name="last-feature-only"
# Only the last feature decides which rows you refuse. Each turn of your loop may be overwriting the
# verdict of the one before.
def careful_predict(X, y, X_new):
    for name in X.columns:
        familiar = X_new[name].between(X[name].min(), X[name].max())
    return np.where(familiar, LinearRegression().fit(X, y).predict(X_new), np.nan)


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="target-decides" section="first-line-regression"
# ### Question 1
#
# One model predicts a dog's weight from its breed. Another predicts a dog's breed from its weight
# and height. Which is a regression?
#
# - **a.** Both, because both involve a weight.
# - **b.** Only the first.
# - **c.** Only the second.
# - **d.** Neither, because a breed is not a number.

# %% [markdown] role="key" answer="b"
# - **a.** Having an amount somewhere in the table is not enough. Look at what each model has to
#   give as its answer.
# - **b.** The target decides. A weight is an amount and a breed is a kind, whatever they are
#   predicted from.
# - **c.** That model's features are amounts, but features do not decide the kind of problem. Can you
#   subtract one of its answers from another?
# - **d.** A kind makes a problem classification only when it is the thing being predicted.

# %% [markdown] quiz="read-the-slope" section="first-line-slope"
# ### Question 2
#
# A line for a phone's battery says: percent left = −8 × hours of use + 96. What does the −8 mean?
#
# - **a.** The model guesses 8 points too low on average.
# - **b.** The phone uses up one point of charge every 8 hours.
# - **c.** Each hour takes away 8% of whatever charge was left.
# - **d.** Each hour lowers the prediction by 8 points.

# %% [markdown] role="key" answer="d"
# - **a.** That would be a statement about the residuals. The equation alone says nothing of how far
#   the real values lie from the line.
# - **b.** That has the units upside down. A slope is in target units per feature unit.
# - **c.** Then the drop would shrink from hour to hour, and the graph would curve. Compare the
#   predictions at 0, 1 and 2 hours.
# - **d.** The slope is the change in the prediction for one more unit of the feature, and it is the
#   same all along the line.

# %% [markdown] quiz="shapes" section="first-line-shapes"
# ### Question 3
#
# You fit a `LinearRegression` to 200 rows with 3 features, and then call `predict` on 5 new rows.
# How many numbers are in `coef_`, and how many does `predict` return?
#
# - **a.** 3 and 5.
# - **b.** 4 and 5.
# - **c.** 200 and 5.
# - **d.** 3 and 15.

# %% [markdown] role="key" answer="a"
# - **a.** There is one coefficient for each feature, and one prediction for each row.
# - **b.** The model does have four parameters, but the intercept is stored under a name of its own.
# - **c.** The rows are used to choose the coefficients, but get none of their own. Every row is
#   priced by the same rule.
# - **d.** A row's features are multiplied by their coefficients and then added up, so they do not
#   come back separately.

# %% [markdown] quiz="average-point" section="first-line-by-hand"
# ### Question 4
#
# In a class, the mean time spent studying is 6 hours and the mean score is 70. The least-squares
# line of score against hours has a slope of 4. What does it predict for 8 hours?
#
# - **a.** 32.
# - **b.** 102.
# - **c.** 78.
# - **d.** You cannot tell without the individual scores.

# %% [markdown] role="key" answer="c"
# - **a.** That is the slope times the hours, with no intercept.
# - **b.** That treats 70 as the intercept, the prediction for no study at all. At how many hours
#   does the line really predict 70?
# - **c.** The line passes through the average student, at 6 hours and 70 points. Two more hours add
#   8 points.
# - **d.** A slope and one point are enough to fix a line, and there is one point that a
#   least-squares line always passes through.

# %% [markdown] quiz="dice-feature" section="first-line-compare"
# ### Question 5
#
# You roll a die for each of 12 apartments, add the rolls as a new feature, and fit again. The MSE on
# those 12 apartments falls a little. What have you learned?
#
# - **a.** The rolls hold a little real information about rent.
# - **b.** Nothing: even a useless feature usually does that.
# - **c.** There is a bug, since a useless feature must raise the MSE.
# - **d.** The new model will be a little better on other apartments.

# %% [markdown] role="key" answer="b"
# - **a.** A die knows nothing about rent. Among 12 rows, some chance pattern is almost sure to turn
#   up.
# - **b.** The fit could keep its old MSE with a coefficient of zero, and any fluke lets it do
#   better. A fall on the fitted rows is no evidence.
# - **c.** The fit is free to give the new feature a coefficient of zero. What would the MSE be then?
# - **d.** Other apartments get fresh rolls, which will not repeat the pattern that the model found.

# %% [markdown] quiz="pattern-in-residuals" section="first-line-many"
# ### Question 6
#
# A model predicts a café's sales from its opening hours. Its residuals are mostly positive on cold
# days and mostly negative on warm ones. What does that suggest?
#
# - **a.** It guesses too high on cold days, and temperature would help as a feature.
# - **b.** Its intercept is too low, and raising it would remove the pattern.
# - **c.** It guesses too low on cold days, and temperature would help as a feature.
# - **d.** Nothing is left to learn, since the positive and negative residuals balance.

# %% [markdown] role="key" answer="c"
# - **a.** Check the direction. A residual is actual minus predicted, so which is larger when it is
#   positive?
# - **b.** The intercept moves every prediction by the same amount. What helped one kind of day would
#   hurt the other.
# - **c.** Positive residuals are sales above the prediction. The misses follow the temperature, so a
#   model that knew it could shrink them.
# - **d.** They balance overall, yet you could guess the sign of a miss from the weather. Whatever
#   you can guess, a model could learn.
