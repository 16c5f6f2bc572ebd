# %% [markdown]
# # Metrics: exercises
#
# These go with the chapter *Metrics: how wrong is the model?* You will write a scorecard, combine
# scores without the rows, size up a faulty thermometer, mend a report, judge forecasts by their
# cost, and use the bootstrap to decide whether a new model has earned its place.

# %% role="setup"
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import (
    get_scorer,
    mean_absolute_error,
    mean_absolute_percentage_error,
    mean_squared_error,
    median_absolute_error,
    r2_score,
    root_mean_squared_error,
)

# %% [markdown] exercise="scorecard" points=2 section="metrics-choosing"
# ## 1. The right metric for each question
#
# A water company forecasts each household's use, and its managers ask five questions. Write
# `scorecard(actual, predicted)`. It takes two one-dimensional arrays, the first all positive, and
# returns a dict that answers each question with one of the chapter's metrics, unrounded.
#
# | Key | Question |
# |---|---|
# | `"average"` | By how many liters do we miss, on average? |
# | `"typical"` | Half of our misses are smaller than how many liters? |
# | `"strict"` | What is our error in liters, if large misses count extra, as in least squares? |
# | `"percent"` | By what percentage of a household's true use do we miss, on average? (30 for 30%.) |
# | `"explained"` | What share of the squared error of guessing the mean do we remove? (1 for all.) |


# %% role="answer"
def scorecard(actual, predicted):
    ### BEGIN SOLUTION
    return {
        "average": mean_absolute_error(actual, predicted),
        "typical": median_absolute_error(actual, predicted),
        "strict": root_mean_squared_error(actual, predicted),
        "percent": 100 * mean_absolute_percentage_error(actual, predicted),
        "explained": r2_score(actual, predicted),
    }
    ### END SOLUTION


# %% role="test"
@check.exercise("scorecard")
def _(observe):
    import numpy as np

    actual = np.array([120.0, 340, 210, 95, 480, 260, 150])
    card = scorecard(actual, np.array([140.0, 310, 215, 130, 350, 250, 165]))
    keys = ["average", "typical", "strict", "percent", "explained"]
    observe("the list of keys that are missing", [key for key in keys if key not in card])
    for key in keys:
        observe(f'the answer under `"{key}"`', card[key])
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(51)
    actual = rng.uniform(80, 500, size=40)
    card = scorecard(actual, 0.6 * actual + rng.normal(120, 50, size=40))
    for key in keys:
        observe(f'the answer under `"{key}"` for other households', card[key])
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# The set-up cell imports a function for each question, and a few that you do not need. Go by the
# unit: three of the answers are in liters.

# %% [markdown] role="hint"
# Two of the five functions divide by something that they take from their first argument. One of
# those two also returns its answer on a different scale from the one that the managers want.

# %% [markdown] role="reasoning"
# The mean, the median and the root mean square of the misses are all in liters, and differ in how
# much say they give to the worst households. The percentage and R² both divide by something from the
# true values, so for them the order of the arguments matters.


# %% role="alternative"
def scorecard(actual, predicted):
    misses = pd.Series(np.abs(predicted - actual))
    mse = (misses**2).mean()
    liters = {"strict": mse**0.5, "typical": misses.median(), "average": misses.mean()}
    return dict(liters, explained=1 - mse / actual.var(), percent=(100 * misses / actual).mean())


# %% role="mistake" name="mse-for-rmse"
# Your `"strict"` answer is in squared liters. One more step brings it back to liters.
def scorecard(actual, predicted):
    return {
        "average": mean_absolute_error(actual, predicted),
        "typical": median_absolute_error(actual, predicted),
        "strict": mean_squared_error(actual, predicted),
        "percent": 100 * mean_absolute_percentage_error(actual, predicted),
        "explained": r2_score(actual, predicted),
    }


# %% role="mistake" name="swapped-r2"
# The arguments of `r2_score` are swapped, so it measures your errors against the spread of the
# forecasts. The true values come first. Check your other calls too: the percentage also cares.
def scorecard(actual, predicted):
    return {
        "average": mean_absolute_error(actual, predicted),
        "typical": median_absolute_error(actual, predicted),
        "strict": root_mean_squared_error(actual, predicted),
        "percent": 100 * mean_absolute_percentage_error(actual, predicted),
        "explained": r2_score(predicted, actual),
    }


# %% role="mistake" name="fraction-for-percent"
# Your `"percent"` answer is a fraction. Despite its name, `mean_absolute_percentage_error` returns
# 0.3 for 30%.
def scorecard(actual, predicted):
    return {
        "average": mean_absolute_error(actual, predicted),
        "typical": median_absolute_error(actual, predicted),
        "strict": root_mean_squared_error(actual, predicted),
        "percent": mean_absolute_percentage_error(actual, predicted),
        "explained": r2_score(actual, predicted),
    }


# %% role="mistake" name="rmse-as-average"
# You gave the RMSE as the average miss. It is often called that, but it leans toward the largest
# misses, and is above their average unless all are the same size.
def scorecard(actual, predicted):
    return {
        "average": root_mean_squared_error(actual, predicted),
        "typical": median_absolute_error(actual, predicted),
        "strict": root_mean_squared_error(actual, predicted),
        "percent": 100 * mean_absolute_percentage_error(actual, predicted),
        "explained": r2_score(actual, predicted),
    }


# %% [markdown] exercise="combine" points=2 section="metrics-mae-rmse"
# ## 2. One score from many reports
#
# Several hospitals have tested the same model of recovery time. They may not share their patients'
# records, so each sends only its number of patients, its MAE and its RMSE, in days.
#
# Write `combine(counts, maes, rmses)`. It takes three one-dimensional arrays, with one entry for each
# hospital. Return the pair `mae, rmse` that you would get by scoring all the patients together. Both
# can be recovered exactly.


# %% role="answer"
def combine(counts, maes, rmses):
    ### BEGIN SOLUTION
    total_absolute = np.sum(counts * maes)
    total_squared = np.sum(counts * rmses**2)
    return total_absolute / counts.sum(), np.sqrt(total_squared / counts.sum())
    ### END SOLUTION


# %% role="test"
@check.exercise("combine")
def _(observe):
    import numpy as np

    counts = np.array([200, 50, 10])
    mae, rmse = combine(counts, np.array([2.0, 3.0, 6.5]), np.array([2.5, 4.0, 11.0]))
    observe("the overall MAE", mae)
    observe("the overall RMSE", rmse)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(52)
    maes = rng.uniform(0.2, 4, size=7)
    mae, rmse = combine(rng.integers(5, 400, size=7), maes, maes * rng.uniform(1.1, 2, size=7))
    observe("the overall MAE of other hospitals", mae)
    observe("the overall RMSE of other hospitals", rmse)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Totals can be added across hospitals, while averages cannot. If 50 patients have an MAE of 3 days,
# what do their misses add up to?

# %% [markdown] role="hint"
# The name RMSE is a recipe. Undo its steps, last step first, until you reach a total. Then add up
# the hospitals, and do the steps again.

# %% [markdown] role="reasoning"
# Each metric is built on a sum over rows, so we recover the sums, add them, and divide by all the
# patients. For RMSE the root has to come off first, as it is the squared errors that add. You will
# need the same care when a model is scored in batches of different sizes.


# %% role="alternative"
def combine(counts, maes, rmses):
    stand_ins = np.repeat(rmses, counts)
    return np.average(maes, weights=counts), root_mean_squared_error(stand_ins, 0 * stand_ins)


# %% role="mistake" name="sizes-ignored"
# Each hospital gets the same say, whether it has 10 patients or 200. In the overall score it is each
# patient who gets the same say.
def combine(counts, maes, rmses):
    return maes.mean(), np.sqrt(np.mean(rmses**2))


# %% role="mistake" name="sizes-ignored"
def combine(counts, maes, rmses):
    return maes.mean(), rmses.mean()


# %% role="mistake" name="averaged-the-roots"
# The MAE is right, but you averaged the RMSEs in the same way, which comes out too low. An RMSE is
# the root of an average, and it is what lies under the root that can be combined.
def combine(counts, maes, rmses):
    return np.average(maes, weights=counts), np.average(rmses, weights=counts)


# %% role="mistake" name="mse-for-rmse"
# The second number is the overall MSE, in squared days. You took the root off, and have not put it
# back.
def combine(counts, maes, rmses):
    return np.average(maes, weights=counts), np.average(rmses**2, weights=counts)


# %% role="mistake" name="sum-for-mean"
# You have recovered the totals, but have not shared them out over the patients, so your scores grow
# with the size of the study.
def combine(counts, maes, rmses):
    return np.sum(counts * maes), np.sqrt(np.sum(counts * rmses**2))


# %% [markdown] exercise="thermometer" points=2 section="metrics-correlation"
# ## 3. Can this thermometer be saved?
#
# A cheap thermometer is sold with the boast "correlates 0.99 with the true temperature". Treat its
# readings as predictions, and see what that is worth.
#
# Write `three_scores(actual, readings)`. It takes two one-dimensional arrays, and returns the $R^2$,
# against `actual`, of three sets of predictions, in this order:
#
# 1. the readings as they are;
# 2. the readings plus the one constant that makes their MSE lowest;
# 3. the readings put through the straight line, `w * readings + b`, that makes their MSE lowest.
#
# Then try it on the arrays below. Which of your three scores is the squared correlation? So what
# does the boast promise, and what does it not?

# %% role="given"
actual = np.array([4.0, 9, 13, 18, 21, 26, 30])
readings = np.array([13.1, 17.6, 26.0, 30.2, 37.9, 41.5, 49.8])


# %% role="answer"
def three_scores(actual, readings):
    ### BEGIN SOLUTION
    shifted = readings + np.mean(actual - readings)
    X = readings.reshape(-1, 1)
    corrected = LinearRegression().fit(X, actual).predict(X)
    return r2_score(actual, readings), r2_score(actual, shifted), r2_score(actual, corrected)
    ### END SOLUTION


# %% role="test"
@check.exercise("thermometer")
def _(observe):
    import numpy as np

    actual = np.array([4.0, 9, 13, 18, 21, 26, 30])
    readings = np.array([13.1, 17.6, 26.0, 30.2, 37.9, 41.5, 49.8])
    raw, shifted, corrected = three_scores(actual, readings)
    observe("the R² of the readings as they are", raw)
    observe("the R² after the best shift", shifted)
    observe("the R² after the best straight line", corrected)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(53)
    actual = rng.uniform(-5, 35, size=25)
    raw, shifted, corrected = three_scores(actual, 0.5 * actual - rng.exponential(4, size=25))
    observe("the R² of another thermometer as it is", raw)
    observe("the R² of another thermometer after a shift", shifted)
    observe("the R² of another thermometer after a straight line", corrected)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Make the three arrays of predictions first, and score them all alike. For the shift, recall what
# the errors add up to when no shift can lower the MSE any further.

# %% [markdown] role="hint"
# Finding the best straight line is a job that you know. The readings are what you have, and the
# actual temperature is what you want to predict.

# %% [markdown] role="reasoning"
# The third score is the squared correlation. So a correlation tells you how good the predictions
# could be after the best straight-line repair, and R² tells you how good they are now. The repair
# was fitted to these very rows, so confirm it on fresh ones before you rely on it.


# %% role="alternative"
def three_scores(actual, readings):
    errors = actual - readings
    raw, shifted = 1 - np.array([np.mean(errors**2), errors.var()]) / actual.var()
    return [raw, shifted, np.corrcoef(actual, readings)[0, 1] ** 2]


# %% role="mistake" name="squared-correlation"
# All three of your scores are the same, because they are squared correlations. A correlation
# overlooks the very faults that this thermometer has. R² is built from the errors themselves.
def three_scores(actual, readings):
    return [np.corrcoef(actual, readings)[0, 1] ** 2] * 3


# %% role="mistake" name="swapped-r2"
# The arguments of `r2_score` are swapped, so the errors are measured against the spread of the
# readings. A thermometer that exaggerates would flatter itself. The truth comes first.
def three_scores(actual, readings):
    shifted = readings + np.mean(actual - readings)
    corrected = np.polyval(np.polyfit(readings, actual, 1), readings)
    return [r2_score(version, actual) for version in (readings, shifted, corrected)]


# %% role="mistake" name="shifted-the-wrong-way"
# Your shift has the right size but the wrong direction, so it doubles the thermometer's bias. If the
# readings run too high, should the constant be positive or negative?
def three_scores(actual, readings):
    shifted = readings - np.mean(actual - readings)
    corrected = np.polyval(np.polyfit(readings, actual, 1), readings)
    return [r2_score(actual, version) for version in (readings, shifted, corrected)]


# %% role="mistake" name="median-for-mean"
# You shifted by the median error, as the chapter did to improve the MAE. Here the aim is the lowest
# MSE, which has another best constant.
def three_scores(actual, readings):
    shifted = readings + np.median(actual - readings)
    corrected = np.polyval(np.polyfit(readings, actual, 1), readings)
    return [r2_score(actual, version) for version in (readings, shifted, corrected)]


# %% role="mistake" name="one-dimensional-x"
# scikit-learn wants the features as a table, even when there is only one. The readings are a flat
# array, so they have to be made into a column first.
def three_scores(actual, readings):
    return LinearRegression().fit(readings, actual).score(readings, actual)


# %% [markdown] exercise="car-report" points=3 section="metrics-score"
# ## 4. Mend a report
#
# A model predicts the prices of used cars in **thousands of dollars**, the unit of `y_train` and
# `y_test`. `report` should say how well it does on cars that it has not seen: the MAE in dollars,
# the RMSE in dollars, and $R^2$, in that order.
#
# It runs without complaint, yet **each of the three** numbers is wrong. Mend them.


# %% role="starter"
def report(X_train, X_test, y_train, y_test):
    model = LinearRegression().fit(X_train, y_train)
    mae = 1000 * get_scorer("neg_mean_absolute_error")(model, X_test, y_test)
    rmse = 1000 * mean_squared_error(y_test, model.predict(X_test))
    r2 = model.score(X_train, y_train)
    return mae, rmse, r2


# %% role="answer"
def report(X_train, X_test, y_train, y_test):
    ### BEGIN SOLUTION
    model = LinearRegression().fit(X_train, y_train)
    mae = -1000 * get_scorer("neg_mean_absolute_error")(model, X_test, y_test)
    rmse = 1000 * root_mean_squared_error(y_test, model.predict(X_test))
    r2 = model.score(X_test, y_test)
    return mae, rmse, r2
    ### END SOLUTION


# %% role="test"
@check.exercise("car-report")
def _(observe):
    import numpy as np

    def cars(seed):
        rng = np.random.default_rng(seed)
        X = rng.uniform([1, 20, 60], [12, 180, 150], size=(45, 3))
        thousands = 21 + X @ [-0.9, -0.05, 0.04] + rng.normal(0, 2, size=45)
        return X[:25], X[25:], thousands[:25], thousands[25:]

    mae, rmse, r2 = report(*cars(0))
    observe("the MAE", mae)
    observe("the RMSE", rmse)
    observe("the R²", r2)
    ### BEGIN HIDDEN TESTS
    mae, rmse, r2 = report(*cars(54))
    observe("the MAE for other cars", mae)
    observe("the RMSE for other cars", rmse)
    observe("the R² for other cars", r2)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Ask three things of each line. What sign will the number have? What unit is it in? Which rows does
# it describe?

# %% [markdown] role="hint"
# Multiplying by 1,000 turns thousands of dollars into dollars. It does not do the same for anything
# that has been squared.

# %% [markdown] role="reasoning"
# A `neg_` scorer flips the sign so that higher is better, and we flip it back. The MSE is in squared
# thousands, so the root comes before the conversion. And `score` describes whichever rows it is
# given, so it needs the test rows. R² has no unit, and is not converted.


# %% role="alternative"
def report(X_train, X_test, y_train, y_test):
    predicted = LinearRegression().fit(X_train, 1000 * y_train).predict(X_test)
    errors = 1000 * y_test - predicted
    return np.abs(errors).mean(), np.sqrt(np.mean(errors**2)), r2_score(1000 * y_test, predicted)


# %% role="mistake" name="neg-scorer-sign"
# Your MAE is still negative, and no average of sizes can be. A scorer whose name begins with `neg_`
# flips the sign so that higher is always better.
def report(X_train, X_test, y_train, y_test):
    model = LinearRegression().fit(X_train, y_train)
    mae = 1000 * get_scorer("neg_mean_absolute_error")(model, X_test, y_test)
    rmse = 1000 * root_mean_squared_error(y_test, model.predict(X_test))
    return mae, rmse, model.score(X_test, y_test)


# %% role="mistake" name="mse-for-rmse"
# The second number is still a mean squared error. It may look like a believable sum of dollars, but
# it comes from squared units.
def report(X_train, X_test, y_train, y_test):
    model = LinearRegression().fit(X_train, y_train)
    errors = y_test - model.predict(X_test)
    return 1000 * np.abs(errors).mean(), 1000 * np.mean(errors**2), model.score(X_test, y_test)


# %% role="mistake" name="dollars-and-units"
# Your RMSE is far below your MAE, which cannot be. You converted to dollars under the root, so the
# factor of 1,000 was rooted too.
def report(X_train, X_test, y_train, y_test):
    model = LinearRegression().fit(X_train, y_train)
    errors = y_test - model.predict(X_test)
    rmse = np.sqrt(1000 * np.mean(errors**2))
    return 1000 * np.abs(errors).mean(), rmse, model.score(X_test, y_test)


# %% role="mistake" name="scored-on-training-rows"
# The R² still describes the cars that the model learned from. It is a true number, but it does not
# say how the model does on cars that it has not seen.
def report(X_train, X_test, y_train, y_test):
    model = LinearRegression().fit(X_train, y_train)
    errors = 1000 * (y_test - model.predict(X_test))
    return np.abs(errors).mean(), np.sqrt(np.mean(errors**2)), model.score(X_train, y_train)


# %% role="mistake" name="swapped-r2"
# The R² now uses the test rows, but the arguments of `r2_score` are swapped. `score` takes features
# and then truth, while a metric function takes truth and then predictions.
def report(X_train, X_test, y_train, y_test):
    predicted = LinearRegression().fit(X_train, y_train).predict(X_test)
    errors = 1000 * (y_test - predicted)
    return np.abs(errors).mean(), np.sqrt(np.mean(errors**2)), r2_score(predicted, y_test)


# %% [markdown] exercise="cost-of-a-miss" points=2 section="metrics-choosing"
# ## 5. Judge by what a miss costs
#
# A florist buys exactly as many bouquets as her forecast says. Each bouquet that she runs short
# costs her `short_cost` dollars, and each bouquet left over costs her `spare_cost`. None of the usual
# metrics knows the difference, so build one that does.
#
# Write `cheapest(demand, forecasts, short_cost, spare_cost)`. `demand` is an array with the number of
# bouquets wanted on each day, and `forecasts` is a dict from a name to an array of forecasts for
# those days. Return a pair:
#
# 1. a dict that gives, for each name, the **average daily cost** of that forecast's misses;
# 2. the name of the cheapest forecast (there are no ties).
#
# Then try it on the week below, with costs of 9 and 2, and again with 1 and 1. Which metric have you
# computed the second time, and would it have chosen well?

# %% role="given"
demand = np.array([20, 26, 18, 31, 45, 52, 24])
forecasts = {
    "close": np.array([21, 24, 19, 29, 41, 47, 25]),
    "generous": np.array([24, 29, 23, 34, 47, 51, 29]),
    "same every day": np.full(7, 31),
}


# %% role="answer"
def cheapest(demand, forecasts, short_cost, spare_cost):
    ### BEGIN SOLUTION
    costs = {}
    for name, forecast in forecasts.items():
        short = np.maximum(demand - forecast, 0)
        spare = np.maximum(forecast - demand, 0)
        costs[name] = np.mean(short_cost * short + spare_cost * spare)
    return costs, min(costs, key=costs.get)
    ### END SOLUTION


# %% role="test"
@check.exercise("cost-of-a-miss")
def _(observe):
    import numpy as np

    demand = np.array([20, 26, 18, 31, 45, 52, 24])
    forecasts = {
        "close": np.array([21, 24, 19, 29, 41, 47, 25]),
        "generous": np.array([24, 29, 23, 34, 47, 51, 29]),
        "same every day": np.full(7, 31),
    }
    costs, winner = cheapest(demand, forecasts, 9, 2)
    observe("the average daily cost of each forecast", costs)
    observe("the name of the cheapest forecast", winner)
    ### BEGIN HIDDEN TESTS
    rng = np.random.default_rng(55)
    demand = rng.integers(30, 90, size=30)
    leanings = {"p": 5, "q": 0, "r": -4, "s": -15}
    forecasts = {name: demand + lean + rng.integers(-6, 7, 30) for name, lean in leanings.items()}
    costs, winner = cheapest(demand, forecasts, 0.5, 4)
    observe("the average daily cost at another shop", costs)
    observe("the name of the cheapest forecast at another shop", winner)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# On any one day she is short or has some to spare, never both. Work out the bouquets short on each
# day, with 0 for the other days, and then the same for the spare ones.

# %% [markdown] role="hint"
# `np.maximum(values, 0)` turns the negative values into zeros. For the winner, you want the name
# whose cost is smallest, and `min` of a dict compares the names themselves.

# %% [markdown] role="reasoning"
# Pricing the two directions separately gives a metric in dollars a day, which is what the florist
# cares about. With both costs at 1 it is the MAE, and picks the close forecast. At her real costs the
# generous one wins, though it is less accurate, because it errs on the cheap side.


# %% role="alternative"
def cheapest(demand, forecasts, short_cost, spare_cost):
    surplus = pd.DataFrame(forecasts).sub(demand, axis=0)
    costs = (spare_cost * surplus).where(surplus > 0, -short_cost * surplus).mean()
    return costs, costs.idxmin()


# %% role="mistake" name="short-for-spare"
# The two prices are on the wrong sides. When demand is above the forecast, the florist has bought too
# few, and turns customers away.
def cheapest(demand, forecasts, short_cost, spare_cost):
    surplus = pd.DataFrame(forecasts).sub(demand, axis=0)
    costs = (short_cost * surplus).where(surplus > 0, -spare_cost * surplus).mean()
    return costs, costs.idxmin()


# %% role="mistake" name="kept-the-sign"
# Leftover bouquets have a negative cost in your sum, so they pay for the days on which she ran
# short. Both kinds of miss lose money.
def cheapest(demand, forecasts, short_cost, spare_cost):
    errors = -pd.DataFrame(forecasts).sub(demand, axis=0)
    costs = (short_cost * errors).where(errors > 0, spare_cost * errors).mean()
    return costs, costs.idxmin()


# %% role="mistake" name="sum-for-mean"
# Those are the costs of the whole period. They pick the same winner, but the exercise asks for the
# cost of an average day, which can be compared between a week and a month.
def cheapest(demand, forecasts, short_cost, spare_cost):
    surplus = pd.DataFrame(forecasts).sub(demand, axis=0)
    costs = (spare_cost * surplus).where(surplus > 0, -short_cost * surplus).sum()
    return costs, costs.idxmin()


# %% [markdown] exercise="interval" points=2 section="metrics-bootstrap"
# ## 6. An interval at any level
#
# Write `interval(metric, actual, predicted, resamples, level)`, which returns the pair `low, high`:
# a bootstrap confidence interval for a test score.
#
# - `metric` is a function such as `r2_score`, which takes true values and then predictions.
# - `actual` is a pandas Series, with the shuffled row labels that `train_test_split` leaves on it.
#   `predicted` is a NumPy array in the same order.
# - `resamples` has been drawn for you, so that everyone gets the same answer. It is a
#   two-dimensional array, and each of its rows lists the **positions** that make up one resample.
# - `level` is a percentage such as 80 or 95. The interval holds that middle share of the resamples'
#   scores. Find its ends with `np.percentile`.


# %% role="answer"
def interval(metric, actual, predicted, resamples, level):
    ### BEGIN SOLUTION
    scores = [metric(actual.iloc[rows], predicted[rows]) for rows in resamples]
    tail = (100 - level) / 2
    return np.percentile(scores, tail), np.percentile(scores, 100 - tail)
    ### END SOLUTION


# %% role="test"
@check.exercise("interval")
def _(observe):
    import numpy as np
    import pandas as pd
    from sklearn.metrics import mean_absolute_error, r2_score

    def test_set(seed, n):
        rng = np.random.default_rng(seed)
        actual = pd.Series(rng.normal(50, 10, size=n), index=rng.permutation(n))
        predicted = 15 + 0.7 * actual.to_numpy() + rng.normal(0, 4, size=n)
        return actual, predicted, rng.integers(n, size=(60, n))

    observe("the 80% interval for the MAE", interval(mean_absolute_error, *test_set(0, 30), 80))
    observe("the 95% interval for R²", interval(r2_score, *test_set(0, 30), 95))
    ### BEGIN HIDDEN TESTS
    found = interval(lambda truth, guess: np.divide(truth, guess).max(), *test_set(56, 45), 99)
    observe("an interval for another metric", found)
    observe("an interval on other rows", interval(mean_absolute_error, *test_set(57, 20), 50))
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# Each resample gives one score. Every true value has to stay with its own prediction, and square
# brackets mean labels on a Series but positions on an array.

# %% [markdown] role="hint"
# If the middle 80% is kept, how much is cut off in all, and how much at each end?

# %% [markdown] role="reasoning"
# The same positions pick from both sides, so each row keeps its own error, and only the mix of rows
# changes. That imitates the luck of drawing a test set. Whatever the level leaves out is shared
# equally between the two tails.


# %% role="alternative"
def interval(metric, actual, predicted, resamples, level):
    scores = pd.Series(map(metric, actual.to_numpy()[resamples], predicted[resamples]))
    return scores.quantile([0.5 - level / 200, 0.5 + level / 200])


# %% role="alternative"
def interval(metric, actual, predicted, resamples, level):
    truth, scores = list(actual), []
    for rows in resamples:
        scores.append(metric([truth[row] for row in rows], [predicted[row] for row in rows]))
    return np.percentile(scores, [50 - level / 2, 50 + level / 2])


# %% role="mistake" name="labels-for-positions"
# The true values were picked by row label and the predictions by position, so each truth met some
# other row's prediction. That is why the model looks so bad.
def interval(metric, actual, predicted, resamples, level):
    scores = [metric(actual[rows], predicted[rows]) for rows in resamples]
    return np.percentile(scores, [50 - level / 2, 50 + level / 2])


# %% role="mistake" name="tails-not-halved"
# Your interval is too narrow. You cut the whole left-out share from each end, so an 80% interval
# holds only 60% of the scores.
def interval(metric, actual, predicted, resamples, level):
    scores = [metric(actual.iloc[rows], predicted[rows]) for rows in resamples]
    return np.percentile(scores, [100 - level, level])


# %% role="mistake" name="level-ignored"
# You always return the 95% interval. The percentiles have to follow from `level`.
def interval(metric, actual, predicted, resamples, level):
    scores = [metric(actual.iloc[rows], predicted[rows]) for rows in resamples]
    return np.percentile(scores, [2.5, 97.5])


# %% role="mistake" name="swapped-r2"
# You pass the predictions to the metric first. MAE comes out the same either way, but R² does not.
def interval(metric, actual, predicted, resamples, level):
    scores = [metric(predicted[rows], actual.iloc[rows]) for rows in resamples]
    return np.percentile(scores, [50 - level / 2, 50 + level / 2])


# %% [markdown] exercise="switch" points=3 section="metrics-paired"
# ## 7. Should the wind farm switch?
#
# A wind farm is offered a new forecast of its output. Switching is a nuisance, so the new forecast
# has to lower the RMSE by more than `needed` megawatts, and not just by luck.
#
# Write `decide(actual, old, new, needed)`. The first three are one-dimensional arrays over the same
# `n` test days. Find a 95% bootstrap interval for the **RMSE saved**, which is positive when the new
# forecast is better. So that everyone gets the same answer, make `rng = np.random.default_rng(0)`
# inside your function and draw 200 resamples, each with one call to `rng.integers(n, size=n)`.
# Find the interval's ends with `np.percentile`.
#
# Return `low, high, verdict`. The verdict is:
#
# - `"switch"` if the whole interval lies above `needed`;
# - `"stay"` if the whole interval lies below `needed`;
# - `"test more"` otherwise.
#
# Then try it on the days below, with `needed=0.3`: first on the first 30 days, and then on all 600.

# %% role="given"
rng = np.random.default_rng(3)
output = rng.uniform(20, 80, size=600)
surprises = rng.normal(0, 5, size=600)  # the gusts and lulls that fool both forecasts
old_forecast = output + surprises + rng.normal(0, 4, size=600)
new_forecast = output + surprises + rng.normal(0, 2, size=600)


# %% role="answer"
def decide(actual, old, new, needed):
    ### BEGIN SOLUTION
    rng = np.random.default_rng(0)
    old_squares, new_squares = (actual - old) ** 2, (actual - new) ** 2
    saved = []
    for _ in range(200):
        rows = rng.integers(len(actual), size=len(actual))
        saved.append(np.sqrt(old_squares[rows].mean()) - np.sqrt(new_squares[rows].mean()))
    low, high = np.percentile(saved, [2.5, 97.5])
    if low > needed:
        return low, high, "switch"
    return low, high, "stay" if high < needed else "test more"
    ### END SOLUTION


# %% role="test"
@check.exercise("switch")
def _(observe):
    import numpy as np

    def days(seed, n):
        rng = np.random.default_rng(seed)
        actual = rng.uniform(20, 80, size=n)
        fooled = actual + rng.normal(0, 5, size=n)
        return actual, fooled + rng.normal(0, 4, size=n), fooled + rng.normal(0, 1, size=n)

    low, high, verdict = decide(*days(0, 150), 0.2)
    observe("the interval for the RMSE saved", (low, high))
    observe("the verdict when little is needed", verdict)
    observe("the verdict when more is needed", decide(*days(0, 150), 1.0)[2])
    observe("the verdict when a great deal is needed", decide(*days(0, 150), 4.0)[2])
    ### BEGIN HIDDEN TESTS
    actual, old, new = days(58, 90)
    low, high, verdict = decide(actual, new, old, 0)
    observe("the interval at another farm", (low, high))
    observe("the verdict at another farm", verdict)
    ### END HIDDEN TESTS


# %% [markdown] role="hint"
# A stormy day is hard for both forecasts. How can you make sure that a resample full of such days
# does not count against only one of them?

# %% [markdown] role="hint"
# Each resample should give you one number, the saving on those days. The percentiles come last, and
# are taken of those 200 numbers.

# %% [markdown] role="reasoning"
# Scoring both forecasts on the same resample cancels the luck that they share, and leaves the
# uncertainty of the difference. The interval is held up to what the farm needs, and not to zero,
# since a gain can be real and still too small. An interval that straddles the bar calls for more days.


# %% role="alternative"
def decide(actual, old, new, needed):
    rows = np.random.default_rng(0).integers(len(actual), size=(200, len(actual)))
    old_rmse, new_rmse = (np.sqrt(((f - actual)[rows] ** 2).mean(axis=1)) for f in (old, new))
    low, high = np.quantile(old_rmse - new_rmse, [0.025, 0.975])
    return [low, high, ["stay", "test more", "switch"][int(high >= needed) + int(low > needed)]]


# %% role="mistake" name="unpaired-resamples"
# Each forecast was scored on resamples of its own, so the luck of easy and hard days no longer
# cancels, and the interval is too wide. One draw of days should serve both.
def decide(actual, old, new, needed):
    rows = np.random.default_rng(0).integers(len(actual), size=(400, len(actual)))
    old_rmse = np.sqrt(((actual - old)[rows[::2]] ** 2).mean(axis=1))
    new_rmse = np.sqrt(((actual - new)[rows[1::2]] ** 2).mean(axis=1))
    low, high = np.percentile(old_rmse - new_rmse, [2.5, 97.5])
    return low, high, "switch" if low > needed else "stay" if high < needed else "test more"


# %% role="mistake" name="unpaired-resamples"
def decide(actual, old, new, needed):
    rows = np.random.default_rng(0).integers(len(actual), size=(400, len(actual)))
    old_rmse = np.sqrt(((actual - old)[rows[:200]] ** 2).mean(axis=1))
    new_rmse = np.sqrt(((actual - new)[rows[200:]] ** 2).mean(axis=1))
    low, high = np.percentile(old_rmse - new_rmse, [2.5, 97.5])
    return low, high, "switch" if low > needed else "stay" if high < needed else "test more"


# %% role="mistake" name="percentiles-subtracted"
# You found an interval for each forecast and subtracted their ends. That loses track of which scores
# came from the same resample. The subtraction belongs before the percentiles.
def decide(actual, old, new, needed):
    rows = np.random.default_rng(0).integers(len(actual), size=(200, len(actual)))
    old_rmse, new_rmse = (np.sqrt(((f - actual)[rows] ** 2).mean(axis=1)) for f in (old, new))
    low, high = np.percentile(old_rmse, [2.5, 97.5]) - np.percentile(new_rmse, [2.5, 97.5])
    return low, high, "switch" if low > needed else "stay" if high < needed else "test more"


# %% role="mistake" name="saving-flipped"
# Your saving is negative when the new forecast is better. A lower RMSE is the better one, so check
# which you subtract from which.
def decide(actual, old, new, needed):
    rows = np.random.default_rng(0).integers(len(actual), size=(200, len(actual)))
    old_rmse, new_rmse = (np.sqrt(((f - actual)[rows] ** 2).mean(axis=1)) for f in (old, new))
    low, high = np.percentile(new_rmse - old_rmse, [2.5, 97.5])
    return low, high, "switch" if low > needed else "stay" if high < needed else "test more"


# %% role="mistake" name="compared-with-zero"
# Your verdict is to switch whenever the saving is surely above zero. A saving can be real and still
# be less than the farm needs.
def decide(actual, old, new, needed):
    rows = np.random.default_rng(0).integers(len(actual), size=(200, len(actual)))
    old_rmse, new_rmse = (np.sqrt(((f - actual)[rows] ** 2).mean(axis=1)) for f in (old, new))
    low, high = np.percentile(old_rmse - new_rmse, [2.5, 97.5])
    return low, high, "switch" if low > 0 else "stay" if high < 0 else "test more"


# %% [markdown]
# ## Quiz
#
# Answer each question with one letter, in quotes.

# %% [markdown] quiz="wide-gap" section="metrics-rmse-vs-mae"
# ### Question 1
#
# On 1,000 test flights, a model of arrival times has an MAE of 4 minutes and an RMSE of 20 minutes.
# What do its misses look like?
#
# - **a.** Most are close to 20 minutes.
# - **b.** Most are small, and a few are huge.
# - **c.** They are spread in a bell curve around zero.
# - **d.** Most are on the late side, which RMSE punishes more.

# %% [markdown] role="key" answer="b"
# - **a.** Then their average size, the MAE, would be far above 4.
# - **b.** The gap between the two scores grows with the inequality of the misses. A ratio of 5 means
#   that a few flights supply nearly all the squared error.
# - **c.** A bell curve gives an RMSE of about 1.25 times the MAE. What is the ratio here?
# - **d.** Both metrics drop the sign, so neither can tell early from late.

# %% [markdown] quiz="two-schools" section="metrics-r2-spread"
# ### Question 2
#
# A model of exam scores has an RMSE of 6 points at each of two schools. The actual scores have a
# standard deviation of 12 points at the first school, and 6 at the second. What is its $R^2$ at the
# first and at the second?
#
# - **a.** 0.75 and 0.
# - **b.** 0 and 0.75.
# - **c.** The same at both, since the errors are the same size.
# - **d.** 0.5 and 0.

# %% [markdown] role="key" answer="a"
# - **a.** These are 1 − 36/144 and 1 − 36/36. The model is equally accurate at both schools, but at
#   the second, guessing the mean does just as well.
# - **b.** Where the scores vary less, guessing the mean is harder to beat, not easier.
# - **c.** The errors are only the top of the fraction. The bottom belongs to the data.
# - **d.** That divides the RMSE by the standard deviation. R² compares their squares.

# %% [markdown] quiz="second-opinion" section="metrics-choosing"
# ### Question 3
#
# On the same test rows, model A has a lower RMSE than model B. Which other result is certain?
#
# - **a.** A's predictions have the higher correlation with the truth.
# - **b.** A has the lower MAE.
# - **c.** A has the smaller worst miss.
# - **d.** A has the higher $R^2$.

# %% [markdown] role="key" answer="d"
# - **a.** B could be exactly 100 too high on every row. What would its correlation be?
# - **b.** Think of the bakery's two forecasts. Being nearly perfect on most days and badly wrong on
#   one does not score alike on the two metrics.
# - **c.** One miss of 10 among many perfect predictions has a lower RMSE than missing by 9 each time.
# - **d.** R² is 1 minus the MSE over the variance of the targets, and that variance is the same for
#   both. So it is no second opinion.

# %% [markdown] quiz="squared-removed" section="metrics-mae-rmse"
# ### Question 4
#
# An old script calls `mean_squared_error(actual, predicted, squared=False)`, which now raises an
# error. A colleague deletes `squared=False`, and the script prints "RMSE: 0.09 meters". What is the
# real RMSE?
#
# - **a.** 0.09 meters.
# - **b.** 0.0081 meters.
# - **c.** 0.3 meters.
# - **d.** It cannot be found without the number of rows.

# %% [markdown] role="key" answer="c"
# - **a.** The label still says RMSE, but the deleted option was what made it one.
# - **b.** That squares a number which is already in squared meters.
# - **c.** The script now prints the MSE. Its root is larger than itself, as for any number between 0
#   and 1, so the slip made the model look better.
# - **d.** The function has already divided by the number of rows. Only one step is missing.

# %% [markdown] quiz="what-the-interval-covers" section="metrics-bootstrap"
# ### Question 5
#
# A model of bus delays has a 95% bootstrap interval for its test MAE of 2.8 to 3.2 minutes. Which
# reading is right?
#
# - **a.** Its long-run MAE on trips like these is plausibly 2.8 to 3.2.
# - **b.** About 95% of its predictions miss by between 2.8 and 3.2 minutes.
# - **c.** Refitted to other training rows, it would score 2.8 to 3.2 in 95% of tries.
# - **d.** Its MAE will stay between 2.8 and 3.2 if it is used in another city.

# %% [markdown] role="key" answer="a"
# - **a.** The interval covers the luck of which trips landed in the test set, for this fitted model
#   and this kind of trip.
# - **b.** The interval is for an average of many misses. Single misses vary far more than their
#   average does.
# - **c.** The model is never refitted during this bootstrap, so the luck of the training rows is not
#   measured.
# - **d.** Every resample is made from the same test rows. They know nothing of another city.

# %% [markdown] quiz="overlap" section="metrics-paired"
# ### Question 6
#
# On one test set, model A's MAE has a 95% interval of 10 to 14, and model B's has 11 to 15. The paired
# interval for B's MAE minus A's is 0.7 to 1.3. What should you conclude?
#
# - **a.** There is no evidence either way, because the first two intervals overlap.
# - **b.** There is a bug, because a difference cannot be surer than its two parts.
# - **c.** B is better, because the interval for the difference lies above zero.
# - **d.** A is better, by about 1.

# %% [markdown] role="key" answer="d"
# - **a.** Much of each interval's width is luck that the two models share, such as drawing hard rows.
#   Overlap does not allow for that.
# - **b.** It can, when the two parts rise and fall together from one resample to the next.
# - **c.** Check which way the subtraction goes, and whether a higher MAE is good news.
# - **d.** On nearly every resample B's MAE is the higher, by close to 1. Pairing cancels the shared
#   luck that makes the separate intervals wide.
